"""The `design` command, which searches for rules that meet some goals."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Cast, Game, Output, Pace, Seed, Work, option

EXAMPLE = 'simsorry design --goal "minutes<=30" --at players=2..4 --maximise depth'


def design(
    *,
    goal: Annotated[
        list[str] | None,
        option(
            "GOAL",
            'A limit that a metric must keep, such as "minutes<=30" or "stuck<=15%". Repeat it for several goals.',
            "--goal",
        ),
    ] = None,
    maximise: Annotated[
        str | None, option("METRIC", "Make this metric as high as the goals allow.", "--maximise", "--maximize")
    ] = None,
    minimise: Annotated[
        str | None, option("METRIC", "Make this metric as low as the goals allow.", "--minimise", "--minimize")
    ] = None,
    vary: Annotated[
        list[str] | None,
        option(
            "KEY=VALUES",
            "Let the search choose among these values of a setting, such as pawns=2..4, or limit the copies of a "
            "card, such as cards.6.copies=0..4. It can be repeated.",
        ),
    ] = None,
    at: Annotated[
        list[str] | None,
        option(
            "KEY=VALUES",
            "Require the goals to hold for every one of these values, such as players=2..4. It can be repeated.",
        ),
    ] = None,
    cards: Annotated[
        int | None, option("N", "The number of cards that the new deck must have. By default the deck keeps its size.")
    ] = None,
    generations: Annotated[
        int, option("N", "How many generations of candidates to try. More take longer, and may find better rules.")
    ] = 20,
    games: Annotated[
        str,
        option(
            "N",
            "How many games to play with each of the finalists. Earlier stages of the search play fractions of this.",
        ),
    ] = "200k",
    game: Game,
    cast: Cast,
    pace: Pace = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        option(
            "PATH", "A folder for the results, or a .toml file for the best rules. The default is a folder under runs/."
        ),
    ] = None,
    work: Work,
    output: Output,
) -> None:
    """Search for a deck and settings that meet your goals.

    The search changes the number of copies of each card, and any setting that --vary names. It saves the best rules as
    a file that --rules accepts.

    Goals are set on metrics, such as minutes, turns, stuck (the share of turns in which no pawn moves), depth (how much
    skill counts, from 0 to 1), or per_game(CONDITION) with a condition as `simsorry count` takes it.
    """
    result = simsorry.design(
        goal or (),
        maximise=maximise,
        minimise=minimise,
        vary=vary,
        at=at,
        cards=cards,
        pace=pace,
        generations=generations,
        games=games,
        rules=game.loaded(),
        seed=seed,
        out=out,
        **cast.keywords(),
        **vars(work),
    )
    output.give(result)
