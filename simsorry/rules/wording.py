"""The rules in force, in plain words."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError, unknown
from simsorry.rules.cards import ACTIONS, Card, card_name
from simsorry.rules.ruleset import Rules
from simsorry.rules.settings import ALIASES, SETTINGS
from simsorry.rules.text import value_text


@dataclass(frozen=True)
class Ruling:
    """`topic` is a setting, a card as `cards.7`, or one of `FIXED_RULES`."""

    topic: str
    question: str
    in_force: str
    value: Any = None
    printed: str | None = None  # agree, differ or silent
    sheets: str = ""
    other_value: Any = None
    other: str | None = None  # The other reading.


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))


def setting_in_words(name: str, value: object) -> str:
    values = _wording()[name]["values"]
    return str(values.get(value_text(value)) or values["any"].format(value=value))


def values_of(name: str) -> tuple[Any, ...]:
    """Empty for a number."""
    setting = SETTINGS[name]
    return setting.metadata.get("choices") or (
        (setting.default, not setting.default) * isinstance(setting.default, bool)
    )


def value_in_force(rules: Rules, name: str) -> Any:
    """Where all of the board's slides have the same riders, those."""
    riders = {slide.riders for slide in rules.board.slides} or {"none"}
    return (
        riders.pop()
        if (name, rules.slide_riders, len(riders)) == ("slide_riders", "board", 1)
        else getattr(rules, name)
    )


def _is_playable(rules: Rules, name: str, value: object) -> bool:
    try:
        Rules.load(rules, **{name: value})
    except InputError:
        return False
    return True


def _of_a_setting(rules: Rules, name: str) -> Ruling:
    entry, value = _wording()[name], value_in_force(rules, name)
    others = [each for each in entry.get("other", values_of(name)) if each != value and _is_playable(rules, name, each)]
    words = setting_in_words(name, value)
    if name == "start_move" and value == "enter":
        words += f"; such cards here: {', '.join(card.name for card in rules._deck if card.start) or 'none'}"
    if name == "again_when_stuck":
        words += f"; such cards here: {', '.join(card.name for card in rules._deck if card.again != 'no') or 'none'}"
    if value == "board":
        words += ": " + ", ".join(
            f"{each.first}-{each.last} of a side for {each.riders}" for each in rules.board.slides
        )
    other = (others[0], setting_in_words(name, others[0])) if others else (None, None)
    return Ruling(name, entry["question"], words, value, entry["printed"], entry["sheets"], *other)


_ACTIONS = {
    "start": "start a pawn",
    "forward": "move a pawn forward {forward}",
    "back": "move a pawn back {back}",
    "split": "share its whole count between exactly two pawns, both going forward",
    "swap": "swap a pawn with an opponent's, if both are on the track and neither in Start, a Safety Zone or Home",
    "sorry": "take a pawn from Start onto an opponent's pawn on the track, never one in Start, a Safety Zone or Home",
    "push": "push an opponent's pawn on the track back {push}",
}
_AGAIN = {"no": "", "must": "; then the player goes again", "may": "; then the player may go again"}


def what_card_does(rules: Rules, card: Card) -> str:
    counts_out = rules.start_move == "count"
    names = dict.fromkeys([*_ACTIONS, *(name for name in ACTIONS if name != "again")])
    does = [
        _ACTIONS.get(name, name).format(**vars(card)) + " (also from Start)" * (name == "forward" and counts_out)
        for name in names
        if getattr(card, name) and not (name == "start" and counts_out)
    ]
    return (", or ".join(does) or "do nothing") + _AGAIN[card.again]


def _card_in_words(rules: Rules, card: Card) -> str:
    can = what_card_does(rules, card)
    return f"the deck has {card.copies} of card {card.name}, which can {can}. It can do nothing else"


def _of_a_card(rules: Rules, name: str) -> Ruling:
    card = next((card for card in rules._deck if card.name == name), None)
    words = _card_in_words(rules, card) if card else f"the deck has no card {name}"
    return Ruling(f"cards.{name}", f"What does card {name} do?", words)


def _deck(rules: Rules) -> str:
    kinds = ", ".join(f"{card.copies} of card {card.name}" for card in rules._deck)
    return f"the deck has {sum(card.copies for card in rules._deck)} cards: {kinds}"


FIXED_RULES: dict[str, tuple[str, Callable[[Rules], str]]] = {
    "deck": ("What is in the deck?", _deck),
    "passing": ("May a pawn jump over an opponent's?", lambda rules: "a pawn may always jump over an opponent's"),
    "bumping": (
        "When is a pawn bumped?",
        lambda rules: (
            "a pawn on the track goes back to Start when another colour lands on it, by any card and in "
            "either direction, or slides through it. No opponent can reach a pawn in Start, a Safety Zone or Home"
        ),
    ),
    "safety_zone": (
        "How does the Safety Zone work?",
        lambda rules: (
            f"a Safety Zone has {rules.board.safety} squares. Only its own colour may enter, and only "
            "forward; no opponent can bump, swap or play Sorry! on a pawn in it"
        ),
    ),
    "winning": (
        "How is the game won?",
        lambda rules: (
            f"the first {'team' if rules.teams else 'player'} with every pawn Home wins, and there is no "
            "second place. A pawn in Home never moves again"
        ),
    ),
}


def ruling(rules: Rules, topic: object) -> Ruling:
    name = ALIASES.get(inputs.key_of(topic), inputs.key_of(topic))
    if not (name in SETTINGS or name in FIXED_RULES or name.startswith("cards.")):
        raise unknown("rule", topic, [*SETTINGS, *FIXED_RULES, "cards.7"])
    if rules.dice and name not in ("players", "max_turns"):
        raise InputError(f"{name} is a rule of the board games, and Express has none of it; see the manual's rules")
    if name in FIXED_RULES:
        return Ruling(name, FIXED_RULES[name][0], FIXED_RULES[name][1](rules))
    return _of_a_setting(rules, name) if name in SETTINGS else _of_a_card(rules, card_name(name.removeprefix("cards.")))
