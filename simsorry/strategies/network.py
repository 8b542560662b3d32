"""A small network that estimates each side's chance of winning. It plays in whole numbers only.

Its inputs are sparse, and are seen from the seat that moves next: each pawn's progress, each colour's
pawns in Start and Home, and each pair of a pawn and another within a card's reach of it. Two hidden
layers follow. Weights are rounded to the nearest multiple of 1 / SCALE.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simsorry import inputs
from simsorry.errors import InputError, blaming, notices
from simsorry.rules.ruleset import Rules, rules_from_dict
from simsorry.simd.jit import kernel, wide
from simsorry.strategies.valued import CERTAIN, Valued, views

FORMAT = 1
WIDE, NARROW = 128, 32
SHIFT = 10
SCALE = 1 << SHIFT
HIDDEN_LIMIT, WEIGHT_LIMIT = 8, 2  # With these, no 32-bit sum can overflow.
LAYERS = ("inputs", "middle", "middle_bias", "output", "output_bias")
_BEHIND, _GAPS, _STAGES, _COUNTS = 4, 17, 4, 9
_LOGIT_RANGE, _LOGIT_SHIFT = 16, 12
_MAX_BYTES = 20_000_000
_NO_MATTER = ("max_turns", "places", "position")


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
    return Shape(
        players,
        board.track,
        board.home,
        board.goal,
        views(rules),
        counts_at,
        pairs_at,
        pairs_at + players**2 * _GAPS * _STAGES,
    )


def check_learnable(rules: Rules, name: str = "a network") -> None:
    if rules.tokens:
        raise InputError(f"{name} cannot see tokens; use expert or fitted, or set tokens=false")
    if rules.places and rules.players > 2:
        raise InputError(f"{name} plays only to win, not for places; use expert or fitted, or set places=false")


def layer_shapes(rules: Rules) -> dict[str, tuple[int, ...]]:
    shape, sides = shape_of(rules), rules._sides
    sizes = [(shape.views * (shape.bias_at + 1), WIDE), (NARROW, WIDE), (NARROW,), (sides, NARROW), (sides,)]
    return dict(zip(LAYERS, sizes, strict=True))


@kernel
def _list_inputs(shape: Shape, turn_offs: Any, pawns: Any, to_move: Any, active: Any, ends: Any, spots: Any) -> None:
    at = 0
    for row in range(len(pawns)):
        base, on_track = (shape.bias_at + 1) * (to_move[row] % shape.views), 0
        active[at] = base + shape.bias_at
        at += 1
        for rank in range(shape.players):
            seat, in_start, at_home = (to_move[row] + rank) % shape.players, 0, 0
            for pawn in range(pawns.shape[2]):
                progress = wide(pawns[row, seat, pawn])
                in_start += progress == 0
                at_home += progress >= shape.goal
                active[at] = base + rank * (shape.home + 1) + progress
                at += 0 < progress < shape.home
                square = progress + turn_offs[seat]
                spots[on_track, 0], spots[on_track, 1] = rank, square - shape.track * (square >= shape.track)
                spots[on_track, 2] = np.uint32((progress - 1) * _STAGES) // np.uint32(shape.track)
                on_track += 0 < progress <= shape.track
            active[at] = base + shape.counts_at + rank * 2 * _COUNTS + in_start
            active[at + 1] = base + shape.counts_at + (rank * 2 + 1) * _COUNTS + at_home
            at += 2
        for one in range(on_track):
            for other in range(on_track):
                gap = spots[other, 1] - spots[one, 1] + _BEHIND
                gap += shape.track * (gap < 0) - shape.track * (gap >= shape.track)
                pair = (spots[one, 0] * shape.players + spots[other, 0]) * _GAPS + gap
                active[at] = base + shape.pairs_at + pair * _STAGES + spots[other, 2]
                at += (gap < _GAPS) & (one != other)
        ends[row + 1] = at


def active_inputs(rules: Rules, pawns: np.ndarray, to_move: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inputs that are on. Those of position `i` are `active[ends[i]:ends[i + 1]]`."""
    count = rules.players * rules.pawns
    active = np.empty(len(pawns) * (count * min(count, _GAPS + 1) + 2 * rules.players + 1) + 1, np.uint16)
    ends, spots = np.zeros(len(pawns) + 1, np.int64), np.empty((count + 1, 3), np.int64)
    turn_offs = np.array([rules.board.square(colour, 0) for colour in rules._colours])
    _list_inputs(shape_of(rules), turn_offs, np.ascontiguousarray(pawns), to_move.astype(np.int64), active, ends, spots)
    return active, ends


@kernel
def _forward(layers: Any, active: Any, ends: Any, sums: Any, hidden: Any, logits: Any) -> None:
    first, middle, middle_bias, output, output_bias = layers
    for row in range(len(logits)):
        for unit in range(WIDE):
            sums[unit] = 0
        for at in range(ends[row], ends[row + 1]):
            weights = first[active[at]]
            for unit in range(WIDE):
                sums[unit] += weights[unit]
        for unit in range(WIDE):
            hidden[unit] = min(max(sums[unit], 0), HIDDEN_LIMIT * SCALE - 1)
        for side in range(len(output)):
            logits[row, side] = wide(output_bias[side]) << (2 * SHIFT)
        for unit in range(NARROW):
            total, weights = np.int32(0), middle[unit]
            for source in range(WIDE):
                total = np.int32(total + np.int32(hidden[source]) * np.int32(weights[source]))
            level = max(total + (wide(middle_bias[unit]) << SHIFT), 0)
            for side in range(len(output)):
                logits[row, side] += level * output[side, unit]


@lru_cache(1)
def _chance_of_logit() -> np.ndarray:
    logits = np.arange(-_LOGIT_RANGE << _LOGIT_SHIFT, (_LOGIT_RANGE << _LOGIT_SHIFT) + 1) / (1 << _LOGIT_SHIFT)
    return np.rint(CERTAIN / (1 + np.exp(-logits))).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Network(Valued):
    kind = "network"
    layers: dict[str, np.ndarray]
    trained_on: Rules

    @property
    def cost(self) -> int:
        return 16

    def chances(self, rules: Rules, pawns: np.ndarray, to_move: np.ndarray) -> np.ndarray:
        """For each position, each side's chance, beginning with the side that moves next."""
        logits, layers = np.empty((len(pawns), rules._sides), np.int64), tuple(self.layers[name] for name in LAYERS)
        for first in range(0, len(pawns), 8192):
            rows = slice(first, first + 8192)
            scratch = np.empty(WIDE, np.int32), np.empty(WIDE, np.int16)
            _forward(layers, *active_inputs(rules, pawns[rows], to_move[rows]), *scratch, logits[rows])
        return _chance_of_logit().take(
            (logits >> (3 * SHIFT - _LOGIT_SHIFT)) + (_LOGIT_RANGE << _LOGIT_SHIFT), mode="clip"
        )

    def evaluate(self, rules: Rules, pawns: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        return self.chances(rules, pawns, to_move)[np.arange(len(pawns)), (viewer - to_move) % rules._sides]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(self.layers[name].tobytes() for name in LAYERS)).hexdigest()

    def data(self) -> dict[str, Any]:
        return {"sha256": self.digest}

    def attachments(self) -> dict[str, bytes]:
        return {f"{self.digest[:16]}.npz": self.to_bytes()}

    def to_bytes(self) -> bytes:
        header = json.dumps({"format": FORMAT, "about": self.about, "rules": self.trained_on.to_dict()})
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **self.layers)
        return file.getvalue()

    def check_fits(self, rules: Rules) -> None:
        check_learnable(rules, self.name)
        trained, wanted = self.trained_on._identity(), rules._identity()
        if shape_of(rules) != shape_of(self.trained_on) or rules.teams != self.trained_on.teams:
            raise InputError(
                f"{self.name} was trained for another board, table or teams; make one with `simsorry train`"
            )
        if differs := [
            key for key in trained | wanted if trained.get(key) != wanted.get(key) and key not in _NO_MATTER
        ]:
            notices.warning(
                f"{self.name} was not trained for these rules ({', '.join(differs)}), so it may play worse."
            )


def rounded(layers: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    limits = {name: (WEIGHT_LIMIT if name == "middle" else 32) * SCALE - 1 for name in LAYERS}
    return {
        name: np.clip(np.rint(layers[name] * SCALE), -limits[name], limits[name]).astype(np.int16) for name in LAYERS
    }


def read_network(path: Path, name: str) -> Network:
    with blaming(path):
        content = io.BytesIO(inputs.read_bytes(path, _MAX_BYTES))
        try:
            if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > _MAX_BYTES:
                raise ValueError("too large")
            content.seek(0)
            with np.load(content, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["format"] > FORMAT:
                    raise InputError(f"format {header['format']} is newer than this simsorry reads; upgrade simsorry")
                rules, layers = rules_from_dict(header["rules"]), {name: arrays[name] for name in LAYERS}
            for layer, shape in layer_shapes(rules).items():
                if layers[layer].shape != shape or layers[layer].dtype != np.int16:
                    raise ValueError(layer)
            return Network(name, inputs.line_of_text(header["about"], "about"), layers, rules)
        except InputError:
            raise
        except Exception:
            raise InputError("this is not a network file, or it is damaged; make one with `simsorry train`") from None
