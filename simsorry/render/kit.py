"""The kit from which a prototype is made: the rule sheet, the cards to cut out, and the board in tiles."""

import math
from typing import Any

from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.inputs import printable
from simsorry.kinds.board import BoardRules, card_faces, draw_empty_board, size_in_squares
from simsorry.render.canvas import Canvas, canvas, plain_text
from simsorry.render.pdf import PAPERS, pdf_of, svg_of
from simsorry.render.rule_sheet import sheet_page, sheet_title
from simsorry.render.views.kits import Kit
from simsorry.wording.blocks import Line, Page, Picture

SQUARE = 23  # A square is so many millimetres wide. The foot of a usual pawn has about 20.
_MARGIN = 9  # Printers cannot reach the edge of the paper, and the cut marks need room.
_INCH = 25.4


def _sizes_note(sizes: list[int], every: list[BoardRules]) -> str:
    return "" if len(sizes) == len(every) else f"with {listed(map(str, sizes), 'or')} players"


def _cards(every: list[BoardRules]) -> list[dict[str, str]]:
    """Gives each card once for each of its copies. One that only some sizes of table use says so at its foot."""
    sizes: dict[tuple[str, str, int], list[int]] = {}
    for rules in every:
        for name, text, copies in card_faces(rules):
            for copy in range(copies):
                sizes.setdefault((printable(name), printable(text), copy), []).append(rules.players)
    return [
        {"name": name, "corner": name if len(name) <= 3 else "", "text": text, "footer": _sizes_note(own, every)}
        for (name, text, _), own in sizes.items()
    ]


def _tiled(rules: BoardRules, label: str, paper: str) -> dict[str, Any]:
    width, height = (squares * SQUARE for squares in size_in_squares(rules))
    figure = Canvas(figsize=(width / _INCH, height / _INCH))
    draw_empty_board(figure.add_axes((0, 0, 1, 1)), rules, inches=None)
    across, down = (
        math.ceil(side / (room - 2 * _MARGIN)) for side, room in zip((width, height), PAPERS[paper], strict=True)
    )
    return {"svg": svg_of(figure), "width": width, "height": height, "across": across, "down": down, "label": label}


def _boards(every: list[BoardRules], paper: str) -> tuple[list[dict[str, Any]], Page]:
    """Gives each different board in tiles, and a small picture of each as a guide to joining them."""
    alike: dict[object, list[BoardRules]] = {}
    for rules in every:
        alike.setdefault((rules.board, rules.slide_riders, rules.tokens), []).append(rules)
    tiled, guides = [], Page()
    for own in alike.values():
        rules = max(own, key=lambda each: each.pawns)
        label = f"The board {_sizes_note([each.players for each in own], every)}".strip()
        tiled.append(_tiled(rules, label, paper))
        draw_empty_board((figure := canvas(3.4, 3.4)).subplots(), rules, inches=3.2)
        size = f"{tiled[-1]['width'] / 10:.0f} by {tiled[-1]['height'] / 10:.0f} cm"
        pages = counted(tiled[-1]["across"] * tiled[-1]["down"], "pages")
        guides += [Line(f"{label} is {size}, on {pages}."), Picture(figure, label)]
    return tiled, guides


@plain_text()
def kit_of(rules: Ruleset, paper: str, out: str) -> tuple[Kit, bytes]:
    every = [each for each in rules.at_each_size() if isinstance(each, BoardRules)]
    cards, (boards, guides), page = _cards(every), _boards(every, paper), sheet_page(rules)
    if boards:
        how = (
            "Print at 100%, without fitting to the page. Cut along the marks, and tape the pages of the board together."
        )
        if cards and every[0].reshuffle == "always":
            how += f" For each {rules.noun}, shuffle all of the cards and take one."
        page += [Line("Making the kit", "heading"), Line(how), *guides]
    made = Kit(rules, paper, len(cards), sum(each["across"] * each["down"] for each in boards), out)
    return made, pdf_of(sheet_title(rules), page, paper, is_kit=True, cards=cards, boards=boards)
