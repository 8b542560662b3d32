"""The fairest start that was found for one size of table, and how even it is on deals that the search never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted, listed
from simsorry.findings.base import Finding, Measure, method
from simsorry.kinds.board import as_board, square_in_words
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import Cell
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.studies.even_seats import changes_for, fairest_start
from simsorry.studies.seat_causes import side_names
from simsorry.studies.study import Study
from simsorry.wording.blocks import Line, Page
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, told

EVEN = 0.01  # Seats count as even if every share of the wins is shown to be this near to a fair one.


def _widest(gaps: Sequence[Figure], label: str) -> Figure:
    """Gives the largest distance of any seat from a fair share, in either direction."""
    found = [gap.estimate for gap in gaps]
    value, high = max(abs(each.value) for each in found), max(max(each.high, -each.low) for each in found)
    low = max(0, *(max(each.low, -each.high) for each in found))
    return replace(gaps[0], label=label, estimate=Estimate(value, low, high), is_difference=False)


@dataclass(frozen=True, kw_only=True)
class EvenSeats(Finding):
    """The figures are the widest gap before and after, and then each seat's gap before and after."""

    players: int
    changes: dict[str, Any]  # These are the keys of the section `for_players`. There are none if nothing is better.

    @property
    def _after(self) -> Figure:
        return self.figures[1]

    def _start_in_words(self) -> str:
        steps = [f"seat them at {listed(self.changes['seats'])}"] if "seats" in self.changes else []
        for colour, pawns in self.changes.get("opening", {}).items():
            if pawns != "none":
                places = [square_in_words(place) for place in pawns.split(",")]
                steps.append(f"let {colour} begin with {'pawns' if places[1:] else 'a pawn'} on {listed(places)}")
        return listed(steps)

    def sentence(self) -> str:
        before, after, games = self.figures[0], self._after, counted(self.games, "fresh games")
        if after.estimate.high <= EVEN:
            verdict = "That is within 1 point of even."
        elif after.estimate.low <= EVEN:
            verdict = f"Whether that is within 1 point of even is {TOO_CLOSE}; more --games would tell."
        else:
            verdict = "No start that was tried comes within 1 point of even; more --games make the search finer."
        as_it_is = f"With {self.players} players, the seat that is furthest from a fair share is {told(before)} from it"
        if not self.changes:
            return f"{as_it_is} in {games}, and no other start is shown to be fairer. {verdict}"
        advice = f"For the fairest start, {self._start_in_words()}."
        return f"{as_it_is}. {advice} In {games} the widest gap is then {told(after)}. {verdict}"

    def example(self) -> Page:
        settings = {"seats": ",".join(self.changes["seats"])} if "seats" in self.changes else {}
        settings |= {f"opening.{colour}": pawns for colour, pawns in self.changes.get("opening", {}).items()}
        options = " ".join(f"--set for_players.{self.players}.{key}={value}" for key, value in settings.items())
        return [Line("To play so, use the rules file that --out writes, or add:"), Line(options, "verbatim")] * bool(
            options
        )

    def json_keys(self) -> Json:
        return {"for_players": {str(self.players): self.changes}, "seat_gap": self._after.estimate}

    def leading(self, main: Self) -> Figure:
        return self._after

    def panel_subject(self, label: str) -> str:
        return "The widest gap after that start"

    def panel_names(self, labels: Sequence[str]) -> dict[str, str]:
        return {}

    def measure_for_a_member(self, measure: Measure) -> Measure:
        """A member of the panel plays from the same start, and does not search for one of its own."""
        return partial(_tried, changes=self.changes)


def _tried(study: Study, changes: dict[str, Any]) -> EvenSeats:
    rules, players = study.rules.until_won, [study.lab.load(study.cast.equal, study.rules)]
    both = {"before": rules} | ({"after": load_rules(rules, **changes)} if changes else {})
    cells = [Cell(each, [(0,) * rules.players], players) for each in both.values()]
    tally, gaps = study.lab.tally(cells, study.games, purpose="confirmation"), {}
    for cell, (when, own) in enumerate(both.items()):
        shares = [tally.ratio(cell, f"seat {side}", "decided") for side in range(own.side_count)]
        gaps[when] = [
            Figure(
                f"{when}: seat {side + 1}, {name}",
                "points",
                tally.interval(share.rescaled(study.fair_share, 1), own.side_count),
                study.games,
                tally.basis([cell]),
                is_difference=True,
            )
            for side, (name, share) in enumerate(zip(side_names(own), shares, strict=True))
        ]
    widest = [_widest(gaps.get(when, gaps["before"]), f"widest gap {when}") for when in ("before", "after")]
    figures = [*widest, *(gap for own in gaps.values() for gap in own)]
    return EvenSeats(games=study.games, figures=figures, players=rules.players, changes=changes)


@method
def even_seats(study: Study) -> EvenSeats:
    study.kind.require(Ability.BOARD, "a search for even seats")
    found = _tried(study, changes_for(as_board(study.rules), fairest_start(study)))
    before, after = (figure.estimate for figure in found.figures[:2])
    # With few games the search can follow noise, so a start is advised only if the fresh games show it to be fairer.
    return found if after.less(before).high < 0 else _tried(study, {})
