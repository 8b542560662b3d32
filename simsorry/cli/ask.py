from pathlib import Path
from typing import Annotated, Any

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Cast, Game, Games, Output, Seed, Work, argument, changes_from, option

EXAMPLE = 'simsorry ask "going first"'


def ask(
    *,
    words: Annotated[
        list[str] | None, argument("[QUESTION]...", "A few words of a question. None lists them all.")
    ] = None,
    change: Annotated[list[str] | None, option("KEY=VALUE", "Ask what this change does; repeatable.")] = None,
    questions: Annotated[Path | None, option("FILE", "More questions, in a TOML file of your own.")] = None,
    game: Game,
    cast: Cast,
    games: Games = None,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Answer a rules question with numbers."""
    if words or change:
        asked: dict[str, Any] = {
            "change": changes_from(change),
            "questions": questions,
            "rules": game.rules,
            "settings": game.settings,
        }
        output.give(simsorry.ask(" ".join(words or ()), **asked, **vars(cast), games=games, seed=seed, **vars(work)))
        return
    from simsorry.render.blocks import Table
    from simsorry.studies.questions import catalogue

    listed = [{"id": each.id, "question": each.question} for each in catalogue(questions)]
    terminal.show(
        [Table(["ask", "question"], [list(row.values()) for row in listed], 2)], {"questions": listed}, output.json
    )
