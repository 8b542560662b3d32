"""Where a board's squares lie in a picture: on a grid, as a rectangle or a cross, or else on a polygon."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from simsorry.kinds.board.settings.board import Board
from simsorry.kinds.board.settings.ruleset import BoardRules

Spot = tuple[float, float]  # A spot is a distance across and a distance down, both measured in squares.
CELL = 4  # In a terminal, a square is this many characters wide.
_TERMINAL_COLUMNS = 19


def is_polygon(board: Board) -> bool:
    return board.sides not in (2, 4)


def _turned(board: Board, spots: list[tuple[int, int]], colour: int) -> list[tuple[int, int]]:
    """Turns spots of red's quarter of a cross into those of another colour's."""
    for _ in range(colour):
        spots = [(board.side_length + 1 - y, x) for x, y in spots]
    return spots


def _cross(board: Board) -> list[tuple[int, int]]:
    """A side goes from the tip of the left arm in along its upper edge, and out along the left edge of the next."""
    arm = board.safety + 1
    side = [(0, arm + 1), *((x, arm) for x in range(arm)), *((arm, y) for y in reversed(range(arm)))]
    return [spot for colour in range(board.sides) for spot in _turned(board, side, colour)]


def private_spots_of_a_cross(board: Board, colour: int) -> list[tuple[int, int]]:
    """Gives the spots of a colour's Start, which is beside its entry, and of its Safety Zone and Home."""
    arm = board.safety + 1
    return _turned(board, [(board.entry - 1, arm - 1), *((x, arm + 1) for x in range(1, arm + 1))], colour)


def _rectangle(board: Board, widest: int = 1000) -> list[tuple[int, int]]:
    half = -(-board.track // 2)
    width = min(-(-half // 2), widest - 1)
    height = half - width
    spots = [(x, 0) for x in range(width)] + [(width, y) for y in range(height)]
    return (spots + [(width - x, height - y) for x, y in spots])[: board.track]


def ring(board: Board) -> list[Spot]:
    """Gives the spot of each track square, clockwise from the left end of the top side and one unit apart."""
    if not is_polygon(board):
        return list(_cross(board) if board.is_a_cross else _rectangle(board))
    headings = np.exp(2j * math.pi * (np.arange(board.track - 1) // board.side_length) / board.sides)
    return [(round(spot.real, 9), round(spot.imag, 9)) for spot in np.append(0, headings.cumsum()).tolist()]


def has_round_cells(board: Board) -> bool:
    """Says whether squares are drawn as circles. They are if some run on a slant, where boxes would overlap.

    That happens on a polygon, and where the way Home begins at a corner.
    """
    width = -(-board.track // 4)
    return is_polygon(board) or (board.turn_off in (0, width) and not board.is_a_cross)


def in_characters(board: Board) -> list[tuple[int, int]]:
    """Gives the column and the line of each track square in a terminal.

    On a polygon's slanting sides each square takes one line, and the picture is squeezed to fit the terminal's width.
    """
    if board.is_a_cross:
        return [(CELL * x, y) for x, y in _cross(board)]
    if not is_polygon(board) or board.side_length > _TERMINAL_COLUMNS - 3:
        return [(CELL * x, y) for x, y in _rectangle(board, _TERMINAL_COLUMNS)]
    spots, half = ring(board), board.side_length / 2
    offsets = [x - half for x, _ in spots]
    widest = max(max(offsets) - half, 1e-9)
    bulge = min(CELL * widest, CELL * ((_TERMINAL_COLUMNS - 1) / 2 - half) + 2)

    def column(offset: float) -> int:
        size = abs(offset)
        across = CELL * min(size, half) + bulge * max(size - half, 0) / widest
        return round(math.copysign(across, offset) + CELL * half + bulge)

    lines = np.cumsum([0, *(np.sign(round(b[1] - a[1], 6)) for a, b in pairwise(spots))])
    return [(column(offset), int(line)) for offset, line in zip(offsets, lines, strict=True)]


def _private_spots(board: Board, spots: list[tuple[int, int]], colour: int) -> list[tuple[int, int]]:
    """Gives the spots of a colour's Start, Safety Zone and Home on a grid, each straight in from its track square."""

    def inward(square: int, depth: int) -> tuple[int, int]:
        across, down = np.sign(np.subtract(spots[(square + 1) % len(spots)], spots[square - 1])).tolist()
        return spots[square][0] - depth * down, spots[square][1] + depth * across

    lane = [inward(board.square(colour, 0), depth) for depth in range(1, board.farthest - board.track + 1)]
    return [inward(board.square(colour, board.entry_progress), 1), *lane]


@lru_cache(16)  # `play` draws the same board after every move.
def inner_characters(rules: BoardRules) -> list[list[tuple[int, int]]] | None:
    """Gives, for each seat and progress, the column and line at which a pawn is drawn in a terminal.

    It gives None unless the track lies on a grid and every Start, Safety Zone and Home fits inside the picture.
    """
    board = rules.board
    if board.is_a_cross:
        spots, private = _cross(board), [private_spots_of_a_cross(board, colour) for colour in rules.colours]
    elif has_round_cells(board) or (spots := _rectangle(board)) != _rectangle(board, _TERMINAL_COLUMNS):
        return None
    else:
        private = [_private_spots(board, spots, colour) for colour in rules.colours]
    inner, (right, bottom) = [spot for own in private for spot in own], np.max(spots, axis=0)
    fits = len(set(inner)) == len(inner) and all(0 < x < right and 0 < y < bottom for x, y in inner)
    if not (fits or board.is_a_cross):
        return None
    routes = [
        [own[0], *(spots[board.square(colour, progress)] for progress in range(1, board.track + 1)), *own[1:]]
        for colour, own in zip(rules.colours, private, strict=True)
    ]
    return [[(CELL * x, y) for x, y in route] for route in routes]
