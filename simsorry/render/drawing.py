"""The pieces that all plots share: colours that colour-blind readers can tell apart, safe text, and interval bars.

This module does not import matplotlib, which takes half a second. `canvas` does that when a picture is wanted.
"""

import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from simsorry.stats.figures import Unit
from simsorry.stats.intervals import Estimate
from simsorry.wording.numbers import UNITS

if TYPE_CHECKING:
    import matplotlib.figure

Axes: TypeAlias = Any
Drawing: TypeAlias = "matplotlib.figure.Figure"
Plot = Callable[[Axes], None]

# This is Okabe and Ito's palette. Series also differ in their markers, so that colour is never the only cue.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vPX*"
DASHES = ("-", "--", "-.", ":", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1)))
_AXIS_LABELS = {"share": "per cent", "points": "percentage points", "number": "times in a game", "whole": "games"}


def literal(text: object, width: int = 0) -> str:
    """Escapes dollar signs, between which matplotlib would read mathematics, and wraps the text if given a width."""
    return (textwrap.fill(str(text), width) if width else str(text)).replace("$", r"\$")


def tidy(ax: Axes, title: str = "", x: str = "", y: str = "", grid: str = "") -> None:
    """Gives a plot its title, the labels of its axes, and the look that all plots share."""
    ax.set_title(literal(title), fontsize=10, loc="left")
    ax.set(xlabel=literal(x), ylabel=literal(y), axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(axis=grid, color="#e4e4e4")


def style(series: int) -> dict[str, Any]:
    """Gives the colour and the marker, as matplotlib arguments, for a plot's data series number `series`."""
    return {
        "color": PALETTE[series % len(PALETTE)],
        "marker": MARKERS[(series + series // len(PALETTE)) % len(MARKERS)],
    }


def legend(ax: Axes, handles: dict[str, Any], title: str | None = None) -> None:
    if len(handles) > 1 or title:
        labels = [f" {literal(name)}" for name in handles]  # A leading underscore would hide the entry.
        location = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        ax.legend(
            list(handles.values()), labels, title=title and literal(title, 16), frameon=False, fontsize=9, **location
        )


def bars(estimates: Iterable[Estimate], scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Gives the scaled values of the estimates, and how far each interval reaches below and above its value."""
    low, value, high = np.array([(each.low, each.value, each.high) for each in estimates]).reshape(-1, 3).T * scale
    return value, np.array([value - low, high - value])


def axis_label(unit: Unit, axis: str = "") -> str:
    return axis or _AXIS_LABELS.get(unit, unit)


def draw_intervals(
    ax: Axes, series: dict[str, dict[str, Estimate]], unit: Unit, zero: float | None = None, axis: str = ""
) -> None:
    """Draws estimates as dots with their 95% intervals, and a dashed vertical line at the value `zero`, if given.

    `series` maps each name in the legend to its estimates by label. Each label gets one row of the plot.
    """
    labels = list(dict.fromkeys(label for found in series.values() for label in found))
    handles = {}
    for at, (name, found) in enumerate(series.items()):
        value, error = bars(found.values(), UNITS[unit][0])
        rows = np.array([labels.index(label) for label in found]) + (at - (len(series) - 1) / 2) * 0.75 / len(series)
        if found:
            handles[name] = ax.errorbar(value, rows, xerr=error, linestyle="", capsize=3, markersize=5, **style(at))
    for row in range(1, len(labels), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", zorder=0)
    if zero is not None:
        ax.axvline(zero * UNITS[unit][0], color="#555555", linewidth=0.9, linestyle="--")
    ax.set_yticks(range(len(labels)), [literal(label, 26) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    tidy(ax, x=f"{axis_label(unit, axis)} (bars: 95% intervals)", grid="x")
    legend(ax, handles)
