"""The `kit` command, which prints a prototype."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Json, Output, Paper, option

EXAMPLE = "simsorry kit --rules mine.toml --out kit.pdf"


def kit(
    *,
    game: Game,
    paper: Paper = "a4",
    out: Annotated[Path, option("FILE", "The .pdf file to write.")] = Path("kit.pdf"),
    json: Json = False,
) -> None:
    """Print a prototype: the rules, the cards and the board.

    The PDF has the rules in words, every card with cut marks, and the board over several pages, at a size that real
    pawns fit. It needs the extra pdf.
    """
    Output(json=json).give(simsorry.kit(**game.keywords(), paper=paper, out=out))
