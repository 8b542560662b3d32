"""Kills runs at random moments, reads what is left, and finishes them."""

import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pandas

from benchmarks.tools import COMMAND, Row, new_folder, stopwatch
from benchmarks.worker_kills import worker_kills

KILLS = 50


def _command(folder: Path, games: int = 1_000_000) -> list[str]:
    return [*COMMAND, "run", "--players", "2", "--pawns", "1", "--games", str(games), "--out", str(folder)]


def _finish(folder: Path, games: int = 1_000_000) -> None:
    subprocess.run(_command(folder, games), check=True, capture_output=True)


def _readable(folder: Path) -> bool:
    if not list(folder.glob("games/*")):
        return True
    rows = pandas.read_parquet(folder / "games")
    [(count,)] = duckdb.sql(f"select count(*) from '{folder}/games/*.parquet'").fetchall()
    return rows["game"].is_unique and count == len(rows)


def _client_kills() -> Iterator[Row]:
    whole, chance = new_folder(), random.Random(0)
    _finish(new_folder(), 1)
    start, total = stopwatch(lambda: _finish(new_folder(), 1)), stopwatch(lambda: _finish(whole))
    expected, readable, intact, midway = pandas.read_parquet(whole / "games"), 0, 0, 0
    for trial in range(KILLS):
        folder = new_folder()
        if trial % 3 == 0:  # So that some kills meet a short last part that is being replaced.
            _finish(folder, 100_000)
        process = subprocess.Popen(_command(folder), stdout=subprocess.DEVNULL)
        time.sleep(chance.uniform(0.6 * start, 0.85 * total))
        process.kill()
        midway += process.wait() != 0
        readable += _readable(folder)
        _finish(folder)
        intact += pandas.read_parquet(folder / "games").equals(expected)
    yield Row("runs that were still going when killed", f"{midway} of {KILLS}")
    yield Row("folders that pandas and DuckDB read at once", f"{readable} of {KILLS}", "all", readable == KILLS)
    yield Row("finished with no game lost, doubled or changed", f"{intact} of {KILLS}", "all", intact == KILLS)


def kills() -> Iterator[Row]:
    yield from _client_kills()
    yield from worker_kills()
