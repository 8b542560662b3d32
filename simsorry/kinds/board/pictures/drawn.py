"""Drawings of the board with matplotlib: empty, with pawns, with a move, or as a heat map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle

from simsorry.core.game_kind import Record
from simsorry.core.records import NOBODY
from simsorry.core.seats import COLOURS, SEAT_COLOURS
from simsorry.kinds.board.engine.retelling import deeds_of
from simsorry.kinds.board.pictures.in_text import lettered_squares, marked_squares, marks_in_words, slide_squares
from simsorry.kinds.board.pictures.shapes import Spot, has_round_cells, layout_of, ring
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.rules.records import step_name
from simsorry.kinds.board.settings.board import START, Board
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_text
from simsorry.kinds.board.words.effects import effects_text

Axes = Any

_MARKS: dict[str, dict[str, Any]] = {
    name: {"marker": marker, "markerfacecolor": fill, "markeredgecolor": edge, "linestyle": ""}
    for name, marker, fill, edge in (
        ("safe square", "P", "#555555", "white"),
        ("fire square", "*", "white", "#d55e00"),
        ("fire", "*", "#ff9a1f", "black"),
        ("ice", "D", "#c8f0ff", "black"),
    )
}
_LETTER_BOX = {"boxstyle": "round,pad=0.15", "facecolor": "#444444", "edgecolor": "white", "linewidth": 0.4}
_ONLY_FOR = {"all": "", "owner": " (only for that side's colour)", "others": " (not for that side's colour)"}
_MOST_IN_A_KEY, _KEY_WIDTH = 8, 60


@dataclass(frozen=True)
class Heat:
    """The values that a heat map shades the squares by."""

    track: Sequence[float]
    safety: Mapping[str, Sequence[float]]  # It has the values of each colour's Safety Zone.
    most: float  # This value gets the darkest shade.
    unit: str


def _cell(ax: Axes, board: Board, spot: Spot, inset: float = 0, **look: Any) -> None:
    half = 0.5 - inset
    corner = (spot[0] - half, spot[1] - half)
    ax.add_patch(
        Circle(spot, half - 0.05, **look) if has_round_cells(board) else Rectangle(corner, 2 * half, 2 * half, **look)
    )


def _square(ax: Axes, board: Board, spot: Spot, label: str, fill: Any, size: float, ink: str = "#333333") -> None:
    _cell(ax, board, spot, facecolor=fill, edgecolor="#999999", linewidth=0.5)
    left, up, align = (0, 0.36, "center") if has_round_cells(board) else (0.44, 0.44, "left")
    ax.text(spot[0] - left, spot[1] - up, label, ha=align, va="top", fontsize=size, color=ink, zorder=4)


def _shaded_square(ax: Axes, board: Board, spot: Spot, label: str, shade: float | None, size: float) -> None:
    fill = "white" if shade is None else colormaps["Blues"](shade)
    _square(ax, board, spot, label, fill, size, "white" if (shade or 0) > 0.6 else "#333333")


def _mark(ax: Axes, name: str, x: float, y: float, size: float) -> None:
    ax.plot(x, y, markersize=size, zorder=7, **_MARKS[name])


def _draw_pawns(ax: Axes, rules: BoardRules, position: Position, seat: int, size: float) -> None:
    """Draws one seat's pawns. Those that a shield guards have a ring round them."""
    pawns, name, spots, track = list(position.pawns[seat]), rules.seats[seat], layout_of(rules)[seat], rules.board.track
    for progress in set(pawns):
        x, y = spots[progress]
        ax.add_patch(Circle((x + 0.1, y + 0.12), 0.36, facecolor=SEAT_COLOURS[name], edgecolor="black", zorder=5))
        if seat in position.seats_with("shield") and START < progress <= track:
            ax.add_patch(Circle((x + 0.1, y + 0.12), 0.47, fill=False, edgecolor="black", linewidth=1.2, zorder=5))
        label = name[0].upper() + (str(pawns.count(progress)) if pawns.count(progress) > 1 else "")
        ink = "black" if name in ("yellow", "orange") else "white"
        ax.text(x + 0.1, y + 0.14, label, ha="center", va="center", fontsize=size, color=ink, weight="bold", zorder=6)
        for letter in position.tokens_of(seat, pawns.index(progress)):
            _mark(ax, "fire" if letter == "f" else "ice", x + 0.36, y + (-0.2 if letter == "f" else 0.38), size * 1.2)


def _mark_squares(ax: Axes, rules: BoardRules, position: Position | None, size: float) -> None:
    """Marks the safe squares and the fire squares, and adds a legend for those and for any tokens on the board."""
    spots, names = ring(rules.board), []
    for name, squares in marked_squares(rules).items():
        names.append(f"{name} square")
        for x, y in map(spots.__getitem__, squares):
            _mark(ax, names[-1], x + 0.27, y - 0.27 if name == "fire" else y + 0.3, size * 1.1)
    names += [token for token in TOKENS if position and getattr(position, token) != NOBODY]
    if names:
        handles = [Line2D([], [], label=name, **_MARKS[name]) for name in names]
        ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, frameon=False, fontsize=8)


def _letter_special_squares(ax: Axes, rules: BoardRules, position: Position | None, size: float) -> None:
    """Puts its letter on each special square. A key below the board says what each does, and who has a shield."""
    spots, lettered = ring(rules.board), lettered_squares(rules)
    for letter, square in lettered.items():
        for x, y in map(spots.__getitem__, rules.board.squares_at((square.at,))):
            look = {"color": "white", "weight": "bold", "bbox": _LETTER_BOX, "zorder": 4.5}
            ax.text(x - 0.24, y + 0.26, letter, ha="center", va="center", fontsize=size * 0.9, **look)
    key = [
        f"{letter}: {effects_text(rules, square.effects)}{_ONLY_FOR[square.riders]}."
        for letter, square in lettered.items()
    ][:_MOST_IN_A_KEY]
    if lines := [*key, *(marks_in_words(rules, position) if position else ())]:
        text = "\n".join(piece for line in lines for piece in wrap(line, _KEY_WIDTH, subsequent_indent="    "))
        ax.annotate(text, (0, 0), (0, -22), xycoords="axes fraction", textcoords="offset points", va="top", fontsize=8)


def draw_board(
    ax: Axes, rules: BoardRules, position: Position | None = None, inches: float = 7, heat: Heat | None = None
) -> None:
    board, spots, layout = rules.board, ring(rules.board), layout_of(rules)
    every = [spot for seat in layout for spot in seat]
    (left, top), (right, bottom) = np.min(every, axis=0), np.max(every, axis=0)
    size = min(11, inches * (24 if has_round_cells(board) else 19) / (max(right - left, bottom - top) + 1))
    most = max(heat.most if heat else 0, 1e-9)
    for square, spot in enumerate(spots):
        _shaded_square(ax, board, spot, str(square), heat.track[square] / most if heat else None, size)
    for squares, side in slide_squares(rules):
        xs, ys = zip(*((x + 0.15, y + 0.2) for x, y in map(spots.__getitem__, squares)), strict=True)
        colour = SEAT_COLOURS[COLOURS[side]] if side < len(COLOURS) else "#777777"
        ax.plot(xs, ys, color=colour, linewidth=size / 3, marker="o", markevery=[0], markersize=size * 0.8, alpha=0.75)
    for seat, name in enumerate(rules.seats):
        for progress in (START, *range(board.track + 1, board.farthest + 1)):
            spot, label = layout[seat][progress], square_text(board, rules.colours[seat], progress)
            if not heat:
                _square(ax, board, spot, label, SEAT_COLOURS[name] + "44", size)
                continue
            # On a heat map every fill is data, so only the outline tells whose square it is.
            landings = heat.safety[name][progress - board.track - 1] if START < progress < board.home else None
            _shaded_square(ax, board, spot, label, None if landings is None else landings / most, size)
            _cell(ax, board, spot, 0.03, fill=False, edgecolor=SEAT_COLOURS[name], zorder=3)
        if position:
            _draw_pawns(ax, rules, position, seat, size)
    _mark_squares(ax, rules, position, size)
    _letter_special_squares(ax, rules, position, size)
    ax.set(xlim=(left - 0.6, right + 0.6), ylim=(bottom + 0.6, top - 0.6), aspect="equal")
    ax.axis("off")
    if heat:
        ax.figure.colorbar(ScalarMappable(Normalize(0, most), "Blues"), ax=ax, shrink=0.7, label=heat.unit)


def _arrow(ax: Axes, start: Spot, end: Spot, centre: np.ndarray, style: str = "solid") -> None:
    """Draws an arrow that bows towards the middle of the board, so that it stays within the board."""
    inward = centre - np.add(start, end) / 2
    bow = 0.3 if inward @ [start[1] - end[1], end[0] - start[0]] >= 0 else -0.3
    shape = {
        "arrowstyle": "-|>",
        "linewidth": 1.8,
        "connectionstyle": f"arc3,rad={bow}",
        "shrinkA": 5,
        "color": "black",
        "linestyle": style,
    }
    ax.annotate("", end, start, arrowprops=shape, zorder=7)


def draw_move(ax: Axes, rules: BoardRules, game: Record, option: Record | None, inches: float) -> None:
    """Draws a game's position with an arrow for each pawn that the option moves, or with the token where it is put.

    What the option's effects then move has a dashed arrow.
    """
    position = Position.of(game)
    puts_a_token = option is not None and step_name(rules, game) in TOKENS
    draw_board(ax, rules, Position.of(option) if option is not None and puts_a_token else position, inches)
    layout, spots, pawns = layout_of(rules), ring(rules.board), _numbered(position)
    for landing in [] if option is None or puts_a_token else [option["a"], option["b"]]:
        if landing["pawn"] < len(pawns):
            own = layout[landing["pawn"] // rules.pawns]
            rest = int(landing["first"]) + int(landing["length"])
            end = spots[rest] if rest < len(spots) else own[landing["to"]]
            _arrow(ax, own[pawns[landing["pawn"]]], end, np.mean(spots, axis=0))
    for done in [] if option is None else deeds_of(rules, game, option):
        for pawn, (before, after) in enumerate(zip(done.before, done.after, strict=True)):
            if before != after and (after != START or pawn == done.pawn):
                own = layout[pawn // rules.pawns]
                _arrow(ax, own[before], own[after], np.mean(spots, axis=0), "dashed")


def _numbered(position: Position) -> list[int]:
    """Gives each pawn's progress in the order of the engine's numbers: by seat, then by progress, with Start last."""
    return [progress for pawns in position.pawns for progress in sorted(pawns, key=lambda at: (at == START, at))]
