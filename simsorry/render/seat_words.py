"""The fairness of the seats in words, with each gap put down to its own cause."""

from collections.abc import Sequence

from simsorry.core.phrases import counted, listed
from simsorry.stats.figures import Figure
from simsorry.studies.findings import Fairness, SeatGaps
from simsorry.studies.seat_causes import Lot, SeatCauses
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed, size_of

_WHY: dict[Lot, str] = {
    "place": "The places round the board differ, since the empty sides are not spread evenly.",
    "opening": "The openings differ; opening=none leaves them out.",
    "place and opening": "Both the places round the board and the openings differ; opening=none leaves out the latter.",
    "colour": "The dice show some colours more often than others.",
}
_LOTS: dict[Lot, str] = {
    "place": "its place round the board",
    "opening": "its opening",
    "place and opening": "its opening and its place round the board",
    "colour": "its colour on the dice",
}
_ORDER = "the order of play"


def _worth(gap: Figure) -> str:
    text = f"{gap.label} is worth {shown_as(gap.estimate, 'points', signed=True)}"
    return text if gap.estimate.excludes_zero else f"{text}, which is {TOO_CLOSE}"


def _best_and_worst(gaps: Sequence[Figure]) -> list[Figure]:
    return [pick(gaps, key=lambda gap: gap.estimate.value) for pick in (max, min)]


def _imbalance(found: SeatGaps) -> str:
    return size_of(max(abs(gap.value) for gap in found.effects) / found.fair_share)


def _by_order_alone(found: SeatGaps) -> str:
    gaps, games = found.effects, counted(found.games)
    first, best, worst = gaps[0], max(gaps, key=lambda gap: gap.value), min(gaps, key=lambda gap: gap.value)
    if not any(gap.difference.is_shown for gap in gaps):
        return f"The seats are {TOO_CLOSE} in {games}: going first is worth {signed(first)}."
    others = dict.fromkeys(
        f"{gap.label} {signed(gap)}" for gap in (best, worst) if gap.difference.is_shown and gap is not first
    )
    parts = [_worth(found.causes.by_order[0]), *others]
    return f"Against a fair share in {games}, {'; '.join(parts)}. The imbalance is {_imbalance(found)}."


def _of_the_order(found: SeatGaps) -> str:
    first, *later = found.causes.by_order
    clear = [gap for gap in _best_and_worst(found.causes.by_order) if gap in later and gap.estimate.excludes_zero]
    worths = "; ".join(map(_worth, [first, *clear]))
    return f"In {counted(first.games)} in which the colours take turns to begin, {worths}."


def _of_the_lot(causes: SeatCauses, lot: Lot) -> str:
    best, worst = _best_and_worst(causes.by_lot)
    clear = [gap for gap in (best, worst) if gap.estimate.excludes_zero]
    return f"{_WHY[lot]} Whoever begins, {listed(map(_worth, clear or [best]))}."


def seats_sentences(found: SeatGaps) -> str:
    if not (lot := found.causes.lot):
        return _by_order_alone(found)
    parts = [_of_the_order(found), _of_the_lot(found.causes, lot)]
    if found.is_about_places:
        parts.reverse()
    if any(gap.difference.is_shown for gap in found.effects):
        parts.append(f"With {found.effects[0].label} going first, the imbalance from both is {_imbalance(found)}.")
    return " ".join(parts)


def _at_one_table(found: Fairness, players: int) -> str:
    gaps, causes = found.tables[players], found.causes[players]
    if not (clear := [side for side, gap in enumerate(gaps) if gap.estimate.excludes_zero]):
        return f"With {players} players the seats are {TOO_CLOSE}."
    side = max(clear, key=lambda side: abs(gaps[side].estimate.value))
    name, gap = found.sides[players][side], shown_as(gaps[side].estimate, "points", signed=True)
    text = f"With {players} players the widest gap is that of {name}, {gap}"
    if not causes.lot:
        return f"{text}, from {causes.by_order[side].label}."
    return f"{text}: {_worth(causes.by_lot[side])}, and {_worth(causes.by_order[side])}."


def fairness_sentences(found: Fairness) -> str:
    return " ".join(_at_one_table(found, players) for players in found.tables)


def cause_words(lot: Lot | None, is_by_lot: bool, is_by_order: bool) -> str:
    """What follows "is favoured" or "is at a disadvantage"."""
    if not lot:
        return f"because of {_ORDER}"
    if is_by_lot and is_by_order:
        return f"because of both {_LOTS[lot]} and {_ORDER}"
    if is_by_lot or is_by_order:
        return f"because of {_LOTS[lot] if is_by_lot else _ORDER}"
    return f"because of {_LOTS[lot]} or {_ORDER}, and which of them is {TOO_CLOSE}"
