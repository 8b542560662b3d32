"""Memory, very long runs, and clusters."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import distributed

from benchmarks.tools import Row, alternate, at_least, at_most, new_folder, rate, stopwatch, timed, within
from simsorry.runs.request import Request

SPLITS = "".join(f"[cards.{n}]\ncopies = 4\nforward = {n}\nsplit = true\nstart = true\n" for n in range(15, 31))
CROWD = "red:5,7,10,12,14,17,20,22 blue:S,S,S,S,S,S,S,S yellow:35,37,40,42,44,47,50,52 green:S,S,S,S,S,S,S,S"


def _extremes() -> Iterator[Row]:
    """The most options that the limits allow: 8 pawns, teams, a hand of 8, and cards 15 to 30 that all split."""
    rules, stalling, folder = new_folder() / "extreme.toml", new_folder() / "stalling.toml", new_folder()
    rules.write_text(f"pawns = 8\nteams = true\nhand = 8\n{SPLITS}")
    commands = {
        "a game of `lookahead:greedy`": ("run", "lookahead:greedy", "--games", 1),
        "`advise` with 16 pawns out, two games a move": (
            "advise",
            CROWD,
            "--hand",
            "23 24 25 26 27 28 29 30",
            "--games",
            2,
        ),
        "`ask --change` on 200 games": ("ask", "--change", "jump_own=false", "--set", "max_turns=300", "--games", 200),
    }
    for label, command in commands.items():
        seconds, peak = timed(*command, "--rules", rules)
        yield at_most(f"extreme rules: {label}", peak, 1000, "{:.0f} MB", f" ({seconds:.0f} s)")
    stalling.write_text("[weights]\nprogress = -1")
    timed("run", stalling, "--set", "must_move=false", "--set", "max_turns=1000000", "--games", 1, "--out", folder)
    timed("replay", folder, 0, "--turn", 5)
    yield within("`replay --turn 5` of a game of a million turns", timed("replay", folder, 0, "--turn", 5)[0], 10)


def memory() -> Iterator[Row]:
    timed("run", "--games", 1)
    small, large = (timed("run", "--games", games)[1] for games in ("1M", "10M"))
    yield at_most("peak memory at 10M games", large, 400, "{:.0f} MB")
    yield at_most("its difference from the peak at 1M games", abs(large / small - 1), 0.1, "{:.0%}")
    many = timed("run", "--games", "10M", "--threads", 16)[1]
    yield at_most("peak memory at 10M games on 16 threads", many, 450, "{:.0f} MB")
    yield from _extremes()


def hundred_million() -> Iterator[Row]:
    short, folder = ("--players", 2, "--pawns", 1), new_folder()
    start = timed("run", *short, "--games", 1)[0]
    tenth = timed("run", *short, "--games", "10M")[0]
    seconds, peak = timed("run", *short, "--games", "100M", "--out", folder)
    size = sum(path.stat().st_size for path in (folder / "games").iterdir()) / 1e8
    yield at_most(
        "100M games of one pawn: `run`", peak, 500, "{:.0f} MB", f" ({seconds:.0f} s, {size:.1f} bytes a game)"
    )
    for command in ("summary", "plot"):
        taken, peak = timed(command, folder)
        yield at_most(f"100M games of one pawn: `{command}`", peak, 500, "{:.0f} MB", f" ({taken:.0f} s)")
    yield at_most("time a game at 100M, against 10M", (seconds - start) / (tenth - start) / 10, 1.2, "{:.2f}x")
    grid = ["cards.1.copies=1..10", "cards.2.copies=1..10", "cards.sorry.copies=0..9"]
    yield within("planning a sweep of 1,000 cells", stopwatch(Request("sweep", "greedy", vary=grid).plan), 2)


def _processor_share(work: Callable[[], object]) -> tuple[float, float]:
    """Gives the share of a core that this process uses during the work, and the work's seconds."""
    began = time.process_time()
    seconds = stopwatch(work)
    return (time.process_time() - began) / seconds, seconds


def cluster() -> Iterator[Row]:
    games, parts = 1_310_720, 20
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **quiet) as local,
        distributed.Client(local) as client,
    ):
        on_cluster = partial(rate, games=games, threads=None, client=client)
        ratio, ours, _ = alternate(on_cluster, partial(rate, games=games, threads=2), rounds=5)
        yield at_least("two one-thread workers, against two threads", ratio, 0.85, "{:.0%}")
        # The scheduler runs in this process too, so its work for each part is counted against the client. What Dask
        # spends on merely being up does not grow with the parts, and is taken off.
        idle = _processor_share(partial(time.sleep, 5))[0]
        busy, seconds = _processor_share(on_cluster)
        each = (busy - idle) * seconds / parts
    yield Row("the client's processor time for a part of 65,536 games", f"{each * 1000:.0f} ms")
    yield Row("cores of classic `greedy` that one client can feed", f"about {games / parts / (ours / 2) / each:.0f}")
