"""The board, and the route that each colour takes round it.

A pawn's *progress* counts along its own route: 0 is Start, 1 is the square after its turn-off, and `track` is the
turn-off itself. The Safety Zone follows, and then `home`.
"""

from dataclasses import asdict, dataclass, fields
from itertools import pairwise
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError
from simsorry.kinds.board.settings.effects import Effect, effects_as_layer, read_effects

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
class SpecialSquare:
    """A square with effects. Every side has it, at the offset `at`, and `riders` says for whom it works."""

    at: int
    riders: str
    effects: tuple[Effect, ...]


SQUARE_KEYS = tuple(field.name for field in fields(SpecialSquare))


def _is_for(riders: str, colour: int, side: int) -> bool:
    """Says whether a slide or a special square that is on this side, and has these `riders`, works for the colour."""
    return riders in ("all", "owner" if side == colour else "others")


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
    squares: tuple[SpecialSquare, ...] = ()  # They keep the order of the rules file, by which `--set` numbers them.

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

    @property
    def is_a_cross(self) -> bool:
        """Whether it has Ludo's shape: four arms, each with a Safety Zone down its middle from its tip.

        With a Safety Zone of under 3 squares no Start fits between the arms, and over 7 are too wide for a terminal.
        """
        has_arms = (self.sides, self.turn_off, self.side_length) == (4, 0, 2 * self.safety + 3)
        return has_arms and 3 <= self.safety <= 7 and 0 < self.entry <= self.safety and not self.home_row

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
            if _is_for(slide.riders if riders == "board" else riders, colour, side)
        }

    def special_squares_for(self, colour: int) -> dict[int, int]:
        """Gives the index in `squares` of each special square that works for the colour, by the square's progress."""
        return {
            self.progress(colour, side * self.side_length + square.at): index
            for side in range(self.sides)
            for index, square in enumerate(self.squares)
            if square.effects and _is_for(square.riders, colour, side)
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


def _special_squares(value: Any, side_length: int) -> tuple[SpecialSquare, ...]:
    example = "{ at = 7, effects = [{ warp = 30 }] }"
    if inputs.is_nothing(value):
        return ()
    if not isinstance(value, list):
        raise InputError(f"board.squares is not a list; write it like [{example}]")
    squares: dict[int, SpecialSquare] = {}
    for number, data in enumerate(value, 1):
        key, data = f"board.squares.{number}", inputs.only_keys(data, "square key", SQUARE_KEYS)
        for lacking in sorted({"at", "effects"} - data.keys()):
            raise InputError(f"{key} has no {lacking}; write it like {example}")
        at = inputs.whole(data["at"], f"{key}.at, which counts from each side's corner,", 0, side_length - 1)
        if at in squares:
            raise InputError(f"board.squares has two squares at {at}; move one, or put all the effects in one list")
        riders = inputs.choice(data.get("riders", "all"), "riders", RIDERS)
        squares[at] = SpecialSquare(at, riders, read_effects(data["effects"], f"{key}.effects", "square"))
    return tuple(squares.values())


def board_as_layer(board: Board) -> dict[str, Any]:
    plain = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(board).items()}
    squares = [vars(each) | {"effects": effects_as_layer(each.effects, "square")} for each in board.squares]
    return plain | {"squares": squares}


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
        _special_squares(data.get("squares"), length),
    )
