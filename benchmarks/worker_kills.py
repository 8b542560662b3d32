"""Kills the workers of a cluster in the middle of a run, and times how long the run stands still."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.tools import COMMAND, Row, at_most, new_folder

KILLS, KILLS_A_RUN, LIMIT_SECONDS = 200, 20, 15
GIVE_UP_SECONDS = 200
# Many small parts keep results on their way all the time, which is when a kill can do harm.
SWEEP = ["sweep", "--players", "2", "--pawns", "1", "--vary", "max_turns=1001..4000", "--games", "20k"]
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def _dask(role: str, *arguments: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *_LOOPBACK]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


def _seconds_until(condition: Callable[[], object]) -> float:
    began = time.monotonic()
    while not condition() and time.monotonic() < began + GIVE_UP_SECONDS:
        time.sleep(0.02)
    return time.monotonic() - began


def _parts(folder: Path) -> int:
    return sum(1 for _ in folder.glob("games/*"))


def _killed_run(folder: Path, chance: random.Random) -> list[float]:
    """The cost of a kill is the wait until more parts have arrived than were in flight when it struck."""
    file, costs = new_folder() / "scheduler.json", []
    processes = [_dask("scheduler", "--port", "0", "--scheduler-file", str(file))]
    try:
        _seconds_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
        run = subprocess.Popen([*COMMAND, *SWEEP, "--cluster", address, "--out", folder], stdout=subprocess.DEVNULL)
        processes += [run, _dask(*worker), _dask(*worker)]
        _seconds_until(lambda: _parts(folder))
        while len(costs) < KILLS_A_RUN:
            time.sleep(chance.uniform(2, 3))  # The newest worker joins and sets to work.
            enough = _parts(folder) + 8
            if run.poll() is not None:
                break
            processes[-2].kill()
            processes.append(_dask(*worker))
            costs.append(_seconds_until(lambda enough=enough: _parts(folder) >= enough or run.poll() == 0))
        return costs
    finally:
        for process in processes:
            process.kill()
            process.wait()


def _differs(folder: Path, whole: Path) -> bool:
    return any(part.read_bytes() != (whole / "games" / part.name).read_bytes() for part in folder.glob("games/*"))


def worker_kills() -> Iterator[Row]:
    whole, chance, costs, runs, intact = new_folder(), random.Random(0), list[float](), 0, 0
    subprocess.run([*COMMAND, *SWEEP, "--out", whole], check=True, stdout=subprocess.DEVNULL)
    while len(costs) < KILLS:
        folder = new_folder()
        costs += _killed_run(folder, chance)
        runs, intact = runs + 1, intact + (not _differs(folder, whole))
    usual = f" (median {statistics.median(costs):.1f} s)"
    yield at_most(f"the longest stall in {len(costs)} kills of a worker", max(costs), LIMIT_SECONDS, "{:.1f} s", usual)
    yield Row(
        "runs under those kills whose parts equal those played on threads", f"{intact} of {runs}", "all", intact == runs
    )
