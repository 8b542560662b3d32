"""A batch of Express games, from Python."""

from collections.abc import Iterator, Sequence

import numpy as np

from simsorry.express.kernel import advance_dice
from simsorry.express.records import ASKING, AT_RANDOM, GAME, GREEDILY, OPTION, SETUP, TO_LIST, TO_LOG
from simsorry.playing.kind import Moves
from simsorry.playing.luck import Key
from simsorry.playing.players import Decisions, Player, best_options, check_stop
from simsorry.playing.records import PLAYING, taken
from simsorry.rules.cards import FACES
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
            table["stream"][seat] = player.stream
        for die, faces in enumerate(rules.dice):
            table["sides"][die], table["faces"][die, : len(faces)] = len(faces), [*map(FACES.index, faces)]
        self.options = np.empty(1 << 17, OPTION)
        self.asked, self.firsts = np.empty((2, len(self.options)), np.intp)
        self.best, self.before = np.zeros(1, np.bool_), np.zeros(1, GAME)

    def _call(self) -> Decisions:
        check_stop()
        self.table["rows"] = self.table["asked"] = self.table["logged"] = 0
        advance_dice(self.tables, self.games, self.options, self.best, self.asked, self.firsts, self.before)
        index, firsts = (column[: self.table["asked"]].copy() for column in (self.asked, self.firsts))
        return Decisions(
            self.rules, self.key, index, taken(self.games, index), firsts, self.options[: self.table["rows"]]
        )

    def _answer(self, decisions: Decisions) -> np.ndarray:
        best = np.zeros(len(decisions.options), np.bool_)
        for seat in np.unique(decisions.games["seat"]):
            own = decisions.only(decisions.games["seat"] == seat)
            best[decisions.movers == seat] = best_options(own, self.players[seat])
        return best

    def _steps(self) -> Iterator[Decisions]:
        """Passes over all games until none is left. The answers of one pass are played in the next."""
        if not len(self.games):
            self._call()  # Loads the kernel, which is all that an empty batch is for.
        while (self.games["status"] == PLAYING).any():
            self.table["next_game"], answers, rows = 0, [self.best[:0]], 0
            while self.table["next_game"] < len(self.games):
                decisions = self._call()
                if len(decisions.index):
                    answers.append(self._answer(decisions))
                    self.games["answer"][decisions.index] = rows + decisions.firsts
                    rows += len(decisions.options)
                yield decisions
            self.best = np.concatenate(answers)

    def play(self) -> np.ndarray:
        for _ in self._steps():
            pass
        return self.games

    def log(self) -> Iterator[Moves]:
        """The kernel returns after each move, and stays on a game until it ends or asks."""
        self.table["mode"] = TO_LOG
        for step in self._steps():
            if self.table["logged"]:
                yield (
                    np.array([self.table["next_game"]], np.intp),
                    self.before.copy(),
                    self.options[len(step.options) :][:1].copy(),
                )

    def offered(self) -> Decisions:
        """The options of a few games as they stand."""
        self.table["mode"] = TO_LIST
        return self._call()
