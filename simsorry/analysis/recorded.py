"""Playing a plan into a folder, and reading a folder back, one part at a time."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simsorry import progress
from simsorry.analysis.summaries import Data, summarise
from simsorry.analysis.tally import Tally
from simsorry.engine.games import Played
from simsorry.errors import InputError
from simsorry.files import user_path
from simsorry.runs.execute import execute
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import MANIFEST, Extent, Store, default_name, identity_of, writing
from simsorry.runs.workers import Workers


def folder_for(plan: Plan, out: str | Path | None) -> Path:
    if out is not None:
        return user_path(out)
    words = [plan.kind, plan.cells[0].rules.name, *plan.names, *plan.cells[0].set]
    return Path("runs") / default_name(words, identity_of(plan))


def _with_limits(tally: Tally, **more: Any) -> Data:
    """`_deals` tells which rows the result covers, since a folder may hold more."""
    return summarise(tally, **more) | {"_deals": [cell.deals for cell in tally.cells]}


def play(plan: Plan, extent: Extent, workers: Workers, folder: Path | None) -> Data:
    tally = Tally(plan, extent)
    if folder is None:
        speed = execute(plan, extent, workers, tally.add)
        return _with_limits(tally, out=None, games_per_second=speed)
    is_new = not (folder / MANIFEST).exists()
    with writing(folder, plan, extent) as store:
        try:
            speed = execute(plan, extent, workers, tally.add, store)
        except InputError:
            if is_new and not store.numbers():  # So that the mended command is not refused as another run.
                (folder / MANIFEST).unlink()
                for made in ("games", "strategies"):
                    shutil.rmtree(folder / made, ignore_errors=True)
            raise
    return _with_limits(tally, out=str(folder), games_per_second=speed)


def stored_parts(store: Store) -> Iterator[tuple[Part, tuple[Played, int] | None]]:
    """The parts that were asked for, up to the last block that is on disk."""
    on_disk, cells = set(store.numbers()), len(store.plan.cells)
    last_block = max(on_disk, default=-1) // cells
    with progress.task("Reading", len(on_disk), "parts") as advance:
        for part in store.plan.parts(store.extent.games):
            if part.number // cells > last_block + 1:
                return
            yield part, store.read(part) if part.number in on_disk else None
            advance(part.number in on_disk)


def reopen(store: Store) -> Data:
    """Reports on the parts that are whole, and names the others."""
    tally, precise = Tally(store.plan, store.extent), False
    faults: dict[str, list[str]] = {"damaged": [], "missing": []}
    limits = [0] * len(tally.cells)
    for part, found in stored_parts(store):
        path = store.path_of(part.number)
        if not found:
            faults["damaged" if path.exists() else "missing"].append(path.name)
            continue
        limits[part.cell] = part.deals.stop
        if precise := tally.add(part, *found):
            break
    if not any(cell.deals for cell in tally.cells):
        named = f" ({', '.join(faults['damaged'][:3])} damaged)" if faults["damaged"] else ""
        raise InputError(f"{store.folder} has no readable games{named}; repeat the command that made it")
    whole = all(cell.deals == store.plan.deals_for(store.extent.games, at) for at, cell in enumerate(tally.cells))
    complete = (precise or whole) and not any(faults.values())
    return summarise(tally, out=str(store.folder), complete=complete, **faults) | {"_deals": limits}
