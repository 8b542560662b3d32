"""The job that workers do for `count`: they play some deals, run the query on their moves, and sum by deal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from simsorry.core.records import side_won, winners
from simsorry.errors import InputError
from simsorry.games.pace import Pace
from simsorry.kinds.registry import kind_of
from simsorry.move_counts.conditions import Expression
from simsorry.move_counts.database import queried
from simsorry.runs import arrow
from simsorry.runs.move_table import DealBatch, Stretch, fresh_deal_batches, stretches
from simsorry.runs.plan import Plan
from simsorry.stats.frequencies import OF_PLAY, OF_THE_QUERY, SERIES, Sums

MOST_GROUPS = 1000
_NO_ROW = 2**31 - 1

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Query:
    where: Expression
    given: Expression | None
    by: Expression | None
    pace: Pace

    @property
    def parts(self) -> list[Expression]:
        return [part for part in (self.where, self.given, self.by) if part]

    @property
    def columns(self) -> list[str]:
        return sorted({name for part in self.parts for name in part.columns})

    @property
    def is_about_the_ending(self) -> bool:
        """Says whether `where` and `given` read only columns that describe the whole game, such as its winner."""
        return all(part.is_of_the_game for part in (self.where, self.given) if part)

    @property
    def tells_the_winner(self) -> bool:
        """Says whether the query reads a column that can reveal who won, such as `winner` or a seat's place.

        How often the mover goes on to win would then tell nothing new.
        """
        return any(name in ("winner", "mover_wins") or name.startswith(("home_", "place_")) for name in self.columns)

    @property
    def sql(self) -> str:
        """The SQL that runs the query on the table of moves, and gives a row for each game and value of `by`.

        Each row has the number of moves that meet `given`, how many of those also meet `where`, and the index of the
        first that does.
        """
        value, given = self.by.sql if self.by else "0", self.given.sql if self.given else "true"
        return (
            f"SELECT _game, count(*) AS given, count(hit) AS matches, coalesce(min(hit), {_NO_ROW}) AS first, value "
            f"FROM (SELECT _game, {value} AS value, CASE WHEN {self.where.sql} THEN _row END AS hit "
            f"FROM moves WHERE {given}) GROUP BY _game, value"
        )


@dataclass(frozen=True, order=True)
class Moment:
    """A move in one game. Moments sort by game, and then in the order of play."""

    game: int
    step: int  # This is the column `step`, which numbers the rows of a game from 0.
    turn: int


@dataclass
class Seen:
    """What was counted in some deals: their sums, and the first move in them that matches the condition."""

    sums: Sums = field(default_factory=Sums)
    first: Moment | None = None
    turns: int = 0  # `turns` and `cards` are totals over all of the games.
    cards: int = 0

    def __add__(self, other: "Seen") -> "Seen":
        first = min(filter(None, (self.first, other.first)), default=None)
        return Seen(self.sums + other.sums, first, self.turns + other.turns, self.cards + other.cards)


@dataclass(frozen=True)
class Piece:
    """The deals of one cell that a worker counts at a time."""

    cell: int
    deals: range
    # These are the games of a saved run. If there are none, new games are played.
    deal_batches: Sequence[DealBatch] = ()


def check_groups(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(f'--by has over {MOST_GROUPS:,} values, which is the limit; join some, as "turn // 50" does')


class _Ledger:
    """The counts of each deal in a piece. Group 0 covers all rows, and each value of `--by` has a group after it."""

    def __init__(self, deals: range, has_groups: bool) -> None:
        self.deals = deals
        self.groups = dict[Value, int]()  # This holds the number of the group for each value of `--by`.
        self.firsts = dict[int, Moment]()  # This holds the first match of each group.
        self.series = np.zeros((1 + MOST_GROUPS if has_groups else 1, len(SERIES), len(deals)), np.int32)
        self.turns = self.cards = 0

    def groups_of(self, values: pa.ChunkedArray) -> np.ndarray:
        coded = values.combine_chunks().dictionary_encode(null_encoding="encode")
        numbers = [self.groups.setdefault(value, len(self.groups) + 1) for value in coded.dictionary.to_pylist()]
        check_groups(len(self.groups))
        return np.array(numbers, np.intp)[arrow.whole_numbers(pa.chunked_array([coded.indices]))]

    def add_games(self, stretch: Stretch) -> None:
        deals = stretch.deal_batch.deals - self.deals.start
        whole = dict(zip(SERIES, self.series[0], strict=True))
        whole["deals"][deals] = 1
        whole["games"][deals] += 1
        whole["unfinished"][deals] += winners(stretch.ended) < 0
        whole["rows"][deals] += stretch.lengths
        self.turns += int(stretch.ended["turns"].sum())
        self.cards += int(stretch.cards.sum())

    def add(self, stretch: Stretch, group: np.ndarray, game: np.ndarray, found: Sequence[np.ndarray]) -> None:
        """Adds the query's results for the games in `stretch` to the counts of their deals.

        Each result has an entry in `group`, for its value of `--by`, and in `game`, for its game's index in `stretch`.
        No such pair may come twice. `found` holds three arrays: the number of moves that meet `--given`, the number
        that also meet the condition, and the row of the first of those.
        """
        given, matches, first = found
        winner = winners(stretch.ended)[game]
        hit = matches > 0
        row = np.where(hit, first, 0)
        seat = stretch.deal_batch.first_seats[game] if stretch.rows is None else stretch.rows["seat"][row]
        won = side_won(stretch.rules, winner, seat)
        by_series = np.column_stack([given > 0, given, hit, matches, hit & (winner >= 0), hit & won])
        self.series[group, OF_THE_QUERY, stretch.deal_batch.deals[game] - self.deals.start] += by_series
        order = np.flatnonzero(hit)[np.argsort(row[hit])]
        for at in order[np.unique(group[order], return_index=True)[1]].tolist():
            step, turn = (
                (0, 1) if stretch.rows is None else (row[at] - stretch.firsts[game[at]], stretch.rows["turn"][row[at]])
            )
            moment = Moment(int(stretch.numbers[game[at]]), int(step), int(turn))
            self.firsts[group[at]] = min(moment, self.firsts.get(group[at], moment))

    def seen(self, group: int) -> Seen:
        self.series[group, OF_PLAY] = self.series[0, OF_PLAY]
        return Seen(Sums.over(self.series[group]), self.firsts.get(group), self.turns, self.cards)


def _enter(ledger: _Ledger, query: Query, stretch: Stretch) -> None:
    games = np.arange(len(stretch.ended), dtype=np.int32)
    owners = stretch.spread(games)
    keys = [arrow.numbers(owners), arrow.numbers(np.arange(len(owners), dtype=np.int32))]
    moves = pa.Table.from_arrays([*keys, *map(stretch.column, query.columns)], names=["_game", "_row", *query.columns])
    ledger.add_games(stretch)
    if not len(owners) or not (result := queried(query.sql, moves)).num_rows:
        return
    game, given, matches, first = (arrow.whole_numbers(column) for column in result.columns[:4])
    if stretch.rows is None:
        given, matches = given * stretch.lengths[game], matches * stretch.lengths[game]
    if query.by:
        ledger.add(stretch, ledger.groups_of(result["value"]), game, (given, matches, first))
        earliest = np.full(len(games), _NO_ROW, first.dtype)
        np.minimum.at(earliest, game, first)
        given, matches = (np.bincount(game, each, len(games)).astype(np.int64) for each in (given, matches))
        game, first = games, earliest
    ledger.add(stretch, np.zeros(len(game), np.intp), game, (given, matches, first))


def _ledger_of(shared: tuple[Plan, Query], piece: Piece) -> _Ledger:
    plan, query = shared
    ledger = _Ledger(piece.deals, bool(query.by))
    kind = kind_of(plan.cells[piece.cell].rules)
    needs_no_moves = kind.rows_follow_from_cards and all(part.is_of_the_game for part in query.parts)
    for deal_batch in piece.deal_batches or fresh_deal_batches(plan, piece.cell, piece.deals):
        for stretch in stretches(plan, deal_batch, None if needs_no_moves else query.columns, query.pace):
            _enter(ledger, query, stretch)
    return ledger


def series_by_deal(shared: tuple[Plan, Query], piece: Piece) -> np.ndarray:
    """Counts the query in the deals of `piece`, and gives each deal's counts without summing them.

    The array has a column for each deal, and a row for each of `SERIES`, such as the moves that meet the condition.
    """
    return np.asarray(_ledger_of(shared, piece).series[0])


def tally_piece(shared: tuple[Plan, Query], piece: Piece) -> tuple[Seen, dict[Value, Seen]]:
    ledger = _ledger_of(shared, piece)
    return ledger.seen(0), {value: ledger.seen(group) for value, group in ledger.groups.items()}
