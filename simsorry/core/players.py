"""What the engine needs to know about whoever sits in a seat, and what it shows them."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simsorry.context import current_context
from simsorry.core.luck import Key
from simsorry.core.records import raw, taken
from simsorry.core.ruleset import Ruleset
from simsorry.core.weights import FixedWeights

ALL_SLIPS = 1 << 16  # A slip is a choice that is made at random. A player's rate of slips is counted out of this.
_ROWS_AT_ONCE = 100_000  # A player is shown about this many options at a time, since its own arrays are far larger.


@dataclass
class Decisions:
    """The choices that are waiting to be made in many games, with the legal moves (the options) of each.

    `options` holds those of all games, one game after another. Those of game `i` begin at `firsts[i]`.
    """

    rules: Ruleset
    key: Key
    index: np.ndarray  # This holds each game's index in its batch.
    games: np.ndarray  # This holds each game's record.
    firsts: np.ndarray
    options: np.ndarray
    # This holds each game's number as the user knows it, or is None if the games are only a trial.
    numbers: np.ndarray | None = None

    @cached_property
    def counts(self) -> np.ndarray:
        return np.append(self.firsts[1:], len(self.options))[: len(self.firsts)] - self.firsts

    @cached_property
    def owners(self) -> np.ndarray:
        """Gives for each option the index of its game in `games`."""
        return np.repeat(np.arange(len(self.firsts)), self.counts)

    @cached_property
    def movers(self) -> np.ndarray:
        """Gives for each option the seat that may choose it."""
        return self.games["seat"][self.owners].astype(np.int64)

    def highest(self, scores: np.ndarray) -> np.ndarray:
        """Says for each option whether its score is the highest in its game."""
        return scores == np.maximum.reduceat(scores, self.firsts)[self.owners]

    def first_highest(self, scores: np.ndarray) -> np.ndarray:
        """Gives for each game the index of the first of its options that have the highest score."""
        rows = np.where(self.highest(scores), np.arange(len(scores)), len(scores))
        return np.minimum.reduceat(rows, self.firsts)

    def only(self, wanted: np.ndarray) -> "Decisions":
        """Gives a copy that has only the games for which `wanted` is true."""
        picks, counts = np.flatnonzero(wanted), self.counts[wanted]
        options = taken(self.options, np.flatnonzero(wanted[self.owners]))
        return Decisions(
            self.rules,
            self.key,
            self.index[picks],
            taken(self.games, picks),
            counts.cumsum() - counts,
            options,
            None if self.numbers is None else self.numbers[picks],
        )


# A piece of `Decisions` holds some games' indices in their batch, their counts of options, and the options' bytes.
Piece = tuple[np.ndarray, np.ndarray, np.ndarray]


def kept(decisions: Decisions) -> Piece:
    """Gives the games' indexes, their numbers of options and a copy of the options, for `in_order` to join later.

    The copy is needed because the engine reuses the buffer that holds the options.
    """
    return decisions.index, decisions.counts, raw(decisions.options).copy()


def in_order(rules: Ruleset, key: Key, games: np.ndarray, runs: Iterable[Piece], option: np.dtype) -> Decisions:
    """Joins several groups of waiting choices into one `Decisions`, sorted by each game's index in `games`.

    `runs` has the groups, each as the function `kept` gave it. `option` is the dtype of an option's record.
    """
    index, counts, rows = (np.concatenate(column) for column in zip(*runs, strict=True))
    # NumPy sorts 16-bit numbers by radix, which is much quicker.
    order = np.argsort(index.astype(np.uint16) if len(games) <= 1 << 16 else index, kind="stable")
    firsts = counts[order].cumsum() - counts[order]
    picks = np.repeat((counts.cumsum() - counts)[order] - firsts, counts[order]) + np.arange(len(rows))
    options = taken(rows.reshape(-1).view(option), picks)
    return Decisions(rules, key, index[order], taken(games, index[order]), firsts, options)


@dataclass(frozen=True)
class Player:
    """How the engine chooses a seat's moves: by `weights`, by calling the Python function `ask`, or else at random.

    If a player has both, the options that `ask` is shown carry the scores that the weights gave them.
    """

    weights: FixedWeights | None = None
    # This gives a score for each option, and the highest is played.
    ask: Callable[[Decisions], np.ndarray] | None = None
    stream: int = 0  # Players with different streams get different random numbers for their ties and slips.
    slips: int = 0  # Of every ALL_SLIPS choices, this many go to a random option.
    # If set, this marks the best options directly, which is quicker than finding them from the scores of `ask`.
    marks: Callable[[Decisions], np.ndarray] | None = None
    is_own_expert: bool = False  # It chooses by the function `score` in the file of a small game.


class Stopped(Exception):
    """Raised inside a batch of games when its caller has cancelled it."""


_thread = threading.local()


@contextmanager
def stopping_on(event: threading.Event) -> Iterator[None]:
    """Makes this thread's batches, however deep inside a search, raise `Stopped` soon after the event is set."""
    _thread.stop = event
    try:
        yield
    finally:
        del _thread.stop


def stop_event() -> threading.Event:
    """Gives the event on which this thread's batches stop, for another thread that plays them on its behalf."""
    return _thread.stop if hasattr(_thread, "stop") else threading.Event()


def check_stop() -> None:
    if current_context().watcher.cancelled.is_set() or (hasattr(_thread, "stop") and _thread.stop.is_set()):
        raise Stopped


def best_options(decisions: Decisions, player: Player) -> np.ndarray:
    """Says for each option whether the player would take it. The player is asked only in games that have a choice."""
    assert player.ask
    if player.marks:
        return player.marks(decisions)
    free = decisions.counts > 1
    best = ~free[decisions.owners]
    helpings = decisions.firsts // _ROWS_AT_ONCE
    for helping in range(int(helpings[-1]) + 1 if len(helpings) else 0):
        if (asked := free & (helpings == helping)).any():
            choices = decisions.only(asked)
            best[asked[decisions.owners]] = choices.highest(player.ask(choices))
    return best


def best_of_each_seat(decisions: Decisions, players: Sequence[Player | None]) -> np.ndarray:
    """Says for each option whether the player whose turn it is would take it.

    `players` has an entry for each seat. No option is marked for a seat whose entry is None.
    """
    best = np.zeros(len(decisions.options), np.bool_)
    for seat in np.unique(decisions.games["seat"]):
        if player := players[seat]:
            best[decisions.movers == seat] = best_options(decisions.only(decisions.games["seat"] == seat), player)
    return best
