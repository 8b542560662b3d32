"""The `count` command, which counts the moves that meet a condition."""

from pathlib import Path
from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Game, Output, Pace, Plugins, Rotate, Vary, Work, argument, option
from simsorry.errors import InputError

EXAMPLE = """simsorry count "action = 'split'" --given "card = '7'\""""


def count(
    *,
    where: Annotated[
        str | None,
        argument("[CONDITION]", 'What to count, as a SQL expression on the columns of a move, such as "bumped > 0".'),
    ] = None,
    given: Annotated[
        str | None,
        option(
            "CONDITION",
            'Look only at the moves that meet this condition, such as "card = 7", and give the answer as a share '
            "of them.",
        ),
    ] = None,
    by: Annotated[
        str | None, option("COLUMN", "Count separately for each value of this column or expression, such as card.")
    ] = None,
    vary: Vary = None,
    strategy: Annotated[
        list[str] | None,
        option(
            "STRATEGY",
            "The strategy that plays. Give it once for all seats, or once for each seat. The default is greedy.",
            "--strategy",
        ),
    ] = None,
    game: Game,
    run: Annotated[
        Path | None,
        option("DIR", "Count in the games of the run that is saved in this folder, instead of in new games."),
    ] = None,
    plugin: Plugins = None,
    games: Annotated[
        str | None,
        option(
            "N", "How many games to count in for each set of rules. The default is 100k, or all the games of --run."
        ),
    ] = None,
    precision: Annotated[
        str | None, option("SHARE", "Play until the answer is known to within this margin, such as 0.1%.")
    ] = None,
    seed: Annotated[
        int | None, option("N", "The seed of the random numbers. The same seed gives the same games. The default is 0.")
    ] = None,
    rotate: Rotate = False,
    pace: Pace = None,
    work: Work,
    output: Output,
) -> None:
    """Count how often something happens in play.

    Every move of every game becomes a row of a table, and the rows that meet a condition are counted. With no
    condition, it lists the columns that a condition can use.
    """
    if where is not None:
        players = {"strategy": strategy, "rules": game.rules, "settings": game.settings, "rotate": rotate}
        extent = {"games": games, "precision": precision, "seed": seed, "run": run, "plugins": plugin or ()}
        asked: dict = {"given": given, "by": by, "vary": vary, "pace": pace} | players | extent | vars(work)
        output.give(simsorry.count(where, **asked))
        return
    if given or by or vary or run or output.plot:
        raise InputError('there is nothing to count; give a condition, such as "bumped > 0", or "true" for every move')
    from simsorry.render.views.counts import columns_json, columns_page

    rules = game.loaded() if game.rules or game.settings else None
    terminal.show(columns_page(rules), columns_json(rules), output.json)
