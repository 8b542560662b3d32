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
    """Gives the strategy for the third seat when `a` and `b` have the first two.

    The results form a Latin square with x at (x, x), so any two seats see each pair of strategies exactly once.
    """
    odd = count if count % 2 else count - 1

    def middle(x: int, y: int) -> int:
        return (x + y) * (odd + 1) // 2 % odd

    if odd in (a, b):
        return middle(b - 1, b) if a == odd else middle(a, a + 1)
    return odd if odd < count and b == (a + 1) % odd else middle(a, b)


def _second_gaps(count: int, chosen: tuple[int, ...] = ()) -> tuple[int, ...] | None:
    """Finds a different e for each d from 1 to `count` - 1, such that 0, d, d + e and e all differ modulo `count`.

    Those four numbers are the strategies of a line-up, and d and e are the gaps between neighbours in it.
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
    """Gives line-ups that put each of `count` strategies on each side in turn, against copies of one more strategy."""
    sides = range(rules.side_count)
    return [
        _by_seat(rules, [alone if side == seat else count for side in sides])
        for alone in range(count)
        for seat in sides
    ]
