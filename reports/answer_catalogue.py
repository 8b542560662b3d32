"""Writes the answer to every question of the catalogue as one Markdown page. `make reports` runs it."""

import sys
import time
from pathlib import Path

import simsorry
from simsorry.analysis.questions import catalogue
from simsorry.render.blocks import Line, markdown_of
from simsorry.render.pages import assumed_line
from simsorry.render.phrases import INTERVALS, title_of
from simsorry.render.study_pages import answer_blocks


def main(out: Path) -> None:
    page = [Line("Answers to the catalogue", "title"), Line(f"Made by simsorry ask, with greedy players. {INTERVALS}")]
    for question in catalogue():
        began = time.perf_counter()
        data = simsorry.ask(question.id).to_dict()
        print(f"{question.id}: {time.perf_counter() - began:.0f} s", flush=True)
        page += [Line(question.question, "heading"), Line(f"simsorry ask {question.id}", "verbatim")]
        page += [Line(f"{title_of(data)}."), *answer_blocks(data), *assumed_line(data)]
    out.write_text("\n\n".join(map(markdown_of, page)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
