"""The balance report, as one HTML file or as Markdown with pictures beside it."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from simsorry.analysis.unfinished import caption
from simsorry.files import write_whole
from simsorry.render import boards, plots
from simsorry.render.blocks import Line, Page, Picture, Table, html_of, markdown_of, markdown_text
from simsorry.render.canvas import canvas, plain_text, rendered, save
from simsorry.render.figures import figure_of
from simsorry.render.pages import PAGES, footnotes
from simsorry.render.phrases import title_of
from simsorry.render.study_pages import figure_table

Data = dict[str, Any]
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


def _chart(section: Data, runs: dict[str, Data]) -> Page:
    by_unit: dict[str, dict[str, Data]] = {}
    for rules, figures in section["figures"].items():
        for found in figures:
            by_unit.setdefault(found["unit"], {name: {} for name in section["figures"]})[rules][found["label"]] = found[
                "estimate"
            ]
    heights = {
        unit: 0.75 + (0.3 if len(series) == 1 else 0.15) * sum(map(len, series.values()))
        for unit, series in by_unit.items()
    }
    drawn = [unit for unit, series in by_unit.items() if sum(map(len, series.values())) > 1]
    if not drawn:
        return []
    counts = sorted({found["games"] for figures in section["figures"].values() for found in figures})
    games = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
    about = next(iter(runs.values()))["rules"] if len(runs) == 1 else f"{len(runs)} rule sets"
    assumed = [f"some facts of {name} (see Assumptions)" for name, run in runs.items() if run["assumed"]]
    figure = canvas(
        _WIDTH,
        sum(heights[unit] for unit in drawn) + 0.8,
        f"{section['title']}: {about}; {games} games",
        assumed,
        caption(section),
    )
    for unit, ax in zip(
        drawn, figure.subplots(len(drawn), squeeze=False, height_ratios=[heights[u] for u in drawn]).flat, strict=True
    ):
        plots.intervals(
            ax, by_unit[unit], unit, 0 if unit == "points" or section["title"] == "The difference" else None
        )
    return [Picture(figure, section["title"])]


def _single_plot(plot: plots.Plot, run: Data, height: float, label: str) -> Picture:
    figure = canvas(_WIDTH, height, f"{run['rules']}: {run['games']:,} games", run["assumed"], caption(run))
    plot(run, figure.subplots())
    return Picture(figure, label)


def _section(section: Data, runs: dict[str, Data]) -> Chapter:
    tables = {rules: figure_table(figures) for rules, figures in section["figures"].items()}
    table = next(iter(tables.values()))
    if len(runs) > 1 and "difference" not in tables:
        rows = [[rules * (not at), *row] for rules, each in tables.items() for at, row in enumerate(each.rows)]
        table = Table(["rules", *table.headers], rows, 2)
    pictures = _chart(section, runs)
    if section["title"] == "Length" and len(runs) <= 2:
        pictures = [_single_plot(plots.lengths, run, 3.4, "The length of games") for run in runs.values()]
    return Chapter(section["title"], [Line(section["note"], "note"), *pictures, table], section["findings"])


@plain_text()
def balance_chapters(data: Data) -> list[Chapter]:
    chapters = [_section(section, data["_runs"]) for section in data["sections"]]
    maps: Page = [
        _single_plot(boards.landings, run, 5.4, "A heat map of the board")
        for run in data["_runs"].values()
        if "landings" in run
    ]
    note = Line("How often a move ended on each square, before any slide. A dot marks where a slide begins.", "note")
    return chapters + ([Chapter("The board", [note, *maps])] if maps else [])


def saved_chapter(result: Data, findings: list[str]) -> Chapter:
    picture = Picture(figure_of(result, narrow=True), title_of(result))
    return Chapter(title_of(result), [picture, *PAGES[result["command"]](result), *footnotes(result)], findings)


def _closing(data: Data) -> list[Chapter]:
    assumed = [Line(fact, "item") for fact in data["assumed"]] or [Line("These results rest on no assumed fact.")]
    return [
        Chapter("Assumptions", list(assumed)),
        Chapter("Definitions", [Line(text, "item") for text in _DEFINITIONS]),
        Chapter("To make this report again", [Line(data["repeat"], "verbatim")]),
    ]


def _write_html(path: Path, **parts: Any) -> None:
    def picture(block: Picture) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(rendered(block.figure, "svg")).decode()

    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    write_whole(path, template.render(picture=picture, html_of=html_of, **parts))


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


def write_report(path: Path, data: Data, chapters: list[Chapter]) -> None:
    subtitle = f"{data['rules']}." + (
        f" Unless stated, {data['strategy']} plays every seat; each table gives its number of games."
        if "strategy" in data
        else ""
    )
    parts: dict[str, Any] = {"title": "Balance report", "subtitle": subtitle, "chapters": chapters + _closing(data)}
    (_write_markdown if path.suffix.lower() == ".md" else _write_html)(path, **parts)
