"""Plays a plan, into a folder or without saving it, and summarises a saved run from its folder."""

import itertools
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simsorry import inputs
from simsorry.context import notices, progress
from simsorry.core.workers import Workers
from simsorry.errors import InputError
from simsorry.files import FILE_SUFFIXES, user_path
from simsorry.games.whole_games import Played
from simsorry.runs.execute import execute
from simsorry.runs.parts import to_parquet
from simsorry.runs.plan import Part, Plan
from simsorry.runs.rechecking import plays_as_stored
from simsorry.runs.store import MANIFEST, Extent, Store, default_name, identity_of, writing
from simsorry.stats.intervals import planned_games
from simsorry.stats.outcomes import Health, Source, Summary
from simsorry.stats.part_sums import PartSums, sum_part
from simsorry.stats.summaries import summarise
from simsorry.stats.tally import Tally

DEFAULT_GAMES = 100_000
PRECISION_CAP = 1_000_000_000
_ROOM_FOR_GAMES = 50_000_000  # An unsaved run of user code keeps about this many bytes of its games.


def _default_folders(plan: Plan) -> Iterator[Path]:
    """Yields the folders to try for a run that has no `--out`: a name made from the plan, and then numbered ones.

    A numbered one is needed when a plug-in has the same code as in an earlier run, but plays differently.
    """
    name = default_name([plan.command, plan.cells[0].rules.name, *plan.names, *plan.cells[0].set], identity_of(plan))
    return (Path("runs") / (f"{name}-{copy}" if copy > 1 else name) for copy in itertools.count(1))


def read_extent(games: object, precision: object) -> Extent:
    if precision is None:
        return Extent(inputs.game_count(DEFAULT_GAMES if games is None else games))
    wanted = inputs.share(precision, "precision")
    return Extent(inputs.game_count(PRECISION_CAP if games is None else games), wanted, planned_games(wanted))


def _source(tally: Tally, folder: Path | None) -> Source:
    totals = {name: sum(cell.total(name) for cell in tally.cells if cell.deals) for name in ("turns", "cards")}
    return Source(str(folder) if folder else None, [cell.deals for cell in tally.cells], totals)


def _sum_and_keep(plan: Plan, part: Part, played: Played, landing_deals: int) -> tuple[PartSums, bytes]:
    return sum_part(plan, part, played, landing_deals), to_parquet(plan, part, played, "")


def play_unsaved(plan: Plan, extent: Extent, workers: Workers) -> Summary:
    """Plays a plan without saving it, and gives its summary.

    User code may not play the same way twice, so its games are kept in memory as long as there is room.
    """
    tally = Tally(plan, extent)
    kept, room = dict[int, bytes](), _ROOM_FOR_GAMES

    def add_and_keep(part: Part, found: tuple[PartSums, bytes]) -> bool:
        nonlocal room
        sums, content = found
        if room > 0:
            kept[part.number] = content
            room -= len(content)
        return tally.add(part, sums)

    if any(strategy.runs_user_code for cell in plan.cells for strategy in cell.strategies):
        speed = execute(plan, extent, workers, _sum_and_keep, add_and_keep)
    else:
        speed = execute(plan, extent, workers, sum_part, tally.add)
    return summarise(tally, replace(_source(tally, None), games_per_second=speed, kept=kept))


def _play_into(folder: Path, plan: Plan, extent: Extent, workers: Workers) -> Summary | None:
    """Plays a plan into a folder and gives its summary, or None if a plug-in plays unlike the games stored there."""
    is_new = not (folder / MANIFEST).exists()
    today = plan
    if not is_new:
        plan = Store(folder).with_own_strategies(plan)
    tally = Tally(plan, extent)
    with writing(folder, plan, extent) as store:
        for new, old in zip(today.cells[0].strategies, plan.cells[0].strategies, strict=True):
            if new is not old:
                notices.warning(f"{folder} was played by another {new.name} than today's, and goes on with that one.")
        if not plays_as_stored(plan, store, workers):
            return None
        try:
            speed = execute(plan, extent, workers, sum_part, tally.add, store)
        except InputError:
            if is_new and not store.numbers():  # Left there, the empty run would refuse the mended command.
                (folder / MANIFEST).unlink()
                for made in ("games", "strategies"):
                    shutil.rmtree(folder / made, ignore_errors=True)
            raise
    return summarise(tally, replace(_source(tally, folder), games_per_second=speed))


def play_saved(plan: Plan, extent: Extent, workers: Workers, out: str | Path | None) -> Summary:
    for passed, folder in enumerate(_default_folders(plan) if out is None else [user_path(out)]):
        if folder.suffix.lower() in FILE_SUFFIXES and not folder.exists():
            notices.warning(f"A run is a folder, so {folder} will be one; `simsorry export` writes a file from it.")
        if summary := _play_into(folder, plan, extent, workers):
            if passed:
                notices.warning(
                    f"A plug-in plays otherwise than in an earlier run, which is kept; this is in {folder}."
                )
            return summary
    raise InputError(
        f"{out} holds games that a plug-in now plays otherwise, as it would with new data; choose another --out"
    )


def stored_parts(store: Store, to_sum: bool = False) -> Iterator[tuple[Part, tuple[Played, int] | None]]:
    """Yields each part of a saved run with what `Store.read` gives for it, or with None if it has no file.

    It stops one block of deals after the last that is on disk.
    """
    on_disk, cells = set(store.numbers()), len(store.plan.cells)
    last_block = max(on_disk, default=-1) // cells
    with progress("Reading", len(on_disk), "parts") as advance:
        for part in store.plan.parts(store.extent.games):
            if part.number // cells > last_block + 1:
                return
            yield part, store.read(part, to_sum) if part.number in on_disk else None
            advance(part.number in on_disk)


def reopen(store: Store) -> Summary:
    """Summarises a saved run from the parts that are whole. The summary names those that are damaged or missing."""
    tally, precise = Tally(store.plan, store.extent), False
    faults: dict[str, list[str]] = {"damaged": [], "missing": []}
    limits = [0] * len(tally.cells)
    for part, found in stored_parts(store, to_sum=True):
        path = store.path_of(part.number)
        if not found:
            faults["damaged" if path.exists() else "missing"].append(path.name)
            continue
        limits[part.cell] = part.deals.stop
        if precise := tally.add(part, sum_part(store.plan, part, *found)):
            break
    if not any(cell.deals for cell in tally.cells):
        named = f" ({', '.join(faults['damaged'][:3])} damaged)" if faults["damaged"] else ""
        raise InputError(f"{store.folder} has no readable games{named}; repeat the command that made it")
    whole = all(cell.deals == store.plan.deals_for(store.extent.games, at) for at, cell in enumerate(tally.cells))
    complete = (precise or whole) and not any(faults.values())
    return summarise(tally, replace(_source(tally, store.folder), deals=limits, health=Health(complete, **faults)))
