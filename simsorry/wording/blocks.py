"""The blocks that a page is made of, and how they are written for the terminal, as HTML and as Markdown.

Each format escapes the text of a block, so that a name which the user chose is never read as markup.
"""

import html
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from simsorry.inputs import printable


@dataclass(frozen=True)
class Line:
    text: str
    style: str = "plain"  # The other styles are title, heading, note, warning, item and verbatim.
    lead: str = ""  # These words are set in bold before the text.


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # So many columns at the left hold text. The rest hold numbers, which are aligned right.


@dataclass(frozen=True)
class Picture:
    figure: Any
    caption: str


Block = Line | Table | Picture
Page = list[Block]
_TERMINAL_STYLES = {"title": "bold", "heading": "bold", "note": "dim", "warning": "bold yellow"}
_COLOUR_STYLES = {
    "red": "red",
    "blue": "bright_blue",
    "yellow": "yellow",
    "green": "green",
    "orange": "dark_orange",
    "purple": "magenta",
}


def _printable(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _rich_table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, header in enumerate(table.headers):
        shown.add_column(
            Text(_printable(header)), justify="left" if at < table.text_columns else "right", overflow="fold"
        )
    for row in table.rows:
        shown.add_row(*(Text(_printable(cell), _COLOUR_STYLES.get(cell, "")) for cell in row))
    return shown


def print_page(page: Page, console: Console) -> None:
    for before, block in zip([None, *page], page, strict=False):
        if before and (Table in (type(before), type(block)) or getattr(block, "style", "") == "heading"):
            console.print(end="" if getattr(before, "style", "") == "heading" else "\n")
        if isinstance(block, Table):
            console.print(_rich_table(block))
        elif isinstance(block, Line):
            text = Text(_printable(block.text), _TERMINAL_STYLES.get(block.style, ""))
            if block.lead:
                text = Text.assemble((f"{printable(block.lead)} ", "bold"), text)
            if block.style == "verbatim":
                # A board that is drawn in text marks each pawn with the initial of its colour.
                for name, style in _COLOUR_STYLES.items():
                    text.highlight_regex(
                        rf"\[{name[0].upper()}(fi|[fi]?\])|\b[SH]:{name[0].upper()}\d", f"bold reverse {style}"
                    )
            console.print(Text("- ") + text if block.style == "item" else text, soft_wrap=block.style == "verbatim")


def as_text(page: Page) -> str:
    file = io.StringIO()
    print_page(page, Console(file=file, width=80, color_system=None, force_jupyter=False))
    return file.getvalue().rstrip()


def _html_cell(text: str) -> str:
    """Escapes the text of a table's cell, and keeps an interval in it from being split over two lines."""
    return re.sub(r"\([-+\d.,]+ to [-+\d.,]+\)", r'<span style="white-space:nowrap">\g<0></span>', html.escape(text))


def _html_table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ["left" if at < table.text_columns else "right" for at in range(len(cells))]
        return (
            "<tr>"
            + "".join(
                f'<{tag} style="text-align:{side}">{_html_cell(cell)}</{tag}>'
                for side, cell in zip(sides, cells, strict=True)
            )
            + "</tr>"
        )

    body = "\n".join(row(cells, "td") for cells in table.rows)
    return f'<div class="table"><table><thead>{row(table.headers, "th")}</thead><tbody>\n{body}</tbody></table></div>'


def html_of(block: Line | Table) -> str:
    if isinstance(block, Table):
        return _html_table(block)
    tag = {"title": "h3", "heading": "h4", "verbatim": "pre"}.get(block.style, "p")
    lead = f"<b>{html.escape(block.lead)}</b> " if block.lead else ""
    return f'<{tag} class="{block.style} tex2jax_ignore">{lead}{html.escape(block.text)}</{tag}>'


def markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*\[\]|$~#]|(?<!\w)_|_(?!\w))", r"\\\1", html.escape(text, quote=False))
    return re.sub(r"^(\d*)([-+.)])(?=\s)", r"\1\\\2", text)


def markdown_of(block: Line | Table) -> str:
    if isinstance(block, Table):
        rule = ["---" if at < block.text_columns else "---:" for at in range(len(block.headers))]
        rows = [[*map(markdown_text, row)] for row in (block.headers, *block.rows)]
        return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))
    if block.style == "verbatim":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}\n{block.text}\n{fence}"
    lead = f"**{markdown_text(block.lead)}** " if block.lead else ""
    return {"title": "# ", "heading": "## ", "item": "- "}.get(block.style, "") + lead + markdown_text(block.text)
