"""Titles, numbers and notes that every page words alike."""

from typing import Any

from simsorry.analysis.intervals import Estimate
from simsorry.analysis.wording import UNITS, about, shown_as
from simsorry.render.blocks import Line, Page

Data = dict[str, Any]
INTERVALS = "Brackets and \u00b1 give 95% intervals."


def unit_played(data: Data) -> str:
    return "matches" if "match" in data.get("cells", [data])[0] else "games"


def title_of(data: Data) -> str:
    if data["command"] == "replay":
        return f"{data['rules']}: game {data['game']}"
    if "games" not in data or data["command"] == "report":
        return str(data["rules"])
    counts = sorted({cell["games"] for cell in data.get("cells", [data])})
    games = f"{counts[0]:,}" + (f" to {counts[-1]:,}" if len(counts) > 1 else "")
    each = " a cell" if "cells" in data else " a move" if data.get("moves") else ""
    return f"{data['rules']}: {games} {unit_played(data)}{each}, seed {data['seed']}"


def plus_minus(found: Estimate, unit: str, sign: str = "") -> str:
    scale, half = UNITS[unit][0], max(found["high"] - found["value"], found["value"] - found["low"])
    decimals = 1 if half * scale >= 0.095 else 2 if half * scale >= 0.0095 else 3
    return (
        f"{found['value'] * scale:{sign}z,.{decimals}f}{'%' * (unit == 'share')} "
        f"\u00b1{max(half * scale, 0.001 * bool(half)):.{decimals}f}"
    )


def difference_text(found: Data, unit: str, short: bool = False) -> str:
    text = plus_minus(found["difference"], unit, "+") if short else shown_as(found["difference"], unit, True, bare=True)
    return text if found["shown"] else f"{text} not shown"


def unsettled(effects: list[Data], what: str) -> Page:
    if not (unshown := [found for found in effects if not found["shown"]]):
        return []
    widest = max(unshown, key=lambda found: found["could_be"])
    scale, suffix, _ = UNITS[widest.get("unit", "points")]
    text = f"A difference in {what} that is not shown could still be {widest['could_be'] * scale:.2g}{suffix}"
    return [Line(f"{text}; about {about(widest['games_to_settle'])} games would settle it.", "note")]
