from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Device, Game, Seed, argument, flag, option

EXAMPLE = "simsorry play champion"


def play(
    *,
    strategies: Annotated[
        list[str] | None,
        argument("[STRATEGY]...", "Your opponents, expert by default. Put `you` among them to pick a seat."),
    ] = None,
    table: Annotated[bool, flag("--table", "Follow a game on a real board: you enter each card and move.")] = False,
    game: Game,
    position: Annotated[str | None, option("TEXT", "Begin here.")] = None,
    turn: Annotated[str | None, option("COLOUR", "With --position: who moves; the first colour by default.")] = None,
    hints: Annotated[str | None, option("STRATEGY", "Who plays the games out for a hint; expert by default.")] = None,
    seed: Seed = 0,
    out: Annotated[Path | None, option("DIR", "Where the game is kept; by default a folder under runs/.")] = None,
    plain: Annotated[bool, typer.Option("--no-colour", "--no-color", help="Show no colour.")] = False,
    threads: Annotated[int | None, option("N", "For hints; every core by default.")] = None,
    device: Device = "auto",
) -> None:
    """Play a game yourself, or have a real one followed."""
    begin: dict[str, Any] = {"position": position, "turn": turn, "seed": seed, "out": out} | game.keywords()
    with redirect_stdout(terminal.stdout()):
        simsorry.play(strategies, table=table, hints=hints, colour=not plain, threads=threads, device=device, **begin)
