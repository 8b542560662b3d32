"""The test of whether a GPU can play some strategies, and the count of games by which `auto` takes one."""

from collections.abc import Iterable

from simsorry.core.ruleset import Ruleset
from simsorry.core.workers import Workers
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy


def runs_on_gpu(rules: Ruleset, strategies: Iterable[Strategy]) -> bool:
    return kind_of(rules).runs_on_gpu([strategy.player(rules) for strategy in strategies])


def expect_games(workers: Workers, games: int, rules: Ruleset, strategies: Iterable[Strategy]) -> None:
    """Notes games that are about to be played. `--device auto` takes a GPU once enough of them could run on it."""
    if workers.device.wanted == "auto" and runs_on_gpu(rules, strategies):
        workers.device.games_for_each_core += games / workers.count
