"""Writes the values of settings as a user would type them after `--set`."""

from collections.abc import Mapping


def value_text(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}={value_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        items = (f"{{{value_text(item)}}}" if isinstance(item, dict) else value_text(item) for item in value)
        return f"[{','.join(items)}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_text(changes: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value_text(value)}" for key, value in changes.items())
