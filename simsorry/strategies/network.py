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
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.errors import InputError, blaming, notices
from simsorry.playing.players import Player
from simsorry.rules.ruleset import Rules, rules_from_dict
from simsorry.strategies import network_kernels
from simsorry.strategies.network_kernels import NARROW, SCALE, WEIGHT_LIMIT, WIDE, shape_of
from simsorry.strategies.valued import Valued

FORMAT = 1
LAYERS = ("inputs", "middle", "middle_bias", "output", "output_bias")
_MAX_BYTES = 20_000_000
_NO_MATTER = ("max_turns", "places", "position")


def check_learnable(rules: Rules, name: str = "a network") -> None:
    if rules.tokens:
        raise InputError(f"{name} cannot see tokens; use expert or fitted, or set tokens=false")
    if rules.places and rules.players > 2:
        raise InputError(f"{name} plays only to win, not for places; use expert or fitted, or set places=false")


def layer_shapes(rules: Rules) -> dict[str, tuple[int, ...]]:
    shape, sides = shape_of(rules), rules._sides
    sizes = [(shape.views * (shape.bias_at + 1), WIDE), (NARROW, WIDE), (NARROW,), (sides, NARROW), (sides,)]
    return dict(zip(LAYERS, sizes, strict=True))


@dataclass(frozen=True, eq=False)
class Network(Valued):
    kind = "network"
    layers: dict[str, np.ndarray]
    trained_on: Rules

    @property
    def cost(self) -> int:
        return 16

    @property
    def part_cost(self) -> int:
        return 4

    @cached_property
    def _laid_out(self) -> network_kernels.Layers:
        return network_kernels.laid_out(self.layers)

    def chances(self, rules: Rules, pawns: np.ndarray, to_move: np.ndarray) -> np.ndarray:
        return network_kernels.chances_of(rules, self._laid_out, pawns, to_move)

    def chooser(self, rules: Rules) -> Player:
        return Player(ask=self.scores, marks=network_kernels.marker(rules, self._laid_out))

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
                f"{self.name} was trained for another board, table or teams; use fitted, or `simsorry train`"
            )
        if differs := [
            key for key in trained | wanted if trained.get(key) != wanted.get(key) and key not in _NO_MATTER
        ]:
            notices.warning(
                f"{self.name} was not trained for these rules ({', '.join(differs)}), so fitted may play better."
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
