"""The network in floating point: its targets, its gradient, and Adam's steps.

A learner's state is a flat table of arrays, so that a checkpoint is one file with no pickle.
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
    chance, state = np.random.default_rng(seed), {"steps": np.array(0)}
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
    """Lambda-returns for positions in the order of play: a blend of the later estimates and the result."""
    targets = np.empty(chances.shape, np.float32)
    _look_back(game, seats, chances, results, weight, np.empty(chances.shape[1]), targets)
    return targets


@kernel
def _add_rows(active: Any, ends: Any, table: Any, by_position: Any, into_table: bool) -> None:
    for row in range(len(by_position)):
        for at in range(ends[row], ends[row + 1]):
            source, target = (
                (by_position[row], table[active[at]]) if into_table else (table[active[at]], by_position[row])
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
    """Of the mean cross-entropy between the estimates and the targets."""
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
    """One pass over the positions, in a seeded order."""
    order = np.random.default_rng(seed).permutation(len(targets))
    for rows in np.array_split(order, max(1, len(order) // BATCH)):
        steps = int(state["steps"]) + 1
        state["steps"] = np.array(steps)
        step, mix = rate * (1 - 0.999**steps) ** 0.5 / (1 - 0.9**steps), max(AVERAGING, 1 / steps)
        for name, slopes in gradient(state, rules, seen.only(rows), targets.take(rows, axis=0)).items():
            arrays = [state[name], slopes, *(state[f"{name} {kept}"] for kept in ("momentum", "power", "average"))]
            limit = WEIGHT_LIMIT if name == "middle" else 16
            _adam(*(array.reshape(-1) for array in arrays), *map(np.float32, (step, mix, limit)))
