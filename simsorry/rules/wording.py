"""The rules in force, in plain words."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError, unknown
from simsorry.rules.cards import ACTIONS, MODIFIERS, Card, card_name
from simsorry.rules.nouns import spoken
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


def _on_this_board(rules: Rules, name: str, value: object) -> str:
    """Without the exceptions that these rules have no use for."""
    words = setting_in_words(name, value)
    words = words.replace(", Home aside", "") if rules.board.home_row else words
    return words if any(card.sorry for card in rules._deck) else words.replace(", other than by Sorry!,", "")


def _of_a_setting(rules: Rules, name: str) -> Ruling:
    entry, value = _wording()[name], value_in_force(rules, name)
    others = [each for each in entry.get("other", values_of(name)) if each != value and _is_playable(rules, name, each)]
    words = _on_this_board(rules, name, value)
    if name == "start_move" and value == "enter":
        words += f"; such cards here: {', '.join(card.name for card in rules._deck if card.start) or 'none'}"
    if name == "again_when_stuck":
        words += f"; such cards here: {', '.join(card.name for card in rules._deck if card.again != 'no') or 'none'}"
    if value == "board":
        words += ": " + ", ".join(
            f"{each.first}-{each.last} of a side for {each.riders}" for each in rules.board.slides
        )
    other = (others[0], _on_this_board(rules, name, others[0])) if others else (None, None)
    return Ruling(name, entry["question"], words, value, entry["printed"], entry["sheets"], *other)


_ACTIONS = {
    "start": "start a pawn",
    "forward": "move a pawn forward {forward}",
    "or_forward": "move a pawn forward {or_forward}",
    "back": "move a pawn back {back}",
    "split": "share its whole count between exactly two pawns, both going forward",
    "swap": "swap a pawn with an opponent's, if both are on the track and neither in Start, a Safety Zone or Home",
    "sorry": "take a pawn from Start onto an opponent's pawn on the track, never one in Start, a Safety Zone or Home",
    "push": "push an opponent's pawn on the track back {push}",
}
_TOKENS = {"ice": "ice an opponent's pawn, and then ", "fire": "give an own pawn the fire, and then "}
_AGAIN = {"no": "", "must": "; then the player goes again", "may": "; then the player may go again"}


def what_card_does(rules: Rules, card: Card) -> str:
    counts_out = rules.start_move == "count"
    names = dict.fromkeys([*_ACTIONS, *(name for name in ACTIONS if name not in MODIFIERS)])
    does = [
        _ACTIONS.get(name, name).format(**vars(card))
        + " (also from Start)" * (name.endswith("forward") and counts_out)
        + f" with {card.start_steps} steps, of which the entry is the first"
        * (name == "start" and card.start_steps > 1)
        for name in names
        if getattr(card, name) and not (name == "start" and counts_out)
    ]
    tokens = [words for token, words in _TOKENS.items() if rules.tokens and getattr(card, token)]
    return "".join(tokens) + (", or ".join(does) or "do nothing") + _AGAIN[card.again]


def _card_in_words(rules: Rules, card: Card) -> str:
    can = what_card_does(rules, card)
    if rules.noun != "card":
        return f"a card of {card.name} can {can}. It can do nothing else"
    return f"the deck has {card.copies} of card {card.name}, which can {can}. It can do nothing else"


def _of_a_card(rules: Rules, name: str) -> Ruling:
    card = next((card for card in rules._deck if card.name == name), None)
    words = _card_in_words(rules, card) if card else f"the deck has no card {name}"
    bound = [key for key in ("clear_entry", "must_start", "must_bump") if card and getattr(rules, key)]
    words += "".join(f". Also, {_on_this_board(rules, key, True)} ({key})" for key in bound)
    return Ruling(f"cards.{name}", f"What does card {name} do?", words)


def _deck(rules: Rules) -> str:
    if rules.noun != "card":
        faces = ", ".join(card.name for card in rules._deck for _ in range(card.copies))
        return f"the die has the faces {faces}" if rules.noun == "roll" else f"each card is one of {faces}"
    kinds = ", ".join(f"{card.copies} of card {card.name}" for card in rules._deck)
    return f"the deck has {sum(card.copies for card in rules._deck)} cards: {kinds}"


def _winning(rules: Rules) -> str:
    who, home = "team" if rules.teams else "player", rules.pawns_to_win if 0 < rules.pawns_to_win < rules.pawns else 0
    pawns = f"{home} pawn{'s' * (home > 1)}" if home else "every pawn"
    places = "the others play on for places" if rules.places else "there is no second place"
    then = (
        "Home is the row, in which a pawn may still move forward"
        if rules.board.home_row
        else "A pawn in Home never moves again"
    )
    return f"the first {who} with {pawns} Home wins, and {places}. {then}"


def _safety_zone(rules: Rules) -> str:
    if rules.board.home_row:
        return (
            f"Home is a row of {rules.board.safety} squares, each for one pawn. A pawn there is never bumped, and "
            "moves only forward, never past the last square"
        )
    return (
        f"a Safety Zone has {rules.board.safety} squares. Only its own colour may enter, and only "
        "forward; no opponent can bump, swap or play Sorry! on a pawn in it"
    )


def _guarded(rules: Rules) -> str:
    who = " or ".join(["on a safe square"] * bool(rules.board.safe) + ["with the ice"] * rules.tokens)
    return f". A pawn {who} is guarded against all of that" * bool(who)


def _safe_squares(rules: Rules) -> str:
    if not (squares := rules.board.squares_at(rules.board.safe)):
        return f"no square of the track is safe. Where board.safe makes one so, {_SAFE}"
    return f"squares {', '.join(map(str, squares))} are safe: {_SAFE}"


def _opening(rules: Rules) -> str:
    given = [
        f"{colour} begins with pawns at {pawns} and the rest in Start" for colour, pawns in rules._openings.items()
    ]
    return "; ".join(given) or "no colour has a head start. opening.red=H,4 would begin one red pawn Home and one on 4"


def _cards_with(key: str, otherwise: str) -> Callable[[Rules], str]:
    def words(rules: Rules) -> str:
        cards = [card for card in rules._deck if getattr(card, key) != ACTIONS[key]]
        return "; ".join(f"card {card.name} can {what_card_does(rules, card)}" for card in cards) or otherwise

    return words


def _of_a_token(token: str, does: str) -> Callable[[Rules], str]:
    def words(rules: Rules) -> str:
        cards = " or ".join(card.name for card in rules._deck if getattr(card, token))
        if not (rules.tokens and cards):
            return f"there is no {token}; the edition fire-and-ice has it"
        return f"whoever draws card {cards} first {does}"

    return words


_SAFE = (
    "nobody can land on a pawn there, swap with it, push it or play Sorry! on it. A slide goes over it, but may not "
    "end on it. Its owner moves it as usual"
)
_ICE = (
    "moves the ice to an opposing pawn on the track that does not have it, or off the board if there is none. An iced "
    "pawn does not move at all, and cannot be landed on, swapped, pushed or bumped. It may be passed"
)
_FIRE = (
    "may give the fire to an own pawn that is out. Before each turn's first card that pawn may jump to the next fire "
    "square, though not past its turn-off. When it reaches Home, another own pawn that is not iced goes Home too, from "
    "Start as well. The fire leaves the board when its pawn is bumped or Home"
)

FIXED_RULES: dict[str, tuple[str, Callable[[Rules], str]]] = {
    "deck": ("What is in the deck?", _deck),
    "passing": ("May a pawn jump over an opponent's?", lambda rules: "a pawn may always jump over an opponent's"),
    "bumping": (
        "When is a pawn bumped?",
        lambda rules: (
            "a pawn on the track goes back to Start when another colour lands on it, by any card and in "
            "either direction, or slides through it. No opponent can reach a pawn in Start, a Safety Zone or Home"
            + _guarded(rules)
        ),
    ),
    "safety_zone": ("How does the Safety Zone work?", _safety_zone),
    "winning": ("How is the game won?", _winning),
    "safe_squares": ("What does a safe square do?", _safe_squares),
    "opening": ("Does anyone have a head start?", _opening),
    "or_forward": (
        "Does a card have a second count?",
        _cards_with("or_forward", "no card has a second forward count; cards.1.or_forward=11 would give the 1 one"),
    ),
    "start_steps": (
        "How far does a start go?",
        _cards_with("start_steps", "a start goes to the entry; cards.2.start_steps=2 would take the 2 one step on"),
    ),
    "ice": ("What does the ice do?", _of_a_token("ice", _ICE)),
    "fire": ("What does the fire do?", _of_a_token("fire", _FIRE)),
}
_OF_THE_BOARD = {
    "board.safe": "safe_squares",
    "board.fire": "fire",
    "board.home_row": "safety_zone",
    "home_row": "safety_zone",
}


def ruling(rules: Rules, topic: object) -> Ruling:
    found = _ruling(rules, topic)
    question, in_force, other = (
        text and spoken(text, rules.noun) for text in (found.question, found.in_force, found.other)
    )
    if rules.noun != "card" and found.topic == "deck":
        question = f"What can a {rules.noun} be?"
    if rules.board.home_row and found.topic == "safety_zone":
        question = "How does the Home row work?"
    return replace(found, question=str(question), in_force=str(in_force), other=other)


def _ruling(rules: Rules, topic: object) -> Ruling:
    name = (ALIASES | _OF_THE_BOARD).get(inputs.key_of(topic), inputs.key_of(topic))
    if not (name in SETTINGS or name in FIXED_RULES or name.startswith("cards.")):
        raise unknown("rule", topic, [*SETTINGS, *FIXED_RULES, "cards.7"])
    if rules.dice and name not in ("players", "max_turns"):
        raise InputError(f"{name} is a rule of the board games, and Express has none of it; see the manual's rules")
    if name in FIXED_RULES:
        return Ruling(name, FIXED_RULES[name][0], FIXED_RULES[name][1](rules))
    return _of_a_setting(rules, name) if name in SETTINGS else _of_a_card(rules, card_name(name.removeprefix("cards.")))
