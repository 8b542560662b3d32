"""What each action of a card allows. Numbers in brackets are those of the rules under "Moving" in docs/rules.md.

Every `add_` function takes the tile, the colour that acts, the action's code, the kind of card, and the lanes that
hold it. A colour's pawns are sorted: the first `seat.out` may be out, and if any is in Start, the last is.
"""

from simsorry.kinds.board.rules.guards import (
    exposed,
    exposed_at,
    is_guarded,
    is_iced,
    meets_newly_sheltered,
    meets_sheltered,
)
from simsorry.kinds.board.rules.options import add_leg, keep, next_option, note_landing
from simsorry.kinds.board.rules.records import NO_LANDING, STAYING
from simsorry.kinds.board.rules.route import (
    bumps,
    check_way,
    go_back,
    go_forward,
    in_start,
    is_out,
    nowhere_if,
    obstructs,
    on_track,
    progress_at,
    put_on,
    sent_to_start,
)
from simsorry.kinds.board.rules.tile import COUNTED_START, Leg, Seat, Tile
from simsorry.kinds.board.rules.tokens import has_fire
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes
from simsorry.simd.masks import nowhere


@inline
def _last_pawn(t: Tile, seat: Seat) -> int:
    """Pawns in Start are interchangeable, so this one stands for them all."""
    return seat.first_pawn + t.rules.pawns - 1


@inline
def _is_on_track(t: Tile, pawn: int) -> Lanes:
    return on_track(t.rules, t.pawns[pawn])


@inline
def _is_target(t: Tile, pawn: int) -> Lanes:
    """Of a swap, a Sorry! or a push."""
    return _is_on_track(t, pawn) & ~is_guarded(t, pawn)


@inline
def _add_counts(t: Tile, seat: Seat, action: int, kind: int, held: Lanes, steps: int) -> None:
    """[1] Any pawn that is out; [6] with a counted start, also one from Start."""
    rules, leg, last = t.rules, t.legs[0], _last_pawn(t, seat)
    counted = rules.start_move == COUNTED_START
    for pawn in range(seat.first_pawn, last + 1 if counted else seat.first_pawn + seat.out):
        allowed = is_out(rules, t.pawns[pawn])
        if counted and pawn == last:
            allowed |= in_start(t.pawns[pawn])
        if not counted or anywhere(held & allowed):
            for stays in range(1 + rules.may_pass_turn_off):
                go_forward(t, leg, pawn, held & allowed, steps, stays)
                add_leg(t, leg, action + STAYING * stays, kind, pawn)


@inline
def add_forwards(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    _add_counts(t, seat, action, kind, held, t.cards[kind].forward)


@routine
def add_or_forwards(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    _add_counts(t, seat, action, kind, held, t.cards[kind].or_forward)


@inline
def add_starts(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[6] From Start to the entry or some steps on, unless leaving Start is counted."""
    if t.rules.start_move != COUNTED_START:
        pawn, leg = _last_pawn(t, seat), t.legs[0]
        for stays in range(1 + t.rules.may_pass_turn_off):
            go_forward(t, leg, pawn, held & in_start(t.pawns[pawn]), t.cards[kind].start_steps, stays)
            add_leg(t, leg, action + STAYING * stays, kind, pawn)


@inline
def add_backs(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[2] Any pawn that is out."""
    leg = t.legs[0]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        go_back(t, leg, pawn, held & is_out(t.rules, t.pawns[pawn]), t.cards[kind].back)
        add_leg(t, leg, action, kind, pawn)


@inline
def _resting_square(leg: Leg) -> Lanes:
    """NOWHERE for a pawn that has reached Home."""
    return nowhere_if(leg.first == NO_LANDING, leg.first + leg.length)


@inline
def _in_order(t: Tile, a: int, one: Leg, b: int, two: Leg) -> tuple[Lanes, Lanes]:
    """[7] Whether pawn `a` may play `one` and then pawn `b` play `two`, and where that leaves `a`."""
    rules, seat = t.rules, t.seats[t.owner[b]]
    legal = one.free & two.fits & ~bumps(t, one, a, exposed(t, b), b)
    if t.owner[a] == t.owner[b]:
        legal &= ~obstructs(rules, two, one.rest)
    for friend in range(seat.first_pawn, seat.first_pawn + seat.out):
        if friend != a and friend != b:
            legal &= ~obstructs(rules, two, t.pawns[friend]) | bumps(t, one, a, exposed(t, friend), friend)
    if rules.safe_squares:
        legal &= ~(meets_sheltered(t, two, a, b) | meets_newly_sheltered(t, two, _resting_square(one)))
    return legal, sent_to_start(bumps(t, two, b, exposed_at(t, _resting_square(one)), a), one.rest)


@inline
def _add_parts(t: Tile, legal: Lanes, action: int, kind: int, a: int, one: Leg, a_to: Lanes, b: int, two: Leg) -> None:
    next_option(t).parts = parts_of(t, one.index, two.index)
    note_landing(next_option(t).a, one, a_to)
    note_landing(next_option(t).b, two, two.rest)
    keep(t, legal, action, kind, a, b)


@inline
def _add_split(t: Tile, allowed: Lanes, action: int, kind: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Third pawns are bumped in either order, so only the fate of these two can make the order a second move."""
    a_first, a_to = _in_order(t, a, one, b, two)
    b_first, b_to = _in_order(t, b, two, a, one)
    same = (a_to == one.rest) & (b_to == two.rest)
    if t.owner[a] == t.owner[b]:
        same |= (a_to == b_to) & (one.rest == two.rest) & ~(has_fire(t, a) | has_fire(t, b))
    t.must_move |= allowed & (a_first | b_first)
    _add_parts(t, allowed & a_first, action, kind, a, one, a_to, b, two)
    b_first &= allowed & ~(a_first & same)
    if anywhere(b_first):
        _add_parts(t, b_first, action, kind, b, two, b_to, a, one)


@inline
def _may_split(t: Tile, pawn: int) -> Lanes:
    """A pawn that is out; with a counted start, also the last two of a colour in Start."""
    allowed = is_out(t.rules, t.pawns[pawn])
    if t.rules.start_move == COUNTED_START and pawn >= _last_pawn(t, t.seats[t.owner[pawn]]) - 1:
        allowed |= in_start(t.pawns[pawn])
    return allowed


@inline
def _spare_in_start(t: Tile, pawn: int) -> Lanes:
    """The second pawn in Start, which only ever shares a split with the first."""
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
def _leg_number(t: Tile, steps: int, stays: int) -> int:
    """A pawn has a leg for each count of steps, and beside it a second if it may stay on the track."""
    return ((steps - 1) << t.rules.may_pass_turn_off) + stays


@inline
def _steps_of(t: Tile, leg: int) -> int:
    return (leg >> t.rules.may_pass_turn_off) + 1


@inline
def _stays_in(t: Tile, leg: int) -> int:
    return leg & t.rules.may_pass_turn_off


@inline
def parts_of(t: Tile, one: int, two: int) -> int:
    """Two legs as one number: the first's steps from 0, then a bit for each if it may stay on the track."""
    return (one << t.rules.may_pass_turn_off) + _stays_in(t, two)


@routine
def add_splits(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[7] Two different pawns of the side share the whole count. Each pawn's legs are found once, then paired."""
    splitters, count = _list_splitters(t, seat, held), t.cards[kind].forward
    if splitters < 2:
        return
    t.pairs = 1
    legs = _leg_number(t, count, 0)  # Of each pawn: every count short of the whole.
    for i in range(splitters):
        pawn = t.splitters[i]
        allowed = held & _may_split(t, pawn)
        for leg in range(legs):
            go_forward(t, t.legs[i * legs + leg], pawn, allowed, _steps_of(t, leg), _stays_in(t, leg))
            t.legs[i * legs + leg].index = leg
    for i in range(splitters):
        for j in range(i + 1, splitters):
            a, b = t.splitters[i], t.splitters[j]
            allowed, both_in_start = ~(_spare_in_start(t, a) | _spare_in_start(t, b)), nowhere()
            if b == a + 1 and b == _last_pawn(t, t.seats[t.owner[a]]):
                both_in_start = in_start(t.pawns[a])
            for pairing in range(legs << t.rules.may_pass_turn_off):  # Each leg of `a`, with each route of `b`.
                one = pairing >> t.rules.may_pass_turn_off
                two = _leg_number(t, count - _steps_of(t, one), _stays_in(t, pairing))
                # Two pawns from Start are alike, so 3 and 4 is the same move as 4 and 3.
                once = allowed | both_in_start if one <= two else allowed
                _add_split(t, once, action, kind, a, t.legs[i * legs + one], b, t.legs[j * legs + two])


@inline
def _add_sorry_on(t: Tile, seat: Seat, victims: Seat, action: int, kind: int, held: Lanes) -> None:
    pawn, leg = _last_pawn(t, seat), t.legs[0]
    waiting = held & in_start(t.pawns[pawn])
    for target in range(victims.first_pawn, victims.first_pawn + victims.out):
        allowed = waiting & _is_target(t, target)
        if anywhere(allowed):
            put_on(t, leg, pawn, allowed, progress_at(t.rules, seat, t.place[target]))
            add_leg(t, leg, action, kind, pawn)


@routine
def add_sorries(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[9] From Start onto an opponent on the track. A team that has no such target must take its partner."""
    rules, no_opponent = t.rules, held
    for opponent in range(rules.opponents):
        victims = t.seats[seat.opponents[opponent]]
        no_opponent &= ~_is_on_track(t, victims.first_pawn)
        for member in range(rules.team_size):
            _add_sorry_on(t, t.seats[seat.team[member]], victims, action, kind, held)
    if rules.teams:
        for member in range(2):
            _add_sorry_on(t, t.seats[seat.team[member]], t.seats[seat.team[1 - member]], action, kind, no_opponent)


@routine
def add_pushes(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[10] An opponent's pawn on the track goes back, as if its owner had moved it."""
    leg = t.legs[0]
    for opponent in range(t.rules.opponents):
        others = t.seats[seat.opponents[opponent]]
        for pawn in range(others.first_pawn, others.first_pawn + others.out):
            go_back(t, leg, pawn, held & _is_target(t, pawn), t.cards[kind].push)
            add_leg(t, leg, action, kind, pawn)


@inline
def _add_swap(t: Tile, action: int, kind: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Slides never overlap, so a pawn that the first slide catches had no slide of its own."""
    b_is_caught = bumps(t, one, a, exposed(t, a), b)
    a_is_caught = bumps(t, two, b, exposed_at(t, _resting_square(one)), a) & ~b_is_caught
    legal = one.free & two.free
    if t.rules.safe_squares:
        legal &= ~(meets_newly_sheltered(t, one, t.place[a]) | meets_newly_sheltered(t, two, _resting_square(one)))
    note_landing(next_option(t).a, one, sent_to_start(a_is_caught, one.rest))
    note_landing(next_option(t).b, two, sent_to_start(b_is_caught, two.rest))
    if not t.rules.swap_optional:
        t.must_move |= legal
    keep(t, legal, action, kind, a, b)


@routine
def add_swaps(t: Tile, seat: Seat, action: int, kind: int, held: Lanes) -> None:
    """[8] Both on the track. Where a pawn lands depends on its colour alone, so each leg serves every pairing."""
    rules = t.rules
    t.pairs = 1
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        for i in range(seat.out):
            a, two = seat.first_pawn + i, t.legs[1 + i]
            to, allowed = progress_at(rules, others, t.place[a]), held & _is_on_track(t, a) & ~is_iced(t, a)
            put_on(t, two, others.first_pawn, allowed, to)
            if not rules.swapped_pawn_slides:
                two.fits, two.free, two.rest, two.length = allowed, allowed, to, as_bytes(0)
        for b in range(others.first_pawn, others.first_pawn + others.out):
            one = t.legs[0]
            put_on(t, one, seat.first_pawn, _is_target(t, b), progress_at(rules, seat, t.place[b]))
            for i in range(seat.out):
                a, two = seat.first_pawn + i, t.legs[1 + i]
                if rules.blocks_on_the_way or rules.safe_squares:
                    check_way(t, one, a, b)
                    check_way(t, two, b, a)
                _add_swap(t, action, kind, a, one, b, two)
