"""A board position in text, to and from each pawn's progress."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from simsorry.errors import InputError, quoted
from simsorry.playing.kind import Position, Typed
from simsorry.rules.board import COLOURS, START
from simsorry.rules.ruleset import Rules


def _progress(rules: Rules, colour: int, word: str) -> int:
    board = rules.board
    if word in ("s", "start"):
        return START
    if word in ("h", "home"):
        return board.home
    if re.fullmatch(r"[0-9]{1,3}", word) and int(word) < board.track:
        return board.progress(colour, int(word))
    if re.fullmatch(r"z[0-9]{1,2}", word) and 1 <= int(word[1:]) <= board.safety:
        return board.track + int(word[1:])
    safety = f", z1 to z{board.safety}" if board.safety else ""
    raise InputError(f"{quoted(word)} is not on this board; use S, 0 to {board.track - 1}{safety} or H")


def read_pawns(rules: Rules, groups: Mapping[str, Typed]) -> Position:
    position, taken = [], Counter[str]()
    for name, colour in zip(rules.seats, rules._colours, strict=True):
        if groups[name][0] != name:
            raise InputError(f"{name}/{groups[name][0]} is Express notation; add --rules express")
        position.append([_progress(rules, colour, word) for word in groups[name][1]])
        for progress in position[-1]:
            if START < progress < rules.board.home:
                owner = f"{name}'s " if progress > rules.board.track else "square "
                taken[owner + place_text(rules, colour, progress)] += 1
    for place, count in taken.items():
        if count > 1:
            raise InputError(f"{count} pawns share {place}; move one")
    return position


def place_text(rules: Rules, colour: int, progress: int) -> str:
    board = rules.board
    if progress in (START, board.home):
        return "S" if progress == START else "H"
    return f"z{progress - board.track}" if progress > board.track else str(board.square(colour, progress))


def pawns_text(rules: Rules, colour: int, pawns: Sequence[int]) -> str:
    def order(progress: int) -> int:
        return rules.board.square(colour, progress) + 1 if START < progress <= rules.board.track else progress

    return f"{COLOURS[colour]}:" + ",".join(place_text(rules, colour, p) for p in sorted(map(int, pawns), key=order))
