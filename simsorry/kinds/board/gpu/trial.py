"""The games that a GPU must play exactly as the processor does before any of its rows are trusted."""

from dataclasses import replace

import numpy as np

from simsorry.core.players import ALL_SLIPS, Player
from simsorry.core.weights import TOKEN_FEATURES, FixedWeights, PawnWorth, greedy_weights
from simsorry.kinds.board.rules.records import new_games
from simsorry.kinds.board.settings.ruleset import BoardRules

GAMES = 3000
KEY = (0x9E3779B9, 0x7F4A7C15)
_MOST_TURNS = 1000  # Some rules make games that seldom end.


def trial_rules(rules: BoardRules) -> BoardRules:
    return replace(rules, max_turns=min(rules.max_turns, _MOST_TURNS))


def _every_feature(rules: BoardRules) -> FixedWeights:
    """These weights are not meant to play well. None is zero, so that no part of the scoring is passed over."""
    squares, counts = [step * 7 % 23 for step in range(rules.board.home)], range(1, rules.pawns + 1)
    return FixedWeights(
        own=PawnWorth(16, -5, squares, [-9 * count for count in counts], [11 * count for count in counts]),
        other=PawnWorth(-6, 7, [-worth for worth in squares], list(counts), [-count for count in counts]),
        card=[3 * kind + 1 for kind in range(len(rules.deck))],
        leader_bumped=13,
        danger=-40,
        danger_step=-9,
        tokens={name: number + 1 for number, name in enumerate(TOKEN_FEATURES)},
    )


def trial_tables(rules: BoardRules) -> list[tuple[list[Player], np.ndarray]]:
    """Gives players and new games for each table. Between them they choose in every way, with detail and without."""
    ways = [
        Player(greedy_weights(rules)),
        Player(_every_feature(rules), stream=1, slips=ALL_SLIPS // 8),
        Player(),
        Player(slips=ALL_SLIPS // 2),
    ]
    halves = np.arange(GAMES).reshape(2, -1)
    return [
        ((ways[2 * half :] + ways * 2)[: rules.players], new_games(rules, deals, detail=bool(half)))
        for half, deals in enumerate(halves)
    ]
