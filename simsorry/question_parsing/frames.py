"""The patterns, called *frames*, by which the terms of a question are matched. A frame must fit the whole text.

A frame is written like a regular expression whose letters are whole terms. `(a|b c)` is a choice, `?`, `*` and `+`
repeat, `name=(...)` captures, `(?=...)` looks ahead, and a word in capitals stands for one of the `PHRASES`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

Meaning = TypeVar("Meaning")

# In a frame, each of these words matches any single term of one form, such as a number or a card.
_TERM_PATTERNS = {
    "N": r"\d+",
    "NTH": r"\d+th",
    "CARD_NAME": r"#\w+",
    "A_CARD": r"a#\w+",
    "EDITION": r"@\w+",
    "TERM": r"\S+",
}

PHRASES = {
    "CARD": "CARD_NAME|A_CARD",
    "ANY_OF_CARDS": "CARD ((CARD|N)* or (CARD|N))?",
    "ALL_OF_CARDS": "CARD (CARD* and CARD)?",
    "COLOUR": "red|blue|yellow|green",
    "GAME": "a? average? (game sorry?|sorry game?)",
    "YOU": "i|you|we|they|people|someone|a? player",
    # A rule that is changed for "me" or for "someone" may be for that player alone, so neither is among these.
    "ALL_OF_US": "you|we|people|everyone|player",
    "MY": "my|your|their",
    "A_PAWN": "(a|MY|1 MY)? pawn",
    "OWN": "(1|a)? MY? own colour? pawn|a? pawn (their|MY)? (own|same) colour|self|MY own colour",
    "OTHER": "(a|MY)? opponent pawn?|someone pawn?|anyone|(other|more) pawn",
    "OWN_COLOUR": "MY own? colour|own colour|same colour",
    "CAN": "can|could|allowed",
    "OFTEN": "what? (often|odds)",
    "DRAW": "draw|roll",
    "OUT": "out on_track?|on_track",
    "BACK": "(go|move)? back",
    "LEAVE_START": "(move|get (you|me))? leavestart|(get|put) (a|MY)? (new|first)? pawn (OUT|leavestart)"
    "|start (a|MY)? (new|first)? pawn|(take|move) A_PAWN leavestart",
    "GO_AGAIN": "(DRAW|go) again|(get|take|draw|have|give you) a? more (card|turn|go|DRAW)",
    "GET_HOME": "(get|go|reach|land|move)? (into|for)? home|(get|put|move) A_PAWN into? home",
    "JUMP": "jump|pass|(go|move) past",
    "TURN": "turn|go",
    "IF_POSSIBLE": "if_possible|when YOU (can|could)",
}


def _translated(token: re.Match[str]) -> str:
    word = token[0]
    if word.endswith("=("):
        return f"(?P<{word[:-2]}>"
    if word.startswith("("):
        return "(?:" if word == "(" else word
    if word in _TERM_PATTERNS:
        return f"(?:{_TERM_PATTERNS[word]} )"
    if word.isupper():
        return f"(?:{_expression(PHRASES[word])})"
    return "" if word.isspace() else f"(?:{word} )"


@cache
def _expression(frame: str) -> str:
    return re.sub(r"\w+=\(|\((?:\?=)?|[\w#@]+|\s+", _translated, frame)


@cache
def _whole(frame: str) -> re.Pattern[str]:
    return re.compile(f"(?P<all>{_expression(frame)})")


@cache
def _within(frame: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{_expression(frame)})")


def fits(frame: str, text: str) -> dict[str, str] | None:
    """Matches the word pattern `frame` against the whole of `text`, and gives its captures by name, or else None.

    A capture that took no part in the match is "", and the capture `all` holds the whole text.
    """
    found = _whole(frame).fullmatch(f"{text} ".lstrip())
    if not found:
        return None
    return {name: terms.strip() for name, terms in found.groupdict("").items()}


def spans(frame: str, text: str) -> list[tuple[int, int]]:
    """Gives the start and end offsets of each match of the word pattern `frame` in `text`, with the space after it."""
    return [found.span() for found in _within(frame).finditer(f"{text} ")]


def has(text: str, frame: str) -> bool:
    return bool(_within(frame).search(f"{text} "))


def cards_in(text: str) -> list[str]:
    """Gives the names of the cards in a text that lists cards, in which a bare number counts as a card too."""
    return list(dict.fromkeys(term.rpartition("#")[2] for term in text.split() if fits("CARD|N", term)))


def numbers_in(text: str) -> list[int]:
    return [int(term.removesuffix("th")) for term in text.split() if fits("N|NTH", term)]


def the_only(meanings: Iterable[Meaning | None]) -> Meaning | None:
    """Gives the one value that all of `meanings` share, ignoring empty ones, or None if they differ or there are none.

    They are the possible readings of a text, and a text that can be read in two ways counts as not understood.
    """
    found = [meaning for meaning in meanings if meaning]
    return found[0] if found and all(meaning == found[0] for meaning in found) else None


def meaning_among(frames: Mapping[str, list[str]], text: str) -> str | None:
    return the_only(meaning for meaning, ways in frames.items() if any(fits(way, text) for way in ways))
