"""Reads the requests of the page, which are never trusted, and words the estimates in its answers.

A request can name only what the server offers: an edition, a built-in strategy, or a saved game from its list.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, quoted
from simsorry.kinds.board import BoardRules, file_of
from simsorry.rules.editions import edition, editions_of
from simsorry.rules.loading import rules_from_a_stranger
from simsorry.runs.request import read_seed
from simsorry.stats.figures import Unit
from simsorry.stats.intervals import Estimate
from simsorry.strategies.catalogue import built_in
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import plus_minus

MOST_GAMES = 1_000_000  # No figure of the page rests on more games than this.
JUDGES = ("expert", "champion", "greedy", "casual")  # These are quick enough to play games out while one waits.
_LONGEST_TEXT = 1000
_DEEPEST = 12  # A draft of rules nests about half as deep.


@dataclass(frozen=True)
class Machine:
    """Where the page's games are played, as the options of `serve` say."""

    threads: int | None = None
    device: str = "auto"

    def call(self) -> Call:
        return Call(self.threads, device=self.device)


def strategies_on_offer() -> dict[str, str]:
    """Gives the built-in strategies with their descriptions. Each prefix is offered with `expert`."""
    return {name.replace("NAME", "expert"): about.replace("NAME", "expert") for name, about in built_in().items()}


def on_a_board(rules: Ruleset) -> BoardRules:
    if not isinstance(rules, BoardRules):
        raise InputError(f"the page shows games on a board, and {rules.title} has none; use the command line for it")
    return rules


def _check_like_toml(value: Any, depth: int = 0) -> None:
    """Refuses the JSON that no rules file could hold, for which the readers of rules are not made."""
    if value is None or depth > _DEEPEST:
        raise InputError("the design is damaged; begin again from an edition or a rules file")
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_like_toml(item, depth + 1)


@dataclass(frozen=True)
class Asked:
    """One request of the page. Each method reads one of its values, or refuses it."""

    body: Json
    machine: Machine

    def has(self, key: str) -> bool:
        return self.body.get(key) not in (None, "")

    def text(self, key: str, longest: int = _LONGEST_TEXT) -> str:
        text = self.body[key] if self.has(key) else ""
        if not isinstance(text, str) or len(text) > longest:
            raise InputError(f"the {key} is {quoted(text)}; give a text of up to {longest:,} characters")
        return text

    def whole(self, key: str, low: int, high: int, usual: int | None = None) -> int:
        return inputs.whole(self.body[key] if self.has(key) else usual, key, low, high)

    def parts(self, key: str, most: int) -> list["Asked"]:
        """Reads a list. An item that is not an object is given the key `key`, so that it can be read like one."""
        items = self.body[key] if self.has(key) else []
        if not isinstance(items, list) or len(items) > most:
            raise InputError(f"the {key} are {quoted(items)}; give a list of up to {most}")
        return [replace(self, body=item if isinstance(item, dict) else {key: item}) for item in items]

    def texts(self, key: str, most: int) -> list[str]:
        return [part.text(key) for part in self.parts(key, most)]

    def seed(self) -> int:
        return read_seed(self.body["seed"] if self.has("seed") else 0)

    def games(self, usual: int) -> int:
        return inputs.game_count(self.body["games"], limit=MOST_GAMES) if self.has("games") else usual

    def strategy(self) -> str:
        return inputs.choice(self.text("strategy"), "strategy", strategies_on_offer())

    def judge(self) -> str:
        return inputs.choice(self.text("judge") or JUDGES[0], "judge", JUDGES)

    def edition(self, key: str) -> BoardRules:
        return on_a_board(edition(inputs.choice(self.text(key) or "classic", "edition", editions_of("board"))))

    def draft(self) -> Json:
        if not isinstance(draft := self.body.get("draft"), dict):
            raise InputError("there is no design; begin from an edition or a rules file")
        _check_like_toml(draft)
        return draft

    def rules(self) -> BoardRules:
        """Reads the rules, which are an edition, or else a draft that was begun from that edition."""
        base = self.edition("rules")
        if not self.has("draft"):
            return base
        return replace(on_a_board(rules_from_a_stranger(file_of(self.draft()))), edition=base.name)


Handler = Callable[[Asked], Iterator[Json]]  # It yields the messages of an answer, each as soon as it is ready.


def rounds(first: int, last: int) -> list[int]:
    """Gives the numbers of games in which figures sharpen. Each round has four times the games of the one before.

    Every round plays from the first deal again, so its figures are those of a command with that number of games.
    """
    return [first, *rounds(first * 4, last)] if first * 2 <= last else [last]


def shown(found: Estimate, unit: Unit, sign: str = "") -> Json:
    """Gives an estimate with its text. The page draws the numbers, and never rounds or combines them."""
    return {"text": plus_minus(found, unit, sign), "estimate": found}
