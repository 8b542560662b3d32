"""The tables that the commands `run`, `compare` and `sweep` show."""

from collections.abc import Iterable

from simsorry.core.phrases import counted
from simsorry.core.setting_text import settings_text, value_text
from simsorry.games.pace import Pace
from simsorry.render.views.verdicts import things_played
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.stats.minutes import minutes_of
from simsorry.stats.outcomes import Comparison, Detail, Outcome, Pair, Standing, Summary, Sweep, SweptCell
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.cells import difference_text, unsettled
from simsorry.wording.numbers import TOO_CLOSE, plus_minus, shown_as

ROTATING = "(rotating)"
SHOWN_DETAIL = {
    "stuck": "stuck turns",
    "choices": "real choices",
    "bumps": "bumps",
    "slides": "slides",
    "lead_changes": "lead changes",
}
Rows = list[list[str]]


def unfinished_warnings(outcomes: Iterable[Outcome]) -> Page:
    page: Page = []
    for each in outcomes:
        cell = f"{settings_text(each.set)}: " if each.set else ""
        if each.unfinished:
            count, share = counted(each.unfinished, things_played(each)), shown_as(each.unfinished_share, "share")
            fate = "Nobody wins them, and they count in win rates and lengths."
            page.append(Line(f"{cell}{count} did not finish, {share}. {fate}", "warning"))
        if each.open_places and each.open_places.value > each.unfinished_share.value + 1e-12:
            share = shown_as(each.open_places, "share")
            page.append(
                Line(f"{cell}{share} of the games have open places, and are left out of mean places.", "warning")
            )
        if each.match and each.match.unfinished_rounds.value:
            share = shown_as(each.match.unfinished_rounds, "share")
            page.append(Line(f"{cell}{share} of the rounds did not finish, and scored nothing.", "warning"))
    return page


def counted_lines(outcomes: Iterable[Outcome]) -> Page:
    return [
        Line(
            f"{f'{settings_text(each.set)}: ' * bool(each.set)}{shown_as(share, 'share')} of the games end with {name}."
        )
        for each in outcomes
        for name, share in each.counted.items()
    ]


def _of_a_game(outcome: Outcome, pace: Pace) -> Table:
    """Gives the table that describes a typical game: its length, and its detailed counts if they were taken."""
    rows = [
        ["mean minutes", shown_as(minutes_of(outcome, pace), "minutes", bare=True)],
        ["mean turns", shown_as(outcome.turns, "turns", bare=True)],
        ["median turns", shown_as(outcome.turns_median, "whole")],
        ["95th percentile", shown_as(outcome.turns_p95, "whole")],
        [f"unfinished ({outcome.unfinished:,})", shown_as(outcome.unfinished_share, "share")],
    ]
    if outcome.match:
        rows.append(["rounds in a match", shown_as(outcome.match.mean_rounds, "number")])
    for name, found in outcome.detail.means.items() if outcome.detail else ():
        if outcome.has(name):
            rows.append([name.replace("_", " "), shown_as(found, Detail.unit_of(name))])
    return Table(["a game", "estimate"], rows)


def _numbers(*estimates: Estimate | None) -> list[str]:
    return [shown_as(found, "number") for found in estimates if found]


def run_tables(outcome: Outcome, pace: Pace) -> Page:
    rows = [
        [
            seat.colour,
            seat.strategy or ROTATING,
            f"{seat.wins:,}",
            shown_as(seat.win_rate, "share"),
            *_numbers(seat.score, seat.mean_place),
        ]
        for seat in outcome.seats
    ]
    scores = ["mean score"] if outcome.seats[0].score else []
    places = ["mean place"] if outcome.rules.places else []
    page: Page = [Table(["seat", "strategy", "wins", "win rate", *scores, *places], rows, 2)]
    if outcome.is_rotating:
        rates = [
            [found.name, shown_as(found.win_rate, "share"), *_numbers(found.mean_place)] for found in outcome.strategies
        ]
        page.append(Table(["strategy", "win rate", *places], rates))
    return [*page, _of_a_game(outcome, pace)]


def _by_cell(summary: Summary, headers: list[str], rows: Iterable[Rows], text_columns: int = 0) -> Table:
    """Makes one table of `rows`, which holds a list of rows for each set of rules (cell) in a run.

    The values of the varied settings are put before the first row of each list. The headers of those settings have
    spaces instead of dots, so that they can wrap.
    """
    keys = [key.removeprefix("cards.").replace(".", " ") for key in summary.outcomes[0].set]
    labelled = [
        [*("" if at else value_text(value) for value in outcome.set.values()), *row]
        for outcome, own in zip(summary.outcomes, rows, strict=True)
        for at, row in enumerate(own)
    ]
    return Table([*keys, *headers], labelled, len(keys) + text_columns)


def _minutes(outcome: Outcome, summary: Summary) -> str:
    return plus_minus(minutes_of(outcome, summary.pace), "minutes")


def differ_in_size(outcomes: Iterable[Outcome]) -> bool:
    """Says whether the outcomes differ in their number of players or teams, so that their win rates do not compare."""
    return len({each.fair_share for each in outcomes}) > 1


def _edge_text(edge: Estimate) -> str:
    """Formats an edge (a win rate minus a fair share) in percentage points, with a ~ if its interval includes zero."""
    text = plus_minus(edge, "points", "+")
    return f"{text}~" if edge.is_known and not edge.excludes_zero else text


def _detail_tables(summary: Summary) -> Page:
    shown = {name: label for name, label in SHOWN_DETAIL.items() if any(each.has(name) for each in summary.outcomes)}

    def row(outcome: Outcome) -> Rows:
        assert outcome.detail
        return [[plus_minus(outcome.detail.means[name], Detail.unit_of(name)) for name in shown]]

    if not summary.outcomes[0].detail:
        return []
    note = Line("Counts are for one game; --json has the rest of the detail.", "note")
    return [_by_cell(summary, list(shown.values()), map(row, summary.outcomes)), note]


def _place_tables(summary: Summary, by_seat: bool) -> Page:
    def rows(outcome: Outcome) -> Rows:
        places = (
            {each.colour: each.mean_place for each in outcome.seats}
            if by_seat
            else {each.name: each.mean_place for each in outcome.strategies}
        )
        return [[name, *_numbers(place)] for name, place in places.items() if place]

    if not any(each.rules.places for each in summary.outcomes):
        return []
    return [_by_cell(summary, ["seat" if by_seat else "strategy", "mean place"], map(rows, summary.outcomes), 1)]


def comparison_tables(comparison: Comparison) -> Page:
    pairs = [pair for cell in comparison.cells for pair in cell.pairs]
    # If some games did not have both strategies of a pair, those in which the two met get a column of their own.
    both = any(pair.difference.games != pair.direct.games for pair in pairs)

    def standing(found: Standing) -> list[str]:
        rating = shown_as(found.rating or UNKNOWN, "whole", True)
        return [found.name, f"{found.games:,}", shown_as(found.win_rate, "share"), rating]

    def gaps(pair: Pair) -> list[str]:
        differences = [pair.difference, pair.direct] if both else [pair.difference]
        return [pair.a, pair.b, *(difference_text(found, short=both) for found in differences)]

    headers = ["strategy", things_played(comparison.outcomes[0]), "win rate", "rating"]
    page: Page = [_by_cell(comparison, headers, ([*map(standing, each.strategies)] for each in comparison.outcomes), 1)]
    if pairs:
        headers = ["a", "b", "a less b, in points", *(["head to head"] if both else [])]
        page.append(_by_cell(comparison, headers, ([*map(gaps, cell.pairs)] for cell in comparison.cells), 2))
    lengths = [[[plus_minus(each.turns, "turns"), _minutes(each, comparison)]] for each in comparison.outcomes]
    page.append(_by_cell(comparison, ["mean turns", "mean minutes"], lengths))
    return page + _place_tables(comparison, by_seat=False) + _detail_tables(comparison)


def _change(cell: SweptCell, metric: str, label: str | None = None) -> str:
    """Formats how a metric differs between one set of rules in a sweep and the first, which itself gets "baseline".

    `label` picks one difference if the metric has several.
    """
    found = (each for each in cell.differences if each.metric == metric and label in (None, each.label))
    return next((difference_text(each.difference, short=True) for each in found), "baseline")


def sweep_tables(sweep: Sweep) -> Page:
    seats = max(len(each.seats) for each in sweep.outcomes)
    among_equals = len(sweep.outcomes[0].strategies) == 1

    sizes_differ = differ_in_size(sweep.outcomes)
    compares_seats = among_equals and not sizes_differ

    def length(cell: SweptCell) -> Rows:
        row = [_minutes(cell.outcome, sweep), plus_minus(cell.outcome.turns, "turns"), _change(cell, "turns")]
        if compares_seats:
            row.append(_change(cell, "win_rate"))
        return [row]

    def by_strategy(cell: SweptCell) -> Rows:
        return [
            [
                s.name,
                plus_minus(s.win_rate, "share"),
                _edge_text(s.edge) if sizes_differ else _change(cell, "win_rate", s.name),
            ]
            for s in cell.outcome.strategies
        ]

    def by_seat(outcome: Outcome) -> Rows:
        return [[plus_minus(seat.win_rate, "share") for seat in outcome.seats] + [""] * (seats - len(outcome.seats))]

    def edges(outcome: Outcome) -> Rows:
        return [[_edge_text(seat.edge) for seat in outcome.seats] + [""] * (seats - len(outcome.seats))]

    headers = ["minutes", "mean turns", "change"]
    if compares_seats:
        headers.append("change in seat 1's share, points")
    page: Page = [_by_cell(sweep, headers, map(length, sweep.cells))]
    if among_equals:
        page.append(_by_cell(sweep, [f"seat {seat + 1} wins" for seat in range(seats)], map(by_seat, sweep.outcomes)))
        if sizes_differ:
            page.append(_by_cell(sweep, [f"seat {seat + 1} edge" for seat in range(seats)], map(edges, sweep.outcomes)))
    else:
        headers = ["strategy", "win rate", "edge" if sizes_differ else "change, in points"]
        page.append(_by_cell(sweep, headers, map(by_strategy, sweep.cells), 1))
    if sizes_differ:
        page.append(Line(f"An edge is the share of the wins less a fair share, in points; ~ is {TOO_CLOSE}.", "note"))
    page += _place_tables(sweep, by_seat=among_equals) + _detail_tables(sweep)
    compared = {"turns": "length"} if sizes_differ else {"turns": "length", "win_rate": "win rate"}
    for metric, what in compared.items():
        page += unsettled((e.difference for cell in sweep.cells for e in cell.differences if e.metric == metric), what)
    return page
