"""The views of the command `report`. `render/report.py` makes the document from them."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from simsorry.answers.balance import BalanceReport, SavedReport, Section
from simsorry.answers.panel import Panel
from simsorry.core.game_kind import Ability
from simsorry.core.phrases import listed
from simsorry.findings.base import Finding, finding_text
from simsorry.findings.lengths import GameLength
from simsorry.findings.seats import SeatGaps
from simsorry.kinds.registry import kind_of
from simsorry.render.drawing import Plot
from simsorry.render.goal_words import goal_json, goal_page, recommendation
from simsorry.render.panel_words import NO_FIT, NO_PANEL, with_panel, with_panels
from simsorry.render.scorecard_words import WordedVerdict, verdicts_of
from simsorry.render.view import View
from simsorry.render.views.run_plots import draw_lengths
from simsorry.render.views.runs import SUMMARY_VIEWS, SummaryView
from simsorry.stats.figures import Figure, Heading
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.studies.agreement import all_hold
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.json_forms import Json, figure_json
from simsorry.wording.numbers import in_short, rules_text

Reported = TypeVar("Reported", BalanceReport, SavedReport)


@dataclass(frozen=True)
class WordedSection:
    """One topic of a report, with its findings put into sentences and the figures that back them."""

    title: str
    note: str
    findings: list[str]
    figures: dict[str, list[Figure]]  # The keys of this and of `panels` are the names of the rules.
    is_difference: bool = False  # This is true of the topic that shows how two sets of rules differ.
    is_length: bool = False  # This is true of the topic on the length of games, which is drawn as histograms.
    panels: dict[str, Panel] = field(default_factory=dict)
    base: list[Figure] = field(default_factory=list)  # For a variant, these are the same figures for its edition.

    @property
    def holds(self) -> bool | None:
        return all_hold(panel.holds for panel in self.panels.values())


def _by_rules(figures: dict[str, list[Figure]]) -> Json:
    return {rules: list(map(figure_json, own)) for rules, own in figures.items()}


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

    def more_of(self, section: WordedSection) -> Json:
        """Gives the keys that a subclass adds to the JSON of one topic."""
        return {}

    def keys(self) -> Json:
        sections = [
            {
                "title": section.title,
                "note": section.note,
                "findings": section.findings,
                "figures": _by_rules(section.figures),
            }
            | self.more_of(section)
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

    def plots(self) -> dict[str, Plot]:
        return {"length": partial(draw_lengths, self.outcomes()[0])}


def figures_of(finding: Finding) -> list[Figure]:
    effects = [effect.as_figure() for effect in finding.effects]
    if isinstance(finding, SeatGaps):
        seats = [replace(gap, label=f"seat {seat}, {gap.label}") for seat, gap in enumerate(effects, 1)]
        return [*seats, *finding.figures]
    return [*finding.figures] or effects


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

    def verdicts(self) -> dict[str, list[WordedVerdict]]:
        base = self.result.base.rules.name if self.result.base else ""
        return {name: verdicts_of(scorecard, base) for name, scorecard in self.result.scorecards.items()}

    def players_text(self) -> str:
        """Says in words which strategies played the games behind the report's verdicts, and why any were left out."""
        cast = self.result.cast
        has_weights = [kind_of(rules).has(Ability.WEIGHTS) for rules in self.result.rule_sets]
        players = list(dict.fromkeys([*cast.panel, cast.equal])) if any(has_weights) else [cast.equal]
        text = f"A range runs over the players {listed(players)}." if players[1:] else f"{cast.equal} plays every seat."
        caveats = {NO_PANEL: not all(has_weights), NO_FIT: self.result.lacks_fit}
        return " ".join([text, *(caveat for caveat, applies in caveats.items() if applies)])

    def more_of(self, section: WordedSection) -> Json:
        return {"holds": section.holds} | ({"base": list(map(figure_json, section.base))} if self.result.base else {})

    def _of_member(self, member: str) -> Json:
        """Gives the JSON of all the report's figures that were measured with the strategy named `member`."""
        sections = [
            (
                section.title,
                {
                    rules: figures_of(panel.findings[member])
                    for rules, panel in section.panels.items()
                    if member in panel.findings
                },
            )
            for section in self.sections()
        ]
        return {"sections": [{"title": title, "figures": _by_rules(figures)} for title, figures in sections if figures]}

    def keys(self) -> Json:
        report = self.result
        members = {member: self._of_member(member) for member in report.cast.panel}
        verdicts = [
            {"rules": rules, "topic": each.topic, "verdict": each.verdict, "text": each.text}
            for rules, own in self.verdicts().items()
            for each in own
        ]
        return (
            {"seed": report.seed, "strategy": report.cast.equal, "games": report.games}
            | super().keys()
            | {
                "verdicts": verdicts,
                "base": report.base.rules.name if report.base else None,
                "panel": {member: found for member, found in members.items() if found["sections"]},
                "holds": all_hold(section.holds for section in self.sections()),
                "stand_in": False,
                "title": report.title,
            }
            | goal_json(report.goal_table)
        )

    def against_the_goals(self) -> Page:
        """Gives the table of goals. Only the user's own goals lead to a recommendation."""
        table = self.result.goal_table
        return [*([Line(" ".join(recommendation(table)))] if table.are_own else []), *goal_page(table)]

    def body(self) -> Page:
        page = self.against_the_goals() if self.result.goal_table.are_own or self.result.rule_sets[1:] else []
        for name, verdicts in self.verdicts().items():
            if len(self.result.rule_sets) > 1:
                page.append(Line(name, "heading"))
            page.append(
                Table(["topic", "verdict", ""], [[each.topic, each.verdict, each.text] for each in verdicts], 3)
            )
            if search := self.result.scorecards[name].search:
                page += [Line("To look for a cure:"), Line(search, "verbatim")]
        return page

    def notes(self) -> Page:
        return [Line(f"{self.players_text()} The report has the intervals, and the limits of the verdicts.", "note")]

    def _worded(self, section: Section) -> WordedSection:
        title, note = section.topic.title, section.topic.note
        panels = section.panels
        texts = {name: finding_text(panel.main, title) for name, panel in panels.items()}
        if len(self.result.rule_sets) > 1:
            findings = with_panels(texts, panels)
        else:
            findings = [with_panel(texts[name], panel) for name, panel in panels.items()]
        return WordedSection(
            title,
            note,
            findings,
            {name: figures_of(each.main) for name, each in panels.items()},
            is_length=any(isinstance(each.main, GameLength) for each in panels.values()),
            panels=panels,
            base=figures_of(section.base.main) if section.base else [],
        )

    @in_short()
    def sections(self) -> list[WordedSection]:
        sections = list(map(self._worded, self.result.sections))
        if not (change := self.result.difference):
            return sections
        before, after = self.result.outcomes
        note = f"{after} less {before}, on the same deals. These intervals hold together."
        text = with_panel(finding_text(change.main), change)
        figures = {"difference": figures_of(change.main)}
        return [
            WordedSection("The difference", note, [text], figures, is_difference=True, panels={"difference": change}),
            *sections,
        ]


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

    def body(self) -> Page:
        return [Line(finding, "item") for section in self.sections() for finding in section.findings]

    def notes(self) -> Page:
        return []

    def sections(self) -> list[WordedSection]:
        return [
            WordedSection(rules, "", [f"{rules}: {view.finding()}"], {rules: view.length_figures()})
            for view in self.views()
            for rules in [view.rules_words()]
        ]
