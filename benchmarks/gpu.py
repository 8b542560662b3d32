"""The GPU against all cores of the same machine and against plain CUDA, and what a GPU leaves for the cores to do."""

import json
import logging
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import simsorry
from benchmarks.tools import Row, alternate, at_least, at_most, new_folder, rate, stopwatch
from simsorry.core.cores import usable_cores
from simsorry.core.devices import Device
from simsorry.core.game_kind import Ended
from simsorry.core.players import Player
from simsorry.core.workers import Workers
from simsorry.games.whole_games import play_games
from simsorry.kinds.board.game import BoardGame
from simsorry.kinds.board.gpu.finding import find_hardware, why_no_gpu
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules
from simsorry.runs.plan import PART_GAMES
from simsorry.strategies import fitting
from simsorry.strategies.catalogue import load_strategy

GOAL = 17e6  # Games a second: a billion in a minute.
GPU_GAMES, CPU_GAMES = 320 * PART_GAMES, 80 * PART_GAMES


@cache
def _baseline() -> Path:
    program = new_folder() / "classic"
    subprocess.run(["nvcc", "-O3", "-arch=native", Path(__file__).with_name("classic.cu"), "-o", program], check=True)
    return program


def _cuda_rate() -> float:
    printed = subprocess.run([_baseline(), str(GPU_GAMES), "greedy"], check=True, capture_output=True).stdout
    return json.loads(printed)["games_per_second"]


def _run_on_gpu(strategy: str, **more: Any) -> dict[str, Any]:
    """A figure for a run that the CPU finished would be no figure for the GPU."""
    result = simsorry.simulate(strategy, device="gpu", **more).to_dict()
    assert result["device"].startswith("gpu"), "the GPU failed"
    return result


def _gpu_rate(**more: Any) -> float:
    folder = new_folder()
    found = _run_on_gpu("greedy", games=GPU_GAMES, out=folder, **more)["games_per_second"]
    shutil.rmtree(folder)
    return found


def _same_files(strategy: str, **more: Any) -> bool:
    ours, theirs = new_folder(), new_folder()
    _run_on_gpu(strategy, out=ours, **more)
    simsorry.simulate(strategy, device="cpu", out=theirs, **more)
    is_same = all(part.read_bytes() == (ours / "games" / part.name).read_bytes() for part in theirs.glob("games/*"))
    shutil.rmtree(ours), shutil.rmtree(theirs)
    return is_same


def _fit_seconds(device: str) -> float:
    rules = load_rules("classic", deck="sorry=6")
    with mock.patch.object(fitting, "cache_folder", partial(Path, new_folder())):
        return stopwatch(
            partial(load_strategy, "fitted", rules, fitting.Fitter(Workers(usable_cores(), Device(device))))
        )


def speed() -> Iterator[Row]:
    if reason := why_no_gpu():
        yield Row("a GPU", reason)
        return
    logging.basicConfig()
    yield Row("the GPU", f"{find_hardware().name}, beside {usable_cores()} cores")
    _run_on_gpu("greedy", games=1, save=False)
    ratio, ours, cores = alternate(_gpu_rate, partial(rate, games=CPU_GAMES, threads=None, device="cpu"), rounds=3)
    yield at_least("`greedy`, against all cores", ratio, 4, "{:.2f}x", f" ({ours:,.0f} against {cores:,.0f} a second)")
    yield at_least("millions of games a second", ours / 1e6, GOAL / 1e6, "{:.1f}")
    if shutil.which("nvcc"):
        ratio, _, plain = alternate(_gpu_rate, _cuda_rate, rounds=3)
        yield at_least("`greedy`, against the CUDA baseline", ratio, 1, "{:.2f}x", f" ({plain:,.0f} a second)")
    yield Row("millions of games a second with `--detail`", f"{_gpu_rate(detail=True) / 1e6:.1f}")
    ratio, ours, cores = alternate(partial(_fit_seconds, "gpu"), partial(_fit_seconds, "cpu"), rounds=3)
    yield at_most("a fit's time, against all cores", ratio, 1 / 3, "{:.0%}", f" ({ours:.1f} against {cores:.1f} s)")


def rows() -> Iterator[Row]:
    if reason := why_no_gpu():
        yield Row("a GPU", reason)
        return
    jobs = [("greedy", "classic", "100M"), *(("expert", edition, "1M") for edition in editions_of("board"))]
    for strategy, edition, games in jobs:
        is_same = _same_files(strategy, rules=edition, games=games)
        yield Row(
            f"{games} games of `{strategy}` in {edition}", "the same" if is_same else "differ", "the same", is_same
        )


def host_side() -> Iterator[Row]:
    """Times a run whose games cost nothing to play: each part gets a copy of one part's finished records.

    That leaves what the cores must do beside a GPU. It needs no GPU.
    """
    rules, kept, start = load_rules("classic"), [], BoardGame.start

    def keeping(*arguments: Any) -> Any:
        kept.append(start(*arguments)())
        return lambda: kept[0]

    def copying(kind: BoardGame, players: Any, new_games: Any, key: Any) -> Any:
        games = new_games()
        np.copyto(games.view(np.uint8), kept[0].games[: len(games)].view(np.uint8))
        return lambda: Ended(games)

    with mock.patch.object(BoardGame, "start", keeping):
        play_games(rules, [Player()] * rules.players, np.arange(PART_GAMES), (0, 0))
    with mock.patch.object(BoardGame, "start", copying):
        one, every = (partial(rate, games=CPU_GAMES, threads=threads, device="cpu") for threads in (1, None))
        ratio, _, _ = alternate(every, one, rounds=5)
        in_all, calling = time.process_time(), time.thread_time()
        every()
        in_all, calling = time.process_time() - in_all, time.thread_time() - calling
    yield Row("processor time a game for records, Parquet, sums and writing", f"{in_all / CPU_GAMES * 1e9:.0f} ns")
    yield at_most("of that, on the calling thread", calling / CPU_GAMES * 1e9, 0.25e9 / GOAL, "{:.1f} ns")
    yield Row(f"{usable_cores()} threads, against one", f"{ratio:.2f}x")
