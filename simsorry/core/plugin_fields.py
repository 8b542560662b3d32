"""What a plug-in sees: the options of many games, a row each, and nothing that is hidden from the mover."""

from collections.abc import Callable, Sequence

import numpy as np

from simsorry.core.luck import words
from simsorry.core.players import Decisions
from simsorry.core.records import NOBODY
from simsorry.core.ruleset import Ruleset

Field = Callable[[Decisions], np.ndarray]


def clockwise(by_seat: np.ndarray, viewers: np.ndarray, steps: Sequence[int] | np.ndarray) -> np.ndarray:
    """For each row, the seats that are so many steps on from its viewer."""
    players = by_seat.shape[1]
    if len(viewers) and (viewers == viewers[0]).all():
        return by_seat[:, (int(viewers[0]) + np.array(steps)) % players]
    return by_seat[np.arange(len(viewers))[:, None], (viewers[:, None].astype(np.intp) + steps) % players]


def seats_round(rules: Ruleset, own: bool) -> list[int]:
    """From a seat to those of its own side, or to the others."""
    return [step for step in range(rules.players) if (step % rules.side_count == 0) == own]


def seen(d: Decisions, by_seat: np.ndarray, own: bool) -> np.ndarray:
    return clockwise(by_seat[:, : d.rules.players], d.movers, seats_round(d.rules, own))


def in_a_row(by_seat: np.ndarray) -> np.ndarray:
    return by_seat.reshape(len(by_seat), by_seat.shape[1] * by_seat.shape[2])


def still_held(d: Decisions, held: np.ndarray) -> np.ndarray:
    """From each game's copies of each card, those that are left after each option."""
    kinds = np.arange(len(d.rules.card_names))
    return held[d.owners][:, kinds].astype(np.int64) - (d.options["card"][:, None] == kinds)


def _random(d: Decisions, marks: int | np.ndarray) -> np.ndarray:
    keys = words((d.key[0], d.key[1] ^ 0xFFFFFFFF), d.games["deal"], d.games["draws"] | marks)
    high, low = words((keys[0][d.owners], keys[1][d.owners]), np.arange(len(d.options)) - d.firsts[d.owners], 0)
    return (high << 21 | low >> 11) / 2.0**53


def _card(d: Decisions) -> np.ndarray:
    return np.array([*d.rules.card_names, ""])[np.where(d.options["card"] == NOBODY, -1, d.options["card"].astype(int))]


def common_fields(
    steps: Callable[[Decisions, bool, bool], np.ndarray],
    bumped: Field,
    wins: Field,
    hand: Field,
    decisions: Field,
    luck_marks: Callable[[Decisions], int | np.ndarray] = lambda d: 0,
) -> dict[str, Field]:
    """Those of every kind of game. `steps` takes `own` and `before`; `luck_marks` is for goes that draw nothing."""
    return {
        "own": lambda d: steps(d, True, False),
        "others": lambda d: steps(d, False, False),
        "own_before": lambda d: steps(d, True, True),
        "others_before": lambda d: steps(d, False, True),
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
