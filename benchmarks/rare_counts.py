"""How often the intervals of `count` cover an event that comes in bursts and is seen in few games.

One large run is counted and cut into slices, and each slice stands for a run of its own. The truth is the whole run.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.tools import Row, at_least
from simsorry.games.pace import USUAL_PACE
from simsorry.move_counts.counts import read_query
from simsorry.move_counts.tallying import Piece, series_by_deal
from simsorry.runs.request import Request
from simsorry.stats.frequencies import LABELS, SERIES, Measure, Sums

DEALS, DEALS_A_PIECE, SLICES = 600_000, 20_000, 2000
GAMES_EXPECTED = (0.5, 1, 2, 3, 5, 10, 20)  # A slice is so long that this many of its games have the event, on average.
CASES = {
    "a long wait in Start": ("own_turn > 15 and moves_made = 0", None),
    "the late turns of a long game": ("turn > 400", None),
    "every move of a long game": ("game_turns > 430", None),
    "passes while far ahead": ("action = 'pass'", "lead > 170"),
}
MEASURES = tuple(LABELS)


def _series(where: str, given: str | None) -> np.ndarray:
    plan = Request("run", "greedy").plan()
    shared = plan, read_query(plan, where, given, None, USUAL_PACE)
    pieces = (Piece(0, range(first, first + DEALS_A_PIECE)) for first in range(0, DEALS, DEALS_A_PIECE))
    return np.hstack([series_by_deal(shared, piece) for piece in pieces])


def _slices(series: np.ndarray, length: int) -> Iterator[Sums]:
    """The deals are shuffled and cut again until there are enough slices."""
    generator, in_a_pass = np.random.default_rng(0), DEALS // length
    for done in range(0, SLICES, in_a_pass):
        for deals in generator.permutation(DEALS)[: in_a_pass * length].reshape(-1, length)[: SLICES - done]:
            yield Sums.over(series[:, deals])


def _covered(slices: list[Sums], measure: Measure, truth: float) -> float:
    """A slice in which the figure has nothing to rest on gives none, and is left out."""
    known = [found for each in slices if (found := each.estimate(measure)).is_known]
    return sum(found.low <= truth <= found.high for found in known) / len(known)


def rare_counts() -> Iterator[Row]:
    for label, (where, given) in CASES.items():
        series = _series(where, given)
        whole = Sums.over(series)
        games_with = np.count_nonzero(series[SERIES.index("matches")])
        runs = [list(_slices(series, round(expected * DEALS / games_with))) for expected in GAMES_EXPECTED]
        burst = whole.total("matches") / games_with
        for measure in MEASURES:
            if given or measure != "share_of_games":  # Without --given it is the same as `games_with`.
                shares = [_covered(slices, measure, whole.estimate(measure).value) for slices in runs]
                name = f"{label}, bursts of {burst:.0f}: `{measure}`"
                yield at_least(name, min(shares), 0.93, "{:.1%}", f" to {max(shares):.1%}")
