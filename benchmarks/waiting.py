"""How long a person waits for whole commands."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.tools import Row, new_folder, timed, within
from simsorry.answers.questions import catalogue
from simsorry.files import cache_folder

VARIANTS = {
    "classic": (),
    "a new variant": ("--deck", "6=4", "--set", "slide_bumps_own=false"),
    "a hand of 3": ("--set", "hand=3"),
}
BRIEF = (
    "--goal minutes<=20 --goal stuck<=12% --at players=2..4 --maximise depth "
    "--vary pawns=2..4 --vary hand=0..3 --vary start_move=enter,count --vary overshoot=blocked,home,bounce"
)
MID_GAME = "red:S,14,27,z2 blue:S,S,33,H yellow:S,40,50,H green:S,8,56,z4"


def _warm(*arguments: Any) -> float:
    timed(*arguments)
    return statistics.median(timed(*arguments)[0] for _ in range(5))


def start() -> Iterator[Row]:
    yield within("`--help`", _warm("--help"), 0.3)
    yield within("a warm run of 1,000 games", _warm("run", "--games", 1000), 1.5)
    yield within(
        "a cold run of 1,000 games, compile included", timed("run", "--games", 1000, cache_in=new_folder())[0], 30
    )
    yield within("a warm `advise`, four players, a 10 with 6 moves", _warm("advise", MID_GAME, "--card", 10), 3)


def _without_fits() -> Path:
    """A cache with the compiled engine, and no fit."""
    folder = new_folder()
    for kernels in cache_folder().glob("kernels-*"):
        (folder / kernels.name).symlink_to(kernels)
    return folder


def answers() -> Iterator[Row]:
    timed("report", "--games", 24, *VARIANTS["a new variant"])
    seconds, slowest = max((timed("ask", each.id, cache_in=_without_fits())[0], each.id) for each in catalogue())
    yield within(f"the slowest question, `{slowest}`", seconds, 60)


def reports() -> Iterator[Row]:
    for label, changes in VARIANTS.items():
        timed("report", "--games", 24, *changes)
        yield within(f"`report` on {label}", timed("report", *changes, cache_in=_without_fits())[0], 180)
        yield within("with `--quick`", timed("report", "--quick", *changes, cache_in=_without_fits())[0], 40)
    yield within("a fit", timed("strategies", "fitted", *VARIANTS["a new variant"], cache_in=_without_fits())[0], 25)


def brief() -> Iterator[Row]:
    yield within("`design` for three sizes of table", timed("design", *BRIEF.split(), cache_in=_without_fits())[0], 600)


def prototypes() -> Iterator[Row]:
    example, folder = Path(__file__).parents[1] / "examples" / "effects.toml", new_folder()
    variants = {"short": "pawns = 2", "quick": 'start_move = "count"', "kind": 'overshoot = "home"'}
    for name, change in variants.items():
        (folder / f"{name}.toml").write_text(f'base = "{example}"\n{change}')
    rules = [f"--rules={folder / name}.toml" for name in variants]
    goals = ["--goal", "minutes<=20", "--goal", "stuck<=15%", "--at", "players=2..4", "--out", "brief.pdf"]
    timed("report", "--brief", *rules, *goals, "--games", 24)
    yield within("a brief on three variants with effects", timed("report", "--brief", *rules, *goals)[0], 180)
    yield within("`ask even-seats`", timed("ask", "even-seats", "--players", 3, cache_in=_without_fits())[0], 120)
