"""The metrics by which the balance of a game is judged. `ask --change`, `design` and `report` all use these."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from simsorry import inputs
from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of
from simsorry.stats.figures import Unit
from simsorry.stats.intervals import Quantity
from simsorry.stats.tally import Tally

USUAL_PANEL = ("casual", "greedy", "fitted")
USUAL_SKILL, FAMILY_SKILL = ("greedy", "random"), ("expert", "sloppy:casual")
SKILL_AXIS = "0 is pure luck, 1 pure skill"
DEPTH_PLAYERS = ("fitted", "casual")

# A metric is measured with "equals" in every seat, or for "skill" and "depth" with one stronger player among weaker
# ones.
Seating = Literal["equals", "skill", "depth"]


@dataclass(frozen=True)
class Metric:
    """One number that describes a game, such as its length, with all that is needed to measure and show it."""

    label: str
    unit: Unit
    # Its value lies in this range. Intervals are cut to it, and a goal outside it is refused.
    limits: tuple[float, float]
    # This works the metric out from a cell's sums, as one quantity or one for each side. It is None for a metric that
    # needs more than those sums, which `measuring.Balance` then measures in its own way.
    quantities: Callable[[Tally, int], list[Quantity]] | None
    seating: Seating = "equals"  # This says who plays the games in which it is measured.
    needs: Ability | None = None  # Only a kind of game with this ability has the metric.
    counts_games: bool = False  # It is a share of games, and so takes Wilson's interval.
    needs_winner: bool = False  # It is measured only on the games that finished.
    grows_with_length: bool = False  # Games that are cut off at max_turns make it too low.
    by_fair_share: bool = False  # A change in it is judged against a fair share of wins, and not against its own value.
    # This gives its rough size under some rules, by which `design` weighs it against the goals.
    scale: Callable[[Ruleset], float] = lambda rules: 1

    @property
    def axis(self) -> str:
        return "" if self.seating == "equals" else SKILL_AXIS

    @property
    def unit_of_change(self) -> Unit:
        return "points" if self.unit == "share" else self.unit


def _length(tally: Tally, cell: int) -> list[Quantity]:
    return [replace(tally.ratio(cell, "turns", span=None), limits=(1, tally.plan.cells[cell].rules.max_turns))]


def _seat_gaps(tally: Tally, cell: int) -> list[Quantity]:
    sides = tally.plan.cells[cell].rules.side_count
    return [tally.ratio(cell, f"seat {seat}", "decided").rescaled(1 / sides, 1) for seat in range(sides)]


def _skill(tally: Tally, cell: int) -> list[Quantity]:
    fair = 1 / tally.plan.cells[cell].rules.side_count
    return [tally.share_won(cell, 0).rescaled(fair, 1 - fair)]


def _stuck(tally: Tally, cell: int) -> list[Quantity]:
    return [tally.ratio(cell, "stuck_turns", "turns")]


def _unfinished(tally: Tally, cell: int) -> list[Quantity]:
    return [tally.ratio(cell, "unfinished")]


def _per_game(series: str) -> Callable[[Tally, int], list[Quantity]]:
    return lambda tally, cell: [tally.ratio(cell, series, span=None)]


def _journeys(share: float) -> Callable[[Ruleset], float]:
    """Gives a function that guesses the size of a metric under any rules, so that `design` can weigh it against goals.

    The guess is `share` times a pawn's distance from Start to Home, times the number of players. A game without a board
    is taken to be as long as classic, whose pawns have 66 steps to go.
    """
    return lambda rules: share * (rules.board.home if isinstance(rules, BoardRules) else 66) * rules.players


def _of_a_game(
    label: str, unit: Unit, quantities: Callable[[Tally, int], list[Quantity]] | None, size: float
) -> Metric:
    """Makes a metric of something that adds up as a game goes on. `size` is roughly how much of it comes in a turn.

    `quantities` works the metric out from the summed results of games, and is None if those are not enough.
    """
    return Metric(label, unit, (0, math.inf), quantities, grows_with_length=True, scale=_journeys(size))


METRICS = {
    "turns": replace(_of_a_game("length", "turns", _length, 1), limits=(1, math.inf)),
    "stuck": Metric("stuck turns", "share", (0, 1), _stuck, needs=Ability.DETAIL),
    "skill": Metric("skill", "number", (-1, 1), _skill, "skill", needs_winner=True),
    "seat_gap": Metric("seat gap", "points", (-1, 1), _seat_gaps, needs_winner=True, by_fair_share=True),
    "unfinished": Metric("unfinished games", "share", (0, 1), _unfinished, counts_games=True, by_fair_share=True),
    "depth": Metric("depth", "number", (-1, 1), _skill, "depth", Ability.WEIGHTS, needs_winner=True),
    "minutes": _of_a_game("playing time", "minutes", None, 1 / 6),
    "turns_p95": _of_a_game("95th percentile of length", "turns", None, 1.5),
    "choices": replace(_of_a_game("real choices", "number", _per_game("choices"), 0.5), needs=Ability.DETAIL),
    "bumps": replace(_of_a_game("bumps", "number", _per_game("bumps"), 0.15), needs=Ability.DETAIL),
    "catch_up": Metric("wins from last place", "share", (0, 1), None, needs=Ability.CARDS, needs_winner=True),
}

_COUNTED = re.compile(r"\s*(per[ _-]game|games[ _-]with)\s*\((.*)\)\s*", re.IGNORECASE | re.DOTALL)


def counted_by(name: str) -> tuple[Literal["per_game", "games_with"], str] | None:
    """Splits a name such as `per_game(bumped > 0)` into its measure and its condition. Other names give None."""
    found = _COUNTED.fullmatch(name)
    return found and ("per_game" if found[1].lower().startswith("per") else "games_with", found[2].strip())


def read_metric(text: str) -> str:
    if counted := counted_by(text):
        return "{}({})".format(*counted)
    by_label = {inputs.key_of(metric.label): name for name, metric in METRICS.items()}  # Results show these words.
    return inputs.choice(
        by_label.get(inputs.key_of(text), inputs.key_of(text)),
        "metric",
        [*METRICS, "per_game(CONDITION)", "games_with(CONDITION)"],
    )


def metric_named(name: str) -> Metric:
    if not (counted := counted_by(name)):
        return METRICS[name]
    return _of_a_game(name, "number", None, 0.05) if counted[0] == "per_game" else Metric(name, "share", (0, 1), None)


@dataclass(frozen=True)
class Cast:
    """The strategies that play the games of a study.

    `equal` plays in every seat for most metrics. For skill, one `strong` player sits among `weak` ones. Each member of
    the `panel` then plays the games again, to show whether a finding holds for other players too.
    """

    equal: str = "greedy"
    strong: str = USUAL_SKILL[0]
    weak: str = USUAL_SKILL[1]
    panel: tuple[str, ...] = USUAL_PANEL

    def at(self, seating: Seating) -> tuple[str, ...]:
        return {"equals": (self.equal,), "skill": (self.strong, self.weak), "depth": DEPTH_PLAYERS}[seating]

    def playing_for(self, names: Iterable[str]) -> list[str]:
        """Gives each strategy that plays in the games of the named metrics, once."""
        return list(dict.fromkeys(spec for name in names for spec in self.at(metric_named(name).seating)))

    def panel_for(self, rule_sets: Iterable[Ruleset]) -> tuple[str, ...]:
        """Gives the strategies with which a finding is measured again, or none if they cannot play some rule set.

        They choose their moves by weights, which not every kind of game supports.
        """
        return self.panel if all(kind_of(rules).has(Ability.WEIGHTS) for rules in rule_sets) else ()


def measurable(rule_sets: Iterable[Ruleset], names: Iterable[str] = METRICS) -> list[str]:
    """Gives those of the named metrics that all of these sets of rules have."""
    kinds = [kind_of(rules) for rules in rule_sets]
    return [name for name in names if not (needs := METRICS[name].needs) or all(kind.has(needs) for kind in kinds)]
