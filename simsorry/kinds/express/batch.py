"""A batch of Express games, from Python."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player, Run, best_of_each_seat, check_stop, in_order, kept
from simsorry.core.records import PLAYING, taken
from simsorry.kinds.board.settings.cards import FACES
from simsorry.kinds.express.records import ASKING, AT_RANDOM, GAME, GREEDILY, NOTE, OPTION, ROW, SETUP, TO_LIST, TO_LOG
from simsorry.kinds.express.rules import advance_dice
from simsorry.rules.ruleset import Rules


class DiceBatch:
    """Plays `games`, an array of records, in place."""

    def __init__(self, rules: Rules, players: Sequence[Player], games: np.ndarray, key: Key) -> None:
        self.rules, self.players, self.games, self.key = rules, players, games, key
        self.tables = np.zeros(1, SETUP)
        self.table = table = self.tables[0]
        table["players"], table["max_turns"], table["dice"] = rules.players, rules.max_turns, len(rules.dice)
        table["key"] = key
        for seat, player in enumerate(players):
            table["chooser"][seat] = ASKING if player.ask else GREEDILY if player.weights else AT_RANDOM
            table["stream"][seat], table["slips"][seat] = player.stream, player.slips
        for die, faces in enumerate(rules.dice):
            table["sides"][die], table["faces"][die, : len(faces)] = len(faces), [*map(FACES.index, faces)]
        self.options = np.empty(1 << 17, OPTION)
        self.asked, self.firsts = np.empty((2, len(self.options)), np.intp)
        self.best = np.zeros(1, np.bool_)
        self.logs = tuple(np.empty(1 << 16, entry) for entry in (GAME, OPTION, NOTE))

    def _call(self) -> Decisions:
        check_stop()
        self.table["rows"] = self.table["asked"] = self.table["logged"] = 0
        advance_dice(self.tables, self.games, self.options, self.best, self.asked, self.firsts, self.logs)
        index, firsts = (column[: self.table["asked"]].copy() for column in (self.asked, self.firsts))
        return Decisions(
            self.rules, self.key, index, taken(self.games, index), firsts, self.options[: self.table["rows"]]
        )

    def _steps(self) -> Iterator[Decisions]:
        """Passes over all games until none is left. The answers of one pass are played in the next."""
        if not len(self.games):
            self._call()  # Loads the kernel, which is all that an empty batch is for.
        while (self.games["status"] == PLAYING).any():
            self.table["next_game"], answers, rows = 0, [self.best[:0]], 0
            while self.table["next_game"] < len(self.games):
                decisions = self._call()
                if len(decisions.index):
                    answers.append(best_of_each_seat(decisions, self.players))
                    self.games["answer"][decisions.index] = rows + decisions.firsts
                    rows += len(decisions.options)
                yield decisions
            self.best = np.concatenate(answers)

    def play(self) -> np.ndarray:
        for _ in self._steps():
            pass
        return self.games

    def _logged(self) -> Iterator[list[np.ndarray]]:
        """Runs of moves: each one's game before it, its option and its note. A run lasts until the next."""
        self.table["mode"] = TO_LOG
        for _ in self._steps():
            if count := self.table["logged"]:
                yield [entries[:count] for entries in self.logs]

    def log(self) -> Iterator[Moves]:
        return (
            (notes["game"].astype(np.intp), games.copy(), options.copy()) for games, options, notes in self._logged()
        )

    def tabulate(self, wanted: Container[str], room: int) -> tuple[np.ndarray, np.ndarray] | None:
        owners, rows, count = np.empty(room, np.uint16), np.empty(room, ROW), 0
        for games, options, notes in self._logged():
            run, count = slice(count, count + len(notes)), count + len(notes)
            if count > room:
                return None
            owners[run], new = notes["game"], rows[run]
            new["turn"], new["seat"], new["pawns"] = games["turns"], games["seat"], games["pawns"]
            new["card"], new["pawns_after"] = options["card"], options["pawns"]
            new["options"], new["could"] = notes["options"], notes["could"]
        return owners[:count], rows[:count]

    def offered(self) -> Decisions:
        """The options of a few games as they stand."""
        self.table["mode"] = TO_LIST
        return self._call()


class DiceStepper(DiceBatch):
    def __init__(self, rules: Rules, players: Sequence[Player], key: Key, logs: bool) -> None:
        super().__init__(rules, players, np.zeros(0, GAME), key)
        self.table["mode"] = TO_LOG * logs
        self.moves: list[Moves] = []

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        self.games, self.best, runs = games, np.append(best, False), list[Run]()
        games["answer"], self.table["next_game"] = firsts, 0
        while not runs or self.table["next_game"] < len(games):
            runs.append(kept(self._call()))
            before, options, notes = (entries[: self.table["logged"]].copy() for entries in self.logs)
            self.moves += [(notes["game"].astype(np.intp), before, options)] * bool(len(notes))
        return in_order(self.rules, self.key, games, runs, OPTION)
