"""Position text, to and from the numbers that a kind of game keeps."""

import re
from dataclasses import dataclass

import numpy as np

from simsorry import inputs
from simsorry.errors import InputError, quoted
from simsorry.games.kinds import kind_of
from simsorry.playing.kind import Ability, Position, Record, Typed
from simsorry.playing.records import NOBODY
from simsorry.rules.board import COLOURS
from simsorry.rules.ruleset import Rules


def _groups(text: str) -> dict[str, Typed]:
    """For each colour named: the colour of its Home, and its pawns as typed."""
    before, *pieces = re.split(r"([a-z]+)(?:\s*/\s*([a-z]+))?\s*:", str(text).lower())
    if before.strip() or not pieces:
        raise InputError(f'{quoted(text)} is not a position; write it like "red:S,S,14,z2 yellow:S,40,41,H"')
    groups = {}
    for name, home, pawns in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        colour = inputs.choice(name, "colour", COLOURS)
        if colour in groups:
            raise InputError(f"the position lists {colour} twice; keep one")
        groups[colour] = (home or colour, re.findall(r"[^\s,;]+", pawns))
    if len(groups) < 2:
        raise InputError("the position has one colour; list every colour in play")
    return groups


def implied_by(text: str, rules: Rules) -> dict[str, object]:
    """The seats and pawn count that a position stands for, where they differ from the rules."""
    groups = _groups(text)
    implied: dict[str, object] = {}
    if set(groups) != set(rules.seats):
        implied["seats"] = [colour for colour in COLOURS if colour in groups]
    counts = {len(pawns) for _, pawns in groups.values()}
    if not kind_of(rules).has(Ability.BOARD):
        return implied
    if len(counts) > 1:
        raise InputError("the colours have unequal numbers of pawns; list every pawn, with S and H too")
    if counts != {rules.pawns}:
        implied["pawns"] = counts.pop()
    return implied


def read_position(text: str, rules: Rules) -> tuple[Rules, Position]:
    """The rules with the position's own seats and pawn count, and the position."""
    rules = Rules.load(rules, **implied_by(text, rules))
    return rules, kind_of(rules).read_pawns(_groups(text))


def position_text(rules: Rules, position: Position | np.ndarray) -> str:
    return " ".join(
        kind_of(rules).pawns_text(colour, position[seat])
        for seat, colour in sorted(enumerate(rules._colours), key=lambda pair: pair[1])
    )


@dataclass(frozen=True)
class Described:
    """A move, for people."""

    card: str | None  # None for a stop.
    text: str
    words: str
    position: str  # After it.


def describe(rules: Rules, game: Record, option: Record) -> Described:
    card = None if option["card"] == NOBODY else rules._kinds[option["card"]]
    return Described(card, *kind_of(rules).move_in_words(game, option), position_text(rules, option["pawns"]))


def held_cards(rules: Rules, game: Record) -> list[str]:
    """The mover's hand, or the dice that are still unused."""
    return [name for name, count in zip(rules._kinds, kind_of(rules).held(game), strict=False) for _ in range(count)]
