"""The ways in which a roll of two dice can be finished after one of its counts.

Advice judges a count by the best of them. Otherwise a good count would be blamed for how a strategy plays the next one,
and two orders that lead to the same position would seem to differ.
"""

from typing import NamedTuple

import numpy as np

from simsorry.core.game_kind import Record
from simsorry.core.records import PLAYING
from simsorry.core.ruleset import Ruleset
from simsorry.games.positions import Described, describe, text_of
from simsorry.kinds.board import BoardRules, is_under_way
from simsorry.kinds.registry import kind_of

MOST_ENDINGS = 32  # If one more step would give more than this, the rest of the roll is left to the strategy.

Outcome = tuple[str, int, bytes]


class Ending(NamedTuple):
    game: np.ndarray  # This holds the one record of the game.
    moves: tuple[Described, ...]  # These lead to it.


def outcome_of(rules: Ruleset, game: Record) -> Outcome:
    """Gives all by which two ways to play one roll can differ: the position, the mover and what is left of the roll."""
    return text_of(rules, game), int(game["seat"]), game["roll"].tobytes()


def has_two_dice(rules: Ruleset) -> bool:
    return isinstance(rules, BoardRules) and rules.two_dice


def _one_step_on(rules: Ruleset, endings: dict[Outcome, Ending]) -> dict[Outcome, Ending]:
    kind, further = kind_of(rules), dict[Outcome, Ending]()
    for outcome, ending in endings.items():
        if ending.game["status"][0] != PLAYING or not is_under_way(ending.game["roll"][0]):
            further.setdefault(outcome, ending)
            continue
        found = kind.options(ending.game)
        after = kind.games_after(found.games, found.owners, found.options)
        for at, option in enumerate(found.options):
            moves = (*ending.moves, describe(rules, found.games[0], option))
            further.setdefault(outcome_of(rules, after[at]), Ending(after[at : at + 1], moves))
    return further


def endings_after(rules: Ruleset, starts: np.ndarray, most: int = MOST_ENDINGS) -> list[dict[Outcome, Ending]]:
    """Gives the endings that can be reached from each of these games, which are in the middle of the same roll."""
    each = [{outcome_of(rules, starts[at]): Ending(starts[at : at + 1], ())} for at in range(len(starts))]
    while True:
        further = [_one_step_on(rules, own) for own in each]
        if list(map(list, further)) == list(map(list, each)) or len(set[Outcome]().union(*further)) > most:
            return each
        each = further
