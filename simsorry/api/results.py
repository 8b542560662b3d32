"""`Result` and its subclasses, which the public calls return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.core.devices import Device
from simsorry.errors import InputError
from simsorry.games.columns import read_columns
from simsorry.render.flat_rows import flat
from simsorry.render.registry import shown
from simsorry.runs.game_rows import held_to, replayed_tables, stored_tables
from simsorry.runs.plan import Plan
from simsorry.runs.reruns import Rerun, table_of_moves
from simsorry.runs.store import Store
from simsorry.stats.outcomes import Summary
from simsorry.strategies.specs import Spec
from simsorry.wording.blocks import Picture, as_text, html_of
from simsorry.wording.json_forms import plain

if TYPE_CHECKING:
    import numpy
    import pandas
    import pyarrow
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Result:
    """The answer of a call. It prints as its command's output, and shows itself in a notebook.

    `summary()` gives it as a pandas frame, `to_dict()` as plain data, and `plot()` as a matplotlib figure.
    """

    def __init__(self, data: object, device: Device | None = None) -> None:
        self._view, self._played_on = shown(data), {"device": device.name} if device else {}

    def to_dict(self) -> dict[str, Any]:
        """Gives the result as plain dictionaries and lists, exactly as its command prints it with `--json`."""
        return dict(plain(self._view.json())) | self._played_on

    def summary(self) -> pandas.DataFrame:
        """Gives the main table as a pandas frame. An estimate `x` has its 95% interval in `x_low` and `x_high`."""
        import pandas

        return pandas.DataFrame(list(map(flat, self._view.rows())))

    def plot(self, kind: str | None = None, ax: Axes | None = None) -> Figure:
        """Draws all the plots of this result, or only the one named by `kind`, and gives the matplotlib figure.

        A run has the kinds "win-rates" and "length", among others. With `ax`, the first plot is drawn on those axes.
        """
        return self._view.figure(kind, ax)

    def __repr__(self) -> str:
        return as_text(self._view.page())

    def _repr_html_(self) -> str:
        return "\n".join(html_of(block) for block in self._view.page() if not isinstance(block, Picture))


class Evaluation(Result):
    """The result of `evaluate`. As an array it has a row for each position, with each seat's chance."""

    def __array__(self, dtype: Any = None, copy: Any = None) -> numpy.ndarray:
        chances: numpy.ndarray = self._view.result.chances
        return chances.astype(dtype or float)

    def __len__(self) -> int:
        return len(self._view.result.chances)

    def __getitem__(self, index: Any) -> Any:
        return self._view.result.chances[index].copy()


class Run(Result):
    """The result of `simulate`, `compare`, `sweep` or `open_run`.

    Beside all that a `Result` has, it gives a row for each game with `to_pandas()`, and for each move with `trace()`.
    """

    def __init__(self, data: Summary, plan: Plan, device: Device | None = None) -> None:
        super().__init__(data, device)
        self._summary, self._plan = data, plan
        self._folder = Path(data.source.out).absolute() if data.source.out else None

    def to_pandas(self) -> pandas.DataFrame:
        """Gives a pandas frame with a row for each game. Games that were not saved are played again from the seed."""
        import pyarrow

        return pyarrow.concat_tables(list(self._tables())).sort_by("game").to_pandas()

    def trace(
        self,
        games: int | float | str | None = None,
        columns: Sequence[str] | None = None,
        *,
        plugins: Sequence[Spec] = (),
        pace: PaceSource = None,
    ) -> pyarrow.RecordBatchReader:
        """Gives the table of moves as a stream of Arrow batches, which are computed from the seed as they are read.

        `run.trace(1000).read_pandas()` gives a frame with a row for each move of the first 1,000 games.

        Arguments:
            games: How many games to take from the beginning of each cell. By default it takes all.
            columns: The names of the columns, which docs/count.md lists. By default it gives all.
            plugins: The plug-ins that played in a saved run, if any did.
            pace: The pace for the column `minutes`, as in `simulate`.
        """
        rerun = self._rerun().up_to(None if games is None else inputs.game_count(games))
        with Call():
            return table_of_moves(
                rerun, read_columns(columns), pace_for(pace, [cell.rules for cell in self._plan.cells]), plugins
            )

    def _rerun(self) -> Rerun:
        """Gives what is needed to play this run's games again, and refuses a folder that holds another run by now."""
        source = self._summary.source
        if not self._folder:
            return Rerun(self._plan, source.deals, kept=source.kept)
        store = Store(self._folder)
        if (store.plan.seed, store.plan.names, store.plan.first_lineup) != (
            self._plan.seed,
            list(self._plan.names),
            self._plan.first_lineup,
        ):
            raise InputError(f"the games in {self._folder} have changed since this result; open the run again")
        return Rerun(store.plan, source.deals, store)

    def _tables(self) -> Iterator[pyarrow.Table]:
        """Yields Arrow tables with a row for each game, which are read from the run's folder or played again.

        It ends in an error if their totals differ from those of the games that this result was made from.
        """
        source = self._summary.source
        if self._folder:
            tables = stored_tables(Store(self._folder), source.deals, source.health.damaged if source.health else ())
            fault = f"the games in {self._folder} have changed since this result; open the run again"
        else:
            tables = replayed_tables(self._plan, source.deals, source.kept)
            fault = "a plug-in has changed since this unsaved run, so its games cannot be played again; run it anew"
        return held_to(tables, source.totals, fault)


def store_of(run: Run | str | Path) -> Store:
    if not (folder := run._folder if isinstance(run, Run) else run):
        raise InputError("this run was not saved; play it again without save=False")
    return Store(folder)
