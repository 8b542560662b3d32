"""The form in which the page of `serve` edits a draft of rules, made from the settings' own descriptions.

A field has a `key` in the draft, a `label`, and a `type`: "text", "number", "choice", "flag", or a "list" of rows that
have `fields` of their own.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from simsorry.core.phrases import sentence
from simsorry.core.seats import COLOURS
from simsorry.core.table_sizes import FOR_PLAYERS
from simsorry.core.vocabulary import card_name
from simsorry.kinds.board.settings import effects
from simsorry.kinds.board.settings.board import MAX_SAFETY, MAX_TRACK, RIDERS
from simsorry.kinds.board.settings.cards import ACTIONS, MAX_CARDS
from simsorry.kinds.board.settings.drafts import NEW_EFFECT, Draft
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import vocabulary_of, what_card_does
from simsorry.kinds.board.words.effects import special_square_text
from simsorry.kinds.board.words.rulings import lack_for, question_about, setting_in_words, values_of

Field = dict[str, Any]

_CHIEF_SETTINGS = ("players", "pawns", "hand", "start_move", "overshoot", "pawns_to_win", "time_limit")
_LONGEST_SIDE = MAX_TRACK // 2
_SIZES = range(2, len(COLOURS) + 1)
_FLAG, _TEXT = {"type": "flag"}, {"type": "text"}


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("form.toml").read_text("utf-8"))


def _number(low: int, high: int) -> Field:
    return {"type": "number", "low": low, "high": high}


def _choice(labels: dict[Any, str]) -> Field:
    return {"type": "choice", "choices": [{"value": value, "label": label} for value, label in labels.items()]}


def _words(values: Iterable[str], key: str = "") -> dict[Any, str]:
    known = _wording()["choices"]
    return {value: known.get(f"{key}.{value}", known.get(value, value)) for value in values}


def _fields(rules: BoardRules, part: str, types: dict[str, Field], above: str = "") -> list[Field]:
    """Gives each of the `types` its key, and the label and the description that form.toml has for it."""
    found = []
    for key, own in types.items():
        label, description = map(vocabulary_of(rules).fill, _wording()[part][key])
        found.append({"key": above + key, "label": label, "description": description} | own)
    return found


def _list(key: str, label: str, noun: str, fields: list[Field], new: Draft, in_view: int | None = None) -> Field:
    """Makes a list of rows, each of which is a `noun`. Fields beyond the first `in_view` are folded away."""
    shape = {"noun": noun, "fields": fields, "new": new, "in_view": in_view or len(fields)}
    return {"key": key, "label": label, "description": "", "type": "list"} | shape


def _setting(rules: BoardRules, name: str) -> Field:
    question, yes_if = question_about(rules, name)
    values = values_of(name)
    if name == "players":
        own = _choice({"": "any number"} | {size: str(size) for size in _SIZES})
    elif not values:
        own = _number(*SETTINGS[name].metadata["range"])
    elif isinstance(values[0], bool):
        own = _choice({value: "yes" if value in yes_if else "no" for value in values})
    else:
        answers = {value: ("yes, " if value in yes_if else "no, ") * bool(yes_if) for value in values}
        own = _choice({value: answer + value for value, answer in answers.items()})
    return {"key": name, "label": question, "description": _wording()["zero"].get(name, "")} | own


def _only_if_it_does(deeds: Iterable[str]) -> Field:
    return {"only_if": {"key": "does", "values": list(deeds)}}


def _effects(rules: BoardRules, key: str, label: str) -> Field:
    with_who, with_a_pawn = (set(effects.DEEDS) - set(each) for each in (effects.WITHOUT_WHO, effects.WITHOUT_A_PAWN))
    types = {
        "does": _choice(_words(effects.DEEDS)),
        "count": _number(1, max(effects.MOST_SQUARES.values())) | _only_if_it_does(effects.MOST_SQUARES),
        "who": _choice(_words(effects.WHO, "who")) | _only_if_it_does(with_who),
        "pawn": _choice({"": "the usual one"} | _words(effects.PAWNS)) | _only_if_it_does(with_a_pawn),
        "if": _choice(_words(effects.CONDITIONS, "if")),
    }
    return _list(key, label, "effect", _fields(rules, "effect", types), NEW_EFFECT)


def _deck(rules: BoardRules) -> Field:
    types = {"name": _TEXT, "copies": _number(0, MAX_CARDS)}
    for action, absent in ACTIONS.items():
        types[action] = _FLAG if isinstance(absent, bool) else _number(int(absent == 1), effects.MAX_COUNT)
    types["again"] = _choice({value: value for value in ("no", "must", "may")})
    fields = [*_fields(rules, "card", types), _effects(rules, "effects", "Its effects")]
    new = {"name": f"New {rules.noun}", "copies": 2, **ACTIONS, "effects": [NEW_EFFECT]}
    return _list("cards", "", rules.noun, fields, new, in_view=2)


def _board(rules: BoardRules) -> list[Field]:
    offset, riders = _number(0, _LONGEST_SIDE - 1), _choice(_words(RIDERS))
    types = {"sides": _number(2, _LONGEST_SIDE), "side_length": _number(2, _LONGEST_SIDE)}
    types |= {"safety": _number(0, MAX_SAFETY), "turn_off": offset, "entry": offset}
    types |= {"home_row": _FLAG, "jump_in_row": _FLAG, "safe": _TEXT, "fire": _TEXT}
    slide = _fields(rules, "slide", {"first": offset, "last": offset, "riders": riders})
    square = [*_fields(rules, "square", {"at": offset, "riders": riders}), _effects(rules, "effects", "Its effects")]
    new_square = {"at": 6, "riders": "all", "effects": [NEW_EFFECT]}
    return [
        *_fields(rules, "board", types, "board."),
        _list("board.slides", "Slides, on each side", "slide", slide, {"first": 5, "last": 6, "riders": "others"}),
        _list("board.squares", "Special squares, on each side", "special square", square, new_square),
    ]


def _by_table(rules: BoardRules) -> list[Field]:
    opening = _fields(rules, "opening", {"colour": _choice({each: each for each in COLOURS}), "pawns": _TEXT})
    sizes = _choice({size: str(size) for size in _SIZES})
    by_size = _fields(rules, FOR_PLAYERS, {"players": sizes, "key": _TEXT, "value": _TEXT})
    return [
        *_fields(rules, "general", {"seats": _TEXT}),
        _list("opening", "Head starts", "head start", opening, {"colour": "red", "pawns": "red.entry"}),
        _list(FOR_PLAYERS, "By size of table", "difference", by_size, {"players": 2, "key": "pawns", "value": "4"}),
    ]


def form_for(rules: BoardRules) -> list[Field]:
    """Gives the parts of the form, each with a title and its fields, in the words of these rules."""
    parts = {
        "The main rules": [_setting(rules, name) for name in _CHIEF_SETTINGS],
        f"The {rules.noun}s": [_deck(rules)],
        "The board": _board(rules),
        "As each turn begins": [_effects(rules, "each_turn", "")],
        "Finer points": [_setting(rules, name) for name in SETTINGS if name not in _CHIEF_SETTINGS],
        "Seats and sizes of table": _by_table(rules),
        "Name and words": _fields(rules, "general", dict.fromkeys(("name", "about", "noun", "piece"), _TEXT)),
    }
    return [{"title": title, "fields": fields} for title, fields in parts.items()]


def _setting_note(rules: BoardRules, name: str) -> str:
    lack = lack_for(rules, name)
    return sentence(f"{lack}, so this does not arise" if lack else setting_in_words(name, getattr(rules, name), rules))


def form_notes(rules: BoardRules, draft: Draft) -> dict[str, str]:
    """Says what each setting, card and special square now means, by its path in the draft that gave these rules."""
    notes = {name: _setting_note(rules, name) for name in SETTINGS if name != "players"}
    cards = {card.name: card for card in rules.cards}
    for at, row in enumerate(draft["cards"]):
        if card := cards.get(card_name(row["name"])):
            notes[f"cards.{at}"] = f"It can {what_card_does(rules, card)}."
    for at, square in enumerate(rules.board.squares):
        if square.effects and square.riders != "none":
            notes[f"board.squares.{at}"] = sentence(special_square_text(rules, square))
    return notes
