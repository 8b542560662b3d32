"""The views of `report`. `render/report.py` makes the document from them."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from simsorry.render.blocks import Line, Page
from simsorry.render.drawing import Plot
from simsorry.render.json_forms import Json, figure_json
from simsorry.render.sentences import finding_text
from simsorry.render.view import View
from simsorry.render.views.run_plots import draw_lengths
from simsorry.render.views.runs import SUMMARY_VIEWS, SummaryView
from simsorry.render.words import rules_text
from simsorry.stats.figures import Figure, Heading
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.studies.balance import BalanceReport, SavedReport, Section
from simsorry.studies.findings import Finding, GameLength, SeatGaps

Reported = TypeVar("Reported", BalanceReport, SavedReport)


@dataclass(frozen=True)
class WordedSection:
    title: str
    note: str
    findings: list[str]
    figures: dict[str, list[Figure]]  # By the name of the rules.
    is_difference: bool = False
    is_length: bool = False


class ReportView(View[Reported]):
    command = "report"

    @abstractmethod
    def sections(self) -> list[WordedSection]: ...

    @abstractmethod
    def outcomes(self) -> list[Outcome]: ...

    @property
    def out(self) -> str:
        return self.result.out

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [self.outcomes()[0].unfinished_share]

    def keys(self) -> Json:
        sections = [
            {
                "title": section.title,
                "note": section.note,
                "findings": section.findings,
                "figures": {rules: list(map(figure_json, figures)) for rules, figures in section.figures.items()},
            }
            for section in self.sections()
        ]
        return {"sections": sections, "repeat": self.result.repeat, "out": self.out}

    def rows(self) -> list[Json]:
        return [
            {"section": section.title, "rules": rules} | figure_json(figure)
            for section in self.sections()
            for rules, figures in section.figures.items()
            for figure in figures
        ]

    def body(self) -> Page:
        return [Line(finding, "item") for section in self.sections() for finding in section.findings]

    def plots(self) -> dict[str, Plot]:
        return {"length": partial(draw_lengths, self.outcomes()[0])}


def _figures_of(finding: Finding) -> list[Figure]:
    figures = [*finding.figures] or [effect.as_figure() for effect in finding.effects]
    if isinstance(finding, SeatGaps):
        return [replace(gap, label=f"seat {seat}, {gap.label}") for seat, gap in enumerate(figures, 1)]
    return figures


class BalanceReportView(ReportView[BalanceReport]):
    @property
    def heading(self) -> Heading:
        return Heading(self.result.rule_sets)

    def rules_words(self) -> str:
        return "; ".join(map(rules_text, self.result.rule_sets))

    def assumed(self) -> list[str]:
        return [f"{rules.name}: {fact}" for rules in self.result.rule_sets for fact in rules.assumed]

    def outcomes(self) -> list[Outcome]:
        return list(self.result.outcomes.values())

    def keys(self) -> Json:
        return {"seed": self.result.seed, "strategy": self.result.strategy, "games": self.result.games} | super().keys()

    def _worded(self, section: Section) -> WordedSection:
        title, several = section.topic.title, len(self.result.rule_sets) > 1
        return WordedSection(
            title,
            section.topic.note,
            [f"{name}: " * several + finding_text(finding, title) for name, finding in section.findings.items()],
            {name: _figures_of(finding) for name, finding in section.findings.items()},
            is_length=any(isinstance(finding, GameLength) for finding in section.findings.values()),
        )

    def sections(self) -> list[WordedSection]:
        sections = list(map(self._worded, self.result.sections))
        if not (change := self.result.difference):
            return sections
        before, after = self.result.outcomes
        note = f"{after} less {before}, on the same deals. These intervals hold together."
        figures = {"difference": _figures_of(change)}
        return [WordedSection("The difference", note, [finding_text(change)], figures, is_difference=True), *sections]


class SavedReportView(ReportView[SavedReport]):
    def views(self) -> list[SummaryView[Any]]:
        return [SUMMARY_VIEWS[type(summary)](summary) for summary in self.result.summaries]

    @property
    def heading(self) -> Heading:
        return Heading([rules for summary in self.result.summaries for rules in summary.heading.rule_sets])

    def rules_words(self) -> str:
        return "saved results"

    def outcomes(self) -> list[Outcome]:
        return [summary.outcomes[0] for summary in self.result.summaries]

    def notes(self) -> Page:
        return []

    def sections(self) -> list[WordedSection]:
        return [
            WordedSection(rules, "", [f"{rules}: {view.finding()}"], {rules: view.length_figures()})
            for view in self.views()
            for rules in [view.rules_words()]
        ]
