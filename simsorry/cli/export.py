"""The `export` command, which writes a saved run as CSV or Parquet."""

from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Annotated

import simsorry
from simsorry import inputs
from simsorry.cli import terminal
from simsorry.cli.options import Pace, Plugins, SavedRun, flag, option
from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.files import FILE_SUFFIXES, replacing

EXAMPLE = "simsorry export runs/mine --per-move --games 100k --out moves.parquet"


def export(
    run: SavedRun,
    per_game: Annotated[bool, flag("--per-game", "Write a row for each game instead of the table of results.")] = False,
    out: Annotated[
        Path | None,
        option("FILE", "The file to write. With --per-move it may end in .parquet. By default the CSV is printed."),
    ] = None,
    per_move: Annotated[
        bool,
        flag(
            "--per-move",
            "Write a row for each move instead of the table of results. `simsorry count` lists the columns.",
        ),
    ] = False,
    games: Annotated[
        str | None,
        option("N", "With --per-move, write only the first N games of each set of rules. The default is all of them."),
    ] = None,
    columns: Annotated[
        str | None,
        option(
            "NAMES", "With --per-move, write only these columns, such as turn,card,lead. The default is all of them."
        ),
    ] = None,
    plugin: Plugins = None,
    pace: Pace = None,
) -> None:
    """Write a saved run's result, games or moves as CSV.

    By default it writes the table of results. The moves can also be written as Parquet.
    """
    from simsorry.render.flat_rows import table_csv, write_csv, write_parquet

    if per_move and per_game:
        raise InputError("both --per-game and --per-move are given; keep one")
    if not per_move and (games or columns or plugin):
        raise InputError("--games, --columns and --plugin are for the table of moves; add --per-move")
    is_parquet = bool(per_move and out and out.suffix.lower() == ".parquet")
    if out and out.suffix.lower() in FILE_SUFFIXES - {".csv", ".txt"} and not is_parquet:
        if per_move:
            raise InputError(f"moves cannot be written as {out.suffix}; end --out in .parquet or .csv")
        notices.warning(f"{out} is written as CSV, whatever its name. A run's games/ folder is already Parquet.")
    result = simsorry.open_run(run, pace=None if per_move else pace)
    if (health := result._summary.source.health) and not health.complete:
        notices.warning(f"{run} lacks some games; `simsorry summary` names the parts.")
    names = None if columns is None else inputs.words(columns, "columns")
    moves = result.trace(games, names, plugins=plugin or (), pace=pace) if per_move else None
    with replacing(out) if out else nullcontext(terminal.stdout().buffer) as file:  # type: ignore[attr-defined]
        if moves is not None and is_parquet:
            write_parquet(moves, file)
        elif moves is not None:
            write_csv(chain([moves.schema.empty_table()], moves), file)
        elif per_game:
            write_csv(result._tables(), file)
        else:
            file.write(table_csv(result._view).encode())
