"""The `play` command, which lets a person play, or follows a game on a real board."""

from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Device, Game, Landmarks, Seed, argument, flag, option

EXAMPLE = "simsorry play champion"


def play(
    *,
    strategies: Annotated[
        list[str] | None,
        argument(
            "[STRATEGY]...",
            "Your opponents. The default is expert. You move first, unless you put the word `you` elsewhere in "
            "the list. Ann=you Ben=you seats two people.",
        ),
    ] = None,
    table: Annotated[
        bool, flag("--table", "Follow a game that is played on a real board: you type in each card and each move.")
    ] = False,
    game: Game,
    position: Annotated[
        str | None,
        option(
            "TEXT",
            'Begin from this position, such as "red:S,14 yellow:40,H". `simsorry moves --help` explains the notation.',
        ),
    ] = None,
    turn: Annotated[
        str | None, option("COLOUR", "The colour that moves first from --position. The default is the first colour.")
    ] = None,
    landmarks: Landmarks = False,
    hints: Annotated[
        str | None,
        option(
            "STRATEGY",
            "The strategy that plays on in every seat to work out a hint. The default is expert, or greedy in Express.",
        ),
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, option("DIR", "The folder in which to save the game. The default is a folder under runs/.")
    ] = None,
    plain: Annotated[bool, typer.Option("--no-colour", "--no-color", help="Draw the board without colours.")] = False,
    threads: Annotated[
        int | None, option("N", "How many threads to use for hints. The default is one for each core.")
    ] = None,
    device: Device = "auto",
) -> None:
    """Play a game yourself, or get hints for one on a real board.

    At each choice, type the number of a move, or hint, undo, help or quit. The game is saved after every move, and the
    same command goes on with it.
    """
    begin: dict[str, Any] = {"position": position, "turn": turn, "seed": seed, "out": out, "landmarks": landmarks}
    begin |= game.keywords()
    with redirect_stdout(terminal.stdout()):
        simsorry.play(strategies, table=table, hints=hints, colour=not plain, threads=threads, device=device, **begin)
