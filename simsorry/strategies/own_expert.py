"""The strategy `expert` in a small game, which is the function `score` in that game's file."""

from dataclasses import dataclass

import numpy as np

from simsorry.core.players import Decisions, Player
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy


@dataclass(frozen=True, eq=False)
class OwnExpert(Strategy):
    stored_as = "expert"

    @property
    def cost(self) -> int:
        return 8  # A small game plays one game at a time, where the board's engine plays dozens.

    @property
    def part_cost(self) -> int:
        return 1

    def chooser(self, rules: Ruleset) -> Player:
        return Player(is_own_expert=True)

    def scores(self, decisions: Decisions) -> np.ndarray:
        return kind_of(decisions.rules).own_scores(decisions)
