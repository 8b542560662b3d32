from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Json, SavedRun, option, picture_path, save_picture

EXAMPLE = "simsorry plot runs/mine --out mine.svg"


def plot(
    run: SavedRun,
    out: Annotated[
        Path | None, option("FILE", "PNG, SVG or PDF; plot.png in the run's folder by default.", "--out", "--plot")
    ] = None,
    kind: Annotated[
        str | None,
        option("NAME", "One of win-rates, length, head-to-head, grid, scores, board; by default all that apply."),
    ] = None,
    json: Json = False,
) -> None:
    """Draw a saved result."""
    from simsorry.wording.blocks import Line

    result = simsorry.open_run(run)
    path = picture_path(out or run / "plot.png")
    save_picture(result.plot(kind), path)
    terminal.show([Line(f"Saved in {path}", "verbatim")], {"out": str(path)}, json)
