import simsorry
from simsorry.cli.options import Game, Output, Play, Rotate, Strategies, Vary

EXAMPLE = "simsorry sweep greedy random --vary pawns=1..6"


def sweep(
    *, strategies: Strategies = None, vary: Vary = None, game: Game, rotate: Rotate = False, play: Play, output: Output
) -> None:
    """See what pawn counts, decks and house rules do."""
    output.give(simsorry.sweep(strategies or "greedy", vary=vary, rotate=rotate, **game.keywords(), **play.keywords()))
