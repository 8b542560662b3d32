from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Game, Output, Pace, Plugins, Rotate, Vary, Work, argument, option
from simsorry.errors import InputError

EXAMPLE = """simsorry count "action = 'split'" --given "card = '7'\""""


def count(
    *,
    where: Annotated[str | None, argument("[CONDITION]", "A SQL expression on a move. None lists the columns.")] = None,
    given: Annotated[str | None, option("CONDITION", "Look only at the moves that meet this.")] = None,
    by: Annotated[str | None, option("COLUMN", "Count for each of its values, such as card.")] = None,
    vary: Vary = None,
    strategy: Annotated[
        list[str] | None,
        option("STRATEGY", "Who plays, greedy by default; repeat it to give each seat its own.", "--strategy"),
    ] = None,
    game: Game,
    run: Annotated[Path | None, option("DIR", "Count in the games of a saved run.")] = None,
    plugin: Plugins = None,
    games: Annotated[str | None, option("N", "For each cell; 100k by default, or all of a saved run.")] = None,
    precision: Annotated[
        str | None, option("SHARE", "Play until the answer is known this closely, such as 0.1%.")
    ] = None,
    seed: Annotated[int | None, option("N", "The same seed gives the same games.")] = None,
    rotate: Rotate = False,
    pace: Pace = None,
    work: Work,
    output: Output,
) -> None:
    """Count how often something happens in play."""
    if where is not None:
        players = {"strategy": strategy, "rules": game.rules, "settings": game.settings, "rotate": rotate}
        extent = {"games": games, "precision": precision, "seed": seed, "run": run, "plugins": plugin or ()}
        asked: dict = {"given": given, "by": by, "vary": vary, "pace": pace} | players | extent | vars(work)
        output.give(simsorry.count(where, **asked))
        return
    if given or by or vary or run or output.plot:
        raise InputError('there is nothing to count; give a condition, such as "bumped > 0", or "true" for every move')
    from simsorry.render.views.counts import columns_json, columns_page

    terminal.show(columns_page(), columns_json(), output.json)
