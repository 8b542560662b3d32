from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli.options import Game, Judge, Output, Plugins, Work, argument, flag, option
from simsorry.errors import InputError

EXAMPLE = "simsorry replay runs/mine 123 --review"


def replay(
    *,
    run: Annotated[
        Path | None, argument("[RUN]", "The folder of a saved result, or of a game that you played.")
    ] = None,
    game: Annotated[int | None, argument("[GAME]", "The game's number.")] = None,
    longest: Annotated[bool, flag("--longest", "Pick the longest game.")] = False,
    unfinished: Annotated[bool, flag("--unfinished", "Pick the first game that did not finish.")] = False,
    turn: Annotated[int | None, option("N", "Show the board after this turn; 0 is the start.")] = None,
    plugin: Plugins = None,
    review: Annotated[bool, flag("--review", "Judge the game: chances, mistakes and luck.")] = False,
    strategy: Judge = None,
    games: Annotated[
        str | None, option("N", "Games played out for each move of a review; by default as many as it needs.")
    ] = None,
    deal: Annotated[int | None, option("N", "In place of a saved run: this game, as `run` would play it.")] = None,
    seat: Annotated[list[str] | None, option("STRATEGY", "With --deal: who plays; once, or for each seat.")] = None,
    seed: Annotated[int | None, option("N", "With --deal: the seed.")] = None,
    table: Game,
    work: Work,
    output: Output,
) -> None:
    """Play a game again, move by move."""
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
        strategy=strategy,
        games=games,
        rules=table.rules,
        settings=table.settings,
        seats=seat,
        seed=seed,
        **vars(work),
    )
    assert isinstance(result._view, GameView)
    output.give(result, None if turn is None else result._view.turn_page(turn))
