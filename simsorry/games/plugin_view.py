"""The object that a plug-in or the user of an `Env` is handed: the options of many games, with a row for each."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from simsorry.core.players import Decisions
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.registry import kind_of
from simsorry.rules.public import Rules, public_rules


class Options:
    """The legal moves of many games, with a row for each move, as a plug-in or the user of an `Env` sees them.

    Each field is a read-only array, such as `own` (the steps to Home of the mover's pawns after the move), `bumped` or
    `card`, and is worked out when it is first used. `dir(options)` lists the fields, and docs/strategies.md explains
    them. `cards` names the cards, and `trial` is true in the calls that simsorry makes only to check a plug-in.
    """

    def __init__(
        self, rules: Ruleset, names: Iterable[str], rows: int, source: Callable[[str], np.ndarray], trial: bool
    ) -> None:
        self.cards, self.trial = rules.card_names, trial
        self._rules, self._names, self._rows, self._source = rules, list(names), rows, source

    @cached_property
    def rules(self) -> Rules:
        return public_rules(self._rules)

    def __len__(self) -> int:
        return self._rows

    def __dir__(self) -> list[str]:
        return ["rules", "cards", "trial", *self._names]

    def __getattr__(self, name: str) -> np.ndarray:
        if name.startswith("_") or name not in dir(self):
            raise AttributeError(
                name if name.startswith("_") else f"these rows have no {name!r}, only {', '.join(dir(self))}"
            )
        array = self.__dict__[name] = self._source(name)
        array.flags.writeable = False
        return array


def view_of(decisions: Decisions) -> Options:
    """Wraps the engine's decisions as the `Options` that a plug-in is shown."""
    fields, is_trial = kind_of(decisions.rules).plugin_fields, decisions.numbers is None
    return Options(decisions.rules, fields, len(decisions.options), lambda name: fields[name](decisions), is_trial)


def rows_of(options: Options, rows: np.ndarray) -> Options:
    """Gives only some of the rows, for checking that a plug-in's score for a row does not depend on the others."""
    return Options(options._rules, options._names, len(rows), lambda name: getattr(options, name)[rows], True)
