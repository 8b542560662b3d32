"""What the players do when they have the choice, in four-player classic."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.strength import SEED
from benchmarks.tools import Row
from simsorry.core.luck import key_for
from simsorry.core.players import Decisions, Player
from simsorry.games.plugin_view import view_of
from simsorry.games.whole_games import play_games
from simsorry.rules.loading import load_rules
from simsorry.stats.intervals import wilson
from simsorry.strategies.catalogue import load_strategy
from simsorry.wording.numbers import shown_as

GAMES = 4000


def _more(options: Any, test: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    return test(options.own).sum(axis=1) > test(options.own_before).sum(axis=1)


def _hits_leader(options: Any) -> np.ndarray:
    before, after = (steps.reshape(len(options), 3, 4).sum(axis=2) for steps in (options.others_before, options.others))
    return ((after > before) & (before == before.min(axis=1, keepdims=True))).any(axis=1)


HABITS: dict[str, Callable[[Any], np.ndarray]] = {
    "starts a pawn with a 1 or a 2": lambda o: o.action == "start",
    "brings a pawn into the Safety Zone or Home": lambda o: _more(o, lambda steps: steps <= 5),
    "takes a pawn Home": lambda o: _more(o, lambda steps: steps == 0),
    "bumps an opponent": lambda o: o.bumped > 0,
    "aims a Sorry! at the leader": lambda o: (o.action == "sorry") & _hits_leader(o),
    "plays a 10 as back 1": lambda o: (o.card == "10") & (o.action == "back"),
    "leaves a pawn on its entry or the square after": lambda o: (
        (
            ((o.own == 63) | (o.own == 64)).sum(axis=1)
            >= np.maximum(((o.own_before == 63) | (o.own_before == 64)).sum(axis=1), 1)
        )
        & (o.action == "forward")
    ),
    "splits a 7": lambda o: o.action == "split",
    "swaps with an 11": lambda o: o.action == "swap",
}


def _counts(name: str) -> np.ndarray:
    """By habit and game: the choices in which some options had the habit and some not, and how many it took."""
    rules = load_rules()
    strategy, counts = load_strategy(name, rules), np.zeros((len(HABITS), 2, GAMES))

    def ask(decisions: Decisions) -> np.ndarray:
        scores, options = strategy.scores(decisions), view_of(decisions)
        best = decisions.highest(scores)
        for habit, test in zip(counts, HABITS.values(), strict=True):
            has, liked, both = (
                np.bincount(decisions.owners, mask) for mask in (test(options), best, test(options) & best)
            )
            is_open = (has > 0) & (has < decisions.counts)
            habit[:, decisions.index] += is_open, is_open * both / liked
        return scores

    play_games(rules, [Player(strategy.player(rules).weights, ask)] * 4, np.arange(GAMES), key_for(SEED, "play"))
    return counts


def habits() -> Iterator[Row]:
    """Each row: greedy, expert and champion."""
    for label, *players in zip(HABITS, *map(_counts, ("greedy", "expert", "champion")), strict=True):
        shares = []
        for chances, taken in players:
            share = taken.sum() / chances.sum()
            shares.append(
                shown_as(wilson(share, ((taken - share * chances) ** 2).sum() / chances.sum() ** 2, GAMES), "share")
            )
        yield Row(label, " | ".join(shares[:2]), shares[2])
