"""The `moves` command, which lists the legal moves in a position."""

import simsorry
from simsorry.cli.options import Game, Output, Spot

EXAMPLE = 'simsorry moves "red:S,S,14,z2 yellow:S,40,41,H" --turn red --card 7'


def moves(spot: Spot, game: Game, output: Output) -> None:
    """List the legal moves in a position.

    Give the position, and the card with --card or the hand with --hand. Each move is shown in words, with the position
    that it leads to.
    """
    output.give(simsorry.moves(**vars(spot), **game.for_position(spot.position)))
