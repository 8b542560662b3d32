"""Converts typed values to JSON and back, for the journal. Reading builds only the types that the caller names."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.rules.loading import rules_from_dict


def encoded(value: object) -> Any:
    """Gives a value as JSON data, with a dict for each dataclass in it."""
    if isinstance(value, Ruleset):
        return [value.to_stored(), value.changed_keys]
    if dataclasses.is_dataclass(value):
        return {each.name: encoded(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: encoded(item) for key, item in value.items()}
    return [encoded(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _fields_of(annotation: Any) -> dict[str, Any]:
    return typing.get_type_hints(annotation)


@cache
def shape_of_type(annotation: Any) -> object:
    """Gives the names of the fields of every dataclass within a type.

    The names go into a journal's keys, so that a value that was stored with other fields is not read back.
    """
    if annotation is not Ruleset and isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return {name: shape_of_type(inner) for name, inner in _fields_of(annotation).items()}
    return [shape_of_type(inner) for inner in typing.get_args(annotation)]


def decoded(annotation: Any, data: Any) -> Any:
    """Rebuilds a value from what `encoded` gave. Its type may nest dataclasses, lists, tuples, dicts and optionals."""
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if data is None:
        return None
    if annotation is Ruleset:
        return rules_from_dict(*data)
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return annotation(**{name: decoded(_fields_of(annotation)[name], item) for name, item in data.items()})
    if origin in (types.UnionType, typing.Union):
        return decoded(inner[0], data)
    if origin is dict:
        return {key: decoded(inner[1], item) for key, item in data.items()}
    if origin is tuple:
        return tuple(map(decoded, inner, data))
    return [decoded(inner[0], item) for item in data] if origin is list else data
