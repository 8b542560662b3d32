"""The `run` command, which plays many games with one line-up."""

from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Output, Play, Rotate, Strategies, option

EXAMPLE = "simsorry run greedy random --games 1M"


def run(
    *,
    strategies: Strategies = None,
    game: Game,
    position: Annotated[
        str | None,
        option(
            "TEXT",
            'Begin every game from this position, such as "red:S,14 yellow:40,H". `simsorry moves --help` '
            "explains the notation.",
        ),
    ] = None,
    turn: Annotated[
        str | None, option("COLOUR", "The colour that moves first from --position. The default is the first colour.")
    ] = None,
    rotate: Rotate = False,
    play: Play,
    output: Output,
) -> None:
    """Play many games, and show who wins and how long they take.

    Name one strategy for all seats, or one for each seat, which also sets the number of players. With none, greedy
    plays in every seat. The games are saved, so repeating the command finishes an interrupted run, and a larger --games
    extends it.
    """
    given = game.keywords() | play.keywords()
    output.give(simsorry.simulate(strategies or "greedy", rotate=rotate, position=position, turn=turn, **given))
