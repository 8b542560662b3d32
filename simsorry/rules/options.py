"""Rules as the options of a command line, for results that tell how to get them again."""

import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.rules.differences import differences
from simsorry.rules.layers import EDITIONS
from simsorry.rules.ruleset import Rules, toml_value
from simsorry.rules.settings import ALIASES
from simsorry.rules.text import value_text


def _word(word: str, after: str) -> str:
    """Conditions are full of single quotes, which read best inside double ones."""
    is_bare = shlex.quote(word) == word and after not in ("count", "--given")
    return shlex.quote(word) if is_bare or re.search(r'["$`\\]|!(?!=)', word) else f'"{word}"'


def command_line(words: Iterable[object]) -> str:
    texts = ["simsorry", *map(str, words)]
    return " ".join(map(_word, texts, ["", *texts]))


def options(**values: object) -> list[str]:
    """None and False are left out, and a list repeats its option."""
    words = []
    for name, given in values.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


def grid_options(axes: Mapping[str, list[Any]]) -> list[str]:
    def text(values: list[Any]) -> str:
        is_run = (
            len(values) > 2 and type(values[0]) is int and values == list(range(values[0], values[0] + len(values)))
        )
        return f"{values[0]}..{values[-1]}" if is_run else ",".join(map(value_text, values))

    return options(vary=[f"{key}={text(values)}" for key, values in axes.items()])


def assignments(changes: Mapping[str, Any]) -> list[str]:
    def text(key: str, value: Any) -> str:
        is_nested = isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
        return toml_value(value) if is_nested or (isinstance(value, dict) and key != "deck") else value_text(value)

    return [f"{key}={text(key, value)}" for key, value in inputs.plain_keys(changes).items()]


def rules_options(source: str | Path | Rules | None, settings: Mapping[str, Any] | None) -> list[str]:
    """Rules that were made in Python from a file have no name on the command line, so a file must stand in."""
    changes = {ALIASES.get(key, key): value for key, value in inputs.plain_keys(settings or {}).items()}
    if isinstance(source, Rules) and source.name in EDITIONS:
        own = differences(Rules.load(source.name), source)
        implied = ("about", "assumed", *["seats"] * source._has_usual_seats)
        source, changes = source.name, {key: value for key, value in own.items() if key not in implied} | changes
    name = f"{source.name}.toml" if isinstance(source, Rules) else source
    short = {key: value_text(changes.pop(key)) for key in ("players", "pawns", "deck") if key in changes}
    return options(**short, rules=None if name == "classic" else name, set=assignments(changes))
