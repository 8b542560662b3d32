"""A hash of user code misses what the code loads, so only its games can tell whether it is the same."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from simsorry.engine.games import play_games
from simsorry.engine.luck import key_for
from simsorry.rules.ruleset import Rules
from simsorry.runs.parts import play_slice
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Store
from simsorry.runs.workers import Workers
from simsorry.strategies.base import Strategy

CHECKED_EFFORT = 8192  # In games of `greedy`: 2,048 of a plug-in's.
_FEWEST_DEALS = 8
_COMPARED = ("deal", "winner", "turns", "cards", "distance")


def identity_in_play(strategy: Strategy, rules: Rules) -> dict[str, Any]:
    """`stored`, and for user code also how some whole games go with it in every seat."""
    if not strategy.runs_user_code:
        return strategy.stored()
    deals = np.arange(max(CHECKED_EFFORT // strategy.cost // rules.players, 1))
    rows = play_games(rules, [strategy.player(rules)] * rules.players, deals, key_for(0, "recheck")).columns
    return strategy.stored() | {"games": hashlib.sha256(b"".join(rows[n].tobytes() for n in _COMPARED)).hexdigest()}


def _tables_with_user_code(plan: Plan, cell: int) -> list[int]:
    table = plan.cells[cell]
    return [at for at, lineup in enumerate(table.lineups) if any(table.strategies[s].runs_user_code for s in lineup)]


def _samples(plan: Plan, store: Store) -> Iterator[tuple[Part, list[int]]]:
    """The opening deals of each cell's first, middle and last parts, and the line-ups to play them in."""
    by_cell: dict[int, list[int]] = {}
    for number in store.numbers():
        by_cell.setdefault(number % len(plan.cells), []).append(number)
    for cell, numbers in by_cell.items():
        if lineups := _tables_with_user_code(plan, cell):
            whole = [number for number in numbers if store.deals_in(number)]
            picked = sorted({whole[at] for at in (0, len(whole) // 2, -1)}) if whole else []
            cost = max(strategy.cost for strategy in plan.cells[cell].strategies)
            deals = max(CHECKED_EFFORT // cost // len(by_cell) // len(lineups) // max(len(picked), 1), _FEWEST_DEALS)
            for number in picked:
                first = number // len(plan.cells) * store.plan.part_deals
                yield Part(number, cell, range(first, first + min(deals, store.deals_in(number)))), lineups


def plays_as_stored(plan: Plan, store: Store, workers: Workers) -> bool:
    """Plays some of the stored games of user code again. A damaged part proves nothing either way."""
    samples = list(_samples(plan, store))
    if not samples:
        return True
    store.check_engine("extend")
    pieces = [(part.cell, lineup, part.deals) for part, lineups in samples for lineup in lineups]
    with closing(workers.map(play_slice, plan, pieces)) as results:
        for part, lineups in samples:
            found = store.read(part)
            for lineup in lineups:
                now = next(results).columns
                if found:
                    then, order = found[0].columns, np.argsort(now["game"])
                    rows = then["lineup"] == lineup
                    if not all(np.array_equal(then[name][rows], now[name][order]) for name in _COMPARED):
                        return False
    return True
