"""Gives the games of a run as Arrow tables, with a row for each game and a table for each part."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from simsorry.core.cores import usable_cores
from simsorry.core.workers import Workers
from simsorry.errors import InputError
from simsorry.runs.parts import play_part, to_parquet
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Store


def _parts(plan: Plan, deals: Sequence[int]) -> Iterator[Part]:
    most = max(count * len(cell.lineups) for count, cell in zip(deals, plan.cells, strict=True))
    for part in plan.parts(most):
        if part.deals.start < deals[part.cell]:
            yield Part(part.number, part.cell, range(part.deals.start, min(part.deals.stop, deals[part.cell])))


def stored_tables(store: Store, deals: Sequence[int], damaged: Container[str]) -> Iterator[pa.Table]:
    """Reads a saved run's games, up to `deals[cell]` deals of each cell. Missing and `damaged` files are skipped."""
    for part in _parts(store.plan, deals):
        path = store.path_of(part.number)
        if path.exists() and path.name not in damaged:
            yield pq.read_table(
                path, filters=[("deal", "<", part.deals.stop)], partitioning=None, page_checksum_verification=True
            )


def _played(shared: tuple[Plan, Mapping[int, bytes]], part: Part) -> pa.Table:
    plan, kept = shared
    return pq.read_table(pa.BufferReader(kept.get(part.number) or to_parquet(plan, part, play_part(plan, part), "")))


def replayed_tables(plan: Plan, deals: Sequence[int], kept: Mapping[int, bytes]) -> Iterator[pa.Table]:
    """Plays the games of an unsaved run again. The parts whose Parquet is in `kept` are read from there instead."""
    return Workers(usable_cores()).map(_played, (plan, kept), _parts(plan, deals))


def held_to(tables: Iterable[pa.Table], totals: Mapping[str, int], fault: str) -> Iterator[pa.Table]:
    """Yields the tables, and checks at the end that each column named in `totals` adds up to its value there.

    If a sum differs or a table cannot be read, it raises an `InputError` with the message `fault`.
    """
    found = dict.fromkeys(totals, 0)
    try:
        for table in tables:
            found = {name: total + int(table[name].to_numpy().sum()) for name, total in found.items()}
            yield table
    except (OSError, pa.ArrowException):
        raise InputError(fault) from None
    if found != totals:
        raise InputError(fault)
