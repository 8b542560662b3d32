"""Finds the pawn that an option is about, for the words and the pictures of a move."""

from simsorry.core.game_kind import Record
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_text


def colour_and_square(rules: BoardRules, game: Record, option: Record) -> tuple[str, str]:
    """Gives the colour of the option's first pawn, and the square on which it stands before the move."""
    seat, pawn = divmod(int(option["a"]["pawn"]), rules.pawns)
    return rules.seats[seat], square_text(rules.board, rules.colours[seat], int(game["pawns"][seat, pawn]))
