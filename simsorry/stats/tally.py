"""The tally, which adds up the parts of a run in memory that does not grow with the run's length.

For each cell it keeps the sums of the series that `part_sums.py` defines, and the sums of their products, both with
each other and with the series of the first cell, which is the *baseline*. Every interval follows from those.
"""

import dataclasses
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from simsorry.runs.plan import Cell, Part, Plan
from simsorry.runs.store import Extent
from simsorry.stats import intervals
from simsorry.stats.figures import Basis, largest
from simsorry.stats.intervals import Confidence, Estimate, Quantity
from simsorry.stats.part_sums import PartSums

# These series count the games or matches with a winner, the single games with one, and the games with every place
# taken.
_WITH_A_WINNER = ("decided", "finished", "placed")


class CellTally:
    def __init__(self, plan: Plan, cell: Cell) -> None:
        self.plan, self.cell = plan, cell
        self.names: list[str] = []
        self.deals = self.shared_deals = self.landing_deals = 0
        self.sums: Any = 0
        self.products: Any = 0
        self.shared_sums: Any = 0  # This and the next two cover only the deals that the baseline has too.
        self.baseline_sums: Any = 0
        self.baseline_products: Any = 0
        self.landings: Any = 0
        self.lengths = np.zeros(1, np.int64)
        self.winning_scores = Counter[int]()

    def add(self, part: PartSums) -> None:
        self.names = part.names
        self.deals += part.deals
        self.sums += part.sums
        self.products += part.products
        self.lengths = np.pad(self.lengths, (0, max(len(part.lengths) - len(self.lengths), 0)))
        self.lengths[: len(part.lengths)] += part.lengths
        self.winning_scores += part.winning_scores
        if part.landings is not None:
            self.landings, self.landing_deals = self.landings + part.landings, self.landing_deals + part.landing_deals

    def pair(self, series: np.ndarray, baseline: np.ndarray) -> None:
        """Adds to the sums from which this cell's covariance with the run's first cell, the baseline, is computed.

        `series` holds this cell's numbers and `baseline` the first cell's, with a row for each series and a column for
        each deal. Only the deals that both have played count.
        """
        shared = min(series.shape[1], baseline.shape[1])
        self.shared_deals += shared
        self.shared_sums += series[:, :shared].sum(axis=1)
        self.baseline_sums += baseline[:, :shared].sum(axis=1)
        self.baseline_products += baseline[:, :shared] @ series[:, :shared].T

    def total(self, name: str) -> int:
        return int(self.sums[self.names.index(name)])


class Tally:
    """The running sums of all the cells of a run, and the estimates that follow from them."""

    def __init__(self, plan: Plan, extent: Extent) -> None:
        self.plan, self.extent = plan, extent
        self.cells = [CellTally(plan, cell) for cell in plan.cells]
        self._baseline: tuple[int, np.ndarray] | None = None
        self._deals = [plan.deals_for(extent.games, cell) for cell in range(len(plan.cells))]

    def add(self, part: Part, sums: PartSums) -> bool:
        """Adds a part, and says whether the run has reached its precision. Parts must come in the plan's order."""
        self.cells[part.cell].add(sums)
        if sums.by_deal is not None and not part.cell:
            self._baseline = part.deals.start, sums.by_deal.astype(float)
        elif sums.by_deal is not None and self._baseline and self._baseline[0] == part.deals.start:
            self.cells[part.cell].pair(sums.by_deal.astype(float), self._baseline[1])
        ends_block = all(deals <= part.deals.start for deals in self._deals[part.cell + 1 :])
        return bool(self.extent.precision) and ends_block and self.is_precise()

    def is_precise(self) -> bool:
        return all(
            cell.deals and self.rate(quantity).half_width <= (self.extent.precision or 0)
            for at, cell in enumerate(self.cells)
            for quantity in (self._headline_rates(at) if cell.deals else [Quantity(0, 0, 0)])
        )

    def _headline_rates(self, cell: int) -> list[Quantity]:
        rates = [self.ratio(cell, f"seat {seat}") for seat in range(self.plan.cells[cell].rules.players)]
        by_strategy = [self.win_rate(cell, strategy) for strategy in self.seated(cell)]
        return by_strategy if self.plan.command == "compare" else rates + by_strategy

    def seated(self, cell: int) -> list[int]:
        return sorted({strategy for lineup in self.plan.cells[cell].lineups for strategy in lineup})

    def seats_held(self, cell: int, strategy: int) -> int:
        """Gives the number of seats that a strategy holds in all of a cell's line-ups together."""
        return sum(lineup.count(strategy) for lineup in self.plan.cells[cell].lineups)

    def ratio(self, cell: int, top: str, bottom: str = "games", span: float | None = 1) -> Quantity:
        """Gives a cell's sum of the series `top`, such as a seat's wins, divided by its sum of the series `bottom`.

        `span` is the most that one deal's own ratio can be, which is 1 for a rate. None is for a mean with no upper
        limit, where an unseen deal is taken to be about as large as the mean.
        """
        tally = self.cells[cell]
        above, below = tally.names.index(top), tally.names.index(bottom)
        total, gradient = max(tally.sums[below], 1), np.zeros(len(tally.names))
        value = tally.sums[above] / total
        gradient[above] += 1 / total
        gradient[below] -= value / total
        deals: float = tally.deals
        if bottom.split()[0] in _WITH_A_WINNER:  # Only deals with a finished game count, each by its weight (Kish).
            deals = tally.sums[below] ** 2 / max(tally.products[below, below], 1)
            value = value if deals else math.nan
        if span is None:
            return Quantity(float(value), deals, max(abs(value), 1), {cell: gradient}, (0, math.inf))
        return Quantity(float(value), deals, span, {cell: gradient}, (0, 1))

    def win_rate(self, cell: int, strategy: int, over: str = "games") -> Quantity:
        share = self.seats_held(cell, strategy) / len(self.plan.cells[cell].lineups)
        return dataclasses.replace(self.ratio(cell, f"wins {strategy}", over).rescaled(0, share), span=1, limits=(0, 1))

    def share_won(self, cell: int, strategy: int) -> Quantity:
        """Gives a strategy's win rate in finished games, averaged over the seats that it holds.

        Every line-up must give it the same number of seats.
        """
        return self.win_rate(cell, strategy, "decided")

    def mean_place(self, cell: int, places: str, count: str) -> Estimate | None:
        if not (rules := self.plan.cells[cell].rules).places:
            return None
        place = self.ratio(cell, places, count, span=rules.players - 1)
        return self.interval(dataclasses.replace(place, limits=(1, rules.players)))

    def basis(self, cells: Sequence[int] = (0,), finished_only: bool = True) -> Basis:
        """Gives the share of games that were unfinished, in whichever of these cells has the largest share.

        `finished_only` says that a figure leaves such games out. The result then also has the smallest number of
        finished games in any of the cells.
        """
        finished = min(self.cells[cell].total("decided") for cell in cells)
        return Basis(largest(map(self.unfinished, cells)), finished if finished_only else None)

    def unfinished(self, cell: int) -> Estimate:
        return self.rate(self.ratio(cell, "unfinished"))

    def scatter(self, cell: int) -> np.ndarray:
        """Gives the covariance matrix of a cell's sums."""
        tally = self.cells[cell]
        return np.asarray(tally.products - np.outer(tally.sums, tally.sums) / tally.deals)

    def variance(self, quantity: Quantity) -> float:
        """Gives the variance of a quantity that depends on one cell, or on one cell and the baseline."""
        total = 0.0
        for cell, slope in quantity.gradient.items():
            tally = self.cells[cell]
            total += slope @ self.scatter(cell) @ slope
            if cell and 0 in quantity.gradient and tally.shared_deals:
                cross = tally.baseline_products - np.outer(tally.baseline_sums, tally.shared_sums) / tally.shared_deals
                total += 2 * quantity.gradient[0] @ cross @ slope
        return max(float(total), 0)

    def confidence(self, cell: int, family: int = 1) -> Confidence:
        planned = self.extent.planned
        return Confidence(planned and planned / len(self.plan.cells[cell].lineups)).shared_by(family)

    def rate(self, quantity: Quantity, family: int = 1) -> Estimate:
        """Gives a rate with its Wilson interval. `family` is the number of intervals that must hold together."""
        confidence = self.confidence(max(quantity.gradient), family)
        return intervals.wilson(quantity.value, self.variance(quantity), quantity.deals, confidence)

    def interval(self, quantity: Quantity, family: int = 1) -> Estimate:
        """Gives a quantity with its normal interval. `family` is the number of intervals that must hold together."""
        confidence = self.confidence(max(quantity.gradient), family)
        found = intervals.guarded(quantity.value, self.variance(quantity), quantity.deals, quantity.span, confidence)
        return found.clipped(*quantity.limits)

    def mean(self, cell: int, top: str, bottom: str = "games") -> Estimate:
        """Estimates the mean of the series `top`, which cannot be negative, for each unit of the series `bottom`."""
        return self.interval(self.ratio(cell, top, bottom, span=None))
