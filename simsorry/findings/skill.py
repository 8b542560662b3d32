"""How much better play wins: luck against skill, the games that it takes to show, and a ladder of strategies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted, listed
from simsorry.findings.base import Finding, method, topic
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.stats.series import MOST_GAMES, games_to_lead
from simsorry.strategies.catalogue import champion_is_made_for, personalities
from simsorry.studies.roll_endings import has_two_dice
from simsorry.studies.study import Alone, Study
from simsorry.wording.numbers import TOO_CLOSE, shown_as, told


@dataclass(frozen=True)
class Matchup:
    """How one player with the `strong` strategy does when all the others have the `weak` one."""

    strong: str
    weak: str
    alone: Alone

    @property
    def label(self) -> str:
        return f"{self.strong} against {self.weak}"


def _matchups(study: Study) -> list[Matchup]:
    """Plays one stronger player among weaker ones, for each of up to two pairs of strategies.

    The first pair is the one given by --skill. The second is expert among greedy, if this kind of game has them.
    """
    pairs = [(study.cast.strong, study.cast.weak)]
    if study.kind.has(Ability.WEIGHTS):
        pairs.append(("expert", "greedy"))
    return [Matchup(strong, weak, study.alone(strong, weak, study.games)) for strong, weak in pairs]


def _share_won(alone: Alone) -> str:
    return f"{shown_as(alone.won, 'share')} of {counted(alone.basis.finished or 0)}"


@dataclass(frozen=True, kw_only=True)
class Luck(Finding):
    """How far a stronger player's wins rise above what luck alone would give it."""

    matchup: Matchup
    fair_share: float
    depth: Alone | None  # This is how a fitted player does among casual ones, if the kind of game has those.
    upsets: Estimate | None = None  # Only a report gives this share of the games that the stronger player loses.

    panel_role = "strong"

    def sentence(self) -> str:
        match = self.matchup
        wins = f"{match.strong} wins {_share_won(match.alone)} against {match.weak}"
        fair = f"where luck alone gives {self.fair_share:.0%}"
        skill = shown_as(match.alone.skill, "number")
        if self.depth and self.depth.won.is_known:
            return (
                f"Depth is {shown_as(self.depth.skill, 'number')}, from 0 for pure luck to 1: a player fitted to the "
                f"rules wins {_share_won(self.depth)} against casual play, {fair}. Likewise {wins}, a skill of {skill}."
            )
        upsets = f" The weaker side wins in {shown_as(self.upsets, 'share')}." if self.upsets else ""
        return f"{wins}, {fair}: skill is {skill}, from 0 for pure luck to 1.{upsets}"

    def leading(self, main: Self) -> Figure:
        return self.matchup.alone.skill_figure("skill")

    def panel_subject(self, label: str) -> str:
        return "Skill, with each member as the stronger player,"


@method
def luck(study: Study) -> Luck:
    matchups = _matchups(study)
    found = {each.label: each.alone for each in matchups}
    effects = [alone.skill_as("skill", f"skill of {who}") for who, alone in found.items()]
    if depth := study.depth():
        effects.append(depth.skill_as("depth", "depth"))
    return Luck(
        games=study.games,
        effects=effects,
        figures=[alone.won_as(f"wins of {who}") for who, alone in found.items()],
        matchup=matchups[0],
        depth=depth,
        fair_share=study.fair_share,
    )


@topic("Luck and skill", "One stronger player among weaker ones, over all seats.")
def luck_topic(study: Study) -> Finding:
    strong, weak = study.cast.strong, study.cast.weak
    alone = study.alone(strong, weak, study.games)
    upsets = alone.won.scaled(-1, 1)
    figures = [
        alone.won_as(f"{strong} wins"),
        Figure(f"{strong} does not win", "share", upsets, alone.games, alone.basis),
        alone.skill_figure("skill"),
    ]
    if depth := study.depth():
        figures += [depth.won_as("fitted wins among casual"), depth.skill_figure("depth")]
    matchup = Matchup(strong, weak, alone)
    return Luck(
        games=alone.games, figures=figures, matchup=matchup, fair_share=study.fair_share, depth=depth, upsets=upsets
    )


@dataclass(frozen=True, kw_only=True)
class SeriesLengths(Finding):
    """For each matchup, the number of games after which the stronger player is almost surely ahead."""

    matchups: Sequence[Matchup]
    fair_share: float

    panel_role = "strong"

    def sentence(self) -> str:
        both = zip(self.matchups, self.figures, strict=True)
        parts = [self._why_no_number(match) for match, figure in both if not figure.estimate.is_known]
        if takes := listed(f"{told(each)} games for {each.label}" for each in self.figures if each.estimate.is_known):
            parts.append(f"To be ahead of its fair share 19 times in 20, the better player needs {takes}.")
        return " ".join(parts)

    def _why_no_number(self, match: Matchup) -> str:
        strong, weak, won = match.strong, match.weak, match.alone.won
        if not won.is_known:
            return f"No game of {strong} against {weak} finished."
        evidence = f"it wins {_share_won(match.alone)}, and {self.fair_share:.0%} is fair"
        if won.high < self.fair_share:
            return f"{strong} is worse than {weak}: {evidence}; name the stronger first in --skill."
        if won.low <= self.fair_share:
            return f"{strong} against {weak} is {TOO_CLOSE}: {evidence}."
        return f"{strong} could need over {MOST_GAMES:,} games against {weak}: {evidence}."

    def panel_subject(self, label: str) -> str:
        return "The number of games, with each member as the better player,"


@method
def games_to_tell(study: Study) -> SeriesLengths:
    matchups, figures = _matchups(study), []
    for each in matchups:
        needed = games_to_lead(each.alone.won, study.rules.side_count)
        figures.append(Figure(each.label, "whole", needed, each.alone.games, each.alone.basis))
    return SeriesLengths(games=study.games, figures=figures, matchups=matchups, fair_share=study.fair_share)


@dataclass(frozen=True, kw_only=True)
class Ladder(Finding):
    """The share of games that each strategy wins among greedy players. The best is first, and any unknown is last."""

    fair_share: float

    panel_role = None

    def sentence(self) -> str:
        known = [figure for figure in self.figures if figure.estimate.is_known]
        ends = [known[0], known[-1]] if len(known) > 1 else known
        wins = listed(f"{figure.label} wins {told(figure)}" for figure in ends)
        return f"Among greedy players {wins}; a fair share is {self.fair_share:.0%}."


def _ladder_players(study: Study) -> list[str]:
    if not study.kind.has(Ability.WEIGHTS):
        return ["random", *["expert"] * study.kind.has_own_expert]
    champion = ["champion"] if champion_is_made_for(study.rules) else []
    lookahead = [] if has_two_dice(study.rules) else ["lookahead:expert"]
    return ["random", *personalities(), "expert", *lookahead, *champion]


@topic("The skill ladder", "The share of finished games that one such player wins among greedy players.")
def ladder_topic(study: Study) -> Finding:
    figures = []
    for name in _ladder_players(study):
        # A slow strategy plays fewer games, so that no rung takes much longer than the others.
        games = max(study.games // 4 // max(study.lab.load(name, study.rules).cost // 4, 1), 24)
        figures.append(study.alone(name, "greedy", games).won_as(name))
    figures.sort(key=lambda found: -found.estimate.value if found.estimate.is_known else 1)
    return Ladder(games=study.games, figures=figures, fair_share=study.fair_share)
