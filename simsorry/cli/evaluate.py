from pathlib import Path
from typing import Annotated

import simsorry
from simsorry import inputs
from simsorry.cli.options import Game, Judge, Output, Seed, Work, argument, option
from simsorry.errors import InputError, blaming

EXAMPLE = 'simsorry evaluate "red:S,S,14,z2 yellow:S,40,41,H" "red:S,S,S,H yellow:S,40,41,H" --strategy champion'
_MOST_BYTES = 500_000_000  # This is room for a million positions of the largest table, even in UTF-16.


def evaluate(
    *,
    positions: Annotated[list[str] | None, argument("[POSITION]...", "Positions at one table.")] = None,
    file: Annotated[Path | None, option("FILE", "More of them, one on each line.", "--file")] = None,
    turn: Annotated[str | None, option("COLOUR", "Who moves; the first colour by default.")] = None,
    strategy: Judge = None,
    games: Annotated[str | None, option("N", "For each position; 10k by default, or a network's own values.")] = None,
    game: Game,
    seed: Seed = 0,
    work: Work,
    output: Output,
) -> None:
    """Give each side's chance in many positions."""
    texts = list(positions or ())
    if file:
        with blaming(file):
            lines = [line.strip().strip('"') for line in inputs.read_text(file, _MOST_BYTES).splitlines()]
        texts += [line for line in lines if line and not line.startswith("#")]
    if not texts:
        raise InputError('there is no position; give one such as "red:S,S,14,z2 yellow:S,40,41,H", or a --file of them')
    asked = game.for_position(texts[0]) | vars(work)
    output.give(simsorry.evaluate(texts, turn, strategy=strategy, games=games, seed=seed, **asked))
