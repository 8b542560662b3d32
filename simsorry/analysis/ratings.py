"""Bradley-Terry ratings. At a larger table each side wins in proportion to its strength (Luce's model)."""

import math

import numpy as np

from simsorry.analysis.intervals import Estimate, estimate
from simsorry.analysis.tally import Tally

ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # Keeps the rating of a strategy that never won finite.


def ratings(tally: Tally, cell: int) -> list[Estimate]:
    """On the Elo scale, averaging zero. The covariance is the sandwich estimate over deals."""
    sums, rules, count = tally.cells[cell], tally.plan.cells[cell].rules, len(tally.plan.names)
    series, per_side = [sums.names.index(f"wins {at}") for at in range(count)], rules.players // rules._sides
    wins = sums.sums[series] / per_side + _PRIOR_WINS
    seats = np.array(
        [np.bincount(lineup[: rules._sides], minlength=count) for lineup in tally.plan.cells[cell].lineups]
    )
    each, level = wins.sum() / len(seats), np.zeros(count)
    for _ in range(200):
        chances = seats * np.exp(level)
        chances /= chances.sum(axis=1, keepdims=True)
        inverse = np.linalg.pinv(
            each * (np.diag(chances.sum(axis=0)) - chances.T @ chances), rcond=1e-12, hermitian=True
        )
        step = inverse @ (wins - each * chances.sum(axis=0))
        level += np.clip(step, -1, 1)
        level -= level.mean()
        if np.abs(step).max() < 1e-9:
            break
    z = tally.confidence(cell).z(sums.deals)
    scatter = tally.scatter(cell)[np.ix_(series, series)] / per_side**2 + np.eye(count) * z * z / 4
    halves = z * np.sqrt(np.maximum(np.diag(inverse @ scatter @ inverse), 0))
    return [
        estimate(ELO * mid, ELO * (mid - half), ELO * (mid + half)) for mid, half in zip(level, halves, strict=True)
    ]
