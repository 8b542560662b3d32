"""The adapting of a strategy's weights to a board of another size, so that tuning can begin from any shipped file."""

import numpy as np

from simsorry.kinds.board import Board
from simsorry.strategies.features import Weights, written_out

_NEAR_AN_END = 8  # So many squares at each end of the track owe their worth to the nearby turn-off or entry.


def _landmarks(board: Board, near: int) -> list[float]:
    """Gives the points of a route that are matched between boards, as distances from Home.

    They are Home, the mouth of the Safety Zone, the two points `near` squares in from the ends of the track, and the
    farthest square.
    """
    return [0, board.safety + 0.5, board.safety + 1 + near, board.home - 1 - near, board.home - 1]


def stretched(weights: Weights, old: Board, new: Board) -> Weights:
    """Fits weights to a new board. The ends of the route keep their worths, and its middle is stretched.

    A list of squares counts from Home. On a board of another length, the worth of having just left Start would
    otherwise fall on a square in mid-track, or on none.
    """
    if (old.track, old.safety) == (new.track, new.safety):
        return weights
    near = min(_NEAR_AN_END, old.track // 3, new.track // 3)
    on_old = np.interp(np.arange(new.home), _landmarks(new, near), _landmarks(old, near))
    return weights | {
        name: np.interp(on_old, np.arange(old.home), written_out(name, weights[name], old.home)).round(1).tolist()
        for name in ("squares", "opponent_squares")
        if name in weights
    }
