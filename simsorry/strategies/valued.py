"""The base class of the strategies that know the chance of winning from each position."""

from dataclasses import dataclass

import numpy as np

from simsorry.core.players import Decisions, Player
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules, as_board
from simsorry.strategies.base import Strategy, with_endings

CERTAIN = 1 << 24  # Chances are whole numbers, and this one stands for a chance of 1.


@dataclass(frozen=True, eq=False)
class Valued(Strategy):
    """A strategy that picks the move after which its chance of winning is highest.

    `evaluate` gives that chance as a whole number, in which `CERTAIN` stands for 1.
    """

    def option_chances(self, decisions: Decisions) -> np.ndarray:
        options = decisions.options
        return self.evaluate(as_board(decisions.rules), options, options["next"].astype(np.int64), decisions.movers)

    def scores(self, decisions: Decisions) -> np.ndarray:
        return with_endings(decisions, self.option_chances(decisions), CERTAIN + 1)

    def chooser(self, rules: Ruleset) -> Player:
        return Player(ask=self.scores)


def views(rules: BoardRules) -> int:
    """Gives how many different views of the board the seats have: one if they are evenly spaced, otherwise one each."""
    colours = rules.colours
    gaps = {
        (after - before) % rules.board.sides for before, after in zip(colours, colours[1:] + colours[:1], strict=True)
    }
    return 1 if len(gaps) == 1 else rules.players
