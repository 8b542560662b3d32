"""Calls the compiled loop until a batch of small games is over, and asks players in Python for their choices."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Piece, Player, best_of_each_seat, check_stop, in_order, kept
from simsorry.core.records import PLAYING, taken
from simsorry.core.ruleset import Ruleset
from simsorry.small_game_driver.game_code import GameCode
from simsorry.small_game_driver.records import ASKING, AT_RANDOM, BY_ITS_SCORE, GREEDILY, NOTE, TO_LIST, TO_LOG
from simsorry.small_game_driver.window import WINDOW, fits_a_window

_OPTIONS_IN_A_CALL = 1 << 17
_BYTES_IN_A_CALL = 1 << 23  # A game with a large state hands over fewer options at a time.


class SmallBatch:
    """Plays `games`, an array of records, in place."""

    def __init__(
        self,
        rules: Ruleset,
        code: GameCode,
        settings: np.ndarray,
        players: Sequence[Player],
        games: np.ndarray,
        key: Key,
    ) -> None:
        self.rules, self.code, self.settings, self.players, self.games, self.key = (
            rules,
            code,
            settings,
            players,
            games,
            key,
        )
        self.works = np.zeros(1, code.records.work)
        self.work = work = self.works[0]
        work["key"] = key
        for seat, player in enumerate(players):
            in_the_kernel = BY_ITS_SCORE if player.is_own_expert else GREEDILY if player.weights else AT_RANDOM
            work["chooser"][seat] = ASKING if player.ask else in_the_kernel
            work["stream"][seat], work["slips"][seat] = player.stream, player.slips
        room = min(_OPTIONS_IN_A_CALL, _BYTES_IN_A_CALL // code.records.option.itemsize)
        self.options = np.empty(room, code.records.option)
        self.asked, self.firsts = np.empty((2, len(self.options)), np.intp)
        self.best = np.zeros(1, np.bool_)
        self.logs = tuple(np.empty(room // 2, each) for each in (games.dtype, self.options.dtype, NOTE))

    def _call(self) -> Decisions:
        check_stop()
        self.work["rows"] = self.work["asked"] = self.work["logged"] = 0
        questions = (self.asked, self.firsts, self.options)
        self.code.advance(self.works, self.settings, self.games, self.best, questions, self.logs)
        index, firsts = (column[: self.work["asked"]].copy() for column in (self.asked, self.firsts))
        options = self.options[: self.work["rows"]]
        return Decisions(self.rules, self.key, index, taken(self.games, index), firsts, options)

    def _calls(self) -> Iterator[None]:
        """Calls the compiled loop until every game is over, and yields after each call.

        The choices that one pass over the games leaves to players in Python are answered, and played in the next pass.
        """
        if not len(self.games):
            self._call()  # An empty batch is only there to load the kernel.
        while (self.games["status"] == PLAYING).any():
            self.work["next_game"], answers, rows = 0, [self.best[:0]], 0
            while self.work["next_game"] < len(self.games):
                decisions = self._call()
                if len(decisions.index):
                    answers.append(best_of_each_seat(decisions, self.players))
                    self.games["answer"][decisions.index] = rows + decisions.firsts
                    rows += len(decisions.options)
                yield
            self.best = np.concatenate(answers)

    def _play_one_by_one(self) -> None:
        for _ in self._calls():
            pass

    def _play_together(self) -> None:
        windows, before = np.zeros(1, WINDOW), self.games.copy()
        self.work["next_game"], is_over = 0, False
        while not is_over:
            check_stop()
            try:
                self.code.advance_together(windows, self.works, self.settings, self.games)
            except Exception:
                # Only the other loop can tell which game has failed, and so find the line that is to blame.
                self.games[:] = before
                self._play_one_by_one()
                raise
            is_over = not windows[0]["live"] and self.work["next_game"] == len(self.games)

    def play(self) -> np.ndarray:
        if fits_a_window(self.code) and not any(player.ask for player in self.players):
            self._play_together()
        else:
            self._play_one_by_one()
        return self.games

    def _logged(self) -> Iterator[list[np.ndarray]]:
        """Plays the games, and yields the log of moves after each call of the compiled loop.

        A log has three arrays: the game before each move, the option played, and notes on it. The next call writes over
        them.
        """
        self.work["mode"] = TO_LOG
        for _ in self._calls():
            if count := self.work["logged"]:
                yield [entries[:count] for entries in self.logs]

    def log(self) -> Iterator[Moves]:
        for games, options, notes in self._logged():
            yield notes["game"].astype(np.intp), games.copy(), options.copy()

    def tabulate(self, wanted: Container[str], room: int) -> tuple[np.ndarray, np.ndarray] | None:
        owners, rows, count = np.empty(room, np.uint16), np.empty(room, self.code.records.row), 0
        for games, options, notes in self._logged():
            added, count = slice(count, count + len(notes)), count + len(notes)
            if count > room:
                return None
            owners[added], new = notes["game"], rows[added]
            new["turn"], new["seat"], new["state"] = games["turns"], games["seat"], games["state"]
            new["card"], new["state_after"] = options["card"], options["state"]
            new["options"], new["could"] = notes["options"], notes["could"]
        return owners[:count], rows[:count]

    def offered(self) -> Decisions:
        """Gives the options of a few games as they stand, and plays none."""
        self.work["mode"] = TO_LIST
        return self._call()


class SmallStepper:
    """Plays small games only as far as their next choices, by handing each call's games to the same `SmallBatch`."""

    def __init__(self, batch: SmallBatch, logs: bool) -> None:
        self.batch = batch
        self.moves: list[Moves] = []
        if logs:
            batch.work["mode"] = TO_LOG

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        batch, runs = self.batch, list[Piece]()
        batch.games, batch.best = games, np.append(best, False)
        games["answer"], batch.work["next_game"] = firsts, 0
        while not runs or batch.work["next_game"] < len(games):
            runs.append(kept(batch._call()))
            before, options, notes = (entries[: batch.work["logged"]].copy() for entries in batch.logs)
            if len(notes):
                self.moves.append((notes["game"].astype(np.intp), before, options))
        return in_order(batch.rules, batch.key, games, runs, batch.options.dtype)
