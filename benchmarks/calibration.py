"""Do the intervals cover, and are verdicts false no more often than they say? Seeds 1 to 2,000."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any

from benchmarks.tools import SHORT, Row
from simsorry.analysis import recorded
from simsorry.analysis.planning import Request, read_extent
from simsorry.runs.workers import Workers
from simsorry.strategies.base import Strategy

SEEDS = range(1, 2001)
TRUTH_GAMES = 40_000_000


def _results(request: Request, games: int, precision: str | None = None, seeds: Any = SEEDS) -> list[dict[str, Any]]:
    """With a precision the parts are made tiny, so that the run looks at its intervals many times."""
    plan, extent = request.plan(), read_extent(games, precision)
    plans = [dataclasses.replace(plan, seed=seed, stored_part_deals=400 if precision else None) for seed in seeds]
    return [recorded.play(each, extent, Workers(1 if len(plans) > 1 else 2), None) for each in plans]


def _covered(results: list[dict[str, Any]], truth: dict[str, Any], *path: Any) -> float:
    def at(data: Any) -> Any:
        for step in path:
            data = data[step]
        return data

    return sum(at(result)["low"] <= at(truth)["value"] <= at(result)["high"] for result in results) / len(results)


def coverage() -> Iterator[Row]:
    pair = ["greedy", "random"]
    checks = [
        (
            Request("run", pair, settings=SHORT),
            {"a seat's win rate": ("seats", 0, "win_rate"), "the mean length": ("turns",)},
        ),
        (
            Request("compare", pair, settings=SHORT),
            {"a difference of two strategies": ("pairs", 0, "difference"), "a rating": ("strategies", 0, "rating")},
        ),
    ]
    for request, paths in checks:
        [truth], fixed = _results(request, TRUTH_GAMES, seeds=[0]), _results(request, 4000)
        for label, path in paths.items():
            share = _covered(fixed, truth, *path)
            yield Row(f"coverage of {label}, 4,000 games", f"{share:.1%}", "93% to 97%", 0.93 <= share <= 0.97)
        label, path = next(iter(paths.items()))
        share = _covered(_results(request, 10**6, "2.5%"), truth, *path)
        yield Row(f"coverage of {label}, `--precision 2.5%`", f"{share:.1%}", "at least 95%", share >= 0.95)
    limit = 0.05 + 2 * math.sqrt(0.05 * 0.95 / len(SEEDS))
    for count in (2, 4):
        copies = [Strategy(f"random {stream}", "", stream=stream) for stream in range(1, count + 1)]
        results = _results(Request("compare", copies, settings={"pawns": 2}), 2400)
        false = sum(any(found["shown"] for found in result["pairs"]) for result in results) / len(results)
        yield Row(
            f"false verdicts among {count} copies of `random`",
            f"{false:.1%}",
            "at most 5%, within sampling error",
            false <= limit,
        )
