"""Intervals for a count of events that may be rare, and may come many times in a deal when they come at all.

A few bursts say little about how large the next one will be, and a total of a few bursts is skewed, so a normal
interval ends too low. These intervals take the total to have a gamma distribution, as Fay and Feuer's (1997) do, and
their upper end allows for one more burst than was seen. With many bursts they come close to the normal interval.
"""

import math
from dataclasses import dataclass

from simsorry.stats.intervals import FIXED, UNKNOWN, Confidence, Estimate, estimate, wilson

# After k bursts, the unseen one is taken to be 1.5 + 4 / k times their size. That covers a total of bursts whose
# sizes have a geometric distribution, as the lengths of waits and streaks have, for any k.
_UNSEEN_AT_LEAST, _UNSEEN_AFTER_FEW = 1.5, 4
# A long game has more room for an event than an average one. It is taken to have this many times the moves or turns.
LONG_GAME = 2


def _least_ratio(top: float, bottom: float, z: float) -> float:
    """Gives the lower bound of the ratio of two gamma variables with means of 1 and variances `top` and `bottom`.

    This is Paulson's approximation, which takes the cube root of each to be normal.
    """
    a, b = top / 9, bottom / 9
    if 1 - a <= z * math.sqrt(a):
        return 0
    gap = (1 - a) ** 2 - z * z * a
    return float(gap / ((1 - a) * (1 - b) + z * math.sqrt(b * gap + a * (1 - b) ** 2))) ** 3


@dataclass(frozen=True)
class Bursts:
    """A count of events over some deals. A burst is all the events that fall in one deal."""

    total: float
    squares: float  # This is the sum of the squared sizes of the bursts.
    room: float  # A deal is taken to hold at most this many events, unless larger bursts were seen.

    @property
    def unseen(self) -> float:
        """The number of events in one more burst (a deal that has events), which the interval's upper end allows for.

        If no event was seen, it is as many as a deal can hold.
        """
        if not self.total:
            return max(self.room, 1)
        size, seen = self.squares / self.total, self.total**2 / self.squares  # Large bursts weigh more in both.
        return min(size * (_UNSEEN_AT_LEAST + _UNSEEN_AFTER_FEW / seen), max(self.room, size))

    def _ends(self, scatter: float, of_others: float, z: float) -> tuple[float, float]:
        """Gives the lower and upper bounds of the total of events, for use as the numerator of a ratio.

        `scatter` is the variance of the total, and `z` is the interval's half-width in standard errors. The bounds also
        allow for the uncertainty of the denominator, whose variance divided by its square is `of_others`.
        """
        low = self.total * _least_ratio(scatter / self.total**2, of_others, z) if self.total else 0
        most = self.total + self.unseen
        shrunk = _least_ratio(of_others, (scatter + self.unseen**2) / most**2, z)
        return low, most / shrunk if shrunk else math.inf

    def mean(self, games: float, variance: float, deals: float, confidence: Confidence = FIXED) -> Estimate:
        """Estimates the mean number of events in a game. `variance` is that of the mean, measured over the deals."""
        if not deals:
            return UNKNOWN
        z, scatter = confidence.z(deals), variance * games**2
        # A few deals may agree by chance, so as in `wilson` there is room for about two that differ.
        scatter += max(self.squares - scatter, 0) * min(z * z / 2 / deals, 1)
        low, high = self._ends(scatter, 0, z)
        return estimate(self.total / games, low / games, high / games)

    def share(self, chances: float, variance: float, deals: float, confidence: Confidence = FIXED) -> Estimate:
        """Estimates how often the event happens when it can, as its total divided by its number of `chances`.

        The share must be at most one half, and `variance` is its variance, measured over the deals. The interval is
        never narrower than Wilson's.
        """
        value, others = self.total / chances, chances - self.total
        # The variance of the odds is shared between the events and the others as it would be for tosses of a coin.
        of_others = variance / (value * (1 - value) ** 2) if value else 1 / deals
        low, high = self._ends(variance * chances**2 / (1 - value), of_others, confidence.z(deals))
        usual = wilson(value, variance, deals, confidence)
        return estimate(value, min(usual.low, low / (low + others)), max(usual.high, 1 - others / (high + others)))
