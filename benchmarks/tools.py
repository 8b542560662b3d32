"""The C baseline, alternating runs, and rows of figures."""

import atexit
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import simsorry

NOMINAL_RATE = 40_000  # Targets in seconds hold while the C baseline plays this many greedy games a second.
COMMAND = [sys.executable, "-m", "simsorry"]
SHORT = {"players": 2, "pawns": 1}


@dataclass
class Row:
    measure: str
    figure: str
    target: str = ""
    met: bool = True


def at_least(measure: str, value: float, target: float, form: str, more: str = "") -> Row:
    return Row(measure, form.format(value) + more, f"at least {form.format(target)}", value >= target)


def at_most(measure: str, value: float, target: float, form: str, more: str = "") -> Row:
    return Row(measure, form.format(value) + more, f"at most {form.format(target)}", value <= target)


@cache
def _scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="simsorry-benchmarks-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=_scratch()))


@cache
def _baseline() -> Path:
    source, program = Path(__file__).with_name("classic.c"), _scratch() / "classic"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
    return program


def c_rate(strategy: str = "greedy", processes: int = 1, games: int = 50_000) -> float:
    command = [_baseline(), str(games), "4", "0", *[strategy] * 4]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]
    return sum(json.loads(process.communicate()[0])["games_per_second"] for process in running)


def rate(strategies: Any = "greedy", games: int = 262_144, threads: int | None = 1, **more: Any) -> float:
    """Games a second, with Parquet written."""
    result = simsorry.simulate(strategies, games=games, threads=threads, out=new_folder(), **more)
    return result.to_dict()["games_per_second"]


def alternate(ours: Callable[[], float], theirs: Callable[[], float], rounds: int = 7) -> tuple[float, float, float]:
    """The medians of the ratio and of each rate. Each of our runs is set against its two neighbours."""
    others, own = [theirs()], []
    for _ in range(rounds):
        own.append(ours())
        others.append(theirs())
    ratios = [2 * mine / (before + after) for mine, before, after in zip(own, others, others[1:], strict=False)]
    return statistics.median(ratios), statistics.median(own), statistics.median(others)


@contextmanager
def one_core() -> Iterator[None]:
    """So that writing and summing cannot hide on a second core."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


# A child inherits its parent's peak memory, so a small parent stands between this process and the command.
_MEASURE = """import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def timed(*arguments: Any, cache_in: Path | None = None) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command."""
    env = os.environ | ({"SIMSORRY_CACHE": str(cache_in)} if cache_in else {})
    command = [sys.executable, "-c", _MEASURE, *COMMAND, *map(str, arguments)]
    seconds, peak = subprocess.run(command, env=env, cwd=new_folder(), capture_output=True, check=True).stdout.split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def within(measure: str, seconds: float, target: float) -> Row:
    """Judges a time as it would be with the C baseline at its nominal rate."""
    scaled = seconds * c_rate(games=20_000) / NOMINAL_RATE
    return Row(measure, f"{seconds:.2f} s ({scaled:.2f} s scaled)", f"at most {target:g} s", scaled <= target)


def stopwatch(work: Callable[[], Any]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
