"""Estimates of how often something happens in play.

The moves of a game are not independent of each other, so each deal counts as one observation.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from simsorry.stats.bursts import LONG_GAME, Bursts
from simsorry.stats.intervals import FIXED, UNKNOWN, Confidence, Estimate, estimate

# A series is a count that is kept for each deal. *Given* rows are those that meet `--given`, and *matches* are the rows
# that meet the query. A game is *judged* if it has both a match and a winner, and *won* if the mover of its first match
# won it.
_OF_PLAY = ("deals", "games", "unfinished", "rows")
SERIES = (*_OF_PLAY, "games_given", "rows_given", "games_with", "matches", "judged", "won")
# The series in `OF_PLAY` are the same whatever the query is.
OF_PLAY, OF_THE_QUERY = slice(len(_OF_PLAY)), slice(len(_OF_PLAY), None)
Measure = Literal["games_with", "per_game", "share", "share_of_games", "mover_wins", "unfinished"]
LABELS: dict[Measure, str] = {
    "games_with": "games with it",
    "per_game": "times a game",
    "share": "share of moves",
    "share_of_games": "share of games",
    "mover_wins": "mover goes on to win",
}
_RATIOS: dict[Measure, tuple[str, str]] = {
    "games_with": ("games_with", "games"),
    "per_game": ("matches", "games"),
    "share": ("matches", "rows_given"),
    "share_of_games": ("games_with", "games_given"),
    "mover_wins": ("won", "judged"),
    "unfinished": ("unfinished", "games"),
}


@dataclass
class Sums:
    """The sums over deals from which `count` makes its estimates.

    Each deal gives one number for each of `SERIES`, such as its games or its moves that meet the condition. The sums
    are of those numbers, and of the product of each two. They are whole, so the order in which deals are added makes no
    difference.
    """

    totals: np.ndarray = field(default_factory=lambda: np.zeros(len(SERIES)))
    products: np.ndarray = field(default_factory=lambda: np.zeros((len(SERIES), len(SERIES))))

    @classmethod
    def over(cls, by_deal: np.ndarray) -> "Sums":
        series = by_deal.astype(float)
        return cls(series.sum(axis=1), series @ series.T)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.totals + other.totals, self.products + other.products)

    def within(self, whole: "Sums") -> "Sums":
        """Gives these sums, which may be for one value of `--by`, with the totals of deals, games and moves of `whole`.

        `whole` holds the sums over all values, so deals in which this value never came up are counted too.
        """
        totals, products = self.totals.copy(), self.products.copy()
        totals[OF_PLAY], products[OF_PLAY, OF_PLAY] = whole.totals[OF_PLAY], whole.products[OF_PLAY, OF_PLAY]
        return Sums(totals, products)

    def total(self, series: str) -> int:
        return int(self.totals[SERIES.index(series)])

    def _size(self, series: str) -> float:
        """Gives the mean of a series over the deals, with each deal weighted by its own value."""
        at = SERIES.index(series)
        return float(self.products[at, at] / self.totals[at]) if self.totals[at] else 0

    def _room(self, top: str, bottom: str) -> float:
        """Gives the most that one deal is assumed to add to the count `top`, for the interval of `top` / `bottom`.

        Both are names from `SERIES`. The result limits how large a deal that was not seen is taken to be.
        """
        if top != "matches":
            return self._size(bottom)
        return LONG_GAME * (self._size("rows_given") or self._size("rows"))

    def estimate(self, measure: Measure, confidence: Confidence = FIXED) -> Estimate:
        top, bottom = map(SERIES.index, _RATIOS[measure])
        above, below, products = self.totals[top], self.totals[bottom], self.products
        if not below:
            return UNKNOWN
        value, room = above / below, self._room(*_RATIOS[measure])
        scatter = products[top, top] - 2 * value * products[top, bottom] + value**2 * products[bottom, bottom]
        variance = max(scatter, 0) / below**2
        deals = below**2 / products[bottom, bottom]  # This is Kish's effective number of deals.
        events = Bursts(above, products[top, top], room)
        if measure == "per_game":
            return events.mean(below, variance, deals, confidence)
        if value <= 0.5:
            return events.share(below, variance, deals, confidence)
        # When a share is over one half it is the exceptions that are rare, so they are estimated instead.
        squares = products[bottom, bottom] - 2 * products[top, bottom] + products[top, top]
        rest = Bursts(below - above, max(squares, below - above), room).share(below, variance, deals, confidence)
        return estimate(value, 1 - rest.high, 1 - rest.low)
