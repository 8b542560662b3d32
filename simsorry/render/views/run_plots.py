"""The plots that the commands `run`, `compare` and `sweep` draw."""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from simsorry.core.setting_text import settings_text, value_text
from simsorry.kinds.board import as_board
from simsorry.render.drawing import PALETTE, Axes, Plot, axis_label, bars, draw_intervals, legend, literal, style, tidy
from simsorry.render.views.run_tables import ROTATING, SHOWN_DETAIL, differ_in_size
from simsorry.render.views.verdicts import things_played
from simsorry.stats.figures import Unit
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Detail, Outcome, Pair
from simsorry.wording.numbers import UNITS

_MOST_LINES = 16

Rates = dict[str, Estimate]


def by_strategy(outcome: Outcome) -> Rates:
    return {found.name: found.win_rate for found in outcome.strategies}


def by_seat(outcome: Outcome) -> Rates:
    return {f"{seat.colour}: {seat.strategy or ROTATING}": seat.win_rate for seat in outcome.seats}


def _draw_win_rates(rates: Rates, fair_share: float, ax: Axes) -> None:
    draw_intervals(ax, {"": rates}, "share", fair_share)
    for row, found in enumerate(rates.values()):
        ax.annotate(
            f"{found.value:.1%}", (found.value * 100, row), (0, 7), textcoords="offset points", ha="center", fontsize=9
        )
    ax.margins(x=0.12)
    ax.set_title("Win rate (dashed: a fair share)", fontsize=10, loc="left")


def _longest_drawn(outcome: Outcome) -> int:
    counts = np.array(outcome.lengths, float)
    return int(np.searchsorted(counts.cumsum(), 0.999 * counts.sum())) + 1


def _per_cent_by_length(outcome: Outcome, edges: np.ndarray) -> np.ndarray:
    counts = np.array(outcome.lengths, float)
    return np.asarray(np.histogram(np.arange(len(counts)), edges, weights=counts)[0] / counts.sum() * 100)


def draw_lengths(outcome: Outcome, ax: Axes, among: Sequence[Outcome] = ()) -> None:
    """Draws a histogram of the turns that games took. Its axes also fit the outcomes in `among`, for comparison."""
    every = among or [outcome]
    end = max(map(_longest_drawn, every))
    seats = math.lcm(*(len(each.seats) for each in every))
    # A wide bar spans the same number of turns of every seat. Otherwise the bars would rise and fall with the seats.
    width = 1 if end < 60 else max(1, end // 60 // seats) * seats
    edges = np.arange(0, end + width, width) + 0.5
    shares = _per_cent_by_length(outcome, edges)
    ax.set(xlim=(0, edges[-1] * 1.02), ylim=(0, 1.05 * max(_per_cent_by_length(each, edges).max() for each in every)))
    ax.stairs(shares, edges, fill=True, color=PALETTE[5])
    for name, found, dashes in (("median", outcome.turns_median, "-"), ("95th percentile", outcome.turns_p95, ":")):
        ax.axvline(found.value, color="black", linestyle=dashes, linewidth=1, label=f"{name}: {found.value:,.0f}")
    ax.legend(frameon=False, fontsize=9)
    tidy(ax, "Length of a game", "turns", f"per cent of games (in steps of {width})")


def _draw_scores(outcome: Outcome, ax: Axes) -> None:
    values, counts = np.array(outcome.winning_scores).T
    ax.hist(values, min(len(values), 40), weights=counts / counts.sum() * 100, color=PALETTE[2], rwidth=0.9)
    tidy(ax, "The winner's score", "points", f"per cent of {things_played(outcome)}")


def _most_landings(outcome: Outcome) -> float:
    assert outcome.detail
    return max(itertools.chain(outcome.detail.track, *outcome.detail.safety.values())) / outcome.detail.landing_games


def draw_landings(outcome: Outcome, ax: Axes, among: Sequence[Outcome] = ()) -> None:
    """Draws a heat map of where pawns landed, on a scale that also fits the maps of `among`, so that they compare."""
    from simsorry.kinds.board import Heat, draw_board

    assert outcome.detail
    games = outcome.detail.landing_games
    heat = Heat(
        [count / games for count in outcome.detail.track],
        {colour: [count / games for count in counts] for colour, counts in outcome.detail.safety.items()},
        max(map(_most_landings, among or [outcome])),
        f"landings a {'match' if outcome.match else 'game'}",
    )
    draw_board(ax, as_board(outcome.rules), inches=4.6, heat=heat)
    ax.set_title(f"Where pawns landed in {games:,} {things_played(outcome)}", fontsize=10, loc="left")


def _heat(
    ax: Axes, values: np.ndarray, texts: dict[tuple[int, int], str], labels: Sequence[Sequence[Any]], **colours: Any
) -> Any:
    """Draws `values` as a grid of colours, with `texts` on it if there is room. `labels` names rows, then columns."""
    image = ax.imshow(values, aspect="auto", **colours)
    for (row, column), text in texts.items() if values.size <= 150 else ():
        red, green, blue, _ = image.cmap(image.norm(values[row, column]))
        ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
        ax.text(column, row, text, ha="center", va="center", fontsize=8 if max(values.shape) < 7 else 6.5, color=ink)
    for set_ticks, names in zip((ax.set_yticks, ax.set_xticks), labels, strict=True):
        stride = -(-len(names) // 20)
        set_ticks(range(0, len(names), stride), [literal(value_text(name), 18) for name in names[::stride]])
    if sum(len(str(name)) for name in labels[1]) > 36:
        ax.tick_params(axis="x", labelrotation=35)
    return image


def _compact(found: Estimate, scale: float, sign: str = "") -> str:
    half = max(found.high - found.value, found.value - found.low)
    return f"{found.value * scale:{sign}z.1f}\n\u00b1{max(half * scale, 0.1):.1f}"


def _draw_head_to_head(outcome: Outcome, pairs: Sequence[Pair], ax: Axes) -> None:
    names = [strategy.name for strategy in outcome.strategies]
    values, texts = np.full((len(names), len(names)), np.nan), {}
    for pair in pairs:
        a, b = names.index(pair.a), names.index(pair.b)
        for spot, found in (((a, b), pair.direct.estimate), ((b, a), pair.direct.estimate.scaled(-1))):
            values[spot] = found.value * 100
            texts[spot] = _compact(found, 100, "+")
            if not pair.direct.is_clear:
                texts[spot] += "\ntoo close\nto call"
    reach = max(np.abs(np.nan_to_num(values)).max(), 1)
    _heat(ax, values, texts, [names, names], cmap="PuOr", vmin=-reach, vmax=reach)
    tidy(ax, "Head to head: row less column, in points")


def cell_plots(outcome: Outcome, rates: Rates, pairs: Sequence[Pair] = ()) -> dict[str, Plot]:
    plots: dict[str, Plot] = {"win-rates": partial(_draw_win_rates, rates, outcome.fair_share)}
    if pairs:
        plots["head-to-head"] = partial(_draw_head_to_head, outcome, pairs)
    if outcome.winning_scores:
        plots["scores"] = partial(_draw_scores, outcome)
    if outcome.detail:
        plots["board"] = partial(draw_landings, outcome)
    return plots | {"length": partial(draw_lengths, outcome)}


def _axes_of(cells: Sequence[Outcome]) -> dict[str, list[str]]:
    """Gives the values, as text, that each varied setting takes in `cells`, the results of a sweep's sets of rules."""
    return {key: list(dict.fromkeys(value_text(cell.set[key]) for cell in cells)) for key in cells[0].set}


def _draw_lines(
    cells: Sequence[Outcome], measures: Callable[[Outcome], Rates], unit: Unit, title: str, ax: Axes
) -> None:
    """Plots the estimates that `measures` gives for each result of a sweep, against the first setting that is varied.

    There is a line for each named estimate and each combination of values of the other varied settings.
    """
    (key, ticks), *_ = _axes_of(cells).items()
    lines: dict[str, dict[int, Estimate]] = {}
    for cell in cells:
        rest = settings_text({name: value for name, value in cell.set.items() if name != key})
        for name, found in measures(cell).items():
            lines.setdefault(", ".join(filter(None, [name, rest])), {})[ticks.index(value_text(cell.set[key]))] = found
    handles = {}
    for at, (name, points) in enumerate(list(lines.items())[:_MOST_LINES]):
        value, error = bars(points.values(), UNITS[unit][0])
        handles[name] = ax.errorbar(list(points), value, yerr=error, capsize=3, markersize=5, **style(at))
    stride = -(-len(ticks) // 12)
    labels = [literal(tick, 14) for tick in ticks[::stride]]
    ax.set_xticks(range(0, len(ticks), stride), labels, rotation=30 if len("".join(ticks[::stride])) > 36 else 0)
    ax.margins(x=0.08)
    if unit == "points":
        ax.axhline(0, color="#555555", linewidth=0.9, linestyle="--")
    legend(ax, handles, f"{len(handles)} of {len(lines)} lines" if len(handles) < len(lines) else None)
    tidy(ax, title, key, f"{axis_label(unit)} (bars: 95% intervals)", "y")


def _draw_grid(cells: Sequence[Outcome], name: str | None, ax: Axes) -> None:
    """Draws a heat map over two varied settings: of the win rate of the strategy `name`, or else of the mean turns."""
    (across, columns), (down, rows) = _axes_of(cells).items()
    values, texts = np.full((len(rows), len(columns)), np.nan), {}
    for cell in cells:
        spot = rows.index(value_text(cell.set[down])), columns.index(value_text(cell.set[across]))
        found, scale = (by_strategy(cell)[name], 100) if name else (cell.turns, 1)
        values[spot], texts[spot] = found.value * scale, _compact(found, scale)
    image = _heat(ax, values, texts, [rows, columns], cmap="cividis")
    ax.figure.colorbar(image, ax=ax, label="per cent" if name else "turns")
    tidy(ax, f"Win rate of {name}" if name else "Mean length of a game", across, down)


def _first_seat(cell: Outcome) -> Rates:
    return {"": cell.seats[0].win_rate}


def _edges(of_strategies: bool, cell: Outcome) -> Rates:
    if of_strategies:
        return {found.name: found.edge for found in cell.strategies}
    return {f"seat {number}": seat.edge for number, seat in enumerate(cell.seats, 1)}


def _from_detail(name: str, cell: Outcome) -> Rates:
    return {"": cell.detail.means[name]} if cell.detail else {}


def grid_plots(cells: Sequence[Outcome], of_strategies: bool) -> dict[str, Plot]:
    rates, title = (by_strategy, "Win rate") if of_strategies else (_first_seat, "Win rate of the first seat")
    plots: dict[str, Plot] = {
        "win-rates": partial(_draw_lines, cells, rates, "share", title),
        "length": partial(_draw_lines, cells, lambda cell: {"": cell.turns}, "turns", "Mean length of a game"),
    }
    if differ_in_size(cells):
        edges = partial(_edges, of_strategies)
        plots["win-rates"] = partial(_draw_lines, cells, edges, "points", "Edge over a fair share")
    for name in ("stuck", "bumps") if cells[0].detail else ():
        title = SHOWN_DETAIL[name].capitalize()
        plots[name] = partial(_draw_lines, cells, partial(_from_detail, name), Detail.unit_of(name), title)
    if len(cells[0].set) == 2:
        plots["grid"] = partial(_draw_grid, cells, cells[0].strategies[0].name if of_strategies else None)
    return plots
