"""Answers in plain words to questions about the rules in force. The templates for settings are in rulings.toml."""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.core.layers import ALIASES
from simsorry.core.rulings import Ruling
from simsorry.core.setting_text import value_text
from simsorry.core.vocabulary import Vocabulary, card_name
from simsorry.errors import InputError, unknown
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import vocabulary_of, what_card_does
from simsorry.kinds.board.words.fixed_rules import FIXED_RULES, deck_has

WORDED_SETTINGS = (*SETTINGS, "board.jump_in_row")
_BOARD_TOPICS = {
    "board.safe": "safe_squares",
    "board.fire": "fire",
    "board.squares": "special_squares",
    "squares": "special_squares",
    "board.home_row": "safety_zone",
    "home_row": "safety_zone",
    "jump_in_row": "board.jump_in_row",
}
_NOT_WITH_A_DIE = {"printed": "silent", "sheets": "This is no part of Trouble or of Mensch ärgere dich nicht."}

# These say when the sentences under each of these keys in rulings.toml apply. A later key overrides an earlier one.
_VARIANTS: dict[str, Callable[[BoardRules], bool]] = {
    "row": lambda rules: rules.board.home_row,
    "no_sorry": lambda rules: not deck_has(rules, "sorry"),
    "die": lambda rules: rules.noun != "card",
    "dice": lambda rules: rules.two_dice,
    "block": lambda rules: rules.stacks == "block",
    "blockade": lambda rules: rules.stacks == "blockade",
}
# Some settings have an effect only if the rules have one of these things. Each has a test, and words for its absence.
_NEEDS: dict[str, tuple[Callable[[BoardRules], bool], str]] = {
    "slides": (lambda rules: bool(rules.board.slides), "the board has no slides"),
    "swap": (lambda rules: deck_has(rules, "swap"), "no {card} swaps pawns"),
    "back": (lambda rules: deck_has(rules, "back"), "no {card} moves an own pawn backward"),
    "back_or_push": (lambda rules: deck_has(rules, "back") or deck_has(rules, "push"), "no pawn ever moves backward"),
    "again": (lambda rules: deck_has(rules, "again") or rules.two_dice, "no {card} gives another go"),
    "safety_zone": (lambda rules: not rules.board.home_row, "a pawn in the Home row never moves backward"),
    "row": (lambda rules: rules.board.home_row, "there is no Home row"),
    "stacks": (lambda rules: rules.stacking, "two pawns never share a square"),
    "safe": (lambda rules: bool(rules.board.safe), "no square is safe"),
    "streak": (lambda rules: rules.streak_limit > 0, "a streak has no limit"),
    "two_dice": (lambda rules: rules.two_dice, "a go is one {card}, and not two dice"),
    "one_card": (lambda rules: not rules.two_dice, "a {card} is two dice, and only a double gives another"),
    "tries": (lambda rules: rules.tries > 1, "nobody has more than one try"),
}


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("rulings.toml").read_text("utf-8"))


def _templates(name: str, rules: BoardRules | None) -> dict[str, Any]:
    """Gives the templates from rulings.toml that put the setting `name` into words.

    Where the file has other wording for rules like these, such as for a game with a die, that wording replaces the
    plain.
    """
    plain = _wording()[name]
    templates = dict(plain)
    if rules and _VARIANTS["die"](rules) and "sheets" not in plain.get("die", {}):
        templates |= _NOT_WITH_A_DIE
    for key, holds in _VARIANTS.items():
        if rules and key in plain and holds(rules):
            templates |= plain[key] | {"values": templates["values"] | plain[key].get("values", {})}
    if rules and rules.stacking:  # The sheets of Sorry! and Trouble say nothing of games with stacks.
        templates |= plain.get("stacks", {"printed": None, "sheets": ""})
    return templates


def setting_in_words(name: str, value: object, rules: BoardRules | None = None) -> str:
    """Says in words what a value of a setting means. Without `rules`, it uses the words of the classic edition."""
    values, vocabulary = _templates(name, rules)["values"], vocabulary_of(rules) if rules else Vocabulary()
    return vocabulary.fill(values.get(value_text(value)) or values["any"], value=value)


def values_of(name: str) -> tuple[Any, ...]:
    """Gives the values that a flag or a word can have. For a setting that is a number, it gives none."""
    setting = SETTINGS[name]
    if isinstance(setting.default, bool):
        return (setting.default, not setting.default)
    return tuple(setting.metadata.get("choices", ()))


def value_in_force(rules: BoardRules, name: str) -> Any:
    """Gives the value that a setting has in these rules.

    If `slide_riders` is "board" and all of the board's slides have the same riders, it gives those riders instead.
    """
    riders = {slide.riders for slide in rules.board.slides} or {"none"}
    if (name, rules.slide_riders, len(riders)) == ("slide_riders", "board", 1):
        return riders.pop()
    section, _, key = name.rpartition(".")
    return getattr(rules.board if section else rules, key)


def _is_playable(rules: BoardRules, name: str, value: Any) -> bool:
    try:
        rules.with_changes({name: value})
    except InputError:
        return False
    return True


def _details(rules: BoardRules, name: str, value: object) -> str:
    """Gives any facts of these particular rules that follow a setting's words, such as which cards start a pawn."""
    if value == "board":
        return ": " + ", ".join(f"{each.first}-{each.last} of a side for {each.riders}" for each in rules.board.slides)
    if name in ("start_move", "must_start") and rules.start_move == "enter":
        names = [rules.spelled(card.name) for card in rules.deck if card.start]
        how = ", on one die or as the sum of both" * rules.two_dice
        return f"; the {rules.noun}s that start a pawn: {', '.join(names) or 'none'}{how}"
    if name == "land_on_own" and not rules.stacking:
        return "; landing on another colour bumps that pawn, so two never share a square of the track"
    if name == "again_when_stuck" and not rules.two_dice:
        names = [rules.spelled(card.name) for card in rules.deck if card.again != "no"]
        return f"; such {rules.noun}s here: {', '.join(names)}"
    if name == "streak_limit" and rules.streak_penalty:
        return f"; {setting_in_words('streak_penalty', True, rules)} (streak_penalty)"
    if name == "board.jump_in_row" and value and not rules.jump_own:
        return ", except that jump_own=false forbids it"
    return ""


def lack_for(rules: BoardRules, name: str) -> str:
    """Says what the rules lack for the setting `name` to do anything, or gives "" if they lack nothing."""
    needs = (_NEEDS[need] for need in _wording()[name].get("needs", ()))
    return next((vocabulary_of(rules).fill(lack) for is_met, lack in needs if not is_met(rules)), "")


def question_about(rules: BoardRules, name: str) -> tuple[str, tuple[Any, ...]]:
    """Gives the question that a setting answers, and the values under which the answer is yes."""
    templates = _templates(name, rules)
    return vocabulary_of(rules).fill(templates["question"]), tuple(templates.get("yes_if", ()))


def _setting_ruling(rules: BoardRules, name: str) -> Ruling:
    templates, value = _templates(name, rules), value_in_force(rules, name)
    question, yes_if = question_about(rules, name)
    printed = templates["printed"], templates["sheets"]
    if lack := lack_for(rules, name):
        return Ruling(name, question, f"{lack}, so this does not arise", value, *printed)
    words = setting_in_words(name, value, rules) + _details(rules, name, value)
    # Each slide may have its own riders, and `jump_own` overrules the setting for the row.
    is_decided = value != "board" and (name != "board.jump_in_row" or rules.jump_own)
    found = Ruling(name, question, words, value, *printed, is_decided=is_decided, yes_if=yes_if or None)
    for other in templates["other"] if "other" in templates else values_of(name):
        if other != value and _is_playable(rules, name, other):
            return replace(found, other_value=other, other=setting_in_words(name, other, rules))
    return found


def _card_ruling(rules: BoardRules, name: str) -> Ruling:
    card, noun = next((card for card in rules.deck if card.name == name), None), rules.noun
    topic, name = f"cards.{name}", rules.spelled(name)
    if not card:
        words = f"the deck has no card {name}" if noun == "card" else f"no {noun} is a {name}"
        return Ruling(topic, f"What does {noun} {name} do?", words)
    if noun == "card":
        subject = f"the deck has {card.copies} of card {name}, which"
    else:
        subject = f"a {noun} of {name}, which is on {card.copies} of {sum(each.copies for each in rules.deck)} faces,"
    sentences = [f"{subject} can {what_card_does(rules, card)}", "It can do nothing else"]
    for key in ("clear_entry", "must_start", "must_bump"):
        if getattr(rules, key):
            sentences.append(f"Also, {setting_in_words(key, True, rules)} ({key})")
    return Ruling(topic, f"What does {noun} {name} do?", ". ".join(sentences))


def ruling(rules: BoardRules, topic: object) -> Ruling:
    name = (ALIASES | _BOARD_TOPICS).get(inputs.key_of(topic), inputs.key_of(topic))
    if not (name in WORDED_SETTINGS or name in FIXED_RULES or name.startswith("cards.")):
        raise unknown("rule", topic, [*WORDED_SETTINGS, *FIXED_RULES, "cards.7"])
    if name in FIXED_RULES:
        question, words = FIXED_RULES[name]
        return Ruling(name, vocabulary_of(rules).fill(question), words(rules))
    if name in WORDED_SETTINGS:
        return _setting_ruling(rules, name)
    return _card_ruling(rules, card_name(name.removeprefix("cards.")))
