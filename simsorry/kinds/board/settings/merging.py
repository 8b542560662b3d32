"""Laying changes over the rules of a board game. The board, the cards and the opening are changed key by key."""

from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.layers import Layer
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, unknown
from simsorry.kinds.board.settings.cards import MOVING_ACTIONS, TOKENS
from simsorry.kinds.board.settings.decks import read_deck


def _section(value: Any, key: str, example: str) -> Layer:
    if not isinstance(value, dict):
        raise InputError(f"{key} is a table, not a value; write it like {example}")
    return value


def _change_cards(cards: Layer, changes: Layer) -> None:
    for text, change in changes.items():
        name = card_name(text)
        _section(change, f"cards.{name}", f"cards.{name}.copies=4")
        if name not in cards and not name.isdecimal() and not change.keys() & {*MOVING_ACTIONS, *TOKENS}:
            fix = f"choose from {', '.join(cards) or 'a number'}, or give a new card an action, such as forward=3"
            raise unknown("card", name, cards, fix)
        card = cards.setdefault(name, {})
        if name.isdecimal() and card and not any(key in card for key in MOVING_ACTIONS):
            card["forward"] = name  # A number card that had no action of its own keeps its count beside a new one.
        card.update(change)


def _change_copies(cards: Layer, changes: Layer) -> None:
    deck = read_deck(changes["deck"])
    for text, change in changes.get("cards", {}).items():
        if (name := card_name(text)) in deck and change.get("copies", deck[name]) != deck[name]:
            notices.warning(f"The copies of card {name} are given twice; the deck's {deck[name]} is used.")
    _change_cards(cards, {name: {"copies": copies} for name, copies in deck.items()})


def merge_board_game(merged: Layer, changes: Layer) -> None:
    for key, value in changes.items():
        if key == "board":
            merged.setdefault("board", {}).update(_section(value, key, "board.safety=3"))
        elif key == "opening" and inputs.is_nothing(value):
            merged[key] = {}
        elif key == "opening":
            merged[key] = merged.get(key, {}) | _section(value, key, "opening.red=H,4")
        elif key == "cards":
            _change_cards(merged.setdefault("cards", {}), _section(value, key, "cards.7.split=false"))
        elif key != "deck":
            merged[key] = value
    if "deck" in changes:
        _change_copies(merged["cards"], changes)
