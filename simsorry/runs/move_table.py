"""The table of moves, which has a row for each move and is made by playing the games again from their seed.

Games are played side by side, so their rows come out mixed, and how a game ends is known only at its last row. So a
bounded number of rows is held, put in order, and handed on in *stretches* of a few whole games.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from simsorry.core.game_kind import Words
from simsorry.core.luck import key_for
from simsorry.core.records import MAX_SEATS, Columns, places_of, side_won, taken, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, WorkLost
from simsorry.games.columns import COLUMNS
from simsorry.games.matches import MAX_ROUNDS
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.registry import kind_of
from simsorry.runs import arrow
from simsorry.runs.parts import play_slice, players_at
from simsorry.runs.plan import Plan

MOST_ROWS_HELD = 1_500_000
MOST_ROWS_OF_A_GAME = 6_000_000
_GAMES_AT_ONCE = 2048  # Twice as many would be a little quicker, and add some 40 MB a thread.
_STRETCH_ROWS = 1 << 17
_OF_EVERY_KIND = ("game", "step", "turn", "own_turn", "go", "moves_made", "seat", "colour", "strategy")
_ENDINGS = ("game_turns", "minutes", "winner", "mover_wins")
_PLAIN_TYPES = {"text": pa.string(), "list": pa.list_(pa.int32())}


@dataclass(frozen=True)
class DealBatch:
    """Games that can be played together, as they share a line-up and, in a run of matches, a round of the match.

    Each array has a value for each game.
    """

    cell: int
    lineup: int
    round: int
    deals: np.ndarray
    first_seats: np.ndarray
    endings: np.ndarray | None = None  # This holds each game's winner, turns and cards, if it was played before.

    def __getitem__(self, games: slice) -> "DealBatch":
        endings = None if self.endings is None else self.endings[games]
        return DealBatch(self.cell, self.lineup, self.round, self.deals[games], self.first_seats[games], endings)


def deal_batches_in(cell: int, games: Columns) -> Iterator[DealBatch]:
    """Groups games that have been played by their line-up and round, and notes how each one ended."""
    none = np.zeros(len(games["deal"]), np.int16)
    groups = games["lineup"].astype(np.int64) * MAX_ROUNDS + games.get("round", none)
    endings = np.column_stack([games[name] for name in ("winner", "turns", "cards")])
    for group in np.unique(groups).tolist():
        own = np.flatnonzero(groups == group)
        lineup, number = divmod(group, MAX_ROUNDS)
        yield DealBatch(cell, lineup, number, games["deal"][own], games.get("first", none)[own], endings[own])


def fresh_deal_batches(plan: Plan, cell: int, deals: range) -> Iterator[DealBatch]:
    """Gives the batches that play these deals in every line-up of a cell."""
    for lineup in range(len(plan.cells[cell].lineups)):
        if plan.match:  # Only playing a match tells what rounds it has.
            yield from deal_batches_in(cell, play_slice(plan, (cell, lineup, deals)).columns)
        else:
            yield DealBatch(cell, lineup, 0, np.arange(deals.start, deals.stop), np.zeros(len(deals), np.int8))


def columns_under(rules: Ruleset) -> set[str]:
    """Gives the names of the columns of the table of moves that have values under these rules. The rest are null."""
    own = kind_of(rules).move_columns
    prefixes = [name for name, is_there in (("home", "at_home" in own), ("place", rules.places)) if is_there]
    by_seat = (f"{prefix}_{seat}" for prefix in prefixes for seat in range(rules.players))
    return {*_OF_EVERY_KIND, *_ENDINGS, *by_seat, *own}


def type_of(name: str) -> pa.DataType:
    return _PLAIN_TYPES.get(COLUMNS[name].type) or pa.type_for_alias(COLUMNS[name].type)


@dataclass
class Stretch:
    """A few whole games with their moves in order, from which the columns of the table of moves are computed.

    If `rows` is None, no moves were noted. Each game then has one row, with only the columns that describe a game.
    """

    plan: Plan
    deal_batch: DealBatch
    ended: np.ndarray  # This holds the final record of each game.
    lengths: np.ndarray  # This holds the number of moves in each game.
    rows: np.ndarray | None
    pace: Pace

    @property
    def rules(self) -> Ruleset:
        return self.plan.cells[self.deal_batch.cell].rules

    @cached_property
    def numbers(self) -> np.ndarray:
        """The number that each game has in its run."""
        plan, deal_batch = self.plan, self.deal_batch
        lineup_in_plan = plan.first_lineup[deal_batch.cell] + deal_batch.lineup
        numbers = deal_batch.deals.astype(np.int64) * plan.first_lineup[-1] + lineup_in_plan
        return numbers * MAX_ROUNDS + deal_batch.round if plan.match else numbers

    @cached_property
    def firsts(self) -> np.ndarray:
        """The index of each game's first row."""
        return self.lengths.cumsum() - self.lengths

    @property
    def cards(self) -> np.ndarray:
        """The number of cards that each game played."""
        return kind_of(self.rules).cards_played(self.ended)

    def spread(self, by_game: np.ndarray) -> np.ndarray:
        """Repeats each game's value for every row of that game."""
        return by_game if self.rows is None else by_game.repeat(self.lengths)

    def _of_the_game(self, name: str) -> np.ndarray:
        if name == "game":
            return self.numbers
        if name == "winner":
            return winners(self.ended)
        if name == "game_turns":
            return self.ended["turns"]
        if name == "minutes":
            seconds, column = self.pace.under(self.rules)
            return (self.cards if column == "cards" else self.ended["turns"]) * seconds / 60
        name, seat = name.split("_")
        by_seat = places_of(self.ended) if name == "place" else kind_of(self.rules).standing(self.ended)[0]
        return by_seat[:, int(seat)]

    def _earlier_of_the_mover(self, rows: np.ndarray, counted: np.ndarray) -> np.ndarray:
        """Gives, for each move in `rows`, how many of the same seat's earlier moves in that game `counted` marks."""
        found = np.zeros(len(rows), np.int32)
        for own in (rows["seat"] == seat for seat in range(self.rules.players)):
            so_far = np.concatenate([[0], counted & own], dtype=np.int32).cumsum(dtype=np.int32)
            found += own * (so_far[:-1] - self.spread(so_far[self.firsts]))
        return found

    def _opens_a_turn(self, rows: np.ndarray) -> np.ndarray:
        opens = np.diff(rows["turn"], prepend=0) != 0
        opens[self.firsts[self.lengths > 0]] = True
        return np.asarray(opens)

    def _of_the_move(self, name: str, rows: np.ndarray) -> np.ndarray | Words:
        rules = self.rules
        if name in ("turn", "seat"):
            return rows[name]
        if name == "step":
            return np.arange(len(rows), dtype=np.int32) - self.spread(self.firsts.astype(np.int32))
        if name == "own_turn" and (rules.places or not kind_of(rules).turns_go_round):
            return self._earlier_of_the_mover(rows, opens := self._opens_a_turn(rows)) + opens
        if name == "own_turn":
            return (rows["turn"] + (rules.players - 1)) // rules.players
        if name == "go":
            return np.arange(len(rows)) - np.maximum.accumulate(np.arange(len(rows)) * self._opens_a_turn(rows))
        if name == "moves_made":
            moved = kind_of(rules).move_columns.get("moved")  # In a game without a board, every row is a move.
            return self._earlier_of_the_mover(rows, np.asarray(moved(rows) if moved else True))
        if name == "colour":
            return Words(rules.seats, rows["seat"])
        if name == "strategy":
            seated = np.array(self.plan.cells[self.deal_batch.cell].lineups[self.deal_batch.lineup], np.int8)
            return Words(self.plan.names, seated[rows["seat"]])
        if name == "mover_wins":
            won = side_won(rules, winners(self.ended)[:, None], np.arange(MAX_SEATS)).reshape(-1)
            return won[self.spread(np.arange(0, len(won), MAX_SEATS)) + rows["seat"]]
        return kind_of(rules).move_columns[name](rows)

    def column(self, name: str) -> pa.Array:
        """Gives one column of the table of moves for these games. A column of text is dictionary-encoded."""
        column, finished = COLUMNS[name], winners(self.ended) >= 0
        if name not in columns_under(self.rules):
            return pa.nulls(int(self.lengths.sum()), type_of(name))
        valid = self.spread(finished) if name in ("winner", "mover_wins") and not finished.all() else None
        if name.startswith("place_"):
            valid = self.spread(self._of_the_game(name) > 0)
        if column.is_of_game:
            return arrow.numbers(self.spread(self._of_the_game(name).astype(column.type)), valid)
        assert self.rows is not None
        values = self._of_the_move(name, self.rows)
        if isinstance(values, Words):
            return arrow.words(*values)
        if column.type == "list":
            return arrow.lists(values.astype(np.int32))
        return arrow.numbers(values.astype(column.type), valid)

    def batch(self, names: Sequence[str]) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays([self.column(name).cast(type_of(name)) for name in names], names=list(names))


def _check_endings(rules: Ruleset, stretch: Stretch) -> None:
    """Raises an error if a game that was played again did not end as it did in the run."""
    if (stored := stretch.deal_batch.endings) is not None:
        now = np.column_stack(
            [winners(stretch.ended), stretch.ended["turns"], kind_of(rules).cards_played(stretch.ended)]
        )
        if len(differing := stretch.numbers[(now != stored).any(axis=1)]):
            raise WorkLost(
                f"game {differing[0]} ended otherwise than in the run; give the plug-in the data that it played with"
            )


def _in_order(whole: Stretch, owners: np.ndarray, rows: np.ndarray) -> Iterator[Stretch]:
    """Sorts the moves in `rows` by game, and yields the games of `whole` a few at a time, each with its moves.

    `owners` holds, for each row, the index in `whole` of the game that the move belongs to.
    """
    order, ends = np.argsort(owners, kind="stable"), whole.lengths.cumsum()
    cuts = [0, *(np.flatnonzero(np.diff(whole.firsts // _STRETCH_ROWS)) + 1).tolist(), len(ends)]
    for games in map(slice, cuts, cuts[1:]):
        own = taken(rows, order[whole.firsts[games.start] : ends[games.stop - 1]])
        yield Stretch(whole.plan, whole.deal_batch[games], whole.ended[games], whole.lengths[games], own, whole.pace)


def stretches(
    plan: Plan, deal_batch: DealBatch, wanted: Collection[str] | None, pace: Pace = USUAL_PACE
) -> Iterator[Stretch]:
    """Plays a batch of games, and yields them a few at a time with their moves, for the table of moves.

    `wanted` names the columns of that table which will be needed. If it is None, no moves are noted, and each game's
    length is taken to be its number of cards.
    """
    rules, players = plan.cells[deal_batch.cell].rules, players_at(plan, deal_batch.cell, deal_batch.lineup)
    kind, key = kind_of(rules), key_for(plan.seed, plan.purpose, deal_batch.round)
    at_once = len(deal_batch.deals) if wanted is None else _GAMES_AT_ONCE
    done, room = 0, MOST_ROWS_HELD
    while done < len(deal_batch.deals):
        some = deal_batch[done : done + at_once]
        games = kind.new_games(some.deals, some.first_seats)
        batch = kind.batch(players, games, key)
        if wanted is None:
            whole = Stretch(plan, some, games, kind.cards_played(batch.play()), None, pace)
            _check_endings(rules, whole)
            yield whole
        elif noted := batch.tabulate(wanted, room):
            whole = Stretch(plan, some, games, np.bincount(noted[0], minlength=len(games)), None, pace)
            _check_endings(rules, whole)
            yield from _in_order(whole, *noted)
            del noted
        elif len(games) > 1:  # Their moves did not fit, so fewer games are tried.
            at_once = max(len(games) // 3, 1)
            continue
        elif room < MOST_ROWS_OF_A_GAME:
            at_once, room = 1, MOST_ROWS_OF_A_GAME
            continue
        else:
            raise InputError(f"a game has over {MOST_ROWS_OF_A_GAME:,} moves, the limit of the table; lower max_turns")
        done += len(games)
