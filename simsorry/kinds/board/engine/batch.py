"""A batch of board games, from Python: play it to the end, list its options, or log its moves."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player, best_options, check_stop, in_order, kept
from simsorry.core.records import raw, taken
from simsorry.kinds.board.engine import loop, setup, stepping, tabulating, watch
from simsorry.kinds.board.engine.choosing import score_alike
from simsorry.kinds.board.engine.effect_scoring import score_effects
from simsorry.kinds.board.engine.scoring import score_by_weights
from simsorry.kinds.board.rules.actions import most_legs, most_options
from simsorry.kinds.board.rules.effects import work_out_effects
from simsorry.kinds.board.rules.generator import generate
from simsorry.kinds.board.rules.records import STEPS, counted_squares, option_type, padded_position_type
from simsorry.kinds.board.rules.tile import Leg, Option, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.inventions import Invention
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.jit import address_of
from simsorry.simd.lanes import WIDTH
from simsorry.simd.layout import Handle, aligned, bind

# This many games are in play at once: enough to fill every queue, and few enough to stay in the processor's cache.
WINDOW = {32: 5376, 64: 10560}[WIDTH]
BUDGET = 400_000  # The loop returns to Python after this many options, which take some tens of milliseconds.
OFFERED_ROWS = 1 << 16


class BoardBatch:
    """Plays `games`, an array of records, in place."""

    def __init__(self, rules: BoardRules, players: Sequence[Player], games: np.ndarray, key: Key) -> None:
        self.rules, self.players, self.games, self.key = rules, players, games, key
        self.tile = tile = Tile.create()
        setup.write_rules(tile, rules)
        setup.write_record_type(tile, games.dtype)
        self.handle: Any = Handle(tile, setup.build_for(tile))
        tile.key[:], tile.generate = key, address_of(generate, self.handle)
        tile.games = len(games)
        bind(tile, "records", games)
        bind(tile, "options", aligned(most_options(rules) * Option.nbytes()))
        bind(tile, "legs", aligned(most_legs(rules) * Leg.nbytes()))
        if rules.has_effects:
            tile.effects.kernel = address_of(work_out_effects, self.handle)
        if rules.has_effects and any(player.weights for player in players):
            tile.effects.scoring_kernel = address_of(score_effects, self.handle)
        if tile.detail_at:
            self._watch_with(watch.note_position, watch.note_detail)
            self._bind(tile.watch, "counters", games)
            self._bind(tile.watch, "landings", np.zeros(counted_squares(rules), np.int64))
        self._make_queues()
        for seat, player in zip(tile.seats, players, strict=False):
            setup.write_player(seat, player)
            if player.weights:
                seat.score = address_of(score_by_weights, self.handle)
            elif player.slips:
                seat.score = address_of(score_alike, self.handle)
        if any(player.ask for player in players):
            self._make_offers()

    def _bind(self, part: Any, name: str, array: np.ndarray) -> np.ndarray:
        part.arrays = self.tile.arrays
        bind(part, name, array)
        return array

    def _watch_with(self, before: Callable[[Tile], None], after: Callable[[Tile], None]) -> None:
        self.tile.watch.before_move = address_of(before, self.handle)
        self.tile.watch.after_move = address_of(after, self.handle)

    def _open_log(self, entry: np.dtype, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Allocates and gives two arrays: a log of `entry` records, and the byte offset of the game of each entry.

        The compiled loop returns to Python once the log has more than `limit` entries.
        """
        state, size = self.tile.watch, limit + self.tile.queues.window + 2 * WIDTH
        state.log_limit = limit
        return (
            self._bind(state, "log", np.empty(size, entry)),
            self._bind(state, "logged_games", np.empty(size, np.uint32)),
        )

    def _make_queues(self) -> None:
        queues, rules = self.tile.queues, self.rules
        queues.window = min(WINDOW, len(self.games) + WIDTH)
        queues.sorted_from = 32 * WIDTH
        queues.capacity = queues.window + 16  # With a power of two, the queues would share cache sets.
        queues.cards = self.tile.rules.card_queues + (len(STEPS) - 1 if rules.has_steps else 0)
        queues.per_seat = queues.per_card * queues.cards
        count = rules.players * queues.per_seat + 1
        self._bind(queues, "slots", np.empty(count * queues.capacity, np.uint32))
        self._bind(queues, "tops", np.arange(count, dtype=np.uint32) * np.uint32(queues.capacity))

    def _make_offers(self) -> None:
        tile, offers, window = self.tile, self.tile.offers, self.tile.queues.window
        tile.offer, tile.recall = address_of(stepping.offer, self.handle), address_of(stepping.recall, self.handle)
        offers.row_limit, offers.row_size = OFFERED_ROWS, option_type(self.rules).itemsize
        rows = OFFERED_ROWS + WIDTH * most_options(self.rules) + 1
        self._bind(offers, "rows", np.empty(rows, option_type(self.rules)))
        self._bind(offers, "best", np.empty(rows, np.bool_))
        for name, size in (("asked", window), ("first_row", window), ("tiles", 2 * window)):
            self._bind(offers, name, np.empty(size, np.uint32))

    def _decisions(self) -> Decisions:
        offers, arrays = self.tile.offers, self.tile.arrays
        index = (arrays["asked"][: offers.game_count] // self.games.dtype.itemsize).astype(np.intp)
        firsts = arrays["first_row"][: offers.game_count].astype(np.intp)
        return Decisions(
            self.rules, self.key, index, taken(self.games, index), firsts, arrays["rows"][: offers.row_count]
        )

    def _calls(self) -> Iterator[None]:
        """Calls the compiled loop until every game is over, and yields after each call.

        When the loop hands out the options of a seat that chooses in Python, this has that seat's player mark its best.
        """
        while loop.advance(self.handle, BUDGET) != loop.FINISHED:
            check_stop()
            if self.tile.offers.tile_count:
                best = best_options(self._decisions(), self.players[self.tile.seat])
                self.tile.arrays["best"][: len(best)] = best
            yield

    def allow_more_draws(self, draws: int) -> None:
        """Raises the limit on cards drawn, for games whose count of draws began this much above zero."""
        self.tile.rules.most_draws += draws

    def play(self, pause_at: int = 0) -> np.ndarray:
        """Plays every game to its end, in place, and gives the games' records.

        If `pause_at` is not 0, a game stops early once that many cards have been drawn in it.
        """
        self.tile.pause_at = pause_at
        for _ in self._calls():
            pass
        return self.games

    def landings(self) -> np.ndarray | None:
        """Gives how often a pawn landed on each square, or None unless the games keep the counters of `--detail`."""
        landings: np.ndarray | None = self.tile.arrays.get("landings")
        return landings

    def log(self) -> Iterator[Moves]:
        """Plays, and yields the moves some at a time: each one's game, the record before it and the option taken."""
        state, limit = self.tile.watch, 1 << 16
        drained = self._start_log(limit)
        for _ in self._calls():
            if state.logged > limit:
                yield drained()
        yield drained()

    def _start_log(self, limit: int) -> Callable[[], Moves]:
        """Starts logging moves, and gives a function that takes out those that have been logged so far."""
        state = self.tile.watch
        entry = np.dtype([("before", self.games.dtype), ("option", option_type(self.rules))])
        self._watch_with(watch.note_position, watch.note_in_log)
        entries, offsets = self._open_log(entry, limit)

        def drained() -> Moves:
            count, state.logged, split = state.logged, 0, self.games.dtype.itemsize
            rows = raw(entries[:count])
            before, options = (part.copy().reshape(-1) for part in (rows[:, :split], rows[:, split:]))
            return (
                (offsets[:count] // split).astype(np.intp),
                before.view(entry["before"]),
                options.view(entry["option"]),
            )

        return drained

    def tabulate(self, wanted: Container[str], room: int) -> tuple[np.ndarray, np.ndarray] | None:
        state, table, row = self.tile.watch, self.tile.table, tabulating.row_type(self.rules, wanted)
        table.row_size, table.asks_for_bumps = row.itemsize, "could_bump" in wanted
        table.start_distance = self.rules.board.distances()[START]
        self._watch_with(tabulating.note_choice, tabulating.note_row)
        rows, offsets = self._open_log(row, room)
        if any(state.logged > room for _ in self._calls()):
            return None
        return (offsets[: state.logged] // self.games.dtype.itemsize).astype(np.uint16), rows[: state.logged]

    def offered(self) -> Iterator[Decisions]:
        """Yields the options of every game as it stands, in no set order of games. Nothing is played."""
        offers = self.tile.offers
        offers.always = True
        while loop.advance(self.handle, BUDGET) != loop.FINISHED:
            check_stop()
            if offers.tile_count:
                yield self._decisions()
                self.tile.queues.live -= offers.game_count
                offers.tile_count = offers.game_count = offers.row_count = 0

    def replies(self) -> np.ndarray:
        """Gives, for each game and each card of the deck, the position after the mover's best move with that card."""
        offers, position = self.tile.offers, padded_position_type(self.rules)
        rows = self._bind(offers, "rows", np.empty(len(self.games) * len(self.rules.deck), position))
        offers.always, offers.row_size = True, position.itemsize
        self.tile.offer = address_of(stepping.reply_to_each_card, self.handle)
        for seat in self.tile.seats:
            seat.asks = True
        self.play()
        return rows


def _never_asked(decisions: Decisions) -> np.ndarray:
    raise AssertionError("listing options asks nobody")


def runs_of_options(rules: BoardRules, games: np.ndarray, scorers: Sequence[Player] = ()) -> Iterator[Decisions]:
    """Yields the options of the games, some games at a time, scored by the weights of `scorers` if those are given.

    The `index` of what is yielded tells which games it holds. Its options are overwritten when the next are asked for.
    """
    players = [Player(scorer.weights, _never_asked) for scorer in scorers or [Player()] * rules.players]
    return BoardBatch(rules, players, games, (0, 0)).offered()


def options_of(rules: BoardRules, games: np.ndarray, key: Key = (0, 0), scorers: Sequence[Player] = ()) -> Decisions:
    """Gives all options of the games at once, in order. One game can have tens of thousands, so give it only a few."""
    return in_order(rules, key, games, map(kept, runs_of_options(rules, games, scorers)), option_type(rules))


def options_without(rules: BoardRules, invention: Invention, games: np.ndarray, options: np.ndarray) -> np.ndarray:
    """Gives what each of `options`, one for each of the games, would lead to if the invention's effects did nothing."""
    batch = BoardBatch(rules, [Player(ask=_never_asked)] * rules.players, taken(games, np.arange(len(games))), (0, 0))
    batch.tile.effects.lengths[invention.number] = (
        0  # The cards still say that they have effects, so no option is lost.
    )
    found = np.empty_like(options)
    for run in batch.offered():
        played = taken(options, run.index[run.owners])
        is_the_move = np.all([run.options[part] == played[part] for part in ("action", "card", "a", "b")], axis=0)
        raw(found)[run.index] = raw(run.options)[run.first_highest(is_the_move)]
    return found
