from pathlib import Path
from typing import Annotated, Any

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Cast, Game, Games, Output, Pace, Seed, Work, argument, changes_from, option

EXAMPLE = 'simsorry ask "is going first an advantage with 3 players"'


def ask(
    *,
    words: Annotated[
        list[str] | None, argument("[QUESTION]...", "A question in plain words. None lists the catalogue.")
    ] = None,
    change: Annotated[list[str] | None, option("KEY=VALUE", "Ask what this change does; repeatable.")] = None,
    explain: Annotated[str | None, option("RULE", "Look up a rule, such as slide_riders or cards.7.")] = None,
    questions: Annotated[Path | None, option("FILE", "More questions, in a TOML file of your own.")] = None,
    game: Game,
    cast: Cast,
    games: Games = None,
    pace: Pace = None,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Answer a rules question with numbers."""
    if words or change or explain:
        asked: dict[str, Any] = {
            "change": changes_from(change),
            "explain": explain,
            "pace": pace,
            "questions": questions,
            "rules": game.rules,
            "settings": game.settings,
        }
        output.give(
            simsorry.ask(" ".join(words or ()), **asked, **cast.keywords(), games=games, seed=seed, **vars(work))
        )
        return
    from simsorry.answers.questions import catalogue
    from simsorry.wording.blocks import Table

    listed = [{"id": each.id, "question": each.question} for each in catalogue(questions)]
    terminal.show(
        [Table(["ask", "question"], [list(row.values()) for row in listed], 2)], {"questions": listed}, output.json
    )
