from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Output, Play, Strategies, Vary, option

EXAMPLE = "simsorry compare random greedy expert --players 3"


def compare(
    *,
    strategies: Strategies = None,
    against: Annotated[str | None, option("STRATEGY", "Play each one alone against a field of this.")] = None,
    vary: Vary = None,
    game: Game,
    play: Play,
    output: Output,
) -> None:
    """Find which strategy is better, and by how much."""
    output.give(simsorry.compare(strategies or [], against=against, vary=vary, **game.keywords(), **play.keywords()))
