"""Drawings of the board with matplotlib: with its key, with pawns, with a move, or as a heat map."""

from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from simsorry.core.game_kind import Record
from simsorry.core.records import NOBODY
from simsorry.core.seats import SEAT_COLOURS
from simsorry.kinds.board.engine.retelling import deeds_of
from simsorry.kinds.board.pictures.empty_board import MARKS, Heat, Painter, xy
from simsorry.kinds.board.pictures.in_text import lettered_squares, marked_squares, marks_in_words
from simsorry.kinds.board.pictures.layout import layout_of
from simsorry.kinds.board.pictures.pawn_places import place_of
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.rules.records import step_name
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.effects import effects_text

Axes = Any

_ONLY_FOR = {"all": "", "owner": " (only for that side's colour)", "others": " (not for that side's colour)"}
_MOST_IN_A_KEY, _KEY_WIDTH = 8, 60


def _draw_pawns(painter: Painter, position: Position, seat: int) -> None:
    """Draws one seat's pawns. Those that a shield guards have a ring round them."""
    rules, name = painter.rules, painter.rules.seats[seat]
    for pawn, progress in enumerate(position.pawns[seat]):
        place, radius = place_of(rules, position, seat, pawn)
        if place == painter.layout.route(rules.colours[seat])[progress]:
            place += 0.08 + 0.11j  # This leaves the square's number in view.
        painter.ax.add_patch(Circle(xy(place), radius, facecolor=SEAT_COLOURS[name], edgecolor="black", zorder=5))
        if seat in position.seats_with("shield") and START < progress <= rules.board.track:
            painter.ax.add_patch(Circle(xy(place), 0.46, fill=False, edgecolor="black", linewidth=1.2, zorder=5))
        ink = "black" if name in ("yellow", "orange") else "white"
        painter.text(place + 0.02j, name[0].upper(), radius, 6, color=ink, weight="bold")
        for letter in position.tokens_of(seat, pawn):
            painter.mark("fire" if letter == "f" else "ice", place + 0.26 + (-0.32j if letter == "f" else 0.26j), 0.36)


def _add_legend(ax: Axes, rules: BoardRules, position: Position | None) -> None:
    """Explains the marks of safe squares and fire squares, and those of any tokens on the board."""
    names = [f"{name} square" for name in marked_squares(rules)]
    names += [token for token in TOKENS if position and getattr(position, token) != NOBODY]
    if names:
        handles = [Line2D([], [], label=name, **MARKS[name]) for name in names]
        ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, frameon=False, fontsize=8)


def _add_key(ax: Axes, rules: BoardRules, position: Position | None) -> None:
    """Says below the board what each special square does, and who has a shield."""
    key = [
        f"{letter}: when a pawn lands here{_ONLY_FOR[square.riders]}, {effects_text(rules, square.effects)}."
        for letter, square in lettered_squares(rules).items()
    ][:_MOST_IN_A_KEY]
    if lines := [*key, *(marks_in_words(rules, position) if position else ())]:
        text = "\n".join(piece for line in lines for piece in wrap(line, _KEY_WIDTH, subsequent_indent="    "))
        ax.annotate(text, (0, 0), (0, -22), xycoords="axes fraction", textcoords="offset points", va="top", fontsize=8)


def draw_empty_board(ax: Axes, rules: BoardRules, inches: float | None) -> None:
    """Draws the board alone, about so many `inches` wide. With None, its text is sized for playing on it."""
    Painter(ax, rules, inches).board()


def size_in_squares(rules: BoardRules) -> tuple[float, float]:
    """Gives the width and the height of the drawing of a board."""
    low, high = layout_of(rules.board, rules.pawns).corners
    return xy(high - low)


def draw_board(
    ax: Axes, rules: BoardRules, position: Position | None = None, inches: float = 6.6, heat: Heat | None = None
) -> None:
    painter = Painter(ax, rules, inches, heat)
    painter.board(has_pawns=position is not None)
    if position:
        for seat in range(rules.players):
            _draw_pawns(painter, position, seat)
    _add_legend(ax, rules, position)
    _add_key(ax, rules, position)
    if heat:
        shades = ScalarMappable(Normalize(0, max(heat.most, 1e-9)), "Blues")
        ax.figure.colorbar(shades, ax=ax, shrink=0.7, label=heat.unit)


def _arrow(ax: Axes, start: complex, end: complex, centre: complex, style: str = "solid") -> None:
    """Draws an arrow that bows towards the middle of the board, so that it stays within the board."""
    inward = centre - (start + end) / 2
    bow = 0.3 if (inward * (end - start).conjugate()).imag >= 0 else -0.3
    shape = {
        "arrowstyle": "-|>",
        "linewidth": 1.8,
        "connectionstyle": f"arc3,rad={bow}",
        "shrinkA": 5,
        "color": "black",
        "linestyle": style,
    }
    ax.annotate("", xy(end), xy(start), arrowprops=shape, zorder=7)


def draw_move(ax: Axes, rules: BoardRules, game: Record, option: Record | None, inches: float) -> None:
    """Draws a game's position with an arrow for each pawn that the option moves, or with the token where it is put.

    What the option's effects then move has a dashed arrow.
    """
    position = Position.of(game)
    puts_a_token = option is not None and step_name(rules, game) in TOKENS
    draw_board(ax, rules, Position.of(option) if option is not None and puts_a_token else position, inches)
    layout, pawns = layout_of(rules.board, rules.pawns), _numbered(position)
    routes, centre = [layout.route(colour) for colour in rules.colours], complex(np.mean(layout.track))
    for landing in [] if option is None or puts_a_token else [option["a"], option["b"]]:
        if landing["pawn"] < len(pawns):
            own = routes[landing["pawn"] // rules.pawns]
            rest = int(landing["first"]) + int(landing["length"])
            end = layout.track[rest] if rest < rules.board.track else own[landing["to"]]
            _arrow(ax, own[pawns[landing["pawn"]]], end, centre)
    for done in [] if option is None else deeds_of(rules, game, option):
        for pawn, (before, after) in enumerate(zip(done.before, done.after, strict=True)):
            if before != after and (after != START or pawn == done.pawn):
                own = routes[pawn // rules.pawns]
                _arrow(ax, own[before], own[after], centre, "dashed")


def _numbered(position: Position) -> list[int]:
    """Gives each pawn's progress in the order of the engine's numbers: by seat, then by progress, with Start last."""
    return [progress for pawns in position.pawns for progress in sorted(pawns, key=lambda at: (at == START, at))]
