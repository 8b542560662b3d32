"""What all pictures share: colours that colour-blind readers can tell apart, safe text, and saving."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from simsorry.errors import notices
from simsorry.files import write_whole

# Okabe and Ito's palette. Series also differ in their markers.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vPX*"
SEAT_COLOURS = {"red": "#D55E00", "blue": "#0072B2", "yellow": "#E6B800", "green": "#009E73"}
# For names that matplotlib's own font cannot spell, as far as these are installed.
_WIDER_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
)
_NO_GLYPH = r"Glyph \d+ .*missing from|Matplotlib currently does not support"


@contextmanager
def plain_text() -> Iterator[None]:
    """For making and drawing figures. Whatever the user's matplotlib settings, labels are text and not TeX."""
    installed = {font.name for font in fontManager.ttflist}
    families = [*matplotlib.rcParams["font.family"], *(name for name in _WIDER_FONTS if name in installed)]
    settings: Any = {"text.usetex": False, "text.parse_math": True, "font.family": list(dict.fromkeys(families))}
    with matplotlib.rc_context(settings):
        yield


class Canvas(Figure):
    """A figure that shows itself in a notebook without pyplot, and so needs no display."""

    def savefig(self, *args: Any, **keywords: Any) -> None:
        with plain_text(), warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", _NO_GLYPH)
            super().savefig(*args, **keywords)
        others = [each for each in caught if not re.match(_NO_GLYPH, str(each.message))]
        if len(others) < len(caught):
            notices.warning("Some letters are drawn as boxes; install a font that has them, such as Noto Sans CJK.")
        for each in others:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def literal(text: object, width: int = 0) -> str:
    """matplotlib would read text between dollar signs as mathematics."""
    return (textwrap.fill(str(text), width) if width else str(text)).replace("$", r"\$")


def canvas(width: float, height: float, title: str = "", assumed: Any = (), warning: str = "") -> Canvas:
    figure = Canvas(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(literal(title, int(width * 11)), fontsize=11, fontweight="bold")
    if notes := " ".join(filter(None, [warning, f"Assumed: {'; '.join(assumed)}." * bool(assumed)])):
        figure.supxlabel(literal(notes, int(width * 15)), fontsize=8, color="#555555")
    return figure


def tidy(ax: Any, title: str = "", x: str = "", y: str = "", grid: str = "") -> None:
    ax.set_title(literal(title), fontsize=10, loc="left")
    ax.set(xlabel=literal(x), ylabel=literal(y), axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(axis=grid, color="#e4e4e4")


def style(series: int) -> dict[str, Any]:
    return {
        "color": PALETTE[series % len(PALETTE)],
        "marker": MARKERS[(series + series // len(PALETTE)) % len(MARKERS)],
    }


def legend(ax: Any, handles: dict[str, Any], title: str | None = None) -> None:
    if len(handles) > 1 or title:
        labels = [f" {literal(name)}" for name in handles]  # A leading underscore would hide the entry.
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        ax.legend(
            list(handles.values()), labels, title=title and literal(title, 16), frameon=False, fontsize=9, **place
        )


def rendered(figure: Any, kind: str) -> bytes:
    """The same figure gives the same bytes."""
    file = io.BytesIO()
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {"Software": None}}[kind]
    with matplotlib.rc_context({"svg.hashsalt": "simsorry"}):
        figure.savefig(file, format=kind, dpi=120, metadata=undated)
    return file.getvalue()


def save(figure: Any, path: Path) -> None:
    write_whole(path, rendered(figure, path.suffix[1:].lower()))
