"""Sums over the parts of a run, in memory that does not grow with its length.

Each deal becomes a vector of whole numbers, one for each *series*. A cell keeps their sums and the sums
of their products, among themselves and with the baseline cell's. Every interval follows from those.
"""

import dataclasses
import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from simsorry.board.records import CAUSES, COUNTERS
from simsorry.games.playing import Played
from simsorry.playing.records import sum_over_pawns
from simsorry.runs.plan import Cell, Part, Plan
from simsorry.runs.seating import Lineup
from simsorry.runs.store import Extent
from simsorry.stats import intervals
from simsorry.stats.figures import Basis, largest
from simsorry.stats.intervals import Confidence, Estimate, Quantity

DETAIL_SERIES = (*COUNTERS, "winner_deficit", *(f"bumps_by_{cause}" for cause in CAUSES), "bumps", "comebacks")
DUEL_UNITS = 60  # Any number of seats divides it.

# Games or matches with a winner, the same for the rounds of matches, and games with every place taken.
_WITH_A_WINNER = ("decided", "finished", "placed")


def companies(cell: Cell) -> Counter[Lineup]:
    """Who meets at a table, whatever their seats, and in how many line-ups."""
    return Counter(tuple(sorted(lineup[: cell.rules._sides])) for lineup in cell.lineups)


def _outcome_series(plan: Plan, cell: Cell) -> dict[str, np.ndarray]:
    """What a game adds to each series, by its line-up and by its winner; no winner comes first."""
    rules, lineups = cell.rules, np.array(cell.lineups)
    seats = np.arange(rules.players)
    won = np.vstack([np.zeros(rules.players, bool), seats[:, None] % rules._sides == seats % rules._sides])
    every = np.ones((len(lineups), 1))
    series = {"games": every * np.ones(len(won)), "unfinished": every * ~won.any(axis=1)}
    series["decided"] = every * won.any(axis=1)
    for at, company in enumerate(companies(cell) if plan.kind == "compare" else ()):
        meets = (np.sort(lineups[:, : rules._sides]) == company).all(axis=1)
        series[f"decided {at}"] = series["decided"] * meets[:, None]
    series |= {f"seat {seat}": every * won[:, seat] for seat in seats}
    seated = [lineups == strategy for strategy in range(len(plan.names))]
    series |= {f"wins {at}": sits.astype(float) @ won.T for at, sits in enumerate(seated)}
    for a, b in combinations(range(len(plan.names)), 2) if plan.kind == "compare" else ():
        met = seated[a].any(axis=1) & seated[b].any(axis=1)
        if met.any():  # Scaled, so that wins for each seat held stay whole.
            each = [series[f"wins {at}"] * DUEL_UNITS / np.maximum(seated[at].sum(axis=1), 1)[:, None] for at in (a, b)]
            series[f"duel {a} {b}"] = (each[0] - each[1]) * met[:, None]
    return series


def _place_series(plan: Plan, cell: Cell, columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Only of games that were played to the last place, so that the means add up."""
    placed = np.asarray((columns["place"] > 0).all(axis=1))
    places, seated = columns["place"] * placed[:, None], np.array(cell.lineups)[columns["lineup"]]
    series = {"placed": placed} | {f"place {seat}": places[:, seat] for seat in range(cell.rules.players)}
    for at in range(len(plan.names)):
        series[f"places of {at}"] = sum_over_pawns(places * (seated == at))
        series[f"placed {at}"] = sum_over_pawns(seated == at) * placed
    return series


def _row_series(plan: Plan, cell: Cell, columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    series = {"turns": columns["turns"], "cards": columns["cards"]}
    if plan.match:
        series["rounds"] = np.ones(len(columns["turns"]))
    if plan.match or plan.detail:
        series["finished"] = columns["winner"] >= 0
    if plan.match or cell.rules.scoring:
        series |= {f"score {seat}": columns["score"][:, seat] for seat in range(cell.rules.players)}
    if cell.rules.places:
        series |= _place_series(plan, cell, columns)
    if plan.detail:
        series |= {name: columns[name] for name in COUNTERS}
        if cell.rules.overshoot != "blocked":  # Parts from release 1.0.0 count some even so.
            series["exact_waits"] = np.zeros_like(columns["exact_waits"])
        series["winner_deficit"] = np.maximum(columns["winner_deficit"], 0)
        series["comebacks"] = columns["winner_deficit"] >= cell.rules.board.distances()[0]
        bumps = {f"bumps_by_{cause}": sum_over_pawns(columns[f"bumps_given_{cause}"]) for cause in CAUSES}
        series |= bumps | {"bumps": np.sum(list(bumps.values()), axis=0)}
    return series


class CellTally:
    def __init__(self, plan: Plan, cell: Cell) -> None:
        self.plan, self.cell = plan, cell
        outcomes = _outcome_series(plan, cell)
        self.names = list(outcomes)
        self.design = np.array([values.reshape(-1) for values in outcomes.values()])
        self.deals = self.shared_deals = self.landing_deals = 0
        self.sums: Any = 0
        self.products: Any = 0
        self.shared_sums: Any = 0  # Over the deals that the baseline has too.
        self.baseline_sums: Any = 0
        self.baseline_products: Any = 0
        self.landings: Any = 0
        self.lengths = np.zeros(1, np.int64)
        self.winning_scores = Counter[int]()

    def _by_deal(self, part: Part, columns: dict[str, np.ndarray]) -> np.ndarray:
        deal, outcomes = columns["deal"] - part.deals.start, self.design.shape[1]
        deals = int(deal[-1]) + 1
        winner, once = (columns["match_winner"], columns["round"] == 0) if self.plan.match else (columns["winner"], ...)
        outcome = columns["lineup"] * (self.cell.rules.players + 1) + winner + 1
        counts = np.bincount((outcome.astype(np.int64) * deals + deal)[once], minlength=outcomes * deals)
        rows = _row_series(self.plan, self.cell, columns)
        self.names[len(self.design) :] = rows
        summed = [values if len(deal) == deals else np.bincount(deal, values) for values in rows.values()]
        return np.vstack([self.design @ counts.reshape(outcomes, deals).astype(float), *summed])

    def _count_scores(self, columns: dict[str, np.ndarray]) -> None:
        scores, winner = columns["score"], columns["winner"]
        if self.plan.match:
            firsts = np.flatnonzero(columns["round"] == 0)
            scores, winner = np.add.reduceat(scores, firsts), columns["match_winner"][firsts]
        values, counts = np.unique(scores[winner >= 0, winner[winner >= 0]], return_counts=True)
        self.winning_scores.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))

    def _add_lone_games(self, columns: dict[str, np.ndarray]) -> None:
        """With one game a deal and nothing to pair it with, the sums by winner give the same, several times sooner."""
        rows, design = _row_series(self.plan, self.cell, columns), self.design
        self.names[len(design) :] = rows
        values = np.array(list(rows.values()), float)
        won = [columns["winner"] == seat for seat in range(-1, self.cell.rules.players)]
        counts, sums = np.array(list(map(np.count_nonzero, won))), np.array([values @ games for games in won])
        cross, squares = design @ sums, [values @ one for one in values]
        self.deals += values.shape[1]
        self.sums += np.append(design @ counts, sums.sum(axis=0))
        self.products += np.block([[design * counts @ design.T, cross], [cross.T, np.array(squares)]])

    def _add_deals(self, part: Part, columns: dict[str, np.ndarray], baseline: np.ndarray | None) -> np.ndarray:
        series = self._by_deal(part, columns)
        self.deals += series.shape[1]
        self.sums += series.sum(axis=1)
        self.products += series @ series.T
        if baseline is not None:
            shared = min(series.shape[1], baseline.shape[1])
            self.shared_deals += shared
            self.shared_sums += series[:, :shared].sum(axis=1)
            self.baseline_sums += baseline[:, :shared].sum(axis=1)
            self.baseline_products += baseline[:, :shared] @ series[:, :shared].T
        return series

    def add(self, part: Part, played: Played, landing_deals: int, baseline: np.ndarray | None) -> np.ndarray | None:
        """Gives each deal's series, where another cell may need them."""
        series = None
        if self.plan.first_table[-1] == 1 and not self.plan.match:
            self._add_lone_games(played.columns)
        else:
            series = self._add_deals(part, played.columns, baseline)
        lengths = np.bincount(played.columns["turns"], minlength=len(self.lengths))
        lengths[: len(self.lengths)] += self.lengths
        self.lengths = lengths
        if "score 0" in self.names:
            self._count_scores(played.columns)
        if played.landings is not None:
            self.landings, self.landing_deals = self.landings + played.landings, self.landing_deals + landing_deals
        return series

    def total(self, name: str) -> int:
        return int(self.sums[self.names.index(name)])


class Tally:
    """Give it the parts in the plan's order. It also decides when a run with a precision may stop."""

    def __init__(self, plan: Plan, extent: Extent) -> None:
        self.plan, self.extent = plan, extent
        self.cells = [CellTally(plan, cell) for cell in plan.cells]
        self._baseline: tuple[int, np.ndarray | None] | None = None
        self._deals = [plan.deals_for(extent.games, cell) for cell in range(len(plan.cells))]

    def add(self, part: Part, played: Played, landing_deals: int) -> bool:
        paired = self._baseline[1] if part.cell and self._baseline and self._baseline[0] == part.deals.start else None
        series = self.cells[part.cell].add(part, played, landing_deals, paired)
        if not part.cell and len(self.cells) > 1:
            self._baseline = part.deals.start, series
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
        return by_strategy if self.plan.kind == "compare" else rates + by_strategy

    def seated(self, cell: int) -> list[int]:
        return sorted({strategy for lineup in self.plan.cells[cell].lineups for strategy in lineup})

    def seats_held(self, cell: int, strategy: int) -> int:
        """In one deal."""
        return sum(lineup.count(strategy) for lineup in self.plan.cells[cell].lineups)

    def ratio(self, cell: int, top: str, bottom: str = "games", span: float | None = 1) -> Quantity:
        """One series' sum over another's. With no `span`, one deal is taken to add about the mean."""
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
        """Of the games that finished, by a strategy that holds as many seats in every line-up."""
        return self.win_rate(cell, strategy, "decided")

    def mean_place(self, cell: int, places: str, count: str) -> Estimate | None:
        if not (rules := self.plan.cells[cell].rules).places:
            return None
        place = self.ratio(cell, places, count, span=rules.players - 1)
        return self.interval(dataclasses.replace(place, limits=(1, rules.players)))

    def basis(self, cells: Sequence[int] = (0,), finished_only: bool = True) -> Basis:
        """Of a difference between cells, that of the worse."""
        finished = min(self.cells[cell].total("decided") for cell in cells)
        return Basis(largest(map(self.unfinished, cells)), finished if finished_only else None)

    def unfinished(self, cell: int) -> Estimate:
        return self.rate(self.ratio(cell, "unfinished"))

    def scatter(self, cell: int) -> np.ndarray:
        """The covariance of the cell's sums."""
        tally = self.cells[cell]
        return np.asarray(tally.products - np.outer(tally.sums, tally.sums) / tally.deals)

    def variance(self, quantity: Quantity) -> float:
        """Of a quantity of one cell, or of one cell and the baseline."""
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
        confidence = self.confidence(max(quantity.gradient), family)
        return intervals.wilson(quantity.value, self.variance(quantity), quantity.deals, confidence)

    def interval(self, quantity: Quantity, family: int = 1) -> Estimate:
        confidence = self.confidence(max(quantity.gradient), family)
        found = intervals.guarded(quantity.value, self.variance(quantity), quantity.deals, quantity.span, confidence)
        return found.clipped(*quantity.limits)

    def mean(self, cell: int, top: str, bottom: str = "games") -> Estimate:
        """Of a count that cannot be negative."""
        return self.interval(self.ratio(cell, top, bottom, span=None))
