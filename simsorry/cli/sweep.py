"""The `sweep` command, which plays the same deals under several sets of rules."""

import simsorry
from simsorry.cli.options import Game, Output, Play, Rotate, Strategies, Vary

EXAMPLE = "simsorry sweep greedy random --vary pawns=1..6"


def sweep(
    *, strategies: Strategies = None, vary: Vary = None, game: Game, rotate: Rotate = False, play: Play, output: Output
) -> None:
    """Show what different settings or decks do to the game.

    Give the values to try with --vary. Every combination is played on the same shuffles of the cards, and is compared
    with the first. Name one strategy for all seats, or one for each seat. With none, greedy plays in every seat.
    """
    output.give(simsorry.sweep(strategies or "greedy", vary=vary, rotate=rotate, **game.keywords(), **play.keywords()))
