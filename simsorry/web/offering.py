"""Tells the page what it may choose from. The page also asks this to learn whether the server is still there."""

from collections.abc import Iterator
from functools import cache

from simsorry.core.seats import COLOURS
from simsorry.errors import InputError
from simsorry.games.positions import read_position
from simsorry.kinds.board import BoardRules, as_board
from simsorry.rules.editions import edition, editions_of
from simsorry.rules.loading import load_rules
from simsorry.web.messages import JUDGES, Asked, strategies_on_offer
from simsorry.wording.cells import TRADEMARKS
from simsorry.wording.json_forms import Json


def by_size_of_table(rules: BoardRules) -> dict[int, BoardRules]:
    """Gives the rules for each number of players that can play them."""
    found = {}
    for size in range(2, len(COLOURS) + 1):
        try:
            found[size] = load_rules(rules, players=size)
        except InputError:
            continue
    return found


@cache
def _editions() -> list[Json]:
    return [{"name": name, "about": edition(name).about} for name in editions_of("board")]


def offer(asked: Asked) -> Iterator[Json]:
    strategies = [{"name": name, "about": about} for name, about in strategies_on_offer().items()]
    yield {"offer": {"editions": _editions(), "strategies": strategies, "judges": JUDGES, "trademarks": TRADEMARKS}}
    if asked.has("rules"):
        rules = asked.rules()
        if asked.has("position"):
            rules = as_board(read_position(asked.text("position"), rules)[0])
        tables = [each.seats for each in ([rules] if asked.has("position") else by_size_of_table(rules).values())]
        yield {"tables": {"seats": tables, "usual": rules.players}}
