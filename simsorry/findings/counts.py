"""How often something happens: a question that is answered by counting the moves for which a condition holds."""

from dataclasses import dataclass, replace
from typing import Self

from simsorry.findings.base import Finding, method, section_of
from simsorry.move_counts.counts import Count, read_query
from simsorry.runs.request import Request, grid_of
from simsorry.runs.store import Extent
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import UNKNOWN
from simsorry.studies.events import count_in_new_games
from simsorry.studies.study import Study
from simsorry.wording.count_words import count_sentences


@dataclass(frozen=True, kw_only=True)
class Counted(Finding):
    """The result of a count. `ask` shows its tables, JSON and plot just as the command `count` does."""

    count: Count

    def sentence(self) -> str:
        return count_sentences(self.count)

    def leading(self, main: Self) -> Figure:
        """Gives the figure by which the panel's strategies are compared: the first, or with --by that of one group.

        The group is the one in which `main`, the count for --strategy, found the event most often. The figure is
        unknown if that group never came up in this count's games.
        """
        known = [each for each in main.figures if each.estimate.is_known and main.count.query.by]
        first = max(known, key=lambda each: each.estimate.low, default=main.figures[0])
        return next((each for each in self.figures if each.label == first.label), replace(first, estimate=UNKNOWN))

    def panel_subject(self, label: str) -> str:
        return f"The figure for {label}" if self.count.query.by or len(self.count.cells) > 1 else "This figure"


@method
def count(study: Study, where: object, given: object = None, by: object = None, vary: object = None) -> Counted:
    """Counts how often the condition `where` holds, in new games with the same strategy in every seat.

    The arguments mean the same as the options of the command `count`.
    """
    grid = None if vary is None else grid_of(section_of(vary, "vary", "players = [2, 3]"))
    source, settings = study.as_typed or (study.rules, None)
    request = Request("run", study.cast.equal, source, settings, grid, study.lab.seed, fitter=study.lab.fitter)
    plan = request.plan()
    query = read_query(plan, where, given, by, study.pace)
    found = count_in_new_games(request, plan, query, Extent(study.games), study.lab.workers)
    return Counted(games=study.games, figures=found.figures, varied=found.heading.varied, count=found)
