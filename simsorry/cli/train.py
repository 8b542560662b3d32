"""The `train` command, which trains a neural network by self-play."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Seed, Work, option

EXAMPLE = "simsorry train --pawns 3 --players 2 --out mine.npz"


def train(
    *,
    game: Game,
    against: Annotated[
        str, option("STRATEGY", "The strategy against which the finished network is measured.")
    ] = "greedy",
    games: Annotated[str, option("N", "How many games to learn from.")] = "100k",
    seed: Seed = 0,
    out: Annotated[
        Path | None, option("PATH", "The .npz file to write, or a folder for it. The default is a folder under runs/.")
    ] = None,
    work: Work,
    json: Json = False,
) -> None:
    """Train a neural network to play under some rules.

    The network learns by playing against itself. The result is a .npz file, which other commands accept wherever they
    take a strategy.
    """
    Output(json=json).give(
        simsorry.train(rules=game.loaded(), against=against, games=games, seed=seed, out=out, **vars(work))
    )
