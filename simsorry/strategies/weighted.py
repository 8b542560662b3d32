"""The strategies whose options the engine scores by itself: `greedy`, and files of weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.players import Decisions, Player
from simsorry.core.records import raw
from simsorry.core.ruleset import Ruleset
from simsorry.core.toml_text import toml_value
from simsorry.core.weights import FixedWeights, PawnWorth, greedy_weights
from simsorry.errors import InputError, blaming, quoted
from simsorry.kinds.board import BoardRules, as_board, offset_of
from simsorry.kinds.registry import kind_of
from simsorry.simd.jit import kernel
from simsorry.strategies.base import Strategy
from simsorry.strategies.features import Weights, fixed_point, padded, read_weights

GREEDY_WEIGHTS: Weights = {"progress": 1.0, "opponent_progress": -1.0}


# The low byte of a pawn's value in a lookup counts the pawn: it is 1 in Start, and this in Home. So the sum over a
# colour holds both of its counts.
_HOME = 1 << 4
_COUNT_BITS = 8


def _worth_lookups(rules: BoardRules, worth: PawnWorth) -> np.ndarray:
    """Gives two lookups, from which `_add_up` works out what a colour's pawns are worth.

    The first is by progress, and holds a pawn's worth shifted above the byte that counts it. The second is by the sum
    of those bytes, and holds the worth of having so many pawns in Start and in Home.
    """
    distances, counts = np.array(rules.board.distances()), np.arange(1 << _COUNT_BITS)
    squares = worth.step * (distances[0] - distances) + padded(worth.square, len(distances)).astype(np.int64)
    by_progress = (
        (padded(squares, len(counts)).astype(np.int64) << _COUNT_BITS)
        + (counts == 0)
        + _HOME * (counts >= rules.board.goal)
    )
    in_start, at_home = (np.cumsum([0, *each], dtype=np.int64) for each in (worth.next_in_start, worth.next_at_home))
    return np.stack(
        [by_progress, in_start.take(counts % _HOME, mode="clip") + at_home.take(counts // _HOME, mode="clip")]
    )


@kernel
def _add_up(lookups: Any, positions: Any, shape: Any, viewers: Any, worths: Any) -> None:
    """Writes into `worths` what each position is worth to its seat in `viewers`, by summing over all pawns.

    `lookups` holds the arrays of `_worth_lookups` for own and for opposing pawns. `positions` holds the raw records,
    which are read in place because a copy would hold the GIL, and `shape` says how their pawns are laid out.
    """
    pawns_at, players, pawns, sides = shape
    for row in range(len(positions)):
        total = 0
        for seat in range(players):
            whose, colour = np.uint64(seat != viewers[row] and abs(seat - viewers[row]) != sides), 0
            for pawn in range(pawns):
                colour += lookups[whose, 0, positions[row, np.uint64(pawns_at + seat * pawns + pawn)]]
            total += (colour >> _COUNT_BITS) + lookups[whose, 1, np.uint8(colour)]
        worths[row] = total


@lru_cache(64)
def _lookups(strategy: "Greedy", rules: BoardRules) -> np.ndarray:
    fixed = strategy.fixed(rules)
    return np.stack([_worth_lookups(rules, worth) for worth in (fixed.own, fixed.other)])


@dataclass(frozen=True, eq=False)
class Greedy(Strategy):
    stored_as = "greedy"

    def fixed(self, rules: Ruleset) -> FixedWeights:
        return greedy_weights(rules)

    def chooser(self, rules: Ruleset) -> Player:
        return Player(self.fixed(rules))

    def scores(self, decisions: Decisions) -> np.ndarray:
        return kind_of(decisions.rules).scores(decisions)

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        """Gives the worth of each position to its seat in `viewer`, from where the pawns stand alone.

        The weights for bumps and for danger are left out, since they score a move and not a position.
        """
        worths = np.empty(len(positions), np.int64)
        shape = offset_of(positions.dtype, "pawns"), rules.players, rules.pawns, rules.side_count
        _add_up(_lookups(self, rules), raw(positions), shape, np.ascontiguousarray(viewer, np.int64), worths)
        return worths


@dataclass(frozen=True, eq=False)
class Weighted(Greedy):
    stored_as = "weights"
    weights: Weights

    def fixed(self, rules: Ruleset) -> FixedWeights:
        return _fixed(self, as_board(rules))

    def data(self) -> dict[str, Any]:
        return {"weights": self.weights}

    def to_toml(self) -> str:
        lines = [f"format = {inputs.FILE_FORMAT}", f"about = {toml_value(self.about)}"]
        if self.slips:
            lines.append(f"slips = {self.slips:g}")
        lines += ["", "[weights]"]
        for name, value in self.weights.items():
            if isinstance(value, list) and len(value) > 10:
                rows = (", ".join(map(str, value[at : at + 10])) for at in range(0, len(value), 10))
                lines += [f"{name} = [", *(f"    {row}," for row in rows), "]"]
            else:
                lines.append(f"{name} = {toml_value(value)}")
        return "\n".join(lines) + "\n"


@lru_cache(64)
def _fixed(strategy: Weighted, rules: BoardRules) -> FixedWeights:
    return fixed_point(strategy.weights, rules)


def read_slips(value: object) -> float:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    share = inputs.number(str(value).strip()[:-1] if is_percent else value, "slips") / (100 if is_percent else 1)
    if not 0 <= share <= 1:
        raise InputError(f"slips is {quoted(value)}; give a share of the choices from 0 to 1, such as 0.15")
    return share


def read_strategy_file(path: Path, name: str) -> Weighted:
    with blaming(path):
        data = inputs.only_keys(inputs.read_toml(path), "key", ("about", "slips", "weights"))
        if "weights" not in data:
            raise InputError("there is no [weights] table; see `simsorry strategies runner` for an example")
        weights = data["weights"]
        # A `slips` line at the end of the file falls in the [weights] section, so it is accepted there too.
        given = [each.pop("slips") for each in (data, weights) if isinstance(each, dict) and "slips" in each]
        if len(given) > 1:
            raise InputError("slips is given twice; keep one")
        about = inputs.line_of_text(data.get("about", ""), "about")
        slips = read_slips(*given or [0])
        return Weighted(name, about, read_weights(weights), slips=slips)


def from_weights(given: Mapping[str, Any], name: str = "weights") -> Weighted:
    """Makes a strategy of a Python mapping that holds what the [weights] section of a strategy file would."""
    data = inputs.plain_keys(
        {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in given.items()}
    )
    slips = read_slips(data.pop("slips", 0))
    return Weighted(name, "Weights.", read_weights(data), slips=slips)


def with_weight(strategy: Strategy, path: list[str], value: object) -> Weighted:
    """Gives a copy of a strategy of weights in which the entry at `path` is set to `value`.

    `path` is `[feature]`, `["cards", card]`, or `["slips"]` for the share of choices that are made at random.
    """
    if not isinstance(strategy, Greedy):
        raise InputError(f"{strategy.name} has no weights to vary; name greedy, expert, a strategy file or weights")
    weights = {"slips": strategy.slips, **weights_of(strategy)}
    change = {"cards": weights_of(strategy).get("cards", {}) | {path[1]: value}} if path[1:] else {path[0]: value}
    return from_weights(weights | change, strategy.name)


def weights_of(strategy: Greedy) -> Weights:
    return strategy.weights if isinstance(strategy, Weighted) else GREEDY_WEIGHTS
