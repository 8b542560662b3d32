"""A hash of user code misses what the code loads, so only its games can tell whether it is the same."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from simsorry.core.luck import key_for
from simsorry.core.ruleset import Ruleset
from simsorry.core.workers import Workers
from simsorry.games.whole_games import Played, joined, play_games
from simsorry.runs.parts import play_slice
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Store
from simsorry.strategies.base import Strategy

CHECKED_EFFORT = 8192  # In games of `greedy`: 2,048 of a plug-in's.
_FEWEST_DEALS = 8
_ROUNDING_FLUKES = 4
_COMPARED = ("deal", "winner", "turns", "cards", "distance")

Endings = dict[tuple[int, int], bytes]


def identity_in_play(strategy: Strategy, rules: Ruleset) -> dict[str, Any]:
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


def _wavers(plan: Plan, cell: int) -> bool:
    return any(strategy.wavers(plan.cells[cell].rules) for strategy in plan.cells[cell].strategies)


def _endings(played: Played, rows: np.ndarray) -> Endings:
    """By deal and round, since a match that goes otherwise may have more rounds or fewer."""
    columns = {name: column[rows] for name, column in played.columns.items()}
    marks = np.column_stack([columns[name] for name in _COMPARED]).astype(np.int64)
    games = zip(columns["deal"].tolist(), columns.get("round", np.zeros(len(marks), int)).tolist(), strict=True)
    return dict(zip(games, map(bytes, marks), strict=True))


def _replayed(plan: Plan, workers: Workers, tables: list[tuple[Part, int]], batches: int) -> list[Endings]:
    pieces = [
        [(part.cell, lineup, part.deals[at::batches]) for at in range(min(batches, len(part.deals)))]
        for part, lineup in tables
    ]
    with closing(workers.map(play_slice, plan, [piece for own in pieces for piece in own])) as results:
        games = [joined(list(islice(results, len(own)))) for own in pieces]
    return [_endings(played, np.arange(len(played.columns["deal"]))) for played in games]


def _deals_that_differ(one: list[Endings], two: list[Endings]) -> int:
    return sum(len({deal for (deal, _), _ in a.items() ^ b.items()}) for a, b in zip(one, two, strict=True))


def plays_as_stored(plan: Plan, store: Store, workers: Workers) -> bool:
    """Plays some of the stored games of user code again. A damaged part proves nothing either way."""
    plan, tables, stored = replace(plan, is_trial=True), [], []
    for part, lineups in _samples(plan, store):
        store.check_engine("extend")
        if found := store.read(part):
            tables += [(part, lineup) for lineup in lineups]
            stored += [_endings(found[0], np.flatnonzero(found[0].columns["lineup"] == lineup)) for lineup in lineups]
    now = _replayed(plan, workers, tables, 1) if tables else []
    if not (differing := _deals_that_differ(stored, now)):
        return True
    if not any(list(workers.map(_wavers, plan, {tables[at][0].cell for at in (0, -1)}))):
        return False
    # Rounding breaks some of its ties by the batch, so it must differ from the store more than from itself.
    return differing <= 3 * _deals_that_differ(now, _replayed(plan, workers, tables, 3)) + _ROUNDING_FLUKES
