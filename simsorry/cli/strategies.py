"""The `strategies` command, which lists the built-in strategies or shows one."""

from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Game, Json, argument

EXAMPLE = "simsorry strategies cautious"


def strategies(
    *,
    name: Annotated[
        str | None,
        argument(
            "[NAME]",
            "The strategy to show. One that has weights is printed as a strategy file, which you can save and edit.",
        ),
    ] = None,
    game: Game,
    json: Json = False,
) -> None:
    """List the built-in strategies, or show one.

    The list also has the features, which are the things that a strategy file can give weights to.
    """
    from simsorry.strategies.catalogue import built_in, load_to_show
    from simsorry.strategies.features import FEATURES
    from simsorry.strategies.weighted import Weighted
    from simsorry.wording.blocks import Line, Table

    if name == "perfect":  # Loading this strategy would solve the game, which showing it does not need.
        terminal.show([Line(built_in()[name])], {"kind": name, "name": name, "about": built_in()[name]}, json)
    elif name:
        found = load_to_show(name, game.loaded())
        text = Line(found.to_toml().rstrip(), "verbatim") if isinstance(found, Weighted) else Line(found.about)
        terminal.show([text], found.stored() | {"about": found.about}, json)
    else:
        lists = {"strategies": built_in(), "features": FEATURES}
        page = [
            Table(["strategy", "how it plays"], list(built_in().items()), 2),
            Table(["feature", "its weight counts for"], list(FEATURES.items()), 2),
        ]
        terminal.show(
            page, {key: [{"name": n, "about": a} for n, a in items.items()] for key, items in lists.items()}, json
        )
