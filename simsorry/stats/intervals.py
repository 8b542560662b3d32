"""95% intervals. The deal is the observation, since its games share their cards.

An estimate with nothing to rest on is three NaNs, which JSON shows as nulls.
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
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
        """As if the two were independent (Zou and Donner, 2008), which errs on the wide side for shared deals."""
        gap = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        return Estimate(gap, gap - below, gap + math.hypot(self.high - self.value, other.value - other.low))


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def estimate(value: float, low: float, high: float) -> Estimate:
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))


@dataclass(frozen=True)
class Confidence:
    """For a fixed number of deals, or, with `planned`, valid however often one looks."""

    planned: float | None = None  # deals
    family: int = 1

    def shared_by(self, count: int) -> "Confidence":
        """Bonferroni: `count` intervals that hold together."""
        return Confidence(self.planned, max(1, count))

    def z(self, deals: float) -> float:
        """The half-width in standard errors. The sequence is the normal mixture of Howard and others, 2021."""
        alpha = ALPHA / self.family
        if self.planned is None:
            return NormalDist().inv_cdf(1 - alpha / 2)
        level = 2 * math.log(1 / alpha)
        prior = self.planned / (level + math.log(1 + level))
        return math.sqrt((deals + prior) * (math.log(1 + deals / prior) + level) / deals)


FIXED = Confidence()


def planned_games(precision: float) -> float:
    """Where a sequence reaches the precision for a rate of one half."""
    return (Confidence(planned=1).z(1) / 2 / precision) ** 2


def wilson(value: float, variance: float, deals: float, confidence: Confidence = FIXED) -> Estimate:
    """Wilson's interval for the number of independent games that would have this variance.

    The variance is first moved towards that of deals whose games all agree, by the weight of about two such
    deals. That keeps it honest when deals are few or none differ. With one game a deal nothing moves.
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
    """A normal interval that stays honest when few deals differ, or none.

    It allows for z squared unseen deals that each move the total by `span`, as Wilson's does at zero.
    """
    if not deals:
        return UNKNOWN
    z = confidence.z(deals)
    half = z * math.sqrt(variance + (z * span / deals) ** 2)
    return estimate(value, value - half, value + half)


def mean_of(values: np.ndarray, span: float, confidence: Confidence = FIXED) -> Estimate:
    """Of one number for each deal."""
    count = max(len(values), 1)
    return guarded(values.sum() / count, values.var() / count if len(values) else 0, count, span, confidence)


def quantile(counts: np.ndarray, share: float, deals: int, limit: float, confidence: Confidence = FIXED) -> Estimate:
    """From a histogram, between two order statistics. Counting deals rather than games errs on the wide side."""
    below, half = counts.cumsum() / counts.sum(), confidence.z(deals) * math.sqrt(share * (1 - share) / deals)
    low, value, high = np.searchsorted(below, [max(share - half, 0), share, share + half + 1 / deals])
    return estimate(value, low, high if high < len(counts) else limit)


@dataclass
class Quantity:
    """A smooth function of the sums of a tally, with its gradient by cell for the delta method."""

    value: float
    deals: float
    span: float  # The most that one deal adds, as a share of one deal's denominator.
    gradient: dict[int, np.ndarray] = field(default_factory=dict)
    limits: tuple[float, float] = (-math.inf, math.inf)  # No interval reaches past what is possible.

    def __sub__(self, other: "Quantity") -> "Quantity":
        cells = self.gradient.keys() | other.gradient.keys()
        gradient = {cell: np.subtract(self.gradient.get(cell, 0), other.gradient.get(cell, 0)) for cell in cells}
        limits = (self.limits[0] - other.limits[1], self.limits[1] - other.limits[0])
        deals, span = min(self.deals, other.deals), max(self.span, other.span)
        return Quantity(self.value - other.value, deals, span, gradient, limits)

    def rescaled(self, zero: float, unit: float) -> "Quantity":
        gradient = {cell: slope / unit for cell, slope in self.gradient.items()}
        low, high = sorted((limit - zero) / unit for limit in self.limits)
        return Quantity((self.value - zero) / unit, self.deals, self.span / abs(unit), gradient, (low, high))
