"""The pieces that results are made of: an estimate with its label, its games, and what it rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from simsorry.core.ruleset import Ruleset
from simsorry.stats.intervals import Estimate

Unit = Literal["share", "points", "turns", "minutes", "number", "whole"]

NOTABLY_UNFINISHED = 0.01
_WORTH_SETTLING = 0.001
_FEWEST_TO_SETTLE = 50  # An interval of very few games is cut off at what is possible, and so looks too narrow.


def largest(estimates: Iterable[Estimate]) -> Estimate:
    return max(estimates, key=lambda found: found.value)


@dataclass(frozen=True)
class Heading:
    """The rules that a result is about. The first set names it, less the settings that vary."""

    rule_sets: Sequence[Ruleset]
    varied: Sequence[str] = ()

    @property
    def noun(self) -> str:
        nouns = {rules.noun for rules in self.rule_sets}
        return nouns.pop() if len(nouns) == 1 else "card"

    @property
    def assumed(self) -> list[str]:
        return list(dict.fromkeys(fact for rules in self.rule_sets for fact in rules.assumed))


@dataclass(frozen=True)
class Basis:
    unfinished_share: Estimate
    finished: int | None = None  # If unfinished games are left out, the number that remain.


@dataclass(frozen=True)
class Figure:
    label: str
    unit: Unit
    estimate: Estimate
    games: int
    basis: Basis | None = None
    is_difference: bool = False
    axis: str = ""  # What a plain number measures, unless it is a count in a game.


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    unit: Unit
    games: int
    axis: str = ""

    @property
    def is_shown(self) -> bool:
        return self.estimate.excludes_zero

    @property
    def is_open(self) -> bool:
        """Measured, but too close to call."""
        return self.estimate.is_known and not self.is_shown

    @property
    def could_be(self) -> float:
        return max(-self.estimate.low, self.estimate.high)

    @property
    def games_to_settle(self) -> int:
        """Twice the games that would just show it, for about four chances in five."""
        half = self.estimate.half_width
        least = min(half / 2, _WORTH_SETTLING) if self.unit == "points" and half < 0.9 else half / 4
        target = max(abs(self.estimate.value), least)
        return max(round(2 * self.games * (half / target) ** 2) if target else self.games, _FEWEST_TO_SETTLE)


@dataclass(frozen=True)
class Effect:
    """What something does to a metric."""

    metric: str
    label: str
    difference: Difference
    basis: Basis | None = None
    baseline: Estimate | None = None
    changed: Estimate | None = None
    side: int = 0  # Of a metric that each side has.

    @property
    def value(self) -> float:
        return self.difference.estimate.value

    def as_figure(self) -> Figure:
        found = self.difference
        return Figure(
            self.label, found.unit, found.estimate, found.games, self.basis, is_difference=True, axis=found.axis
        )
