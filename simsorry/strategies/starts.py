"""Carrying weights over to another board, so that a fit can begin from any shipped file."""

import numpy as np

from simsorry.kinds.board import Board
from simsorry.strategies.features import Weights, written_out

_NEAR_AN_END = 8  # Squares of the track whose worth comes from being near the turn-off or the entry.


def _landmarks(board: Board, near: int) -> list[float]:
    """By steps to Home: Home, the mouth of the Safety Zone, the inner edges of both ends, and the last square."""
    return [0, board.safety + 0.5, board.safety + 1 + near, board.home - 1 - near, board.home - 1]


def stretched(weights: Weights, old: Board, new: Board) -> Weights:
    """The ends of the route keep their worths square by square, and its middle is stretched to the new length.

    A list of squares counts from Home. On a board of another length, the worth of having just left Start would
    otherwise fall on a square in mid-track, or on none.
    """
    if (old.track, old.safety) == (new.track, new.safety):
        return weights
    near = min(_NEAR_AN_END, old.track // 3, new.track // 3)
    steps = np.interp(np.arange(new.home), _landmarks(new, near), _landmarks(old, near))
    return weights | {
        name: np.interp(steps, np.arange(old.home), written_out(name, weights[name], old.home)).round(1).tolist()
        for name in ("squares", "opponent_squares")
        if name in weights
    }
