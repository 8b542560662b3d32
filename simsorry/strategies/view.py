"""What a plug-in sees: the options of many games, a row each, and nothing that is hidden from the mover."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simsorry.engine import express, records
from simsorry.engine.luck import words
from simsorry.engine.players import Decisions
from simsorry.engine.state import NOBODY, TURN_ENDS
from simsorry.rules.positions import EXPRESS_PAWNS, HOME_COLOUR
from simsorry.rules.ruleset import Rules

_ACTIONS = np.array(["forward", "forward", "start", "back", "split", "sorry", "push", "swap", "pass", "stop"])

Field = Callable[[Decisions], np.ndarray]


def _seats(d: Decisions, own: bool) -> list[int]:
    """Clockwise from the mover, whom all rows share."""
    rules = d.rules
    steps = [step for step in range(rules.players) if (step % rules._sides == 0) == own]
    return [(int(d.games["seat"][0]) + step) % rules.players for step in steps]


def _pawns(d: Decisions, before: bool) -> np.ndarray:
    return records.taken(d.games, d.owners)["pawns"] if before else d.options["pawns"]


def _steps(own: bool, before: bool = False) -> Field:
    def steps(d: Decisions) -> np.ndarray:
        pawns = _pawns(d, before)
        if d.rules.dice:
            return EXPRESS_PAWNS - express.in_home(d.rules, pawns)[:, _seats(d, own)].astype(np.int64)
        # A sort of its own for each colour keeps the columns independent of how the position arose.
        pawns = np.sort(pawns[:, _seats(d, own)], axis=2)[:, :, ::-1]
        return np.array(d.rules.board.distances()).take(pawns.reshape(len(pawns), -1))

    return steps


def _squares(own: bool) -> Field:
    def squares(d: Decisions) -> np.ndarray:
        board, seats = d.rules.board, _seats(d, own)
        pawns = np.sort(d.options["pawns"][:, seats], axis=2)[:, :, ::-1].astype(np.int64)
        turn_offs = np.array([board.square(d.rules._colours[seat], 0) for seat in seats])[:, None]
        on_track = (pawns > 0) & (pawns <= board.track)
        return np.where(on_track, (pawns + turn_offs) % board.track, -1).reshape(len(pawns), -1)

    return squares


def _bumped(own: bool) -> Field:
    def bumped(d: Decisions) -> np.ndarray:
        if d.rules.dice:
            return (d.options["card"] == express.SORRY).astype(np.int64)
        before, total = _pawns(d, before=True), np.zeros(len(d.options), np.int64)
        moved = d.options["a"]["pawn"], d.options["b"]["pawn"]
        for seat in _seats(d, own):
            for pawn in range(d.rules.pawns):
                number = seat * d.rules.pawns + pawn
                was_out = (before[:, seat, pawn] != 0) | (moved[0] == number) | (moved[1] == number)
                total += was_out & (d.options["pawns"][:, seat, pawn] == 0)
        return total

    return bumped


def _hand(d: Decisions) -> np.ndarray:
    kinds = np.arange(len(d.rules._kinds))
    if not (d.rules.hand or d.rules.dice):
        return np.zeros((len(d.options), len(kinds)), np.int64)
    held = d.games["faces"] if d.rules.dice else records.own_hands(d.games)
    return held[d.owners][:, kinds].astype(np.int64) - (d.options["card"][:, None] == kinds)


def _random(d: Decisions) -> np.ndarray:
    stopping = 0 if d.rules.dice else d.games["may_stop"].astype(np.int64) & 1
    keys = words((d.key[0], d.key[1] ^ 0xFFFFFFFF), d.games["deal"], d.games["draws"] | stopping << 31)
    high, low = words((keys[0][d.owners], keys[1][d.owners]), np.arange(len(d.options)) - d.firsts[d.owners], 0)
    return (high << 21 | low >> 11) / 2.0**53


def _wins(d: Decisions) -> np.ndarray:
    return d.options["winner"] == d.movers if d.rules.dice else d.options["wins"] != 0


def _card(d: Decisions) -> np.ndarray:
    return np.array([*d.rules._kinds, ""])[np.where(d.options["card"] == NOBODY, -1, d.options["card"].astype(int))]


def _holdings(columns: Any) -> Field:
    return lambda d: d.options["pawns"][:, _seats(d, True) + _seats(d, False)][:, :, columns].astype(np.int64)


_SHARED: dict[str, Field] = {
    "own": _steps(own=True),
    "others": _steps(own=False),
    "own_before": _steps(own=True, before=True),
    "others_before": _steps(own=False, before=True),
    "bumped": _bumped(own=False),
    "wins": _wins,
    "card": _card,
    "hand": _hand,
    "seat": lambda d: d.movers,
    "turn": lambda d: d.games["turns"][d.owners].astype(np.int64),
    "random": _random,
}
BOARD_FIELDS: dict[str, Field] = _SHARED | {
    "own_squares": _squares(own=True),
    "other_squares": _squares(own=False),
    "bumped_own": _bumped(own=True),
    "action": lambda d: _ACTIONS[d.options["action"]],
    "again": lambda d: d.options["again"] != TURN_ENDS,
    "unseen": lambda d: records.unseen_cards(d.rules, d.games)[d.owners][:, : len(d.rules._kinds)],
}
EXPRESS_FIELDS: dict[str, Field] = _SHARED | {"held": _holdings(slice(HOME_COLOUR)), "homes": _holdings(HOME_COLOUR)}


class Options:
    """The options of many games, a row each. Every array is read-only, and is worked out when first used."""

    def __init__(self, rules: Rules, rows: int, source: Callable[[str], np.ndarray]) -> None:
        self.rules, self.cards = rules, rules._kinds
        self._rows, self._source = rows, source

    def __len__(self) -> int:
        return self._rows

    def __dir__(self) -> list[str]:
        return ["rules", "cards", *(EXPRESS_FIELDS if self.rules.dice else BOARD_FIELDS)]

    def __getattr__(self, name: str) -> np.ndarray:
        if name.startswith("_") or name not in dir(self):
            raise AttributeError(
                name if name.startswith("_") else f"options have no {name!r}, only {', '.join(dir(self))}"
            )
        array = self.__dict__[name] = self._source(name)
        array.flags.writeable = False
        return array


def view_of(decisions: Decisions) -> Options:
    fields = EXPRESS_FIELDS if decisions.rules.dice else BOARD_FIELDS
    return Options(decisions.rules, len(decisions.options), lambda name: fields[name](decisions))


def rows_of(options: Options, rows: np.ndarray) -> Options:
    return Options(options.rules, len(rows), lambda name: getattr(options, name)[rows])
