"""The view of the command `ask`. The wording and figures of each type of answer come from its `Finding`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from simsorry.answers.questions import Answer
from simsorry.core.phrases import counted
from simsorry.errors import InputError
from simsorry.findings.base import Finding, finding_text
from simsorry.findings.counts import Counted
from simsorry.render.drawing import Axes, Plot, draw_intervals, literal
from simsorry.render.panel_words import NO_FIT, NO_PANEL, panel_sentence, panel_table, with_panel
from simsorry.render.view import View
from simsorry.render.views.counts import CountView
from simsorry.stats.figures import Effect, Figure, Heading, largest
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.studies.metrics import METRICS, SKILL_AXIS
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.caveats import shares_of
from simsorry.wording.cells import difference_text, figure_table, unsettled
from simsorry.wording.json_forms import Json, effect_json, figure_json, present
from simsorry.wording.numbers import plus_minus


def _effects_page(effects: Sequence[Effect]) -> Page:
    """Gives a table of effects, each of which is the difference that some change makes to a metric.

    A note follows if a difference in the first metric is too small to tell from chance.
    """
    has_baseline, unit = bool(effects[0].baseline), effects[0].difference.unit
    rows = []
    for each in effects:
        label = each.label if each.difference.unit in (unit, "number") else f"{each.label} ({each.difference.unit})"
        before = [plus_minus(each.baseline, METRICS[each.metric].unit)] if each.baseline else []
        rows.append([label, *before, difference_text(each.difference, short=has_baseline)])
    has_one_unit = unit != "number" and all(each.difference.unit == unit for each in effects)
    difference = f"difference, in {unit}" if has_one_unit else "difference"
    headers = ["metric", "before", difference] if has_baseline else ["metric", difference]
    what = "win rate" if unit == "points" else METRICS[effects[0].metric].label
    of_first_metric = [each.difference for each in effects if each.metric == effects[0].metric and each.value]
    return [Table(headers, rows), *unsettled(of_first_metric, what)]


def _figures_json(finding: Finding) -> Json:
    effects, figures = list(map(effect_json, finding.effects)), list(map(figure_json, finding.figures))
    return {"games": finding.games, "effects": effects, "figures": figures}


def _member_json(finding: Finding) -> Json:
    """Gives the JSON of a finding as it was measured with one of the strategies that cross-check it (the panel)."""
    counts = CountView(finding.count).estimates() if isinstance(finding, Counted) else {}
    return counts | _figures_json(finding) | {"unfinished_share": largest(shares_of(finding.bases) or [UNKNOWN])}


def _own_figures(finding: Finding) -> list[Figure]:
    return list(finding.figures)


def _own_effects(finding: Finding) -> list[Figure]:
    return [each.as_figure() for each in finding.effects]


def _every_figure(finding: Finding) -> list[Figure]:
    return _own_figures(finding) + _own_effects(finding)


class AnswerView(View[Answer]):
    """The view of an answer to `ask`. One found by counting events is shown as the command `count` shows it."""

    command = "ask"

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def out(self) -> str | None:
        return self.result.out

    def subtitle(self) -> str:
        games = self.result.finding.games
        return f"{counted(games)}, seed {self.result.seed}" if games else ""

    def unfinished_shares(self) -> Sequence[Estimate]:
        return shares_of(self.result.finding.bases)

    def _caveats(self) -> list[str]:
        caveats = {NO_PANEL: self.result.lacks_panel, NO_FIT: self.result.lacks_fit}
        return [text for text, applies in caveats.items() if applies]

    def _text(self) -> str:
        """Gives the answer as one text for the JSON, with whether it holds for other strategies and with its caveats.

        An answer that was found by counting events, or that is a yes or a no, has neither of those additions.
        """
        text = finding_text(self.result.finding)
        if isinstance(self.result.finding, Counted) or not self.result.finding.tells_of_the_panel:
            return text
        return " ".join([with_panel(text, self.result.panel), *self._caveats()])

    def keys(self) -> Json:
        answer, finding = self.result, self.result.finding
        data = {
            "id": answer.id,
            "question": answer.question,
            "answer": self._text(),
            **_figures_json(finding),
            "seed": answer.seed,
            "strategy": answer.strategy,
            "understood": answer.understood,
            "panel": {
                name: _member_json(found) | {"leading": figure_json(answer.panel.leading[name])}
                for name, found in answer.panel.findings.items()
            },
            "holds": answer.panel.holds,
            "stand_in": False,
        }
        data |= present(out=answer.out)
        if isinstance(finding, Counted):
            data |= {key: value for key, value in CountView(finding.count).keys().items() if key not in data}
        return data | finding.json_keys() | {"unfinished_share": largest(self.unfinished_shares() or [UNKNOWN])}

    def rows(self) -> list[Json]:
        return [*map(effect_json, self.result.finding.effects)] or [*map(figure_json, self.result.finding.figures)]

    def answer(self) -> Page:
        """Gives the answer itself, without the question above it or the notes below it."""
        finding, panel = self.result.finding, self.result.panel
        said: Page = [Line(text) for text in [panel_sentence(panel)] if text and finding.tells_of_the_panel]
        if isinstance(finding, Counted):
            first, *rest = CountView(finding.count).answer()
            return [first, *said, *rest]
        page: Page = [*map(Line, finding.paragraphs()), *said]
        if finding.has_tables:
            page += [figure_table(finding.figures)] if finding.figures else []
            page += _effects_page(finding.effects) if finding.effects else []
            page += panel_table(panel, _every_figure) if finding.has_panel_table else []
        return page + finding.example()

    def body(self) -> Page:
        return [
            Line(self.result.question, "heading"),
            Line(f"Read as: {self.result.understood}", "verbatim"),
            *self.answer(),
            *(Line(text, "note") for text in self._caveats()),
        ]

    def notes(self) -> Page:
        finding = self.result.finding
        if isinstance(finding, Counted):
            return CountView(finding.count).notes()
        return [*finding.notes(), *super().notes()] if finding.games else []

    def _draw(self, ax: Axes, **what: Any) -> None:
        draw_intervals(ax, **what)
        ax.set_title(literal(self.result.question + self.result.finding.plot_suffix, 50), fontsize=10, loc="left")

    def plots(self) -> dict[str, Plot]:
        """Gives the functions that draw the answer's plots, by name: one for each unit of its figures and effects.

        An effect is the difference that a change makes. Each plot sets the strategies that were measured side by side.
        """
        finding, plots = self.result.finding, dict[str, Plot]()
        if isinstance(finding, Counted):
            return CountView(finding.count).plots()
        if not finding.games:
            raise InputError("this rule has no figures to draw; drop --plot")
        for name, figures_of in (("figures", _own_figures), ("effects", _own_effects)):
            main, members = figures_of(finding), self.result.panel.side_by_side(figures_of)
            for unit, axis in dict.fromkeys((figure.unit, figure.axis) for figure in main):
                series = {
                    player: {each.label: each.estimate for each in own if (each.unit, each.axis) == (unit, axis)}
                    for player, own in (members | {self.result.strategy: main}).items()
                    if own is main or axis != SKILL_AXIS
                }
                key = f"{name}-{unit}-more" if f"{name}-{unit}" in plots else f"{name}-{unit}"
                zero = 0 if name == "effects" else finding.reference_line()
                plots[key] = partial(self._draw, series=series, unit=unit, zero=zero, axis=axis)
        return plots
