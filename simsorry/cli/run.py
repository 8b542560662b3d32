from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Output, Play, Rotate, Strategies, option

EXAMPLE = "simsorry run greedy random --games 1M"


def run(
    *,
    strategies: Strategies = None,
    game: Game,
    position: Annotated[str | None, option("TEXT", 'Begin every game here, such as "red:S,14 yellow:40,H".')] = None,
    turn: Annotated[str | None, option("COLOUR", "With --position: who moves; the first colour by default.")] = None,
    rotate: Rotate = False,
    play: Play,
    output: Output,
) -> None:
    """Play one line-up: a strategy for each seat, or one for all."""
    given = game.keywords() | play.keywords()
    output.give(simsorry.simulate(strategies or "greedy", rotate=rotate, position=position, turn=turn, **given))
