"""The compiled kernels that work out a network's estimates, in whole numbers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.players import Decisions
from simsorry.kinds.board import BoardRules, as_board
from simsorry.simd.dense import multiplier, row_adder, weigher
from simsorry.simd.jit import inline, kernel, wide
from simsorry.simd.layout import aligned
from simsorry.strategies.network_inputs import Seen, Sight, board_of, list_inputs, most_inputs, seen_after, unsigned
from simsorry.strategies.valued import CERTAIN

WIDE, NARROW = 128, 32
SHIFT = 10
SCALE = 1 << SHIFT
HIDDEN_LIMIT, WEIGHT_LIMIT = 8, 2  # With hidden values and weights within these limits, no 32-bit sum can overflow.
_LOGIT_RANGE, _LOGIT_SHIFT = 16, 12
_add_rows, _multiply, _weigh = row_adder(WIDE), multiplier(WIDE, NARROW), weigher(NARROW)


class Layers(NamedTuple):
    """A network's weights, laid out for the kernels."""

    inputs: np.ndarray
    middle: np.ndarray  # These weights are in the order that `multiplier` reads them.
    # These are the negated biases of the middle layer. max(x + bias, 0) equals max(x, -bias) + bias, and what that last
    # term adds is included in `output_bias`.
    floors: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray
    chance_of_logit: np.ndarray
    at_once: int  # This many inputs can be summed in 16 bits without overflow.


@lru_cache(1)
def _chance_of_logit() -> np.ndarray:
    logits = np.arange(-_LOGIT_RANGE << _LOGIT_SHIFT, (_LOGIT_RANGE << _LOGIT_SHIFT) + 1) / (1 << _LOGIT_SHIFT)
    return np.rint(CERTAIN / (1 + np.exp(-logits))).astype(np.int32)


def _on_a_cache_line(values: np.ndarray) -> np.ndarray:
    copy = aligned(values.nbytes).view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def laid_out(layers: dict[str, np.ndarray]) -> Layers:
    wider = {name: np.ascontiguousarray(values, np.int32) for name, values in layers.items()}
    return Layers(
        _on_a_cache_line(layers["inputs"]),
        _on_a_cache_line(layers["middle"].reshape(NARROW, -1, 2).transpose(1, 0, 2)),
        -wider["middle_bias"] << SHIFT,
        wider["output"],
        ((wider["output_bias"] << SHIFT) + wider["output"].astype(np.int64) @ wider["middle_bias"]) << SHIFT,
        _chance_of_logit(),
        max(32767 // int(np.abs(wider["inputs"]).max(initial=1)), 1),
    )


def _scratch(rules: BoardRules) -> tuple[np.ndarray, ...]:
    sizes = {np.uint16: most_inputs(rules), np.int64: rules.players * rules.pawns + 1, np.int32: WIDE, np.int16: WIDE}
    return *(np.empty(size, dtype) for dtype, size in sizes.items()), np.empty(NARROW, np.int32)


@inline
def _think(board: Any, layers: Layers, seen: Seen, row: int, scratch: Any) -> None:
    """Runs the network on position `row` of `seen` as far as its last hidden layer, which it leaves in `scratch`."""
    active, spots, sums, hidden, levels = scratch
    at, end = 0, list_inputs(board, seen, row, active, 0, spots)
    for unit in range(WIDE):
        sums[unit] = 0
    while at < end:
        _add_rows(layers.inputs, active, at, min(at + layers.at_once, end), sums)
        at += layers.at_once
    for unit in range(WIDE):
        hidden[unit] = min(max(sums[unit], np.int32(0)), np.int32(HIDDEN_LIMIT * SCALE - 1))
    _multiply(hidden, layers.middle, levels)


@inline
def _chance(layers: Layers, levels: Any, side: int) -> int:
    logit = layers.output_bias[unsigned(side)] + _weigh(levels, layers.floors, layers.output, side)
    reach = _LOGIT_RANGE << _LOGIT_SHIFT
    return wide(layers.chance_of_logit[unsigned(min(max(logit >> (3 * SHIFT - _LOGIT_SHIFT), -reach), reach) + reach)])


@kernel
def _judge(board: Any, layers: Layers, seen: Seen, scratch: Any, chances: Any) -> None:
    for row in range(len(chances)):
        _think(board, layers, seen, row, scratch)
        for side in range(chances.shape[1]):
            chances[row, side] = _chance(layers, scratch[4], side)


def chances_of(rules: BoardRules, sight: Sight, layers: Layers, seen: Seen) -> np.ndarray:
    """Gives the network's estimate of each side's chance of winning, as whole numbers, for each position in `seen`.

    A row begins with the side from whose seat the position is seen. `sight` says which cards and tokens the network
    takes in.
    """
    chances = np.empty((len(seen.pawns), rules.side_count), np.int64)
    _judge(board_of(rules, sight), layers, seen, _scratch(rules), chances)
    return chances


@kernel
def _mark(board: Any, layers: Layers, games: Any, seen: Seen, wins: Any, scratch: Any, scores: Any, best: Any) -> None:
    (firsts, movers), sides = games, len(layers.output)
    for game in range(len(firsts)):
        first, end, top = firsts[game], firsts[game + 1] if game + 1 < len(firsts) else len(best), 0
        for row in range(first, end):
            scores[row] = CERTAIN + 1
            if end - first > 1 and not wins[row]:
                _think(board, layers, seen, row, scratch)
                side = np.uint32(wide(movers[game]) - wide(seen.seats[row]) + board[0].players) % np.uint32(sides)
                scores[row] = _chance(layers, scratch[4], wide(side))
            top = max(top, scores[row])
        for row in range(first, end):
            best[row] = scores[row] == top


def seen_options(sight: Sight, found: Decisions) -> Seen:
    # Listing the game of each option takes time, and only a network that sees hands reads that list.
    owners = found.owners if sight.cards else found.firsts
    return seen_after(as_board(found.rules), sight, found.games, owners, found.options)


def marker(rules: BoardRules, sight: Sight, layers: Layers) -> Callable[[Decisions], np.ndarray]:
    """Gives a function that flags, in each game, the legal moves that the network rates best for the player to move.

    `layers` holds the network's weights, and `sight` says which cards and tokens it takes in.
    """
    board = board_of(rules, sight)

    def marks(found: Decisions) -> np.ndarray:
        scores, best = np.empty(len(found.options), np.int64), np.empty(len(found.options), np.bool_)
        games = np.ascontiguousarray(found.firsts), np.ascontiguousarray(found.games["seat"])
        wins = np.ascontiguousarray(found.options["wins"])
        _mark(board, layers, games, seen_options(sight, found), wins, _scratch(rules), scores, best)
        return best

    return marks
