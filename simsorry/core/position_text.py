"""Splits a typed position, such as "red:S,S,14,z2 yellow:S,40,41,H", into words that a kind of game can read."""

import re
from typing import NamedTuple

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, quoted, unknown

MARKS = ("shield", "skip")  # After the pawns, a position may list the colours that have each of these.


class Typed(NamedTuple):
    """What a position's text says about one colour."""

    home: str  # This is the colour after the slash in "red/blue:", and without a slash the colour itself.
    pawns: list[str]


def pawns_typed(text: str) -> list[str]:
    """Gives a word for each pawn. A landmark such as "blue.entry + 3" stays one word, in spite of its spaces."""
    plain = inputs.plain_typography(inputs.word_of(text))
    return re.findall(r"[^\s,;]+", re.sub(r"(?<=[yfr])\s*([+-])\s*(?=\d)", r"\1", plain))


def _groups(text: str) -> dict[str, Typed]:
    """Gives each colour and each mark that the position lists, with the words that follow it."""
    before, *pieces = re.split(r"([a-z]+)(?:\s*/\s*([a-z]+))?\s*:", str(text).lower())
    if before.strip() or not pieces:
        raise InputError(f'{quoted(text)} is not a position; write it like "red:S,S,14,z2 yellow:S,40,41,H"')
    groups = {}
    for name, home, pawns in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if name not in (*COLOURS, *MARKS):
            raise unknown("colour", name, (*COLOURS, *MARKS), f"choose from {', '.join(COLOURS)}")
        if name in groups:
            raise InputError(f"the position lists {name} twice; keep one")
        groups[name] = Typed(home or name, pawns_typed(pawns))
    return groups


def colours_typed(text: str) -> dict[str, Typed]:
    """Gives each colour that the position lists, with the words that follow it."""
    groups = {name: typed for name, typed in _groups(text).items() if name in COLOURS}
    if len(groups) < 2:
        raise InputError("the position has one colour; list every colour in play")
    return groups


def marks_typed(text: str) -> dict[str, list[str]]:
    """Gives each mark that the position lists, such as "shield", with the words that name its colours."""
    return {name: typed.pawns for name, typed in _groups(text).items() if name in MARKS}
