from typing import Annotated

import simsorry
from simsorry.cli import terminal
from simsorry.cli.options import Game, Json, argument
from simsorry.context import notices

EXAMPLE = "simsorry rules modern --pawns 4"


def rules(
    *,
    name: Annotated[
        str | None, argument("[NAME]", "An edition or a file, to print as a file to start your own from.")
    ] = None,
    game: Game,
    json: Json = False,
) -> None:
    """List the editions, or print one as a rules file."""
    from simsorry.rules.editions import EDITIONS
    from simsorry.wording.blocks import Line, Table

    if name and game.rules not in (None, name):
        notices.warning(f"Both {name} and --rules {game.rules} are given; {name} is shown.")
    game.rules = name or game.rules
    if game.rules or game.settings:
        loaded = game.loaded()
        terminal.show([Line(loaded.to_toml().rstrip(), "verbatim")], loaded.to_dict(), json)
        return
    editions = [
        {key: simsorry.Rules.load(edition).to_dict()[key] for key in ("name", "about", "assumed")}
        for edition in EDITIONS
    ]
    rows = [[each["name"], each["about"] + " Rests on assumed facts." * bool(each["assumed"])] for each in editions]
    terminal.show([Table(["edition", "about"], rows, 2)], {"rules": editions}, json)
