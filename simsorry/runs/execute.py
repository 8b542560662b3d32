"""Plays the parts of a plan that are not on disk yet, and hands every part on in order."""

import dataclasses
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice, tee

from simsorry import progress
from simsorry.errors import notices
from simsorry.games.playing import Played
from simsorry.playing.workers import Workers
from simsorry.runs.parts import assembled, from_parquet, play_part, play_slice, slices_of, to_parquet, warm_up
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Extent, Writer

# Takes a part, its games, and the number of deals that its landings cover. True stops the run.
Consumer = Callable[[Part, Played, int], bool]
Result = tuple[Played | None, bytes | None]


def _play(shared: tuple[Plan, str | None, bool], part: Part) -> Result:
    """From a cluster a saved part comes back as Parquet alone, which is a fifth of the size."""
    plan, run_id, local = shared
    played = play_part(plan, part)
    return played if local or not run_id else None, to_parquet(plan, part, played, run_id) if run_id else None


def _in_slices(plan: Plan, parts: list[Part], workers: Workers, run_id: str | None) -> Generator[Result]:
    """Too few parts to keep the workers busy are cut finer. A game is the same in any batch."""
    smallest = max(1, plan.part_deals // 16)
    cuts = [slices_of(plan, part, min(workers.count, -(-len(part.deals) // smallest))) for part in parts]
    with closing(workers.map(play_slice, plan, [piece for cut in cuts for piece in cut])) as results:
        for part, cut in zip(parts, cuts, strict=True):
            played = assembled(list(islice(results, len(cut))))
            yield played, to_parquet(plan, part, played, run_id) if run_id else None


def _results(plan: Plan, parts: Iterator[Part], workers: Workers, run_id: str | None) -> Generator[Result]:
    first = list(islice(parts, 3 * workers.count))
    if len(first) < 3 * workers.count:
        return _in_slices(plan, first, workers, run_id)
    return workers.map(_play, (plan, run_id, workers.local), (part for some in (first, parts) for part in some))


def _with_presence(parts: Iterable[Part], store: Writer | None) -> Iterator[tuple[Part, bool]]:
    on_disk = set(store.numbers()) if store else set()
    for part in parts:
        yield part, bool(store and part.number in on_disk and store.deals_in(part.number) >= len(part.deals))


def execute(
    plan: Plan, extent: Extent, workers: Workers, consume: Consumer, store: Writer | None = None
) -> float | None:
    """Returns the games played a second, or None if all were on disk. No part beyond a stop is kept."""
    if store:
        plan = dataclasses.replace(plan, stored_part_deals=store.plan.part_deals)
    run_id, (ahead, listed) = store.run_id if store else None, tee(_with_presence(plan.parts(extent.games), store))
    results, began, count = None, 0.0, 0
    try:
        with progress.task("Playing", None if extent.precision else plan.total_games(extent.games), "games") as advance:
            for part, present in listed:
                found = store.read(part) if store and present else None
                if not found:
                    if store:
                        store.check_engine("extend")
                    if not began:
                        list(workers.map(warm_up, plan, [part.cell] * (1 if workers.local else workers.count)))
                        began = time.perf_counter()
                    if present:
                        notices.warning(f"Part {part.number} is damaged; playing it again.")
                        [(played, content)] = _in_slices(plan, [part], workers, run_id)
                    else:
                        results = results or _results(
                            plan, (later for later, there in ahead if not there), workers, run_id
                        )
                        played, content = next(results)
                    if store and content:
                        store.write(part, content)
                    found = (
                        (played, len(part.deals)) if played else from_parquet(plan, part, content or b"", run_id or "")
                    )
                    count += len(part.deals) * len(plan.cells[part.cell].lineups)
                advance(len(part.deals) * len(plan.cells[part.cell].lineups))
                if consume(part, *found):
                    break
    finally:
        if results:
            results.close()
    return count / (time.perf_counter() - began) if count else None
