"""Do the intervals cover, and are verdicts false no more often than they say? Seeds 1 to 2,000."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import simsorry
from benchmarks.rare_counts import rare_counts
from benchmarks.tools import SHORT, Row, at_least
from simsorry.core.cores import usable_cores
from simsorry.core.workers import Workers
from simsorry.experiments import saved_runs
from simsorry.experiments.lab import Lab
from simsorry.experiments.saved_runs import read_extent
from simsorry.games.matches import Match
from simsorry.rules.loading import load_rules
from simsorry.runs.request import Request
from simsorry.strategies.base import Strategy
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study
from simsorry.wording.json_forms import effect_json, plain

SEEDS = range(1, 2001)
FEWER_SEEDS = range(1, 1001)
TRUTH_GAMES = 40_000_000
TRUTH_FACTOR = 1000  # For slower games, the truth has this many times the games of one estimate.
PAIR, FIVE = ["greedy", "random"], ["expert", "greedy", "runner", "cautious", "random"]
FOUR_SHORT = {"players": 4, "pawns": 2}

Result = dict[str, Any]
Measure = Callable[[int, int, Workers], Result]  # Of a seed and a number of games.
Path = tuple[Any, ...]


def _run(request: Request, precision: str | None = None) -> Measure:
    """With a precision the parts are made tiny, so that the run looks at its intervals many times."""
    plan = request.plan()

    def measure(seed: int, games: int, workers: Workers) -> Result:
        seeded = dataclasses.replace(plan, seed=seed, stored_part_deals=400 if precision else None)
        return simsorry.Result(saved_runs.play_unsaved(seeded, read_extent(games, precision), workers)).to_dict()

    return measure


def _study(settings: dict[str, Any]) -> Measure:
    rules = load_rules("classic", **settings)

    def measure(seed: int, games: int, workers: Workers) -> Result:
        study = Study(Lab(workers, seed), rules, games, Cast())
        study.pilot = Study(Lab(workers), rules, games, Cast()).pilot  # One half time and one range of draws for all.
        effects = {"gaps": study.among_equals().seat_gaps, "worths": study.card_worths()}
        found = {name: list(map(effect_json, each)) for name, each in effects.items()}
        return plain(found | {"skill": study.alone("greedy", "random", games).skill})

    return measure


def _on_seeds(measure: Measure, games: int, seeds: Sequence[int]) -> list[Result]:
    return list(Workers(usable_cores()).map(lambda _, seed: measure(seed, games, Workers(1)), None, seeds))


def _at(data: Any, path: Path) -> list[dict[str, float]]:
    """In a list, a word picks the entry of that name, and `...` takes all of a family."""
    if not path:
        return [data]
    step, rest = path[0], path[1:]
    if step is ...:
        return [found for entry in sorted(data, key=lambda entry: entry["label"]) for found in _at(entry, rest)]
    if isinstance(data, list) and isinstance(step, str):
        return _at(next(entry for entry in data if entry["name"] == step), rest)
    return _at(data[step], rest)


def _holds(found: dict[str, float], value: float) -> bool:
    return found["low"] is not None and found["low"] <= value <= found["high"]


def _covered(results: list[Result], truth: Result, path: Path) -> float:
    """A result that gives no estimate counts as a miss."""
    values = [found["value"] for found in _at(truth, path)]
    return sum(
        all(_holds(found, value) for found, value in zip(_at(result, path), values, strict=True)) for result in results
    ) / len(results)


def _two_seats() -> Iterator[Row]:
    checks = {
        "run": {"a seat's win rate": ("seats", 0, "win_rate"), "the mean length": ("turns",)},
        "compare": {
            "a difference of two strategies": ("pairs", 0, "difference"),
            "a rating": ("strategies", 0, "rating"),
        },
    }
    for kind, paths in checks.items():
        request = Request(kind, PAIR, settings=SHORT)
        truth, fixed = _run(request)(0, TRUTH_GAMES, Workers(usable_cores())), _on_seeds(_run(request), 4000, SEEDS)
        for label, path in paths.items():
            share = _covered(fixed, truth, path)
            yield Row(f"coverage of {label}, 4,000 games", f"{share:.1%}", "93% to 97%", 0.93 <= share <= 0.97)
        label, path = next(iter(paths.items()))
        share = _covered(_on_seeds(_run(request, "2.5%"), 10**6, SEEDS), truth, path)
        yield Row(f"coverage of {label}, `--precision 2.5%`", f"{share:.1%}", "at least 95%", share >= 0.95)


def _false_verdicts() -> Iterator[Row]:
    limit = 0.05 + 2 * math.sqrt(0.05 * 0.95 / len(SEEDS))
    for count in (2, 4):
        copies = [Strategy(f"random {stream}", "", stream=stream) for stream in range(1, count + 1)]
        results = _on_seeds(_run(Request("compare", copies, settings={"pawns": 2})), 2400, SEEDS)
        false = sum(any(found["shown"] for found in result["pairs"]) for result in results) / len(results)
        target = "at most 5%, within sampling error"
        yield Row(f"false verdicts among {count} copies of `random`", f"{false:.1%}", target, false <= limit)


def _of(name: str) -> dict[str, Path]:
    return {f"`{name}`'s win rate": ("strategies", name, "win_rate"), "its rating": ("strategies", name, "rating")}


def _harder_cases() -> Iterator[tuple[str, Measure, int, dict[str, Path]]]:
    three, first_seat = ["expert", "greedy", "random"], {"the first seat's win rate": ("seats", 0, "win_rate")}
    yield (
        "three seats",
        _run(Request("compare", three, settings={"players": 3, "pawns": 2})),
        1200,
        _of("random") | first_seat,
    )
    yield (
        "four seats, five strategies",
        _run(Request("compare", FIVE, settings={"players": 4})),
        4000,
        _of("random") | first_seat,
    )
    yield "four seats, three deals", _run(Request("compare", FIVE[:4], settings=FOUR_SHORT)), 72, _of("runner")
    yield "a rare winner", _run(Request("compare", ["expert", "greedy"], "rivals", {"pawns": 2})), 600, _of("greedy")
    yield "teams", _run(Request("compare", three, "partnership", {"pawns": 2})), 1200, _of("random")
    rounds = {"the rounds of a match": ("match", "mean_rounds")}
    yield (
        "matches",
        _run(Request("compare", PAIR, settings={"pawns": 2}, match=Match(to_score=3))),
        400,
        _of("random") | rounds,
    )
    share = {"the unfinished share": ("unfinished_share",)}
    yield "unfinished games", _run(Request("compare", three, settings={"max_turns": 110})), 1800, _of("expert") | share
    findings = {
        "skill": ("skill",),
        "all seat gaps together": ("gaps", ..., "difference"),
        "all cards' worths together": ("worths", ..., "difference"),
    }
    yield "unfinished games, four seats", _study({"pawns": 2, "max_turns": 90}), 1000, findings


def coverage() -> Iterator[Row]:
    yield from _two_seats()
    yield from _false_verdicts()
    for case, measure, games, paths in _harder_cases():
        truth = measure(0, games * TRUTH_FACTOR, Workers(usable_cores()))
        results = _on_seeds(measure, games, FEWER_SEEDS)
        for label, path in paths.items():
            true = f" (truth {_at(truth, path)[0]['value']:.1%})" * (path[-1] in ("win_rate", "unfinished_share"))
            yield at_least(f"{case}, {games:,} played: {label}{true}", _covered(results, truth, path), 0.93, "{:.1%}")
    yield from rare_counts()
