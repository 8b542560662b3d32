"""A network's inputs, and its arithmetic in whole numbers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simsorry.playing.players import Decisions
from simsorry.playing.records import pawns_of
from simsorry.rules.ruleset import Rules
from simsorry.simd.dense import multiplier, row_adder, weigher
from simsorry.simd.jit import inline, kernel, wide
from simsorry.simd.layout import aligned
from simsorry.strategies.valued import CERTAIN, views

WIDE, NARROW = 128, 32
SHIFT = 10
SCALE = 1 << SHIFT
HIDDEN_LIMIT, WEIGHT_LIMIT = 8, 2  # With these, no 32-bit sum can overflow.
_BEHIND, _GAPS, _STAGES, _COUNTS = 4, 17, 4, 9
_LOGIT_RANGE, _LOGIT_SHIFT = 16, 12
_FAR = 0xFFFF
_add_rows, _multiply, _weigh = row_adder(WIDE), multiplier(WIDE, NARROW), weigher(NARROW)
_u: Any = np.uint64  # An index of this type needs no test for a negative value.


class Shape(NamedTuple):
    """Where each kind of input begins, within the inputs of one view."""

    players: int
    track: int
    home: int
    goal: int
    views: int
    counts_at: int
    pairs_at: int
    bias_at: int


def shape_of(rules: Rules) -> Shape:
    players, board = rules.players, rules.board
    counts_at = players * (board.home + 1)
    pairs_at = counts_at + players * 2 * _COUNTS
    bias_at = pairs_at + players**2 * _GAPS * _STAGES
    return Shape(players, board.track, board.home, board.goal, views(rules), counts_at, pairs_at, bias_at)


@lru_cache(64)
def _board_of(rules: Rules) -> tuple[Shape, np.ndarray, np.ndarray, np.ndarray]:
    """The square by seat and progress, the stage by progress, and the gap by the difference of two squares."""
    track, progress = rules.board.track, np.arange(256)
    squares = np.concatenate([(progress + rules.board.square(colour, 0)) % track for colour in rules._colours])
    gaps = (progress + _BEHIND) % track
    return shape_of(rules), squares, (progress - 1) * _STAGES // track, np.where(gaps < _GAPS, gaps * _STAGES, _FAR)


def _most_inputs(rules: Rules) -> int:
    count = rules.players * rules.pawns
    return count * min(count, _GAPS + 1) + 2 * rules.players + 2


@inline
def _list_inputs(board: Any, pawns: Any, row: int, to_move: int, active: Any, at: int, spots: Any) -> int:
    """Writes those of one position from `at` on, and gives their end. One that is off is written over."""
    shape, squares, stages, gaps = board
    base, on_track, seat = (shape.bias_at + 1) * (to_move if shape.views > 1 else 0), 0, to_move
    active[_u(at)] = base + shape.bias_at
    at += 1
    for rank in range(shape.players):
        in_start = at_home = 0
        for pawn in range(pawns.shape[2]):
            progress = wide(pawns[_u(row), _u(seat), pawn])
            in_start += progress == 0
            at_home += progress >= shape.goal
            active[_u(at)] = base + rank * (shape.home + 1) + progress
            at += _u(progress - 1) < _u(shape.home - 1)
            spots[_u(on_track)] = rank << 16 | progress << 8 | squares[_u(seat << 8 | progress)]
            on_track += _u(progress - 1) < _u(shape.track)
        active[_u(at)] = base + shape.counts_at + rank * 2 * _COUNTS + in_start
        active[_u(at + 1)] = base + shape.counts_at + (rank * 2 + 1) * _COUNTS + at_home
        at, seat = at + 2, 0 if seat + 1 == shape.players else seat + 1
    for other in range(on_track):
        square = (spots[other] & 255) + shape.track
        first = base + shape.pairs_at + (spots[other] >> 16) * _GAPS * _STAGES + stages[spots[other] >> 8 & 255]
        for one in range(on_track):
            gap = gaps[_u(square - (spots[one] & 255))]
            active[_u(at)] = first + (spots[one] >> 16) * (shape.players * _GAPS * _STAGES) + gap
            at += (gap != _FAR) & (one != other)
    return at


@kernel
def _list_each(board: Any, pawns: Any, to_move: Any, active: Any, ends: Any, spots: Any) -> None:
    for row in range(len(pawns)):
        ends[row + 1] = _list_inputs(board, pawns, row, to_move[row], active, ends[row], spots)


def active_inputs(rules: Rules, pawns: np.ndarray, to_move: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inputs that are on. Those of position `i` are `active[ends[i]:ends[i + 1]]`."""
    active, ends = np.empty(len(pawns) * _most_inputs(rules), np.uint16), np.zeros(len(pawns) + 1, np.int64)
    spots = np.empty(rules.players * rules.pawns + 1, np.int64)
    _list_each(_board_of(rules), np.ascontiguousarray(pawns), to_move.astype(np.int64), active, ends, spots)
    return active, ends


class Layers(NamedTuple):
    inputs: np.ndarray
    middle: np.ndarray  # As `multiplier` wants it.
    floors: np.ndarray  # max(x + bias, 0) is max(x, -bias) + bias, and that last part is in `output_bias`.
    output: np.ndarray
    output_bias: np.ndarray
    chance_of_logit: np.ndarray
    at_once: int  # So many inputs can be summed in 16 bits.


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


def _scratch(rules: Rules) -> tuple[np.ndarray, ...]:
    sizes = {np.uint16: _most_inputs(rules), np.int64: rules.players * rules.pawns + 1, np.int32: WIDE, np.int16: WIDE}
    return *(np.empty(size, kind) for kind, size in sizes.items()), np.empty(NARROW, np.int32)


@inline
def _think(board: Any, layers: Layers, pawns: Any, row: int, to_move: int, scratch: Any) -> None:
    """Leaves the last hidden layer in the scratch."""
    active, spots, sums, hidden, levels = scratch
    at, end = 0, _list_inputs(board, pawns, row, to_move, active, 0, spots)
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
    logit = layers.output_bias[_u(side)] + _weigh(levels, layers.floors, layers.output, side)
    reach = _LOGIT_RANGE << _LOGIT_SHIFT
    return wide(layers.chance_of_logit[_u(min(max(logit >> (3 * SHIFT - _LOGIT_SHIFT), -reach), reach) + reach)])


@kernel
def _judge(board: Any, layers: Layers, pawns: Any, to_move: Any, scratch: Any, chances: Any) -> None:
    for row in range(len(pawns)):
        _think(board, layers, pawns, row, to_move[row], scratch)
        for side in range(chances.shape[1]):
            chances[row, side] = _chance(layers, scratch[4], side)


def chances_of(rules: Rules, layers: Layers, pawns: np.ndarray, to_move: np.ndarray) -> np.ndarray:
    """For each position, each side's chance, beginning with the side that moves next."""
    chances = np.empty((len(pawns), rules._sides), np.int64)
    _judge(_board_of(rules), layers, np.ascontiguousarray(pawns), to_move.astype(np.int64), _scratch(rules), chances)
    return chances


@kernel
def _mark(board: Any, layers: Layers, games: Any, options: Any, scratch: Any, scores: Any, best: Any) -> None:
    (firsts, seats), (pawns, to_move, wins), sides = games, options, len(layers.output)
    for game in range(len(firsts)):
        first, end, top = firsts[game], firsts[game + 1] if game + 1 < len(firsts) else len(best), 0
        for row in range(first, end):
            scores[row] = CERTAIN + 1
            if end - first > 1 and not wins[row]:
                _think(board, layers, pawns, row, wide(to_move[row]), scratch)
                side = np.uint32(wide(seats[game]) - wide(to_move[row]) + board[0].players) % np.uint32(sides)
                scores[row] = _chance(layers, scratch[4], wide(side))
            top = max(top, scores[row])
        for row in range(first, end):
            best[row] = scores[row] == top


def marker(rules: Rules, layers: Layers) -> Callable[[Decisions], np.ndarray]:
    """It marks the options with the highest chance in their game."""
    board = _board_of(rules)

    def marks(found: Decisions) -> np.ndarray:
        scores, best = np.empty(len(found.options), np.int64), np.empty(len(found.options), np.bool_)
        games = np.ascontiguousarray(found.firsts), np.ascontiguousarray(found.games["seat"])
        options = pawns_of(found.options), *(np.ascontiguousarray(found.options[name]) for name in ("next", "wins"))
        _mark(board, layers, games, options, _scratch(rules), scores, best)
        return best

    return marks
