"""The `ask` command, which answers a question about the rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Cast, Game, Games, Output, Pace, Seed, Work, argument, changes_from, option

EXAMPLE = 'simsorry ask "is going first an advantage with 3 players"'


@contextmanager
def _passages_shown(as_json: bool) -> Iterator[None]:
    """Prints the passages of the rule sheet that come with the refusal of a question, and lets the refusal go on."""
    from simsorry.question_parsing.passages import Unread
    from simsorry.wording.blocks import Line

    try:
        yield
    except Unread as refusal:
        if found := refusal.passages:
            page = [Line("The question was not understood, but the rule sheet may answer it.", "note")]
            page += [Line(each.in_words(), "item") for each in found]
            data = [{"rules": each.rules, "subject": each.passage.subject, "text": each.passage.text} for each in found]
            terminal.show(page, {"command": "ask", "passages": data}, as_json)
        raise


def ask(
    *,
    words: Annotated[
        list[str] | None,
        argument(
            "[QUESTION]...",
            'A question in plain English, such as "what if there were 8 sorry cards", or the id of a ready-made '
            "question, such as handicap.",
        ),
    ] = None,
    change: Annotated[
        list[str] | None,
        option(
            "KEY=VALUE",
            "Measure what this change of a setting does, such as overshoot=home. Repeat it for changes that "
            "belong together.",
        ),
    ] = None,
    explain: Annotated[
        str | None,
        option(
            "RULE", "Look up a rule, such as slide_riders or cards.7, and measure what its other reading would change."
        ),
    ] = None,
    questions: Annotated[
        Path | None, option("FILE", "A TOML file of your own questions, to add to the ready-made ones.")
    ] = None,
    game: Game,
    cast: Cast,
    games: Games = None,
    pace: Pace = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        option("FILE", "With the question even-seats, write the rules with the fairest start to this .toml file."),
    ] = None,
    work: Work,
    output: Output,
) -> None:
    """Answer a question about the rules by playing games.

    Ask in plain English, or give --change to measure a house rule, or --explain to look a rule up. With none of those,
    it lists the ready-made questions.
    """
    if words or change or explain:
        asked: dict[str, Any] = {
            "change": changes_from(change),
            "explain": explain,
            "pace": pace,
            "questions": questions,
            "rules": game.rules,
            "settings": game.settings,
        }
        asked |= cast.keywords() | vars(work)
        with _passages_shown(output.json):
            output.give(simsorry.ask(" ".join(words or ()), **asked, games=games, seed=seed, out=out))
        return
    from simsorry.answers.questions import FOR_ANY_GAME, catalogue
    from simsorry.wording.blocks import Line, Page, Table

    listed = [{"id": each.id, "question": each.question} for each in catalogue(questions)]
    page: Page = [Table(["ask", "question"], [list(row.values()) for row in listed], 2)]
    if game.rules and (rules := game.loaded()).kind != "board":
        advice = f"so most of these are refused; {FOR_ANY_GAME}, or measure a house rule with --change"
        page.append(Line(f"{rules.name} has no board, {advice}.", "note"))
    terminal.show(page, {"questions": listed}, output.json)
