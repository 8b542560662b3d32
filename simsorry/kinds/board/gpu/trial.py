"""The trial games, which a GPU must play exactly as the processor does before any of its results are trusted."""

from dataclasses import replace

import numpy as np

from simsorry.core.players import ALL_SLIPS, Player
from simsorry.core.weights import EFFECT_FEATURES, TOKEN_FEATURES, FixedWeights, PawnWorth, greedy_weights
from simsorry.kinds.board.rules.records import new_games
from simsorry.kinds.board.settings.ruleset import BoardRules

GAMES = 3000
KEY = (0x9E3779B9, 0x7F4A7C15)
_MOST_TURNS = 1000  # Some rules make games that seldom end.


def trial_rules(rules: BoardRules) -> BoardRules:
    return replace(rules, max_turns=min(rules.max_turns, _MOST_TURNS))


def _every_feature(rules: BoardRules) -> FixedWeights:
    """Gives weights that use every feature, so that the trial runs all of the scoring. They do not play well."""
    squares = [progress * 7 % 23 for progress in range(rules.board.home)]
    counts = range(1, rules.pawns + 1)
    return FixedWeights(
        own=PawnWorth(16, -5, squares, [-9 * count for count in counts], [11 * count for count in counts]),
        other=PawnWorth(-6, 7, [-worth for worth in squares], list(counts), [-count for count in counts]),
        card=[3 * card + 1 for card in range(len(rules.deck))],
        leader_bumped=13,
        danger=-40,
        danger_step=-9,
        tokens={name: number + 1 for number, name in enumerate(TOKEN_FEATURES)},
        effects={name: 5 * number - 7 for number, name in enumerate(EFFECT_FEATURES)},
    )


def trial_batches(rules: BoardRules) -> list[tuple[list[Player], np.ndarray]]:
    """Gives the players and the new games of the two batches with which a GPU is checked against the processor.

    Between them the players choose by weights, at random, and by weights with occasional random moves. Only the second
    batch keeps the counters of `--detail`.
    """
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
