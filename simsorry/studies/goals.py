"""The goals that `design` and `report` are given, and the combinations of settings at which they must hold."""

import math
import re
from dataclasses import dataclass
from itertools import product
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.errors import InputError, quoted
from simsorry.stats.figures import NOTABLY_UNFINISHED, Basis, Unit
from simsorry.stats.intervals import Estimate
from simsorry.studies.metrics import metric_named, read_metric

MOST_CELLS = 24
_GOAL = re.compile(
    r"\s*(?P<metric>[\w -]+?|[\w -]+\(.*\))\s*(?P<sign><=?|>=?|\u2264|\u2265)\s*(?P<limit>[^%\s]+?)\s*"
    r"(?P<unit>%|points?|pts?|min(?:ute)?s?|turns?|)\s*",
    re.DOTALL | re.IGNORECASE,
)
# A limit may be followed by a word for the unit in which results show its metric. These are the first letters of each.
_UNIT_LETTERS: dict[Unit, str] = {"share": "%p", "points": "%p", "minutes": "m", "turns": "t", "number": "%"}
_WIDE_GAP = 0.1


@dataclass(frozen=True)
class Measurement:
    """The measured metrics of one set of rules, under one combination of the values in `--at`.

    The dictionaries are keyed by the metrics' names.
    """

    values: dict[str, Estimate]
    bases: dict[str, Basis]
    games: int

    def is_cut_off_by(self, metric: str) -> float:
        """Gives by how much the share of this metric's games that hit max_turns exceeds `NOTABLY_UNFINISHED`, or 0."""
        return max(0, self.bases[metric].unfinished_share.value - NOTABLY_UNFINISHED)


@dataclass(frozen=True)
class Goal:
    """A limit on one metric, such as "turns<=180"."""

    text: str
    metric: str
    sign: int  # It is 1 if the metric must be at most the limit, and -1 if at least.
    limit: float

    def excess(self, value: float) -> float:
        return self.sign * (value - self.limit)

    def is_spoilt_by_cut_off_games(self, measured: Measurement) -> bool:
        """A length from games that were cut off at max_turns is only a lower bound, so it meets no upper limit."""
        grows = metric_named(self.metric).grows_with_length
        return self.sign > 0 and grows and bool(measured.is_cut_off_by(self.metric))

    def is_met(self, measured: Measurement) -> bool:
        """Says whether the metric's whole interval is within the limit."""
        if self.is_spoilt_by_cut_off_games(measured):
            return False
        found = measured.values[self.metric]
        return max(self.excess(found.low), self.excess(found.high)) <= 0

    def is_too_close_to_call(self, measured: Measurement) -> bool:
        found = measured.values[self.metric]
        return found.low <= self.limit <= found.high


def _limit(metric: str, number: str, unit: str) -> float:
    """Reads a goal's limit. A share of 1 or more would rule nothing out, so such a number counts per cent."""
    known, limit = metric_named(metric), inputs.number(number, f"the limit of {metric}")
    if unit and unit[0].lower() not in _UNIT_LETTERS[known.unit]:
        raise InputError(f"{metric} is not measured in {unit}; drop the unit, or choose another metric")
    is_a_share = known.unit in ("share", "points")
    if unit == "%" or (is_a_share and (unit or abs(limit) >= 1)):
        limit /= 100
    elif known.unit == "points" and limit > _WIDE_GAP:
        notices.warning(f"The limit of {metric} is read as {limit * 100:g} points; for less, write {number}points.")
    if known.limits[1] == 1 and abs(limit) > 1:
        most = "100%" if is_a_share else "1"
        raise InputError(f"{metric} is at most {most}, and cannot be {number}{unit}; give a smaller limit")
    return limit


def read_goal(text: str) -> Goal:
    if not (found := _GOAL.fullmatch(text)):
        raise InputError(f'{quoted(text)} is not a goal; write it like "turns<=180" or "stuck<=15%"')
    metric = read_metric(found["metric"])
    shown = (metric if "(" in metric else "".join(found["metric"].split())) + "".join(found.groups()[1:])
    return Goal(
        shown, metric, 1 if found["sign"][0] in "<\u2264" else -1, _limit(metric, found["limit"], found["unit"])
    )


def cells_of(at: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Gives the settings of each combination of the values in `--at`. Without `--at` there is one, which is empty."""
    if (count := math.prod(map(len, at.values()))) > MOST_CELLS:
        raise InputError(f"--at has {count:,} cells, over the limit of {MOST_CELLS}; give fewer values")
    return [dict(zip(at, values, strict=True)) for values in product(*at.values())]
