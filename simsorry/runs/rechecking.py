"""Checks whether a plug-in still plays as it did, by playing some of its games again.

A hash of the user's code is not enough, since the code may load data that has changed.
"""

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

CHECKED_EFFORT = 8192  # A check does as much work as this many games of `greedy`, or 2,048 of a plug-in.
_FEWEST_DEALS = 8
_ROUNDING_FLUKES = 4
_COMPARED = ("deal", "winner", "turns", "cards", "distance")

Endings = dict[tuple[int, int], bytes]


def identity_in_play(strategy: Strategy, rules: Ruleset) -> dict[str, Any]:
    """Gives JSON data that identifies a strategy, so that a later change in it can be noticed.

    The data is the form in which a run stores the strategy. For user code it also has a hash of how some games end in
    which the strategy plays against itself.
    """
    if not strategy.runs_user_code:
        return strategy.stored()
    deals = np.arange(max(CHECKED_EFFORT // strategy.cost // rules.players, 1))
    rows = play_games(rules, [strategy.player(rules)] * rules.players, deals, key_for(0, "recheck")).columns
    return strategy.stored() | {"games": hashlib.sha256(b"".join(rows[n].tobytes() for n in _COMPARED)).hexdigest()}


def _lineups_with_user_code(plan: Plan, cell: int) -> list[int]:
    lineups, strategies = plan.cells[cell].lineups, plan.cells[cell].strategies
    return [at for at, lineup in enumerate(lineups) if any(strategies[who].runs_user_code for who in lineup)]


def _samples(plan: Plan, store: Store) -> Iterator[tuple[Part, list[int]]]:
    """Yields the saved games to play again in order to see whether a plug-in has changed.

    Each sample is the first few deals of a cell's first, middle or last part, with the indices of those line-ups of the
    cell that have user code.
    """
    by_cell: dict[int, list[int]] = {}
    for number in store.numbers():
        by_cell.setdefault(number % len(plan.cells), []).append(number)
    for cell, numbers in by_cell.items():
        if lineups := _lineups_with_user_code(plan, cell):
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
    """Maps the deal and round of each game at the indices `rows` to bytes that say how the game ended.

    Games are keyed, not listed, since a match that is played again may have another number of rounds.
    """
    columns = {name: column[rows] for name, column in played.columns.items()}
    marks = np.column_stack([columns[name] for name in _COMPARED]).astype(np.int64)
    games = zip(columns["deal"].tolist(), columns.get("round", np.zeros(len(marks), int)).tolist(), strict=True)
    return dict(zip(games, map(bytes, marks), strict=True))


def _replayed(plan: Plan, workers: Workers, samples: list[tuple[Part, int]], batches: int) -> list[Endings]:
    """Plays the samples again, and gives for each how its games ended.

    A sample is a part and the index of a line-up. Its deals are divided among `batches` separate batches.
    """
    pieces = [
        [(part.cell, lineup, part.deals[at::batches]) for at in range(min(batches, len(part.deals)))]
        for part, lineup in samples
    ]
    with closing(workers.map(play_slice, plan, [piece for own in pieces for piece in own])) as results:
        games = [joined(list(islice(results, len(own)))) for own in pieces]
    return [_endings(played, np.arange(len(played.columns["deal"]))) for played in games]


def _deals_that_differ(one: list[Endings], two: list[Endings]) -> int:
    return sum(len({deal for (deal, _), _ in a.items() ^ b.items()}) for a, b in zip(one, two, strict=True))


def plays_as_stored(plan: Plan, store: Store, workers: Workers) -> bool:
    """Says whether the plan's plug-ins are unchanged, by playing a sample of the saved games again.

    The games must end as they did in `store`, except for ties that rounding decides. Damaged parts are skipped.
    """
    plan = replace(plan, is_trial=True)
    samples, stored = [], []
    for part, lineups in _samples(plan, store):
        store.check_engine("extend")
        if found := store.read(part):
            samples += [(part, lineup) for lineup in lineups]
            stored += [_endings(found[0], np.flatnonzero(found[0].columns["lineup"] == lineup)) for lineup in lineups]
    now = _replayed(plan, workers, samples, 1) if samples else []
    if not (differing := _deals_that_differ(stored, now)):
        return True
    if not any(list(workers.map(_wavers, plan, {samples[at][0].cell for at in (0, -1)}))):
        return False
    # This strategy's rounding depends on the batch, which decides some ties. So it counts as changed only if it differs
    # from the stored games much more than from itself in other batches.
    return differing <= 3 * _deals_that_differ(now, _replayed(plan, workers, samples, 3)) + _ROUNDING_FLUKES
