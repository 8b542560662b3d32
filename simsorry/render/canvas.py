"""The making and saving of whole matplotlib figures, each with its title and its notes."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from simsorry.context import notices
from simsorry.files import write_whole
from simsorry.render.drawing import Axes, Drawing, Plot, literal

# Those of these fonts that are installed supply the letters that matplotlib's own font lacks.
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
    """Makes matplotlib, within this context, draw labels without TeX and fall back on fonts with more characters."""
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


def canvas(width: float, height: float, title: str = "", assumed: Sequence[str] = (), warning: str = "") -> Canvas:
    """Gives an empty figure of `width` by `height` inches, with the title above and a footnote below.

    The footnote holds `warning` and then `assumed`, the facts about the rules that are assumed and not confirmed.
    """
    figure = Canvas(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(literal(title, int(width * 11)), fontsize=11, fontweight="bold")
    notes = [warning] if warning else []
    if assumed:
        notes.append(f"Assumed: {'; '.join(assumed)}.")
    if notes:
        figure.supxlabel(literal(" ".join(notes), int(width * 15)), fontsize=8, color="#555555")
    return figure


@plain_text()
def figure_of(
    plots: Sequence[Plot], columns: int, width: float, ax: Axes | None, title: str, assumed: Sequence[str], warning: str
) -> Drawing:
    """Lays the plots out in a new figure. If `ax` is given, it draws only the first plot, on those axes."""
    if ax is not None:
        plots[0](ax)
        return cast(Figure, ax.figure)
    rows = -(-len(plots) // columns)
    figure = canvas(width, 3.8 * rows + 0.7, title, assumed, warning)
    for at, plot in enumerate(plots):
        spans = at == len(plots) - 1 and at % columns == 0
        plot(figure.add_subplot(rows, columns, (at + 1, at + columns) if spans else at + 1))
    return figure


def rendered(figure: Drawing, file_format: str) -> bytes:
    """Gives a figure as an svg, pdf or png file. It leaves out dates, so the same figure gives the same bytes."""
    file = io.BytesIO()
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {"Software": None}}
    with matplotlib.rc_context({"svg.hashsalt": "simsorry"}):
        figure.savefig(file, format=file_format, dpi=120, metadata=undated[file_format])
    return file.getvalue()


def save(figure: Drawing, path: Path) -> None:
    write_whole(path, rendered(figure, path.suffix[1:].lower()))
