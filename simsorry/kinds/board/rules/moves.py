"""Lists the options that each action of a card allows, by the rules under "Moving" in docs/rules.md.

Every `add_` function takes the tile, the colour that acts, the action's code, the card's number, and the lanes that
hold the card. A colour's pawns are sorted: the first `seat.out` may be out, and if any is in Start, the last is.
"""

from simsorry.kinds.board.rules.bumping import bumps, sent_to_start
from simsorry.kinds.board.rules.guards import (
    exposed,
    exposed_at,
    is_guarded,
    is_iced,
    meets_newly_sheltered,
    meets_sheltered,
)
from simsorry.kinds.board.rules.options import add_leg, keep, next_option, note_landing
from simsorry.kinds.board.rules.progress import in_start, is_out, nowhere_if, on_track, progress_at
from simsorry.kinds.board.rules.records import NO_LANDING, STAYING
from simsorry.kinds.board.rules.route import check_way, go_back, go_forward, obstructs, put_on
from simsorry.kinds.board.rules.stacks import stands_for_its_stack
from simsorry.kinds.board.rules.tile import COUNTED_START, Leg, Seat, Tile
from simsorry.kinds.board.rules.tokens import has_fire
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes
from simsorry.simd.masks import nowhere


@inline
def _last_pawn(t: Tile, seat: Seat) -> int:
    """Gives the seat's last pawn, which stands for all those in Start, since they are interchangeable."""
    return seat.first_pawn + t.rules.pawns - 1


@inline
def _is_on_track(t: Tile, pawn: int) -> Lanes:
    return on_track(t.rules, t.pawns[pawn])


@inline
def _is_target(t: Tile, pawn: int) -> Lanes:
    """Says whether a swap, a Sorry! or a push may be played on this pawn."""
    return _is_on_track(t, pawn) & ~is_guarded(t, pawn)


@inline
def _add_counts(t: Tile, seat: Seat, action: int, card: int, held: Lanes, distance: int) -> None:
    """Lists the options that move one of the seat's pawns `distance` squares forward, in the lanes of `held`.

    Any pawn that is out may move. With `start_move = "count"`, so may one from Start (rules 1 and 6 of Moving in
    docs/rules.md).
    """
    rules, leg, last = t.rules, t.legs[0], _last_pawn(t, seat)
    counted = rules.start_move == COUNTED_START
    for pawn in range(seat.first_pawn, last + 1 if counted else seat.first_pawn + seat.out):
        allowed = is_out(rules, t.pawns[pawn]) & stands_for_its_stack(t, seat, pawn)
        if counted and pawn == last:
            allowed |= in_start(t.pawns[pawn])
        if not counted or anywhere(held & allowed):
            for stays in range(1 + rules.may_pass_turn_off):
                go_forward(t, leg, pawn, held & allowed, distance, stays)
                add_leg(t, leg, action + STAYING * stays, card, pawn)


@inline
def add_forwards(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    _add_counts(t, seat, action, card, held, t.cards[card].forward)


@routine
def add_or_forwards(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    _add_counts(t, seat, action, card, held, t.cards[card].or_forward)


@inline
def add_starts(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the option that takes a pawn out of Start: to its entry, or as far as the card's `start_steps` says.

    It lists nothing with `start_move = "count"`, where pawns leave Start by forward moves (rule 6 of Moving in
    docs/rules.md).
    """
    if t.rules.start_move != COUNTED_START:
        pawn, leg = _last_pawn(t, seat), t.legs[0]
        for stays in range(1 + t.rules.may_pass_turn_off):
            go_forward(t, leg, pawn, held & in_start(t.pawns[pawn]), t.cards[card].start_steps, stays)
            add_leg(t, leg, action + STAYING * stays, card, pawn)


@inline
def add_backs(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the options that move one of the seat's pawns backward by the card's count.

    Any pawn that is on the track or in the Safety Zone may move (rule 2 of Moving in docs/rules.md).
    """
    leg = t.legs[0]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        go_back(t, leg, pawn, held & is_out(t.rules, t.pawns[pawn]), t.cards[card].back)
        add_leg(t, leg, action, card, pawn)


@inline
def _resting_square(leg: Leg) -> Lanes:
    """Gives the square on which the leg ends after any slide, which is NOWHERE if it has reached Home."""
    return nowhere_if(leg.first == NO_LANDING, leg.first + leg.length)


@inline
def _in_order(t: Tile, a: int, one: Leg, b: int, two: Leg) -> tuple[Lanes, Lanes]:
    """Checks one order of a split: pawn `a` makes the journey `one`, and then pawn `b` makes the journey `two`.

    It gives the lanes where that is legal, and the final progress of `a`, which `b` may have bumped (rule 7 of Moving
    in docs/rules.md).
    """
    rules, seat = t.rules, t.seats[t.owner[b]]
    legal = one.free & two.fits & ~bumps(t, one, a, exposed(t, b), b)
    if t.owner[a] == t.owner[b]:
        legal &= ~obstructs(rules, two, one.rest)
    for friend in range(seat.first_pawn, seat.first_pawn + seat.out):
        if friend != a and friend != b:
            legal &= ~obstructs(rules, two, t.pawns[friend]) | bumps(t, one, a, exposed(t, friend), friend)
    if rules.shelters:
        legal &= ~(meets_sheltered(t, two, a, b) | meets_newly_sheltered(t, two, a, _resting_square(one)))
    return legal, sent_to_start(bumps(t, two, b, exposed_at(t, a, _resting_square(one)), a), one.rest)


@inline
def _add_parts(t: Tile, legal: Lanes, action: int, card: int, a: int, one: Leg, a_to: Lanes, b: int, two: Leg) -> None:
    next_option(t).parts = parts_of(t, one.index, two.index)
    note_landing(next_option(t).a, one, a_to)
    note_landing(next_option(t).b, two, two.rest)
    keep(t, legal, action, card, a, b)


@inline
def _add_split(t: Tile, allowed: Lanes, action: int, card: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Lists the split in which pawn `a` makes the journey `one` and pawn `b` makes the journey `two`.

    It is listed in both orders only if those two pawns then end differently. Any other pawns that it bumps are the same
    in either order.
    """
    a_first, a_to = _in_order(t, a, one, b, two)
    b_first, b_to = _in_order(t, b, two, a, one)
    same = (a_to == one.rest) & (b_to == two.rest)
    if t.owner[a] == t.owner[b]:
        same |= (a_to == b_to) & (one.rest == two.rest) & ~(has_fire(t, a) | has_fire(t, b))
    t.must_move |= allowed & (a_first | b_first)
    _add_parts(t, allowed & a_first, action, card, a, one, a_to, b, two)
    b_first &= allowed & ~(a_first & same)
    if anywhere(b_first):
        _add_parts(t, b_first, action, card, b, two, b_to, a, one)


@inline
def _may_split(t: Tile, pawn: int) -> Lanes:
    """Says whether a pawn may play one part of a split.

    A pawn that is out may. With `start_move = "count"`, so may a colour's last two pawns if they are in Start.
    """
    allowed = is_out(t.rules, t.pawns[pawn])
    if t.rules.start_move == COUNTED_START and pawn >= _last_pawn(t, t.seats[t.owner[pawn]]) - 1:
        allowed |= in_start(t.pawns[pawn])
    return allowed


@inline
def _spare_in_start(t: Tile, pawn: int) -> Lanes:
    """Says whether the pawn is in Start but is not its colour's last pawn, which stands for all those in Start.

    Such a pawn only ever shares a split with that last pawn.
    """
    return nowhere() if pawn == _last_pawn(t, t.seats[t.owner[pawn]]) else in_start(t.pawns[pawn])


@inline
def _list_splitters(t: Tile, seat: Seat, held: Lanes) -> int:
    count = 0
    for member in range(t.rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            t.splitters[count] = pawn
            count += anywhere(held & _may_split(t, pawn))
    return count


@inline
def _leg_number(t: Tile, distance: int, stays: int) -> int:
    """Gives the index, among one pawn's possible parts of a split, of the part that goes `distance` squares.

    `stays` is 1 if the pawn passes its turn-off to stay on the track. Where the rules allow that, each distance has two
    indexes, side by side.
    """
    return ((distance - 1) << t.rules.may_pass_turn_off) + stays


@inline
def _distance_of(t: Tile, leg: int) -> int:
    return (leg >> t.rules.may_pass_turn_off) + 1


@inline
def _stays_in(t: Tile, leg: int) -> int:
    return leg & t.rules.may_pass_turn_off


@inline
def parts_of(t: Tile, one: int, two: int) -> int:
    """Packs how a split is shared into one number. `one` and `two` are the `_leg_number` of each pawn's part.

    The number holds the first pawn's distance less 1. If the rules let pawns pass their turn-off, a bit follows for
    each pawn that says whether it does.
    """
    return (one << t.rules.may_pass_turn_off) + _stays_in(t, two)


@routine
def add_splits(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the options in which two different pawns of the side share the card's whole forward count.

    Each pawn's possible journeys are found once, and then paired (rule 7 of Moving in docs/rules.md).
    """
    splitters, count = _list_splitters(t, seat, held), t.cards[card].forward
    if splitters < 2:
        return
    t.pairs = 1
    legs = _leg_number(t, count, 0)  # Each pawn has a leg for every count short of the whole.
    for i in range(splitters):
        pawn = t.splitters[i]
        allowed = held & _may_split(t, pawn)
        for leg in range(legs):
            go_forward(t, t.legs[i * legs + leg], pawn, allowed, _distance_of(t, leg), _stays_in(t, leg))
            t.legs[i * legs + leg].index = leg
    for i in range(splitters):
        for j in range(i + 1, splitters):
            a, b = t.splitters[i], t.splitters[j]
            allowed, both_in_start = ~(_spare_in_start(t, a) | _spare_in_start(t, b)), nowhere()
            if b == a + 1 and b == _last_pawn(t, t.seats[t.owner[a]]):
                both_in_start = in_start(t.pawns[a])
            for pairing in range(legs << t.rules.may_pass_turn_off):  # Each leg of `a` meets each route of `b`.
                one = pairing >> t.rules.may_pass_turn_off
                two = _leg_number(t, count - _distance_of(t, one), _stays_in(t, pairing))
                # Two pawns from Start are alike, so 3 and 4 is the same move as 4 and 3.
                once = allowed | both_in_start if one <= two else allowed
                _add_split(t, once, action, card, a, t.legs[i * legs + one], b, t.legs[j * legs + two])


@inline
def _add_sorry_on(t: Tile, seat: Seat, victims: Seat, action: int, card: int, held: Lanes) -> None:
    pawn, leg = _last_pawn(t, seat), t.legs[0]
    waiting = held & in_start(t.pawns[pawn])
    for target in range(victims.first_pawn, victims.first_pawn + victims.out):
        allowed = waiting & _is_target(t, target)
        if anywhere(allowed):
            put_on(t, leg, pawn, allowed, progress_at(t.rules, seat, t.square[target]))
            add_leg(t, leg, action, card, pawn)


@routine
def add_sorries(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the Sorry! options, in which a pawn goes from Start onto an opponent's pawn on the track.

    A team that has no such target must take the partner's pawn. See rule 9 of Moving in docs/rules.md.
    """
    rules, no_opponent = t.rules, held
    for opponent in range(rules.opponents):
        victims = t.seats[seat.opponents[opponent]]
        no_opponent &= ~_is_on_track(t, victims.first_pawn)
        for member in range(rules.team_size):
            _add_sorry_on(t, t.seats[seat.team[member]], victims, action, card, held)
    if rules.teams:
        for member in range(2):
            _add_sorry_on(t, t.seats[seat.team[member]], t.seats[seat.team[1 - member]], action, card, no_opponent)


@routine
def add_pushes(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the pushes, in which an opponent's pawn on the track goes back as if its owner had moved it.

    See rule 10 of Moving in docs/rules.md.
    """
    leg = t.legs[0]
    for opponent in range(t.rules.opponents):
        others = t.seats[seat.opponents[opponent]]
        for pawn in range(others.first_pawn, others.first_pawn + others.out):
            go_back(t, leg, pawn, held & _is_target(t, pawn), t.cards[card].push)
            add_leg(t, leg, action, card, pawn)


@inline
def _add_swap(t: Tile, action: int, card: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Lists the swap of pawn `a` with pawn `b`, whose journeys to each other's square are `one` and `two`.

    Either pawn's slide may bump the other. Slides never overlap, so if the slide of `a` catches `b`, then `b` has no
    slide of its own.
    """
    b_is_caught = bumps(t, one, a, exposed_at(t, b, t.square[a]), b)
    a_is_caught = bumps(t, two, b, exposed_at(t, a, _resting_square(one)), a) & ~b_is_caught
    legal = one.free & two.free
    if t.rules.shelters:
        legal &= ~meets_newly_sheltered(t, one, b, t.square[a])
        legal &= ~meets_newly_sheltered(t, two, a, _resting_square(one)) | b_is_caught
    note_landing(next_option(t).a, one, sent_to_start(a_is_caught, one.rest))
    note_landing(next_option(t).b, two, sent_to_start(b_is_caught, two.rest))
    if not t.rules.swap_optional:
        t.must_move |= legal
    keep(t, legal, action, card, a, b)


@routine
def add_swaps(t: Tile, seat: Seat, action: int, card: int, held: Lanes) -> None:
    """Lists the swaps of one of the seat's pawns with an opponent's, both on the track.

    Where a pawn ends depends only on its colour and the square that it takes, so one journey is worked out for all the
    pawns of a colour. See rule 8 of Moving in docs/rules.md.
    """
    rules = t.rules
    t.pairs = 1
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        for i in range(seat.out):
            a, two = seat.first_pawn + i, t.legs[1 + i]
            to, allowed = progress_at(rules, others, t.square[a]), held & _is_on_track(t, a) & ~is_iced(t, a)
            put_on(t, two, others.first_pawn, allowed, to)
            if not rules.swapped_pawn_slides:
                two.fits, two.free, two.rest, two.length = allowed, allowed, to, as_bytes(0)
        for b in range(others.first_pawn, others.first_pawn + others.out):
            one = t.legs[0]
            put_on(t, one, seat.first_pawn, _is_target(t, b), progress_at(rules, seat, t.square[b]))
            for i in range(seat.out):
                a, two = seat.first_pawn + i, t.legs[1 + i]
                if rules.blocks_on_the_way or rules.shelters:
                    check_way(t, one, a, b)
                    check_way(t, two, b, a)
                _add_swap(t, action, card, a, one, b, two)
