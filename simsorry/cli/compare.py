"""The `compare` command, which ranks strategies."""

from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Output, Play, Strategies, Vary, option

EXAMPLE = "simsorry compare random greedy expert --players 3"


def compare(
    *,
    strategies: Strategies = None,
    against: Annotated[
        str | None,
        option(
            "STRATEGY",
            "Instead of playing the strategies against each other, play each one alone among copies of this strategy.",
        ),
    ] = None,
    vary: Vary = None,
    game: Game,
    play: Play,
    output: Output,
) -> None:
    """Rank strategies, and show how far apart they are.

    Name 2 to 16 strategies. They meet in games of two players unless --players says otherwise. Each shuffle of the
    cards is played in several seatings, so that no strategy gains by its seat.
    """
    output.give(simsorry.compare(strategies or [], against=against, vary=vary, **game.keywords(), **play.keywords()))
