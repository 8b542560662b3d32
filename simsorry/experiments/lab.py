"""The lab, through which questions, reports and searches play games that are not kept."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.core.workers import Workers
from simsorry.files import fingerprint
from simsorry.kinds.board import BoardRules
from simsorry.runs import seating
from simsorry.runs.execute import execute
from simsorry.runs.journal import Journal
from simsorry.runs.plan import Cell, Plan
from simsorry.runs.rechecking import identity_in_play
from simsorry.runs.store import Extent
from simsorry.stats.part_sums import sum_part
from simsorry.stats.tally import Tally
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.specs import Spec

_TALLIES_KEPT = 24


@dataclass
class Lab:
    """The workers, seed, journal and fitted weights with which a study plays its games."""

    workers: Workers
    seed: int = 0
    journal: Journal = field(default_factory=Journal)
    fitter: Fitter = field(default_factory=Fitter)
    _tried: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    _tallies: dict[str, Tally] = field(default_factory=dict)

    def load(self, spec: Spec, rules: Ruleset) -> Strategy:
        return load_strategy(spec, rules, replace(self.fitter, workers=self.workers))

    def fitting_to(self, rules: Ruleset) -> "Lab":
        """Gives a copy of the lab that tunes the weights of the strategy `fitted` thoroughly only for these rules.

        Other rules get at most a short tuning. If these rules have four players or more, the same rules with still more
        players use the same weights.
        """
        return replace(self, fitter=replace(self.fitter, like=rules if isinstance(rules, BoardRules) else None))

    def equals(self, rules: Ruleset, strategy: Spec) -> Cell:
        """Gives a cell in which one strategy has every seat."""
        return Cell(rules, [(0,) * rules.players], [self.load(strategy, rules)])

    def alone_against(self, rules: Ruleset, strategy: Spec, others: Spec) -> Cell:
        """Gives a cell in which `strategy` takes each side in turn, and `others` takes the rest."""
        return Cell(rules, seating.against_field(rules, 1), [self.load(spec, rules) for spec in (strategy, others)])

    def identity(self, spec: Spec, rules: Ruleset) -> dict[str, Any]:
        """Gives data that identifies a strategy, for the key of a journal's entry.

        User code is identified by how it plays. It is tried once for each size of game, such as the player count, since
        it may load other data for each.
        """
        strategy = self.load(spec, rules)
        if not (strategy.runs_user_code and self.journal.folder):
            return strategy.stored()
        key = (spec, rules.size)
        if key not in self._tried:
            self._tried[key] = identity_in_play(strategy, rules)
        return self._tried[key]

    def tally(self, cells: Sequence[Cell], games: int, detail: bool = False, purpose: str = "play") -> Tally:
        """Plays the same deals in every cell, and gives their sums. The first cell is the baseline for differences.

        Recent tallies are kept, since the strategies of a panel ask for some of the same ones.
        """
        described = [
            [cell.rules.to_dict(), cell.lineups, [each.stored() for each in cell.strategies]] for cell in cells
        ]
        key = fingerprint([described, self.seed, games, detail, purpose])
        if not (tally := self._tallies.pop(key, None)):
            names = [strategy.name for strategy in cells[0].strategies]
            plan = Plan("sweep", cells, names, self.seed, detail, purpose=purpose, is_trial=purpose == "pilot")
            tally = Tally(plan, Extent(games))
            execute(plan, tally.extent, self.workers, sum_part, tally.add)
        self._tallies[key] = tally
        if len(self._tallies) > _TALLIES_KEPT:
            del self._tallies[next(iter(self._tallies))]
        return tally
