"""Rules as plain tables: an edition, a file over its base, and changes over those."""

import copy
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError, blaming, notices, unknown
from simsorry.files import user_path
from simsorry.kinds.board.settings.board import COLOURS, Board
from simsorry.kinds.board.settings.cards import MOVING_ACTIONS, TOKENS, card_name
from simsorry.kinds.board.settings.decks import read_deck
from simsorry.kinds.board.settings.house_rules import ALIASES, SETTINGS, read_setting

EDITIONS = (
    "classic",
    "retro",
    "modern",
    "fire-and-ice",
    "partnership",
    "points",
    "rivals",
    "trouble",
    "maedn",
    "express",
)
KEYS = (*SETTINGS, *ALIASES, "seats", "opening", "board", "cards", "deck", "dice", "name", "about", "assumed", "noun")
_EXPRESS_KEYS = ("players", "seats", "max_turns", "dice", "name", "about", "assumed")
_MAX_BASES = 10

Layer = dict[str, Any]


def _nested(changes: Mapping[str, Any]) -> Layer:
    """Turns `cards.7.split` into tables within tables."""
    layer: Layer = {}
    for path, value in inputs.plain_keys(changes).items():
        *tables, key = (part.strip() for part in path.split("."))
        if not tables and key in ALIASES:
            key = ALIASES[key]
        inner = layer
        for table in tables:
            inner = inner.setdefault(table, {})
            if not isinstance(inner, dict):
                raise InputError(f"{table} is given both whole and in part; keep one")
        if key in inner:
            raise InputError(f"{key} is given twice; keep one")
        inner[key] = value
    if misplaced := sorted(layer.keys() & {each.name for each in fields(Board)} - set(KEYS)):
        raise unknown("setting", misplaced[0], [f"board.{each.name}" for each in fields(Board)])
    return inputs.only_keys(layer, "setting", KEYS)


def keys_changed_by(changes: Mapping[str, Any]) -> list[str]:
    """At the top level. A deck changes the cards."""
    return ["cards" if key == "deck" else key for key in _nested(changes)]


def _table(value: Any, key: str, example: str) -> Layer:
    if not isinstance(value, dict):
        raise InputError(f"{key} is a table, not a value; write it like {example}")
    return value


def _change_cards(cards: Layer, changes: Layer) -> None:
    for text, change in changes.items():
        name = card_name(text)
        _table(change, f"cards.{name}", f"cards.{name}.copies=4")
        if name not in cards and not name.isdecimal() and not change.keys() & {*MOVING_ACTIONS, *TOKENS}:
            fix = f"choose from {', '.join(cards) or 'a number'}, or give a new card an action, such as forward=3"
            raise unknown("card", name, cards, fix)
        card = cards.setdefault(name, {})
        if name.isdecimal() and card and not any(key in card for key in MOVING_ACTIONS):
            card["forward"] = name
        card.update(change)


def _change_dice(dice: Any, changes: Any) -> Any:
    """All dice at once, or `dice.2=...` for one of them."""
    if not isinstance(changes, dict):
        return changes
    dice = list(dice)
    for which, faces in changes.items():
        at = inputs.whole(which, "the number of the die", 1, len(dice) + 1) - 1
        dice[at : at + 1] = [faces]
    return dice


def _change_seats(merged: Layer, layer: Layer) -> None:
    if "seats" in layer:
        count = len(inputs.words(layer["seats"], "seats"))
        if read_setting("players", layer.get("players", min(max(count, 2), len(COLOURS)))) != count:
            raise InputError(f"seats lists {count} colours; list 2 to {len(COLOURS)}, one for each player")
        merged["players"] = count
    elif "players" in layer and read_setting("players", layer["players"]) != merged.get("players"):
        merged.pop("seats", None)


def overlaid(base: Layer, changes: Mapping[str, Any]) -> Layer:
    layer, merged = _nested(changes), copy.deepcopy(base)
    if "dice" in base:
        for key in layer.keys() - _EXPRESS_KEYS:
            raise InputError(f"{key} has no meaning in Express; it takes players, seats, max_turns and dice")
    elif "dice" in layer:
        raise InputError("dice belong to Express; use the rules express as the base")
    _change_seats(merged, layer)
    for key, value in layer.items():
        if key == "board":
            merged.setdefault("board", {}).update(_table(value, key, "board.safety=3"))
        elif key == "opening":
            merged[key] = (
                {} if inputs.is_nothing(value) else merged.get(key, {}) | _table(value, key, "opening.red=H,4")
            )
        elif key == "cards":
            _change_cards(merged.setdefault("cards", {}), _table(value, key, "cards.7.split=false"))
        elif key == "dice":
            merged["dice"] = _change_dice(merged["dice"], value)
        elif key != "deck":
            merged[key] = value
    if "deck" in layer:
        deck = read_deck(layer["deck"])
        for text, change in layer.get("cards", {}).items():
            if (name := card_name(text)) in deck and change.get("copies", deck[name]) != deck[name]:
                notices.warning(f"The copies of card {name} are given twice; the deck's {deck[name]} is used.")
        _change_cards(merged["cards"], {name: {"copies": copies} for name, copies in deck.items()})
    return merged


def _without_base(data: Layer) -> Layer:
    """A file that names no base starts from classic, but cards that it lists are its whole deck."""
    if "dice" in data:
        return {"dice": [], "edition": "express"}
    classic = _edition("classic")
    if "cards" in data:
        return {"board": classic["board"], "cards": {}}
    return {key: classic[key] for key in ("board", "cards", "edition")}


@cache
def _edition(name: str) -> Layer:
    data = inputs.read_toml(Path(__file__).parent / "editions" / f"{name}.toml")
    base = _edition(data.pop("base")) if "base" in data else {"dice": []} if "dice" in data else {}
    return overlaid(base, {**data, "name": name}) | {"edition": name}


def read_layers(source: str | Path, folder: Path = Path(), depth: int = 0) -> Layer:
    """An edition by name, or a file with everything that it inherits."""
    text = str(source).strip()
    if isinstance(source, str) and (name := inputs.key_of(text).replace("_", "-")) in EDITIONS:
        return _edition(name)
    if not text:
        raise unknown("rules", text, EDITIONS)
    path = folder / user_path(text)
    if not path.suffix and len(path.parts) == len(folder.parts) + 1 and not (len(text) < 200 and path.is_file()):
        raise unknown("rules", text, EDITIONS)
    if depth > _MAX_BASES:
        raise InputError("the bases go round in a circle; make one of them an edition")
    with blaming(path):
        data = inputs.read_toml(path)
        if "base" in data:
            base = read_layers(inputs.line_of_text(data.pop("base"), "base"), path.parent, depth + 1)
        else:
            base = _without_base(data)
        if isinstance(data.get("deck"), str) and "=" not in data["deck"]:
            data["deck"] = path.parent / data["deck"]
        return overlaid(base, {"name": path.stem, "about": "", **data})
