"""The working tree against the last release, and against itself with numba's public calls alone."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tools import COMMAND, Row, at_least, new_folder, one_core, timed, within

RELEASE = "418d954"
PAIRS = 21
ROOT = Path(__file__).parents[1]


def _installed(commit: str) -> Path:
    source, target = new_folder(), new_folder()
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source]
    subprocess.run(install, check=True, capture_output=True)
    return target


def _run(env: dict[str, str], games: str = "512k") -> tuple[float, float]:
    """Games a second on one thread with Parquet written, and the seconds of the whole command."""
    command, began = [*COMMAND, "run", "--games", games, "--threads", "1", "--json"], time.perf_counter()
    done = subprocess.run(command, env=os.environ | env, cwd=new_folder(), check=True, capture_output=True)
    return json.loads(done.stdout)["games_per_second"], time.perf_counter() - began


def _paired(ours: dict[str, str], theirs: dict[str, str], pairs: int) -> tuple[float, str]:
    """The median ratio of speeds. Each goes first in every other pair."""
    _run(ours, "1"), _run(theirs, "1")
    with one_core():
        rates = [[_run(env)[0] for env in (ours, theirs)[::way]][::way] for way in ([1, -1] * pairs)[:pairs]]
    own, other = (statistics.median(side) for side in zip(*rates, strict=True))
    return statistics.median(a / b for a, b in rates), f" ({own:,.0f} against {other:,.0f} games a second)"


def against_release() -> Iterator[Row]:
    tree, public = {"PYTHONPATH": str(ROOT)}, {"PYTHONPATH": str(ROOT), "SIMSORRY_PUBLIC_NUMBA": "1"}
    ratio, rates = _paired(tree, {"PYTHONPATH": str(_installed(RELEASE))}, PAIRS)
    yield at_least(f"`run` against release {RELEASE}, {PAIRS} pairs", ratio, 0.97, "{:.1%}", rates)
    yield within("a cold start", timed("run", "--games", 1000, cache_in=new_folder())[0], 20)
    ratio, rates = _paired(public, tree, 7)
    yield Row("with numba's public calls alone: `run`, 7 pairs", f"{ratio:.0%}{rates}")
    cold = public | {"SIMSORRY_CACHE": str(new_folder())}
    yield Row("its cold start, and its warm one", ", ".join(f"{_run(cold, '1000')[1]:.1f} s" for _ in range(2)))
