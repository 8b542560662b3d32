"""Typed values to JSON and back, for the journal. Reading builds only the types that the caller names."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.rules.loading import rules_from_dict


def encoded(value: object) -> Any:
    if isinstance(value, Ruleset):
        return [value.to_dict(), value.changed_keys]
    if dataclasses.is_dataclass(value):
        return {each.name: encoded(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: encoded(item) for key, item in value.items()}
    return [encoded(item) for item in value] if isinstance(value, list | tuple) else value


@cache
def _fields_of(kind: Any) -> dict[str, Any]:
    return typing.get_type_hints(kind)


@cache
def shape_of_type(kind: Any) -> object:
    """The names of its fields, all the way down. A value that was kept in another shape is not read back."""
    if kind is not Ruleset and isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return {name: shape_of_type(inner) for name, inner in _fields_of(kind).items()}
    return [shape_of_type(inner) for inner in typing.get_args(kind)]


def decoded(kind: Any, data: Any) -> Any:
    """`kind` is an annotation: a dataclass, or lists, tuples, dicts and optionals of such."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if data is None:
        return None
    if kind is Ruleset:
        return rules_from_dict(*data)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: decoded(_fields_of(kind)[name], item) for name, item in data.items()})
    if origin in (types.UnionType, typing.Union):
        return decoded(inner[0], data)
    if origin is dict:
        return {key: decoded(inner[1], item) for key, item in data.items()}
    if origin is tuple:
        return tuple(map(decoded, inner, data))
    return [decoded(inner[0], item) for item in data] if origin is list else data
