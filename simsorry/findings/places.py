"""Where each seat finishes on average, under rules that play on after the first player has won."""

from dataclasses import dataclass

from simsorry.findings.base import Finding, topic
from simsorry.stats.figures import Basis, Figure
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, told


@dataclass(frozen=True, kw_only=True)
class Places(Finding):
    """The mean finishing place of each seat, among equal players."""

    fair_place: float  # Every seat would have this mean place if the seats were equal.

    def sentence(self) -> str:
        best, worst = (pick(self.figures, key=lambda place: place.estimate.value) for pick in (min, max))
        if best.estimate.high >= worst.estimate.low:
            return f"The seats' mean places are {TOO_CLOSE}; {self.fair_place:g} is fair."
        return (
            f"The mean place runs from {told(best)} for {best.label} to {told(worst)} for {worst.label}; "
            f"{self.fair_place:g} is fair."
        )

    def panel_subject(self, label: str) -> str:
        return f"The mean place of {label}"


@topic("Places", "Each seat's mean place among equal players, in the games that were played to the last place.")
def places_topic(study: Study) -> Finding | None:
    if not (run := study.among_equals().outcome).open_places:
        return None
    basis = Basis(run.open_places, round(run.games * (1 - run.open_places.value)))
    figures = [
        Figure(seat.colour, "number", seat.mean_place, run.games, basis, axis="mean place")
        for seat in run.seats
        if seat.mean_place
    ]
    return Places(games=run.games, figures=figures, fair_place=(len(figures) + 1) / 2)
