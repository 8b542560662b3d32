"""The arrays that a plug-in sees in every kind of game. Each has a row for each option, and shows no hidden card."""

from collections.abc import Callable, Sequence

import numpy as np

from simsorry.core.luck import words
from simsorry.core.players import Decisions
from simsorry.core.records import NOBODY
from simsorry.core.ruleset import Ruleset

Field = Callable[[Decisions], np.ndarray]


def clockwise(by_seat: np.ndarray, viewers: np.ndarray, offsets: Sequence[int] | np.ndarray) -> np.ndarray:
    """Picks from each row of `by_seat` the values of the seats that lie these `offsets` clockwise from a given seat.

    `viewers` gives that seat for each row.
    """
    players = by_seat.shape[1]
    if len(viewers) and (viewers == viewers[0]).all():
        return by_seat[:, (int(viewers[0]) + np.array(offsets)) % players]
    return by_seat[np.arange(len(viewers))[:, None], (viewers[:, None].astype(np.intp) + offsets) % players]


def seats_round(rules: Ruleset, own: bool) -> list[int]:
    """Gives how many seats clockwise from a player each member of its side sits, or each opponent if `own` is false.

    The player's own side includes the player, at offset 0.
    """
    return [offset for offset in range(rules.players) if (offset % rules.side_count == 0) == own]


def seen(d: Decisions, by_seat: np.ndarray, own: bool) -> np.ndarray:
    """Picks from each option's row of `by_seat` the values of the side that is to move, or else those of its opponents.

    `own` is true for the side that is to move. The seats come clockwise, counted from the seat whose turn it is.
    """
    return clockwise(by_seat[:, : d.rules.players], d.movers, seats_round(d.rules, own))


def in_a_row(by_seat: np.ndarray) -> np.ndarray:
    """Flattens values by row, seat and pawn, so that each row has all its pawns one after another."""
    return by_seat.reshape(len(by_seat), by_seat.shape[1] * by_seat.shape[2])


def still_held(d: Decisions, held: np.ndarray) -> np.ndarray:
    """Gives for each option in `d` how many copies of each card the player still holds after playing it.

    `held` has the copies of each card that the player holds before the move, with a row for each game.
    """
    numbers = np.arange(len(d.rules.card_names))
    return held[d.owners][:, numbers].astype(np.int64) - (d.options["card"][:, None] == numbers)


def _random(d: Decisions, marks: int | np.ndarray) -> np.ndarray:
    """Gives each option in `d` a random number in [0, 1), which is the same whenever that game is played again.

    It depends only on the generator's key, the deal, the count of draws, the option's index and `marks`. `marks` has
    bits that tell apart choices between which no card is drawn.
    """
    keys = words((d.key[0], d.key[1] ^ 0xFFFFFFFF), d.games["deal"], d.games["draws"] | marks)
    high, low = words((keys[0][d.owners], keys[1][d.owners]), np.arange(len(d.options)) - d.firsts[d.owners], 0)
    return (high << 21 | low >> 11) / 2.0**53


def _card(d: Decisions) -> np.ndarray:
    return np.array([*d.rules.card_names, ""])[np.where(d.options["card"] == NOBODY, -1, d.options["card"].astype(int))]


def common_fields(
    distances: Callable[[Decisions, bool, bool], np.ndarray],
    bumped: Field,
    wins: Field,
    hand: Field,
    decisions: Field,
    luck_marks: Callable[[Decisions], int | np.ndarray] = lambda d: 0,
) -> dict[str, Field]:
    """Gives the arrays that every kind of game offers to plug-in strategies, as a function for each array's name.

    The arguments are the functions that differ between kinds. `distances` is also told whether the side to move is
    wanted or its opponents, and whether before the move or after it. `luck_marks` gives bits that tell apart choices
    between which no card is drawn, so that each gets random numbers of its own.
    """
    return {
        "own": lambda d: distances(d, True, False),
        "others": lambda d: distances(d, False, False),
        "own_before": lambda d: distances(d, True, True),
        "others_before": lambda d: distances(d, False, True),
        "bumped": bumped,
        "wins": wins,
        "card": _card,
        "hand": hand,
        "seat": lambda d: d.movers,
        "turn": lambda d: d.games["turns"][d.owners].astype(np.int64),
        "game": lambda d: np.full(len(d.options), -1) if d.numbers is None else d.numbers[d.owners].astype(np.int64),
        "decision": lambda d: decisions(d)[d.owners].astype(np.int64),
        "random": lambda d: _random(d, luck_marks(d)),
    }
