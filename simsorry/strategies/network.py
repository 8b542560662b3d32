"""A strategy that plays by a small neural network, which estimates each side's chance of winning.

The network has sparse inputs and two hidden layers. It plays in whole numbers only, so its weights are rounded to the
nearest multiple of 1 / SCALE.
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
from simsorry.context import notices
from simsorry.core.players import Decisions, Player
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import value_text
from simsorry.errors import InputError, blaming
from simsorry.kinds.board import SETTINGS, BoardRules, as_board
from simsorry.rules.loading import rules_from_dict
from simsorry.strategies import network_kernels
from simsorry.strategies.network_inputs import Seen, Sight, full_sight, seen_without_hands, shape_of
from simsorry.strategies.network_kernels import NARROW, SCALE, WEIGHT_LIMIT, WIDE
from simsorry.strategies.valued import Valued

FORMAT = 2  # A network that sees only the pawns is written as format 1, and any other as this format.
LAYERS = ("inputs", "middle", "middle_bias", "output", "output_bias")
_MAX_BYTES = 20_000_000


def check_learnable(rules: BoardRules, name: str = "a network") -> None:
    if rules.places and rules.players > 2:
        raise InputError(f"{name} plays only to win, not for places; use expert or fitted, or set places=false")


def layer_shapes(rules: BoardRules, sight: Sight) -> dict[str, tuple[int, ...]]:
    shape, sides = shape_of(rules, sight), rules.side_count
    sizes = [(shape.views * (shape.bias_at + 1), WIDE), (NARROW, WIDE), (NARROW,), (sides, NARROW), (sides,)]
    return dict(zip(LAYERS, sizes, strict=True))


@dataclass(frozen=True, eq=False)
class Network(Valued):
    stored_as = "network"
    layers: dict[str, np.ndarray]
    trained_on: BoardRules
    sight: Sight

    @property
    def cost(self) -> int:
        return 16

    @property
    def part_cost(self) -> int:
        return 4

    @cached_property
    def _laid_out(self) -> network_kernels.Layers:
        return network_kernels.laid_out(self.layers)

    def chances(self, rules: BoardRules, seen: Seen) -> np.ndarray:
        return network_kernels.chances_of(rules, self.sight, self._laid_out, seen)

    def _chance_for(self, rules: BoardRules, seen: Seen, viewer: np.ndarray) -> np.ndarray:
        return self.chances(rules, seen)[np.arange(len(viewer)), (viewer - seen.seats) % rules.side_count]

    def chooser(self, rules: Ruleset) -> Player:
        if as_board(rules).has_aftermath:  # The quicker way knows of no win but the mover's.
            return Player(ask=self.scores)
        return Player(ask=self.scores, marks=network_kernels.marker(as_board(rules), self.sight, self._laid_out))

    def option_chances(self, decisions: Decisions) -> np.ndarray:
        return self._chance_for(
            as_board(decisions.rules), network_kernels.seen_options(self.sight, decisions), decisions.movers
        )

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        return self._chance_for(rules, seen_without_hands(rules, self.sight, positions, to_move), viewer)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(self.layers[name].tobytes() for name in LAYERS)).hexdigest()

    def data(self) -> dict[str, Any]:
        return {"sha256": self.digest}

    def attachments(self) -> dict[str, bytes]:
        return {f"{self.digest[:16]}.npz": self.to_bytes()}

    def to_bytes(self) -> bytes:
        version = 1 if self.sight == Sight() else FORMAT
        header = json.dumps({"format": version, "about": self.about, "rules": self.trained_on.to_dict()})
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **self.layers)
        return file.getvalue()

    def _known_weakness(self, rules: BoardRules) -> str:
        """Gives a phrase such as "With hands in teams" if shipped networks play such rules badly, or else "".

        The benchmark `champion` measures these weaknesses.
        """
        if (rules.pawns_to_win or rules.pawns) > self.trained_on.pawns:
            return f"With more than {self.trained_on.pawns} pawns"
        return "With hands in teams" if rules.hand and not self.sight.cards else ""

    def _mismatch(self, rules: BoardRules) -> str:
        """Gives the reason why the network cannot play these rules, or "" if it can.

        The reason is a phrase that says how it was trained, such as "for 2 players, not 4".
        """
        own = self.trained_on
        if rules.players != own.players:
            return f"for {own.players} players, not {rules.players}"
        if rules.teams != own.teams:
            return "for teams" if own.teams else "without teams"
        if rules.tokens and not self.sight.tokens:
            return "without tokens"
        is_alike = shape_of(rules, self.sight) == shape_of(own, self.sight)
        return "" if is_alike else "for another board or other seats"

    def _differences(self, rules: BoardRules) -> list[str]:
        trained, wanted = self.trained_on.identity_of_play(), rules.identity_of_play()
        return [
            f"{key}={value_text(getattr(rules, key))}" if key in SETTINGS else f"changes to the {key}"
            for key in trained | wanted
            if trained.get(key) != wanted.get(key)
        ]

    def check_fits(self, rules: BoardRules) -> None:
        check_learnable(rules, self.name)
        if mismatch := self._mismatch(rules):
            raise InputError(f"{self.name} was trained {mismatch}; use fitted, or `simsorry train`")
        if self.is_shipped and (where := self._known_weakness(rules)):
            notices.warning(f"{where}, {self.name} is no better than expert, and mostly far worse; use fitted.")
        elif differs := self._differences(rules):
            notices.warning(
                f"{self.name} was trained on {self.trained_on.name}, not with {', '.join(differs)}; "
                "compare it with fitted to see which plays better."
            )
        elif rules.hand and not self.sight.cards:
            notices.warning(f"{self.name} is from release 1.0.0 and does not see its hand; train it again.")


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
                rules = as_board(rules_from_dict(header["rules"]))
                layers = {name: arrays[name] for name in LAYERS}
            sight = full_sight(rules) if header["format"] > 1 else Sight()
            for layer, shape in layer_shapes(rules, sight).items():
                if layers[layer].shape != shape or layers[layer].dtype != np.int16:
                    raise ValueError(layer)
            return Network(name, inputs.line_of_text(header["about"], "about"), layers, rules, sight)
        except InputError:
            raise
        except Exception:
            raise InputError("this is not a network file, or it is damaged; make one with `simsorry train`") from None
