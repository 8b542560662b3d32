"""How often a player who is behind still wins, and how often the lead changes hands."""

from dataclasses import dataclass

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted
from simsorry.findings.base import Finding, detail_figures, method, topic
from simsorry.stats.intervals import Estimate
from simsorry.studies.study import Study
from simsorry.wording.caveats import TOO_FEW
from simsorry.wording.numbers import shown_as, told


class Comebacks(Finding):
    """Two figures: the share of games won by whoever is last at half time, and by whoever leads then."""

    def sentence(self) -> str:
        last, first = self.figures
        if not (last.games and first.games):
            return TOO_FEW
        return (
            f"Whoever is last at half time goes on to win {told(last)} of "
            f"{counted(last.games)}, and the leader {told(first)}."
        )

    def panel_subject(self, label: str) -> str:
        return "The chance from last place"


@method
def comeback(study: Study) -> Comebacks:
    figures = study.half_time()
    return Comebacks(games=figures[0].games or study.games, figures=figures)


@dataclass(frozen=True, kw_only=True)
class Lead(Finding):
    """The changes of the lead in a game, with the comebacks. The figures of the comebacks come first."""

    changes: Estimate
    comebacks: Comebacks

    def sentence(self) -> str:
        text = f"The lead changes {shown_as(self.changes, 'number')} times a game."
        return f"{text} {self.comebacks.sentence()}" if all(each.games for each in self.comebacks.figures) else text

    def panel_subject(self, label: str) -> str:
        return self.comebacks.panel_subject(label)


@topic(
    "Lead changes and comebacks",
    "The leader is the side with the fewest steps to go. Half time is half the {cards} of a mean game.",
    Ability.DETAIL,
)
def lead_topic(study: Study) -> Finding:
    found = detail_figures(
        study,
        lead_changes="lead changes in a game",
        winner_deficit="the winner's worst deficit, in steps",
        comebacks="the winner was a whole pawn's journey behind",
    )
    comebacks = comeback(study)
    figures = [*comebacks.figures, *found.values()]
    return Lead(games=study.games, figures=figures, changes=found["lead_changes"].estimate, comebacks=comebacks)
