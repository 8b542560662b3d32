"""Bradley-Terry ratings of the strategies in a comparison.

With more than two sides, each wins in proportion to its strength (Luce's model). A *level* is the logarithm of a
strength, and a *company* is the strategies that meet in a game, whatever their seats.
"""

import math

import numpy as np

from simsorry.stats.intervals import UNKNOWN, Estimate, estimate
from simsorry.stats.outcomes import Unrated
from simsorry.stats.part_sums import companies
from simsorry.stats.tally import Tally

ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # Without these, the rating of a strategy that seldom wins would be too low on average.


def _information(seats: np.ndarray, games: np.ndarray, level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gives each strategy's chance of winning in each company, and the Fisher information of the log-strengths.

    A company is a set of strategies that meet in a game. `seats` has a row for each, which counts the sides that each
    strategy holds, and `games` counts each company's games. `level` holds each strategy's log-strength.
    """
    chances = seats * np.exp(level)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances, np.diag(games @ chances) - chances.T @ (games[:, None] * chances)


def _fitted(seats: np.ndarray, games: np.ndarray, wins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fits each strategy's Bradley-Terry log-strength to its `wins`, by Newton's method.

    `seats` has a row for each company (the strategies that meet in a game), which counts the sides that each strategy
    holds, and `games` counts each company's games. It gives the log-strengths, each strategy's chance of winning in
    each company, and the inverse of the Fisher information.
    """
    level = np.zeros(len(wins))
    for _ in range(200):
        chances, information = _information(seats, games, level)
        inverse = np.linalg.pinv(information, rcond=1e-12, hermitian=True)
        change = inverse @ (wins - games @ chances)
        level += np.clip(change, -1, 1)
        level -= level.mean()
        if np.abs(change).max() < 1e-9:
            break
    return level, chances, inverse


def _never_winning_outside(seats: np.ndarray, games: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """Gives, as bit masks, every set of strategies that won no game in which a strategy outside the set played.

    `seats` has a row for each company (the strategies that meet in a game), and `games` counts each company's games.
    There are at most 17 strategies, so all sets can be tried.
    """
    bits = 1 << np.arange(len(wins))
    won, among_themselves = np.zeros(2 ** len(wins)), np.zeros(2 ** len(wins))
    won[bits] = wins
    np.add.at(among_themselves, (seats > 0) @ bits, games)
    outside = won - among_themselves
    for bit in bits:  # This gives each set the sum over its subsets.
        halves = outside.reshape(-1, 2, bit)
        halves[:, 1] += halves[:, 0]
    return np.flatnonzero(outside == 0)


def _linked(seats: np.ndarray, games: np.ndarray, wins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Marks the largest group of strategies that have all beaten each other, and the strategies that rank below it.

    A win through other strategies counts. Only within such a group do the games bound the differences of ratings on
    both sides (Ford, 1957).
    """
    sets, bits = _never_winning_outside(seats, games, wins), 1 << np.arange(len(wins))
    reached = np.array([np.bitwise_and.reduce(sets[sets & bit > 0]) & bits > 0 for bit in bits])
    groups = reached & reached.T
    best = max(range(len(wins)), key=lambda at: (groups[at].sum(), wins @ groups[at]))
    return groups[best], reached[best] & ~groups[best]


def ratings(tally: Tally, cell: int) -> tuple[list[Estimate], Unrated | None]:
    """Gives each strategy's rating from a cell's finished games, on the Elo scale with a mean of zero.

    Only the largest group of strategies that have all beaten each other is rated, by the games that one of its members
    had to win. The second result says who was left out for that reason. A strategy that finished no game has no rating
    either. The intervals come from the sandwich estimate of the covariance over deals.
    """
    sums, planned, names = tally.cells[cell], tally.plan.cells[cell], np.array(tally.plan.names)
    met, per_side = companies(planned), planned.rules.players // planned.rules.side_count
    found = [UNKNOWN] * len(names)
    seats = np.array([[company.count(strategy) for strategy in range(len(names))] for company in met])
    decided = np.array([sums.names.index(f"decided {at}") for at in range(len(met))])
    used = sums.sums[decided] > 0
    if not used.any():
        return found, None
    playing = np.flatnonzero(seats[used].any(axis=0))
    seats, won = seats[:, playing], np.array([sums.names.index(f"wins {strategy}") for strategy in playing])
    group, below = _linked(seats[used], sums.sums[decided[used]], sums.sums[won] / per_side)
    above = ~group & ~below
    unrated = None if group.all() else Unrated(*(names[playing[each]].tolist() for each in (group, below, above)))
    if group.sum() > 1:
        used &= seats[:, group].any(axis=1) & ~seats[:, above].any(axis=1)
        lineups = np.array(list(met.values()))[used]
        rated = _rated(tally, cell, seats[np.ix_(used, group)], lineups, np.append(won[group], decided[used]))
        for strategy, rating in zip(playing[group], rated, strict=True):
            found[strategy] = rating
    return found, unrated


def _rated(tally: Tally, cell: int, seats: np.ndarray, lineups: np.ndarray, series: np.ndarray) -> list[Estimate]:
    """Gives the ratings, with their intervals, of a group of strategies that have all beaten each other.

    A company is the strategies that meet in a game. For each company, `seats` counts the sides that each strategy
    holds, and `lineups` counts its line-ups. `series` holds the indices in the tally of each strategy's wins, and then
    of each company's finished games.
    """
    sums, rules, count = tally.cells[cell], tally.plan.cells[cell].rules, seats.shape[1]
    wins, games = np.split(sums.sums[series], [count])
    per_side = rules.players // rules.side_count
    contested = lineups * (np.count_nonzero(seats, axis=1) > 1)
    prior_games = contested * _PRIOR_WINS * count / contested.sum()
    level, chances, inverse = _fitted(seats, games + prior_games, wins / per_side + _PRIOR_WINS)
    surprise, z = np.hstack([np.eye(count) / per_side, -chances.T]), tally.confidence(cell).z(sums.deals)
    scatter = surprise @ tally.scatter(cell)[np.ix_(series, series)] @ surprise.T + np.eye(count) * z * z / 4
    if rules.side_count > 2:
        # A few deals of many line-ups hardly show their own scatter, so there is room for z squared more deals.
        scatter += _information(seats, games, level)[1] * z * z / sums.deals
    halves = z * np.sqrt(np.maximum(np.diag(inverse @ scatter @ inverse), 0))
    return [
        estimate(ELO * mid, ELO * (mid - half), ELO * (mid + half)) for mid, half in zip(level, halves, strict=True)
    ]
