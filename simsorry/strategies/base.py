"""What every strategy offers."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from simsorry.core.players import ALL_SLIPS, Decisions, Player
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules


@dataclass(frozen=True, eq=False)
class Strategy:
    """A strategy fitted to one set of rules. It can be pickled, and so travels to a worker whole."""

    kind: ClassVar[str] = "random"
    name: str
    about: str
    stream: int = field(default=0, kw_only=True)  # Copies on different streams break their ties apart.
    slips: float = field(default=0, kw_only=True)  # The share of its choices that go to a random option.
    is_shipped: bool = field(default=False, kw_only=True)  # A later release may mean a better one by its name.

    def chooser(self, rules: Ruleset) -> Player:
        """How it chooses when it does not slip."""
        return Player()

    def player(self, rules: Ruleset) -> Player:
        return replace(self.chooser(rules), stream=self.stream, slips=round(self.slips * ALL_SLIPS))

    def data(self) -> dict[str, Any]:
        """All that decides how it plays, as JSON."""
        return {}

    def stored(self) -> dict[str, Any]:
        slips = {"slips": self.slips} if self.slips else {}
        return {"kind": self.kind, "name": self.name, "stream": self.stream, **slips, **self.data()}

    @property
    def runs_user_code(self) -> bool:
        """Then `data` cannot hold all that decides how it plays: the code may read files, or anything else."""
        return False

    def wavers(self, rules: Ruleset) -> bool:
        """Whether its scores are rounded differently from batch to batch, as a product of matrices is."""
        return False

    def attachments(self) -> dict[str, bytes]:
        """Files that a saved run keeps for it."""
        return {}

    @property
    def part_cost(self) -> int:
        """How many times smaller than usual the parts of its runs are."""
        return self.cost

    @property
    def cost(self) -> int:
        """Roughly how many games of `greedy` take as long as one of its own."""
        return 1

    def scores(self, decisions: Decisions) -> np.ndarray:
        """Of options that were listed with its own `player` as the scorer, in the units of `evaluate`."""
        raise NotImplementedError

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        """How good each record's position is for the seat `viewer`. Built-in strategies give whole numbers."""
        raise NotImplementedError

    @property
    def scores_positions(self) -> bool:
        return type(self).evaluate is not Strategy.evaluate
