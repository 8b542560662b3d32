"""The `playtests` command, which compares games that people played with simulated ones."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Output, Seed, Work, argument, option

EXAMPLE = "simsorry playtests games.csv --rules mine.toml"


def playtests(
    *,
    file: Annotated[
        Path,
        argument(
            "FILE",
            "A CSV or xlsx file with a row for each real game. It needs the columns players and minutes, and may have "
            "turns, winner and rules.",
        ),
    ],
    game: Game,
    strategy: Annotated[
        str, option("STRATEGY", "The strategy that stands for the people in the simulated games.", "--strategy")
    ] = "greedy",
    games: Annotated[
        str | None, option("N", "How many games to simulate for each size of table. The default is 20k.")
    ] = None,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Find the real pace of play from your playtests.

    It also sets the real games beside simulated ones, says whether they disagree, and says how many more playtests
    would settle what these cannot. Other commands use that pace if you give them --pace FILE.
    """
    output.give(simsorry.playtests(file, **game.keywords(), strategy=strategy, games=games, seed=seed, **vars(work)))
