"""Plots of results. Each takes a result's data and the axes to draw on."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from simsorry.analysis.intervals import Estimate
from simsorry.analysis.metrics import METRICS
from simsorry.analysis.wording import UNITS, settings_text, value_text
from simsorry.render import boards
from simsorry.render.canvas import PALETTE, SEAT_COLOURS, legend, literal, style, tidy

Data = dict[str, Any]
Plot = Callable[[Data, Any], None]
AXIS_LABELS = {"share": "per cent", "points": "percentage points", "number": "", "whole": ""}
_MOST_LINES = 8


def _bars(estimates: Sequence[Estimate], scale: float) -> tuple[np.ndarray, np.ndarray]:
    low, value, high = (np.array([found[key] for found in estimates]) * scale for key in ("low", "value", "high"))
    return value, np.array([value - low, high - value])


def intervals(ax: Any, series: dict[str, dict[str, Estimate]], unit: str, zero: float | None = None) -> None:
    """A row for each label, and in it a dot with its interval for each series."""
    labels, handles = list(dict.fromkeys(label for found in series.values() for label in found)), {}
    for at, (name, found) in enumerate(series.items()):
        value, error = _bars(list(found.values()), UNITS[unit][0])
        rows = np.array([labels.index(label) for label in found]) + (at - (len(series) - 1) / 2) * 0.75 / len(series)
        if found:
            handles[name] = ax.errorbar(value, rows, xerr=error, linestyle="", capsize=3, markersize=5, **style(at))
    for row in range(1, len(labels), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", zorder=0)
    if zero is not None:
        ax.axvline(zero * UNITS[unit][0], color="#555555", linewidth=0.9, linestyle="--")
    ax.set_yticks(range(len(labels)), [literal(label, 26) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    tidy(ax, x=f"{AXIS_LABELS.get(unit, unit)} (bars: 95% intervals)".strip(), grid="x")
    legend(ax, handles)


def _rates(data: Data) -> dict[str, Estimate]:
    if len(data["strategies"]) > 1 and (
        "pairs" in data or "set" in data or data["seats"][0]["strategy"] == "(rotating)"
    ):
        return {strategy["name"]: strategy["win_rate"] for strategy in data["strategies"]}
    if "pairs" in data:
        return {data["strategies"][0]["name"]: data["strategies"][0]["win_rate"]}
    return {f"{seat['colour']}: {seat['strategy']}": seat["win_rate"] for seat in data["seats"]}


def win_rates(data: Data, ax: Any) -> None:
    rates = _rates(data)
    intervals(ax, {"": rates}, "share", data["_fair_share"])
    for row, found in enumerate(rates.values()):
        ax.annotate(
            f"{found['value']:.1%}",
            (found["value"] * 100, row),
            (0, 7),
            textcoords="offset points",
            ha="center",
            fontsize=9,
        )
    ax.margins(x=0.12)
    ax.set_title("Win rate (dashed: a fair share)", fontsize=10, loc="left")


def lengths(data: Data, ax: Any) -> None:
    counts = np.array(data["_lengths"], float)
    end = int(np.searchsorted(counts.cumsum(), 0.999 * counts.sum())) + 1
    seats = len(data["seats"])
    step = 1 if end < 60 else max(1, end // 60 // seats) * seats  # Whole rounds, or the bars would beat.
    edges = np.arange(0, end + step, step)
    ax.stairs(
        np.histogram(np.arange(len(counts)), edges + 0.5, weights=counts)[0] / counts.sum() * 100,
        edges + 0.5,
        fill=True,
        color=PALETTE[5],
    )
    marks = {"median": ("turns_median", "-"), "95th percentile": ("turns_p95", ":")}
    for name, (key, dashes) in marks.items():
        ax.axvline(
            data[key]["value"], color="black", linestyle=dashes, linewidth=1, label=f"{name}: {data[key]['value']:,.0f}"
        )
    ax.legend(frameon=False, fontsize=9)
    tidy(ax, "Length of a game", "turns", f"per cent of games (in steps of {step})")


def scores(data: Data, ax: Any) -> None:
    values, counts = ([found[key] for found in data["winning_scores"]] for key in ("score", "count"))
    if values:
        ax.hist(
            values, min(len(values), 40), weights=np.array(counts) / sum(counts) * 100, color=PALETTE[2], rwidth=0.9
        )
    tidy(ax, "The winner's score", "points", f"per cent of {'matches' if 'match' in data else 'games'}")


def _heat(
    ax: Any, values: np.ndarray, texts: dict[tuple[int, int], str], labels: Sequence[Sequence[Any]], **colours: Any
) -> Any:
    image = ax.imshow(values, aspect="auto", **colours)
    for (row, column), text in texts.items() if values.size <= 150 else ():
        red, green, blue, _ = image.cmap(image.norm(values[row, column]))
        ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
        ax.text(column, row, text, ha="center", va="center", fontsize=8 if max(values.shape) < 7 else 6.5, color=ink)
    for set_ticks, names in zip((ax.set_yticks, ax.set_xticks), labels, strict=True):
        step = -(-len(names) // 20)
        set_ticks(range(0, len(names), step), [literal(value_text(name), 18) for name in names[::step]])
    if sum(len(str(name)) for name in labels[1]) > 36:
        ax.tick_params(axis="x", labelrotation=35)
    return image


def _compact(found: Estimate, scale: float, sign: str = "") -> str:
    half = max(found["high"] - found["value"], found["value"] - found["low"])
    return f"{found['value'] * scale:{sign}z.1f}\n\u00b1{max(half * scale, 0.1):.1f}"


def head_to_head(data: Data, ax: Any) -> None:
    names = [strategy["name"] for strategy in data["strategies"]]
    values, texts = np.full((len(names), len(names)), np.nan), {}
    for pair in data["pairs"]:
        duel, a, b = pair.get("head_to_head", pair), names.index(pair["a"]), names.index(pair["b"])
        for row, column, sign in ((a, b, 1), (b, a, -1)):
            found = {
                key: sign * duel["difference"][source]
                for key, source in zip(("low", "value", "high"), ("low", "value", "high")[::sign], strict=True)
            }
            values[row, column] = found["value"] * 100
            texts[row, column] = _compact(found, 100, "+") + "\nnot shown" * (not duel["shown"])
    reach = max(np.abs(np.nan_to_num(values)).max(), 1)
    _heat(ax, values, texts, [names, names], cmap="PuOr", vmin=-reach, vmax=reach)
    tidy(ax, "Head to head: row less column, in points")


def _axes_of(data: Data) -> dict[str, list[str]]:
    keys = data["cells"][0]["set"]
    return {key: list(dict.fromkeys(value_text(cell["set"][key]) for cell in data["cells"])) for key in keys}


def _lines(data: Data, ax: Any, measures: Callable[[Data], dict[str, Estimate]], scale: float) -> None:
    """The first varied setting runs along the axis; the others, and the measures, make the lines."""
    (key, ticks), *_ = _axes_of(data).items()
    lines: dict[str, dict[int, Estimate]] = {}
    for cell in data["cells"]:
        rest = settings_text({name: value for name, value in cell["set"].items() if name != key})
        for name, found in measures(cell).items():
            lines.setdefault(", ".join(filter(None, [name, rest])), {})[ticks.index(value_text(cell["set"][key]))] = (
                found
            )
    handles = {}
    for at, (name, points) in enumerate(list(lines.items())[: 2 * _MOST_LINES]):
        value, error = _bars(list(points.values()), scale)
        handles[name] = ax.errorbar(list(points), value, yerr=error, capsize=3, markersize=5, **style(at))
    step = -(-len(ticks) // 12)
    ax.set_xticks(
        range(0, len(ticks), step),
        [literal(tick, 14) for tick in ticks[::step]],
        rotation=30 * (len("".join(ticks[::step])) > 36),
    )
    ax.margins(x=0.08)
    legend(ax, handles, f"{len(handles)} of {len(lines)} lines" if len(handles) < len(lines) else None)
    tidy(ax, x=key, grid="y")


def _is_mixed(data: Data) -> bool:
    return data["command"] == "compare" or len(data["cells"][0]["strategies"]) > 1


def sweep_wins(data: Data, ax: Any) -> None:
    _lines(data, ax, _rates if _is_mixed(data) else lambda cell: {"": cell["seats"][0]["win_rate"]}, 100)
    ax.set_title("Win rate" if _is_mixed(data) else "Win rate of the first seat", fontsize=10, loc="left")
    ax.set_ylabel("per cent (bars: 95% intervals)")


def sweep_lengths(data: Data, ax: Any) -> None:
    _lines(data, ax, lambda cell: {"": cell["turns"]}, 1)
    ax.set_title("Mean length of a game", fontsize=10, loc="left")
    ax.set_ylabel("turns (bars: 95% intervals)")


def grid(data: Data, ax: Any) -> None:
    axes = _axes_of(data)
    (across, columns), (down, rows) = axes.items()
    name = next(iter(_rates(data["cells"][0]))) if _is_mixed(data) else None
    values, texts = np.full((len(rows), len(columns)), np.nan), {}
    for cell in data["cells"]:
        spot = rows.index(value_text(cell["set"][down])), columns.index(value_text(cell["set"][across]))
        found, scale = (_rates(cell)[name], 100) if name else (cell["turns"], 1)
        values[spot], texts[spot] = found["value"] * scale, _compact(found, scale)
    ax.figure.colorbar(
        _heat(ax, values, texts, [rows, columns], cmap="cividis"), ax=ax, label="per cent" if name else "turns"
    )
    tidy(ax, f"Win rate of {name}" if name else "Mean length of a game", across, down)


def race(data: Data, ax: Any) -> None:
    turns, handles = np.append(0, data["steps"].turns), {}
    for at, (seat, left) in enumerate(zip(data["seats"], data["_distances"].T, strict=True)):
        look = {"color": SEAT_COLOURS[seat["colour"]], "linestyle": ["-", "--", "-.", ":"][at]}
        [handles[f"{seat['colour']}: {seat['strategy']}"]] = ax.plot(turns, left, drawstyle="steps-post", **look)
    ax.set_ylim(ax.get_ylim()[1], 0)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    tidy(ax, "The race", "turn", "pawns missing" if "dice" in data["_rules"] else "steps left to Home", "y")
    legend(ax, handles)


def chances(data: Data, ax: Any) -> None:
    steps, handles = data["review"]["chances"], {}
    for at, seat in enumerate(data["seats"]):
        value, error = _bars([step["win_rates"][at] for step in steps], 100)
        turns, colour = [step["turn"] for step in steps], SEAT_COLOURS[seat["colour"]]
        [handles[seat["colour"]]] = ax.plot(turns, value, color=colour, linestyle=["-", "--", "-.", ":"][at])
        ax.fill_between(turns, value - error[0], value + error[1], color=colour, alpha=0.2, linewidth=0)
    tidy(ax, f"Chance of winning ({data['review']['games']:,} games a move; bands: 95%)", "turn", "per cent", "y")
    legend(ax, handles)


def advice(data: Data, ax: Any) -> None:
    rows = {f"{at}. {move['text']}": move["win_rate"] for at, move in enumerate(data["moves"][:12], 1)}
    intervals(ax, {"": rows or {seat["colour"]: seat["win_rate"] for seat in data["seats"]}}, "share")
    ax.set_title("Chance of winning", fontsize=10, loc="left")


def trade_off(data: Data, ax: Any) -> None:
    names = data["_axes"]
    scales = [UNITS[METRICS[name].unit][0] for name in names]
    tried = [
        [found["values"][name]["value"] * scale for found in data["_tried"]]
        for name, scale in zip(names, scales, strict=True)
    ]
    handles = (
        {f"tried, {data['_tried'][0]['games']:,} games each": ax.scatter(*tried, s=7, color="#bbbbbb")}
        if data["_tried"]
        else {}
    )
    groups = {"the rules given": [data["baseline"]], "finalists": [found["metrics"] for found in data["finalists"]]}
    for at, (label, group) in enumerate(groups.items()):
        (x, x_error), (y, y_error) = (
            _bars([found[name] for found in group], scale) for name, scale in zip(names, scales, strict=True)
        )
        handles[label] = ax.errorbar(x, y, y_error, x_error, linestyle="", **style(at))
    for name, limit in data["_limits"]:
        if name in names:
            at = names.index(name)
            handles["goal"] = (ax.axvline, ax.axhline)[at](
                limit * scales[at], color="black", linestyle="--", linewidth=0.9
            )
    labels = [
        METRICS[name].label + {"share": " (%)", "points": " (points)", "turns": " (turns)"}.get(METRICS[name].unit, "")
        for name in names
    ]
    tidy(ax, "The trade-off (bars: 95% intervals)", labels[0], labels[1], "both")
    legend(ax, handles)


def _one_unit(rows: list[Data], key: str, unit: str) -> Plot:
    found = {row["label"]: row[key] for row in rows if row["unit"] == unit}
    return lambda data, ax: intervals(ax, {"": found}, unit, 0 if key == "difference" else None)


def of_games(data: Data) -> dict[str, Plot]:
    if "cells" in data:
        return {"win-rates": sweep_wins, "length": sweep_lengths} | (
            {"grid": grid} if len(data["cells"][0]["set"]) == 2 else {}
        )
    optional = {
        "pairs": ("head-to-head", head_to_head),
        "winning_scores": ("scores", scores),
        "landings": ("board", boards.landings),
    }
    return (
        {"win-rates": win_rates} | dict(plot for key, plot in optional.items() if data.get(key)) | {"length": lengths}
    )


def of_answer(data: Data) -> dict[str, Plot]:
    groups = {"figures": (data["figures"], "estimate"), "effects": (data["effects"], "difference")}
    return {
        f"{name}-{row['unit']}": _one_unit(rows, key, row["unit"])
        for name, (rows, key) in groups.items()
        for row in rows
    }


def of_strategy(data: Data) -> dict[str, Plot]:
    return {
        "win-rates": lambda data, ax: intervals(
            ax, {"": {data["name"]: data["win_rate"]}}, "share", data.get("fair_share")
        )
    }
