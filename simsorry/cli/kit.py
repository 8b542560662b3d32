"""The `kit` command, which prints a prototype."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Paper, argument, option
from simsorry.errors import InputError

EXAMPLE = "simsorry kit --rules mine.toml --out kit.pdf"


def kit(
    *,
    source: Annotated[str | None, argument("[NAME_OR_FILE]", "The rules to print. It is the same as --rules.")] = None,
    game: Game,
    paper: Paper = "a4",
    out: Annotated[Path, option("FILE", "The .pdf file to write.")] = Path("kit.pdf"),
    json: Json = False,
) -> None:
    """Print a prototype: the rules, the cards and the board.

    The PDF has the rules in words, every card with cut marks, and the board over several pages, at a size that real
    pawns fit. It needs the extra pdf.
    """
    if source and game.rules:
        raise InputError("the rules are named twice; keep one")
    chosen = source or game.rules or "classic"
    Output(json=json).give(simsorry.kit(chosen, settings=game.settings, paper=paper, out=out))
