"""How long a person waits for whole commands."""

import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.tools import Row, new_folder, timed, within
from simsorry.studies.questions import catalogue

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


def answers() -> Iterator[Row]:
    seconds, slowest = max((timed("ask", question.id)[0], question.id) for question in catalogue())
    yield within(f"the slowest question, `{slowest}`", seconds, 60)
    yield within("`report`", timed("report")[0], 180)
    yield within("`report --quick`", timed("report", "--quick")[0], 30)
