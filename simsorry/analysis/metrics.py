"""The balance metrics. `ask --change`, `design` and `report` all measure them from this one table."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from simsorry.analysis.intervals import Estimate, Quantity, clipped
from simsorry.analysis.lab import Lab, alone_against, equals
from simsorry.analysis.tally import Tally
from simsorry.analysis.unfinished import Basis, basis
from simsorry.rules.ruleset import Rules


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str
    quantities: Callable[[Tally, int], list[Quantity]]  # One, or one for each side.
    uneven: bool = False  # Measured with one stronger player among weaker ones, not among equals.
    detail: bool = False
    counts_games: bool = False  # A share of games, which takes Wilson's interval.
    needs_winner: bool = False  # It rests on the games that finished.
    limits: tuple[float, float] = (-1, 1)


def _length(tally: Tally, cell: int) -> list[Quantity]:
    return [replace(tally.ratio(cell, "turns", span=None), limits=(1, tally.plan.cells[cell].rules.max_turns))]


def _seat_gaps(tally: Tally, cell: int) -> list[Quantity]:
    sides = tally.plan.cells[cell].rules._sides
    return [tally.ratio(cell, f"seat {seat}", "decided").rescaled(1 / sides, 1) for seat in range(sides)]


def _skill(tally: Tally, cell: int) -> list[Quantity]:
    fair = 1 / tally.plan.cells[cell].rules._sides
    return [tally.share_won(cell, 0).rescaled(fair, 1 - fair)]


METRICS = {
    "turns": Metric("length", "turns", _length, limits=(1, math.inf)),
    "stuck": Metric(
        "stuck turns",
        "share",
        lambda tally, cell: [tally.ratio(cell, "stuck_turns", "turns")],
        detail=True,
        limits=(0, 1),
    ),
    "skill": Metric("skill", "number", _skill, uneven=True, needs_winner=True),
    "seat_gap": Metric("seat gap", "points", _seat_gaps, needs_winner=True),
    "unfinished": Metric(
        "unfinished games", "share", lambda tally, cell: [tally.ratio(cell, "unfinished")], counts_games=True
    ),
}


@dataclass(frozen=True)
class Cast:
    """Who plays: `equal` in every seat, and for skill one `strong` among `weak`."""

    equal: str = "greedy"
    strong: str = "greedy"
    weak: str = "random"


def measurable(rule_sets: Iterable[Rules]) -> list[str]:
    has_dice = any(rules.dice for rules in rule_sets)
    return [name for name, metric in METRICS.items() if not (metric.detail and has_dice)]


class Balance:
    """Some metrics of some rule sets, all on the same deals. The first set is the baseline."""

    def __init__(
        self, lab: Lab, rule_sets: Sequence[Rules], names: Sequence[str], games: int, cast: Cast, purpose: str = "play"
    ) -> None:
        self.games, self.tallies = games, {}
        for uneven in {METRICS[name].uneven for name in names}:
            cells = [
                alone_against(rules, [cast.strong], cast.weak) if uneven else equals(rules, cast.equal)
                for rules in rule_sets
            ]
            detail = any(METRICS[name].detail and METRICS[name].uneven == uneven for name in names)
            self.tallies[uneven] = lab.tally(cells, games, detail, purpose)

    def tally(self, name: str) -> Tally:
        return self.tallies[METRICS[name].uneven]

    def basis(self, name: str, *cells: int) -> Basis:
        return basis(self.tally(name), cells, METRICS[name].needs_winner)

    def quantities(self, name: str, cell: int) -> list[Quantity]:
        return METRICS[name].quantities(self.tally(name), cell)

    def each(self, name: str, cell: int, family: int = 1) -> list[Estimate]:
        quantities, tally = self.quantities(name, cell), self.tally(name)
        interval = tally.rate if METRICS[name].counts_games else tally.interval
        return [clipped(interval(each, family * len(quantities)), *METRICS[name].limits) for each in quantities]

    def value(self, name: str, cell: int, family: int = 1) -> Estimate:
        """Of a metric with a value for each side, the largest."""
        found = self.each(name, cell, family)
        return {key: max(each[key] for each in found) for key in found[0]}
