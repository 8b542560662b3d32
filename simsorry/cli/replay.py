"""The `replay` command, which shows one game move by move."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Judge, Landmarks, Output, Plugins, Work, argument, flag, option
from simsorry.errors import InputError

EXAMPLE = "simsorry replay runs/mine 123 --review"


def replay(
    *,
    run: Annotated[Path | None, argument("[RUN]", "The folder of a saved run, or of a game that you played.")] = None,
    game: Annotated[
        int | None,
        argument("[GAME]", "The game's number, from the `game` column of the run. A game that you played needs none."),
    ] = None,
    longest: Annotated[bool, flag("--longest", "Show the longest game of the run.")] = False,
    unfinished: Annotated[
        bool, flag("--unfinished", "Show the first game of the run that ended without a winner.")
    ] = False,
    turn: Annotated[
        int | None, option("N", "Show the board as it stood after this turn. Turn 0 is the start of the game.")
    ] = None,
    plugin: Plugins = None,
    review: Annotated[
        bool,
        flag(
            "--review",
            "Review the game: show how each player's chance of winning moved, the worst mistakes, and the luck of "
            "the cards.",
        ),
    ] = False,
    strategy: Judge = None,
    games: Annotated[
        str | None,
        option(
            "N", "With --review, how many games to play out for each move. By default the review chooses the number."
        ),
    ] = None,
    deal: Annotated[
        int | None,
        option("N", "Instead of reading a saved run, show the game with this number that `simsorry run` would play."),
    ] = None,
    seat: Annotated[
        list[str] | None,
        option(
            "STRATEGY",
            "With --deal, the strategy that plays. Give it once for all seats, or once for each seat. The default "
            "is greedy.",
        ),
    ] = None,
    seed: Annotated[int | None, option("N", "With --deal, the seed of the random numbers. The default is 0.")] = None,
    landmarks: Landmarks = False,
    setup: Game,
    work: Work,
    output: Output,
) -> None:
    """Show one game move by move, or review its mistakes.

    The game can come from a saved run or from `simsorry play`. With --deal it needs neither.
    """
    from simsorry.render.views.replays import GameView

    if run and deal is not None:
        raise InputError("--deal is for a game that no run holds; drop it, and give the game's number after the run")
    result = simsorry.replay(
        run,
        game if run else deal,
        longest=longest,
        unfinished=unfinished,
        plugins=plugin or (),
        review=review,
        landmarks=landmarks,
        strategy=strategy,
        games=games,
        rules=setup.rules,
        settings=setup.settings,
        seats=seat,
        seed=seed,
        **vars(work),
    )
    assert isinstance(result._view, GameView)
    output.give(result, None if turn is None else result._view.turn_page(turn))
