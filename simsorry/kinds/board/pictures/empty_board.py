"""The drawing of a board without pawns. Plots, reports and the printed kit all use this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from matplotlib.patches import Circle, Polygon, Rectangle

from simsorry.core.seats import COLOURS, SEAT_COLOURS
from simsorry.kinds.board.pictures.in_text import lettered_squares, marked_squares, slide_squares
from simsorry.kinds.board.pictures.layout import Layout, layout_of
from simsorry.kinds.board.pictures.pawn_places import LABELLED_FROM
from simsorry.kinds.board.pictures.shapes import has_round_cells
from simsorry.kinds.board.settings.ruleset import BoardRules

MARKS: dict[str, dict[str, Any]] = {
    name: {"marker": marker, "markerfacecolor": fill, "markeredgecolor": edge, "linestyle": ""}
    for name, marker, fill, edge in (
        ("safe square", "P", "#555555", "white"),
        ("fire square", "*", "white", "#d55e00"),
        ("fire", "*", "#ff9a1f", "black"),
        ("ice", "D", "#c8f0ff", "black"),
    )
}
_LEGIBLE = 3.2  # Text that would be smaller than so many points is left out.


@dataclass(frozen=True)
class Heat:
    """The values that a heat map shades the squares by."""

    track: Sequence[float]
    safety: Mapping[str, Sequence[float]]  # It has the values of the Safety Zone of each colour that plays.
    most: float  # This value gets the darkest shade.
    unit: str


def xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag


def _ink_of(side: int) -> str:
    return SEAT_COLOURS[COLOURS[side]] if side < len(COLOURS) else "#777777"


def _tint(ink: str, strength: float = 0.3) -> np.ndarray:
    return 1 - strength * (1 - np.array(to_rgb(ink)))


@dataclass(frozen=True)
class Painter:
    """Draws the parts of one board on matplotlib's axes."""

    ax: Any
    rules: BoardRules
    inches: float | None  # The board will be about this wide. With None, it is printed at the size of real pawns.
    heat: Heat | None = None

    @property
    def layout(self) -> Layout:
        return layout_of(self.rules.board, self.rules.pawns)

    @property
    def points(self) -> float:
        """Gives the side of a square in points, by which all text and lines are sized."""
        low, high = self.layout.corners
        return min(self.inches * 72 / max(*xy(high - low)), 45) if self.inches else 65

    def text(self, place: complex, words: str, size: float, layer: float = 4, **look: Any) -> None:
        """Writes text whose height is `size` squares."""
        if size * self.points >= _LEGIBLE:
            look = {"ha": "center", "va": "center", "color": "#333333"} | look
            self.ax.text(*xy(place), words, fontsize=size * self.points, zorder=layer, **look)

    def mark(self, name: str, place: complex, size: float, layer: float = 7) -> None:
        self.ax.plot(*xy(place), markersize=size * self.points, markeredgewidth=0.6, zorder=layer, **MARKS[name])

    def _line(self, places: Sequence[complex], ink: Any, width: float, layer: float) -> None:
        look = {"solid_capstyle": "round", "solid_joinstyle": "round", "zorder": layer}
        self.ax.plot(np.real(places), np.imag(places), color=ink, linewidth=width * self.points, **look)

    def _square(self, place: complex, label: str, fill: Any, edge: str, landings: float | None) -> None:
        """Draws one square. On a heat map every fill is data, so only the outline tells whose square it is."""
        shade = 0.0
        if self.heat:
            shade = (landings or 0) / max(self.heat.most, 1e-9)
            fill = "white" if landings is None else colormaps["Blues"](shade)
        look = {"facecolor": fill, "edgecolor": edge, "linewidth": self.points / 45, "zorder": 2}
        words: dict[str, Any] = {"color": "white" if shade > 0.6 else "#333333", "va": "top"}
        size = 0.27 if self.inches else 0.17
        if has_round_cells(self.rules.board):
            self.ax.add_patch(Circle(xy(place), 0.45, **look))
            self.text(place - 0.38j, label, size * 0.9, **words)
        else:
            self.ax.add_patch(Rectangle(xy(place - 0.5 - 0.5j), 1, 1, **look))
            self.text(place - 0.45 - 0.44j, label, size, ha="left", **words)

    def _area(self, place: complex, radius: float, label: str, ink: str, has_pawns: bool) -> None:
        fill = "white" if self.heat else _tint(ink)
        self.ax.add_patch(
            Circle(xy(place), radius, facecolor=fill, edgecolor=ink, linewidth=self.points / 14, zorder=2)
        )
        if not has_pawns:
            self.text(place, label, min(max(0.3 * radius, 0.26), 0.5), weight="bold")
        elif radius >= LABELLED_FROM:
            self.text(place - (radius - 0.22) * 1j, label.split()[-1], 0.24)

    def _quarter(self, colour: int, has_pawns: bool) -> None:
        """Draws a colour's Start, Safety Zone and Home, each joined to its square of the track."""
        board, own, name, ink = self.rules.board, self.layout.quarters[colour], COLOURS[colour], _ink_of(colour)
        entry, turn_off = (self.layout.track[board.square(colour, at)] for at in (board.entry_progress, 0))
        self._line([own.start, entry], ink, 0.3, 1)
        self._line([turn_off, *own.lane, *([] if own.home is None else [own.home])], ink, 0.3, 1)
        self._area(own.start, self.layout.start_radius, f"{name}\nStart", ink, has_pawns)
        landings = self.heat.safety.get(name) if self.heat else None
        for at, place in enumerate(own.lane):
            self._square(place, f"z{at + 1}", _tint(ink), ink, landings[at] if landings else None)
        if own.home is not None:
            self._area(own.home, self.layout.home_radius, f"{name}\nHome", ink, has_pawns)

    def _track(self) -> None:
        board, track = self.rules.board, self.layout.track
        self.ax.add_patch(Polygon([*map(xy, track)], facecolor="white" if self.heat else "#f6f3ea", zorder=0))
        self._line([*track, track[0]], "#cfcabb", 0.3, 0.5)
        entries = {board.square(colour, board.entry_progress): colour for colour in range(len(self.layout.quarters))}
        for square, place in enumerate(track):
            fill = _tint(_ink_of(entries[square])) if square in entries else "white"
            self._square(place, str(square), fill, "#888888", self.heat.track[square] if self.heat else None)

    def _slides(self) -> None:
        """Draws each slide as a line from an arrowhead on its first square to a dot on its last."""
        for squares, side in slide_squares(self.rules):
            places, ink = [self.layout.track[square] + 0.08 + 0.14j for square in squares], _ink_of(side)
            heading = (places[1] - places[0]) / abs(places[1] - places[0])
            self._line(places, ink, 0.12, 3)
            head = [xy(places[0] + heading * corner) for corner in (0.34, -0.2 + 0.26j, -0.2 - 0.26j)]
            self.ax.add_patch(Polygon(head, facecolor=ink, edgecolor="none", zorder=3))
            self.ax.add_patch(Circle(xy(places[-1]), 0.2, facecolor=ink, edgecolor="none", zorder=3))

    def _special_squares(self) -> None:
        track = self.layout.track
        for name, squares in marked_squares(self.rules).items():
            for square in squares:
                self.mark(f"{name} square", track[square] + 0.25 + (-0.25j if name == "fire" else 0.27j), 0.4, 4.4)
        for letter, special in lettered_squares(self.rules).items():
            for square in self.rules.board.squares_at((special.at,)):
                place = track[square] - 0.17 + 0.19j
                self.ax.add_patch(Circle(xy(place), 0.26, facecolor="#333333", edgecolor="white", zorder=4.4))
                self.text(place + 0.02j, letter, 0.32, 4.5, color="white", weight="bold")

    def board(self, has_pawns: bool = False) -> None:
        """Draws the whole board. With `has_pawns`, the middle of each Start and Home is left free for them."""
        self._track()
        for colour in range(len(self.layout.quarters)):
            self._quarter(colour, has_pawns)
        self._slides()
        self._special_squares()
        low, high = self.layout.corners
        self.ax.set(xlim=(low.real, high.real), ylim=(high.imag, low.imag), aspect="equal")
        self.ax.axis("off")
