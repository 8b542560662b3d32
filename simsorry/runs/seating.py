"""Chooses line-ups, which say what strategy sits where, so that no strategy gains by its seat or its neighbour."""

from collections.abc import Sequence
from itertools import permutations, product

from simsorry.core.ruleset import Ruleset
from simsorry.runs.large_seatings import Lineup, balanced_seatings

MAX_SEATINGS = 24


def _by_seat(rules: Ruleset, by_side: Sequence[int]) -> Lineup:
    return tuple(by_side[seat % len(by_side)] for seat in range(rules.players))


def rotations(rules: Ruleset, lineup: Lineup) -> list[Lineup]:
    """Gives every distinct way to seat the players of a line-up. Partners stay partners."""
    orders = [
        order for order in permutations(range(rules.players)) if not rules.teams or (order[0] - order[2]) % 2 == 0
    ]
    return list(dict.fromkeys(tuple(lineup[seat] for seat in order) for order in orders))


def _third_player(a: int, b: int, count: int) -> int:
    """Gives the strategy for the third seat of a balanced line-up whose first two seats have `a` and `b`.

    The strategies are numbered from 0 to `count` - 1. The results form a Latin square with x at (x, x), so any two
    seats see each pair of strategies exactly once.
    """
    odd = count if count % 2 else count - 1

    def middle(x: int, y: int) -> int:
        return (x + y) * (odd + 1) // 2 % odd

    if odd in (a, b):
        return middle(b - 1, b) if a == odd else middle(a, a + 1)
    return odd if odd < count and b == (a + 1) % odd else middle(a, b)


def _second_gaps(count: int, chosen: tuple[int, ...] = ()) -> tuple[int, ...] | None:
    """Finds the offsets from which balanced line-ups of four seats are built for `count` strategies, or gives None.

    For each d from 1 to `count` - 1 it finds a different e, such that the strategies 0, d, d + e and e, which make a
    line-up, all differ modulo `count`. The search is recursive, and `chosen` holds the values of e so far.
    """
    gap = len(chosen) + 1
    if gap == count:
        return chosen
    for other in [2 * gap % count, *range(count)]:
        if other not in (0, gap, count - gap, *chosen) and (found := _second_gaps(count, (*chosen, other))):
            return found
    return None


def _balanced_subset(count: int, seats: int) -> list[Lineup]:
    if seats == 3:
        return [(a, b, _third_player(a, b, count)) for a, b in permutations(range(count), 2)]
    if count == 3:
        return [
            (order * 2)[turn : turn + 4]
            for a, b, c in permutations(range(3))
            for order in [(a, a, b, c)]
            for turn in range(4)
        ]
    gaps = enumerate(_second_gaps(count) or (), 1)
    return [tuple((first + gap) % count for gap in (0, d, d + e, e)) for d, e in gaps for first in range(count)]


def tournament(rules: Ruleset, count: int) -> list[Lineup]:
    """Gives every line-up that has as many different strategies as fit, or a balanced subset if there are too many."""
    seats = rules.side_count
    if seats > 4:
        return balanced_seatings(count, seats)
    lineups = [lineup for lineup in product(range(count), repeat=seats) if len(set(lineup)) == min(count, seats)]
    if len(lineups) > MAX_SEATINGS and seats > 2:
        lineups = _balanced_subset(count, seats)
    return [_by_seat(rules, lineup) for lineup in lineups]


def against_field(rules: Ruleset, count: int) -> list[Lineup]:
    """Gives line-ups in which each of `count` strategies plays alone against a common opponent, from every side.

    The opponent fills all the other seats, and has the index `count`.
    """
    sides = range(rules.side_count)
    return [
        _by_seat(rules, [alone if side == seat else count for side in sides])
        for alone in range(count)
        for seat in sides
    ]
