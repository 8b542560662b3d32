from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Judge, Output, Seed, Spot, Work, option

EXAMPLE = 'simsorry advise "red:S,S,14,z2 yellow:S,40,41,H" --turn red --card 7'


def advise(
    *,
    spot: Spot,
    discards: Annotated[
        str | None, option("CARDS", "The cards played since the last shuffle, such as 1,1,sorry.")
    ] = None,
    precision: Annotated[str, option("SHARE", "How closely to know each chance.")] = "0.5%",
    games: Annotated[str | None, option("N", "At most this many games for each move.")] = None,
    strategy: Judge = None,
    game: Game,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Find the best move in a position; without a card, each seat's chances."""
    output.give(
        simsorry.advise(
            **vars(spot),
            discards=discards,
            precision=precision,
            games=games,
            strategy=strategy,
            **game.for_position(spot.position),
            seed=seed,
            **vars(work),
        )
    )
