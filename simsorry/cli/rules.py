"""The `rules` command, which lists the editions or prints a set of rules."""

from typing import Annotated

from simsorry.cli import terminal
from simsorry.cli.options import Game, Json, argument, flag
from simsorry.context import notices

EXAMPLE = "simsorry rules modern --pawns 4"


def rules(
    *,
    name: Annotated[
        str | None,
        argument(
            "[NAME]", "The edition or rules file to print. With no name and no other rules, the editions are listed."
        ),
    ] = None,
    sheet: Annotated[
        bool, flag("--sheet", "Print the rules in words, from which people can learn the game, instead of as a file.")
    ] = False,
    game: Game,
    json: Json = False,
) -> None:
    """List the editions, or print one as a rules file or in words.

    To begin rules of your own, save the output in a .toml file, edit it, and give it to any command with --rules.
    """
    from simsorry.rules.editions import EDITIONS, edition
    from simsorry.wording.blocks import Line, Table

    if name and game.rules not in (None, name):
        notices.warning(f"Both {name} and --rules {game.rules} are given; {name} is shown.")
    game.rules = name or game.rules
    if sheet:
        from simsorry.render.rule_sheet import sheet_json, sheet_page, sheet_title

        loaded = game.loaded()
        terminal.show([Line(sheet_title(loaded), "title"), *sheet_page(loaded)], sheet_json(loaded), json)
        return
    if game.rules or game.settings:
        loaded = game.loaded()
        terminal.show([Line(loaded.to_toml().rstrip(), "verbatim")], loaded.to_dict(), json)
        return
    editions = [{key: edition(each).to_dict()[key] for key in ("name", "about", "assumed")} for each in EDITIONS]
    rows = [
        [each["name"], f"{each['about']} Rests on assumed facts." if each["assumed"] else each["about"]]
        for each in editions
    ]
    terminal.show([Table(["edition", "about"], rows, 2)], {"rules": editions}, json)
