"""How often pawns are sent back to Start, and by what."""

from dataclasses import dataclass

from simsorry.core.game_kind import Ability
from simsorry.findings.base import Finding, detail_figures, topic
from simsorry.stats.intervals import Estimate
from simsorry.studies.study import Study
from simsorry.wording.numbers import shown_as


@dataclass(frozen=True, kw_only=True)
class Bumps(Finding):
    """The mean number of bumps in a game, in all and by their cause."""

    total: Estimate
    by_sorry: Estimate | None  # It is None if the rules have no Sorry! card.

    def sentence(self) -> str:
        by_sorry = f", {shown_as(self.by_sorry, 'number')} of them by Sorry! cards" if self.by_sorry else ""
        return f"A game has {shown_as(self.total, 'number')} bumps{by_sorry}."

    def panel_subject(self, label: str) -> str:
        return "The number of bumps"


@topic("Bumps", "Pawns sent back to Start in one game, by cause.", Ability.DETAIL)
def bumps_topic(study: Study) -> Finding:
    found = detail_figures(
        study,
        bumps="all bumps",
        bumps_by_landing="by landing",
        bumps_by_slide="by a slide",
        bumps_by_sorry="by Sorry!",
        bumps_by_effect="by an effect",
        slides="slides ridden",
    )
    return Bumps(
        games=study.games,
        figures=[*found.values()],
        total=found["bumps"].estimate,
        by_sorry=found["bumps_by_sorry"].estimate if "bumps_by_sorry" in found else None,
    )
