"""What both ways of scoring share: how far pawns and sides have come, and what a card costs."""

from simsorry.kinds.board.rules.finishing import has_finished
from simsorry.kinds.board.rules.route import in_start, is_home
from simsorry.kinds.board.rules.tile import Option, Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, as_scores, larger, minus, smaller, where
from simsorry.simd.masks import one_more

WINNING, _LOWEST = 32767, -32768


@inline
def distance_gained(t: Tile, progress: Lanes) -> Lanes:
    """Gives how much nearer to Home a pawn at this progress is than a pawn in Start."""
    return where(in_start(progress), 0, as_scores(progress) + (2 - t.rules.entry))


@inline
def side_gain(t: Tile, seat: Seat) -> Lanes:
    total, left_start = as_scores(0), as_bytes(0)
    for member in range(t.rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            total, left_start = total + as_scores(t.pawns[pawn]), one_more(left_start, ~in_start(t.pawns[pawn]))
    return total + as_scores(left_start) * (2 - t.rules.entry)


@routine
def leaders_gain(t: Tile) -> Lanes:
    """Gives the distance gained by the mover's opponent who is furthest ahead, among those who still play."""
    lead = as_scores(_LOWEST)
    for opponent in range(t.rules.opponents):
        number = t.seats[t.seat].opponents[opponent]
        lead = larger(lead, where(has_finished(t, number), _LOWEST, side_gain(t, t.seats[number])))
    return lead


@inline
def comes_home(t: Tile, pawn: int, to: Lanes) -> Lanes:
    return is_home(t.rules, to) & ~is_home(t.rules, t.pawns[pawn]) if t.rules.home_row else is_home(t.rules, to)


@inline
def less_the_card(t: Tile, option: Option, score: Lanes) -> Lanes:
    """Takes the worth of the option's card off its score, since a card that is played from a hand is not kept."""
    return where(score == WINNING, score, smaller(minus(score, t.seats[t.seat].weights.card[option.card]), WINNING - 1))
