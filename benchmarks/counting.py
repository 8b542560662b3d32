"""`count`: its speed beside `run`, its memory, and how often its intervals cover."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import simsorry
from benchmarks.tools import SHORT, Row, alternate, at_least, at_most, one_core, rate, stopwatch, timed

SEEDS, GAMES, TRUTH_GAMES = 2000, 2000, 8_000_000
ESTIMATES = ("games_with", "per_game", "share", "mover_wins")
THREE_COLUMNS = {
    "`card`, `action`, `could_forward`": {"where": "action = 'split' and not could_forward", "given": "card = '7'"},
    "`turn`, `lead`, `mover_wins`": {"where": "turn > 100 and lead < -40 and mover_wins"},
    "`bumped`, `rank`, by `card`": {"where": "bumped > 0", "given": "rank > 1", "by": "card"},
}
CASES: dict[str, dict[str, Any]] = {
    "slides with a 4": {"where": "slid", "given": "card = 4", "settings": SHORT},
    "far behind, in two seatings": {
        "where": "lead < -50",
        "strategy": ["greedy", "random"],
        "rotate": True,
        "settings": SHORT,
    },
}


def _rate(asked: dict[str, str], threads: int, games: int = 65_536) -> float:
    return games / stopwatch(partial(simsorry.count, **asked, games=games, threads=threads))


def _coverage(label: str, asked: dict[str, Any]) -> Iterator[Row]:
    truth = simsorry.count(**asked, games=TRUTH_GAMES, seed=0).to_dict()
    runs = [simsorry.count(**asked, games=GAMES, seed=seed, threads=1).to_dict() for seed in range(1, SEEDS + 1)]
    for key in ESTIMATES:
        share = sum(run[key]["low"] <= truth[key]["value"] <= run[key]["high"] for run in runs) / SEEDS
        yield Row(f"coverage of `{key}`: {label}", f"{share:.1%}", "93% to 97%", 0.93 <= share <= 0.97)


def count() -> Iterator[Row]:
    for label, asked in THREE_COLUMNS.items():
        _rate(asked, 1, 100)
        with one_core():
            ratio, ours, _ = alternate(partial(_rate, asked, 1), rate, rounds=5)
        yield at_least(f"{label}, against `run` on one core", ratio, 0.1, "{:.1%}", f" ({ours:,.0f} games a second)")
    ratio, ours, _ = alternate(partial(_rate, asked, 2, 131_072), partial(rate, games=524_288, threads=2), rounds=5)
    yield at_least(
        "the last on two threads, against `run` on two", ratio, 0.1, "{:.1%}", f" ({ours:,.0f} games a second)"
    )
    small, large = (timed("count", "bumped > 0 and rank > 1", "--by", "card", "--games", n)[1] for n in ("500k", "5M"))
    yield at_most("peak memory at 5M games", large, 500, "{:.0f} MB")
    yield at_most("its difference from the peak at 500k games", abs(large / small - 1), 0.1, "{:.0%}")
    for label, asked in CASES.items():
        yield from _coverage(label, asked)
