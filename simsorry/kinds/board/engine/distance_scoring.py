"""A quick way to score options where only distance counts, as for `greedy`.

It gives the same scores as scoring.py but sums them in bytes. It is used only if slides bump pawns of every colour.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.race import WINNING, comes_home, less_the_card
from simsorry.kinds.board.rules.bumping import is_in_reach
from simsorry.kinds.board.rules.guards import exposed
from simsorry.kinds.board.rules.progress import in_start, is_home, is_out
from simsorry.kinds.board.rules.records import STOP, Landing
from simsorry.kinds.board.rules.standing import distance_gained
from simsorry.kinds.board.rules.tile import Option, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import EVERY, Lanes, anywhere, as_bytes, as_scores, larger, plus, where
from simsorry.simd.masks import one_less, one_more, only_where, zero_where


@inline
def _note_distance(t: Tile, pawn: int) -> None:
    t.scoring.gained[pawn] = zero_where(in_start(t.pawns[pawn]), t.pawns[pawn] + (2 - t.rules.entry))


@inline
def _list_targets(t: Tile, number: int, targets: int) -> int:
    first = t.seats[number].first_pawn
    for pawn in range(first, first + t.rules.pawns):
        _note_distance(t, pawn)
        t.scoring.targets[targets] = pawn
        targets += anywhere(is_out(t.rules, t.pawns[pawn]))
    return targets


@inline
def _distance_lost(t: Tile, option: Option, first: int, end: int) -> Lanes:
    """Gives the total distance lost by the pawns that the option bumps, among `t.scoring.targets[first:end]`.

    The sum stops at 255.
    """
    lost, a_first, a_length = as_bytes(0), option.a.first, option.a.length
    if option.pawn_b == NOBODY:
        for target in range(first, end):
            pawn = t.scoring.targets[target]
            lost = plus(lost, only_where(is_in_reach(exposed(t, pawn), a_first, a_length), t.scoring.gained[pawn]))
    else:
        b_first, b_length = option.b.first, option.b.length
        for target in range(first, end):
            pawn = t.scoring.targets[target]
            bumped = is_in_reach(exposed(t, pawn), a_first, a_length) | is_in_reach(exposed(t, pawn), b_first, b_length)
            lost = plus(lost, only_where(bumped, t.scoring.gained[pawn]))
    return lost


@inline
def _take_up(t: Tile, pawn: int, landing: Landing) -> Lanes:
    """Gives the score for the distance that `pawn` gains or loses by moving as `landing` says.

    It also sets the distance that the pawn would lose by a bump to 0, since the pawn has left its square. The caller
    restores that with `_note_distance`.
    """
    weights, is_own = t.seats[t.seat].weights, t.seats[t.owner[pawn]].side == t.seats[t.seat].side
    t.scoring.gained[pawn] = as_bytes(0)
    gain = distance_gained(t, landing.to) - distance_gained(t, t.pawns[pawn])
    return gain * (weights.own.step if is_own else weights.other.step)


@routine
def score_by_distance(t: Tile) -> bool:
    """Scores each of the tile's options by the distance that pawns gain and lose, and says whether that worked.

    It gives False, and useless scores, if an option bumps so much that a sum of bytes may have overflowed.
    """
    rules, mover = t.rules, t.seats[t.seat]
    own, missing, most = 0, as_bytes(0), as_bytes(0)
    for member in range(rules.team_size):
        own, first = _list_targets(t, mover.team[member], own), t.seats[mover.team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            missing = one_more(missing, ~is_home(rules, t.pawns[pawn]))
    targets = own
    for opponent in range(rules.opponents):
        targets = _list_targets(t, mover.opponents[opponent], targets)
    for i in range(t.option_count):
        option = t.options[i]
        a, b, score = option.pawn_a, option.pawn_b, as_scores(0)
        if a != NOBODY:
            score, left = _take_up(t, a, option.a), one_less(missing, comes_home(t, a, option.a.to))
            if b != NOBODY:
                score, left = score + _take_up(t, b, option.b), one_less(left, comes_home(t, b, option.b.to))
            ours, theirs = _distance_lost(t, option, 0, own), _distance_lost(t, option, own, targets)
            score -= as_scores(ours) * mover.weights.own.step + as_scores(theirs) * mover.weights.other.step
            score = where(left <= rules.spare_pawns, WINNING, score)
            most = larger(most, only_where(option.legal, plus(ours, theirs)))
            _note_distance(t, a)
            if b != NOBODY:
                _note_distance(t, b)
        option.score = less_the_card(t, option, score) if rules.hand and option.action != STOP else score
    # Up to two whole journeys, no score can saturate. A gain below zero, behind the entry, wraps to more than this.
    return not anywhere(most > min(2 * (rules.home + 2 - rules.entry), EVERY - rules.entry))
