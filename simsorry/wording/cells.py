"""The entries of tables, the small tables and the notes that several pages share, so that they read alike."""

from collections.abc import Iterable, Sequence

from simsorry.stats.figures import Difference, Figure
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.numbers import TOO_CLOSE, UNITS, about, plus_minus, shown_as

TRADEMARKS = (
    "Sorry!, Trouble and Parcheesi are trademarks of Hasbro, and Mensch ärgere dich nicht of Schmidt Spiele. "
    "simsorry is affiliated with neither."
)


def difference_text(found: Difference, short: bool = False) -> str:
    """Gives a difference with its interval, or with a margin if `short`, and says if it is too close to call."""
    text = (
        plus_minus(found.estimate, found.unit, "+") if short else shown_as(found.estimate, found.unit, True, bare=True)
    )
    return f"{text} {TOO_CLOSE}" if found.is_open else text


def unsettled(differences: Iterable[Difference], what: str) -> Page:
    """Gives a note on how large the differences that are too close to call could be, or no lines if there are none.

    The note also says how many games would settle the widest. `what` names the quantity that differs.
    """
    widest = max((each for each in differences if each.is_open), key=lambda each: each.could_be, default=None)
    if not widest:
        return []
    scale, suffix, _ = UNITS[widest.unit]
    text = f"A difference in {what} that is {TOO_CLOSE} could still be {about(widest.could_be * scale)}{suffix}"
    return [Line(f"{text}; about {about(widest.games_to_settle)} games would settle one of the size seen.", "note")]


def is_open(figure: Figure) -> bool:
    """Says whether a figure is a difference that was measured but is too close to call."""
    return figure.is_difference and figure.estimate.is_known and not figure.estimate.excludes_zero


def estimate_cell(figure: Figure) -> str:
    text = shown_as(figure.estimate, figure.unit, figure.is_difference)
    return f"{text} {TOO_CLOSE}" if is_open(figure) else text


def short_cell(figure: Figure) -> str:
    """Writes a figure as a value with its margin, for a table with several in a row.

    A difference that is too close to call ends with ~, which `open_note` explains.
    """
    text = plus_minus(figure.estimate, figure.unit, "+" if figure.is_difference else "")
    return f"{text}~" if is_open(figure) else text


def label_with_unit(figure: Figure) -> str:
    return figure.label if UNITS[figure.unit][1] in ("", "%") else f"{figure.label} ({figure.unit})"


def open_note(figures: Iterable[Figure]) -> Page:
    return [Line(f"~ marks a difference that is {TOO_CLOSE}.", "note")] if any(map(is_open, figures)) else []


def games_cell(figure: Figure) -> str:
    """Gives the number of games behind a figure, as "950 of 1,000" if unfinished games were left out."""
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
