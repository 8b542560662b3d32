"""Whether a weak player does better just after a strong one, or just before it."""

from dataclasses import dataclass

import numpy as np

from simsorry.core.phrases import counted
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method
from simsorry.runs.plan import Cell
from simsorry.stats.figures import Basis, Difference, Effect, Figure
from simsorry.stats.intervals import guarded, proportion
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, signed, told


@dataclass(frozen=True, kw_only=True)
class Neighbours(Finding):
    """The wins of each weak seat, from the one after the strong player on. The effect is the first less the last."""

    cast: Cast

    panel_role = "strong"

    def sentence(self) -> str:
        [gap], cast = self.effects, self.cast
        verdict = f"a gap of {signed(gap)}" if gap.difference.is_clear else f"the difference is {TOO_CLOSE}"
        return (
            f"A {cast.weak} player wins {told(self.figures[0])} when {cast.strong} sits just before it, and "
            f"{told(self.figures[-1])} when {cast.strong} sits just after it, in {counted(gap.difference.games)}: "
            f"{verdict}."
        )

    def panel_subject(self, label: str) -> str:
        return "The gap, with each member as the stronger player,"


@method
def neighbours(study: Study) -> Neighbours:
    """Plays one strong player among weak ones, in each seat in turn, and counts wins by how far after it a seat is."""
    rules, cast, players = study.rules, study.cast, study.rules.players
    if rules.side_count < 3:
        raise InputError("with two sides there is only one neighbour; ask with 3 or 4 players and no teams")
    strategies = [study.lab.load(spec, rules) for spec in (cast.strong, cast.weak)]
    games_a_seat = max(1, study.games // players)
    wins = np.zeros(players, int)
    for strong in range(players):
        cell = Cell(rules, [tuple(int(seat != strong) for seat in range(players))], strategies)
        sums = study.lab.tally([cell], games_a_seat, purpose=f"neighbours {strong}").cells[0]
        wins += [sums.total(f"seat {(strong + later) % players}") for later in range(players)]
    games, finished = games_a_seat * players, int(wins.sum())
    basis = Basis(proportion(games - finished, games), finished)
    after, before = wins[[1, -1]] / max(finished, 1)
    gap = guarded(after - before, (after + before - (after - before) ** 2) / max(finished, 1), finished, 1).clipped()
    effect = Effect(
        "win_rate", f"just after {cast.strong}, less just before it", Difference(gap, "points", games), basis
    )
    figures = [
        Figure(f"{cast.weak}, {later} after {cast.strong}", "share", proportion(wins[later], finished), games, basis)
        for later in range(1, players)
    ]
    return Neighbours(games=study.games, effects=[effect], figures=figures, cast=cast)
