"""The balance metrics. `ask --change`, `design` and `report` all measure them from this one table."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from simsorry.games.kinds import kind_of
from simsorry.playing.kind import Ability
from simsorry.rules.ruleset import Rules
from simsorry.stats.figures import Basis, Unit
from simsorry.stats.intervals import Estimate, Quantity
from simsorry.stats.lab import Lab, alone_against, equals
from simsorry.stats.tally import Tally


@dataclass(frozen=True)
class Metric:
    label: str
    unit: Unit
    limits: tuple[float, float]  # What it can be. Intervals are cut to it, and a goal outside it is refused.
    quantities: Callable[[Tally, int], list[Quantity]]  # Of a cell: one, or one for each side.
    uneven: bool = False  # Measured with one stronger player among weaker ones, not among equals.
    detail: bool = False  # It needs the series of --detail.
    counts_games: bool = False  # A share of games, which takes Wilson's interval.
    needs_winner: bool = False  # It rests on the games that finished.
    by_fair_share: bool = False  # The size of a change is judged against a fair share, not against the metric.
    scale: Callable[[Rules], float] = lambda rules: 1  # About its size, by which `design` weighs it against goals.

    @property
    def unit_of_change(self) -> Unit:
        return "points" if self.unit == "share" else self.unit


def _length(tally: Tally, cell: int) -> list[Quantity]:
    return [replace(tally.ratio(cell, "turns", span=None), limits=(1, tally.plan.cells[cell].rules.max_turns))]


def _seat_gaps(tally: Tally, cell: int) -> list[Quantity]:
    sides = tally.plan.cells[cell].rules._sides
    return [tally.ratio(cell, f"seat {seat}", "decided").rescaled(1 / sides, 1) for seat in range(sides)]


def _skill(tally: Tally, cell: int) -> list[Quantity]:
    fair = 1 / tally.plan.cells[cell].rules._sides
    return [tally.share_won(cell, 0).rescaled(fair, 1 - fair)]


def _stuck(tally: Tally, cell: int) -> list[Quantity]:
    return [tally.ratio(cell, "stuck_turns", "turns")]


def _unfinished(tally: Tally, cell: int) -> list[Quantity]:
    return [tally.ratio(cell, "unfinished")]


METRICS = {
    "turns": Metric("length", "turns", (1, math.inf), _length, scale=lambda rules: rules.board.home * rules.players),
    "stuck": Metric("stuck turns", "share", (0, 1), _stuck, detail=True),
    "skill": Metric("skill", "number", (-1, 1), _skill, uneven=True, needs_winner=True),
    "seat_gap": Metric("seat gap", "points", (-1, 1), _seat_gaps, needs_winner=True, by_fair_share=True),
    "unfinished": Metric("unfinished games", "share", (0, 1), _unfinished, counts_games=True, by_fair_share=True),
}


@dataclass(frozen=True)
class Cast:
    """Who plays: `equal` in every seat, and for skill one `strong` among `weak`."""

    equal: str = "greedy"
    strong: str = "greedy"
    weak: str = "random"


def measurable(rule_sets: Iterable[Rules]) -> list[str]:
    has_detail = all(kind_of(rules).has(Ability.DETAIL) for rules in rule_sets)
    return [name for name, metric in METRICS.items() if has_detail or not metric.detail]


class Balance:
    """Some metrics of some rule sets, all on the same deals. The first set is the baseline."""

    def __init__(
        self, lab: Lab, rule_sets: Sequence[Rules], names: Sequence[str], games: int, cast: Cast, purpose: str = "play"
    ) -> None:
        self.games, self.tallies = games, dict[bool, Tally]()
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
        return self.tally(name).basis(cells, METRICS[name].needs_winner)

    def quantities(self, name: str, cell: int) -> list[Quantity]:
        return METRICS[name].quantities(self.tally(name), cell)

    def each(self, name: str, cell: int, family: int = 1) -> list[Estimate]:
        quantities, tally = self.quantities(name, cell), self.tally(name)
        interval = tally.rate if METRICS[name].counts_games else tally.interval
        return [interval(each, family * len(quantities)).clipped(*METRICS[name].limits) for each in quantities]

    def value(self, name: str, cell: int, family: int = 1) -> Estimate:
        """Of a metric with a value for each side, the largest."""
        found = self.each(name, cell, family)
        return Estimate(*map(max, zip(*map(dataclasses.astuple, found), strict=True)))
