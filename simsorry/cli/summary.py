"""The `summary` command, which shows the result of a saved run."""

import simsorry
from simsorry.cli.options import Output, Pace, SavedRun

EXAMPLE = "simsorry summary runs/mine"


def summary(*, run: SavedRun, pace: Pace = None, output: Output) -> None:
    """Show the result of a saved run again.

    It plays no games, and it names any parts of the run that are damaged or missing.
    """
    output.give(simsorry.open_run(run, pace=pace))
