"""Reads what `design` is asked for: its goals, its objective, and the values that may vary."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text, value_text
from simsorry.errors import InputError, blaming
from simsorry.games.pace import Pace
from simsorry.kinds.board import MAX_CARDS, BoardRules, as_board
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.studies.goals import Goal, Measurement, cells_of, read_goal
from simsorry.studies.metrics import Cast, metric_named, read_metric

MOST_COPIES = 10
SEATING_KEYS = ("players", "seats")
_COMPANIONS_TRIED = 40  # A value is tried with this many random values of the other keys before it is left out.
_CUT_OFF_WEIGHT = 10  # This penalty keeps games that are cut off at max_turns from passing for short ones.
_GOAL_WEIGHT = 20  # Missing a goal by some share costs this many times what that share of the objective gains.

Candidate = dict[str, Any]  # A candidate has a value for each key that may vary.


@dataclass
class DesignRequest:
    """All that a `design` is asked for: what the rules should achieve, and which of their values may change."""

    rules: BoardRules
    goals: Sequence[Goal]
    objective: tuple[str, int] | None  # This is a metric's name, with 1 to maximise it or -1 to minimise it.
    axes: dict[str, list[Any]]  # This lists the values that each key may take.
    cards: int  # Every candidate's deck has this many cards.
    cast: Cast
    # Each holds the settings of one cell of `--at`. Without `--at` there is one, which is empty.
    cells: list[dict[str, Any]]
    pace: Pace

    @classmethod
    def read(
        cls,
        rules: Ruleset,
        goals: Sequence[str],
        aims: dict[int, str | None],
        axes: dict[str, list[Any]],
        cards: Any,
        cast: Cast,
        at: dict[str, list[Any]],
        pace: Pace,
    ) -> "DesignRequest":
        kind_of(rules).require(Ability.CARDS, "design", "use sweep to try other settings")
        rules = as_board(rules)
        objectives = [(read_metric(name), sign) for sign, name in aims.items() if name]
        if len(objectives) > 1 or not (goals or objectives):
            raise InputError(
                'design needs a goal such as --goal "turns<=180", and at most one of --maximise and --minimise'
            )
        if "rules" in axes or "deck" in axes:
            raise InputError("design searches settings and copies, not whole files; use `simsorry sweep` for those")
        cells = _playable_cells(rules, at, axes)
        own = {f"cards.{card.name}.copies": list(range(max(MOST_COPIES, 2 * card.copies) + 1)) for card in rules.deck}
        axes = own | axes
        for key in filter(is_copies, axes):
            axes[key] = [inputs.whole(value, key, 0, MAX_CARDS) for value in axes[key]]
        total = sum(card.copies for card in rules.deck) if cards is None else inputs.whole(cards, "cards", 1, MAX_CARDS)
        least, most = (sum(end(axes[key]) for key in filter(is_copies, axes)) for end in (min, max))
        if not least <= total <= most:
            raise InputError(
                f"the copies cannot add up to {total} cards, only to {least} to {most}; change --cards or --vary"
            )
        axes |= {key: _playable_values(rules, axes, key) for key in axes if not is_copies(key)}
        objective = objectives[0] if objectives else None
        return cls(rules, [read_goal(goal) for goal in goals], objective, axes, total, cast, cells, pace)

    @property
    def deciding(self) -> list[str]:
        """Gives the names of the metrics by which candidates are judged: those of the goals and the objective."""
        return [goal.metric for goal in self.goals] + ([self.objective[0]] if self.objective else [])

    @property
    def metrics(self) -> list[str]:
        """Gives the metrics to measure: those that decide, and at least two, so that their trade-off can be plotted."""
        names = self.deciding
        return list(dict.fromkeys(names if len(set(names)) > 1 else [*names, "turns", "skill"]))

    def current(self) -> Candidate:
        """Gives the value that each key which may vary has in the given rules. The search begins from these."""
        data, found = self.rules.to_dict(), {}
        for key in self.axes:
            value: Any = data
            for name in key.split("."):
                if isinstance(value, list):  # A key numbers the items of a list from 1.
                    value = {str(number): item for number, item in enumerate(value, 1)}
                value = value.get(name, {}) if isinstance(value, dict) else {}
            found[key] = (0 if is_copies(key) else False) if value == {} else value
        return found

    def _changes_in(self, candidate: Candidate) -> Candidate:
        """Leaves out the values that the given rules have already, which would override those of `for_players`."""
        current = self.current()
        return {key: value for key, value in candidate.items() if key not in current or value != current[key]}

    def rules_of(self, candidate: Candidate) -> BoardRules:
        return load_rules(self.rules, **self._changes_in(candidate))

    def in_cells(self, candidate: Candidate) -> list[BoardRules]:
        return [load_rules(self.rules, **self._changes_in(candidate) | cell) for cell in self.cells]

    @cached_property
    def usual_cell(self) -> int:
        """Gives the index of the combination of `--at` values to show where there is room for only one.

        It is the combination that leaves the given rules unchanged, or the last one if none does.
        """
        return next((at for at, rules in enumerate(self.in_cells({})) if rules == self.rules), len(self.cells) - 1)

    def baseline_for(self, candidate: Candidate) -> Candidate:
        """Gives the changes that make the baseline for a candidate: the given rules, with the candidate's players.

        The candidate's teams and board sides are taken too if its players cannot be seated without them. If that also
        fails, the candidate is its own baseline.
        """
        for keys in (SEATING_KEYS, (*SEATING_KEYS, "teams", "board.sides")):
            with suppress(InputError):
                self.in_cells(seated := {key: value for key, value in candidate.items() if key in keys})
                return seated
        return candidate

    def are_met(self, cells: Sequence[Measurement]) -> bool:
        return all(goal.is_met(measured) for goal in self.goals for measured in cells)

    def _missed_by(self, measured: Measurement, margin: float) -> float:
        """Gives a candidate's penalty for missed goals, each by a share of its limit, and for cut-off games.

        A goal must be cleared by `margin` times the width of the metric's interval. Games that were cut off at
        max_turns count against it if a metric that should be low grows with the length of a game.
        """
        values = measured.values
        missed = sum(
            max(0, goal.excess(values[goal.metric].value) + 2 * margin * values[goal.metric].half_width)
            / max(abs(goal.limit), 0.05)
            for goal in self.goals
        )
        lowered = [goal.metric for goal in self.goals if goal.sign > 0]
        if self.objective and self.objective[1] < 0:
            lowered.append(self.objective[0])
        cut_off = [measured.is_cut_off_by(name) for name in lowered if metric_named(name).grows_with_length]
        return missed + _CUT_OFF_WEIGHT * max(cut_off, default=0)

    def merit(self, candidate: Candidate, cells: Sequence[Measurement], margin: float) -> float:
        """Gives the score by which candidates are ranked: the gain in the objective, less the penalty for missed goals.

        `cells` has the candidate's metrics for each combination of `--at`. Goals must hold with the narrow intervals of
        the search's last stage, and `margin` scales the intervals in `cells` to that width.
        """
        if not all(each.values[name].is_known for name in self.deciding for each in cells):
            return -math.inf
        missed = sum(self._missed_by(each, margin) for each in cells)
        if self.objective:
            name, sign = self.objective
            mean = sum(each.values[name].value for each in cells) / len(cells)
            gain = sign * mean / metric_named(name).scale(self.rules)
        else:  # With goals alone, the best candidate is the smallest change that meets them.
            gain = -0.002 * sum(
                abs(new - old) if is_copies(key) else new != old
                for (key, old), new in zip(self.current().items(), candidate.values(), strict=True)
            )
        return float(gain - _GOAL_WEIGHT * missed)


def is_copies(key: str) -> bool:
    return key.startswith("cards.") and key.endswith(".copies")


def _playable_cells(rules: BoardRules, at: dict[str, list[Any]], axes: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Gives the settings of each combination of the values in `--at`, and refuses any that cannot be played."""
    for key in at:
        if key in ("rules", "deck") or is_copies(key):
            raise InputError(f"--at cannot take {key}, since the deck is what is searched; use it for settings")
        if key in axes or (key in SEATING_KEYS and axes.keys() & SEATING_KEYS):
            raise InputError(f"{key} is in both --at and --vary; keep --at if the goals must hold for every value")
    cells = cells_of(at)
    for cell in filter(None, cells):
        with blaming(f"--at {settings_text(cell)}"):
            load_rules(rules, **cell)
    return cells


def _refusal_of(rules: BoardRules, axes: dict[str, list[Any]], key: str, value: Any) -> InputError | None:
    """Gives the error that setting `key` to `value` causes, or None if some playable rules with that value are found.

    The value is tried alone, and then with random values from `axes`, which lists the values of each key that may vary.
    """
    chance, first = random.Random(0), None
    for attempt in range(_COMPANIONS_TRIED):
        others = {other: chance.choice(values) for other, values in axes.items() if attempt and chance.random() < 0.5}
        try:
            load_rules(rules, **others | {key: value})
        except InputError as error:
            first = first or error
        else:
            return None
    return first


def _playable_values(rules: BoardRules, axes: dict[str, list[Any]], key: str) -> list[Any]:
    refusals = [_refusal_of(rules, axes, key, value) for value in axes[key]]
    refused = [(value, error) for value, error in zip(axes[key], refusals, strict=True) if error]
    if len(refused) == len(refusals):
        raise refused[0][1]
    if refused:
        values = ",".join(value_text(value) for value, _ in refused[:8])
        if len(refused) > 8:
            values += "..."
        notices.warning(f"The search leaves out {key}={values}: {refused[0][1]}.")
    return [value for value, error in zip(axes[key], refusals, strict=True) if not error]
