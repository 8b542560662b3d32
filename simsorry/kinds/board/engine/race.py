"""What all ways of scoring share: the scores of a win and a loss, who leads, and what a card costs."""

from simsorry.kinds.board.rules.finishing import has_finished
from simsorry.kinds.board.rules.progress import is_home
from simsorry.kinds.board.rules.standing import LEAST_GAIN, side_gain
from simsorry.kinds.board.rules.tile import Option, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_scores, larger, minus, smaller, where

WINNING = 32767
LOSING = -32767  # This is the score of an option by which another player wins. Only an illegal one scores less.


@routine
def leaders_gain(t: Tile) -> Lanes:
    """Gives the distance gained by the mover's opponent who is furthest ahead, among those who still play."""
    lead = as_scores(LEAST_GAIN)
    for opponent in range(t.rules.opponents):
        number = t.seats[t.seat].opponents[opponent]
        lead = larger(lead, where(has_finished(t, number), LEAST_GAIN, side_gain(t, t.seats[number], t.pawns)))
    return lead


@inline
def comes_home(t: Tile, pawn: int, to: Lanes) -> Lanes:
    return is_home(t.rules, to) & ~is_home(t.rules, t.pawns[pawn]) if t.rules.home_row else is_home(t.rules, to)


@inline
def less_the_card(t: Tile, option: Option, score: Lanes) -> Lanes:
    """Takes the worth of the option's card off its score, since a card that is played from a hand is not kept."""
    return where(score == WINNING, score, smaller(minus(score, t.seats[t.seat].weights.card[option.card]), WINNING - 1))
