"""The `plot` command, which draws the result of a saved run."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Json, SavedRun, option, picture_path, save_picture

EXAMPLE = "simsorry plot runs/mine --out mine.svg"


def plot(
    run: SavedRun,
    out: Annotated[
        Path | None,
        option(
            "FILE",
            "The picture to write, which must end in .png, .svg or .pdf. The default is plot.png in the run's folder.",
            "--out",
            "--plot",
        ),
    ] = None,
    kind: Annotated[
        str | None,
        option(
            "NAME",
            "Draw only this plot: win-rates, length, head-to-head, grid, scores, board, stuck or bumps. By default it "
            "draws all that apply to the run.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Draw the result of a saved run.

    It plays no games, and writes one picture.
    """
    from simsorry.wording.blocks import Line

    result = simsorry.open_run(run)
    path = picture_path(out or run / "plot.png")
    save_picture(result.plot(kind), path)
    terminal.show([Line(f"Saved in {path}", "verbatim")], {"out": str(path)}, json)
