"""Whether the members of a panel agree, judged from their estimates of one figure."""

from collections.abc import Iterable
from itertools import permutations

from simsorry.stats.intervals import Estimate

APART = 0.1  # Two estimates disagree if the gap between their intervals is over this share of the larger value.


def have_opposite_signs(estimates: Iterable[Estimate]) -> bool:
    """Says whether one of the intervals lies wholly below zero, and another wholly above it."""
    return any(one.high < 0 < other.low for one, other in permutations(estimates, 2))


def agree(estimates: Iterable[Estimate]) -> bool | None:
    """Says whether all the known estimates agree with each other, or gives None if none is known.

    Two disagree if one interval is wholly below zero and the other wholly above it, or if the gap between their
    intervals is over a tenth of the larger value.
    """
    known = [found for found in estimates if found.is_known]
    are_apart = any(
        other.low - one.high > APART * max(abs(one.value), abs(other.value)) for one, other in permutations(known, 2)
    )
    return not (are_apart or have_opposite_signs(known)) if known else None


def all_hold(verdicts: Iterable[bool | None]) -> bool | None:
    """Says whether all the known verdicts are true. It is None if no verdict is known."""
    known = [verdict for verdict in verdicts if verdict is not None]
    return all(known) if known else None
