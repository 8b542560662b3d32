"""How often each card and square with effects fires, how often it does nothing, and what it is worth to its player.

The worth comes from a sample of the moves in which it did something. Each is played on from the position that it led
to, and on the same deals from the position that the same move would have led to without that invention's effects.
"""

from dataclasses import dataclass

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import key_for, words
from simsorry.core.records import joined, side_won, taken
from simsorry.games.play_outs import play_out
from simsorry.kinds.board import BoardRules, Invention, options_without
from simsorry.kinds.registry import kind_of
from simsorry.stats.bursts import Bursts
from simsorry.stats.intervals import FIXED, UNKNOWN, Estimate, guarded, wilson
from simsorry.studies.probes import Shared, logged_moves

_SAMPLED = 8  # So many of an invention's moves in one game are played on, at most.
_PLAY_OUTS = 2  # Each of them is played on so many times with its effects, and as often without.
FIRED, ACTED, GAIN = range(3)  # These are the columns of what `firings` gives.


@dataclass(frozen=True)
class Firings:
    """What one invention does in play."""

    in_a_game: Estimate
    idle: Estimate  # In this share of its firings it does nothing.
    worth: Estimate  # One firing adds this to its player's chance of winning.
    judged_games: int  # The worth rests on this many games. In the others, no sampled move was played on to a winner.


def _random_numbers(seed: int, purpose: str, games: np.ndarray) -> np.ndarray:
    """Gives a random word for each logged move, which depends on nothing but that move."""
    move_in_game = words(key_for(seed, purpose), games["draws"], games["turns"])[0]
    return words(key_for(seed, purpose), games["deal"], move_in_game)[0]


def _sample_of(seed: int, runs: list[Moves]) -> Moves:
    """Keeps up to _SAMPLED moves of each game, picked at random, whatever the order in which they were logged."""
    game = np.concatenate([run[0] for run in runs])
    before, options = (joined([run[at] for run in runs]) for at in (1, 2))
    order = np.lexsort((_random_numbers(seed, "sample of firings", before), game))
    rank = np.arange(len(order)) - np.searchsorted(game[order], game[order])
    kept = order[rank < _SAMPLED]
    return game[kept], taken(before, kept), taken(options, kept)


def _mean_gains(shared: Shared, invention: Invention, sample: Moves, games: int) -> np.ndarray:
    """Gives, for each game, how much more often the mover wins with the effects of its sampled moves than without.

    It is NaN for a game in which no sampled move was played to a winner both ways.
    """
    (rules, strategy, seed, _), (game, before, options) = shared, sample
    deals = (_random_numbers(seed, "deals of firings", before)[:, None] + np.arange(_PLAY_OUTS)) & 0xFFFFFFFF
    winners = []
    for outcomes in (options, options_without(rules, invention, before, options)):
        starts = kind_of(rules).games_after(before, np.arange(len(before)), outcomes)
        winners.append(play_out(rules, strategy.player(rules), starts, deals, key_for(seed, "firings")))
    with_it, without = (side_won(rules, each, before["seat"][:, None]).astype(float) for each in winners)
    finished = (winners[0] >= 0) & (winners[1] >= 0)
    gains, counts = (np.bincount(game, each.sum(axis=1), games) for each in ((with_it - without) * finished, finished))
    return np.divide(gains, counts, out=np.full(games, np.nan), where=counts > 0)


def firings(shared: Shared, deals: range) -> np.ndarray:
    """Gives, by invention and game, the moves in which it FIRED, those in which it ACTED, and their mean GAIN."""
    rules: BoardRules = shared[0]
    found, samples = np.zeros((len(rules.inventions), len(deals), 3)), dict[int, Moves]()
    for game, before, options in logged_moves(shared, deals):
        for at, invention in enumerate(rules.inventions):
            by_source = options["aftermath"]["fired"] == invention.number
            acted = np.flatnonzero((by_source & (options["aftermath"]["acted"] > 0)).any(axis=1))
            found[at, :, FIRED] += np.bincount(game, by_source.any(axis=1), len(deals))
            found[at, :, ACTED] += np.bincount(game[acted], minlength=len(deals))
            if len(acted):
                new = game[acted], taken(before, acted), taken(options, acted)
                samples[at] = _sample_of(shared[2], [samples[at], new] if at in samples else [new])
    for at, sample in samples.items():
        gains = _mean_gains(shared, rules.inventions[at], sample, len(deals))
        found[at, :, GAIN] = np.where(found[at, :, ACTED] > 0, gains, 0)
    return found


def _ratio(tops: np.ndarray, bottoms: np.ndarray) -> tuple[float, float]:
    """Gives the ratio of two totals over independent games, and its variance."""
    value = tops.sum() / bottoms.sum()
    return float(value), float(((tops - value * bottoms) ** 2).sum() / bottoms.sum() ** 2)


def summed_up(by_game: np.ndarray, inventions: int) -> Firings:
    """Turns one invention's part of `firings` into estimates. The worths of all the `inventions` hold together."""
    fired, acted, gain = by_game.T
    bursts = Bursts(fired.sum(), fired @ fired, room=np.inf if fired.any() else 1)
    in_a_game = bursts.mean(len(fired), fired.var() / len(fired), len(fired))
    judged = ~np.isnan(gain)
    if acted.any() and not acted[judged].any():  # The firings that did nothing say nothing of those that did.
        judged[:] = False
    idle = wilson(*_ratio(fired - acted, fired), int((fired > 0).sum())) if fired.any() else UNKNOWN
    worth = UNKNOWN
    if seen := int((fired[judged] > 0).sum()):
        value, variance = _ratio((acted * gain)[judged], fired[judged])
        worth = guarded(value, variance, seen, 1, FIXED.shared_by(inventions)).clipped()
    return Firings(in_a_game, idle, worth, int(judged.sum()))
