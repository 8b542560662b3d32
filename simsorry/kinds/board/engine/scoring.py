"""Scores options inside the tile, by the change that each makes to what the pawns are worth.

Scores are 16-bit and saturate. distance_scoring.py is a quicker way where only distance counts, and
effect_scoring.py adds what effects do.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.distance_scoring import score_by_distance
from simsorry.kinds.board.engine.effect_scoring import add_scores_of_effects
from simsorry.kinds.board.engine.pawn_worth import extras, find_attackers, is_own, read_curve, scale_of
from simsorry.kinds.board.engine.race import WINNING, comes_home, leaders_gain, less_the_card
from simsorry.kinds.board.engine.stack_scoring import change_of_stacks
from simsorry.kinds.board.engine.token_scoring import fire_worth, score_token_targets, weigh_the_fire
from simsorry.kinds.board.rules.bumping import bumps, bumps_third
from simsorry.kinds.board.rules.guards import exposed
from simsorry.kinds.board.rules.progress import in_start, is_home, is_out
from simsorry.kinds.board.rules.records import FIRE_STEP, ICE_STEP, STOP, TURN_START_STEP, Landing
from simsorry.kinds.board.rules.route import count_at, count_home
from simsorry.kinds.board.rules.standing import distance_gained, side_gain
from simsorry.kinds.board.rules.tile import Option, Tile, step_of
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, plus, smaller, where
from simsorry.simd.masks import one_less, one_more


@routine
def _add_extras(t: Tile) -> None:
    """Adds to each pawn's worth the terms other than distance, such as its square and its risk of being bumped.

    It also notes how the score would change if a pawn were bumped or brought Home.
    """
    rules, mover = t.rules, t.seats[t.seat]
    if mover.weights.danger or mover.weights.danger_step:
        find_attackers(t)
    lead = leaders_gain(t) if mover.weights.leader_bumped else as_scores(0)
    for number in range(rules.players):
        seat = t.seats[number]
        scale = scale_of(t, seat)
        bumped, last_in_start, t.scoring.if_home[number] = as_scores(scale.bumped), as_scores(0), as_scores(0)
        if scale.next_in_start.size:
            waiting = count_at(t, seat, t.pawns, 0)
            bumped += read_curve(scale.next_in_start, waiting)
            last_in_start = read_curve(scale.next_in_start, waiting - 1)
        if scale.next_at_home.size:
            t.scoring.if_home[number] = read_curve(scale.next_at_home, count_home(t, seat, t.pawns))
        if mover.weights.leader_bumped and not is_own(t, seat):
            bumped += where(side_gain(t, seat, t.pawns) == lead, as_scores(mover.weights.leader_bumped), 0)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.scoring.worth[pawn] += where(in_start(progress), last_in_start, extras(t, seat, progress))
            t.scoring.if_bumped[pawn] = bumped - t.scoring.worth[pawn]
    if rules.tokens:
        weigh_the_fire(t)


@inline
def _change_of_mover(t: Tile, pawn: int, landing: Landing) -> Lanes:
    seat, to = t.seats[t.owner[pawn]], landing.to
    worth = distance_gained(t, to) * scale_of(t, seat).step
    worth += extras(t, seat, to) + where(comes_home(t, pawn, to), t.scoring.if_home[t.owner[pawn]], 0)
    if t.rules.tokens and t.owner[pawn] == t.seat:
        worth += fire_worth(t, pawn, to)
    bumped = where(t.pawns[pawn] == 0, as_scores(scale_of(t, seat).bumped), t.scoring.if_bumped[pawn])
    return where(to == 0, bumped, worth - t.scoring.worth[pawn])


@inline
def _score(t: Tile, option: Option, targets: int, missing: Lanes) -> Lanes:
    a, b = option.pawn_a, option.pawn_b
    score, missing = _change_of_mover(t, a, option.a), one_less(missing, comes_home(t, a, option.a.to))
    if t.rules.stacking:
        score = plus(score, change_of_stacks(t, option))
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


@inline
def _score_by_every_feature(t: Tile) -> None:
    rules, targets, missing = t.rules, 0, as_bytes(0)
    for number in range(rules.players):
        seat = t.seats[number]
        per_square, own = scale_of(t, seat).step, is_own(t, seat)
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


@kernel
def score_by_weights(t: Tile) -> None:
    if step_of(t) in (ICE_STEP, FIRE_STEP):
        score_token_targets(t)
    elif step_of(t) != TURN_START_STEP:  # The start of a turn has only one option.
        if not (t.seats[t.seat].weights.plain and t.rules.slide_bumps_own and score_by_distance(t)):
            _score_by_every_feature(t)
        if t.rules.has_effects:
            add_scores_of_effects(t)
