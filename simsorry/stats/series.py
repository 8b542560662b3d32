"""Works out how many games the better player needs in order to be ahead, by the exact binomial distribution."""

import math

import numpy as np

from simsorry.stats.intervals import UNKNOWN, Estimate, estimate

MOST_GAMES = 1_000_000
SURE = 0.95


def chances_to_lead(chance: float, sides: int, longest: int) -> np.ndarray:
    """Gives, for each n from 1 to `longest`, the probability of winning more than n / `sides` of n games.

    `chance` is the probability of winning one game.
    """
    games, log_factorial = np.arange(longest + 1), np.append(0, np.log(np.arange(1, longest + 1)).cumsum())
    fair = games // sides
    level = np.exp(  # This is the chance of exactly `fair` wins, which is one short of leading.
        log_factorial
        - log_factorial[fair]
        - log_factorial[games - fair]
        + fair * math.log(chance)
        + (games - fair) * math.log1p(-chance)
    )
    # One more game can bring the missing win, and can raise the share that has to be beaten.
    return np.asarray(np.cumsum(chance * level[:-1] - np.diff(fair) * level[1:]))


def _enough(chance: float, sides: int) -> float:
    """Gives the least n such that a player with the win rate `chance` is 95% sure to be ahead after n or more games.

    To be ahead is to have won more than 1 / `sides` of them. The probability of that dips whenever this share reaches a
    whole number, so the last dip decides. The result is infinity if more than `MOST_GAMES` are needed.
    """
    for longest in (1000, 2 * MOST_GAMES) if chance > 1 / sides else ():
        dips = np.flatnonzero(chances_to_lead(min(chance, 1 - 1e-12), sides, longest) < SURE)
        if (games := int(dips.max(initial=-1)) + 2) <= longest // 2:
            return games
    return math.inf


def games_to_lead(won: Estimate, sides: int) -> Estimate:
    """Estimates how many games a player with the win rate `won` needs in order to be ahead 19 times in 20.

    To be ahead is to have won more than 1 / `sides` of the games. The estimate is unknown if the low end of the win
    rate would need more than `MOST_GAMES`.
    """
    if (most := _enough(won.low, sides)) > MOST_GAMES:
        return UNKNOWN
    return estimate(_enough(won.value, sides), _enough(won.high, sides), most)
