"""The balance report, as one HTML file or as Markdown with pictures beside it."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from simsorry.files import write_whole
from simsorry.render.blocks import Line, Page, Picture, Table, html_of, markdown_of, markdown_text
from simsorry.render.canvas import canvas, plain_text, rendered, save
from simsorry.render.caveats import caption, shares_of
from simsorry.render.drawing import Axes, draw_intervals
from simsorry.render.phrases import figure_table
from simsorry.render.views.reports import BalanceReportView, ReportView, SavedReportView, WordedSection
from simsorry.render.views.run_plots import draw_landings, draw_lengths
from simsorry.render.words import rules_text
from simsorry.stats.figures import Unit
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.studies.balance import BalanceReport, SavedReport

_WIDTH = 6.0  # Inches: the text of a plot stays legible on a phone.
_DEFINITIONS = (
    "Brackets hold 95% intervals. Those of a family of differences hold together; "
    "a difference is shown when its interval excludes zero.",
    "A turn is one player's go, extra cards included.",
    "An unfinished game counts in lengths and counts up to max_turns, and is left out of what needs a winner.",
    "A fair share is one over the number of players or teams. A seat's gap is its share of the wins less that.",
    "Skill is (w - f) / (1 - f), where w is the stronger player's share of the wins and f its fair share.",
    "greedy takes the move that gains most on the others right now; random takes any; expert is tuned for the edition.",
    "simsorry is not affiliated with Hasbro, whose trademark Sorry! is.",
)


@dataclass
class Chapter:
    title: str
    blocks: Page
    findings: Sequence[str] = field(default_factory=list)


def _chart(section: WordedSection, runs: dict[str, Outcome]) -> Page:
    by_unit: dict[Unit, dict[str, dict[str, Estimate]]] = {}
    for rules, figures in section.figures.items():
        for found in figures:
            by_unit.setdefault(found.unit, {name: {} for name in section.figures})[rules][found.label] = found.estimate
    dots = {unit: sum(map(len, series.values())) for unit, series in by_unit.items()}
    heights = {
        unit: 0.75 + (0.3 if len(section.figures) == 1 else 0.15) * count for unit, count in dots.items() if count > 1
    }
    if not heights:
        return []
    every = [found for figures in section.figures.values() for found in figures]
    counts = sorted({found.games for found in every})
    games = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
    subject = rules_text(next(iter(runs.values())).rules) if len(runs) == 1 else f"{len(runs)} rule sets"
    assumed = [f"some facts of {name} (see Assumptions)" for name, run in runs.items() if run.rules.assumed]
    warning = caption(shares_of(found.basis for found in every))
    figure = canvas(_WIDTH, sum(heights.values()) + 0.8, f"{section.title}: {subject}; {games} games", assumed, warning)
    for unit, ax in zip(
        heights, figure.subplots(len(heights), squeeze=False, height_ratios=[*heights.values()]).flat, strict=True
    ):
        draw_intervals(ax, by_unit[unit], unit, 0 if unit == "points" or section.is_difference else None)
    return [Picture(figure, section.title)]


def _single_plot(draw: Callable[[Outcome, Axes], None], run: Outcome, height: float, label: str) -> Picture:
    title = f"{rules_text(run.rules)}: {run.games:,} games"
    figure = canvas(_WIDTH, height, title, run.rules.assumed, caption([run.unfinished_share]))
    draw(run, figure.subplots())
    return Picture(figure, label)


def _chapter(section: WordedSection, runs: dict[str, Outcome]) -> Chapter:
    tables = {rules: figure_table(figures) for rules, figures in section.figures.items()}
    table = next(iter(tables.values()))
    if len(runs) > 1 and not section.is_difference:
        rows = [[rules * (not at), *row] for rules, each in tables.items() for at, row in enumerate(each.rows)]
        table = Table(["rules", *table.headers], rows, 2)
    pictures: Page
    if section.is_length and len(runs) <= 2:
        pictures = [_single_plot(draw_lengths, run, 3.4, "The length of games") for run in runs.values()]
    else:
        pictures = _chart(section, runs)
    return Chapter(section.title, [Line(section.note, "note"), *pictures, table], section.findings)


@plain_text()
def _balance_chapters(view: BalanceReportView) -> list[Chapter]:
    runs = view.result.outcomes
    maps: Page = [
        _single_plot(draw_landings, run, 5.4, "A heat map of the board") for run in runs.values() if run.detail
    ]
    note = Line("How often a move ended on each square, before any slide. A dot marks where a slide begins.", "note")
    return [_chapter(section, runs) for section in view.sections()] + [Chapter("The board", [note, *maps])] * bool(maps)


def _saved_chapters(view: SavedReportView) -> list[Chapter]:
    return [
        Chapter(
            run.title(),
            [Picture(run.figure(narrow=True), run.title()), *run.body(), *run.footnotes()],
            section.findings,
        )
        for run, section in zip(view.views(), view.sections(), strict=True)
    ]


def _closing(assumed: list[str], repeat: str) -> list[Chapter]:
    facts: Page = [Line(fact, "item") for fact in assumed] or [Line("These results rest on no assumed fact.")]
    return [
        Chapter("Assumptions", facts),
        Chapter("Definitions", [Line(text, "item") for text in _DEFINITIONS]),
        Chapter("To make this report again", [Line(repeat, "verbatim")]),
    ]


def _write_html(path: Path, title: str, subtitle: str, chapters: list[Chapter]) -> None:
    def picture(block: Picture) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(rendered(block.figure, "svg")).decode()

    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    write_whole(
        path, template.render(picture=picture, html_of=html_of, title=title, subtitle=subtitle, chapters=chapters)
    )


def _write_markdown(path: Path, title: str, subtitle: str, chapters: list[Chapter]) -> None:
    findings = [f"- {markdown_text(finding)}" for chapter in chapters for finding in chapter.findings]
    parts, pictures = (
        [markdown_of(Line(title, "title")), markdown_text(subtitle), "## Findings", "\n".join(findings)],
        0,
    )
    for chapter in chapters:
        parts.append(markdown_of(Line(chapter.title, "heading")))
        for block in chapter.blocks:
            if isinstance(block, Picture):
                pictures += 1
                words = re.sub("[^a-z0-9]+", "-", block.caption.lower())[:30].strip("-")
                name = f"{path.stem}-pictures/{pictures:02}-{words}.png"
                save(block.figure, path.parent / name)
                parts.append(f"![{markdown_text(block.caption)}]({quote(name)})")
            else:
                parts.append(
                    markdown_of(Line(block.text) if isinstance(block, Line) and block.style == "title" else block)
                )
    write_whole(path, "\n\n".join(parts) + "\n")


def write_report(report: BalanceReport | SavedReport) -> None:
    view: ReportView[Any]
    if isinstance(report, BalanceReport):
        view = BalanceReportView(report)
        chapters = _balance_chapters(view)
        players = f" Unless stated, {report.strategy} plays every seat; each table gives its number of games."
    else:
        view = SavedReportView(report)
        chapters, players = _saved_chapters(view), ""
    path, chapters = Path(report.out), chapters + _closing(view.assumed(), report.repeat)
    write = _write_markdown if path.suffix.lower() == ".md" else _write_html
    write(path, "Balance report", f"{view.rules_words()}.{players}", chapters)
