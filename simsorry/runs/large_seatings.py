"""Chooses the line-ups of a tournament for five or six players, where there are far too many to play them all."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

Lineup = tuple[int, ...]

_PRIMES = (5, 7, 11, 13)
_FEW = 4
_NEIGHBOUR_WEIGHT = 4
_LEAST_TRIES = 20_000


def _gaps(lineup: list[int], count: int) -> Counter[tuple[bool, int]]:
    """Counts how often each gap occurs in a line-up that is drawn from `count` strategies, numbered from 0.

    A gap is the difference of the numbers of two seats' strategies, modulo `count`. The key `(True, gap)` counts it
    from each seat to the next, and `(False, gap)` between any two seats.
    """
    gaps = Counter((True, (lineup[seat] - lineup[seat - 1]) % count) for seat in range(len(lineup)))
    for a, b in combinations(lineup, 2):
        gaps.update([(False, (a - b) % count), (False, (b - a) % count)])
    return gaps


def _unevenness(gaps: Counter[tuple[bool, int]]) -> int:
    return sum(times * times * (_NEIGHBOUR_WEIGHT if is_next else 1) for (is_next, _), times in gaps.items())


def _even_lineups(count: int, seats: int) -> list[list[int]]:
    """Finds line-ups of `count` strategies in which every gap between neighbouring seats comes equally often.

    A gap is the difference of the numbers of two seats' strategies, modulo `count`. The gaps between other seats come
    nearly equally often. The search is random but seeded, so it always finds the same line-ups.
    """
    size = count - 1
    if count % 2 == 0 and seats % 2:  # The gaps of a line-up add up to whole laps, so twice as many are needed here.
        size *= 2
    chance = random.Random(0)

    def pick(limit: int) -> int:
        return int(chance.random() * limit)  # Python promises to keep the numbers of this method alone.

    lineups = [list(range(seats)) for _ in range(size)]
    gaps, tries = sum((_gaps(lineup, count) for lineup in lineups), Counter()), 0
    while tries < _LEAST_TRIES or any(gaps[True, gap] * (count - 1) != size * seats for gap in range(1, count)):
        tries += 1
        at, one, two = pick(size), pick(count), pick(count)
        lineup = [{one: two, two: one}.get(who, who) for who in lineups[at]]
        changed = gaps - _gaps(lineups[at], count) + _gaps(lineup, count)
        if _unevenness(changed) <= _unevenness(gaps) + pick(3 * _NEIGHBOUR_WEIGHT):
            lineups[at], gaps = lineup, changed
    return lineups


@cache
def balanced_seatings(count: int, seats: int) -> list[Lineup]:
    """Gives line-ups of `seats` seats for a fair tournament among `count` strategies.

    Every strategy has each seat equally often, and sits directly before each other strategy equally often.
    """
    if count == 2:
        return [lineup for lineup in product(range(2), repeat=seats) if abs(2 * sum(lineup) - seats) <= 1]
    if count <= _FEW:
        return [(order * 2)[:seats] for order in permutations(range(count))]
    if count in _PRIMES:
        bases = [[seat * gap for seat in range(seats)] for gap in range(1, count)]
    else:
        bases = _even_lineups(count, seats)
    return [tuple((first + who) % count for who in base) for base in bases for first in range(count)]
