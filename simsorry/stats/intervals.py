"""Estimates and their 95% intervals. Each deal counts as one observation, since its games share their cards.

An estimate with no games to rest on is three NaNs, which JSON shows as nulls.
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A value with the two ends of its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def clipped(self, low: float = -1, high: float = 1) -> "Estimate":
        return Estimate(*(float(min(max(end, low), high)) for end in (self.value, self.low, self.high)))

    def scaled(self, factor: float, shift: float = 0) -> "Estimate":
        return Estimate(self.value * factor + shift, *sorted(end * factor + shift for end in (self.low, self.high)))

    def less(self, other: "Estimate") -> "Estimate":
        """Gives this estimate minus another, by the method of Zou and Donner (2008).

        It takes the two to be independent, which errs on the wide side if they share their deals.
        """
        gap = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        return Estimate(gap, gap - below, gap + math.hypot(self.high - self.value, other.value - other.low))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def estimate(value: float, low: float, high: float) -> Estimate:
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


@dataclass(frozen=True)
class Confidence:
    """The rule for how many standard errors wide an interval must be to hold 95% of the time.

    If `planned` is None, the number of deals is fixed in advance. Otherwise the interval stays valid however often it
    is looked at while a run goes on, and is tightest at `planned` deals.
    """

    planned: float | None = None  # The interval is made to be tightest at this number of deals.
    family: int = 1  # This many intervals must hold at the same time.

    def shared_by(self, count: int) -> "Confidence":
        """Gives the confidence at which `count` intervals all hold together, by Bonferroni's correction."""
        return Confidence(self.planned, max(1, count))

    def z(self, deals: float) -> float:
        """Gives the half-width of an interval in standard errors, after this many deals.

        With `planned`, it follows the normal mixture confidence sequence of Howard and others (2021).
        """
        alpha = ALPHA / self.family
        if self.planned is None:
            return NormalDist().inv_cdf(1 - alpha / 2)
        level = 2 * math.log(1 / alpha)
        prior = self.planned / (level + math.log(1 + level))
        return math.sqrt((deals + prior) * (math.log(1 + deals / prior) + level) / deals)


FIXED = Confidence()


def planned_games(precision: float) -> float:
    """Gives the number of games at which a run is expected to reach a precision, for a win rate of one half."""
    return (Confidence(planned=1).z(1) / 2 / precision) ** 2


def wilson(value: float, variance: float, deals: float, confidence: Confidence = FIXED) -> Estimate:
    """Gives Wilson's interval for a rate, using the number of independent games that would have this variance.

    The variance is first moved towards that of deals whose games all agree, by the weight of about two such deals. That
    keeps the interval wide enough when deals are few or none differ. With one game a deal nothing moves.
    """
    if not deals:
        return UNKNOWN
    z, spread = confidence.z(deals), value * (1 - value)
    variance += max(spread / deals - variance, 0) * min(z * z / 2 / deals, 1)
    games = spread / variance if spread > 1e-15 else deals
    shrink = 1 + z * z / games
    centre = (value + z * z / (2 * games)) / shrink
    half = z * math.sqrt(max(spread, 0) / games + z * z / (4 * games * games)) / shrink
    return estimate(value, max(0, centre - half), min(1, centre + half))


def proportion(hits: float, count: int, confidence: Confidence = FIXED) -> Estimate:
    if not count:
        return UNKNOWN
    return wilson(hits / count, hits / count * (1 - hits / count) / count, count, confidence)


def guarded(value: float, variance: float, deals: float, span: float, confidence: Confidence = FIXED) -> Estimate:
    """Gives a mean with a normal interval that is widened so that it still holds when the deals hardly vary.

    `variance` is that of the mean `value`. The interval allows for z squared unseen deals (about four) that each move
    the total by `span`, as Wilson's interval does at zero.
    """
    if not deals:
        return UNKNOWN
    z = confidence.z(deals)
    half = z * math.sqrt(variance + (z * span / deals) ** 2)
    return estimate(value, value - half, value + half)


def mean_of(values: np.ndarray, span: float, confidence: Confidence = FIXED) -> Estimate:
    """Estimates the mean of one number for each deal. `span` is how far one unseen deal might move their total."""
    count = max(len(values), 1)
    return guarded(values.sum() / count, values.var() / count if len(values) else 0, count, span, confidence)


def quantile(counts: np.ndarray, share: float, deals: int, limit: float, confidence: Confidence = FIXED) -> Estimate:
    """Estimates a quantile from the histogram `counts`, with an interval between two order statistics.

    The interval counts deals and not games, which errs on the wide side. `limit` is the highest possible value.
    """
    below, half = counts.cumsum() / counts.sum(), confidence.z(deals) * math.sqrt(share * (1 - share) / deals)
    low, value, high = np.searchsorted(below, [max(share - half, 0), share, share + half + 1 / deals])
    return estimate(value, low, high if high < len(counts) else limit)


@dataclass
class Quantity:
    """A value that is computed from a tally's sums, such as a win rate, before it is given an interval.

    `gradient` holds its derivatives by the sums of each cell, from which the delta method gives its variance.
    """

    value: float
    deals: float
    span: float  # This is the most that one deal adds, as a share of one deal's denominator.
    gradient: dict[int, np.ndarray] = field(default_factory=dict)
    limits: tuple[float, float] = (-math.inf, math.inf)  # No interval reaches past what is possible.

    def __sub__(self, other: "Quantity") -> "Quantity":
        cells = self.gradient.keys() | other.gradient.keys()
        gradient = {cell: np.subtract(self.gradient.get(cell, 0), other.gradient.get(cell, 0)) for cell in cells}
        limits = (self.limits[0] - other.limits[1], self.limits[1] - other.limits[0])
        deals, span = min(self.deals, other.deals), max(self.span, other.span)
        return Quantity(self.value - other.value, deals, span, gradient, limits)

    def rescaled(self, zero: float, unit: float) -> "Quantity":
        """Gives the quantity (value - zero) / unit."""
        gradient = {cell: slope / unit for cell, slope in self.gradient.items()}
        low, high = sorted((limit - zero) / unit for limit in self.limits)
        return Quantity((self.value - zero) / unit, self.deals, self.span / abs(unit), gradient, (low, high))
