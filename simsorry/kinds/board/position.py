"""A position of a board game in plain Python numbers: the pawns, the tokens, the shields and the turns to lose."""

from collections.abc import Sequence
from typing import NamedTuple

from simsorry.core.game_kind import Record
from simsorry.core.records import NOBODY


class Position(NamedTuple):
    pawns: Sequence[Sequence[int]]  # For each seat, this holds the progress of each of its pawns.
    ice: int = NOBODY  # A token is kept as the number of the pawn that has it, counted through all the seats.
    fire: int = NOBODY
    shields: int = 0  # This has a bit for each seat that has a shield.
    skips: int = 0  # This has a bit for each seat that will lose its next turn.

    @classmethod
    def of(cls, record: Record) -> "Position":
        """Gives the position in a game, or the position after an option."""
        beside = {name: int(record[name]) for name in cls._fields[1:] if name in (record.dtype.names or ())}
        return cls(record["pawns"].tolist(), **beside)

    def seats_with(self, mark: str) -> list[int]:
        """Lists the seats that have the mark "shield" or the mark "skip"."""
        bits = self.shields if mark == "shield" else self.skips
        return [seat for seat in range(len(self.pawns)) if bits >> seat & 1]

    def tokens_of(self, seat: int, pawn: int) -> str:
        """Gives the letters that follow a pawn in a position's text: f if it has the fire, and i if it has the ice."""
        number = seat * len(self.pawns[0]) + pawn
        return "".join(letter for letter, carrier in (("f", self.fire), ("i", self.ice)) if carrier == number)
