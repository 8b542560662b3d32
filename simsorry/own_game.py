"""The four functions that the file of a small game may import. See docs/small-games.md."""

from typing import Any, NamedTuple

__all__ = ["ask", "each_seat", "random_below", "won_by"]

_ASKED = 8  # This is added to a seat that chooses within another's turn. It is above the number of every seat.


class _EachSeat(NamedTuple):
    value: Any


def each_seat(value: Any) -> Any:
    """Declares a part of `STATE` that every seat has for itself, as in `{"score": each_seat(0)}`."""
    return _EachSeat(value)


def won_by(seat: int) -> int:
    """Gives what `play` returns when the move ends the game, and this seat has won."""
    return -1 - seat


def ask(seat: int) -> int:
    """Gives what `play` returns when this seat must choose next, though the turn does not pass to it."""
    return _ASKED + seat


def random_below(luck: Any, count: int) -> int:
    """Gives a whole number from 0 to `count - 1`, each as likely as the others. `luck` is that of `chance`."""
    from simsorry.small_game_driver.turns import roll_die  # Reading a game's settings need not wait for numba.

    return roll_die(luck, count)
