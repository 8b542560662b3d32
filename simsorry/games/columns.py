"""The columns of the table of moves: their types, and what each holds. Each kind of game fills those that it has."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal, NamedTuple

from simsorry import inputs
from simsorry.core.records import MAX_SEATS
from simsorry.errors import InputError, unknown
from simsorry.kinds.board import BONUS_STEPS, NAMES, TURN_ACTIONS
from simsorry.kinds.registry import KINDS

# A small game has the same cards under all of its rules, and a move's action is the name of its card.
_FIXED_CARDS = [names for kind in KINDS.values() if isinstance(names := vars(kind.ruleset).get("card_names"), tuple)]
ACTION_NAMES = tuple(dict.fromkeys(chain(NAMES, *_FIXED_CARDS)))
# The start of a turn and a forfeit are never chosen, and the offer of a bonus counts as that of a move forward.
_CHOICES = [name for name in ACTION_NAMES if name not in (*TURN_ACTIONS.values(), "forfeit", *BONUS_STEPS)]


class Column(NamedTuple):
    type: Literal["int64", "int32", "float64", "bool", "text", "list"]
    holds: str  # This describes the column to the user.
    is_of_game: bool = False  # This is true if the value is the same in all rows of a game.


COLUMNS = {
    "game": Column("int64", "the game's number, as replay takes it", True),
    "step": Column("int32", "the row within its game, from 0"),
    "turn": Column("int32", "the turn of the table, from 1"),
    "own_turn": Column("int32", "the mover's own turn, from 1"),
    "go": Column(
        "int32", "the row within its turn, from 0; other steps than the card, and cards that draw again, make more"
    ),
    "moves_made": Column("int32", "the mover's earlier rows in which a pawn moved"),
    "seat": Column("int32", "the mover's seat, from 0"),
    "colour": Column("text", "the mover's colour"),
    "strategy": Column("text", "the mover's strategy"),
    "card": Column("text", "such as '7' or 'sorry'; empty in a step that has none; without a board, the face or move"),
    "action": Column("text", f"{', '.join(NAMES)}; without a board, the same as card"),
    "options": Column("int32", "how many there were; 1 is forced"),
    "started": Column("bool", "a pawn of the mover left Start, by a start, a count or an effect"),
    **{f"could_{name}": Column("bool", "some option was of that kind") for name in (*_CHOICES, "bump")},
    "bumped": Column("int32", "opposing pawns sent to Start"),
    "bumped_own": Column("int32", "own pawns sent to Start"),
    "slid": Column("bool", "a pawn slid"),
    "reached_home": Column("int32", "pawns brought Home"),
    **dict.fromkeys(
        ("in_start", "on_track", "in_safety", "at_home"), Column("int32", "the mover's pawns there before the move")
    ),
    "to_go": Column("int32", "the pawns that the mover has still to bring Home, or with pawns_to_win still needs"),
    **dict.fromkeys(("has_ice", "has_fire"), Column("bool", "a pawn of the mover has that token before the move")),
    "has_shield": Column("bool", "the mover has a shield before the move"),
    "moved": Column("bool", "a pawn moved, by the move itself or by its effects"),
    "effects": Column("int32", "the move's effects that did something"),
    "special_square": Column("int32", "the offset of the first special square that the move set off, or -1"),
    "distance": Column("int32", "the steps that the mover's side has to go"),
    "lead": Column("int32", "the best other side's steps to go, less that"),
    "rank": Column("int32", "1 plus the number of sides with fewer steps to go"),
    **dict.fromkeys(("pawns", "pawns_after"), Column("list", "every pawn's steps to Home, seat by seat")),
    "game_turns": Column("int32", "the game's length in turns", True),
    "minutes": Column("float64", "the game's length in minutes, at the --pace", True),
    "winner": Column("int32", "the winner's seat; null if unfinished", True),
    "mover_wins": Column("bool", "the mover's side went on to win; null if unfinished"),
    **{f"home_{seat}": Column("int32", "that seat's pawns Home at the end", True) for seat in range(MAX_SEATS)},
    **{
        f"place_{seat}": Column("int32", "with places, where that seat finished; null if that is open", True)
        for seat in range(MAX_SEATS)
    },
}


def read_columns(names: Iterable[str] | str | None) -> list[str]:
    """Checks the names of the columns that a user asks for. None stands for all of them."""
    if names is None:
        return list(COLUMNS)
    chosen = list(dict.fromkeys(map(inputs.word_of, inputs.words(names, "columns"))))
    for name in chosen:
        if name not in COLUMNS:
            raise unknown("column", name, COLUMNS)
    if not chosen:
        raise InputError("no column is named; name some, such as turn,card,action")
    return chosen
