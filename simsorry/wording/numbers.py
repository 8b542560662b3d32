"""The wording of numbers and of sets of rules. Every output uses it, so that one number reads the same everywhere."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from simsorry.core.phrases import counted
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.kinds.board import BoardRules
from simsorry.rules.editions import edition, editions_of
from simsorry.stats.figures import Effect, Figure, Heading, Unit
from simsorry.stats.intervals import Estimate

INTERVALS = "Brackets and \u00b1 give 95% intervals."
_MOST_AS_MARGIN = 0.2  # Beyond this margin, a share or a lopsided interval is written with both of its ends.
# Each unit has a factor to multiply by, the text that follows the value, and the most decimals worth showing.
UNITS: dict[Unit, tuple[int, str, int]] = {
    "share": (100, "%", 3),
    "points": (100, " points", 3),
    "turns": (1, " turns", 2),
    "minutes": (1, " minutes", 1),
    "number": (1, "", 4),
    "whole": (1, "", 0),
}
TOO_CLOSE = "too close to call"

_is_short = ContextVar("is_short", default=False)


@contextmanager
def in_short() -> Iterator[None]:
    """Opens a context in which `shown_as` rounds precise estimates and leaves out their intervals.

    It is for sentences that stand above a table with the full figures.
    """
    token = _is_short.set(True)
    try:
        yield
    finally:
        _is_short.reset(token)


def unless_short(text: str) -> str:
    """Gives the text, or "" inside an `in_short` context, where sentences are written without their details."""
    return "" if _is_short.get() else text


def decimals_that_matter(found: Estimate, unit: Unit) -> int:
    size = abs(found.value) * UNITS[unit][0]
    return 0 if size >= 10 or unit == "whole" else 2 if size < 1 and unit == "number" else 1


def is_rough(found: Estimate, unit: Unit) -> bool:
    """Says whether an estimate is so uncertain that its rounded value alone would claim too much."""
    last_digit = 10.0 ** -decimals_that_matter(found, unit) / UNITS[unit][0]
    return found.half_width > max(5 * last_digit, abs(found.value) / 20)


def rounded(found: Estimate, unit: Unit, signed: bool = False) -> str:
    """Gives the value of an estimate to the digits that matter, without its unit or its interval."""
    return f"{found.value * UNITS[unit][0]:{'+' if signed else ''}z,.{decimals_that_matter(found, unit)}f}"


def _is_whole(found: Estimate, unit: Unit) -> bool:
    return UNITS[unit][0] == 1 and all(float(end).is_integer() for end in (found.value, found.low, found.high))


def shown_as(found: Estimate, unit: Unit, signed: bool = False, bare: bool = False, most: int | None = None) -> str:
    """Gives an estimate as in "25.03% (24.95 to 25.12)", with more decimals the narrower its interval is.

    `signed` puts a plus before positive numbers, `bare` drops any unit but %, and `most` limits the decimals.
    """
    if not found.is_known:
        return "unknown"
    scale, suffix, usual = UNITS[unit]
    if _is_short.get() and not is_rough(found, unit):
        return rounded(found, unit, signed) + ("" if bare and suffix != "%" else suffix)
    half = found.half_width * scale
    decimals = min(usual if most is None else most, max(0, math.ceil(-math.log10(half / 10)))) if half else 0
    if _is_whole(found, unit):
        decimals = 0
    ends = [found.value * scale, found.low * scale, found.high * scale]
    if half and round(ends[1], decimals) == round(ends[2], decimals):  # Rounding must not make it look exact.
        ends[1:] = (
            rounding(end * 10**decimals) / 10**decimals
            for rounding, end in ((math.floor, ends[1]), (math.ceil, ends[2]))
        )
    value, low, high = (f"{end:{'+' if signed else ''}z,.{decimals}f}" for end in ends)
    return f"{value}{'' if bare and suffix != '%' else suffix} ({low} to {high})"


def plus_minus(found: Estimate, unit: Unit, sign: str = "") -> str:
    """Gives an estimate as in "25.03% \u00b10.09", or with both ends of its interval where a margin would mislead."""
    scale = UNITS[unit][0]
    half = max(found.high - found.value, found.value - found.low)
    is_lopsided = half > 1.25 * found.half_width  # On the short side, a wide margin would reach past what is possible.
    if not found.is_known or _is_whole(found, unit) or (half > _MOST_AS_MARGIN and (scale == 100 or is_lopsided)):
        return shown_as(found, unit, bool(sign), bare=True)
    decimals = 1 if half * scale >= 0.095 else 2 if half * scale >= 0.0095 else 3
    margin = max(half * scale, 0.001 if half else 0.0)  # Rounding must not make it look exact.
    return f"{found.value * scale:{sign}z,.{decimals}f}{'%' if unit == 'share' else ''} \u00b1{margin:.{decimals}f}"


def told(figure: Figure) -> str:
    """Gives the estimate of a figure with its unit and its interval."""
    return shown_as(figure.estimate, figure.unit)


def signed(effect: Effect) -> str:
    """Gives the difference that an effect makes, with its sign, its unit and its interval."""
    return shown_as(effect.difference.estimate, effect.difference.unit, signed=True)


def size_of(relative: float) -> str:
    """Gives a word such as "slight" for an effect whose size is `relative`, as a share of what it changes."""
    limits = ((0.01, "too small to notice"), (0.05, "slight"), (0.2, "noticeable"))
    return next((word for limit, word in limits if abs(relative) < limit), "large")


def about(number: float) -> str:
    """Gives a number to two significant digits, and never with an exponent."""
    near = float(f"{number:.2g}")
    return f"{near:,.0f}" if near >= 10 else f"{near:.12f}".rstrip("0").rstrip(".")


def _change_text(rules: Ruleset, plain: Ruleset | None, key: str) -> str:
    """Words one change to the rules. `plain` is the unchanged edition, if the rules are named after one."""
    if isinstance(value := rules.setting_values.get(key), dict):
        usual = plain.setting_values[key] if plain else {}
        return settings_text({f"{key}.{name}": item for name, item in value.items() if item != usual.get(name)})
    if value is not None:
        return settings_text({key: value})
    if key == "board" and isinstance(rules, BoardRules) and isinstance(plain, BoardRules):
        for name in ("safe", "jump_in_row"):
            if replace(rules.board, **{name: getattr(plain.board, name)}) == plain.board:
                return settings_text({f"board.{name}": getattr(rules.board, name)})
    return f"changed {key}"


def _values_of(rules: Ruleset) -> dict[str, object]:
    return rules.setting_values | {key: getattr(rules, key) for key in rules.parts}


def rules_text(rules: Ruleset, without: Iterable[str] = ()) -> str:
    """Describes rules in one line: their name, their players and pawns, and what was changed in the edition or file.

    It leaves out the settings in `without`, which are those that vary from cell to cell.
    """
    keys = list(without)
    if {"players", "seats"}.intersection(keys):
        keys += [key for own in rules.sections_by_size().values() for key in own]
    varied = {key.split(".")[0].replace("deck", "cards") for key in keys}
    if "rules" in varied:
        return "several rule sets"
    parts = [rules.name]
    if not varied & {"players", "seats"}:
        parts.append(f"{rules.players} players")
    if isinstance(rules, BoardRules) and "pawns" not in varied:
        parts.append(counted(rules.pawns, "pawns"))
    if not rules.has_usual_seats and not varied & {"players", "seats"}:
        parts.append(settings_text({"seats": rules.seats}))
    plain = edition(rules.name) if rules.name in editions_of(rules.kind) else None
    for key, value in _values_of(rules).items():
        is_changed = value != _values_of(plain)[key] if plain else key in rules.changed_keys
        if is_changed and key not in {"players", "pawns", *varied}:
            parts.append(_change_text(rules, plain, key))
    if isinstance(rules, BoardRules) and "opening" not in varied:
        parts += [f"opening.{colour}={pawns}" for colour, pawns in rules.seated_openings.items()]
    return ", ".join(parts) + (", from {} with {} to move".format(*rules.position) if rules.position else "")


def heading_text(heading: Heading) -> str:
    return rules_text(heading.rule_sets[0], heading.varied)
