"""The list of all types of result, each with the view that shows it."""

from typing import Any

from simsorry.answers.balance import BalanceReport, SavedReport
from simsorry.answers.briefs import Brief
from simsorry.answers.questions import Answer
from simsorry.learning.trials import Solution, Trial
from simsorry.move_counts.counts import Count
from simsorry.render.view import View
from simsorry.render.views.answers import AnswerView
from simsorry.render.views.briefs import BriefView
from simsorry.render.views.chances import ChancesView
from simsorry.render.views.counts import CountView
from simsorry.render.views.designs import DesignView
from simsorry.render.views.kits import Kit, KitView
from simsorry.render.views.made import SolutionView, TrialView
from simsorry.render.views.playtests import PlaytestsView
from simsorry.render.views.positions import AdviceView, MovesView
from simsorry.render.views.replays import ReplayView, ReviewView
from simsorry.render.views.reports import BalanceReportView, SavedReportView
from simsorry.render.views.runs import SUMMARY_VIEWS
from simsorry.studies.advice import Advice, LegalMoves
from simsorry.studies.chances import Chances
from simsorry.studies.designing import Design
from simsorry.studies.playtests import Playtests
from simsorry.studies.replaying import Replay
from simsorry.studies.review import Review

VIEWS: dict[type, type[View[Any]]] = {
    **SUMMARY_VIEWS,
    LegalMoves: MovesView,
    Advice: AdviceView,
    Chances: ChancesView,
    Replay: ReplayView,
    Review: ReviewView,
    Answer: AnswerView,
    Count: CountView,
    Design: DesignView,
    Playtests: PlaytestsView,
    Trial: TrialView,
    Solution: SolutionView,
    BalanceReport: BalanceReportView,
    SavedReport: SavedReportView,
    Brief: BriefView,
    Kit: KitView,
}


def shown(result: object) -> View[Any]:
    """Gives the view that shows a result."""
    return VIEWS[type(result)](result)
