"""The writing of a report, either as one HTML file or as Markdown with a folder of pictures beside it."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import jinja2

from simsorry.answers.balance import BalanceReport, SavedReport
from simsorry.files import write_whole
from simsorry.render.canvas import rendered, save
from simsorry.render.chapters import LIMITS_TITLE, Chapter, balance_chapters, closing_chapters, saved_chapters
from simsorry.render.scorecard_words import WordedVerdict
from simsorry.render.views.reports import BalanceReportView, SavedReportView
from simsorry.wording.blocks import Line, Picture, Table, html_of, markdown_of, markdown_text

_TITLE = "Balance report"


@dataclass(frozen=True)
class Document:
    """All that a report says, in a form that can be written as HTML or as Markdown."""

    subtitle: str
    chapters: Sequence[Chapter]
    # The keys of these two are the names of the rules. A search is a command that looks for a cure for the worst fault.
    scorecards: Mapping[str, Sequence[WordedVerdict]] = field(default_factory=dict)
    searches: Mapping[str, str | None] = field(default_factory=dict)
    players: str = ""  # This text says which strategies played the games behind the scorecards.


def _write_html(path: Path, document: Document) -> None:
    def picture(block: Picture) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(rendered(block.figure, "svg")).decode()

    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    numbers = {chapter.title: number for number, chapter in enumerate(document.chapters, 1)}
    helpers = {"picture": picture, "html_of": html_of, "numbers": numbers, "limits": LIMITS_TITLE}
    write_whole(path, template.render(title=_TITLE, **vars(document), **helpers))


def _opening(document: Document) -> Iterator[Line | Table]:
    """Gives the start of a Markdown report: its scorecards (tables of verdicts on the rules), or else its findings."""
    if not document.scorecards:
        yield Line("Findings", "heading")
        yield from (Line(finding, "item") for chapter in document.chapters for finding in chapter.findings)
        return
    for name, (*scores, fix) in document.scorecards.items():
        yield Line(f"Scorecard: {name}" if len(document.scorecards) > 1 else "Scorecard", "heading")
        yield Line(f"What to fix first: {fix.text}")
        yield Table(["topic", "verdict", "finding"], [[each.topic, each.verdict, each.text] for each in scores], 3)
        if search := document.searches[name]:
            yield from (Line("To look for a cure:"), Line(search, "verbatim"))
    yield Line(f"{document.players} The tables below have the intervals, and the limits of the verdicts.")


def _write_markdown(path: Path, document: Document) -> None:
    parts = [
        markdown_of(Line(_TITLE, "title")),
        markdown_text(document.subtitle),
        *map(markdown_of, _opening(document)),
    ]
    pictures = 0
    for chapter in document.chapters:
        parts.append(markdown_of(Line(chapter.title, "heading")))
        for block in chapter.blocks:
            if isinstance(block, Picture):
                pictures += 1
                words = re.sub("[^a-z0-9]+", "-", block.caption.lower())[:30].strip("-")
                name = f"{path.stem}-pictures/{pictures:02}-{words}.png"
                save(block.figure, path.parent / name)
                parts.append(f"![{markdown_text(block.caption)}]({quote(name)})")
            elif isinstance(block, Line) and block.style == "title":
                parts.append(f"### {markdown_text(block.text)}")  # A title within a chapter ranks below its heading.
            else:
                parts.append(markdown_of(block))
    write_whole(path, "\n\n".join(parts) + "\n")


def _document(report: BalanceReport | SavedReport) -> Document:
    if isinstance(report, SavedReport):
        saved = SavedReportView(report)
        return Document(
            f"{saved.rules_words()}.",
            saved_chapters(saved) + closing_chapters(saved.assumed(), report.repeat, saved.heading.noun),
        )
    view = BalanceReportView(report)
    return Document(
        f"{view.rules_words()}.",
        balance_chapters(view) + closing_chapters(view.assumed(), report.repeat, view.heading.noun),
        view.verdicts(),
        {name: scorecard.search for name, scorecard in report.scorecards.items()},
        view.players_text(),
    )


def write_report(report: BalanceReport | SavedReport) -> None:
    path = Path(report.out)
    (_write_markdown if path.suffix.lower() == ".md" else _write_html)(path, _document(report))
