from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import SavedRun, flag, option
from simsorry.errors import notices
from simsorry.files import FILE_SUFFIXES, replacing

EXAMPLE = "simsorry export runs/mine --per-game --out games.csv"


def export(
    run: SavedRun,
    per_game: Annotated[bool, flag("--per-game", "A row for each game, in place of the result's table.")] = False,
    out: Annotated[Path | None, option("FILE", "By default the CSV is printed.")] = None,
) -> None:
    """Write a saved result, or its games, as CSV."""
    from simsorry.render.frames import table_csv, write_games_csv

    if out and out.suffix.lower() in FILE_SUFFIXES - {".csv", ".txt"}:
        notices.warning(f"{out} is written as CSV, whatever its name. A run's games/ folder is already Parquet.")
    result = simsorry.open_run(run)
    if (health := result._summary.source.health) and not health.complete:
        notices.warning(f"{run} lacks some games; `simsorry summary` names the parts.")
    with replacing(out) if out else nullcontext(terminal.stdout().buffer) as file:  # type: ignore[attr-defined]
        if per_game:
            write_games_csv(result._tables(), file)
        else:
            file.write(table_csv(result._view).encode())
