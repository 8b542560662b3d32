"""Where a board's squares lie in a picture: on a grid if it has two or four sides, and otherwise on a polygon."""

import math
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from simsorry.kinds.board.settings.board import Board
from simsorry.kinds.board.settings.ruleset import BoardRules

Spot = tuple[float, float]  # A spot is a distance across and a distance down, both measured in squares.
CELL = 4  # In a terminal, a square is this many characters wide.
_TERMINAL_COLUMNS = 19
_NEAREST = 0.8  # The centres of two round cells must be at least this far apart.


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
    return is_polygon(board) or (board.sides == 4 and board.turn_off == 0)


def _inward(spots: list[Spot], square: int) -> np.ndarray:
    along = np.subtract(spots[(square + 1) % len(spots)], spots[square - 1])
    return np.array([-along[1], along[0]]) / np.hypot(*along)


def _private(board: Board, colour: int) -> list[Spot]:
    """Gives the spots of a colour's Start, Safety Zone and Home, in that order, as they would lie beside the track."""
    spots, entry, turn_off = ring(board), board.square(colour, board.entry_progress), board.square(colour, 0)
    depths = np.arange(1.0, board.farthest - board.track + 1)
    if has_round_cells(board):
        # From a corner the first square lies further in, so that it is clear of both sides.
        first = 1 / math.cos(math.pi / board.sides) if board.turn_off == 0 else 1
        start = spots[entry] - 1.1 * _inward(spots, entry)
        depths = first + 0.88 * (depths - 1)
    else:
        start = spots[entry] + _inward(spots, entry)
    return [(x, y) for x, y in (start, *(spots[turn_off] + _inward(spots, turn_off) * depth for depth in depths))]


@lru_cache(16)  # `play` draws the same board after every move.
def layout_of(rules: BoardRules) -> list[list[Spot]]:
    """Gives, for each seat, the spot at which a pawn with each progress is drawn.

    Start, the Safety Zone and Home lie beside the track if there is room, and otherwise in a line below it.
    """
    board, spots = rules.board, ring(rules.board)
    private = [_private(board, colour) for colour in rules.colours]
    # With round cells Start lies outside the track, so it need not fit inside.
    inner = [spot for own in private for spot in (own[1:] if has_round_cells(board) else own)]
    nearest = _NEAREST if has_round_cells(board) else 1
    is_inside = all(
        np.dot(_inward(spots, at), np.subtract(spot, spots[at])) > 0 for spot in inner for at in range(len(spots))
    )
    if not is_inside or any(math.dist(one, two) < nearest - 1e-6 for one, two in combinations([*spots, *inner], 2)):
        left = np.mean(spots, axis=0)[0] - len(private[0]) / 2 if is_polygon(board) else 0
        bottom = max(y for _, y in spots)
        private = [[(left + x, bottom + 2 + seat) for x in range(len(own))] for seat, own in enumerate(private)]
    return [
        [own[0], *(spots[board.square(colour, progress)] for progress in range(1, board.track + 1)), *own[1:]]
        for colour, own in zip(rules.colours, private, strict=True)
    ]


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


def inner_characters(rules: BoardRules) -> list[list[tuple[int, int]]] | None:
    """Gives, for each seat and progress, the column and line at which a pawn is drawn in a terminal.

    It gives None unless the track is rectangular and every Start, Safety Zone and Home fits inside it.
    """
    board, layout = rules.board, layout_of(rules)
    spots = [[(round(CELL * x), round(y)) for x, y in own] for own in layout]
    track = in_characters(board)
    fits = not has_round_cells(board) and track == [(CELL * x, y) for x, y in ring(board)]
    return spots if fits and max(line for own in spots for _, line in own) <= max(line for _, line in track) else None
