"""Plays many games a choice at a time, holding each at the next choice of a seat that the caller plays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simsorry.core.game_kind import Moves, Stepper
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Piece, Player, best_of_each_seat, in_order, kept
from simsorry.core.records import raw, taken
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.registry import kind_of


def _left_to_the_caller(decisions: Decisions) -> np.ndarray:
    raise AssertionError("a stepper asks nobody")


class Driver:
    """Plays games on until a seat that the caller controls must choose. Such a seat has None in `players`.

    The driver holds no game between two calls. A call may be interrupted, and several may be under way at once, from
    threads or from inside a plug-in.
    """

    def __init__(
        self, rules: Ruleset, players: Sequence[Player | None], size: int, key: Key, logs: bool = False
    ) -> None:
        self.rules, self.players, self.size, self.key, self._logs = rules, players, size, key, logs
        self.moves: list[Moves] = []  # With `logs`, this collects the moves that have been played, in groups.
        self._is_callers = np.array([player is None for player in players])
        self._idle_steppers: list[Stepper] = []

    def _to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        """Plays the games to their next choices by calling `Stepper.to_choices` on a stepper that nobody else is using.

        The stepper is kept for reuse only if the call ends well. One that was stopped half way still has games in its
        queues, and its kernels would write past their buffers if it were used again, or by two threads at once. A lock
        would not do, since an interrupt releases it.
        """
        try:
            stepper = self._idle_steppers.pop()
        except IndexError:
            seated = [player or Player(ask=_left_to_the_caller) for player in self.players]
            stepper = kind_of(self.rules).stepper(seated, self.size, self.key, self._logs)
        found = stepper.to_choices(games, firsts, best)
        self.moves += stepper.moves
        stepper.moves.clear()
        self._idle_steppers.append(stepper)
        return found

    def play(self, games: np.ndarray, index: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        """Plays the caller's chosen moves in `games[index]`, plays on in place, and gives the caller's next choices.

        `best` flags the options that were chosen. `firsts` gives the index in `best` of each game's first option, or -1
        if the game has no choice waiting.
        """
        runs = list[Piece]()
        while True:
            some = taken(games, index)
            found = self._to_choices(some, firsts, best)
            raw(games)[index] = raw(some)
            found = replace(found, index=index[found.index], numbers=index[found.index])
            is_callers = self._is_callers[found.games["seat"]]
            if is_callers.all():
                break
            runs.append(kept(found.only(is_callers)))
            found = found.only(~is_callers)
            index, firsts, best = found.index, found.firsts, best_of_each_seat(found, self.players)
        return self.joined(games, [*runs, kept(found)], found) if runs else found

    def begin(self, games: np.ndarray, index: np.ndarray) -> Decisions:
        """Plays the games at `index`, in which no choice is waiting to be made, up to the caller's first choices."""
        return self.play(games, index, np.full(len(index), -1), np.zeros(0, np.bool_))

    def joined(self, games: np.ndarray, runs: Sequence[Piece], like: Decisions) -> Decisions:
        """Joins several groups of waiting choices into one `Decisions`, sorted by each game's index in `games`.

        `runs` has the groups, each as `core.players.kept` gave it. `like` only supplies the dtype of the options.
        """
        found = in_order(self.rules, self.key, games, runs, like.options.dtype)
        return replace(found, numbers=found.index)
