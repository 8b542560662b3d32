"""Writes TOML that is meant to be read and edited by people, with short lists and small sections on one line."""

import json
import re
from collections.abc import Mapping
from typing import Any


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[a-z0-9_]+", name) else toml_value(name)


def toml_value(value: Any, is_inline: bool = False) -> str:
    """Writes a value. A long list gets a line for each item, unless it `is_inline` within a pair of braces."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml_key(key)} = {toml_value(item, True)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        items = [toml_value(item) for item in value]
        if len(", ".join(items)) > 70 and not isinstance(value[0], int | float) and not is_inline:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    return json.dumps(value, ensure_ascii=False)


def toml_lines(section: Mapping[str, Any]) -> list[str]:
    return [f"{toml_key(key)} = {toml_value(value)}" for key, value in section.items()]
