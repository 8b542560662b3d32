"""Adds to the score of each option what its effects change, so that weights judge the position after them.

Effects are costly to work out, and most options set off none. So the options are not tried one by one. In each round
every lane takes its own next option that has effects, and one pass serves them all.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.choosing import has_choice, take
from simsorry.kinds.board.engine.pawn_worth import extras, is_own, read_curve, scale_of
from simsorry.kinds.board.engine.race import LOSING, WINNING, leaders_gain
from simsorry.kinds.board.rules.effects import sets_off_effects
from simsorry.kinds.board.rules.options import forget
from simsorry.kinds.board.rules.outcome import move_with_effects
from simsorry.kinds.board.rules.progress import in_start, is_home, on_track
from simsorry.kinds.board.rules.records import PASS
from simsorry.kinds.board.rules.route import count_at, count_home
from simsorry.kinds.board.rules.standing import distance_gained, side_gain
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import by_address, inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, larger, minus, plus, smaller, where
from simsorry.simd.masks import nowhere, one_less, one_more


@inline
def _if(mask: Lanes, worth: Lanes | int) -> Lanes:
    return where(mask, as_scores(worth), 0)


@inline
def _worth_of_the_spot(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    return _if(~in_start(progress), extras(t, seat, progress))


@routine
def _change_beside_distance(t: Tile, number: int) -> Lanes:
    """Gives what the effects add to the worth of one seat's pawns by their squares, by Start and Home, and by bumps."""
    seat, before, after, weights = t.seats[number], t.effects.before, t.effects.after, t.seats[t.seat].weights
    scale, change = scale_of(t, seat), as_scores(0)
    waiting, at_home = count_at(t, seat, before, START), count_home(t, seat, before)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        old, new = before[pawn], after[pawn]
        if anywhere(old != new):
            leaves, returns = in_start(old) & ~in_start(new), in_start(new) & ~in_start(old)
            arrives = is_home(t.rules, new) & ~is_home(t.rules, old)
            own = _worth_of_the_spot(t, seat, new) - _worth_of_the_spot(t, seat, old)
            waiting = one_less(waiting, leaves)
            one_waiting = read_curve(scale.next_in_start, waiting)
            own += _if(returns, one_waiting) - _if(leaves, one_waiting)
            change = plus(change, own + _if(arrives, read_curve(scale.next_at_home, at_home)))
            waiting, at_home = one_more(waiting, returns), one_more(at_home, arrives)
    each_bump = as_scores(scale.bumped)
    if weights.leader_bumped and not is_own(t, seat):
        each_bump += _if(side_gain(t, seat, t.pawns) == leaders_gain(t), weights.leader_bumped)
    return plus(change, each_bump * as_scores(t.aftermath.bumped[number]))


@inline
def _gains_mark(t: Tile, row: int, seat: Seat) -> Lanes:
    return t.effects.after[row] & ~t.effects.before[row] & seat.bit != 0


@inline
def _worth_of_marks(t: Tile, seat: Seat) -> Lanes:
    """Gives what it is worth to the mover that the effects give this seat a shield, or take a turn from it."""
    rules, weights, worth = t.rules, t.seats[t.seat].weights.effects, as_scores(0)
    if rules.has_skips:
        lost_turn = weights.lost_turn if is_own(t, seat) else weights.opponent_lost_turn
        worth += _if(_gains_mark(t, rules.skips_row, seat), lost_turn)
    if rules.has_shields:
        shield = as_scores(weights.shield if is_own(t, seat) else weights.opponent_shield)
        for pawn in range(seat.first_pawn, seat.first_pawn + (rules.pawns if is_own(t, seat) else 0)):
            progress = t.effects.after[pawn]
            shield = plus(
                shield, _if(on_track(rules, progress), distance_gained(t, progress) * weights.shield_progress)
            )
        worth = plus(worth, _if(_gains_mark(t, rules.shields_row, seat), shield))
    return worth


@inline
def _distance_change(t: Tile, seat: Seat, step: int) -> Lanes:
    """Gives the worth of the distance that the effects give a seat, at `step` for each square, without overflowing."""
    change = as_scores(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        old, new = t.effects.before[pawn], t.effects.after[pawn]
        if anywhere(old != new):
            change = plus(change, minus(distance_gained(t, new) * step, distance_gained(t, old) * step))
    return change


@inline
def _change_by_effects(t: Tile) -> Lanes:
    weights = t.seats[t.seat].weights
    change = _if(t.effects.again, weights.effects.extra_go)
    for number in range(t.rules.players):
        seat = t.seats[number]
        change = plus(change, _distance_change(t, seat, scale_of(t, seat).step))
        if not weights.plain:
            change = plus(plus(change, _change_beside_distance(t, number)), _worth_of_marks(t, seat))
    return change


@inline
def _take_next_marked(t: Tile) -> Lanes:
    """Makes each lane's first marked option its move, and gives the lanes that have one. The others get a pass."""
    taken = nowhere()
    forget(t.move.a)
    forget(t.move.b)
    t.move.action = as_bytes(PASS)
    for i in range(t.option_count):
        is_next = t.options[i].marked & ~taken
        if anywhere(is_next):
            take(t, t.options[i], is_next)
            taken |= is_next
    return taken


@inline
def _rescore_those_taken(t: Tile) -> None:
    """Adds to the scores of the options that `_take_next_marked` took, and unmarks them."""
    change, winner, taken = _change_by_effects(t), t.aftermath.winner, nowhere()
    ending = where(winner == t.seat, as_scores(WINNING), LOSING)
    for i in range(t.option_count):
        option = t.options[i]
        is_next = option.marked & ~taken
        if anywhere(is_next):
            score = larger(smaller(plus(option.score, change), WINNING - 1), LOSING + 1)
            option.score = where(is_next, where(winner == NOBODY, score, ending), option.score)
            option.marked &= ~is_next
            taken |= is_next


@kernel
def score_effects(t: Tile) -> None:
    matters = has_choice(t)
    for i in range(t.option_count):
        option = t.options[i]
        option.score = larger(option.score, LOSING + 1)
        option.marked = option.legal & matters & sets_off_effects(t, option)
    while anywhere(_take_next_marked(t)):
        move_with_effects(t)
        _rescore_those_taken(t)


@inline
def _address_of_the_kernel(t: Tile) -> int:
    return t.effects.scoring_kernel


add_scores_of_effects = by_address(score_effects, _address_of_the_kernel)
