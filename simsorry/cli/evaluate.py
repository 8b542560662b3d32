"""The `evaluate` command, which gives the chances of winning in many positions."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry import inputs
from simsorry.cli.options import Game, Judge, Output, Seed, Work, argument, option
from simsorry.errors import InputError, blaming

EXAMPLE = 'simsorry evaluate "red:S,S,14,z2 yellow:S,40,41,H" "red:S,S,S,H yellow:S,40,41,H" --strategy champion'
_MOST_BYTES = 500_000_000  # This is room for a million positions of the most pawns, even in UTF-16.


def evaluate(
    *,
    positions: Annotated[
        list[str] | None,
        argument(
            "[POSITION]...",
            'The positions, each such as "red:S,S,14,z2 yellow:S,40,41,H". `simsorry moves --help` explains the '
            "notation.",
        ),
    ] = None,
    file: Annotated[Path | None, option("FILE", "A text file of more positions, one on each line.", "--file")] = None,
    turn: Annotated[
        str | None, option("COLOUR", "The colour that is to move. The default is the first colour.")
    ] = None,
    strategy: Judge = None,
    games: Annotated[
        str | None,
        option(
            "N",
            "How many games to play out from each position. The default is 10k, except that a network such as "
            "champion gives its own values and plays none.",
        ),
    ] = None,
    game: Game,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Give each player's chance of winning in many positions.

    The chances are those before the mover draws a card. All the positions must have the same colours and the same
    number of pawns.
    """
    texts = list(positions or ())
    if file:
        with blaming(file):
            lines = [line.strip().strip('"') for line in inputs.read_text(file, _MOST_BYTES).splitlines()]
        texts += [line for line in lines if line and not line.startswith("#")]
    if not texts:
        raise InputError('there is no position; give one such as "red:S,S,14,z2 yellow:S,40,41,H", or a --file of them')
    asked = game.for_position(texts[0]) | vars(work)
    output.give(simsorry.evaluate(texts, turn, strategy=strategy, games=games, seed=seed, **asked))
