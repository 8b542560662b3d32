"""Position text, to and from the numbers that the engine keeps.

On a board a position is each seat's pawns as progress. In Express it is, for each seat, how many pawns
of each colour it holds and then the colour of its Home.
"""

import re
from collections import Counter
from collections.abc import Sequence

from simsorry import inputs
from simsorry.errors import InputError, quoted
from simsorry.rules.board import COLOURS, START
from simsorry.rules.ruleset import Rules

Position = Sequence[Sequence[int]]
EXPRESS_PAWNS = 4
HOME_COLOUR = len(COLOURS)


def _groups(text: str) -> dict[str, tuple[str, list[str]]]:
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


def _read_pawns(rules: Rules, groups: dict[str, tuple[str, list[str]]]) -> Position:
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


def _read_holdings(rules: Rules, groups: dict[str, tuple[str, list[str]]]) -> Position:
    position = []
    for home, pawns in (groups[seat] for seat in rules.seats):
        held = [inputs.choice(word, "pawn colour", COLOURS) for word in pawns if word != "-"]
        position.append([*map(held.count, COLOURS), COLOURS.index(inputs.choice(home, "colour", COLOURS))])
    for colour, name in enumerate(COLOURS):
        if sum(seat[colour] for seat in position) > EXPRESS_PAWNS:
            raise InputError(f"the position has more than {EXPRESS_PAWNS} {name} pawns; remove some")
    return position


def implied_by(text: str, rules: Rules) -> dict[str, object]:
    """The seats and pawn count that a position stands for, where they differ from the rules."""
    groups = _groups(text)
    implied: dict[str, object] = {}
    if set(groups) != set(rules.seats):
        implied["seats"] = [colour for colour in COLOURS if colour in groups]
    counts = {len(pawns) for _, pawns in groups.values()}
    if not rules.dice and len(counts) > 1:
        raise InputError("the colours have unequal numbers of pawns; list every pawn, with S and H too")
    if not rules.dice and counts != {rules.pawns}:
        implied["pawns"] = counts.pop()
    return implied


def read_position(text: str, rules: Rules) -> tuple[Rules, Position]:
    """The rules with the position's own seats and pawn count, and the position."""
    rules = Rules.load(rules, **implied_by(text, rules))
    return rules, (_read_holdings if rules.dice else _read_pawns)(rules, _groups(text))


def place_text(rules: Rules, colour: int, progress: int) -> str:
    board = rules.board
    if progress in (START, board.home):
        return "S" if progress == START else "H"
    return f"z{progress - board.track}" if progress > board.track else str(board.square(colour, progress))


def _pawns_text(rules: Rules, colour: int, pawns: Sequence[int]) -> str:
    def order(progress: int) -> int:
        return rules.board.square(colour, progress) + 1 if START < progress <= rules.board.track else progress

    return f"{COLOURS[colour]}:" + ",".join(place_text(rules, colour, p) for p in sorted(map(int, pawns), key=order))


def _holdings_text(colour: int, held: Sequence[int]) -> str:
    home = "" if held[HOME_COLOUR] == colour else f"/{COLOURS[held[HOME_COLOUR]]}"
    pawns = ",".join(name for name, count in zip(COLOURS, held, strict=False) for _ in range(count))
    return f"{COLOURS[colour]}{home}:{pawns or '-'}"


def position_text(rules: Rules, position: Position) -> str:
    return " ".join(
        _holdings_text(colour, position[seat]) if rules.dice else _pawns_text(rules, colour, position[seat])
        for seat, colour in sorted(enumerate(rules._colours), key=lambda pair: pair[1])
    )
