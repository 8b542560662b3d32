"""The rules of Express as data. All that can be changed in them is who plays and what is on the dice."""

from dataclasses import dataclass
from typing import Any

from simsorry import inputs
from simsorry.core.layers import Layer
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, quoted

PAWN_COLOURS = COLOURS[:4]
PAWNS_OF_A_COLOUR = 4
FACES = (*PAWN_COLOURS, "wild", "sorry", "slide")
MAX_DICE = 6
MAX_FACES = 20


@dataclass(frozen=True, kw_only=True, repr=False)
class ExpressRules(Ruleset):
    kind = "express"
    title = "Express"
    parts = ("dice",)
    card_names = FACES
    card_noun = "face"
    pawns_needed = PAWNS_OF_A_COLOUR

    dice: tuple[tuple[str, ...], ...]

    @classmethod
    def merge(cls, merged: Layer, changes: Layer) -> None:
        """Lays `changes` over the rules in `merged`, in place.

        A list under `dice` replaces all the dice, and a key such as `dice.2` replaces or adds that one die.
        """
        dice = list(merged.get("dice", ())) if isinstance(changes.get("dice"), dict) else None
        merged.update(changes)
        if dice is not None:
            for number, faces in changes["dice"].items():
                at = inputs.whole(number, "the number of the die", 1, len(dice) + 1) - 1
                dice[at : at + 1] = [faces]
            merged["dice"] = dice

    @classmethod
    def read_parts(cls, layer: Layer, players: int) -> dict[str, Any]:
        named = set(map(inputs.word_of, inputs.words(layer.get("seats", ()), "seats")))
        if players > len(PAWN_COLOURS) or named - set(PAWN_COLOURS):
            raise InputError(f"Express has pawns of only four colours; seat up to four of {', '.join(PAWN_COLOURS)}")
        return super().read_parts(layer, players) | {"dice": _read_dice(layer.get("dice", []))}

    def check(self) -> None:
        faces = {face for die in self.dice for face in die}
        if not faces & {"wild", *(PAWN_COLOURS if "slide" in faces else self.seats)}:
            raise InputError("no pawn can reach Home with these dice; add a wild or a seat's colour to one")

    def parts_as_layer(self) -> Layer:
        return {"dice": [list(die) for die in self.dice]}


def _read_dice(data: Any) -> tuple[tuple[str, ...], ...]:
    if not isinstance(data, list) or not 1 <= len(data) <= MAX_DICE:
        raise InputError(f"dice is {quoted(data)}; give a list of 1 to {MAX_DICE} dice, each a list of faces")
    dice = tuple(tuple(inputs.choice(face, "face", FACES) for face in inputs.words(die, "a die")) for die in data)
    if not all(1 <= len(die) <= MAX_FACES for die in dice):
        raise InputError(f"a die has too few or too many faces; give each 1 to {MAX_FACES}")
    return dice
