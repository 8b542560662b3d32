"""Measuring metrics on several sets of rules at once."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from simsorry.context import progress
from simsorry.core.devices import Device
from simsorry.core.game_kind import Ability
from simsorry.core.luck import key_for
from simsorry.core.ruleset import Ruleset
from simsorry.counting.counts import Count, count_new, read_query
from simsorry.experiments.lab import Lab
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.board import as_board
from simsorry.runs.devices import check_gpu_can_play
from simsorry.runs.plan import Plan
from simsorry.runs.store import Extent
from simsorry.stats.figures import Basis, largest
from simsorry.stats.intervals import FIXED, Estimate, Quantity, proportion, quantile
from simsorry.stats.tally import Tally
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Rehearsal
from simsorry.strategies.specs import Spec
from simsorry.studies import probes
from simsorry.studies.metrics import Cast, Table, counted_by, metric_named

_PILOT_GAMES = 512
_SLICE = 8192

Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Pilot:
    cards: float  # In a mean game.
    most_cards: int


def check_gpu_can_seat(device: Device, cast: Cast, rules: Ruleset) -> None:
    """With `--device gpu`, refuses rules and named players that only the CPU can play. It makes no fit."""
    specs = [cast.equal, cast.strong, cast.weak, *cast.panel_for([rules])]
    check_gpu_can_play(device, rules, (load_strategy(spec, rules, Rehearsal()) for spec in specs))


def pilot_of(lab: Lab, rules: Ruleset, strategy: Spec) -> Pilot:
    sums = lab.tally([lab.equals(rules, strategy)], _PILOT_GAMES, purpose="pilot").cells[0]
    cards = sums.total("cards") / _PILOT_GAMES
    return Pilot(cards, int(cards / sums.total("turns") * _PILOT_GAMES * len(sums.lengths)) + 1)


def probed(
    lab: Lab, job: Callable[[Any, range], Measured], shared: tuple[Ruleset, Strategy, int, Any], games: int
) -> list[Measured]:
    size = min(_SLICE, max(games // 4, 1))
    slices, results = [range(at, min(at + size, games)) for at in range(0, games, size)], []
    with progress("Looking inside games", games, "games") as advance:
        for piece, result in zip(slices, lab.workers.map(job, shared, slices), strict=True):
            results.append(result)
            advance(len(piece))
    return results


def half_time_counts(lab: Lab, rules: Ruleset, strategy: str, games: int, purpose: str = "play") -> list[list[int]]:
    """Games and wins of whoever is last at half time, and then of the leader."""
    rules, seed = rules.until_won, lab.seed if purpose == "play" else key_for(lab.seed, purpose)[0]
    shared = (as_board(rules), lab.load(strategy, rules), seed, max(1, round(pilot_of(lab, rules, strategy).cards / 2)))
    return list(np.sum(probed(lab, probes.comebacks, shared, games), axis=0).tolist())


@dataclass(frozen=True)
class Games:
    """How many each measurement plays."""

    equals: int
    skill: int
    depth: int
    catch_up: int

    @classmethod
    def each(cls, games: int) -> "Games":
        return cls(games, games, games, games)

    def of(self, name: str) -> int:
        return self.catch_up if name == "catch_up" else int(getattr(self, metric_named(name).table))


@dataclass(frozen=True)
class Balance:
    """Some metrics of some rule sets, all on the same deals. The first set is the baseline."""

    lab: Lab
    rule_sets: Sequence[Ruleset]
    names: Sequence[str]
    games: Games
    cast: Cast
    pace: Pace = USUAL_PACE
    purpose: str = "play"
    _tallies: dict[Table, Tally] = field(default_factory=dict)
    _counts: dict[str, Count] = field(default_factory=dict)

    def tally(self, name: str) -> Tally:
        if (table := metric_named(name).table) not in self._tallies:
            seated = self.lab.equals if table == "equals" else self.lab.alone_against
            cells = [seated(rules, *self.cast.at(table)) for rules in self.rule_sets]
            detail = table == "equals" and any(metric_named(each).needs == Ability.DETAIL for each in self.names)
            self._tallies[table] = self.lab.tally(cells, getattr(self.games, table), detail, self.purpose)
        return self._tallies[table]

    @cached_property
    def _last_at_half_time(self) -> list[list[int]]:
        games = self.games.catch_up
        return [half_time_counts(self.lab, rules, self.cast.equal, games, self.purpose)[0] for rules in self.rule_sets]

    def _count(self, where: str) -> Count:
        if where not in self._counts:
            cells = [self.lab.equals(rules, self.cast.equal) for rules in self.rule_sets]
            plan = Plan("run", cells, [cells[0].strategies[0].name], self.lab.seed, purpose=self.purpose)
            query = read_query(plan, where, None, None, self.pace)
            self._counts[where] = count_new(plan, query, Extent(self.games.equals), self.lab.workers, lambda *_: None)
        return self._counts[where]

    def _without_a_ratio(self, name: str, cell: int, family: int) -> Estimate:
        confidence = FIXED.shared_by(family)
        if counted := counted_by(name):
            return self._count(counted[1]).cells[cell].whole.of(counted[0], family)
        if name == "catch_up":
            games, wins = self._last_at_half_time[cell]
            return proportion(wins, games, confidence)
        sums = self.tally(name).cells[cell]
        return quantile(sums.lengths, 0.95, sums.deals, self.rule_sets[cell].max_turns, confidence)

    def basis(self, name: str, *cells: int) -> Basis:
        if counted := counted_by(name):
            return Basis(largest(self._count(counted[1]).cells[cell].whole.of("unfinished") for cell in cells))
        found = self.tally(name).basis(cells, metric_named(name).needs_winner)
        if name == "catch_up":
            return Basis(found.unfinished_share, min(self._last_at_half_time[cell][0] for cell in cells))
        return found

    def _quantities(self, name: str, cell: int) -> list[Quantity]:
        metric = metric_named(name)
        if metric.unit == "minutes":
            seconds, column = self.pace.under(self.rule_sets[cell])
            return [self.tally(name).ratio(cell, column, span=None).rescaled(0, 60 / seconds)]
        return metric.quantities(self.tally(name), cell) if metric.quantities else []

    def each(self, name: str, cell: int, family: int = 1) -> list[Estimate]:
        metric, quantities = metric_named(name), self._quantities(name, cell)
        if not quantities:
            return [self._without_a_ratio(name, cell, family)]
        interval = self.tally(name).rate if metric.counts_games else self.tally(name).interval
        return [interval(each, family * len(quantities)).clipped(*metric.limits) for each in quantities]

    def value(self, name: str, cell: int, family: int = 1) -> Estimate:
        """Of a metric with a value for each side, the largest. Their gaps add up to nothing, so it is not below 0."""
        found = self.each(name, cell, family)
        widest = Estimate(*map(max, zip(*map(dataclasses.astuple, found), strict=True)))
        return widest.clipped(0, 1) if len(found) > 1 else widest

    def changes(self, name: str, cell: int, family: int) -> list[Estimate]:
        """From the baseline, for each side that both have."""
        if not self._quantities(name, cell):
            return [self._without_a_ratio(name, cell, family).less(self._without_a_ratio(name, 0, family))]
        both = zip(self._quantities(name, 0), self._quantities(name, cell), strict=False)
        return [self.tally(name).interval(after - before, family) for before, after in both]
