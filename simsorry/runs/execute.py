"""Plays the parts of a plan that are not on disk yet, and hands the sums of every part to the caller, in order.

The worker that plays a part also sums it and makes its Parquet, so the calling thread does nothing for each game.
"""

import dataclasses
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, tee
from typing import Any, NamedTuple, TypeVar

from simsorry.context import notices, progress
from simsorry.core.workers import Workers
from simsorry.games.whole_games import Played
from simsorry.runs.parts import assembled, play_part, play_slice, slices_of, to_parquet, warm_up
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Extent, Writer
from simsorry.strategies.devices import expect_games, runs_on_gpu

Sums = TypeVar("Sums")
# A summer sums one part. It takes the plan, the part, its games, and the number of deals that its counts of landings
# cover. It may run on a cluster's worker.
Summer = Callable[[Plan, Part, Played, int], Sums]
Result = tuple[Any, bytes | None]  # These are a part's sums, and its Parquet file if the run is saved.


class _Job(NamedTuple):
    plan: Plan
    sum_part: Summer[Any]
    run_id: str | None

    def result_of(self, part: Part, played: Played) -> Result:
        content = to_parquet(self.plan, part, played, self.run_id) if self.run_id else None
        return self.sum_part(self.plan, part, played, len(part.deals)), content


def _play(job: _Job, part: Part) -> Result:
    return job.result_of(part, play_part(job.plan, part))


def _in_slices(job: _Job, parts: list[Part], workers: Workers) -> Generator[Result]:
    """Plays parts in smaller slices, for when there are too few parts to keep every worker busy.

    The results are the same, since a game does not depend on the batch that it is played in.
    """
    smallest = max(1, job.plan.part_deals // 16)
    cuts = [slices_of(job.plan, part, min(workers.count, -(-len(part.deals) // smallest))) for part in parts]
    with closing(workers.map(play_slice, job.plan, [piece for cut in cuts for piece in cut])) as results:
        for part, cut in zip(parts, cuts, strict=True):
            yield job.result_of(part, assembled(list(islice(results, len(cut)))))


def _results(job: _Job, parts: Iterator[Part], workers: Workers) -> Generator[Result]:
    """Plays the parts and yields their results in order. A few parts are cut into slices, unless a GPU plays them.

    A GPU plays all of a part's games at once, so it gains nothing from slices.
    """
    first = list(islice(parts, 3 * workers.count))
    on_gpu = workers.device.wants_gpu and all(runs_on_gpu(cell.rules, cell.strategies) for cell in job.plan.cells)
    if len(first) < 3 * workers.count and not on_gpu:
        return _in_slices(job, first, workers)
    return workers.map(_play, job, chain(first, parts))


def _with_presence(parts: Iterable[Part], store: Writer | None) -> Iterator[tuple[Part, bool]]:
    """Pairs each part with whether all of its deals are on disk already."""
    on_disk = set(store.numbers()) if store else set()
    for part in parts:
        yield part, bool(store and part.number in on_disk and store.deals_in(part.number) >= len(part.deals))


def execute(
    plan: Plan,
    extent: Extent,
    workers: Workers,
    sum_part: Summer[Sums],
    consume: Callable[[Part, Sums], bool],
    store: Writer | None = None,
) -> float | None:
    """Reads or plays each part of the plan, sums it with `sum_part`, and passes the sums to `consume`.

    The run stops when `consume` gives True, and no part beyond that one is kept. The result is the number of games
    played a second, or None if all of them were on disk.
    """
    if store:
        plan = dataclasses.replace(plan, stored_part_deals=store.plan.part_deals)
    for cell in plan.cells:  # A run with a precision usually stops near the number of games that it was planned for.
        expect_games(workers, min(extent.games, round(extent.planned or extent.games)), cell.rules, cell.strategies)
    job = _Job(plan, sum_part, store.run_id if store else None)
    ahead, listed = tee(_with_presence(plan.parts(extent.games), store))
    results = None  # The workers are started only when a part turns out to be missing.
    began, count = 0.0, 0
    try:
        with progress("Playing", None if extent.precision else plan.total_games(extent.games), "games") as advance:
            for part, present in listed:
                games = len(part.deals) * len(plan.cells[part.cell].lineups)
                if found := store.read(part) if store and present else None:
                    sums = sum_part(plan, part, *found)
                else:
                    if store:
                        store.check_engine("extend")
                    if not began:
                        list(workers.map(warm_up, plan, [part.cell] * (1 if workers.local else workers.count)))
                        began = time.perf_counter()
                    if present:
                        notices.warning(f"Part {part.number} is damaged; playing it again.")
                        [(sums, content)] = _in_slices(job, [part], workers)
                    else:
                        results = results or _results(job, (later for later, there in ahead if not there), workers)
                        sums, content = next(results)
                    if store and content:
                        store.write(part, content)
                    count += games
                advance(games)
                if consume(part, sums):
                    break
    finally:
        if results:
            results.close()
        if store:
            store.finish_writing()
    return count / (time.perf_counter() - began) if count else None
