"""Where each colour's Start, Safety Zone and Home lie beside the track in a drawing.

A place is a complex number here, whose parts are a distance across and a distance down, in squares. Several
arrangements are tried, the most familiar first, and the first in which nothing overlaps is taken. The last ones lie
outside the track, where there is always room, so every board is drawn in one piece.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from simsorry.core.seats import COLOURS
from simsorry.kinds.board.pictures.shapes import has_round_cells, is_polygon, private_spots_of_a_cross, ring
from simsorry.kinds.board.settings.board import START, Board

_CELL = 0.44  # A square needs a circle of this radius to itself.
_STRETCHES = (1, 1.15, 1.3, 1.5)  # Round squares may lie this far apart, to make more room inside the track.


@dataclass(frozen=True)
class Quarter:
    """The places that belong to one colour."""

    start: complex
    lane: list[complex]  # These are the squares of its Safety Zone, from the track inwards.
    home: complex | None  # There is none if the lane itself is Home.


@dataclass(frozen=True)
class Layout:
    """The places of a whole board, with a quarter for every colour that has a side, whether it plays or not."""

    board: Board
    track: list[complex]
    quarters: list[Quarter]
    start_radius: float  # Start and Home are circles.
    home_radius: float

    def radius_at(self, progress: int) -> float:
        """Gives the radius of Start or of Home, or 0 for any other progress."""
        return {START: self.start_radius, self.board.home: self.home_radius}.get(progress, 0)

    def route(self, colour: int) -> list[complex]:
        """Gives the place of a pawn of this colour at each progress."""
        own, board = self.quarters[colour], self.board
        track = [self.track[board.square(colour, progress)] for progress in range(1, board.track + 1)]
        return [own.start, *track, *own.lane, *([] if own.home is None else [own.home])]

    def circles(self) -> tuple[np.ndarray, np.ndarray]:
        """Gives the centre of every square and area, and the radius that each takes up."""
        squares = [*self.track, *(place for own in self.quarters for place in own.lane)]
        starts, homes = (
            [own.start for own in self.quarters],
            [own.home for own in self.quarters if own.home is not None],
        )
        radii = np.repeat([_CELL, self.start_radius, self.home_radius], [len(squares), len(starts), len(homes)])
        return np.array([*squares, *starts, *homes]), radii

    @property
    def has_overlaps(self) -> bool:
        centres, radii = self.circles()
        room = abs(centres[:, None] - centres) - radii[:, None] - radii
        return bool((np.triu(room, 1) < -1e-6).any())

    @property
    def corners(self) -> tuple[complex, complex]:
        """Gives the top left and the bottom right corner of the drawing."""
        centres, radii = self.circles()
        low, high = centres - (radii + 0.16) * (1 + 1j), centres + (radii + 0.16) * (1 + 1j)
        return complex(low.real.min(), low.imag.min()), complex(high.real.max(), high.imag.max())


def _unit(place: complex) -> complex:
    return place / abs(place)


def _along(track: list[complex], square: int) -> complex:
    return _unit(track[(square + 1) % len(track)] - track[square - 1])


def _heading(board: Board, track: list[complex], square: int, way: str) -> complex:
    """Gives the direction in which a lane leaves the track at this square."""
    if way == "beside the last side":
        corner = square - square % board.side_length
        return _unit(track[corner - 1] - track[corner])
    if way == "to the middle":
        return _unit(complex(np.mean(track)) - track[square])
    return _along(track, square) * (1j if way == "inward" else -1j)


def _clear_of(track: list[complex], origin: complex, heading: complex, radius: float) -> float:
    """Gives how far from `origin` a circle must go in this direction before it is clear of the track."""
    depths = np.arange(radius + 0.5, radius + 4, 0.05)
    nearest = abs((origin + depths * heading)[:, None] - np.array(track)).min(axis=1)
    return float(depths[np.argmax(nearest >= radius + _CELL)])


def _quarter(board: Board, track: list[complex], colour: int, radius: float, way: str, start: complex) -> Quarter:
    """Lays out one colour's places, with its lane heading that `way`.

    The real part of `start` moves Start along the track. Its imaginary part is 1 for inside, or -1 for outside.
    """
    turn_off, entry = board.square(colour, 0), board.square(colour, board.entry_progress)
    heading, step = _heading(board, track, turn_off, way), 0.9 if has_round_cells(board) else 1
    first = _clear_of(track, track[turn_off], heading, 0.5)
    lane = [track[turn_off] + heading * (first + step * at) for at in range(board.safety)]
    if lane:
        home = lane[-1] + heading * (radius + 0.45)
    else:
        home = track[turn_off] + heading * _clear_of(track, track[turn_off], heading, radius)
    beside, across = track[entry] + start.real * _along(track, entry), start.imag * 1j * _along(track, entry)
    return Quarter(beside + across * _clear_of(track, beside, across, radius), lane, None if board.home_row else home)


def _arrangements(board: Board, radius: float) -> Iterator[Layout]:
    plain = [complex(*spot) for spot in ring(board)]
    inside = ["inward", *(["beside the last side", "to the middle"] if is_polygon(board) else [])]
    stretches = _STRETCHES if has_round_cells(board) else (1,)
    shifts = (0, 0.4, 0.8, -0.8, 1.2)
    tries = [*product(stretches, (1j, -1j), inside, shifts), *product((*_STRETCHES, 2, 4), (1j, -1j), ["out"], shifts)]
    for stretch, side, way, shift in tries:
        track = [place * stretch for place in plain]
        colours = range(min(board.sides, len(COLOURS)))
        quarters = [_quarter(board, track, colour, radius, way, side + shift) for colour in colours]
        inner = [place for own in quarters for place in (*own.lane, own.home) if place is not None and way != "out"]
        inner += [own.start for own in quarters if side == 1j]
        if all(_is_inside(track, place) for place in inner):
            yield Layout(board, track, quarters, radius, radius)


def _is_inside(track: list[complex], place: complex) -> bool:
    here = np.array(track)
    return bool((((place - here) * np.conj(np.roll(here, -1) - here)).imag > 0).all())


def _as_a_cross(board: Board) -> Layout:
    """Each Start fills a corner between two arms, and the four Homes share the three by three squares in the middle."""
    arm, quarters = board.safety + 1, []
    middle = (arm + 1) * (1 + 1j)
    for colour in range(board.sides):
        lane, turn = [complex(*spot) for spot in private_spots_of_a_cross(board, colour)[1:-1]], 1j**colour
        quarters.append(Quarter(middle - (arm + 3) / 2 * (1 + 1j) * turn, lane, middle - 0.88 * turn))
    return Layout(board, [complex(*spot) for spot in ring(board)], quarters, min(arm / 2 - 0.7, 2.4), 0.62)


@lru_cache(16)
def layout_of(board: Board, pawns: int) -> Layout:
    """Lays out a board whose Start and Home each have room for so many pawns."""
    if board.is_a_cross:
        return _as_a_cross(board)
    radius = 0.7 if pawns == 1 else 1.15 if pawns <= 4 else 1.45
    for layout in _arrangements(board, radius):
        if not layout.has_overlaps:
            break
    return layout
