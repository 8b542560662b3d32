"""The arrays that a plug-in sees in every kind of game. Each has a row for each option, and shows no hidden card."""

from collections.abc import Callable, Sequence

import numpy as np

from simsorry.core.luck import words
from simsorry.core.players import Decisions
from simsorry.core.records import NOBODY
from simsorry.core.ruleset import Ruleset

Field = Callable[[Decisions], np.ndarray]


def clockwise(by_seat: np.ndarray, viewers: np.ndarray, offsets: Sequence[int] | np.ndarray) -> np.ndarray:
    """Picks from each row of `by_seat` the values of the seats that lie these `offsets` clockwise from its viewer."""
    players = by_seat.shape[1]
    if len(viewers) and (viewers == viewers[0]).all():
        return by_seat[:, (int(viewers[0]) + np.array(offsets)) % players]
    return by_seat[np.arange(len(viewers))[:, None], (viewers[:, None].astype(np.intp) + offsets) % players]


def seats_round(rules: Ruleset, own: bool) -> list[int]:
    """Gives the offsets, clockwise from any seat, of the seats of its `own` side, or else of the other sides."""
    return [offset for offset in range(rules.players) if (offset % rules.side_count == 0) == own]


def seen(d: Decisions, by_seat: np.ndarray, own: bool) -> np.ndarray:
    """Picks for each option the values of the mover's `own` side, or else of the others, clockwise from the mover."""
    return clockwise(by_seat[:, : d.rules.players], d.movers, seats_round(d.rules, own))


def in_a_row(by_seat: np.ndarray) -> np.ndarray:
    """Flattens values by row, seat and pawn, so that each row has all its pawns one after another."""
    return by_seat.reshape(len(by_seat), by_seat.shape[1] * by_seat.shape[2])


def still_held(d: Decisions, held: np.ndarray) -> np.ndarray:
    """Gives the copies of each card that the mover has left after each option, from the copies `held` in each game."""
    numbers = np.arange(len(d.rules.card_names))
    return held[d.owners][:, numbers].astype(np.int64) - (d.options["card"][:, None] == numbers)


def _random(d: Decisions, marks: int | np.ndarray) -> np.ndarray:
    """Gives each option a random number in [0, 1), which depends only on the key, the deal, the go and the option."""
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
    """Gives the fields that every kind of game offers to plug-ins, from the functions that differ between kinds.

    `distances` is also told whether the mover's own side is wanted, and whether before the move. `luck_marks` tells
    apart the goes that draw no card, so that each gets random numbers of its own.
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
