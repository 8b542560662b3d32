"""Bradley-Terry ratings. At a larger table each side wins in proportion to its strength (Luce's model)."""

import math

import numpy as np

from simsorry.stats.intervals import UNKNOWN, Estimate, estimate
from simsorry.stats.tally import Tally, companies

ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # Keeps the rating of a strategy that never won finite.


def _information(seats: np.ndarray, games: np.ndarray, level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each strategy's chance in each company, and the Fisher information of the levels."""
    chances = seats * np.exp(level)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances, np.diag(games @ chances) - chances.T @ (games[:, None] * chances)


def _fitted(seats: np.ndarray, games: np.ndarray, wins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The levels by Newton's method, the chances that they give, and the inverse of their information."""
    level = np.zeros(len(wins))
    for _ in range(200):
        chances, information = _information(seats, games, level)
        inverse = np.linalg.pinv(information, rcond=1e-12, hermitian=True)
        step = inverse @ (wins - games @ chances)
        level += np.clip(step, -1, 1)
        level -= level.mean()
        if np.abs(step).max() < 1e-9:
            break
    return level, chances, inverse


def ratings(tally: Tally, cell: int) -> list[Estimate]:
    """Of the finished games, on the Elo scale, averaging zero. The covariance is the sandwich estimate over deals.

    A strategy that finished no game has none. Nor has any if the finished games do not link the rest together.
    """
    sums, table, count = tally.cells[cell], tally.plan.cells[cell], len(tally.plan.names)
    met, per_side = companies(table), table.rules.players // table.rules._sides
    found = [UNKNOWN] * count
    used = [
        (company, sums.names.index(f"decided {at}")) for at, company in enumerate(met) if sums.total(f"decided {at}")
    ]
    rated = sorted({strategy for company, _ in used for strategy in company})
    seats = np.array([[company.count(strategy) for strategy in rated] for company, _ in used])
    if not used or np.linalg.matrix_rank(_information(seats, np.ones(len(used)), 0 * seats[0])[1]) < len(rated) - 1:
        return found
    series = [*(sums.names.index(f"wins {strategy}") for strategy in rated), *(at for _, at in used)]
    wins, games = np.split(sums.sums[series], [len(rated)])
    prior = np.array([met[company] for company, _ in used])
    level, chances, inverse = _fitted(
        seats, games + prior * _PRIOR_WINS * len(rated) / prior.sum(), wins / per_side + _PRIOR_WINS
    )
    surprise, z = np.hstack([np.eye(len(rated)) / per_side, -chances.T]), tally.confidence(cell).z(sums.deals)
    scatter = surprise @ tally.scatter(cell)[np.ix_(series, series)] @ surprise.T + np.eye(len(rated)) * z * z / 4
    halves = z * np.sqrt(np.maximum(np.diag(inverse @ scatter @ inverse), 0))
    for strategy, mid, half in zip(rated, level, halves, strict=True):
        found[strategy] = estimate(ELO * mid, ELO * (mid - half), ELO * (mid + half))
    return found
