from typing import Annotated

import simsorry
from simsorry.cli.options import Judge, Output, SavedRun, Work, argument, flag, option

EXAMPLE = "simsorry replay runs/mine 123 --review"


def replay(
    *,
    run: SavedRun,
    game: Annotated[int | None, argument("[GAME]", "The game's number.")] = None,
    longest: Annotated[bool, flag("--longest", "Pick the longest game.")] = False,
    unfinished: Annotated[bool, flag("--unfinished", "Pick the first game that did not finish.")] = False,
    turn: Annotated[int | None, option("N", "Show the board after this turn; 0 is the start.")] = None,
    plugin: Annotated[list[str] | None, option("FILE", "A plug-in that played the game; repeatable.")] = None,
    review: Annotated[bool, flag("--review", "Judge the game: chances, mistakes and luck.")] = False,
    strategy: Judge = None,
    games: Annotated[str | None, option("N", "Games played out for each move of a review; 1000 by default.")] = None,
    work: Work,
    output: Output,
) -> None:
    """Play a stored game again, move by move."""
    from simsorry.render.views.replays import GameView

    result = simsorry.replay(
        run,
        game,
        longest=longest,
        unfinished=unfinished,
        plugins=plugin or (),
        review=review,
        strategy=strategy,
        games=games,
        **vars(work),
    )
    assert isinstance(result._view, GameView)
    output.give(result, None if turn is None else result._view.turn_page(turn))
