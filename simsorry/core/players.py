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

ALL_SLIPS = 1 << 16
_ROWS_AT_ONCE = 100_000  # A player's own arrays are many times the size of the options that it is shown.


@dataclass
class Decisions:
    """The options of many games. Those of game `i` are consecutive, and begin at `firsts[i]`."""

    rules: Ruleset
    key: Key
    index: np.ndarray  # of each game in its batch
    games: np.ndarray  # their records
    firsts: np.ndarray
    options: np.ndarray
    numbers: np.ndarray | None = None  # Of the games, as the user knows them. None in games that are only a trial.

    @cached_property
    def counts(self) -> np.ndarray:
        return np.append(self.firsts[1:], len(self.options))[: len(self.firsts)] - self.firsts

    @cached_property
    def owners(self) -> np.ndarray:
        """The game of each option."""
        return np.repeat(np.arange(len(self.firsts)), self.counts)

    @cached_property
    def movers(self) -> np.ndarray:
        """The seat that chooses each option."""
        return self.games["seat"][self.owners].astype(np.int64)

    def highest(self, scores: np.ndarray) -> np.ndarray:
        """A mask of the options that score highest in their game."""
        return scores == np.maximum.reduceat(scores, self.firsts)[self.owners]

    def first_highest(self, scores: np.ndarray) -> np.ndarray:
        """For each game, the first of its options that score highest."""
        rows = np.where(self.highest(scores), np.arange(len(scores)), len(scores))
        return np.minimum.reduceat(rows, self.firsts)

    def only(self, wanted: np.ndarray) -> "Decisions":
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


# Some games' places in their batch, their counts of options, and those.
Run = tuple[np.ndarray, np.ndarray, np.ndarray]


def kept(decisions: Decisions) -> Run:
    return decisions.index, decisions.counts, raw(decisions.options).copy()


def in_order(rules: Ruleset, key: Key, games: np.ndarray, runs: Iterable[Run], option: np.dtype) -> Decisions:
    """Several runs as one, in the order of the batch's `games`."""
    index, counts, rows = (np.concatenate(column) for column in zip(*runs, strict=True))
    order = np.argsort(index.astype(np.uint16) if len(games) <= 1 << 16 else index, kind="stable")  # A radix sort.
    firsts = counts[order].cumsum() - counts[order]
    picks = np.repeat((counts.cumsum() - counts)[order] - firsts, counts[order]) + np.arange(len(rows))
    options = taken(rows.reshape(-1).view(option), picks)
    return Decisions(rules, key, index[order], taken(games, index[order]), firsts, options)


@dataclass(frozen=True)
class Player:
    """With neither `weights` nor `ask` it plays at random. With both, `ask` is shown the weights' scores."""

    weights: FixedWeights | None = None
    ask: Callable[[Decisions], np.ndarray] | None = None
    stream: int = 0
    slips: int = 0  # Of every ALL_SLIPS choices, how many go to a random option.
    marks: Callable[[Decisions], np.ndarray] | None = None  # A quicker way to what `best_options` makes of `ask`.


class Stopped(Exception):
    """The caller no longer wants these games."""


_thread = threading.local()


@contextmanager
def stopping_on(event: threading.Event) -> Iterator[None]:
    """Batches on this thread, however deep inside a search, give up soon after the event is set."""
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
    """A mask of the options that the player would take. It is asked only where it has a choice."""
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
    """`best_options`, where the games do not all have the same seat to move."""
    best = np.zeros(len(decisions.options), np.bool_)
    for seat in np.unique(decisions.games["seat"]):
        if player := players[seat]:
            best[decisions.movers == seat] = best_options(decisions.only(decisions.games["seat"] == seat), player)
    return best
