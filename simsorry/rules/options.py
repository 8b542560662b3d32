"""Writes rules as the options of a command line, so that a result can show the command that repeats it."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.core.layers import ALIASES
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import value_text
from simsorry.core.toml_text import toml_value
from simsorry.rules.differences import as_edition_and_changes
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.small_game_driver.file_rules import OwnRules

_READ_AS_TEXT = ("deck", "name", "about")


def _word(word: str, after: str) -> str:
    """Quotes one word of a command line for a shell, if it needs that. `after` is the word before it.

    A condition on games, which follows `count` or `--given`, is always quoted. Double quotes are used where they are
    safe, since conditions are full of single ones.
    """
    is_bare = shlex.quote(word) == word and after not in ("count", "--given")
    return shlex.quote(word) if is_bare or re.search(r'["$`\\]|!(?!=)', word) else f'"{word}"'


def command_line(words: Iterable[object]) -> str:
    texts = ["simsorry", *map(str, words)]
    return " ".join(map(_word, texts, ["", *texts]))


def options(**values: object) -> list[str]:
    """Turns keyword arguments into the words of a command line, so that `games=5` gives `["--games", "5"]`.

    None and False are left out, True gives the bare option, and a list repeats its option.
    """
    words = []
    for name, given in values.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words


def code_options(rules: Ruleset) -> list[str]:
    """Gives the option by which a command on saved games is given the code of a user's own game."""
    return options(plugin=isinstance(rules, OwnRules) and rules.file.path)


def _toml(value: Any) -> str:
    """Writes the value as TOML on one line, with no spaces between its items."""
    if isinstance(value, Mapping):
        keys = [key if re.fullmatch(r"[a-z0-9_]+", key) else toml_value(key) for key in value]
        return "{" + ",".join(f"{key}={_toml(item)}" for key, item in zip(keys, value.values(), strict=True)) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    return value_text(value) if isinstance(value, int | float) else toml_value(str(value))


def _value(key: str, value: Any) -> str:
    """Gives the plainest text that `--set` reads as this value."""
    if key in _READ_AS_TEXT:
        return value_text(value)
    if isinstance(value, list):
        are_words = key != "assumed" and all(re.fullmatch(r"[\w.+-]+", str(item)) for item in value)
        return value_text(value) if are_words else _toml(value)
    if isinstance(value, Mapping) or (isinstance(value, str) and (not value or inputs.typed(value) != value)):
        return _toml(value)
    return value_text(value)


def grid_options(axes: Mapping[str, list[Any]]) -> list[str]:
    return options(vary=grid_texts(axes))


def grid_texts(axes: Mapping[str, list[Any]]) -> list[str]:
    """Writes each key with its values, as `--vary` takes them. Consecutive whole numbers are written like `1..4`."""

    def item(key: str, value: Any) -> str:
        return _toml(value) if isinstance(value, str) and "," in value else _value(key, inputs.plain_keys(value))

    def text(key: str, values: list[Any]) -> str:
        is_run = (
            len(values) > 2 and type(values[0]) is int and values == list(range(values[0], values[0] + len(values)))
        )
        return f"{values[0]}..{values[-1]}" if is_run else ",".join(item(key, value) for value in values)

    return [f"{key}={text(key, values)}" for key, values in axes.items()]


def assignments(changes: Mapping[str, Any]) -> list[str]:
    """Writes each change as KEY=VALUE. An empty name, description or deck cannot be typed, and is left out."""
    texts = {key: _value(key, value) for key, value in inputs.plain_keys(changes).items()}
    return [f"{key}={text}" for key, text in texts.items() if text.strip()]


def _name_of(source: RulesSource) -> str | None:
    """Gives the name or path by which `--rules` finds these rules, or None if they were changed in Python."""
    if not isinstance(source, str | Path):
        edition, changes = as_edition_and_changes(load_rules(source))
        return None if changes else edition
    # Without the dot, a file that is called `modern` would be taken for the edition.
    return os.path.join(".", source) if isinstance(source, Path) and not source.suffix else str(source)


def can_be_typed(sources: Sequence[RulesSource], settings: Mapping[str, Any]) -> bool:
    """Says whether these rules can be written as `--rules` and `--set` options just as they were given.

    Each of the `sources` must be an edition or a file, or equal an edition. No key or card in `settings`, the changes
    to those rules, may have a name that KEY=VALUE would cut in two.
    """
    changes = inputs.plain_keys(settings)
    deck = changes["deck"] if isinstance(changes.get("deck"), Mapping) else {}
    is_cut = any("=" in key for key in changes) or any("=" in card or "," in card for card in deck)
    return not is_cut and all(map(_name_of, sources))


def rules_options(
    sources: RulesSource | Sequence[RulesSource] | None, settings: Mapping[str, Any] | None, usual: str = "classic"
) -> list[str]:
    """Gives the command-line options that select the rules in `sources` with the changes in `settings`.

    `usual` is the edition that the command plays without `--rules`. If there are several sources, they share the same
    `--set` options, so `can_be_typed` must be true of them.
    """
    listed = [sources] if isinstance(sources, RulesSource) else list(sources or [usual])
    changes = {ALIASES.get(key, key): value for key, value in inputs.plain_keys(settings or {}).items()}
    if can_be_typed(listed, changes):
        names = list(map(_name_of, listed))
    else:
        [source] = listed
        edition, changes = as_edition_and_changes(load_rules(source, **changes))
        names = [edition]
    counts = {key: int(inputs.number(changes.pop(key), key)) for key in ("players", "pawns") if key in changes}
    deck = value_text(changes.pop("deck", "")) or None
    return options(**counts, deck=deck, rules=None if names == [usual] else names, set=assignments(changes))
