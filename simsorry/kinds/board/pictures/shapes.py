"""Where a board's squares lie in a picture: on a grid if it has two or four sides, and otherwise on a polygon."""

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


def _rectangle(board: Board, widest: int = 1000) -> list[tuple[int, int]]:
    half = -(-board.track // 2)
    width = min(-(-half // 2), widest - 1)
    height = half - width
    spots = [(x, 0) for x in range(width)] + [(width, y) for y in range(height)]
    return (spots + [(width - x, height - y) for x, y in spots])[: board.track]


def ring(board: Board) -> list[Spot]:
    """Gives the spot of each track square, clockwise from the left end of the top side and one unit apart."""
    if not is_polygon(board):
        return list(_rectangle(board))
    headings = np.exp(2j * math.pi * (np.arange(board.track - 1) // board.side_length) / board.sides)
    return [(round(spot.real, 9), round(spot.imag, 9)) for spot in np.append(0, headings.cumsum()).tolist()]


def has_round_cells(board: Board) -> bool:
    """Says whether squares are drawn as circles. They are if some run on a slant, where boxes would overlap.

    That happens on a polygon, and where the way Home begins at a corner.
    """
    width = -(-board.track // 4)
    return is_polygon(board) or board.turn_off in (0, width)


def in_characters(board: Board) -> list[tuple[int, int]]:
    """Gives the column and the line of each track square in a terminal.

    On a polygon's slanting sides each square takes one line, and the picture is squeezed to fit the terminal's width.
    """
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

    It gives None unless the track is rectangular and every Start, Safety Zone and Home fits inside it.
    """
    board, spots = rules.board, _rectangle(rules.board)
    if has_round_cells(board) or spots != _rectangle(board, _TERMINAL_COLUMNS):
        return None
    private = [_private_spots(board, spots, colour) for colour in rules.colours]
    inner, (right, bottom) = [spot for own in private for spot in own], np.max(spots, axis=0)
    if len(set(inner)) < len(inner) or not all(0 < x < right and 0 < y < bottom for x, y in inner):
        return None
    routes = [
        [own[0], *(spots[board.square(colour, progress)] for progress in range(1, board.track + 1)), *own[1:]]
        for colour, own in zip(rules.colours, private, strict=True)
    ]
    return [[(CELL * x, y) for x, y in route] for route in routes]
