"""Whole figures: a title that states the rules and the games, over the plots that suit a result."""

from collections.abc import Callable
from typing import Any

from simsorry.analysis.unfinished import caption
from simsorry.errors import InputError, unknown
from simsorry.render import boards, plots
from simsorry.render.canvas import canvas, plain_text
from simsorry.render.phrases import title_of
from simsorry.render.plots import Data, Plot

PLOTS: dict[str, Callable[[Data], dict[str, Plot]]] = {
    "run": plots.of_games,
    "compare": plots.of_games,
    "sweep": plots.of_games,
    "replay": lambda data: {"race": plots.race} | ({"chances": plots.chances} if "review" in data else {}),
    "advise": lambda data: {"win-rates": plots.advice},
    "ask": plots.of_answer,
    "design": lambda data: {"trade-off": plots.trade_off},
    "tune": plots.of_strategy,
    "train": plots.of_strategy,
    "solve": plots.of_strategy,
    "report": lambda data: {"length": lambda _, ax: plots.lengths(next(iter(data["_runs"].values())), ax)},
}


@plain_text()
def figure_of(data: Data, kind: str | None = None, ax: Any = None, narrow: bool = False) -> Any:
    """One plot by its `kind`, or all of them. With `ax`, the first is drawn there."""
    if data["command"] == "moves":
        if kind or ax:
            raise InputError("moves are drawn on boards of their own; call plot() without a kind or axes")
        return boards.moves_figure(data)
    available = PLOTS[data["command"]](data)
    if kind and kind not in available:
        raise unknown("plot for this result", kind, available)
    chosen = [available[kind]] if kind else list(available.values())
    if ax is not None:
        chosen[0](data, ax)
        return ax.figure
    columns = 1 if narrow or len(chosen) == 1 or data["command"] == "replay" else 2
    rows = -(-len(chosen) // columns)
    figure = canvas(
        11.5 if columns == 2 else 6.5 if narrow else 8, 3.8 * rows + 0.7, title_of(data), data["assumed"], caption(data)
    )
    for at, plot in enumerate(chosen):
        spans = at == len(chosen) - 1 and at % columns == 0
        plot(data, figure.add_subplot(rows, columns, (at + 1, at + columns) if spans else at + 1))
    return figure
