"""How far pawns and sides have come, and who has won by the clock.

The engine measures the distance that has been *gained* since Start. The side with the most gained is the one with the
lowest distance to Home.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.progress import in_start
from simsorry.kinds.board.rules.records import TURN_ENDS
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, larger, smaller, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import one_more

LEAST_GAIN, MOST_GAIN = -32768, 32767


@inline
def distance_gained(t: Tile, progress: Lanes) -> Lanes:
    """Gives how much nearer to Home a pawn at this progress is than a pawn in Start."""
    return where(in_start(progress), 0, as_scores(progress) + (2 - t.rules.entry))


@inline
def side_gain(t: Tile, seat: Seat, pawns: Rows) -> Lanes:
    total, left_start = as_scores(0), as_bytes(0)
    for member in range(t.rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            total, left_start = total + as_scores(pawns[pawn]), one_more(left_start, ~in_start(pawns[pawn]))
    return total + as_scores(left_start) * (2 - t.rules.entry)


@routine
def lone_ends(t: Tile, pawns: Rows) -> tuple[Lanes, Lanes]:
    """Gives the side that is alone in the lead and the side that is alone in last place. Either may be NOBODY.

    It leaves the gain of each side in `t.gains`.
    """
    most, least, leader, last = as_scores(LEAST_GAIN), as_scores(MOST_GAIN), as_bytes(NOBODY), as_bytes(NOBODY)
    for side in range(2 if t.rules.teams else t.rules.players):
        gain = t.gains[side] = side_gain(t, t.seats[side], pawns)
        leader = where(gain > most, side, where(gain == most, NOBODY, leader))
        last = where(gain < least, side, where(gain == least, NOBODY, last))
        most, least = larger(most, gain), smaller(least, gain)
    return leader, last


@inline
def _ends_a_round(t: Tile) -> Lanes:
    """Says whether everyone will have had equally many turns after this one, which is `turns % players == 0`.

    Lanes cannot divide. `round_factor` is 2 ** 32 / players, rounded up, so its product with a multiple of `players`
    wraps round to almost nothing.
    """
    return t.game.turns * t.rules.round_factor < t.rules.round_factor


@routine
def winner_on_time(t: Tile, after: Rows) -> Lanes:
    """Gives the side that wins by the time limit when `t.move` has led to the position `after`, or else NOBODY."""
    rules = t.rules
    is_time = (t.move.again == TURN_ENDS) & (t.game.turns >= rules.time_limit * rules.players) & _ends_a_round(t)
    if not anywhere(is_time):
        return as_bytes(NOBODY)
    leader, _ = lone_ends(t, after)
    return where(is_time, leader, NOBODY)
