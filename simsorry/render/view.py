"""How one kind of result is shown: as JSON, as a page that fits 80 columns, as rows, and as plots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from simsorry.core.vocabulary import spoken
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
        """Its JSON, less the command and the rules."""

    @abstractmethod
    def body(self) -> Page: ...

    @abstractmethod
    def plots(self) -> dict[str, Plot]:
        """By the name that picks each."""

    def rows(self) -> list[Json]:
        """The main table."""
        return [self.json()]

    def subtitle(self) -> str:
        """What was played."""
        return ""

    def notes(self) -> Page:
        return [Line(INTERVALS, "note")]

    def unfinished_shares(self) -> Sequence[Estimate]:
        return ()

    @property
    def out(self) -> str | None:
        return None

    def spoken(self, text: str) -> str:
        return spoken(text, self.heading.noun)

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
        """One plot by its `kind`, or all of them. With `ax`, the first is drawn there."""
        from simsorry.render.canvas import figure_of

        available = self.plots()
        if kind and kind not in available:
            raise unknown("plot for this result", kind, available)
        chosen = [available[kind]] if kind else list(available.values())
        columns = 1 if narrow or len(chosen) == 1 else self.plot_columns
        width = 11.5 if columns == 2 else 6.5 if narrow else 8
        return figure_of(chosen, columns, width, ax, self.title(), self.assumed(), caption(self.unfinished_shares()))
