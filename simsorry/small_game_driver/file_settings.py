"""The settings of a game that is written as a file. Each is read as the same sort of value as its default."""

from typing import Any

from simsorry import inputs
from simsorry.core.ruleset import LABELS, Ruleset
from simsorry.errors import InputError, quoted

COMMON = ("players", "max_turns")  # Every game has these, and a file may give them other defaults.
_RESERVED = (*Ruleset.keys(), *LABELS, "kind", "game", "base", "format", "edition", "position", "colours", "rules")
_LARGEST, _MOST_ITEMS = 10**9, 100


def _is_a_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= _LARGEST


def _is_a_key(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and name == name.lower() and name[0] != "_"


def _is_a_default(value: object) -> bool:
    if isinstance(value, dict) and not all(map(_is_a_key, value)):
        return False
    items = [*value.values()] if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return 1 <= len(items) <= _MOST_ITEMS and all(map(_is_a_number, items))


def read_defaults(given: object) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InputError(f'SETTINGS is {quoted(given)}; write it like SETTINGS = {{"goal": 100}}')
    for name, value in given.items():
        if not _is_a_key(name) or (name in _RESERVED and name not in COMMON):
            raise InputError(f"{quoted(name)} cannot name a setting; choose another word in small letters")
        if not _is_a_default(value):
            raise InputError(
                f"the setting {name} is {quoted(value)}; give True, False, a number, or a list or dictionary of numbers"
            )
    return dict(given)


def _like(defaults: list[Any], value: object, name: str) -> Any:
    if all(isinstance(each, bool) for each in defaults):
        return inputs.flag(value, name)
    if all(isinstance(each, int) for each in defaults):
        return inputs.whole(value, name, -_LARGEST, _LARGEST)
    return float(inputs.number(value, name, _LARGEST))


def read_value(name: str, default: Any, value: object) -> Any:
    if isinstance(default, dict):
        table = default | inputs.only_keys(value, f"key of {name}", default)
        return {key: _like([*default.values()], item, f"{name}.{key}") for key, item in table.items()}
    if not isinstance(default, list):
        return _like([default], value, name)
    items = value if isinstance(value, list | tuple) else inputs.words(str(value), name)
    if not 1 <= len(items) <= _MOST_ITEMS:
        raise InputError(f"{name} has {len(items)} numbers; give 1 to {_MOST_ITEMS}")
    return [_like(default, item, name) for item in items]


def as_arrays(values: dict[str, Any]) -> dict[str, Any]:
    """Gives the settings as a game's code reads them, which is with a list in place of each dictionary."""
    return {name: [*value.values()] if isinstance(value, dict) else value for name, value in values.items()}
