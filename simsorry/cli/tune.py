from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Seed, Work, option

EXAMPLE = "simsorry tune --pawns 3 --players 2 --out mine.toml"


def tune(
    *,
    game: Game,
    against: Annotated[str, option("STRATEGY", "The opponents to beat.")] = "greedy",
    start: Annotated[str | None, option("STRATEGY", "Weights to begin from, such as expert or a file.")] = None,
    games: Annotated[str, option("N", "How many games the search may play.")] = "5M",
    seed: Seed = 0,
    out: Annotated[Path | None, option("PATH", "A folder, or the .toml file to write.")] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Fit a strategy file to some rules and opponents."""
    result = simsorry.tune(
        rules=game.loaded(), against=against, start=start, games=games, seed=seed, out=out, **vars(work)
    )
    Output(json=json).give(result)
