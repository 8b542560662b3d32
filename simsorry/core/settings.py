"""A setting is a field of the rules that holds one flag, number or word. This module declares and reads them."""

from dataclasses import Field, field
from typing import Any

from simsorry import inputs


def one_of(*choices: str) -> Any:
    """Declares a setting that is one of these words. The first is its default."""
    return field(default=choices[0], metadata={"choices": choices})


def between(low: int, high: int, default: int) -> Any:
    """Declares a setting that is a whole number from `low` to `high`."""
    return field(default=default, metadata={"range": (low, high)})


def is_a_setting(declared: Field[Any]) -> bool:
    """Says whether a field of the rules is a setting: one declared by `one_of` or `between`, or a plain `bool`.

    A `bool` that is left out when rules are compared only describes them, and is no setting.
    """
    return bool(declared.metadata) or (isinstance(declared.default, bool) and declared.compare)


def read_setting(setting: Field[Any], value: Any) -> Any:
    """Converts a value that a user typed to the setting's flag, number or word, or refuses it if it is not allowed."""
    if "choices" in setting.metadata:
        return inputs.choice(value, f"{setting.name} value", setting.metadata["choices"])
    if "range" in setting.metadata:
        return inputs.whole(value, setting.name, *setting.metadata["range"])
    return inputs.flag(value, setting.name)


def setting_code(setting: Field[Any], value: Any) -> int:
    """Gives the number that compiled code sees: 0 or 1 for a flag, and for a word its index among the choices."""
    choices = setting.metadata.get("choices")
    return choices.index(value) if choices else int(value)
