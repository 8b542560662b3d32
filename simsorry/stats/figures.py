"""The pieces that results are made of: labelled estimates, differences, and the games that they rest on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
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
    """The sets of rules that a result is about, from which its title is made.

    The title describes the first set, and leaves out the settings named in `varied`.
    """

    rule_sets: Sequence[Ruleset]
    varied: Sequence[str] = ()

    @property
    def noun(self) -> str:
        """The word for what a move is played with under these rules, or "card" if the sets of rules disagree."""
        nouns = {rules.noun for rules in self.rule_sets}
        return nouns.pop() if len(nouns) == 1 else "card"

    @property
    def assumed(self) -> list[str]:
        """The details of these rules that had to be guessed for want of a rule sheet, each listed once."""
        return list(dict.fromkeys(fact for rules in self.rule_sets for fact in rules.assumed))


@dataclass(frozen=True)
class Basis:
    """How many of the games behind a figure were unfinished, and whether those were left out of it."""

    unfinished_share: Estimate
    finished: int | None = None  # If unfinished games were left out, this is the number of games that remain.


@dataclass(frozen=True)
class Figure:
    label: str
    unit: Unit
    estimate: Estimate
    games: int
    basis: Basis | None = None
    is_difference: bool = False
    axis: str = ""  # This says what a plain number measures. It is empty for a count in a game.
    plain_label: str = ""  # If the label spells a card as it was typed, JSON has this instead, with its plain name.


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    unit: Unit
    games: int
    axis: str = ""

    @property
    def is_clear(self) -> bool:
        """Says whether the games show a real difference, which they do if its interval excludes zero."""
        return self.estimate.excludes_zero

    @property
    def is_open(self) -> bool:
        """Says whether the difference was measured but is too close to call."""
        return self.estimate.is_known and not self.is_clear

    @property
    def could_be(self) -> float:
        """The largest size, in either direction, that the interval allows the difference to have."""
        return max(-self.estimate.low, self.estimate.high)

    @property
    def games_to_settle(self) -> int:
        """The number of games that would show a difference of the size seen, with about four chances in five.

        That is twice the number at which the interval would just exclude zero.
        """
        half = self.estimate.half_width
        least = min(half / 2, _WORTH_SETTLING) if self.unit == "points" and half < 0.9 else half / 4
        target = max(abs(self.estimate.value), least)
        return max(round(2 * self.games * (half / target) ** 2) if target else self.games, _FEWEST_TO_SETTLE)


@dataclass(frozen=True)
class Effect:
    """The difference that a change, such as another rule or seat, makes to one metric."""

    metric: str
    label: str
    difference: Difference
    basis: Basis | None = None
    baseline: Estimate | None = None
    changed: Estimate | None = None
    side: int = 0  # If each side has its own value of the metric, this says which side is meant.
    plain_label: str = ""  # This is as in a `Figure`.

    @property
    def value(self) -> float:
        return self.difference.estimate.value

    def as_figure(self) -> Figure:
        found = self.difference
        figure = Figure(self.label, found.unit, found.estimate, found.games, self.basis, is_difference=True)
        return replace(figure, axis=found.axis, plain_label=self.plain_label)
