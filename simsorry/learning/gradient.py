"""The arithmetic of training a network in floating point: its targets, its gradient and Adam's updates.

The state of training is a flat dictionary of arrays, so that a checkpoint is one file and needs no pickle.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simsorry.kinds.board import BoardRules
from simsorry.simd.jit import kernel
from simsorry.strategies.network import LAYERS, layer_shapes
from simsorry.strategies.network_inputs import Seen, active_inputs, full_sight
from simsorry.strategies.network_kernels import HIDDEN_LIMIT, WEIGHT_LIMIT, WIDE

BATCH = 2048
AVERAGING = 0.01  # The network that plays is a running average of the one that learns.
State = dict[str, np.ndarray]


def untrained(rules: BoardRules, seed: int) -> State:
    chance = np.random.default_rng(seed)
    state = {"steps": np.array(0)}
    for (name, shape), spread in zip(
        layer_shapes(rules, full_sight(rules)).items(), (0.03, 0.1, 0, 0.1, 0), strict=True
    ):
        state[name] = chance.normal(0, spread, shape).astype(np.float32)
        state |= {f"{name} {kept}": np.zeros(shape, np.float32) for kept in ("momentum", "power")}
        state[f"{name} average"] = state[name].copy()
    return state


def averaged(state: State) -> State:
    return {name: state[f"{name} average"] for name in LAYERS}


@kernel
def _look_back(game: Any, seats: Any, chances: Any, results: Any, weight: float, ahead: Any, targets: Any) -> None:
    sides = len(ahead)
    for row in range(len(game) - 1, -1, -1):
        for rank in range(sides):
            side = (seats[row] + rank) % sides
            if row == len(game) - 1 or game[row + 1] != game[row]:
                ahead[side] = results[game[row], side]
            targets[row, rank] = ahead[side]
            ahead[side] = weight * ahead[side] + (1 - weight) * chances[row, rank]


def returns(game: np.ndarray, seats: np.ndarray, chances: np.ndarray, results: np.ndarray, weight: float) -> np.ndarray:
    """Gives each position's target: its lambda-return, which blends the later estimates with the game's result.

    The positions must be in the order of play, and `weight` is lambda.
    """
    targets = np.empty(chances.shape, np.float32)
    _look_back(game, seats, chances, results, weight, np.empty(chances.shape[1]), targets)
    return targets


@kernel
def _add_rows(active: Any, ends: Any, weights: Any, by_position: Any, into_weights: bool) -> None:
    for row in range(len(by_position)):
        for at in range(ends[row], ends[row + 1]):
            source, target = (
                (by_position[row], weights[active[at]]) if into_weights else (weights[active[at]], by_position[row])
            )
            for unit in range(WIDE):
                target[unit] += source[unit]


@kernel
def _adam(weights: Any, slopes: Any, momentum: Any, power: Any, average: Any, rate: Any, mix: Any, limit: Any) -> None:
    for at in range(len(weights)):
        # The tiny term keeps idle weights clear of denormal numbers, which are very slow.
        slope = slopes[at] + np.float32(1e-15)
        momentum[at] += np.float32(0.1) * (slope - momentum[at])
        power[at] += np.float32(0.001) * (slope * slope - power[at])
        weights[at] = min(
            max(weights[at] - rate * momentum[at] / (np.sqrt(power[at]) + np.float32(1e-7)), -limit), limit
        )
        average[at] += mix * (weights[at] - average[at])


def gradient(state: State, rules: BoardRules, seen: Seen, targets: np.ndarray) -> State:
    """Gives, by layer, the gradient of the mean cross-entropy between the network's estimates and the targets."""
    active, ends = active_inputs(rules, full_sight(rules), seen)
    sums = np.zeros((len(targets), WIDE), np.float32)
    _add_rows(active, ends, state["inputs"], sums, False)
    first = np.clip(sums, 0, HIDDEN_LIMIT)
    second = np.maximum(first @ state["middle"].T + state["middle_bias"], 0)
    logits = second @ state["output"].T + state["output_bias"]
    error = (0.5 + 0.5 * np.tanh(logits / 2) - targets) / len(targets)
    at_second = (error @ state["output"]) * (second > 0)
    inputs = np.zeros_like(state["inputs"])
    _add_rows(active, ends, inputs, (at_second @ state["middle"]) * (first == sums), True)
    slopes = (inputs, at_second.T @ first, at_second.sum(axis=0), error.T @ second, error.sum(axis=0))
    return dict(zip(LAYERS, slopes, strict=True))


def study(state: State, rules: BoardRules, seen: Seen, targets: np.ndarray, rate: float, seed: Sequence[int]) -> None:
    """Trains the network in `state` with one pass over the positions, in an order that `seed` decides."""
    order = np.random.default_rng(seed).permutation(len(targets))
    for rows in np.array_split(order, max(1, len(order) // BATCH)):
        updates = int(state["steps"]) + 1
        state["steps"] = np.array(updates)
        corrected_rate = rate * (1 - 0.999**updates) ** 0.5 / (1 - 0.9**updates)
        mix = max(AVERAGING, 1 / updates)
        for name, slopes in gradient(state, rules, seen.only(rows), targets.take(rows, axis=0)).items():
            arrays = [state[name], slopes, *(state[f"{name} {kept}"] for kept in ("momentum", "power", "average"))]
            limit = WEIGHT_LIMIT if name == "middle" else 16
            _adam(*(array.reshape(-1) for array in arrays), *map(np.float32, (corrected_rate, mix, limit)))
