"""Laying changes over the rules of a board game. The board, the cards and the opening are changed key by key.

A list of effects or of squares is replaced whole, unless the change names its items by their numbers, from 1.
"""

from collections.abc import Container
from dataclasses import fields
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.layers import Layer
from simsorry.core.seats import COLOURS
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, UnknownName, blaming, closest_name, quoted, unknown
from simsorry.kinds.board.settings.board import SQUARE_KEYS, Board
from simsorry.kinds.board.settings.cards import CARD_KEYS, MOVING_ACTIONS, TOKENS
from simsorry.kinds.board.settings.decks import read_deck
from simsorry.kinds.board.settings.effects import EFFECT_KEYS
from simsorry.kinds.board.settings.house_rules import SETTINGS

# For each list whose items can be changed one by one, this has the word for an item's key, and the keys.
_LISTS = {
    "effects": ("effect key", EFFECT_KEYS),
    "each_turn": ("effect key", EFFECT_KEYS),
    "squares": ("square key", SQUARE_KEYS),
}
_INSTEAD_OF_A_MINUS = {"forward": "use back", "back": "use forward", "warp": "count clockwise, the long way round"}


def _section(value: Any, key: str, example: str) -> Layer:
    if not isinstance(value, dict):
        raise InputError(f"{key} is a table, not a value; write it like {example}")
    return value


def _check_for_usual_slips(change: Layer, path: str, list_key: str) -> None:
    """Refuses a key that belongs one level further in or out, and a count with a minus, each with its own advice."""
    if list_key == "squares":
        for key in sorted(change.keys() & set(EFFECT_KEYS)):
            raise UnknownName(f"{path}: {key} belongs inside an effect, as in effects = [{{ {key} = ... }}]")
        return
    for key in sorted(change.keys() & set(CARD_KEYS) - set(EFFECT_KEYS)):
        raise UnknownName(f"{path}: {key} is a card's own key, and no effect's; choose from {', '.join(EFFECT_KEYS)}")
    for key, fix in _INSTEAD_OF_A_MINUS.items():
        if str(change.get(key)).startswith("-"):
            raise InputError(f"{path}: {key} is {quoted(change[key])}, and a count cannot be negative; {fix}")


def _changed_item(item: Any, change: Any, path: str, list_key: str) -> Layer:
    if isinstance(change, dict):
        _check_for_usual_slips(change, path, list_key)
    with blaming(path):
        inputs.only_keys(change, *_LISTS[list_key])
    changed = dict(item)
    _change_keys(changed, change, f"{path}.")
    return changed


def _changed_list(old: Any, change: Any, path: str) -> Any:
    """Gives the list at the dotted key `path` after a change, which is a new list or a table of its items by number."""
    key = path.rpartition(".")[2]
    if isinstance(change, list):
        return [_changed_item({}, item, f"{path}.{number}", key) for number, item in enumerate(change, 1)]
    if not isinstance(change, dict):
        return change
    if not all(name.isdecimal() for name in change):
        example = next(name for name in change if not name.isdecimal())
        raise InputError(f"{path} is a list; put it in [ ], or number its items from 1, as in {path}.1.{example}")
    items = list(old) if isinstance(old, list) else []
    for name in sorted(change, key=lambda name: (len(name), name)):
        number = inputs.whole(name, f"the place in the list {path}", 1, len(items) + 1)  # The next adds an item.
        item = items[number - 1] if number <= len(items) else {}
        items[number - 1 : number] = [_changed_item(item, change[name], f"{path}.{number}", key)]
    return items


def _change_keys(section: Layer, changes: Layer, above: str) -> None:
    for key, value in changes.items():
        section[key] = _changed_list(section.get(key), value, above + key) if key in _LISTS else value


def _check_card_keys(change: Layer, name: str) -> None:
    for key in sorted(change.keys() & set(EFFECT_KEYS) - set(CARD_KEYS)):
        raise UnknownName(
            f"unknown cards.{name} key '{key}', which belongs inside an effect, as in cards.{name}.effects.1.{key}; "
            f"a card's own keys are {', '.join(CARD_KEYS)}"
        )
    for key in sorted(change.keys() & {*SETTINGS, "each_turn", "base"}):
        raise UnknownName(f"{key} is no key of the card {name}; in a file, move it above the first heading in [ ]")
    inputs.only_keys(change, f"cards.{name} key", CARD_KEYS)


def _change_cards(merged: Layer, changes: Layer, in_deck: Container[str] = ()) -> None:
    """Lays changes over the cards. `in_deck` names those whose copies the key `deck` is about to give."""
    cards = merged.setdefault("cards", {})
    for text, change in changes.items():
        name = card_name(text)
        _check_card_keys(_section(change, f"cards.{name}", f"cards.{name}.copies=4"), name)
        if name not in cards and not name.isdecimal():
            is_mistyped = "copies" not in change and name not in in_deck and closest_name(name, list(cards))
            if is_mistyped or not change.keys() & {*MOVING_ACTIONS, *TOKENS, "effects"}:
                fix = f"choose from {', '.join(cards) or 'a number'}, or give a new card an action, such as forward=3"
                raise unknown("card", name, cards, fix)
            if (typed := inputs.as_typed(text)) != name:
                merged["spellings"] = merged.get("spellings", {}) | {name: typed}
        card = cards.setdefault(name, {})
        if name.isdecimal() and card and not card.keys() & {*MOVING_ACTIONS, "effects"}:
            card["forward"] = name  # A number card that had no action of its own keeps its count beside a new one.
        _change_keys(card, change, f"cards.{name}.")


def _change_copies(merged: Layer, changes: Layer) -> None:
    deck = read_deck(changes["deck"])
    for text, change in changes.get("cards", {}).items():
        if (name := card_name(text)) in deck and change.get("copies", deck[name]) != deck[name]:
            notices.warning(f"The copies of card {name} are given twice; the deck's {deck[name]} is used.")
    _change_cards(merged, {name: {"copies": copies} for name, copies in deck.items()})


def merge_board_game(merged: Layer, changes: Layer) -> None:
    for key, value in changes.items():
        if key == "board":
            inputs.only_keys(_section(value, key, "board.safety=3"), "board key", (each.name for each in fields(Board)))
            _change_keys(merged.setdefault("board", {}), value, "board.")
        elif key == "opening" and inputs.is_nothing(value):
            merged[key] = {}
        elif key == "opening":
            by_colour = inputs.only_keys(_section(value, key, "opening.red=H,4"), "colour", COLOURS)
            merged[key] = merged.get(key, {}) | by_colour
        elif key == "cards":
            _change_cards(merged, _section(value, key, "cards.7.split=false"), read_deck(changes.get("deck", {})))
        elif key != "deck":
            _change_keys(merged, {key: value}, "")
    if "deck" in changes:
        _change_copies(merged, changes)
