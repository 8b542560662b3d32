"""The base class of all strategies, which on its own plays at random."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from simsorry.core.players import ALL_SLIPS, Decisions, Player
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules, as_board, loses_at_once


def with_endings(decisions: Decisions, scores: np.ndarray, of_a_win: float) -> np.ndarray:
    """Gives the scores with `of_a_win` for an option that wins, and its negative for one by which another side wins."""
    rules, options = as_board(decisions.rules), decisions.options
    if rules.has_aftermath:
        scores = np.where(loses_at_once(rules, options, decisions.movers), -of_a_win, scores)
    return np.where(options["wins"], of_a_win, scores)


@dataclass(frozen=True, eq=False)
class Strategy:
    """A way of playing, loaded for one set of rules. It can be pickled, so that it can be sent to a worker."""

    stored_as: ClassVar[str] = "random"  # A saved run stores this word, by which `restore` picks the class.
    name: str
    about: str
    stream: int = field(default=0, kw_only=True)  # Copies of a strategy on different streams break ties differently.
    slips: float = field(default=0, kw_only=True)  # This share of its choices goes to a random option.
    # This is true if it comes with simsorry, so that a later release may give its name to a better strategy.
    is_shipped: bool = field(default=False, kw_only=True)

    def chooser(self, rules: Ruleset) -> Player:
        """Gives the `Player` by which the engine makes this strategy's choices.

        `player` adds the slips (the share of choices made at random) and the random stream that breaks ties.
        """
        return Player()

    def player(self, rules: Ruleset) -> Player:
        return replace(self.chooser(rules), stream=self.stream, slips=round(self.slips * ALL_SLIPS))

    def data(self) -> dict[str, Any]:
        """Gives the facts that decide how this type of strategy plays, such as its weights, in a form fit for JSON."""
        return {}

    def stored(self) -> dict[str, Any]:
        """Gives what a saved run records about the strategy, from which `restore` loads it again."""
        slips = {"slips": self.slips} if self.slips else {}
        return {"kind": self.stored_as, "name": self.name, "stream": self.stream, **slips, **self.data()}

    @property
    def runs_user_code(self) -> bool:
        """Says whether the strategy calls a user's code, which may read anything, even what `data` does not record."""
        return False

    def wavers(self, rules: Ruleset) -> bool:
        """Says whether an option's score can change with the other options that are scored in the same call.

        This happens in a user's code that rounds differently for arrays of different sizes, as a matrix product does.
        """
        return False

    def attachments(self) -> dict[str, bytes]:
        """Gives the files, by name, that a saved run must keep in order to load the strategy again."""
        return {}

    @property
    def part_cost(self) -> int:
        """Gives the factor by which a run shrinks its parts (the groups of deals played together) for this strategy.

        A slow strategy has a high factor, so that a part does not take too long.
        """
        return self.cost

    @property
    def cost(self) -> int:
        """Gives roughly how many games of `greedy` take as long as one game of this strategy."""
        return 1

    def scores(self, decisions: Decisions) -> np.ndarray:
        """Gives a score for each legal move in `decisions`, on the same scale as `evaluate`. Higher is better.

        The moves must have been listed with the `Player` that this strategy's method `player` gives.
        """
        raise NotImplementedError

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        """Gives the worth of each position to its seat in `viewer`, when its seat in `to_move` plays next.

        Built-in strategies give whole numbers.
        """
        raise NotImplementedError

    @property
    def scores_positions(self) -> bool:
        return type(self).evaluate is not Strategy.evaluate
