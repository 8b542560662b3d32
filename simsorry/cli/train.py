from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Seed, Work, option

EXAMPLE = "simsorry train --pawns 3 --players 2 --out mine.npz"


def train(
    *,
    game: Game,
    against: Annotated[str, option("STRATEGY", "Whom to measure the result against.")] = "greedy",
    games: Annotated[str, option("N", "How many games to learn from.")] = "100k",
    seed: Seed = 0,
    out: Annotated[Path | None, option("PATH", "A folder, or the .npz file to write.")] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Learn a neural network for some rules by self-play."""
    Output(json=json).give(
        simsorry.train(rules=game.loaded(), against=against, games=games, seed=seed, out=out, **vars(work))
    )
