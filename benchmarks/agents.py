"""Stepping games from Python, learning through that, and reviewing a game."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import simsorry
from benchmarks.strength import alone
from benchmarks.tools import Row, alternate, at_least, at_most, c_rate, new_folder, one_core, stopwatch, within
from simsorry.strategies.catalogue import SHIPPED

GAMES = 4096


def _decisions_a_second(**more: Any) -> float:
    """Over whole games, so that the last steps, in which few are left, count too."""
    env, decisions = simsorry.Env(games=GAMES, **more), []

    def play() -> None:
        options = env.reset()
        while not env.done.all():
            decisions.append(GAMES - env.done.sum())
            options = env.step(np.zeros(len(options)))

    seconds = stopwatch(play)
    return float(sum(decisions) / seconds)


def _stepping() -> Iterator[Row]:
    tables: dict[str, dict[str, Any]] = {
        "every seat the caller's": {},
        "against one `expert`": {"settings": {"players": 2}, "opponents": {1: "expert"}},
        "against three": {"opponents": dict.fromkeys((1, 2, 3), "expert")},
        "Express": {"rules": "express"},
    }
    with one_core():
        for at, (label, more) in enumerate(tables.items()):
            _decisions_a_second(**more)
            _, ours, baseline = alternate(partial(_decisions_a_second, **more), partial(c_rate, games=10_000), rounds=5)
            measure, beside = f"`Env`, {label}: decisions a second", f" (C baseline {baseline:,.0f})"
            yield Row(measure, f"{ours:,.0f}") if at else at_least(measure, ours, 1_000_000, "{:,.0f}", beside)


def _learning() -> Iterator[Row]:
    example = SHIPPED / "learner.py"
    with contextlib.chdir(new_folder()):
        yield within("the example's learning", stopwatch(lambda: subprocess.run([sys.executable, example])), 300)
        found, text = alone(str(example), "greedy", 100_000, settings={"players": 2})
    yield Row("it then wins against `greedy`", text, "above 50%", found["low"] > 0.5)


def _reviewing() -> Iterator[Row]:
    """`random` departs from the judge most often, and the longest game has the most moves to weigh."""
    run, seconds, margins = simsorry.simulate(["random", "casual"], games=20, out=new_folder()), [], []

    def review(game: int) -> None:
        seats = simsorry.replay(run, game, review=True).to_dict()["review"]["seats"]
        margins.extend((seat["mistakes"]["high"] - seat["mistakes"]["low"]) * 50 for seat in seats)

    for game in (0, 1, 2, 3, int(run.to_pandas()["turns"].idxmax())):
        seconds.append(stopwatch(partial(review, game)))
    yield within("the slowest of five reviews of `random` against `casual`", max(seconds), 30)
    yield at_most("their widest margin for a player's mistakes, in points", max(margins), 3, "{:.1f}")


def agents() -> Iterator[Row]:
    yield from _stepping()
    yield from _learning()
    yield from _reviewing()
