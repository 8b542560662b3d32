"""Cells, tables and notes that several pages word alike."""

from collections.abc import Iterable, Sequence

from simsorry.stats.figures import Difference, Figure
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.numbers import TOO_CLOSE, UNITS, about, plus_minus, shown_as


def difference_text(found: Difference, short: bool = False) -> str:
    text = (
        plus_minus(found.estimate, found.unit, "+") if short else shown_as(found.estimate, found.unit, True, bare=True)
    )
    return text + f" {TOO_CLOSE}" * found.is_open


def unsettled(differences: Iterable[Difference], what: str) -> Page:
    if not (
        widest := max((each for each in differences if each.is_open), key=lambda each: each.could_be, default=None)
    ):
        return []
    scale, suffix, _ = UNITS[widest.unit]
    text = f"A difference in {what} that is {TOO_CLOSE} could still be {about(widest.could_be * scale)}{suffix}"
    return [Line(f"{text}; about {about(widest.games_to_settle)} games would settle one of the size seen.", "note")]


def is_open(figure: Figure) -> bool:
    return figure.is_difference and figure.estimate.is_known and not figure.estimate.excludes_zero


def estimate_cell(figure: Figure) -> str:
    return shown_as(figure.estimate, figure.unit, figure.is_difference) + f" {TOO_CLOSE}" * is_open(figure)


def short_cell(figure: Figure) -> str:
    """For a table with several estimates in a row. `open_note` explains its mark."""
    return plus_minus(figure.estimate, figure.unit, "+" * figure.is_difference) + "~" * is_open(figure)


def label_with_unit(figure: Figure) -> str:
    return figure.label + f" ({figure.unit})" * (UNITS[figure.unit][1] not in ("", "%"))


def open_note(figures: Iterable[Figure]) -> Page:
    return [Line(f"~ marks a difference that is {TOO_CLOSE}.", "note")] if any(map(is_open, figures)) else []


def games_cell(figure: Figure) -> str:
    finished = figure.basis.finished if figure.basis else None
    return (f"{finished:,} of " if finished is not None and finished < figure.games else "") + f"{figure.games:,}"


def _figure_row(figure: Figure) -> list[str]:
    return [figure.label, estimate_cell(figure), games_cell(figure)]


def pace_note(pace: str) -> Line:
    return Line(f"Play is taken to last {pace}; --pace changes that.", "note")


def figure_table(figures: Iterable[Figure]) -> Table:
    return Table(["figure", "estimate", "games"], list(map(_figure_row, figures)))


def assumed_line(assumed: Sequence[str]) -> Page:
    return [Line(f"Assumed, for want of a rule sheet: {'; '.join(assumed)}.", "note")] if assumed else []
