"""Where the pawns and the tokens of a board game stand, in plain Python numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from simsorry.core.game_kind import Record
from simsorry.core.records import NOBODY
from simsorry.kinds.board.settings.cards import TOKENS


class Position(NamedTuple):
    pawns: Sequence[Sequence[int]]  # For each seat, this holds the progress of each of its pawns.
    ice: int = NOBODY  # A token is kept as the number of the pawn that has it, counted through all the seats.
    fire: int = NOBODY

    @classmethod
    def of(cls, record: Record) -> "Position":
        """Gives the position in a game, or the position after an option."""
        tokens = [int(record[token]) for token in TOKENS if token in (record.dtype.names or ())]
        return cls(record["pawns"].tolist(), *tokens)

    def tokens_of(self, seat: int, pawn: int) -> str:
        """Gives the letters that follow a pawn in a position's text: f if it has the fire, and i if it has the ice."""
        number = seat * len(self.pawns[0]) + pawn
        return "".join(letter for letter, carrier in (("f", self.fire), ("i", self.ice)) if carrier == number)
