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
            "GOAL", "On a metric such as minutes, stuck, depth or per_game(slid): stuck<=15%; repeatable.", "--goal"
        ),
    ] = None,
    maximise: Annotated[
        str | None, option("METRIC", "Make this as high as the goals allow.", "--maximise", "--maximize")
    ] = None,
    minimise: Annotated[
        str | None, option("METRIC", "Make this as low as the goals allow.", "--minimise", "--minimize")
    ] = None,
    vary: Annotated[
        list[str] | None, option("KEY=VALUES", "Also search this, or bound a card: cards.6.copies=0..4.")
    ] = None,
    at: Annotated[
        list[str] | None, option("KEY=VALUES", "The goals must hold for each of these: players=2..4; repeatable.")
    ] = None,
    cards: Annotated[int | None, option("N", "The size of the deck; by default it stays.")] = None,
    generations: Annotated[int, option("N", "How long to search.")] = 20,
    games: Annotated[str, option("N", "For each finalist. The search's stages use fractions of it.")] = "200k",
    game: Game,
    cast: Cast,
    pace: Pace = None,
    seed: Seed = 0,
    out: Annotated[Path | None, option("PATH", "A folder, or a .toml file for the best rules.")] = None,
    work: Work,
    output: Output,
) -> None:
    """Search for a deck that gives the game you want."""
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
