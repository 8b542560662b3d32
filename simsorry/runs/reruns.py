"""Plays the games of a result again, in order to list their moves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pyarrow as pa

from simsorry.context import notices, progress
from simsorry.core.cores import usable_cores
from simsorry.core.records import Columns
from simsorry.core.workers import Workers
from simsorry.games.pace import Pace
from simsorry.runs.move_table import DealBatch, deal_batches_in, stretches, type_of
from simsorry.runs.parts import from_parquet, play_part
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Store
from simsorry.strategies.specs import Spec

_ROWS_A_JOB = 200_000
_MOST_THREADS = 2  # Two threads keep any reader busy, and more would only hold more rows in memory.


@dataclass(frozen=True)
class Rerun:
    """All that is needed to play a result's games again, whether or not its run was saved."""

    plan: Plan
    deals: Sequence[int]  # This holds the number of deals in each cell.
    store: Store | None = None
    kept: Mapping[int, bytes] = field(default_factory=dict)  # This holds any Parquet that an unsaved run kept, by part.

    def playable(self, cell: int, plugins: Sequence[Spec]) -> Plan:
        return self.store.playable(cell, None, plugins) if self.store else self.plan

    def up_to(self, games: int | None) -> "Rerun":
        """Gives a rerun of only the first `games` games of each cell, or of all of them for None."""
        if games is None:
            return self
        wanted = [self.plan.deals_for(games, cell) for cell in range(len(self.deals))]
        if any(asked > there for asked, there in zip(wanted, self.deals, strict=True)):
            notices.warning(f"The run has fewer than {games:,} games; all that it has are used.")
        return Rerun(self.plan, list(map(min, wanted, self.deals)), self.store, self.kept)

    def parts(self, cell: int) -> Iterator[tuple[Part, Columns]]:
        """Yields each part of a cell with how its games ended. A missing or damaged part is skipped with a warning."""
        size = self.plan.part_deals
        for first in range(0, self.deals[cell], size):
            part = Part(first // size * len(self.deals) + cell, cell, range(first, min(first + size, self.deals[cell])))
            if self.store:
                if found := self.store.read(part):
                    yield part, found[0].columns
                else:
                    notices.warning("Some games of the run are missing or damaged, and are left out.")
            elif part.number in self.kept:
                yield part, from_parquet(self.plan, part, self.kept[part.number], "")[0].columns
            else:
                yield part, play_part(self.plan, part).columns


def _jobs(rerun: Rerun, cell: int) -> Iterator[DealBatch]:
    for _, games in rerun.parts(cell):
        for deal_batch in deal_batches_in(cell, games):
            assert deal_batch.endings is not None
            cuts = np.flatnonzero(np.diff(deal_batch.endings[:, -1].cumsum() // _ROWS_A_JOB)) + 1
            yield from (deal_batch[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))


def _batches(shared: tuple[Plan, list[str], Pace], deal_batch: DealBatch) -> tuple[int, list[pa.RecordBatch]]:
    plan, columns, pace = shared
    found = [stretch.batch(columns) for stretch in stretches(plan, deal_batch, columns, pace) if stretch.lengths.any()]
    return len(deal_batch.deals), found


def table_of_moves(rerun: Rerun, columns: list[str], pace: Pace, plugins: Sequence[Spec]) -> pa.RecordBatchReader:
    # The strategies are restored first, so that a refusal does not come in the middle of reading.
    plans = [rerun.playable(cell, plugins) for cell in range(len(rerun.deals))]
    workers = Workers(min(usable_cores(), _MOST_THREADS))
    total = sum(deals * len(cell.lineups) for deals, cell in zip(rerun.deals, rerun.plan.cells, strict=True))

    def batches() -> Iterator[pa.RecordBatch]:
        by_cell = (workers.map(_batches, (plan, columns, pace), _jobs(rerun, cell)) for cell, plan in enumerate(plans))
        with progress("Playing again", None if rerun.plan.match else total, "games") as advance:
            for games, found in chain.from_iterable(by_cell):
                yield from found
                advance(games)

    return pa.RecordBatchReader.from_batches(pa.schema([(name, type_of(name)) for name in columns]), batches())
