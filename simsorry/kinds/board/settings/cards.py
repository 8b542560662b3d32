"""The cards of a board game. A die is a deck too, with a card for each face."""

from dataclasses import dataclass, fields
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.errors import InputError, quoted
from simsorry.kinds.board.settings.board import MAX_TRACK
from simsorry.kinds.board.settings.effects import MAX_COUNT, Effect, effects_as_layer, read_effects

MAX_CARD_TYPES = 16
MAX_CARDS = 250


@dataclass(frozen=True)
class Card:
    """One card of the deck, with its copies and its actions. An action that is 0 or False is one that the card lacks.

    The engine reads each action under the same name.
    """

    name: str
    copies: int
    forward: int = 0
    back: int = 0
    split: bool = False
    start: bool = False
    swap: bool = False
    sorry: bool = False
    push: int = 0
    again: str = "no"
    or_forward: int = 0
    start_steps: int = 1
    ice: bool = False
    fire: bool = False
    effects: tuple[Effect, ...] = ()

    @property
    def draws_again(self) -> bool:
        return self.again != "no" or any(effect.does == "again" for effect in self.effects)


ACTIONS = {field.name: field.default for field in fields(Card) if field.name not in ("name", "copies", "effects")}
CARD_KEYS = ("copies", *ACTIONS, "effects")
TOKENS = ("ice", "fire")
MODIFIERS = ("again", "start_steps", *TOKENS)  # These alter a card's move, and are not moves themselves.
MOVING_ACTIONS = tuple(action for action in ACTIONS if action not in ("split", "or_forward", *MODIFIERS))


def _action(action: str, value: Any, what: str) -> Any:
    if action == "again":
        value = {"true": "must", "false": "no", "none": "no"}.get(str(value).lower(), value)
        return inputs.choice(value, what, ("must", "may", "no"))
    if isinstance(ACTIONS[action], bool):
        return inputs.flag(value, what)
    least, most = (1, MAX_TRACK // 2) if action == "start_steps" else (0, MAX_COUNT)
    return inputs.whole(least if value is False else value, what, least, most)


def _card(name: str, data: Any) -> Card:
    data = inputs.only_keys(data, f"cards.{name} key", CARD_KEYS)
    if "copies" not in data:
        raise InputError(f"card {name} has no number of copies; set cards.{name}.copies")
    effects = read_effects(data.get("effects"), f"cards.{name}.effects", "card")
    if not any(action in data for action in MOVING_ACTIONS):
        if name.isdecimal() and effects:
            notices.warning(f"Card {name} has effects and no move; give it forward = {name}, or 0 if that is meant.")
        elif name.isdecimal():
            data = {**data, "forward": name}
        elif not data.keys() & {"or_forward", "effects", *TOKENS}:
            raise InputError(f"card {quoted(name)} is new and does nothing; check its name or give it an action")
    actions = {key: _action(key, data[key], f"cards.{name}.{key}") for key in ACTIONS if key in data}
    card = Card(name, inputs.whole(data["copies"], f"cards.{name}.copies", 0, MAX_CARDS), **actions, effects=effects)
    if card.split and card.forward < 2:
        raise InputError(f"card {name} splits a forward count under 2; raise forward or set split = false")
    if card.or_forward and card.forward in (0, card.or_forward):
        fault = "the same count as forward" if card.forward else "no forward"
        raise InputError(f"card {name} has or_forward and {fault}; give it two different counts, or drop or_forward")
    if card.start_steps > 1 and not card.start:
        raise InputError(f"card {name} has start_steps without start; set cards.{name}.start=true, or drop start_steps")
    return card


def read_cards(data: dict[str, Any]) -> tuple[Card, ...]:
    """Reads and checks the cards. It sorts them, numbers first, so that their order in a file changes no game."""
    order = sorted(data, key=lambda name: (0, int(name), "") if name.isdecimal() else (1, 0, name))
    cards = tuple(_card(name, data[name]) for name in order)
    different, total = sum(card.copies > 0 for card in cards), sum(card.copies for card in cards)
    if different > MAX_CARD_TYPES:
        raise InputError(f"{different} different cards are over the limit of {MAX_CARD_TYPES}; give some 0 copies")
    if total > MAX_CARDS:
        raise InputError(f"{total} cards are over the limit of {MAX_CARDS}; use fewer copies")
    if not total:
        raise InputError("the deck has no cards; give some a number of copies")
    return cards


def card_as_layer(card: Card) -> dict[str, Any]:
    """Gives a card as a rules file would have it, without the actions that it lacks.

    A card that moves no pawn gets `forward = 0`, or a number in its name would be read back as a forward count.
    """
    actions = {key: getattr(card, key) for key, absent in ACTIONS.items() if getattr(card, key) != absent}
    is_blank = not actions.keys() - MODIFIERS and (card.name.isdecimal() or not card.effects)
    effects = {"effects": effects_as_layer(card.effects, "card")} if card.effects else {}
    return {"copies": card.copies} | ({"forward": 0} if is_blank else {}) | actions | effects
