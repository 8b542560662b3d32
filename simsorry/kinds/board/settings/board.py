"""The board, and the route that each colour takes round it.

A pawn's *progress* counts along its own route: 0 is Start, 1 is the square after its turn-off, and `track` is the
turn-off itself. The Safety Zone follows, and then `home`.
"""

from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError

RIDERS = ("others", "owner", "all", "none")
MAX_TRACK = 120
MAX_SAFETY = 30
START = 0


@dataclass(frozen=True)
class Slide:
    first: int
    last: int
    riders: str


@dataclass(frozen=True)
class Board:
    """The shape of a board, all of whose sides are alike. Its fields give squares as offsets from a side's corner."""

    sides: int
    side_length: int
    turn_off: int
    entry: int
    safety: int
    slides: tuple[Slide, ...]
    safe: tuple[int, ...] = ()  # A pawn on one of these squares cannot be bumped.
    fire: tuple[int, ...] = ()  # The pawn with the fire may jump to the next of these squares.
    home_row: bool = False  # If set, the Safety Zone is Home, with one pawn to a square, and none reaches `home`.
    jump_in_row: bool = True  # If set, a pawn may pass one that stands in the row for Home.

    @property
    def track(self) -> int:
        return self.sides * self.side_length

    @property
    def home(self) -> int:
        return self.track + self.safety + 1

    @property
    def goal(self) -> int:
        """The least progress at which a pawn counts as Home."""
        return self.track + 1 if self.home_row else self.home

    @property
    def farthest(self) -> int:
        """The highest progress that a pawn can have."""
        return self.home - 1 if self.home_row else self.home

    @property
    def entry_progress(self) -> int:
        return self.progress(0, self.entry)

    def square(self, colour: int, progress: int) -> int:
        return (colour * self.side_length + self.turn_off + progress) % self.track

    def progress(self, colour: int, square: int) -> int:
        return (square - self.square(colour, 1)) % self.track + 1

    def squares_at(self, offsets: tuple[int, ...]) -> list[int]:
        return [side * self.side_length + offset for side in range(self.sides) for offset in offsets]

    def distances(self) -> list[int]:
        """Gives the distance to Home from each progress. Start counts as two further away than the entry."""
        return [self.home - self.entry_progress + 2, *range(self.home - 1, -1, -1)]

    def rides(self, colour: int, riders: str) -> dict[int, int]:
        """Gives the length of each slide that the colour may ride, by the progress of the slide's first square.

        `riders` is the setting `slide_riders`, which says who may ride. With "board", each slide has its own rule.
        """
        return {
            self.progress(colour, side * self.side_length + slide.first): slide.last - slide.first
            for side in range(self.sides)
            for slide in self.slides
            if (slide.riders if riders == "board" else riders) in ("all", "owner" if side == colour else "others")
        }


def _slide(data: Any, side_length: int, entry: int) -> Slide:
    data = inputs.only_keys(data, "slide key", ("first", "last", "riders"))
    if "first" not in data or "last" not in data:
        raise InputError("a slide lacks an end; write it like { first = 1, last = 4 }")
    first, last = (inputs.whole(data[end], f"a slide's {end}", 0, MAX_TRACK) for end in ("first", "last"))
    if last <= first:
        raise InputError(f"slide {first}-{last} does not run forward; make last greater than first")
    if last >= side_length:
        raise InputError(f"slide {first}-{last} leaves its side of {side_length} squares; change board.slides")
    if first == entry:
        raise InputError(f"slide {first}-{last} begins on the entry; move it or board.entry")
    return Slide(first, last, inputs.choice(data.get("riders", "others"), "riders", RIDERS))


def _offsets(value: Any, key: str, side_length: int) -> tuple[int, ...]:
    given = [] if inputs.is_nothing(value) else inputs.words(value, f"board.{key}")
    return tuple(sorted({inputs.whole(each, f"an offset in board.{key}", 0, side_length - 1) for each in given}))


def read_board(data: Any) -> Board:
    data = inputs.only_keys(data, "board key", (field.name for field in fields(Board)))
    sides = inputs.whole(data["sides"], "board.sides", 2, MAX_TRACK // 2)
    length = inputs.whole(data["side_length"], "board.side_length", 2, MAX_TRACK // 2)
    if sides * length > MAX_TRACK:
        raise InputError(f"a track of {sides * length} squares is over the limit of {MAX_TRACK}; shorten the sides")
    turn_off, entry = (inputs.whole(data[key], f"board.{key}", 0, length - 1) for key in ("turn_off", "entry"))
    if not isinstance(data["slides"], list):
        raise InputError("board.slides is not a list; write it like [{ first = 1, last = 4 }]")
    slides = sorted((_slide(slide, length, entry) for slide in data["slides"]), key=lambda slide: slide.first)
    for one, two in pairwise(slides):
        if two.first <= one.last:
            raise InputError(f"slides {one.first}-{one.last} and {two.first}-{two.last} overlap; move one")
    safety = inputs.whole(data["safety"], "board.safety", 0, MAX_SAFETY)
    safe, fire = (_offsets(data.get(key), key, length) for key in ("safe", "fire"))
    return Board(
        sides,
        length,
        turn_off,
        entry,
        safety,
        tuple(slides),
        safe,
        fire,
        inputs.flag(data.get("home_row", False), "board.home_row"),
        inputs.flag(data.get("jump_in_row", True), "board.jump_in_row"),
    )
