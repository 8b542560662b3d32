"""Numbers and rules in plain words. Every output uses these, so one number reads the same everywhere."""

import math
from collections.abc import Iterable
from typing import Any

from simsorry.analysis.intervals import Estimate, half_width, is_known
from simsorry.rules.layers import EDITIONS
from simsorry.rules.ruleset import Rules
from simsorry.rules.settings import SETTINGS

# A unit: its scale, what follows the value, and the most decimals worth showing.
UNITS = {
    "share": (100, "%", 3),
    "points": (100, " points", 3),
    "turns": (1, " turns", 2),
    "minutes": (1, " minutes", 1),
    "number": (1, "", 4),
    "whole": (1, "", 0),
}


def shown_as(found: Estimate, unit: str, signed: bool = False, bare: bool = False) -> str:
    """`25.03% (24.95 to 25.12)`, with as many decimals as the interval deserves."""
    if not is_known(found):
        return "unknown"
    scale, suffix, most = UNITS[unit]
    half = half_width(found) * scale
    decimals = min(most, max(0, math.ceil(-math.log10(half / 10)))) if half else 0
    if scale == 1 and all(end.is_integer() for end in map(float, found.values())):
        decimals = 0
    ends = [found["value"] * scale, found["low"] * scale, found["high"] * scale]
    if half and round(ends[1], decimals) == round(ends[2], decimals):  # Rounding must not make it look exact.
        ends[1:] = (
            rounding(end * 10**decimals) / 10**decimals
            for rounding, end in ((math.floor, ends[1]), (math.ceil, ends[2]))
        )
    value, low, high = (f"{end:{'+' * signed}z,.{decimals}f}" for end in ends)
    return f"{value}{'' if bare and suffix != '%' else suffix} ({low} to {high})"


def size_of(relative: float) -> str:
    """An effect as a share of what it changes."""
    limits = ((0.01, "too small to notice"), (0.05, "slight"), (0.2, "noticeable"))
    return next((word for limit, word in limits if abs(relative) < limit), "large")


def about(number: float) -> str:
    """Two significant digits, and never an exponent."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:.12f}".rstrip("0").rstrip(".")


def counted(count: int, things: str = "games") -> str:
    return f"{count:,} {things}" if count != 1 else f"1 {'match' if things == 'matches' else things.removesuffix('s')}"


def listed(items: Iterable[str]) -> str:
    words = list(items)
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{key}={value_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return f"[{','.join(map(value_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_text(changes: dict[str, Any]) -> str:
    return ", ".join(f"{key}={value_text(value)}" for key, value in changes.items())


def rules_text(rules: Rules, without: Iterable[str] = ()) -> str:
    """The name, the table, and what was changed in the edition or the file. Settings in `without` vary."""
    varied = {key.split(".")[0].replace("deck", "cards") for key in without}
    if "rules" in varied:
        return "several rule sets"
    parts = [rules.name]
    if not varied & {"players", "seats"}:
        parts.append(f"{rules.players} players")
    if not rules.dice and "pawns" not in varied:
        parts.append(f"{rules.pawns} pawn{'s' * (rules.pawns > 1)}")
    if not rules._has_usual_seats and not varied & {"players", "seats"}:
        parts.append(settings_text({"seats": rules.seats}))
    plain = Rules.load(rules.name) if rules.name in EDITIONS else None
    for key in (*SETTINGS, "board", "cards", "dice"):
        is_changed = getattr(rules, key) != getattr(plain, key) if plain else key in rules._changed
        if is_changed and key not in {"players", "pawns", *varied}:
            parts.append(settings_text({key: getattr(rules, key)}) if key in SETTINGS else f"changed {key}")
    return ", ".join(parts)


def heading(*rule_sets: Rules, without: Iterable[str] = ()) -> dict[str, Any]:
    """The keys by which every result tells its rules, and the assumed facts that it rests on."""
    assumed = list(dict.fromkeys(fact for rules in rule_sets for fact in rules.assumed))
    return {"rules": rules_text(rule_sets[0], without), "assumed": assumed}
