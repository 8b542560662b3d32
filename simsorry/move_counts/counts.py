"""The counting of a condition in new games or in those of a saved run, and the results of such a count."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from simsorry.context import Advance, progress
from simsorry.core.seats import COLOURS
from simsorry.core.setting_text import settings_text, value_text
from simsorry.core.workers import Workers
from simsorry.errors import InputError
from simsorry.games.columns import ACTION_NAMES
from simsorry.games.pace import read_pace
from simsorry.move_counts.conditions import read_condition, read_grouping
from simsorry.move_counts.tallying import Moment, Piece, Query, Seen, Value, check_groups, tally_piece
from simsorry.runs.move_table import columns_under, deal_batches_in
from simsorry.runs.plan import Plan
from simsorry.runs.reruns import Rerun
from simsorry.runs.store import Extent
from simsorry.small_game_driver.file_rules import FileRules
from simsorry.stats.figures import Basis, Figure, Heading, Unit
from simsorry.stats.frequencies import LABELS, Measure, Sums
from simsorry.stats.intervals import FIXED, Confidence, Estimate

_DEALS_A_PIECE, _DEALS_WITH_GROUPS = 16_384, 4096
_FEWEST_DEALS = 256
_OF_MOVES: tuple[Measure, ...] = ("games_with", "per_game", "share")


@dataclass(frozen=True)
class Instance:
    """A move in one of the counted games at which the condition holds, which is shown as an example."""

    game: int
    turn: int
    step: int
    command: str | None  # This command shows the turn. It is None if a function or weights played.
    words: str | None = None


@dataclass(frozen=True)
class Frequency:
    sums: Sums
    confidence: Confidence
    example: Instance | None

    def of(self, measure: Measure, family: int = 1) -> Estimate:
        return self.sums.estimate(measure, self.confidence.shared_by(family))

    @property
    def games(self) -> int:
        return self.sums.total("games")

    @property
    def basis(self) -> Basis:
        return Basis(self.of("unfinished"))


@dataclass(frozen=True)
class CountedCell:
    set: Mapping[str, Any]
    whole: Frequency
    groups: Mapping[Value, Frequency]  # These are by value of `--by`, in the order in which they are shown.
    turns: int  # `turns` and `cards` are totals over all of the cell's games.
    cards: int


@dataclass(frozen=True)
class Count:
    heading: Heading
    query: Query
    cells: Sequence[CountedCell]
    strategies: Sequence[str]
    seed: int
    precision: float | None = None

    @property
    def leading(self) -> Measure:
        return leading_measure(self.query)

    @property
    def figures(self) -> list[Figure]:
        """Gives the estimates to show for this count: the main one for each cell and each value of `--by`.

        If nothing is varied or grouped and the condition is about moves, the other measures of moves follow.
        """
        query = self.query
        figures = []
        for cell in self.cells:
            groups = {f"{query.by.text} = {value_text(v)}": found for v, found in cell.groups.items() if query.by}
            for name, found in (groups or {"": cell.whole}).items():
                label = ", ".join(filter(None, [settings_text(cell.set), name]))
                measures = [leading_measure(query, bool(groups))]
                if not (label or query.where.is_of_the_game):
                    measures += [each for each in _OF_MOVES if each not in measures]
                for measure in measures:
                    unit: Unit = "number" if measure == "per_game" else "share"
                    figures.append(Figure(label or LABELS[measure], unit, found.of(measure), found.games, found.basis))
        return figures


def leading_measure(query: Query, grouped: bool = False) -> Measure:
    """Gives the name of the main figure to report for a query.

    That is the share of games in which the condition ever holds. With `--given`, or if the count is `grouped` by
    `--by`, it is the share of the selected moves that meet the condition, or of the selected games for a condition on
    the whole game.
    """
    if not (query.given or grouped):
        return "games_with"
    return "share_of_games" if query.where.is_of_the_game else "share"


def _actions_in(plan: Plan) -> list[str]:
    """Gives the values that the column `action` can hold. In a game that is a file, they are its moves' names."""
    rules = [cell.rules for cell in plan.cells]
    by_cell = (each.card_names if isinstance(each, FileRules) else ACTION_NAMES for each in rules)
    return list(dict.fromkeys(name for names in by_cell for name in names))


def read_query(plan: Plan, where: object, given: object, by: object, pace: object) -> Query:
    cards = dict.fromkeys(name for cell in plan.cells for name in (*cell.rules.card_names, ""))
    words = {"card": list(cards), "action": _actions_in(plan), "colour": COLOURS, "strategy": plan.names}
    query = Query(
        read_condition(where, "the condition", words),
        None if given is None else read_condition(given, "--given", words),
        None if by is None else read_grouping(by, words),
        read_pace(pace),
    )
    for cell in plan.cells:
        for name in set(query.columns) - columns_under(cell.rules):
            if name.startswith("place_") and not cell.rules.places:
                raise InputError(f"{name} is a column of games that are played for places; add --set places=true")
            lacks_the_seat = name[-1].isdecimal() and int(name[-1]) >= cell.rules.players
            game = f"a game of {cell.rules.players}" if lacks_the_seat else cell.rules.title
            raise InputError(f"{game} has no column {name}; leave it out, or use other rules")
    return query


def _piece_size(plan: Plan, query: Query, deals: int, workers: Workers, is_fixed: bool) -> int:
    """Gives how many of the `deals` a worker counts at a time.

    With `is_fixed`, the size does not depend on the number of workers. A count with a precision needs that, since it
    stops at the end of such a piece and must give the same result on any machine.
    """
    most = min(_DEALS_WITH_GROUPS if query.by else _DEALS_A_PIECE, plan.part_deals)
    return most if is_fixed else min(most, max(-(-deals // (2 * workers.count)), min(_FEWEST_DEALS, most // 16), 1))


def _stored_pieces(rerun: Rerun, cell: int, size: int) -> Iterator[Piece]:
    for part, games in rerun.parts(cell):
        for first in part.deals[::size]:
            deals = range(first, min(first + size, part.deals.stop))
            rows = slice(*np.searchsorted(games["deal"], [deals.start, deals.stop]))
            if rows.start < rows.stop:
                yield Piece(
                    cell, deals, list(deal_batches_in(cell, {name: each[rows] for name, each in games.items()}))
                )


def _in_order(plan: Plan, query: Query, values: Iterable[Value]) -> list[Value]:
    """Sorts the values of `--by`: cards as in the deck, colours and actions in their usual order, and null last."""
    known = [*(name for cell in plan.cells for name in cell.rules.card_names), *COLOURS, *ACTION_NAMES]
    if query.by and "colour" in query.by.columns:
        known = list(COLOURS)
    return sorted(
        values, key=lambda value: (value is None, known.index(value) if value in known else len(known), value)
    )


@dataclass(frozen=True)
class Counter:
    query: Query
    workers: Workers
    advance: Advance

    def cell(
        self,
        plan: Plan,
        at: int,
        pieces: Iterable[Piece],
        extent: Extent,
        point_at: Callable[[Moment, bool], Instance | None],
    ) -> CountedCell:
        """Counts the condition in the plan's cell `at`, whose deals come in `pieces`, and gives the frequencies.

        It stops early once the precision of `extent` is reached. `point_at` turns the first move that meets the
        condition into an example, and its second argument says whether to describe that move in words.
        """
        whole, groups = Seen(), dict[Value, Seen]()
        precision = extent.precision
        confidence = Confidence(extent.planned / len(plan.cells[at].lineups)) if extent.planned else FIXED
        with closing(self.workers.map(tally_piece, (plan, self.query), pieces)) as results:
            for seen, by_value in results:
                whole += seen
                for value, more in by_value.items():
                    groups[value] = groups.get(value, Seen()) + more
                check_groups(len(groups))
                self.advance(seen.sums.total("games"))
                if precision and whole.sums.estimate(leading_measure(self.query), confidence).half_width <= precision:
                    break
        if not whole.sums.total("games"):
            raise InputError("the run has no readable games in one of its cells; repeat the command that made it")

        def frequency(seen: Seen) -> Frequency:
            example = point_at(seen.first, seen is whole) if seen.first else None
            return Frequency(seen.sums.within(whole.sums), confidence, example)

        ordered = {value: frequency(groups[value]) for value in _in_order(plan, self.query, groups)}
        return CountedCell(plan.cells[at].set, frequency(whole), ordered, whole.turns, whole.cards)


Pointer = Callable[[Plan, Moment, bool], Instance | None]


def _heading(plan: Plan) -> Heading:
    return Heading([cell.rules for cell in plan.cells], list(plan.cells[0].set))


def count_new(plan: Plan, query: Query, extent: Extent, workers: Workers, pointer: Pointer) -> Count:
    """Plays new games of a plan, and counts how often the query's condition holds in them.

    Each cell is played as a plan of its own, so that its games are numbered as `run` would number them. `pointer` turns
    a move that meets the condition into an example.
    """
    cells = []
    with progress("Counting", None if extent.precision else plan.total_games(extent.games), "games") as advance:
        for own in (replace(plan, cells=[cell]) for cell in plan.cells):
            deals = range(own.deals_for(extent.games, 0))
            size = _piece_size(own, query, len(deals), workers, is_fixed=bool(extent.precision))
            pieces = (Piece(0, deals[first : first + size]) for first in deals[::size])
            cells.append(Counter(query, workers, advance).cell(own, 0, pieces, extent, partial(pointer, own)))
    return Count(_heading(plan), query, cells, plan.names, plan.seed, extent.precision)


def count_again(rerun: Rerun, plans: Sequence[Plan], query: Query, workers: Workers, pointer: Pointer) -> Count:
    cells = []
    games = sum(deals * len(cell.lineups) for deals, cell in zip(rerun.deals, rerun.plan.cells, strict=True))
    with progress("Counting", None if rerun.plan.match else games, "games") as advance:
        for at, plan in enumerate(plans):
            pieces = _stored_pieces(rerun, at, _piece_size(plan, query, rerun.deals[at], workers, is_fixed=False))
            cells.append(Counter(query, workers, advance).cell(plan, at, pieces, Extent(games), partial(pointer, plan)))
    return Count(_heading(rerun.plan), query, cells, rerun.plan.names, rerun.plan.seed)
