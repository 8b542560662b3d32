"""Scores options inside the tile, by the change that each makes to what the pawns are worth.

Scores are 16-bit and saturate. distance_scoring.py is a quicker way where only distance counts.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.distance_scoring import score_by_distance
from simsorry.kinds.board.engine.race import (
    WINNING,
    comes_home,
    distance_gained,
    leaders_gain,
    less_the_card,
    side_gain,
)
from simsorry.kinds.board.engine.token_scoring import fire_worth, score_token_targets, weigh_the_fire
from simsorry.kinds.board.rules.bumping import bumps, bumps_third
from simsorry.kinds.board.rules.guards import exposed, is_iced, is_safe
from simsorry.kinds.board.rules.records import FIRE_STEP, ICE_STEP, STOP, Landing
from simsorry.kinds.board.rules.route import (
    count_at,
    count_home,
    in_start,
    is_home,
    is_out,
    on_track,
    progress_at,
    square_of,
)
from simsorry.kinds.board.rules.tile import COUNTED_START, Curve, Option, Seat, Tile, Worth, step_of
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, high_half, plus, score_of, smaller, where
from simsorry.simd.masks import everywhere, one_less, one_more, only_where
from simsorry.simd.rows import lookup

_OUT_OF_REACH = 190  # As a progress, it is far enough from every square to threaten none.


@routine
def _read(curve: Curve, index: Lanes) -> Lanes:
    if not curve.size:
        return as_scores(0)
    return score_of(lookup(curve.low, curve.size, index), lookup(curve.high, curve.size, index))


@inline
def _is_own(t: Tile, seat: Seat) -> bool:
    return seat.side == t.seats[t.seat].side


@inline
def _scale(t: Tile, seat: Seat) -> Worth:
    weights = t.seats[t.seat].weights
    return weights.own if _is_own(t, seat) else weights.other


@routine
def _find_attackers(t: Tile) -> None:
    """Notes the progress from which each opposing pawn could move to bump a pawn of the player who is choosing.

    Pawns that cannot move are marked as out of reach. Where a forward move may begin in Start, one pawn of each Start
    counts as standing just before its entry. It also notes which opponents have a pawn in Start.
    """
    rules = t.rules
    for opponent in range(rules.opponents):
        seat = t.seats[t.seats[t.seat].opponents[opponent]]
        unused = everywhere()
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.scoring.attacker[pawn] = where(is_out(rules, progress) & ~is_iced(t, pawn), progress, _OUT_OF_REACH)
            if rules.start_move == COUNTED_START:
                t.scoring.attacker[pawn] = where(unused & in_start(progress), rules.entry - 1, t.scoring.attacker[pawn])
            unused &= progress != 0
        t.scoring.waiting[opponent] = ~unused


@routine
def _danger(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """Gives the chance, in 256ths, that an opponent's next card lands on a pawn of `seat` that is at `progress`.

    The opponents' pawns are taken to be where they stand now.
    """
    rules, threats, chance = t.rules, t.threats, as_bytes(0)
    square = square_of(rules, seat, progress)
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        target = progress_at(rules, others, square)
        from_start = plus(only_where(target == rules.entry, threats.entering), threats.sorry)
        chance = plus(chance, only_where(t.scoring.waiting[opponent], from_start))
        target += threats.behind
        for pawn in range(others.first_pawn, others.first_pawn + rules.pawns):
            chance = plus(chance, lookup(threats.by_gap, threats.size, target - t.scoring.attacker[pawn]))
    return only_where(on_track(rules, progress) & ~is_safe(t, square), chance)


@routine
def _extras(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """Gives what a pawn of `seat` at `progress` is worth, apart from the distance that it has gained.

    That is the weight of its square, less a cost for the risk of being bumped there if it is on the choosing side.
    """
    weights = t.seats[t.seat].weights
    worth = _read(_scale(t, seat).square, progress)
    if (weights.danger or weights.danger_step) and _is_own(t, seat) and anywhere(on_track(t.rules, progress)):
        stake = distance_gained(t, progress) * weights.danger_step + weights.danger
        worth += high_half(stake + stake, as_scores(_danger(t, seat, progress)) << 7)
    return worth


@routine
def _add_extras(t: Tile) -> None:
    """Adds to each pawn's worth the terms other than distance, such as its square and its risk of being bumped.

    It also notes how the score would change if a pawn were bumped or brought Home.
    """
    rules, mover = t.rules, t.seats[t.seat]
    if mover.weights.danger or mover.weights.danger_step:
        _find_attackers(t)
    lead = leaders_gain(t) if mover.weights.leader_bumped else as_scores(0)
    for number in range(rules.players):
        seat = t.seats[number]
        scale = _scale(t, seat)
        bumped, last_in_start, t.scoring.if_home[number] = as_scores(scale.bumped), as_scores(0), as_scores(0)
        if scale.next_in_start.size:
            waiting = count_at(t, seat, t.pawns, 0)
            bumped += _read(scale.next_in_start, waiting)
            last_in_start = _read(scale.next_in_start, waiting - 1)
        if scale.next_at_home.size:
            t.scoring.if_home[number] = _read(scale.next_at_home, count_home(t, seat, t.pawns))
        if mover.weights.leader_bumped and not _is_own(t, seat):
            bumped += where(side_gain(t, seat) == lead, as_scores(mover.weights.leader_bumped), 0)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.scoring.worth[pawn] += where(in_start(progress), last_in_start, _extras(t, seat, progress))
            t.scoring.if_bumped[pawn] = bumped - t.scoring.worth[pawn]
    if rules.tokens:
        weigh_the_fire(t)


@inline
def _change_of_mover(t: Tile, pawn: int, landing: Landing) -> Lanes:
    seat, to = t.seats[t.owner[pawn]], landing.to
    worth = distance_gained(t, to) * _scale(t, seat).step
    worth += _extras(t, seat, to) + where(comes_home(t, pawn, to), t.scoring.if_home[t.owner[pawn]], 0)
    if t.rules.tokens and t.owner[pawn] == t.seat:
        worth += fire_worth(t, pawn, to)
    bumped = where(t.pawns[pawn] == 0, as_scores(_scale(t, seat).bumped), t.scoring.if_bumped[pawn])
    return where(to == 0, bumped, worth - t.scoring.worth[pawn])


@inline
def _score(t: Tile, option: Option, targets: int, missing: Lanes) -> Lanes:
    a, b = option.pawn_a, option.pawn_b
    score, missing = _change_of_mover(t, a, option.a), one_less(missing, comes_home(t, a, option.a.to))
    if b == NOBODY:
        for target in range(targets):
            pawn = t.scoring.targets[target]
            if pawn != a:
                score = plus(score, where(bumps(t, option.a, a, exposed(t, pawn), pawn), t.scoring.if_bumped[pawn], 0))
    else:
        score, missing = (
            plus(score, _change_of_mover(t, b, option.b)),
            one_less(missing, comes_home(t, b, option.b.to)),
        )
        for target in range(targets):
            pawn = t.scoring.targets[target]
            if pawn != a and pawn != b:
                score = plus(score, where(bumps_third(t, option, pawn), t.scoring.if_bumped[pawn], 0))
    return where(missing <= t.rules.spare_pawns, WINNING, smaller(score, WINNING - 1))


@kernel
def score_by_weights(t: Tile) -> None:
    rules, weights = t.rules, t.seats[t.seat].weights
    if step_of(t) in (ICE_STEP, FIRE_STEP):
        score_token_targets(t)
        return
    if weights.plain and rules.slide_bumps_own and score_by_distance(t):
        return
    targets, missing = 0, as_bytes(0)
    for number in range(rules.players):
        seat = t.seats[number]
        per_square, own = _scale(t, seat).step, _is_own(t, seat)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            worth = distance_gained(t, progress) * per_square
            t.scoring.worth[pawn], t.scoring.if_bumped[pawn] = worth, 0 - worth
            t.scoring.targets[targets] = pawn
            targets += anywhere(is_out(rules, progress))
            if own:
                missing = one_more(missing, ~is_home(rules, progress))
    _add_extras(t)
    for i in range(t.option_count):
        option = t.options[i]
        score = as_scores(0) if option.pawn_a == NOBODY else _score(t, option, targets, missing)
        option.score = less_the_card(t, option, score) if rules.hand and option.action != STOP else score
