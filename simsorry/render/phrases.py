"""Titles, numbers and notes that every page words alike."""

from typing import Any

from simsorry.analysis.intervals import Estimate, half_width, is_known
from simsorry.analysis.wording import UNITS, about, counted, shown_as
from simsorry.render.blocks import Line, Page

Data = dict[str, Any]
_MOST_AS_MARGIN = 0.2
INTERVALS = "Brackets and \u00b1 give 95% intervals."


def unit_played(data: Data) -> str:
    return "matches" if "match" in data.get("cells", [data])[0] else "games"


def title_of(data: Data) -> str:
    if data["command"] == "replay":
        return f"{data['rules']}: game {data['game']}"
    if "games" not in data or data["command"] == "report":
        return str(data["rules"])
    counts = sorted({cell["games"] for cell in data.get("cells", [data])})
    games = f"{counts[0]:,} to " * (len(counts) > 1) + counted(counts[-1], unit_played(data))
    each = " a cell" if "cells" in data else " a move" if data.get("moves") else ""
    return f"{data['rules']}: {games}{each}, seed {data['seed']}"


def plus_minus(found: Estimate, unit: str, sign: str = "") -> str:
    scale, half = UNITS[unit][0], max(found["high"] - found["value"], found["value"] - found["low"])
    is_lopsided = half > 1.25 * half_width(found)  # Then a wide margin would reach past what is possible.
    if not is_known(found) or (half > _MOST_AS_MARGIN and (scale == 100 or is_lopsided)):
        return shown_as(found, unit, bool(sign), bare=True)
    decimals = 1 if half * scale >= 0.095 else 2 if half * scale >= 0.0095 else 3
    return (
        f"{found['value'] * scale:{sign}z,.{decimals}f}{'%' * (unit == 'share')} "
        f"\u00b1{max(half * scale, 0.001 * bool(half)):.{decimals}f}"
    )


def difference_text(found: Data, unit: str, short: bool = False) -> str:
    text = plus_minus(found["difference"], unit, "+") if short else shown_as(found["difference"], unit, True, bare=True)
    return text if found["shown"] or not is_known(found["difference"]) else f"{text} not shown"


def unsettled(effects: list[Data], what: str) -> Page:
    if not (unshown := [found for found in effects if not found["shown"] and is_known(found["difference"])]):
        return []
    widest = max(unshown, key=lambda found: found["could_be"])
    scale, suffix, _ = UNITS[widest.get("unit", "points")]
    text = f"A difference in {what} that is not shown could still be {about(widest['could_be'] * scale)}{suffix}"
    return [Line(f"{text}; about {about(widest['games_to_settle'])} games would settle it.", "note")]
