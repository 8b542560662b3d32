"""Writes the answer to every question of the catalogue as one Markdown page. `make reports` runs it."""

import sys
import time
from pathlib import Path

import simsorry
from simsorry.answers.questions import catalogue
from simsorry.wording.blocks import Line, markdown_of
from simsorry.wording.cells import assumed_line
from simsorry.wording.numbers import INTERVALS

# Answers that are quoted elsewhere, or that turn on a tenth of a point, get enough games to hold on another seed.
GAMES = {"first": "20M", "three-seats": "5M", "comeback": "5M", "always-start": "2M"}


def main(out: Path) -> None:
    page = [
        Line("Answers to the catalogue", "title"),
        Line(f"Made by simsorry ask, with greedy and the panel. {INTERVALS}"),
    ]
    for question in catalogue():
        began = time.perf_counter()
        view = simsorry.ask(question.id, games=GAMES.get(question.id))._view
        print(f"{question.id}: {time.perf_counter() - began:.0f} s", flush=True)
        more = f" --games {GAMES[question.id]}" if question.id in GAMES else ""
        page += [Line(question.question, "heading"), Line(f"simsorry ask {question.id}{more}", "verbatim")]
        page += [Line(f"{view.title()}."), *view.answer(), *assumed_line(view.assumed())]
    out.write_text("\n\n".join(map(markdown_of, page)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
