"""Seatings for a tournament at a table of five or six, where there are far too many to play them all."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

Lineup = tuple[int, ...]

_PRIMES = (5, 7, 11, 13)
_FEW = 4
_NEIGHBOUR_WEIGHT = 4
_LEAST_TRIES = 20_000


def _gaps(row: list[int], count: int) -> Counter[tuple[bool, int]]:
    """From each seat to the next, and between all other two seats either way."""
    gaps = Counter((True, (row[seat] - row[seat - 1]) % count) for seat in range(len(row)))
    for a, b in combinations(row, 2):
        gaps.update([(False, (a - b) % count), (False, (b - a) % count)])
    return gaps


def _unevenness(gaps: Counter[tuple[bool, int]]) -> int:
    return sum(times * times * (_NEIGHBOUR_WEIGHT if is_next else 1) for (is_next, _), times in gaps.items())


def _even_rows(count: int, seats: int) -> list[list[int]]:
    """Rows in which every gap between neighbours comes equally often, and other gaps nearly so. By a seeded search."""
    size = (count - 1) * (1 + (count % 2 == 0 and seats % 2))  # The gaps of a row add up to whole laps.
    chance = random.Random(0)

    def pick(limit: int) -> int:
        return int(chance.random() * limit)  # The one method whose numbers Python promises to keep.

    rows = [list(range(seats)) for _ in range(size)]
    gaps, tries = sum((_gaps(row, count) for row in rows), Counter()), 0
    while tries < _LEAST_TRIES or any(gaps[True, gap] * (count - 1) != size * seats for gap in range(1, count)):
        at, one, two, tries = pick(size), pick(count), pick(count), tries + 1
        row = [{one: two, two: one}.get(who, who) for who in rows[at]]
        changed = gaps - _gaps(rows[at], count) + _gaps(row, count)
        if _unevenness(changed) <= _unevenness(gaps) + pick(3 * _NEIGHBOUR_WEIGHT):
            rows[at], gaps = row, changed
    return rows


@cache
def balanced_seatings(count: int, seats: int) -> list[Lineup]:
    """Each strategy has each seat, and sits before each other one, equally often."""
    if count == 2:
        return [lineup for lineup in product(range(2), repeat=seats) if abs(2 * sum(lineup) - seats) <= 1]
    if count <= _FEW:
        return [(order * 2)[:seats] for order in permutations(range(count))]
    if count in _PRIMES:
        rows = [[seat * gap for seat in range(seats)] for gap in range(1, count)]
    else:
        rows = _even_rows(count, seats)
    return [tuple((first + who) % count for who in row) for row in rows for first in range(count)]
