import simsorry
from simsorry.cli.options import Game, Json, Output

EXAMPLE = "simsorry solve --players 2 --pawns 1 --set reshuffle=always"


def solve(game: Game, json: Json = False) -> None:
    """Solve a small two-player game exactly, for the strategy `perfect`."""
    Output(json=json).give(simsorry.solve(rules=game.loaded()))
