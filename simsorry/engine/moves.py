"""The move generator.

Options come in an order that depends on the position alone: by kind of card, then by action, then by
pawn, with each colour's pawns sorted. An option that is legal in no lane is left out, which changes
no lane's own order.
"""

from simsorry.engine.jit import inline, kernel, routine
from simsorry.engine.lanes import EVERY, Lanes, anywhere, as_bytes, larger, smaller
from simsorry.engine.route import (
    bumps,
    check_way,
    go_back,
    go_forward,
    is_out,
    jump,
    obstructs,
    on_track,
    place_of,
    progress_at,
)
from simsorry.engine.state import (
    BACK,
    COUNTED_START,
    ENTER,
    FORWARD,
    NO_LANDING,
    NOBODY,
    PASS,
    PUSH,
    SORRY,
    SPLIT,
    STAY,
    STOP,
    SWAP,
    Landing,
    Leg,
    Seat,
    Tile,
)


@inline
def _sort_pawns(t: Tile, seat: Seat) -> None:
    """Pawns that are out come first, by progress; then those in Home; Start is last."""
    first, end, pawns = seat.first_pawn, seat.first_pawn + t.rules.pawns, t.pawns
    out = 0
    for pawn in range(first, end):
        lowest = pawns[pawn] - 1
        for other in range(pawn + 1, end):
            rank = pawns[other] - 1
            pawns[other] = larger(lowest, rank) + 1
            lowest = smaller(lowest, rank)
        pawns[pawn] = lowest + 1
        out += anywhere(is_out(t.rules, lowest + 1))
    seat.out = out


@inline
def _note(landing: Landing, leg: Leg, to: Lanes) -> None:
    landing.to, landing.first, landing.length = to, leg.first, leg.length


@inline
def _add(t: Tile, legal: Lanes, action: int, card: int, a: int, b: int) -> None:
    """Keeps the option whose landings have just been noted."""
    if anywhere(legal):
        option = t.options[t.option_count]
        option.legal, option.action, option.card, option.pawn_a, option.pawn_b = legal, action, card, a, b
        t.option_count += 1


@inline
def _add_single(t: Tile, action: int, card: int, pawn: int) -> None:
    leg = t.legs[0]
    _note(t.options[t.option_count].a, leg, leg.rest)
    t.must_move |= leg.free
    _add(t, leg.free, action, card, pawn, NOBODY)


@inline
def _last_pawn(t: Tile, seat: Seat) -> int:
    """Pawns in Start are interchangeable, so this one stands for them all."""
    return seat.first_pawn + t.rules.pawns - 1


@inline
def _add_counted_moves(t: Tile, seat: Seat, kind: int, held: Lanes) -> None:
    rules, card, leg, last = t.rules, t.cards[kind], t.legs[0], _last_pawn(t, seat)
    counted = rules.start_move == COUNTED_START
    if card.forward:
        for pawn in range(seat.first_pawn, last + 1 if counted else seat.first_pawn + seat.out):
            allowed = is_out(rules, t.pawns[pawn])
            if counted and pawn == last:
                allowed |= t.pawns[pawn] == 0
            if not counted or anywhere(held & allowed):
                for stays in range(1 + rules.may_pass_turn_off):
                    go_forward(t, leg, pawn, held & allowed, card.forward, stays)
                    _add_single(t, STAY if stays else FORWARD, kind, pawn)
    if card.start and not counted:
        jump(t, leg, last, held & (t.pawns[last] == 0), as_bytes(rules.entry))
        _add_single(t, ENTER, kind, last)
    if card.back:
        for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
            go_back(t, leg, pawn, held & is_out(rules, t.pawns[pawn]), card.back)
            _add_single(t, BACK, kind, pawn)


@inline
def _resting_place(leg: Leg) -> Lanes:
    return (leg.first + leg.length) | (leg.first == NO_LANDING)


@inline
def _in_order(t: Tile, a: int, one: Leg, b: int, two: Leg) -> tuple[Lanes, Lanes]:
    """Whether pawn `a` may play `one` and then pawn `b` play `two`, and where that leaves `a`."""
    rules, seat = t.rules, t.seats[t.owner[b]]
    legal = one.free & two.fits & ~bumps(t, one, a, t.place[b], b)
    if t.owner[a] == t.owner[b]:
        legal &= ~obstructs(rules, two, one.rest)
    for friend in range(seat.first_pawn, seat.first_pawn + seat.out):
        if friend != a and friend != b:
            legal &= ~obstructs(rules, two, t.pawns[friend]) | bumps(t, one, a, t.place[friend], friend)
    return legal, one.rest & ~bumps(t, two, b, _resting_place(one), a)


@inline
def _add_parts(t: Tile, legal: Lanes, kind: int, a: int, one: Leg, a_to: Lanes, b: int, two: Leg) -> None:
    option = t.options[t.option_count]
    _note(option.a, one, a_to)
    _note(option.b, two, two.rest)
    _add(t, legal, SPLIT, kind, a, b)


@inline
def _add_split(t: Tile, allowed: Lanes, kind: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Third pawns are bumped in either order, so only the fate of these two can make the order matter."""
    a_first, a_to = _in_order(t, a, one, b, two)
    b_first, b_to = _in_order(t, b, two, a, one)
    same = (a_to == one.rest) & (b_to == two.rest)
    if t.owner[a] == t.owner[b]:
        same |= (a_to == b_to) & (one.rest == two.rest)
    t.must_move |= allowed & (a_first | b_first)
    _add_parts(t, allowed & a_first, kind, a, one, a_to, b, two)
    b_first &= allowed & ~(a_first & same)
    if anywhere(b_first):
        _add_parts(t, b_first, kind, b, two, b_to, a, one)


@inline
def _may_split(t: Tile, pawn: int) -> Lanes:
    allowed = is_out(t.rules, t.pawns[pawn])
    if t.rules.start_move == COUNTED_START and pawn >= _last_pawn(t, t.seats[t.owner[pawn]]) - 1:
        allowed |= t.pawns[pawn] == 0
    return allowed


@inline
def _spare_in_start(t: Tile, pawn: int) -> Lanes:
    """The second pawn in Start, which only ever shares a split with the first."""
    return as_bytes(0) if pawn == _last_pawn(t, t.seats[t.owner[pawn]]) else t.pawns[pawn] == 0


@routine
def _add_splits(t: Tile, kind: int, held: Lanes) -> None:
    rules, count, movers = t.rules, t.cards[kind].forward, 0
    for member in range(rules.team_size):
        first = t.seats[t.seats[t.seat].team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            t.movers[movers] = pawn
            movers += anywhere(held & _may_split(t, pawn))
    if movers < 2:
        return
    t.pairs = 1
    stays = rules.may_pass_turn_off  # 0 or 1, so a shift by it makes room for the second route.
    parts = (count - 1) << stays
    for mover in range(movers):
        pawn = t.movers[mover]
        allowed = held & _may_split(t, pawn)
        for part in range(parts):
            go_forward(t, t.legs[mover * parts + part], pawn, allowed, (part >> stays) + 1, part & stays)
    for i in range(movers):
        for j in range(i + 1, movers):
            a, b = t.movers[i], t.movers[j]
            allowed, twins = ~(_spare_in_start(t, a) | _spare_in_start(t, b)), as_bytes(0)
            if b == a + 1 and b == _last_pawn(t, t.seats[t.owner[a]]):
                twins = t.pawns[a] == 0
            for pair in range(parts << stays):
                one = pair >> stays
                two = ((count - 2 - (one >> stays)) << stays) + (pair & stays)
                once = allowed | twins if one <= two else allowed
                _add_split(t, once, kind, a, t.legs[i * parts + one], b, t.legs[j * parts + two])


@inline
def _on_track_now(t: Tile, pawn: int) -> Lanes:
    return on_track(t.rules, t.pawns[pawn])


@inline
def _add_sorry_on(t: Tile, seat: Seat, victims: Seat, kind: int, held: Lanes) -> None:
    pawn = _last_pawn(t, seat)
    waiting = held & (t.pawns[pawn] == 0)
    for target in range(victims.first_pawn, victims.first_pawn + victims.out):
        allowed = waiting & _on_track_now(t, target)
        if anywhere(allowed):
            jump(t, t.legs[0], pawn, allowed, progress_at(t.rules, seat, t.place[target]))
            _add_single(t, SORRY, kind, pawn)


@routine
def _add_sorries(t: Tile, kind: int, held: Lanes) -> None:
    rules, mover, no_opponent = t.rules, t.seats[t.seat], held
    for opponent in range(rules.opponents):
        victims = t.seats[mover.opponents[opponent]]
        no_opponent &= ~_on_track_now(t, victims.first_pawn)
        for member in range(rules.team_size):
            _add_sorry_on(t, t.seats[mover.team[member]], victims, kind, held)
    if rules.teams:
        for member in range(2):
            _add_sorry_on(t, t.seats[mover.team[member]], t.seats[mover.team[1 - member]], kind, no_opponent)


@routine
def _add_pushes(t: Tile, kind: int, held: Lanes) -> None:
    for opponent in range(t.rules.opponents):
        seat = t.seats[t.seats[t.seat].opponents[opponent]]
        for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
            go_back(t, t.legs[0], pawn, held & _on_track_now(t, pawn), t.cards[kind].push)
            _add_single(t, PUSH, kind, pawn)


@inline
def _add_swap(t: Tile, kind: int, a: int, one: Leg, b: int, two: Leg) -> None:
    """Slides never overlap, so a pawn that the first slide catches had no slide of its own."""
    option = t.options[t.option_count]
    caught = bumps(t, one, a, t.place[a], b)
    legal = one.free & two.free
    _note(option.a, one, one.rest & ~(bumps(t, two, b, _resting_place(one), a) & ~caught))
    _note(option.b, two, two.rest & ~caught)
    if not t.rules.swap_optional:
        t.must_move |= legal
    _add(t, legal, SWAP, kind, a, b)


@routine
def _add_swaps(t: Tile, seat: Seat, kind: int, held: Lanes) -> None:
    """Where a pawn lands depends on its colour alone, so each leg serves every pairing."""
    rules = t.rules
    t.pairs = 1
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        for i in range(seat.out):
            a, two = seat.first_pawn + i, t.legs[1 + i]
            to = progress_at(rules, others, t.place[a])
            jump(t, two, others.first_pawn, held & _on_track_now(t, a), to)
            if not rules.swapped_pawn_slides:
                two.rest, two.length = to, as_bytes(0)
        for b in range(others.first_pawn, others.first_pawn + others.out):
            one = t.legs[0]
            jump(t, one, seat.first_pawn, _on_track_now(t, b), progress_at(rules, seat, t.place[b]))
            for i in range(seat.out):
                a, two = seat.first_pawn + i, t.legs[1 + i]
                if rules.fussy:
                    check_way(t, one, a)
                    check_way(t, two, b)
                _add_swap(t, kind, a, one, b, two)


@inline
def _add_card(t: Tile, kind: int, held: Lanes) -> None:
    card, team = t.cards[kind], t.seats[t.seat].team
    for member in range(t.rules.team_size):
        _add_counted_moves(t, t.seats[team[member]], kind, held)
    if card.split:
        _add_splits(t, kind, held)
    if card.sorry:
        _add_sorries(t, kind, held)
    if card.push:
        _add_pushes(t, kind, held)
    if card.swap:
        for member in range(t.rules.team_size):
            _add_swaps(t, t.seats[team[member]], kind, held)


@inline
def _add_rest(t: Tile, legal: Lanes, action: int, kind: int) -> None:
    landing = t.options[t.option_count].a
    landing.to, landing.first, landing.length = as_bytes(0), as_bytes(NO_LANDING), as_bytes(0)
    _add(t, legal, action, kind, NOBODY, NOBODY)


@kernel
def generate(t: Tile) -> None:
    """Fills `t.options`. Every lane gets at least one."""
    rules, card, side = t.rules, t.cards[t.card], t.seats[t.seat].side
    reaches_opponents = rules.hand or card.sorry or card.swap or card.push
    for number in range(rules.players):
        seat = t.seats[number]
        if reaches_opponents or seat.side == side:
            _sort_pawns(t, seat)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            t.place[pawn] = place_of(rules, seat, t.pawns[pawn])
    t.option_count, t.pairs, t.must_move = 0, 0, as_bytes(0)
    first, end = (0, rules.kinds) if rules.hand else (t.card, t.card + 1)
    for kind in range(first, end):
        held = t.hand[kind] != 0 if rules.hand else as_bytes(EVERY)
        if anywhere(held):
            _add_card(t, kind, held)
    may_pass = ~t.must_move if rules.must_move else as_bytes(EVERY)
    for kind in range(first, end):
        _add_rest(t, may_pass & (t.hand[kind] != 0) if rules.hand else may_pass, PASS, kind)
    if rules.hand:
        _add_rest(t, t.game.may_stop, STOP, NOBODY)
