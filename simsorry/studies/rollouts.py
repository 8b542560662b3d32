"""Plays several positions out on the same deals, and compares how often each of them wins."""

from collections.abc import Hashable, Sequence

import numpy as np

from simsorry.context import progress
from simsorry.core.luck import key_for
from simsorry.core.records import side_won
from simsorry.core.ruleset import Ruleset
from simsorry.experiments.lab import Lab
from simsorry.games.play_outs import play_out
from simsorry.stats.intervals import FIXED, Estimate, guarded, proportion
from simsorry.strategies.base import Strategy
from simsorry.strategies.devices import expect_games

SLICE_GAMES = 40_000
_MOST_IN_A_MATRIX = 1024


def distinct(outcomes: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """Gives the index at which each different outcome first appears, and for each outcome which of those it equals."""
    numbers: dict[Hashable, int] = {}
    which = [numbers.setdefault(outcome, len(numbers)) for outcome in outcomes]
    return np.unique(which, return_index=True)[1].tolist(), which


class Wins:
    """The wins from several starting positions that were played out on the same deals.

    The error of a gap between two starts depends on how often both won. For a few starts that is counted for each pair.
    For so many that the pairs would fill memory, a bit is kept for each game instead.
    """

    def __init__(self, starts: int) -> None:
        self.games, self.totals, self.unfinished = 0, np.zeros(starts), np.zeros(starts)
        self._pairs = np.zeros((starts, starts)) if starts <= _MOST_IN_A_MATRIX else None
        self._bits: list[np.ndarray] = []

    def _unpacked(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, axis=0, count=len(self.totals)).astype(float)

    def add(self, bits: np.ndarray, unfinished: np.ndarray) -> None:
        """Adds some deals. `bits` has a column for each deal, in which the starts' wins are packed eight to a byte."""
        won = self._unpacked(bits)
        self.games += won.shape[1]
        self.totals += won.sum(axis=1)
        self.unfinished += unfinished
        if self._pairs is None:
            self._bits.append(bits)
        else:
            self._pairs += won @ won.T

    def rate(self, start: int) -> Estimate:
        return proportion(self.totals[start], self.games)

    def unfinished_share(self) -> Estimate:
        """Gives the share of unfinished games for the start that has the most of them."""
        return proportion(self.unfinished.max(), self.games)

    def gaps_behind(self, best: int, family: int) -> list[Estimate]:
        """Gives how far the win rate from each starting position is behind that from the one with the index `best`.

        The intervals are widened so that `family` of them all hold together.
        """
        both = (
            sum(won @ won[best] for won in map(self._unpacked, self._bits))
            if self._pairs is None
            else self._pairs[best]
        )
        gaps = (self.totals[best] - self.totals) / self.games
        variances = ((self.totals[best] + self.totals - 2 * both) / self.games - gaps * gaps) / self.games
        return [
            guarded(gap, max(variance, 0), self.games, 1, FIXED.shared_by(family)).clipped()
            for gap, variance in zip(gaps, variances, strict=True)
        ]

    def gaps_from_mean(self, weights: np.ndarray) -> list[Estimate]:
        """Gives how far the win rate from each of a few starts is above the mean of all, with these weights."""
        assert self._pairs is not None
        contrasts = np.eye(len(weights)) - weights / weights.sum()
        gaps = contrasts @ self.totals / self.games
        variances = ((contrasts @ self._pairs * contrasts).sum(axis=1) / self.games - gaps * gaps) / self.games
        return [
            guarded(gap, max(variance, 0), self.games, 1, FIXED.shared_by(len(weights))).clipped()
            for gap, variance in zip(gaps, variances, strict=True)
        ]


def _play(shared: tuple[Ruleset, Strategy, np.ndarray, np.ndarray, int], deals: range) -> tuple[np.ndarray, np.ndarray]:
    rules, strategy, starts, seats, seed = shared
    winner = play_out(rules, strategy.player(rules), starts, deals, key_for(seed, "rollout"))
    return np.packbits(side_won(rules, winner, seats[:, None]), axis=0), (winner < 0).sum(axis=1)


def wins_of(lab: Lab, rules: Ruleset, strategy: Strategy, starts: np.ndarray, seats: Sequence[int], games: int) -> Wins:
    """Plays each start out `games` times, and counts the wins of the `seats`.

    There is either one start for each seat that is listed, or one start for them all.
    """
    size = max(1, min(SLICE_GAMES // strategy.cost // len(starts), -(-games // lab.workers.count)))
    slices, wins = (range(at, min(at + size, games)) for at in range(0, games, size)), Wins(len(seats))
    expect_games(lab.workers, games * len(starts), rules, [strategy])
    with progress("Playing out", games * len(starts), "games") as advance:
        for bits, unfinished in lab.workers.map(_play, (rules, strategy, starts, np.array(seats), lab.seed), slices):
            wins.add(bits, unfinished)
            advance(bits.shape[1] * len(starts))
    return wins
