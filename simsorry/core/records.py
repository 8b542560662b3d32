"""Helpers for records, the fixed-size structures in which a batch keeps each game and each option.

In every kind of game, a game's record has `deal`, `draws`, `turns`, `seat` and `status`, and an option's has `card`.
"""

from collections.abc import Sequence

import numpy as np

from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.simd.layout import aligned

MAX_SEATS = len(COLOURS)
NOBODY = NO_CARD = 255
# These are the values of a game's `status`. A paused game has PAUSED plus the seat that moved last.
PLAYING, WON, UNFINISHED, PAUSED = range(4)
NO_WINNER = -1

Columns = dict[str, np.ndarray]


def raw(records: np.ndarray) -> np.ndarray:
    """Gives the records as rows of bytes, which NumPy copies many times faster than structures."""
    return np.ascontiguousarray(records).view(np.uint8).reshape(len(records), records.dtype.itemsize)


def taken(records: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """Gives `records[picks]` as a fresh array, aligned in memory so that a batch can play it."""
    copy = aligned(len(picks) * records.dtype.itemsize).view(records.dtype)
    np.take(raw(records), picks, axis=0, out=raw(copy), mode="clip")
    return copy


def joined(runs: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([raw(run) for run in runs]).reshape(-1).view(runs[0].dtype)


def field_of(records: np.ndarray, name: str) -> np.ndarray:
    """Gives a contiguous copy of `records[name]`. NumPy moves a field many times faster as one item than in parts."""
    dtype, offset = dict(records.dtype.fields or ())[name][:2]
    whole = np.dtype(
        {"names": [name], "formats": [f"V{dtype.itemsize}"], "offsets": [offset], "itemsize": records.itemsize}
    )
    return np.array(records.view(whole)[name]).view(dtype.base).reshape(len(records), *dtype.shape)


def winners(games: np.ndarray) -> np.ndarray:
    """Gives the seat that won each game, or NO_WINNER if the game has not been won."""
    return np.where(games["status"] == WON, games["seat"].view(np.int8), np.int8(NO_WINNER))


def places_of(games: np.ndarray) -> np.ndarray:
    """Gives each seat's finishing place in each game, or -1 while it has none. It needs rules that play for places."""
    return np.where(games["places"] == 0, np.int8(-1), games["places"].view(np.int8))


def side_won(rules: Ruleset, winner: np.ndarray, seat: int | np.ndarray) -> np.ndarray:
    """Says whether each `winner` is `seat` itself or its partner."""
    return (winner >= 0) & (winner % rules.side_count == seat % rules.side_count)


def sum_over_pawns(values: np.ndarray) -> np.ndarray:
    """Sums over the last axis, which has the pawns. NumPy's own sum is slow along so short an axis."""
    return sum((values[..., pawn] for pawn in range(1, values.shape[-1])), values[..., 0] + np.int16(0))


def by_side(rules: Ruleset, by_seat: np.ndarray) -> np.ndarray:
    """Turns values by game and seat into values by game and side, by adding up those of partners."""
    return by_seat[:, :2] + by_seat[:, 2:] if rules.teams else by_seat
