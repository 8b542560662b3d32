"""The `tune` command, which searches for the weights of a strategy file."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Seed, Work, option

EXAMPLE = "simsorry tune --pawns 3 --players 2 --out mine.toml"


def tune(
    *,
    game: Game,
    against: Annotated[str, option("STRATEGY", "The strategy that the new one is tuned to beat.")] = "greedy",
    start: Annotated[
        str | None,
        option(
            "STRATEGY",
            "A strategy with weights to begin the search from, such as expert or a strategy file. By default it "
            "begins from a few simple weights.",
        ),
    ] = None,
    games: Annotated[str, option("N", "How many games the search may play in all.")] = "5M",
    seed: Seed = 0,
    out: Annotated[
        Path | None, option("PATH", "The .toml file to write, or a folder for it. The default is a folder under runs/.")
    ] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Find the weights that play best under some rules.

    The result is a TOML strategy file, which other commands accept wherever they take a strategy.
    """
    result = simsorry.tune(
        rules=game.loaded(), against=against, start=start, games=games, seed=seed, out=out, **vars(work)
    )
    Output(json=json).give(result)
