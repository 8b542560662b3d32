"""The `advise` command, which finds the best move in a position."""

from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Judge, Output, Seed, Spot, Work, option

EXAMPLE = 'simsorry advise "red:S,S,14,z2 yellow:S,40,41,H" --turn red --card 7'


def advise(
    *,
    spot: Spot,
    discards: Annotated[
        str | None,
        option(
            "CARDS",
            "The cards that have been played since the last shuffle, such as 1,1,sorry. By default there are none.",
        ),
    ] = None,
    precision: Annotated[str, option("SHARE", "Play enough games to know each chance to within this margin.")] = "0.5%",
    games: Annotated[str | None, option("N", "Play at most this many games for each move.")] = None,
    strategy: Judge = None,
    game: Game,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Find the best move in a position.

    Each legal move is played out many times on the same shuffles of the cards, to measure its chance of winning.
    Without a card or a hand, it gives each player's chance instead.
    """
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
