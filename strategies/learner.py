"""Learns two-player classic through `simsorry.Env`, with NumPy alone, and is then a plug-in.

    python strategies/learner.py              # writes learner.npy
    simsorry compare strategies/learner.py greedy

It keeps a weight for each square of each side, whose sum gives the chance of winning after a move. Each chance is
pulled towards the chance after its next move, and at the end towards the result.
"""

import sys
from functools import cache

import numpy as np

FILE = "learner.npy"
SQUARES = 67  # Steps to Home, from 0 to Start's 66.


def features(own, others):
    return np.hstack([own, SQUARES + others])


def chance(weights, active):
    return 1 / (1 + np.exp(-weights[active].sum(axis=1)))


def learn(steps=4000, games=2048):
    import simsorry

    env = simsorry.Env(settings={"players": 2}, games=games, seed=1, opponents={1: "greedy"}, auto_reset=True)
    weights, options = np.zeros(2 * SQUARES), env.reset()
    last, has_moved = np.zeros((games, 8), int), np.zeros(games, bool)
    for step in range(steps):
        active = features(options.own, options.others)
        chances = chance(weights, active)
        scores = chances + options.wins + 1e-9 * options.random
        best = np.lexsort((scores, options.game))[np.cumsum(np.bincount(options.game)[np.unique(options.game)]) - 1]
        movers = options.game[best]

        target = (env.winner == 0).astype(float)
        target[movers] = np.where(env.done[movers], target[movers], chances[best])
        errors = np.repeat((target - chance(weights, last)) * has_moved, 8)
        visits = np.bincount(last.ravel(), minlength=len(weights))
        weights += 0.5 * (1 - step / steps) * np.bincount(last.ravel(), errors, len(weights)) / (visits + 20)

        has_moved[:] = False
        last[movers], has_moved[movers] = active[best], True
        options = env.step(scores)
    return weights


@cache
def learnt():
    return np.load(FILE)


def evaluate(positions):
    """With this, `lookahead:strategies/learner.py` can stand on it."""
    return learnt()[features(positions.own, positions.others)].sum(axis=1)


def score(options):
    return evaluate(options) + 1000 * options.wins


if __name__ == "__main__":
    np.save(FILE, learn(*map(int, sys.argv[1:])))
