"""How often something happens in play. The moves of a game are not independent, so the deal is the observation."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from simsorry.stats.intervals import FIXED, UNKNOWN, Confidence, Estimate, guarded, wilson

# What is summed for each deal. *Given* rows meet `--given`; a game is *judged* if it has a match and a winner.
SERIES = ("games", "unfinished", "games_given", "rows_given", "games_with", "matches", "judged", "won")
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
    """Of each series, and of the product of each two. They are whole numbers, so their order cannot matter."""

    totals: np.ndarray = field(default_factory=lambda: np.zeros(len(SERIES)))
    products: np.ndarray = field(default_factory=lambda: np.zeros((len(SERIES), len(SERIES))))

    @classmethod
    def over(cls, by_deal: np.ndarray) -> "Sums":
        series = by_deal.astype(float)
        return cls(series.sum(axis=1), series @ series.T)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.totals + other.totals, self.products + other.products)

    def within(self, whole: "Sums") -> "Sums":
        """Of a group, with the games of all deals, also of those in which it never came up."""
        totals, products = self.totals.copy(), self.products.copy()
        totals[:2], products[:2, :2] = whole.totals[:2], whole.products[:2, :2]
        return Sums(totals, products)

    def total(self, series: str) -> int:
        return int(self.totals[SERIES.index(series)])

    def estimate(self, measure: Measure, confidence: Confidence = FIXED) -> Estimate:
        top, bottom = map(SERIES.index, _RATIOS[measure])
        if not (below := self.totals[bottom]):
            return UNKNOWN
        value, products = self.totals[top] / below, self.products
        scatter = products[top, top] - 2 * value * products[top, bottom] + value**2 * products[bottom, bottom]
        variance, deals = max(scatter, 0) / below**2, below**2 / products[bottom, bottom]  # Kish's effective number.
        if measure != "per_game":
            return wilson(value, variance, deals, confidence)
        burst = products[top, top] / self.totals[top] if value else 1  # Matches in a deal, as a match sees it.
        return guarded(value, variance, deals, burst * deals / below, confidence).clipped(0, math.inf)
