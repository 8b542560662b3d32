"""The writing of PDF with Typst, which the extra `pdf` brings.

All text reaches the template `pdf.typ` as JSON and is set as it is, so that a name is never read as markup.
"""

import importlib.util
import json
from pathlib import Path
from typing import Any

import matplotlib

from simsorry import inputs
from simsorry.errors import InputError
from simsorry.render.canvas import rendered
from simsorry.wording.blocks import Block, Line, Page, Table

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # These are the width and the height, in millimetres.
_TEXT_SIZES = (10, 9, 8, 7, 6)  # A document with a limit on its pages takes the first of these at which it fits.


def read_paper(paper: object) -> str:
    return inputs.choice(paper, "paper", PAPERS)


def check_can_write_pdf() -> None:
    if not importlib.util.find_spec("typst"):
        raise InputError("PDF needs the extra pdf; install it with pip install 'simsorry[pdf]'")


def svg_of(figure: Any) -> str:
    return rendered(figure, "svg").decode()


def _as_data(block: Block) -> dict[str, Any]:
    if isinstance(block, Line):
        return {"style": block.style, "text": inputs.printable(block.text), "lead": inputs.printable(block.lead)}
    if isinstance(block, Table):
        rows = [list(map(inputs.printable, row)) for row in (block.headers, *block.rows)]
        return {"style": "table", "rows": rows, "text_columns": block.text_columns}
    return {"style": "picture", "svg": svg_of(block.figure), "text": block.caption}


def pdf_of(title: str, page: Page, paper: str, most_pages: int | None = None, **kit: Any) -> bytes:
    """Sets a page under a title. `kit` may hold the `cards` and the `boards` that follow, as `pdf.typ` reads them."""
    import typst

    width, height = PAPERS[paper]
    data = {"title": inputs.printable(title), "blocks": list(map(_as_data, page)), "width": width, "height": height}
    # matplotlib brings the font DejaVu Sans, so the text looks the same on every machine, and like that of the plots.
    fonts = [str(Path(matplotlib.get_data_path(), "fonts/ttf"))]
    template = str(Path(__file__).with_suffix(".typ"))
    for size in _TEXT_SIZES:
        text = json.dumps(data | {"size": size, "cards": [], "boards": []} | kit)
        given: dict[str, Any] = {"font_paths": fonts, "sys_inputs": {"data": text}}
        if not most_pages or int(typst.query(template, "<pages>", field="value", one=True, **given)) <= most_pages:
            break
    pdf: Any = typst.compile(template, format="pdf", **given)
    return bytes(pdf)
