"""Scoring options inside the tile, by the change that each makes to what the pawns are worth.

Scores are 16-bit and saturate. `greedy` is the plain case, in which only steps count.
"""

from simsorry.engine.jit import inline, kernel, routine
from simsorry.engine.lanes import (
    Lanes,
    anywhere,
    as_bytes,
    as_scores,
    high_half,
    larger,
    minus,
    plus,
    smaller,
    where,
)
from simsorry.engine.route import is_out, on_track, place_of, progress_at, sweeps
from simsorry.engine.rows import lookup, score_of
from simsorry.engine.state import (
    COUNTED_START,
    NOBODY,
    NOWHERE,
    STOP,
    Curve,
    Landing,
    Option,
    Seat,
    Tile,
    Worth,
)

WINNING = 32767
_OUT_OF_REACH = 190  # As a progress, it is far enough from every square to threaten none.


@inline
def steps_gained(t: Tile, progress: Lanes) -> Lanes:
    """How much nearer to Home than a pawn in Start."""
    return where(progress == 0, 0, as_scores(progress) + (2 - t.rules.entry))


@inline
def side_gain(t: Tile, seat: Seat) -> Lanes:
    total = as_scores(0)
    for member in range(t.rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            total += steps_gained(t, t.pawns[pawn])
    return total


@routine
def _read(curve: Curve, index: Lanes) -> Lanes:
    if not curve.size:
        return as_scores(0)
    return score_of(lookup(curve.low, curve.size, index), lookup(curve.high, curve.size, index))


@inline
def _count_at(t: Tile, seat: Seat, progress: int) -> Lanes:
    count = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        count -= t.pawns[pawn] == progress
    return count


@inline
def _is_own(t: Tile, seat: Seat) -> bool:
    return seat.side == t.seats[t.seat].side


@inline
def _scale(t: Tile, seat: Seat) -> Worth:
    weights = t.seats[t.seat].weights
    return weights.own if _is_own(t, seat) else weights.other


@routine
def _find_attackers(t: Tile) -> None:
    """For each opposing pawn, the progress that it counts from. Of those in Start, at most one counts."""
    rules = t.rules
    for opponent in range(rules.opponents):
        seat = t.seats[t.seats[t.seat].opponents[opponent]]
        unused = as_bytes(NOWHERE)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.attacker[pawn] = where(is_out(rules, progress), progress, _OUT_OF_REACH)
            if rules.start_move == COUNTED_START:
                t.attacker[pawn] = where(unused & (progress == 0), rules.entry - 1, t.attacker[pawn])
            unused &= progress != 0
        t.waiting[opponent] = ~unused


@routine
def _danger(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """In 256ths, the chance that the opponents' next cards land on this square, as they stand before the move."""
    rules, threats, chance = t.rules, t.threats, as_bytes(0)
    square = place_of(rules, seat, progress)
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        target = progress_at(rules, others, square)
        from_start = plus((target == rules.entry) & threats.entering, threats.sorry)
        chance = plus(chance, from_start & t.waiting[opponent])
        target += threats.behind
        for pawn in range(others.first_pawn, others.first_pawn + rules.pawns):
            chance = plus(chance, lookup(threats.by_gap, threats.size, target - t.attacker[pawn]))
    return chance & on_track(rules, progress)


@routine
def _extras(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """What a pawn is worth beyond its steps."""
    weights = t.seats[t.seat].weights
    worth = _read(_scale(t, seat).square, progress)
    if (weights.danger or weights.danger_step) and _is_own(t, seat) and anywhere(on_track(t.rules, progress)):
        stake = steps_gained(t, progress) * weights.danger_step + weights.danger
        worth += high_half(stake + stake, as_scores(_danger(t, seat, progress)) << 7)
    return worth


@routine
def _add_extras(t: Tile) -> None:
    rules, mover = t.rules, t.seats[t.seat]
    if mover.weights.danger or mover.weights.danger_step:
        _find_attackers(t)
    lead = as_scores(-32768)
    if mover.weights.leader_bumped:
        for opponent in range(rules.opponents):
            lead = larger(lead, side_gain(t, t.seats[mover.opponents[opponent]]))
    for number in range(rules.players):
        seat = t.seats[number]
        scale = _scale(t, seat)
        bumped, last_in_start, t.if_home[number] = as_scores(scale.bumped), as_scores(0), as_scores(0)
        if scale.next_in_start.size:
            in_start = _count_at(t, seat, 0)
            bumped += _read(scale.next_in_start, in_start)
            last_in_start = _read(scale.next_in_start, in_start - 1)
        if scale.next_at_home.size:
            t.if_home[number] = _read(scale.next_at_home, _count_at(t, seat, rules.home))
        if mover.weights.leader_bumped and not _is_own(t, seat):
            bumped += where(side_gain(t, seat) == lead, as_scores(mover.weights.leader_bumped), 0)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.worth[pawn] += where(progress == 0, last_in_start, _extras(t, seat, progress))
            t.if_bumped[pawn] = bumped - t.worth[pawn]


@inline
def _change_of_mover(t: Tile, pawn: int, landing: Landing) -> Lanes:
    seat, to = t.seats[t.owner[pawn]], landing.to
    worth = steps_gained(t, to) * _scale(t, seat).step
    if t.seats[t.seat].weights.plain:
        return worth - t.worth[pawn]
    worth += _extras(t, seat, to) + where(to == t.rules.home, t.if_home[t.owner[pawn]], 0)
    bumped = where(t.pawns[pawn] == 0, as_scores(_scale(t, seat).bumped), t.if_bumped[pawn])
    return where(to == 0, bumped, worth - t.worth[pawn])


@inline
def _reach(t: Tile, landing: Landing, mover: int, pawn: int) -> Lanes:
    spared = not t.rules.slide_bumps_own and t.owner[mover] == t.owner[pawn]
    return sweeps(landing.first, as_bytes(0) if spared else landing.length, t.place[pawn])


@inline
def _score(t: Tile, option: Option, targets: int, missing: Lanes) -> Lanes:
    a, b, home = option.pawn_a, option.pawn_b, t.rules.home
    score, arrivals = _change_of_mover(t, a, option.a), option.a.to == home
    if b == NOBODY:
        for target in range(targets):
            pawn = t.movers[target]
            if pawn != a:
                score = plus(score, where(_reach(t, option.a, a, pawn), t.if_bumped[pawn], 0))
    else:
        score, arrivals = plus(score, _change_of_mover(t, b, option.b)), arrivals + (option.b.to == home)
        for target in range(targets):
            pawn = t.movers[target]
            if pawn != a and pawn != b:
                bumped = _reach(t, option.a, a, pawn) | _reach(t, option.b, b, pawn)
                score = plus(score, where(bumped, t.if_bumped[pawn], 0))
    return where(missing + arrivals == 0, WINNING, smaller(score, WINNING - 1))


@kernel
def score_by_weights(t: Tile) -> None:
    rules, weights = t.rules, t.seats[t.seat].weights
    targets, missing = 0, as_bytes(0)
    for number in range(rules.players):
        seat = t.seats[number]
        step, own = _scale(t, seat).step, _is_own(t, seat)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            worth = steps_gained(t, progress) * step
            t.worth[pawn], t.if_bumped[pawn] = worth, 0 - worth
            t.movers[targets] = pawn
            targets += anywhere(is_out(rules, progress))
            if own:
                missing -= progress != rules.home
    if not weights.plain:
        _add_extras(t)
    for i in range(t.option_count):
        option = t.options[i]
        score = as_scores(0) if option.pawn_a == NOBODY else _score(t, option, targets, missing)
        if rules.hand and option.action != STOP:
            score = where(score == WINNING, score, smaller(minus(score, weights.card[option.card]), WINNING - 1))
        option.score = score
