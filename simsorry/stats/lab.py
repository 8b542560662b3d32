"""The bench on which questions, reports and searches play games that are not kept."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from simsorry.rules.ruleset import Rules
from simsorry.runs import seating
from simsorry.runs.execute import execute
from simsorry.runs.journal import Journal
from simsorry.runs.plan import Cell, Plan
from simsorry.runs.rechecking import identity_in_play
from simsorry.runs.store import Extent
from simsorry.runs.workers import Workers
from simsorry.stats.tally import Tally
from simsorry.strategies.catalogue import Spec, load_strategy


def equals(rules: Rules, strategy: Spec) -> Cell:
    """One strategy in every seat."""
    return Cell(rules, [(0,) * rules.players], [load_strategy(strategy, rules)])


def alone_against(rules: Rules, strategies: Sequence[Spec], others: Spec) -> Cell:
    """Each strategy in each seat in turn, among copies of the other."""
    loaded = [load_strategy(spec, rules) for spec in (*strategies, others)]
    return Cell(rules, seating.against_field(rules, len(strategies)), loaded)


@dataclass
class Lab:
    workers: Workers
    seed: int = 0
    journal: Journal = field(default_factory=Journal)
    _tried: dict[Hashable, dict[str, Any]] = field(default_factory=dict)

    def identity(self, spec: Spec, rules: Rules) -> dict[str, Any]:
        """For the key of a step. User code is tried once at each size of table, since it may load data for each."""
        strategy = load_strategy(spec, rules)
        if not (strategy.runs_user_code and self.journal.folder):
            return strategy.stored()
        table = (spec, rules.players, rules.pawns, rules.teams, rules.hand)
        if table not in self._tried:
            self._tried[table] = identity_in_play(strategy, rules)
        return self._tried[table]

    def tally(self, cells: Sequence[Cell], games: int, detail: bool = False, purpose: str = "play") -> Tally:
        """All cells play the same deals, and the first is the baseline."""
        names = [strategy.name for strategy in cells[0].strategies]
        plan = Plan("sweep", cells, names, self.seed, detail, purpose=purpose)
        tally = Tally(plan, Extent(games))
        execute(plan, tally.extent, self.workers, tally.add)
        return tally
