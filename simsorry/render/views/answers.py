"""The view of `ask`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from simsorry.core.phrases import counted
from simsorry.core.rulings import Ruling
from simsorry.errors import InputError
from simsorry.render.drawing import Axes, Plot, draw_intervals, literal
from simsorry.render.panel_words import NO_FIT, NO_PANEL, panel_sentence, panel_table, with_panel
from simsorry.render.sentences import finding_text, rule_sentences
from simsorry.render.view import View
from simsorry.render.views.counts import CountView
from simsorry.stats.figures import Effect, Figure, Heading, largest
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.studies.findings import Change, Counted, Explained, Finding, Handicap, Lengths, Robustness
from simsorry.studies.metrics import METRICS, SKILL_AXIS
from simsorry.studies.probes import Example
from simsorry.studies.questions import Answer
from simsorry.studies.study import Altered
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.caveats import qualified, shares_of
from simsorry.wording.cells import difference_text, figure_table, pace_note, unsettled
from simsorry.wording.json_forms import Json, effect_json, figure_json
from simsorry.wording.numbers import plus_minus


def _effects_page(effects: Sequence[Effect]) -> Page:
    has_baseline, unit = bool(effects[0].baseline), effects[0].difference.unit
    rows = [
        [each.label + f" ({each.difference.unit})" * (each.difference.unit not in (unit, "number"))]
        + ([plus_minus(each.baseline, METRICS[each.metric].unit)] if each.baseline else [])
        + [difference_text(each.difference, short=has_baseline)]
        for each in effects
    ]
    alike = [each.difference for each in effects if each.difference.unit == unit]
    what = "win rate" if unit == "points" else METRICS[effects[0].metric].label
    of_that = [each.difference for each in effects if each.metric == effects[0].metric and each.value]
    in_unit = f", in {unit}" * (len(alike) == len(effects) and unit != "number")
    return [
        Table(["metric", *["before"] * has_baseline, f"difference{in_unit}"], rows),
        *unsettled(of_that, what),
    ]


def _example_page(example: Example) -> Page:
    return [
        Line(f"For example: {example.position}; {example.turn} to play {', '.join(example.cards)}"),
        Line(f"before: {' | '.join(example.moves)}", "item"),
        Line(f"after: {' | '.join(example.changed_moves)}", "item"),
    ]


def _altered_json(altered: Altered) -> Json:
    found = altered.example
    example = found and {
        "position": found.position,
        "turn": found.turn,
        "cards": found.cards,
        "moves": found.moves,
        "changed_moves": found.changed_moves,
    }
    return {"share": altered.share, "games": altered.games, "example": example}


def _ruling_json(rule: Ruling) -> Json:
    other = {"value": rule.other_value, "words": rule.other} if rule.other else None
    return {"value": rule.value, "words": rule.in_force, "printed": rule.printed, "sheets": rule.sheets, "other": other}


def _figures_json(finding: Finding) -> Json:
    effects, figures = list(map(effect_json, finding.effects)), list(map(figure_json, finding.figures))
    return {"games": finding.games, "effects": effects, "figures": figures}


def _member_json(finding: Finding) -> Json:
    counts = CountView(finding.count).estimates() if isinstance(finding, Counted) else {}
    return counts | _figures_json(finding) | {"unfinished_share": largest(shares_of(finding.bases) or [UNKNOWN])}


def _own_figures(finding: Finding) -> list[Figure]:
    return list(finding.figures)


def _own_effects(finding: Finding) -> list[Figure]:
    return [each.as_figure() for each in finding.effects]


def _every_figure(finding: Finding) -> list[Figure]:
    return _own_figures(finding) + _own_effects(finding)


class AnswerView(View[Answer]):
    command = "ask"

    @property
    def heading(self) -> Heading:
        return self.result.heading

    def subtitle(self) -> str:
        games = self.result.finding.games
        return f"{counted(games)}, seed {self.result.seed}" if games else ""

    def unfinished_shares(self) -> Sequence[Estimate]:
        return shares_of(self.result.finding.bases)

    def _caveats(self) -> list[str]:
        caveats = {NO_PANEL: self.result.lacks_panel, NO_FIT: self.result.lacks_fit}
        return [text for text, applies in caveats.items() if applies]

    def _text(self) -> str:
        """That of a count is just as `count` gives it."""
        text = finding_text(self.result.finding)
        return (
            text
            if isinstance(self.result.finding, Counted)
            else " ".join([with_panel(text, self.result.panel), *self._caveats()])
        )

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
        if isinstance(finding, Counted):
            data |= {key: value for key, value in CountView(finding.count).keys().items() if key not in data}
        if isinstance(finding, Lengths):
            data["minutes"] = list(map(figure_json, finding.minutes))
        if isinstance(finding, Handicap):
            data |= {
                "opening": {finding.colour: finding.pawns} if finding.pawns else {},
                "win_rate": finding.even.estimate,
            }
        if isinstance(finding, Explained):
            data |= {"rule": finding.ruling.topic, "ruling": _ruling_json(finding.ruling)}
        if isinstance(change := finding.change if isinstance(finding, Explained) else finding, Change):
            data["alters_moves"] = change.altered and _altered_json(change.altered)
        return data | {"unfinished_share": largest(self.unfinished_shares() or [UNKNOWN])}

    def rows(self) -> list[Json]:
        return [*map(effect_json, self.result.finding.effects)] or [*map(figure_json, self.result.finding.figures)]

    def answer(self) -> Page:
        finding, panel = self.result.finding, self.result.panel
        said: Page = [Line(text) for text in [panel_sentence(panel)] if text]
        if isinstance(finding, Counted):
            first, *rest = CountView(finding.count).answer()
            return [first, *said, *rest]
        if isinstance(finding, Explained):
            *rule, last = rule_sentences(finding)
            return [*map(Line, rule), Line(qualified(lambda: last, finding.bases)), *said]
        page: Page = [Line(finding_text(finding)), *said, *([figure_table(finding.figures)] if finding.figures else [])]
        page += _effects_page(finding.effects) if finding.effects else []
        page += panel_table(panel, _every_figure) if not isinstance(finding, Robustness) else []
        if isinstance(finding, Change) and finding.altered and finding.altered.example:
            page += _example_page(finding.altered.example)
        return page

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
        if isinstance(finding, Change):
            return [pace_note(finding.pace), *super().notes()]
        return super().notes() if finding.games else []

    def _draw(self, ax: Axes, **what: Any) -> None:
        draw_intervals(ax, **what)
        differences = " (differences)" * isinstance(self.result.finding, Change | Explained)
        ax.set_title(literal(self.result.question + differences, 50), fontsize=10, loc="left")

    def plots(self) -> dict[str, Plot]:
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
                kind = f"{name}-{unit}" + "-more" * (f"{name}-{unit}" in plots)
                zero = 0 if name == "effects" else finding.fair_share if isinstance(finding, Handicap) else None
                plots[kind] = partial(self._draw, series=series, unit=unit, zero=zero, axis=axis)
        return plots
