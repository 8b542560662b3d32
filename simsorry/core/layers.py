"""A layer is rules as plain dictionaries, in the shape of a rules file, before they have been checked.

An edition, a file that is based on it, and the changes on a command line are each laid over the one before.
"""

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError

Layer = dict[str, Any]
Difference = tuple[tuple[str, ...], Any]  # This is a path of keys with its new value, which is None for a removal.

ALIASES = {"player_count": "players", "pawns_per_player": "pawns"}


def nested(changes: Mapping[str, Any]) -> Layer:
    """Turns dotted keys, such as `cards.7.split`, into dictionaries within dictionaries."""
    layer: Layer = {}
    for path, value in inputs.plain_keys(changes).items():
        *sections, key = map(inputs.plain_key, inputs.as_typed(path).split("."))
        if not sections and key in ALIASES:
            key = inputs.plain_key(ALIASES[key])
        inner = layer
        for section in sections:
            inner = inner.setdefault(section, {})
            if not isinstance(inner, dict):
                raise InputError(f"{section} is given both whole and in part; keep one")
        if key in inner:
            raise InputError(f"{key} is given twice; keep one")
        inner[key] = value
    return layer


def changed_values(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[Difference]:
    """Yields everything that differs between two layers, or between two sections of them at `path`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*new, *old]):
            yield from changed_values(old.get(name), new.get(name), (*path, name))
    elif old != new:
        yield path, new


def patched(layer: Layer, differences: Iterable[Difference]) -> Layer:
    """Gives a copy of the layer with the differences that `changed_values` found."""
    changed = copy.deepcopy(layer)
    for (*sections, key), value in differences:
        inner = changed
        for section in sections:
            inner = inner.setdefault(section, {})
        if value is None:
            inner.pop(key, None)
        else:
            inner[key] = copy.deepcopy(value)
    return changed


def _players(value: object) -> int:
    return inputs.whole(value, "players", 2, len(COLOURS))


def reconcile_seats_and_players(merged: Layer, changes: Layer) -> None:
    """Makes `seats` and `players` in the unchecked rules `merged` agree with whichever of the two `changes` sets.

    New seats set the number of players, and a new number of players drops the seats that were chosen before.
    """
    if "seats" in changes:
        count = len(inputs.words(changes["seats"], "seats"))
        if _players(changes.get("players", min(max(count, 2), len(COLOURS)))) != count:
            raise InputError(f"seats lists {count} colours; list 2 to {len(COLOURS)}, one for each player")
        merged["players"] = count
    elif "players" in changes and _players(changes["players"]) != merged.get("players"):
        merged.pop("seats", None)
