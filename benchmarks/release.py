"""The working tree against the last release, and against itself with numba's public calls alone."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks.tools import COMMAND, Row, at_least, new_folder, one_core, stopwatch, timed, within
from simsorry.simd.toolchain import lanes

FIRST_RELEASE, RELEASE = "418d954", "1afcc0e"
PAIRS, PATH_PAIRS, EDITION_PAIRS = 21, 13, 7
EDITION_GAMES = {  # Each takes about a second on one core.
    **dict.fromkeys(("retro", "modern", "trouble", "express"), "128k"),
    **dict.fromkeys(("fire-and-ice", "partnership", "points", "maedn"), "64k"),
    "rivals": "16k",
}
ROOT = Path(__file__).parents[1]
PLAIN, PLAIN_GAMES = ("greedy", "random"), "512k"
AVX2 = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}
PATHS = [  # What follows `run`, its games, and how many times the first release it should be.
    *((words, PLAIN_GAMES, 1.3 if lanes() == 64 else 1) for words in PLAIN),
    ("--rules points", "128k", 1.5),
    ("--rules rivals", "32k", 1.5),
    ("--rules express", "128k", 2),
    ("--detail", "192k", 1.25),
    ("champion champion", "32k", 2.5),
    ("lookahead:expert lookahead:expert", "8k", 3),
]


@cache
def _installed(commit: str) -> Path:
    source, target = new_folder(), new_folder()
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source]
    subprocess.run(install, check=True, capture_output=True)
    return target


def _command(env: dict[str, str], folder: Path, *words: str) -> bytes:
    return subprocess.run([*COMMAND, *words], env=os.environ | env, cwd=folder, check=True, capture_output=True).stdout


def _rate(env: dict[str, str], games: str = "512k", words: str = "", threads: int = 1) -> float:
    """Games a second, with Parquet written."""
    printed = _command(env, new_folder(), "run", *words.split(), "--games", games, "--threads", str(threads), "--json")
    return json.loads(printed)["games_per_second"]


def _paired(
    ours: dict[str, str], theirs: dict[str, str], pairs: int, games: str = "512k", words: str = ""
) -> tuple[float, str]:
    """The median ratio of speeds. Each goes first in every other pair."""
    _rate(ours, "1", words), _rate(theirs, "1", words)
    with one_core():
        rates = [
            [_rate(env, games, words) for env in (ours, theirs)[::way]][::way] for way in ([1, -1] * pairs)[:pairs]
        ]
    own, other = (statistics.median(side) for side in zip(*rates, strict=True))
    return statistics.median(a / b for a, b in rates), f" ({own:,.0f} against {other:,.0f} games a second)"


def against_release() -> Iterator[Row]:
    tree, public = {"PYTHONPATH": str(ROOT)}, {"PYTHONPATH": str(ROOT), "SIMSORRY_PUBLIC_NUMBA": "1"}
    ratio, rates = _paired(tree, {"PYTHONPATH": str(_installed(RELEASE))}, PAIRS)
    yield at_least(f"`run` against release {RELEASE}, {PAIRS} pairs", ratio, 0.97, "{:.1%}", rates)
    for edition, games in EDITION_GAMES.items():
        ratio, rates = _paired(
            tree, {"PYTHONPATH": str(_installed(RELEASE))}, EDITION_PAIRS, games, f"--rules {edition}"
        )
        yield at_least(f"`run --rules {edition}`, {EDITION_PAIRS} pairs", ratio, 0.97, "{:.1%}", rates)
    yield within("a cold start", timed("run", "--games", 1000, cache_in=new_folder())[0], 20)
    ratio, rates = _paired(public, tree, 7)
    yield Row("with numba's public calls alone: `run`, 7 pairs", f"{ratio:.0%}{rates}")
    cold = public | {"SIMSORRY_CACHE": str(new_folder())}
    starts = [stopwatch(partial(_rate, cold, "1000")) for _ in range(2)]
    yield Row("its cold start, and its warm one", ", ".join(f"{seconds:.1f} s" for seconds in starts))


def _summary_seconds(sides: list[dict[str, str]], pairs: int = 3) -> list[float]:
    """Each side's median. It reads the run that it wrote."""
    folders = [new_folder() for _ in sides]

    def seconds(*words: str) -> list[float]:
        return [stopwatch(partial(_command, env, folder, *words)) for env, folder in zip(sides, folders, strict=True)]

    seconds("run", "--players", "2", "--pawns", "1", "--games", "100M", "--out", "run")
    with one_core():
        times = [seconds("summary", "run") for _ in range(pairs)]
    for folder in folders:
        shutil.rmtree(folder)
    return [statistics.median(side) for side in zip(*times, strict=True)]


def paths() -> Iterator[Row]:
    tree, release = {"PYTHONPATH": str(ROOT)}, {"PYTHONPATH": str(_installed(FIRST_RELEASE))}
    for words, games, target in PATHS:
        ratio, rates = _paired(tree, release, PATH_PAIRS, games, words)
        yield at_least(f"`run {words}`", ratio, target, "{:.2f}x", rates)
    for words in PLAIN if lanes() == 64 else ():
        ratio, rates = _paired(tree | AVX2, release | AVX2, PATH_PAIRS, PLAIN_GAMES, words)
        yield at_least(f"`run {words}`, both compiled for AVX2", ratio, 1, "{:.2f}x", rates)
    ours, theirs = _summary_seconds([tree, release])
    yield at_least("`summary` of 100M games", theirs / ours, 3, "{:.2f}x", f" ({ours:.1f} against {theirs:.1f} s)")
    for words, games in (("greedy", "1M"), ("lookahead:expert lookahead:expert", "64k")):
        gains = (_rate(tree, games, words, 2) / _rate(tree, games, words) for _ in range(5))
        yield Row(f"`run {words}`: two threads against one", f"{statistics.median(gains):.2f}x")
