"""What every call returns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simsorry.analysis.replaying import Steps
from simsorry.errors import InputError
from simsorry.render.blocks import Page, Picture, as_text, html_of
from simsorry.render.frames import rows_of
from simsorry.render.pages import page_of
from simsorry.runs.plan import Plan
from simsorry.runs.store import Store
from simsorry.runs.tables import held_to, replayed_tables, stored_tables

if TYPE_CHECKING:
    import pandas
    import pyarrow
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _public(data: Any) -> Any:
    if isinstance(data, dict):
        return {
            key: value if key in ("set", "deck") else _public(value)
            for key, value in data.items()
            if not key.startswith("_")
        }
    if isinstance(data, float) and math.isnan(data):
        return None
    return [_public(item) for item in data] if isinstance(data, list | Steps) else data


class Result:
    """An answer. It prints as the command's table, and shows itself in a notebook."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(_public(self._data))

    def summary(self) -> pandas.DataFrame:
        """The main table. An estimate `x` has its interval in `x_low` and `x_high`."""
        import pandas

        return pandas.DataFrame(rows_of(self._data))

    def plot(self, kind: str | None = None, ax: Axes | None = None) -> Figure:
        """All plots of this result, or the one named by `kind`; on `ax` if given."""
        from simsorry.render.figures import figure_of

        figure: Figure = figure_of(self._data, kind, ax)
        return figure

    def _page(self) -> Page:
        return page_of(self._data)

    def __repr__(self) -> str:
        return as_text(self._page())

    def _repr_html_(self) -> str:
        return "\n".join(html_of(block) for block in self._page() if not isinstance(block, Picture))


class Run(Result):
    """The result of `simulate`, `compare`, `sweep` or `open_run`, with its games."""

    def __init__(self, data: dict[str, Any], plan: Plan) -> None:
        super().__init__(data)
        self._plan, self._folder = plan, data["out"] and Path(data["out"]).absolute()

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each game, in order. Games that were not saved are played again from the seed."""
        import pyarrow

        return pyarrow.concat_tables(list(self._tables())).sort_by("game").to_pandas()

    def _tables(self) -> Iterator[pyarrow.Table]:
        """Ends in an error unless the rows are those that the summary was made from."""
        if self._folder:
            tables = stored_tables(Store(self._folder), self._data["_deals"], self._data.get("damaged", ()))
            fault = f"the games in {self._folder} have changed since this result; open the run again"
        else:
            tables = replayed_tables(self._plan, self._data["_deals"], self._data["_kept"])
            fault = "a plug-in has changed since this unsaved run, so its games cannot be played again; run it anew"
        return held_to(tables, self._data["_totals"], fault)


def store_of(run: Run | str | Path) -> Store:
    if isinstance(run, Run) and not run._folder:
        raise InputError("this run was not saved; play it again without save=False")
    return Store(run._folder if isinstance(run, Run) else run)
