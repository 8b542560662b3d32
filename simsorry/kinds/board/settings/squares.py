"""Reading and writing the text for where a pawn stands, such as "S", "14", "z2" or "blue.entry+3"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, quoted
from simsorry.kinds.board.settings.board import START, Board

if TYPE_CHECKING:
    from simsorry.kinds.board.settings.ruleset import BoardRules

_LANDMARK = r"(?P<side>[a-z]+)\.(?P<mark>entry|turn[_-]?off|corner)(?P<shift>[+-][0-9]{1,3})?"
_PAWN = re.compile(rf"(?P<where>s|start|h|home|z?[0-9]{{1,3}}|{_LANDMARK})(?P<tokens>fi|if|f|i|)")


def _landmark(board: Board, found: re.Match[str]) -> int:
    side = COLOURS.index(inputs.choice(found["side"], "side", COLOURS[: board.sides]))
    offset = {"entry": board.entry, "corner": 0}.get(found["mark"], board.turn_off)
    return (side * board.side_length + offset + int(found["shift"] or 0)) % board.track


def _progress(board: Board, colour: int, found: re.Match[str]) -> int | None:
    where = found["where"]
    if found["mark"]:
        return board.progress(colour, _landmark(board, found))
    if where[0] in "sh":
        return START if where[0] == "s" else board.home
    if where[0] == "z":
        return board.track + int(where[1:]) if 1 <= int(where[1:]) <= board.safety else None
    return board.progress(colour, int(where)) if int(where) < board.track else None


def read_pawn(board: Board, colour: int, word: str) -> tuple[int, str]:
    """Reads one pawn of a position, such as "14f", and gives its progress and the letters of its tokens."""
    if (found := _PAWN.fullmatch(word)) and (progress := _progress(board, colour, found)) is not None:
        if progress > board.farthest:
            raise InputError(f"with board.home_row there is no H; name a square of the row, z1 to z{board.safety}")
        return progress, found["tokens"]
    zone = f", z1 to z{board.safety}" if board.safety else ""
    home = "" if board.home_row else ", H"
    raise InputError(
        f"{quoted(word)} is not on this board; use S, 0 to {board.track - 1}{zone}{home} or the like of blue.entry+3"
    )


def square_text(board: Board, colour: int, progress: int) -> str:
    if progress in (START, board.home):
        return "S" if progress == START else "H"
    return f"z{progress - board.track}" if progress > board.track else str(board.square(colour, progress))


def square_in_words(text: str) -> str:
    """Spells out the two letters of `square_text` that a sentence would not use."""
    return {"S": "Start", "H": "Home"}.get(text, text)


def has_room(rules: "BoardRules", progress: int, colours: list[int]) -> bool:
    """Says whether play can bring pawns of these colours together. `progress` is that of the first of them."""
    board = rules.board
    if not rules.stacking or progress >= board.goal:
        return len(colours) == 1
    is_safe = progress <= board.track and board.square(colours[0], progress) % board.side_length in board.safe
    if rules.share_safe and is_safe:
        return True
    return len(set(colours)) == 1 and (len(colours) <= 2 or rules.stacks != "blockade")


def check_room(rules: "BoardRules", pawns: Mapping[int, Iterable[int]]) -> None:
    """Refuses a position with more pawns on a square than the rules allow. `pawns` has each colour's progresses."""
    board, taken = rules.board, defaultdict[str, list[tuple[int, int]]](list)
    for colour, own in pawns.items():
        for progress in (progress for progress in own if START < progress < board.home):
            where = f"{COLOURS[colour]}'s " if progress > board.track else "square "
            taken[where + square_text(board, colour, progress)].append((colour, progress))
    for square, found in taken.items():
        colours = [colour for colour, _ in found]
        if not has_room(rules, found[0][1], colours):
            names = " and ".join(dict.fromkeys(COLOURS[colour] for colour in colours))
            is_a_full_blockade = rules.stacks == "blockade" and len(set(colours)) == 1
            why = ", and a blockade holds only two" if is_a_full_blockade else ""
            raise InputError(f"{len(colours)} pawns share {square}, of {names}{why}; move one")
