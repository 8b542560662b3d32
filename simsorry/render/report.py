"""The writing of a report, either as one HTML file or as Markdown with a folder of pictures beside it.

A brief can be a PDF as well.
"""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import jinja2

from simsorry.answers.balance import BalanceReport, SavedReport
from simsorry.answers.briefs import Brief
from simsorry.core.phrases import listed
from simsorry.files import write_whole
from simsorry.render.canvas import rendered, save
from simsorry.render.chapters import LIMITS_TITLE, Chapter, balance_chapters, closing_chapters, saved_chapters
from simsorry.render.scorecard_words import WordedVerdict
from simsorry.render.views.briefs import BriefView
from simsorry.render.views.reports import BalanceReportView, SavedReportView
from simsorry.wording.blocks import Block, Line, Page, Picture, Table, html_of, markdown_of, markdown_text

_TITLE = "Balance report"


@dataclass(frozen=True)
class Document:
    """All that a report says, in a form that can be written as HTML or as Markdown."""

    title: str
    subtitle: str
    chapters: Sequence[Chapter]
    top: Sequence[Block] = ()  # This stands right below the subtitle.
    scorecards: Mapping[str, Sequence[WordedVerdict]] = field(default_factory=dict)  # These are by the rules' name.
    players: str = ""  # This text says which strategies played the games behind the scorecards.
    is_brief: bool = False


def _write_html(path: Path, document: Document) -> None:
    def picture(block: Picture) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(rendered(block.figure, "svg")).decode()

    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    numbers = {chapter.title: number for number, chapter in enumerate(document.chapters, 1)}
    helpers = {"picture": picture, "html_of": html_of, "numbers": numbers, "limits": LIMITS_TITLE}
    write_whole(path, template.render(**vars(document), **helpers))


def _opening(document: Document) -> Iterator[Line | Table]:
    """Gives the start of a Markdown report: its scorecards (tables of verdicts on the rules), or else its findings."""
    yield from (block for block in document.top if not isinstance(block, Picture))
    if document.is_brief:
        return
    if not document.scorecards:
        yield Line("Findings", "heading")
        yield from (Line(finding, "item") for chapter in document.chapters for finding in chapter.findings)
        return
    for name, (*scores, fix) in document.scorecards.items():
        yield Line(f"Scorecard: {name}" if len(document.scorecards) > 1 else "Scorecard", "heading")
        yield Line(f"What to fix first: {fix.text}")
        yield Table(["topic", "verdict", "finding"], [[each.topic, each.verdict, each.text] for each in scores], 3)
    yield Line(f"{document.players} The tables below have the intervals, and the limits of the verdicts.")


def _write_markdown(path: Path, document: Document) -> None:
    parts = [
        markdown_of(Line(document.title, "title")),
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


def _write_pdf(path: Path, document: Document, paper: str) -> None:
    from simsorry.render.pdf import pdf_of

    page: Page = [Line(document.subtitle, "note")]
    for chapter in document.chapters:
        page += [Line(chapter.title, "heading"), *chapter.blocks]
    write_whole(path, pdf_of(document.title, page, paper, most_pages=2))


def _document(report: BalanceReport | SavedReport | Brief) -> Document:
    if isinstance(report, Brief):
        chapters = [Chapter(*part) for part in BriefView(report).sheets()]
        subtitle = f"How {listed(report.rule_sets)} fared in simulated games."
        return Document(report.title or "Balance brief", subtitle, chapters, is_brief=True)
    if isinstance(report, SavedReport):
        saved = SavedReportView(report)
        chapters = saved_chapters(saved) + closing_chapters(saved.assumed(), report.repeat, saved.heading.noun, {})
        return Document(report.title or _TITLE, f"{saved.rules_words()}.", chapters)
    view = BalanceReportView(report)
    searches = {name: scorecard.search for name, scorecard in report.scorecards.items()}
    return Document(
        report.title or _TITLE,
        f"{view.rules_words()}.",
        balance_chapters(view) + closing_chapters(view.assumed(), report.repeat, view.heading.noun, searches),
        view.against_the_goals(),
        view.verdicts(),
        view.players_text(),
    )


def write_report(report: BalanceReport | SavedReport | Brief, paper: str = "a4") -> None:
    path, document = Path(report.out), _document(report)
    if path.suffix.lower() == ".pdf":
        _write_pdf(path, document, paper)
    else:
        (_write_markdown if path.suffix.lower() == ".md" else _write_html)(path, document)
