"""Weights as the engine takes them: whole numbers, in fixed point."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from simsorry.rules.ruleset import Rules


@dataclass
class PawnWorth:
    """The fields of `tile.Worth`."""

    step: int = 0
    bumped: int = 0
    square: Sequence[int] = ()
    next_in_start: Sequence[int] = ()
    next_at_home: Sequence[int] = ()


@dataclass(eq=False)
class FixedWeights:
    """The fields of `tile.Weights`."""

    own: PawnWorth
    other: PawnWorth
    card: Sequence[int] = field(default_factory=list)
    leader_bumped: int = 0
    danger: int = 0
    danger_step: int = 0


def greedy_weights(rules: Rules) -> FixedWeights:
    return FixedWeights(PawnWorth(step=rules._sides - 1), PawnWorth(step=-1))
