"""A batch keeps one record for each game, and lists options as records too. This is what all kinds' records share.

Every game has `deal`, `draws`, `turns`, `seat` and `status`. Every option has `card`.
"""

from collections.abc import Sequence

import numpy as np

from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.simd.layout import aligned

MAX_SEATS = len(COLOURS)
NOBODY = NO_CARD = 255
PLAYING, WON, UNFINISHED, PAUSED = range(4)  # A game's status. The seat that moved last is added to PAUSED.
NO_WINNER = -1

Columns = dict[str, np.ndarray]


def raw(records: np.ndarray) -> np.ndarray:
    """Records as rows of bytes, which NumPy copies many times faster."""
    return np.ascontiguousarray(records).view(np.uint8).reshape(len(records), records.dtype.itemsize)


def taken(records: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """`records[picks]`, as a fresh array that a batch can play."""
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
    return np.where(games["status"] == WON, games["seat"].view(np.int8), np.int8(NO_WINNER))


def places_of(games: np.ndarray) -> np.ndarray:
    """By seat, under rules with places. One that is still open is -1."""
    return np.where(games["places"] == 0, np.int8(-1), games["places"].view(np.int8))


def side_won(rules: Ruleset, winner: np.ndarray, seat: int | np.ndarray) -> np.ndarray:
    return (winner >= 0) & (winner % rules.side_count == seat % rules.side_count)


def sum_over_pawns(values: np.ndarray) -> np.ndarray:
    """NumPy's own sum is slow along so short an axis."""
    return sum((values[..., pawn] for pawn in range(1, values.shape[-1])), values[..., 0] + np.int16(0))


def by_side(rules: Ruleset, by_seat: np.ndarray) -> np.ndarray:
    return by_seat[:, :2] + by_seat[:, 2:] if rules.teams else by_seat
