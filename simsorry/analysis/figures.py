"""Measurements that both questions and reports use. Each is a list of labelled estimates, as JSON."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry import progress
from simsorry.analysis import probes
from simsorry.analysis.intervals import FIXED, Estimate, clipped, guarded, mean_of, proportion, unknown
from simsorry.analysis.lab import Lab, alone_against, equals
from simsorry.analysis.metrics import METRICS, Balance, Cast, measurable
from simsorry.analysis.summaries import Data, cell_summary, effect
from simsorry.analysis.unfinished import Basis, basis
from simsorry.analysis.wording import listed
from simsorry.errors import InputError
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import refuse_express
from simsorry.strategies.catalogue import Spec, load_strategy

_PILOT_GAMES = 512
_CLASSIC_CARDS = 300
_SLICE = 8192


def figure(label: str, unit: str, found: Estimate, games: int, **more: Any) -> Data:
    return {"label": label, "unit": unit, "estimate": found, "games": int(games), **more}


def side_names(rules: Rules) -> list[str]:
    return [listed(rules.seats[side :: rules._sides]) for side in range(rules._sides)]


def _plain(value: Any) -> Any:
    if isinstance(value, Rules):
        return value._identity()
    return (
        [_plain(item) for item in value]
        if isinstance(value, list | tuple)
        else value.stored()
        if hasattr(value, "stored")
        else value
    )


def _remembered(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def through_journal(self: "Study", *args: Any) -> Any:
        variants = [each for arg in args if isinstance(arg, list) for each in arg if isinstance(each, Rules)]
        cast = [
            self.lab.identity(spec, rules) for rules in variants or [self.rules] for spec in vars(self.cast).values()
        ]
        step = _plain(
            [method.__name__, self.rules, self.lab.seed, cast, 0 if method.__name__ == "pilot" else self.games, *args]
        )
        return self.lab.journal.remember(step, lambda: method(self, *args))

    return through_journal


@dataclass
class Study:
    """One set of rules on the bench. The same measurement is played once, so it has one value everywhere."""

    lab: Lab
    rules: Rules
    games: int
    cast: Cast

    @classmethod
    def sized(cls, lab: Lab, rules: Rules, cast: Cast, games: int | None, usual: int) -> "Study":
        """Without `games`, as many as take about as long as `usual` games of classic."""
        study = cls(lab, rules, games or usual, cast)
        if not games:
            effort = study.pilot()["cards"] / _CLASSIC_CARDS * (3 if rules.hand else 1) * (2 if rules.teams else 1)
            effort *= max(1, rules.pawns / 4) * load_strategy(cast.equal, rules).cost
            study.games = max(240, usual // 2 ** int(np.log2(max(effort, 1)) + 0.5) // 24 * 24)
        return study

    @_remembered
    def pilot(self) -> Data:
        sums = self.lab.tally([equals(self.rules, self.cast.equal)], _PILOT_GAMES, purpose="pilot").cells[0]
        cards = sums.total("cards") / _PILOT_GAMES
        return {"cards": cards, "most_cards": int(cards / sums.total("turns") * _PILOT_GAMES * len(sums.lengths)) + 1}

    def _probe(self, job: Callable[..., Any], games: int, argument: Any = None) -> list[Any]:
        refuse_express("this question", self.rules)
        shared = (self.rules, load_strategy(self.cast.equal, self.rules), self.lab.seed, argument)
        size = min(_SLICE, max(games // 4, 1))
        slices, results = [range(at, min(at + size, games)) for at in range(0, games, size)], []
        with progress.task("Looking inside games", games, "games") as advance:
            for piece, result in zip(slices, self.lab.workers.map(job, shared, slices), strict=True):
                results.append(result)
                advance(len(piece))
        return results

    @property
    def logged_games(self) -> int:
        return min(max(self.games // 64, min(self.games, 200)), 50_000)

    @_remembered
    def _probed(self, games: int) -> Basis:
        """Of the games that a probe looks into."""
        return basis(self.lab.tally([equals(self.rules, self.cast.equal)], games), finished_only=False)

    @_remembered
    def among_equals(self) -> Data:
        """The summary of a run with one strategy in every seat, with each side's seat gap."""
        balance = Balance(
            self.lab, [self.rules], [n for n in measurable([self.rules]) if n != "skill"], self.games, self.cast
        )
        gaps = zip(side_names(self.rules), balance.each("seat_gap", 0), strict=True)
        effects = [
            effect("seat_gap", side, "points", gap, self.games, **balance.basis("seat_gap", 0)) for side, gap in gaps
        ]
        return cell_summary(balance.tally("turns"), 0) | {"seat_gaps": effects}

    @_remembered
    def alone(self, strategy: Spec, others: Spec, games: int) -> Data:
        """One player's share of the finished games among others, over all seats, and the same as a gap and as skill."""
        tally = self.lab.tally([alone_against(self.rules, [strategy], others)], games)
        won = tally.share_won(0, 0)
        return {
            "games": tally.cells[0].total("games"),
            "won": tally.rate(won),
            "skill": tally.interval(METRICS["skill"].quantities(tally, 0)[0]),
            "edge": tally.interval(won.rescaled(1 / self.rules._sides, 1), 2),
            "basis": basis(tally),
        }

    @_remembered
    def under(self, variants: Sequence[Rules], names: Sequence[str]) -> list[Data]:
        """For each variant, its metrics and their differences from the first variant's."""
        balance = Balance(self.lab, variants, names, self.games, self.cast)
        changes = {
            (cell, name, side): after - before
            for cell in range(1, len(variants))
            for name in names
            for side, (before, after) in enumerate(
                zip(balance.quantities(name, 0), balance.quantities(name, cell), strict=False)
            )
        }
        results: list[Data] = [
            {"effects": [], "each": {name: balance.each(name, cell) for name in names}}
            | {"values": {name: balance.value(name, cell) for name in names}}
            | {"bases": {name: balance.basis(name, cell) for name in names}}
            for cell in range(len(variants))
        ]
        for (cell, name, side), change in changes.items():
            metric, difference = METRICS[name], balance.tally(name).interval(change, len(changes))
            label = metric.label + (f", seat {side + 1}" if len(results[cell]["each"][name]) > 1 else "")
            ends = {key: results[at]["each"][name][side] for key, at in (("baseline", 0), ("changed", cell))}
            unit = "points" if metric.unit == "share" else metric.unit
            results[cell]["effects"].append(
                effect(name, label, unit, difference, self.games, **ends, **balance.basis(name, 0, cell))
            )
        return results

    def variants(self, key: str, values: Sequence[Any]) -> dict[Any, Rules]:
        """Those of the values that make playable rules."""
        found = {}
        for value in values:
            try:
                found[value] = Rules.load(self.rules, **{key: value})
            except InputError:
                continue
        return found

    @_remembered
    def card_worths(self) -> list[Data]:
        """Best first. Each is measured against the deck's mean, so that over the deck they add up to nothing."""
        refuse_express("a card's worth", self.rules)
        results = self._probe(probes.card_outcomes, self.games, self.pilot()["most_cards"])
        games, products = sum(count for count, _ in results), np.sum([found for _, found in results], axis=0)
        copies, worths = np.array([card.copies for card in self.rules._deck]), []
        wins, finished = np.split(products.diagonal(), 2)
        chances, fewest = wins / np.maximum(finished, 1), int(finished.min())
        for name, contrast in zip(self.rules._kinds, np.eye(len(copies)) - copies / copies.sum(), strict=True):
            gain = unknown()
            if fewest:
                slope = np.concatenate([contrast / finished, -contrast * chances / finished])
                variance = max(slope @ products @ slope, 0)
                gain = clipped(guarded(contrast @ chances, variance, fewest, 1, FIXED.shared_by(len(copies))))
            worths.append(effect("worth", name, "points", gain, games, **self._probed(self.games), finished=fewest))
        return sorted(worths, key=lambda worth: -worth["difference"]["value"])

    @_remembered
    def half_time(self) -> list[Data]:
        counts = np.sum(self._probe(probes.comebacks, self.games, max(1, round(self.pilot()["cards"] / 2))), axis=0)
        labels = ("last at half time, and wins", "first at half time, and wins")
        return [
            figure(label, "share", proportion(wins, n), n, **self._probed(self.games), finished=n)
            for label, (n, wins) in zip(labels, counts.tolist(), strict=True)
        ]

    def _logged(self, label: str, unit: str, found: Estimate) -> Data:
        return figure(label, unit, found, self.logged_games, **self._probed(self.logged_games))

    @_remembered
    def first_moves(self) -> list[Data]:
        turns = np.concatenate(self._probe(probes.first_moves, self.logged_games))
        mean, slow = mean_of(turns.mean(axis=1), turns.mean()), proportion((turns.max(axis=1) > 10).sum(), len(turns))
        return [
            self._logged("own turns until the first move", "number", clipped(mean, 1, np.inf)),
            self._logged("games in which someone waits over 10 turns", "share", slow),
        ]

    @_remembered
    def safety_blocks(self) -> list[Data]:
        lost = np.concatenate(self._probe(probes.safety_blocks, self.logged_games))
        mean = mean_of(lost, max(lost.mean(), 1))
        return [
            self._logged("games in which it costs someone a card", "share", proportion((lost > 0).sum(), len(lost))),
            self._logged("cards lost to it in a game", "number", clipped(mean, 0, np.inf)),
        ]

    @_remembered
    def altered_moves(self, other: Rules) -> Data | None:
        if not probes.comparable(self.rules, other):
            return None
        results = self._probe(probes.altered_moves, self.logged_games, other)
        share = proportion(sum(count for count, _ in results), self.logged_games)
        return {
            "share": share,
            "games": self.logged_games,
            "example": next((found for _, found in results if found), None),
        }
