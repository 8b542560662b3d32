"""How long the page of `serve` waits for its server, and whether that server's memory stays level."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from benchmarks.tools import COMMAND, Row, at_most, new_folder, within
from benchmarks.waiting import MID_GAME

TRIES, CHANGES, SETTLED = 15, 500, 100


@contextmanager
def _serving() -> Iterator[tuple[httpx.Client, int]]:
    command = [*COMMAND, "serve", "--no-browser", "--port", "0", "--threads", "2"]
    server = subprocess.Popen(command, cwd=new_folder(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        address = httpx.URL(server.stdout.readline().strip())
        base = address.copy_with(query=None)
        with httpx.Client(base_url=base, params=address.params, timeout=300, trust_env=False) as client:
            yield client, server.pid
    finally:
        server.kill()


def _until(client: httpx.Client, key: str, request: str, **body: Any) -> tuple[float, Any]:
    """Gives the seconds until a message has the key, and its value. It then drops the request, as a change does."""
    began = time.perf_counter()
    with client.stream("POST", f"/api/{request}", json=body) as answer:
        found = next(message[key] for message in map(json.loads, answer.iter_lines()) if key in message)
        return time.perf_counter() - began, found


def _changed(draft: dict[str, Any], number: int) -> dict[str, Any]:
    """Gives rules that differ from those of every other number, so that no figure of theirs has been kept."""
    cards = [card | {"copies": 1 + number // 3**at % 3 + 2} for at, card in enumerate(draft["cards"])]
    return draft | {"cards": cards, "board": draft["board"] | {"safety": 3 + number % 5}}


def _megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) * 1024 / 1e6


def page() -> Iterator[Row]:
    with _serving() as (client, process):
        for key, measure, target in (("moves", "legal moves", 0.1), ("advice", "first chances", 1)):
            for card, what in (("10", "a 10 with 6 moves"), ("7", "a 7 with 16 moves")):
                asked = {"position": MID_GAME, "held": [card]}
                times = [_until(client, key, "analyse", seed=seed, **asked)[0] for seed in range(TRIES + 1)][1:]
                yield within(f"{measure} for {what}, the slowest of {TRIES}", max(times), target)
        draft = _until(client, "form", "form")[1]["draft"]
        _until(client, "figures", "design", draft=draft)
        times, memory = [], []
        for number in range(CHANGES):
            times.append(_until(client, "figures", "design", draft=_changed(draft, number))[0])
            memory.append(_megabytes(process))
        yield Row("first figures after a change of rules, the median", f"{statistics.median(times):.2f} s")
        yield within(f"the slowest of those {CHANGES}", max(times), 2)
        early, late = (statistics.median(memory[end - 50 : end]) for end in (SETTLED, CHANGES))
        growth, more = late / early - 1, f" ({early:.0f} MB to {late:.0f} MB)"
        yield at_most(f"growth of memory from change {SETTLED} to change {CHANGES}", growth, 0.05, "{:.1%}", more)
