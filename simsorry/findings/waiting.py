"""How often players cannot move: before their first move, in any turn, and behind a pawn of their own near Home."""

from dataclasses import dataclass, replace
from typing import Self

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted
from simsorry.core.vocabulary import Vocabulary
from simsorry.findings.base import Finding, detail_figures, method, topic
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.studies.study import Study
from simsorry.wording.numbers import shown_as, told


class FirstMove(Finding):
    """Two figures: the own turn on which a player first moves, and the share of games in which someone waits long."""

    def sentence(self) -> str:
        wait, slow = self.figures
        return (
            f"A player first moves on own turn {told(wait)} on average; in {told(slow)} "
            f"of {counted(slow.games)} someone waits more than 10 turns."
        )

    def panel_subject(self, label: str) -> str:
        return "The wait, in own turns,"


@method
def first_move(study: Study) -> FirstMove:
    return FirstMove(games=study.logged_games, figures=study.first_moves())


@dataclass(frozen=True, kw_only=True)
class DeadTurns(Finding):
    """The turns in which no pawn moves, by their cause, beside the number of real choices in a game."""

    stuck: Figure  # This is the share of all turns in which no pawn moves.
    choices: Estimate

    def sentence(self) -> str:
        choices = shown_as(self.choices, "number")
        return f"No pawn moves in {told(self.stuck)} of turns; a game has {choices} real choices."

    def leading(self, main: Self) -> Figure:
        return self.stuck

    def panel_subject(self, label: str) -> str:
        return "The share of stuck turns"


@topic("Dead turns", "Turns in which no pawn moved. Counts are for one game.", Ability.DETAIL)
def dead_turns_topic(study: Study) -> Finding:
    found = detail_figures(
        study,
        stuck_turns="stuck turns",
        stuck="share of all turns",
        start_waits="waiting to leave Start",
        exact_waits="waiting for an exact count",
        choices="real choices",
    )
    return DeadTurns(
        games=study.games, figures=[*found.values()], stuck=found["stuck"], choices=found["choices"].estimate
    )


@dataclass(frozen=True, kw_only=True)
class SafetyBlocks(Finding):
    """How often a player loses a card because an own pawn in the Safety Zone is in the way.

    The first figure is the share of games in which that happens, and the second is the number of times in a game.
    """

    vocabulary: Vocabulary

    def sentence(self) -> str:
        share, lost = self.figures
        return (
            f"An own pawn in the {self.vocabulary.safety_zone} costs someone a {self.vocabulary.card} "
            f"in {told(share)} of {counted(share.games)}, {told(lost)} times a game."
        )

    def panel_subject(self, label: str) -> str:
        return "The share of games"


@method
def safety_block(study: Study) -> SafetyBlocks:
    share, lost = study.safety_blocks()
    vocabulary = study.kind.vocabulary
    figures = [
        replace(share, label=vocabulary.fill("games in which it costs someone a {card}")),
        replace(lost, label=vocabulary.fill("{cards} lost to it in a game")),
    ]
    return SafetyBlocks(games=study.logged_games, figures=figures, vocabulary=vocabulary)
