"""A layer is rules as plain dictionaries, in the shape of a rules file, before they have been checked.

An edition, a file that is based on it, and the changes on a command line are each laid over the one before.
"""

from collections.abc import Mapping
from typing import Any

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError

Layer = dict[str, Any]

ALIASES = {"player_count": "players", "pawns_per_player": "pawns"}


def nested(changes: Mapping[str, Any]) -> Layer:
    """Turns dotted keys, such as `cards.7.split`, into dictionaries within dictionaries."""
    layer: Layer = {}
    for path, value in inputs.plain_keys(changes).items():
        *sections, key = (part.strip() for part in path.split("."))
        if not sections and key in ALIASES:
            key = ALIASES[key]
        inner = layer
        for section in sections:
            inner = inner.setdefault(section, {})
            if not isinstance(inner, dict):
                raise InputError(f"{section} is given both whole and in part; keep one")
        if key in inner:
            raise InputError(f"{key} is given twice; keep one")
        inner[key] = value
    return layer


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
