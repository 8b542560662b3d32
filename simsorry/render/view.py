"""The base class of views. A view shows a result as JSON, as a page that fits 80 columns, as rows, and as plots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from simsorry.errors import unknown
from simsorry.render.drawing import Axes, Drawing, Plot
from simsorry.stats.figures import Heading
from simsorry.stats.intervals import Estimate
from simsorry.wording.blocks import Line, Page
from simsorry.wording.caveats import caption
from simsorry.wording.cells import assumed_line
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import INTERVALS, heading_text

Shown = TypeVar("Shown")


@dataclass(frozen=True)
class View(ABC, Generic[Shown]):
    """A result together with the ways to show it. Each type of result has a subclass."""

    result: Shown

    plot_columns: ClassVar[int] = 2

    @property
    @abstractmethod
    def command(self) -> str: ...

    @property
    @abstractmethod
    def heading(self) -> Heading: ...

    @abstractmethod
    def keys(self) -> Json:
        """Gives the JSON that is particular to this result. `json` adds the command, rules and assumptions."""

    @abstractmethod
    def body(self) -> Page: ...

    @abstractmethod
    def plots(self) -> dict[str, Plot]:
        """Gives the functions that draw the plots of the result, each under the name by which a user asks for it."""

    def rows(self) -> list[Json]:
        """Gives the rows of the result's main table, for pandas and for CSV."""
        return [self.json()]

    def subtitle(self) -> str:
        """Gives the part of the title that follows the rules, such as the number of games and the seed."""
        return ""

    def notes(self) -> Page:
        return [Line(INTERVALS, "note")]

    def unfinished_shares(self) -> Sequence[Estimate]:
        return ()

    @property
    def out(self) -> str | None:
        """Gives the path at which the result was saved, or None if it was not saved."""
        return None

    def rules_words(self) -> str:
        return heading_text(self.heading)

    def assumed(self) -> list[str]:
        return self.heading.assumed

    def title(self) -> str:
        return ": ".join(filter(None, [self.rules_words(), self.subtitle()]))

    def json(self) -> Json:
        return {"command": self.command, "rules": self.rules_words(), "assumed": self.assumed()} | self.keys()

    def footnotes(self) -> Page:
        return [*assumed_line(self.assumed()), *self.notes()]

    def page(self) -> Page:
        saved = [Line(f"Saved in {self.out}", "verbatim")] if self.out else []
        return [Line(self.title(), "title"), *self.body(), *self.footnotes(), *saved]

    def figure(self, kind: str | None = None, ax: Axes | None = None, narrow: bool = False) -> Drawing:
        """Gives a figure with the plot that `kind` names, or else with all plots, in one column if `narrow` is true.

        If `ax` is given, only the first plot is drawn, on those axes.
        """
        from simsorry.render.canvas import figure_of

        available = self.plots()
        if kind and kind not in available:
            raise unknown("plot for this result", kind, available)
        chosen = [available[kind]] if kind else list(available.values())
        columns = 1 if narrow or len(chosen) == 1 else self.plot_columns
        width = 11.5 if columns == 2 else 6.5 if narrow else 8
        return figure_of(chosen, columns, width, ax, self.title(), self.assumed(), caption(self.unfinished_shares()))
