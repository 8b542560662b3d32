import simsorry
from simsorry.cli.options import Game, Output, Play, Rotate, Strategies

EXAMPLE = "simsorry run greedy random --games 1M"


def run(*, strategies: Strategies = None, game: Game, rotate: Rotate = False, play: Play, output: Output) -> None:
    """Play one line-up: a strategy for each seat, or one for all."""
    output.give(simsorry.simulate(strategies or "greedy", rotate=rotate, **game.keywords(), **play.keywords()))
