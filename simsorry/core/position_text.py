"""Splits a typed position, such as "red:S,S,14,z2 yellow:S,40,41,H", into words that a kind of game can read."""

import re
from typing import NamedTuple

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, quoted


class Typed(NamedTuple):
    """What a position's text says about one colour."""

    home: str  # This is the colour after the slash in "red/blue:", and without a slash the colour itself.
    pawns: list[str]


def pawns_typed(text: str) -> list[str]:
    """Gives a word for each pawn. A landmark such as "blue.entry + 3" stays one word, in spite of its spaces."""
    plain = inputs.plain_typography(inputs.word_of(text))
    return re.findall(r"[^\s,;]+", re.sub(r"(?<=[yfr])\s*([+-])\s*(?=\d)", r"\1", plain))


def colours_typed(text: str) -> dict[str, Typed]:
    """Gives each colour that the position lists, with the words that follow it."""
    before, *pieces = re.split(r"([a-z]+)(?:\s*/\s*([a-z]+))?\s*:", str(text).lower())
    if before.strip() or not pieces:
        raise InputError(f'{quoted(text)} is not a position; write it like "red:S,S,14,z2 yellow:S,40,41,H"')
    groups = {}
    for name, home, pawns in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        colour = inputs.choice(name, "colour", COLOURS)
        if colour in groups:
            raise InputError(f"the position lists {colour} twice; keep one")
        groups[colour] = Typed(home or colour, pawns_typed(pawns))
    if len(groups) < 2:
        raise InputError("the position has one colour; list every colour in play")
    return groups
