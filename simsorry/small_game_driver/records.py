"""The records in which the driver keeps a small game. Each holds the game's own record of state as `state`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.records import MAX_SEATS

AT_RANDOM, GREEDILY, ASKING, BY_ITS_SCORE = range(4)  # These are the ways in which a seat chooses.
TO_PLAY, TO_LOG, TO_LIST = range(3)  # These are what a call of the kernel is for.

# A logged move has one of these beside its game and its option. `could` has a bit for each of up to 32 cards on offer.
NOTE = np.dtype([("game", "<u4"), ("options", "<u4"), ("could", "<u4")])


class Records(NamedTuple):
    game: np.dtype
    option: np.dtype
    row: np.dtype  # The columns of the table of moves follow from it.
    work: np.dtype  # The kernel has one, which says what it is to do and gives it room to think.


def records_for(state: np.dtype, most_moves: int) -> Records:
    game: list[tuple[Any, ...]] = [
        ("state", state),
        ("deal", "<u4"),
        ("draws", "<u4"),  # The moves that have been played in the whole game.
        ("turns", "<u4"),
        ("go", "<u4"),  # The moves that have been played in this turn.
        ("dice_rolled", "<u4"),  # The random numbers that have been used in this turn.
        ("answer", "<i4"),  # The first row of the options that Python was shown, or -1 if it has not been asked.
        ("seat", "u1"),
        ("status", "u1"),
        ("has_rolled", "u1"),  # Whether `roll` has been called for the choice at hand.
        ("asked_by", "u1"),  # If the mover chooses within another seat's turn, this is that seat plus 1.
    ]
    # `winner` is NOBODY unless the move ends the game, and `next` is the seat that moves after it.
    option: list[tuple[Any, ...]] = [
        ("state", state),
        ("move", "<u4"),
        ("card", "u1"),
        ("winner", "u1"),
        ("next", "u1"),
        ("is_asked", "u1"),  # The turn does not pass to that seat.
    ]
    row = [("turn", "<u4"), *NOTE.descr[1:], ("seat", "u1"), ("card", "u1"), ("state", state), ("state_after", state)]
    work: list[tuple[Any, ...]] = [
        *((name, "<i8") for name in ("mode", "next_game", "rows", "asked", "logged")),
        ("key", "<u4", (2,)),
        *((name, "<i8", (MAX_SEATS,)) for name in ("chooser", "stream", "slips")),
        ("moves", "<i8", (most_moves,)),  # The legal moves of the choice at hand.
        ("ties", "<i8", (most_moves,)),  # The indices of those among them that score highest.
        ("trial", state),  # The greedy player tries each move on this copy.
        ("seen", state),  # The game's own player is shown this copy, without what it cannot see.
        ("before", np.dtype(game)),  # The game at hand was like this when the call took it up.
    ]
    return Records(*map(np.dtype, (game, option, row, work)))


def as_one_record(values: Mapping[str, Any]) -> np.ndarray:
    """Gives numbers and arrays of them as an array of one record, which compiled code can read by name."""
    types = [(name, np.result_type(np.array(value), np.int64), np.shape(value)) for name, value in values.items()]
    return np.array([tuple(values.values())], types)
