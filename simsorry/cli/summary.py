import simsorry
from simsorry.cli.options import Output, SavedRun

EXAMPLE = "simsorry summary runs/mine"


def summary(run: SavedRun, output: Output) -> None:
    """Show a saved result again."""
    output.give(simsorry.open_run(run))
