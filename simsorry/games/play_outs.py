"""Plays games on from given positions. Advice, reviews and the rollout search all judge a position in this way."""

from functools import partial

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Player
from simsorry.core.records import taken, winners
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.registry import kind_of

Deals = range | np.ndarray  # A range gives every start the same deals, and an array has a row of deals for each start.

_GAMES_AT_ONCE = 1 << 17


def _by_start(starts: np.ndarray, deals: Deals) -> np.ndarray:
    return np.tile(np.array(deals), (len(starts), 1)) if isinstance(deals, range) else deals


def games_from(starts: np.ndarray, deals: Deals) -> np.ndarray:
    """Gives new games that begin from saved positions: a copy of each record in `starts` for each of its deals.

    A deal is the number that decides a game's luck.
    """
    deals = _by_start(starts, deals)
    games = taken(starts, np.repeat(np.arange(len(starts)), deals.shape[1]))
    games["deal"], games["draws"] = deals.reshape(-1), 0
    return games


def play_out(
    rules: Ruleset, player: Player, starts: np.ndarray, deals: Deals, key: Key, on_cpu: bool = False
) -> np.ndarray:
    """Plays each game record in `starts` to its end once for each deal, and gives the winning seats by record and deal.

    `player` sits in every seat. `on_cpu` keeps the games off the GPU. A search sets it, since it must wait for each
    small batch before it can make the next.
    """
    kind, players = kind_of(rules), [player] * rules.players
    deals, found = _by_start(starts, deals), []
    at_once = max(min(_GAMES_AT_ONCE, kind.most_in_a_batch) // deals.shape[1], 1)
    for first in range(0, len(starts), at_once):
        new_games = partial(games_from, starts[first : first + at_once], deals[first : first + at_once])
        games = kind.batch(players, new_games(), key).play() if on_cpu else kind.start(players, new_games, key)().games
        found.append(winners(games))
    return np.concatenate(found).reshape(deals.shape)
