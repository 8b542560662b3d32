"""Intervals for the handful of games that people can play, where Student's t takes the place of the normal curve."""

import math
from functools import cache

import numpy as np

from simsorry.stats.intervals import ALPHA, FIXED, Estimate, estimate


@cache
def student_t(freedom: int) -> float:
    """Gives the half-width of a 95% interval in standard errors, for a spread with so many degrees of freedom.

    With t as the tangent of an angle, the density is a power of the cosine, which is summed here in small steps.
    """
    edges = np.linspace(0, math.pi / 2, 50_001)
    mass = np.append(0, np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1)))
    return math.sqrt(freedom) * math.tan(np.interp(1 - ALPHA, mass / mass[-1], edges))


def _either_side(mean: float, reach: float) -> Estimate:
    """Gives an interval that is even on the scale of logarithms, as suits lengths, which cannot be negative."""
    return estimate(mean, mean * math.exp(-reach), mean * math.exp(reach))


def spread_of(values: np.ndarray) -> float:
    """Gives the standard deviation of some positive values as a share of their mean, or 0 for a single value."""
    return float(values.std(ddof=1) / values.mean()) if len(values) > 1 else 0


def mean_with_known_spread(values: np.ndarray, spread: float, family: int = 1) -> Estimate:
    """Estimates the mean of a few positive values whose `spread` is known from elsewhere, unless theirs is wider."""
    reach = FIXED.shared_by(family).z(1) * max(spread, spread_of(values)) / math.sqrt(len(values))
    return _either_side(float(values.mean()), reach)


def mean_with_own_spread(values: np.ndarray, spread_by_luck: float) -> Estimate:
    """Estimates the mean of a few positive values from their own spread.

    Values that happen to agree are taken to have at least half of the spread that luck alone would give them. For a
    single value that is all there is to go by.
    """
    if len(values) == 1:
        return mean_with_known_spread(values, spread_by_luck)
    reach = student_t(len(values) - 1) * max(spread_of(values), spread_by_luck / 2) / math.sqrt(len(values))
    return _either_side(float(values.mean()), reach)
