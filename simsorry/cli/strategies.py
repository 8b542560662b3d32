from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Game, Json, argument

EXAMPLE = "simsorry strategies cautious"


def strategies(
    *,
    name: Annotated[str | None, argument("[NAME]", "A strategy to show; one with weights prints as a file.")] = None,
    game: Game,
    json: Json = False,
) -> None:
    """List the strategies and the features that a strategy file can weigh, or show one."""
    from simsorry.strategies.catalogue import built_in, load_to_show
    from simsorry.strategies.features import FEATURES
    from simsorry.strategies.weighted import Weighted
    from simsorry.wording.blocks import Line, Table

    if name == "perfect":  # Showing it should not set the solver going.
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
