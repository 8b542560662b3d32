"""The check of whether a GPU can play given strategies, and the count of games by which `--device auto` decides."""

from collections.abc import Iterable

from simsorry.core.ruleset import Ruleset
from simsorry.core.workers import Workers
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy


def runs_on_gpu(rules: Ruleset, strategies: Iterable[Strategy]) -> bool:
    return kind_of(rules).runs_on_gpu([strategy.player(rules) for strategy in strategies])


def expect_games(workers: Workers, games: int, rules: Ruleset, strategies: Iterable[Strategy]) -> None:
    """Adds `games` to the count of coming games that a GPU could play, if it can play these rules and strategies.

    `--device auto` switches to a GPU once that count is high enough for the number of workers.
    """
    if workers.device.wanted == "auto" and runs_on_gpu(rules, strategies):
        workers.device.games_for_each_core += games / workers.count
