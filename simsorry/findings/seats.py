"""How fair the seats are, with each seat's gap from a fair share of the wins put down to its causes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from simsorry import inputs
from simsorry.core.phrases import counted, listed
from simsorry.findings.base import Finding, method, topic
from simsorry.findings.game_sizes import at_sizes, player_counts
from simsorry.stats.figures import Figure
from simsorry.studies.seat_causes import Lot, SeatCauses, side_names
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed, size_of

# For each thing that can set the seats apart, this sentence explains it.
_WHY: dict[Lot, str] = {
    "place": "The places round the board differ, since the empty sides are not spread evenly.",
    "opening": "The openings differ; opening=none leaves them out.",
    "place and opening": "Both the places round the board and the openings differ; opening=none leaves out the latter.",
    "colour": "The dice show some colours more often than others.",
}
# These name the same things as the cause of one seat's gap.
_LOTS: dict[Lot, str] = {
    "place": "its place round the board",
    "opening": "its opening",
    "place and opening": "its opening and its place round the board",
    "colour": "its colour on the dice",
}
_ORDER = "the order of play"
_CAUSES_APART = (
    "Where more than the order of play sets the seats apart, each cause is also measured alone, "
    "in games in which the colours take turns to begin."
)


def cause_words(lot: Lot | None, is_by_lot: bool, is_by_order: bool) -> str:
    """Names the cause of a seat's gap, in words that can follow "is favoured" or "is at a disadvantage"."""
    if not lot:
        return f"because of {_ORDER}"
    if is_by_lot and is_by_order:
        return f"because of both {_LOTS[lot]} and {_ORDER}"
    if is_by_lot or is_by_order:
        return f"because of {_LOTS[lot] if is_by_lot else _ORDER}"
    return f"because of {_LOTS[lot]} or {_ORDER}, and which of them is {TOO_CLOSE}"


def _worth(gap: Figure) -> str:
    text = f"{gap.label} is worth {shown_as(gap.estimate, 'points', signed=True)}"
    return text if gap.estimate.excludes_zero else f"{text}, which is {TOO_CLOSE}"


def _best_and_worst(gaps: Sequence[Figure]) -> list[Figure]:
    return [pick(gaps, key=lambda gap: gap.estimate.value) for pick in (max, min)]


def _widest(gaps: Sequence[Figure]) -> Figure:
    return max(gaps, key=lambda gap: abs(gap.estimate.value) if gap.estimate.is_known else 0)


@dataclass(frozen=True, kw_only=True)
class SeatGaps(Finding):
    """Each side's gap from its fair share of the wins, as an effect.

    Where more than the order of play sets the seats apart, the figures give the worth of each cause alone.
    """

    fair_share: float
    causes: SeatCauses
    is_about_sitting: bool = False  # The question asks where to sit, and not when to move.

    def sentence(self) -> str:
        if not (lot := self.causes.lot):
            return self._by_order_alone()
        parts = [self._of_the_order(), self._of_the_lot(lot)]
        if self.is_about_sitting:
            parts.reverse()
        if any(gap.difference.is_clear for gap in self.effects):
            parts.append(f"With {self.effects[0].label} going first, the imbalance from both is {self._imbalance()}.")
        return " ".join(parts)

    def _imbalance(self) -> str:
        """Gives the size of the widest gap in a word, such as "slight"."""
        return size_of(max(abs(gap.value) for gap in self.effects) / self.fair_share)

    def _by_order_alone(self) -> str:
        """Tells the whole finding for rules in which only the order of play sets the seats apart."""
        first, games = self.effects[0], counted(self.games)
        if not any(gap.difference.is_clear for gap in self.effects):
            return f"The seats are {TOO_CLOSE} in {games}: going first is worth {signed(first)}."
        ends = [pick(self.effects, key=lambda gap: gap.value) for pick in (max, min)]
        others = dict.fromkeys(
            f"{gap.label} {signed(gap)}" for gap in ends if gap.difference.is_clear and gap is not first
        )
        parts = [_worth(self.causes.by_order[0]), *others]
        return f"Against a fair share in {games}, {'; '.join(parts)}. The imbalance is {self._imbalance()}."

    def _of_the_order(self) -> str:
        """Tells what going first is worth, and the best and the worst later turn if their gaps are clear."""
        first, *later = self.causes.by_order
        clear = [gap for gap in _best_and_worst(self.causes.by_order) if gap in later and gap.estimate.excludes_zero]
        worths = "; ".join(map(_worth, [first, *clear]))
        return f"In {counted(first.games)} in which the colours take turns to begin, {worths}."

    def _of_the_lot(self, lot: Lot) -> str:
        """Tells what sets the seats apart beside the order of play, and whom that helps and hurts most.

        `lot` names that cause, such as "place" for where the players sit round the board.
        """
        best, worst = _best_and_worst(self.causes.by_lot)
        clear = [gap for gap in (best, worst) if gap.estimate.excludes_zero]
        return f"{_WHY[lot]} Whoever begins, {listed(map(_worth, clear or [best]))}."

    def leading(self, main: Self) -> Figure:
        if not self.causes.lot:
            return self.effects[0].as_figure()
        if not self.is_about_sitting:
            return self.causes.by_order[0]
        return self.causes.by_lot[main.causes.by_lot.index(_widest(main.causes.by_lot))]

    def panel_subject(self, label: str) -> str:
        return f"The worth of {label}" if self.causes.lot else "The worth of going first"


@method
def seats(study: Study, about: object = "order") -> SeatGaps:
    """Measures how far each seat's wins are from a fair share, and why.

    `about` is "order" for the order of play, or "place" for where the players sit. The answer begins with that cause,
    and the panel's strategies are compared on it.
    """
    is_about_sitting = inputs.choice(about, "about", ("order", "place")) == "place"
    gaps = study.among_equals().seat_gaps
    causes = study.seat_causes([gap.as_figure() for gap in gaps])
    return SeatGaps(
        games=study.games,
        effects=gaps,
        figures=[*causes.by_order, *causes.by_lot] if causes.lot else [],
        fair_share=study.fair_share,
        causes=causes,
        is_about_sitting=is_about_sitting,
    )


@topic(
    "Seat fairness",
    f"Each seat's share of the wins less its fair share, among equal players, in order of play. {_CAUSES_APART}",
)
def seats_topic(study: Study) -> Finding:
    return seats(study)


@dataclass(frozen=True, kw_only=True)
class Fairness(Finding):
    """Each side's gap from its fair share of the wins, at every player count. The mappings are by player count."""

    gaps: Mapping[int, Sequence[Figure]]  # These are the gaps of the sides, in order of play.
    sides: Mapping[int, Sequence[str]]  # These are the names of the sides, in the same order.
    causes: Mapping[int, SeatCauses]

    def sentence(self) -> str:
        return " ".join(map(self._with_so_many, self.gaps))

    def _with_so_many(self, players: int) -> str:
        """Tells of the widest clear gap at one player count, and of what causes it."""
        gaps, causes = self.gaps[players], self.causes[players]
        if not (clear := [side for side, gap in enumerate(gaps) if gap.estimate.excludes_zero]):
            return f"With {players} players the seats are {TOO_CLOSE}."
        side = max(clear, key=lambda side: abs(gaps[side].estimate.value))
        gap = shown_as(gaps[side].estimate, "points", signed=True)
        text = f"With {players} players the widest gap is that of {self.sides[players][side]}, {gap}"
        if not causes.lot:
            return f"{text}, from {causes.by_order[side].label}."
        return f"{text}: {_worth(causes.by_lot[side])}, and {_worth(causes.by_order[side])}."

    def leading(self, main: Self) -> Figure:
        """Gives this finding's gap for the seat that is furthest from its fair share in `main`.

        `main` is the finding for --strategy. The panel's strategies are compared by that figure.
        """
        widest = _widest([gap for gaps in main.gaps.values() for gap in gaps])
        return next(gap for gap in self.figures if gap.label == widest.label)

    def panel_subject(self, label: str) -> str:
        return f"The gap with {label},"


@topic(
    "Fairness at each table size",
    f"Each seat's share of the wins less its fair share, in order of play. {_CAUSES_APART}",
)
def fairness_topic(study: Study) -> Finding:
    gaps_by_count, sides, causes, figures = {}, {}, {}, []
    for rules, variant in at_sizes(study, "players", player_counts(study)).items():
        players, names = rules.players, side_names(rules)
        gaps = variant.seat_gaps([f"{players} players, seat {seat}, {side}" for seat, side in enumerate(names, 1)])
        apart = replace(study, rules=rules).seat_causes(gaps)
        gaps_by_count[players], sides[players], causes[players] = gaps, names, apart
        figures += gaps
        if apart.lot:
            figures += [replace(gap, label=f"{players} players, {gap.label}") for gap in apart.by_order + apart.by_lot]
    return Fairness(games=study.games, figures=figures, gaps=gaps_by_count, sides=sides, causes=causes)
