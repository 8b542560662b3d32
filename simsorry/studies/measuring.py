"""Measures the balance metrics of several sets of rules at once, on the same deals."""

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
from simsorry.experiments.lab import Lab
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.board import as_board
from simsorry.move_counts.counts import Count, count_new, read_query
from simsorry.runs.devices import check_gpu_can_play
from simsorry.runs.plan import Plan
from simsorry.runs.store import Extent
from simsorry.stats.figures import Basis, largest
from simsorry.stats.intervals import FIXED, Estimate, Quantity, proportion, quantile
from simsorry.stats.minutes import with_error_of
from simsorry.stats.tally import Tally
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Rehearsal
from simsorry.strategies.specs import Spec
from simsorry.studies import probes
from simsorry.studies.metrics import Cast, Seating, counted_by, metric_named

_PILOT_GAMES = 512
_SLICE = 8192

Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Pilot:
    """How long games are under some rules, as found in a few hundred of them. It sizes the measurements that follow."""

    cards: float  # This is the mean number of cards that a game plays.
    most_cards: int  # This is about the number of cards in the longest of the games.


def check_gpu_can_seat(device: Device, cast: Cast, rules: Ruleset) -> None:
    """Refuses rules or strategies that only the CPU can play, if `--device gpu` was given. It makes no fit."""
    specs = [cast.equal, cast.strong, cast.weak, *cast.panel_for([rules])]
    check_gpu_can_play(device, rules, (load_strategy(spec, rules, Rehearsal()) for spec in specs))


def pilot_of(lab: Lab, rules: Ruleset, strategy: Spec) -> Pilot:
    sums = lab.tally([lab.equals(rules, strategy)], _PILOT_GAMES, purpose="pilot").cells[0]
    cards = sums.total("cards") / _PILOT_GAMES
    return Pilot(cards, int(cards / sums.total("turns") * _PILOT_GAMES * len(sums.lengths)) + 1)


def probed(
    lab: Lab, job: Callable[[Any, range], Measured], shared: tuple[Ruleset, Strategy, int, Any], games: int
) -> list[Measured]:
    """Calls `job(shared, deals)` on the workers for slices of the first `games` deals, and gives each slice's result.

    A job is a function from `probes`, which plays the deals and measures something inside the games.
    """
    size = min(_SLICE, max(games // 4, 1))
    slices, results = [range(at, min(at + size, games)) for at in range(0, games, size)], []
    with progress("Looking inside games", games, "games") as advance:
        for piece, result in zip(slices, lab.workers.map(job, shared, slices), strict=True):
            results.append(result)
            advance(len(piece))
    return results


def half_time_counts(lab: Lab, rules: Ruleset, strategy: str, games: int, purpose: str = "play") -> list[list[int]]:
    """Gives [games, wins] for the side that is last at half time, and then for the side that leads.

    Half time is when half as many cards have been drawn as a game has on average.
    """
    rules = rules.until_won
    seed = lab.seed if purpose == "play" else key_for(lab.seed, purpose)[0]
    shared = (as_board(rules), lab.load(strategy, rules), seed, max(1, round(pilot_of(lab, rules, strategy).cards / 2)))
    return list(np.sum(probed(lab, probes.comebacks, shared, games), axis=0).tolist())


@dataclass(frozen=True)
class Games:
    """The numbers of games to play for the metrics among equal players, and for each of skill, depth and catch_up."""

    equals: int
    skill: int
    depth: int
    catch_up: int

    @classmethod
    def each(cls, games: int) -> "Games":
        return cls(games, games, games, games)

    def of(self, name: str) -> int:
        return self.catch_up if name == "catch_up" else int(getattr(self, metric_named(name).seating))


@dataclass(frozen=True)
class Balance:
    """Measures some metrics for some sets of rules, all on the same deals.

    A `cell` is the index of a set of rules, and the first is the baseline. A `family` is the number of intervals that
    must all hold together, and widens each of them.
    """

    lab: Lab
    rule_sets: Sequence[Ruleset]
    names: Sequence[str]
    games: Games
    cast: Cast
    pace: Pace = USUAL_PACE
    purpose: str = "play"
    _tallies: dict[Seating, Tally] = field(default_factory=dict)
    _counts: dict[str, Count] = field(default_factory=dict)

    def tally(self, name: str) -> Tally:
        """Gives the summed results of the games on which the named metric is measured, and plays them if necessary.

        Metrics that have the same strategies in the seats share their games.
        """
        if (seating := metric_named(name).seating) not in self._tallies:
            seated = self.lab.equals if seating == "equals" else self.lab.alone_against
            cells = [seated(rules, *self.cast.at(seating)) for rules in self.rule_sets]
            detail = seating == "equals" and any(metric_named(each).needs == Ability.DETAIL for each in self.names)
            self._tallies[seating] = self.lab.tally(cells, getattr(self.games, seating), detail, self.purpose)
        return self._tallies[seating]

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
        """Measures a metric that needs more than sums of results: a counted condition, catch_up, or turns_p95.

        `cell` is the index of the set of rules, and `family` is the number of intervals that must all hold together.
        """
        confidence = FIXED.shared_by(family)
        if counted := counted_by(name):
            return self._count(counted[1]).cells[cell].whole.of(counted[0], family)
        if name == "catch_up":
            games, wins = self._last_at_half_time[cell]
            return proportion(wins, games, confidence)
        sums = self.tally(name).cells[cell]
        return quantile(sums.lengths, 0.95, sums.deals, self.rule_sets[cell].max_turns, confidence)

    def basis(self, name: str, *cells: int) -> Basis:
        """Tells how many games behind the named metric finished, in the worst of the rule sets indexed by `cells`."""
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

    def _with_error_of_the_pace(self, name: str, found: list[Estimate]) -> list[Estimate]:
        return [with_error_of(self.pace, each) for each in found] if metric_named(name).unit == "minutes" else found

    def each(self, name: str, cell: int, family: int = 1) -> list[Estimate]:
        """Gives a list with the named metric's one estimate, or with one for each side for a metric such as seat_gap.

        `cell` is the index of the set of rules, and `family` is the number of intervals that must all hold together.
        """
        metric, quantities = metric_named(name), self._quantities(name, cell)
        if not quantities:
            return [self._without_a_ratio(name, cell, family)]
        interval = self.tally(name).rate if metric.counts_games else self.tally(name).interval
        found = [interval(each, family * len(quantities)).clipped(*metric.limits) for each in quantities]
        return self._with_error_of_the_pace(name, found)

    def value(self, name: str, cell: int, family: int = 1) -> Estimate:
        """Gives the named metric as one estimate. For seat_gap, which has one for each side, it is the largest of them.

        The sides' gaps add up to zero, so the largest cannot be negative. `cell` is the index of the set of rules, and
        `family` is the number of intervals that must all hold together.
        """
        found = self.each(name, cell, family)
        widest = Estimate(*map(max, zip(*map(dataclasses.astuple, found), strict=True)))
        return widest.clipped(0, 1) if len(found) > 1 else widest

    def changes(self, name: str, cell: int, family: int) -> list[Estimate]:
        """Gives how the named metric changes from the first set of rules to the one with the index `cell`.

        The list has one estimate or, for a metric such as seat_gap, one for each side that both sets have. `family` is
        the number of intervals that must all hold together.
        """
        if not self._quantities(name, cell):
            return [self._without_a_ratio(name, cell, family).less(self._without_a_ratio(name, 0, family))]
        both = zip(self._quantities(name, 0), self._quantities(name, cell), strict=False)
        return self._with_error_of_the_pace(name, [self.tally(name).interval(two - one, family) for one, two in both])
