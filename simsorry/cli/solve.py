"""The `solve` command, which solves a small game exactly."""

import simsorry
from simsorry.cli.options import Game, Json, Output

EXAMPLE = "simsorry solve --players 2 --pawns 1 --set reshuffle=always"


def solve(game: Game, json: Json = False) -> None:
    """Work out perfect play for two players with few pawns.

    The rules must have two players, one or two pawns, reshuffle=always, and no hands, tokens, extra tries, effects
    or time limit. The
    solution is cached, and the strategy `perfect` plays by it.
    """
    Output(json=json).give(simsorry.solve(rules=game.loaded()))
