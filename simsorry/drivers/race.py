"""How far pawns and sides have come, in steps."""

from simsorry.board.places import has_finished
from simsorry.board.route import in_start
from simsorry.board.tile import Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_scores, larger, where

_LOWEST = -32768


@inline
def steps_gained(t: Tile, progress: Lanes) -> Lanes:
    """How much nearer to Home than a pawn in Start."""
    return where(in_start(progress), 0, as_scores(progress) + (2 - t.rules.entry))


@inline
def side_gain(t: Tile, seat: Seat) -> Lanes:
    total = as_scores(0)
    for member in range(t.rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            total += steps_gained(t, t.pawns[pawn])
    return total


@routine
def leaders_gain(t: Tile) -> Lanes:
    """Of the mover's opponent who is furthest ahead, and still plays."""
    lead = as_scores(_LOWEST)
    for opponent in range(t.rules.opponents):
        number = t.seats[t.seat].opponents[opponent]
        lead = larger(lead, where(has_finished(t, number), _LOWEST, side_gain(t, t.seats[number])))
    return lead
