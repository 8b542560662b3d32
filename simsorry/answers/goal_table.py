"""Sets of rules measured against the user's goals at each size of table, and the choice of one to recommend."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from simsorry.answers.scorecard import usual_goals_for
from simsorry.context import progress
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.errors import InputError
from simsorry.games.pace import Pace
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.stats.intervals import Estimate
from simsorry.stats.minutes import with_error_of
from simsorry.studies.goals import Goal, Measurement
from simsorry.studies.measuring import Balance
from simsorry.studies.metrics import metric_named
from simsorry.studies.study import Study

_HOPELESS = Estimate(-math.inf, -math.inf, -math.inf)


@dataclass(frozen=True)
class Entry:
    """One set of rules under one combination of the values in `--at`."""

    cell: Mapping[str, Any]
    # It lacks any metric that these rules do not have, and is None if they cannot be played so.
    measured: Measurement | None
    panel: Mapping[str, Measurement]
    # This is `measured` at an exact pace. All the rules share the pace's error, so it cannot change their order.
    at_an_exact_pace: Measurement | None = None


def has(measured: Measurement | None, goal: Goal) -> bool:
    return bool(measured and goal.metric in measured.values and measured.values[goal.metric].is_known)


def is_met(goal: Goal, measured: Measurement | None) -> bool | None:
    """Says whether the games show the goal to be met, or gives None if that is too close to call."""
    if not (measured and has(measured, goal)):
        return False
    return goal.is_met(measured) or (None if goal.is_too_close_to_call(measured) else False)


def room_in(goal: Goal, measured: Measurement | None) -> Estimate:
    """Gives by how much a goal is cleared, as a share of its limit. It is negative if the goal is missed."""
    if not (measured and has(measured, goal)) or goal.is_spoilt_by_cut_off_games(measured):
        return _HOPELESS
    scale = goal.sign / max(abs(goal.limit), 0.01)
    return measured.values[goal.metric].scaled(-scale, goal.limit * scale)


@dataclass(frozen=True)
class GoalTable:
    """The goals, and for the name of each set of rules an entry for each combination of `--at`."""

    goals: Sequence[Goal]
    are_own: bool  # The user gave these goals. Otherwise they are the shipped limits.
    entries: Mapping[str, Sequence[Entry]]
    strategy: str
    pace: Pace

    def cases(self, name: str) -> Iterator[tuple[Goal, Entry]]:
        return ((goal, entry) for goal in self.goals for entry in self.entries[name])

    def meets_all(self, name: str) -> bool:
        return all(is_met(goal, entry.measured) for goal, entry in self.cases(name))

    def may_meet_all(self, name: str) -> bool:
        return all(is_met(goal, entry.measured) is not False for goal, entry in self.cases(name))

    def tightest(self, name: str) -> tuple[Goal, Entry]:
        return min(self.cases(name), key=lambda case: room_in(case[0], case[1].at_an_exact_pace).value)

    def room(self, name: str) -> Estimate:
        """Gives the least room that these rules have on any goal at any table."""
        rooms = [astuple(room_in(goal, entry.at_an_exact_pace)) for goal, entry in self.cases(name)]
        return Estimate(*map(min, zip(*rooms, strict=True)))

    @property
    def leaders(self) -> list[str]:
        """Names the rules with the most room, and then any others that the games cannot tell from them."""
        best, *others = sorted(self.entries, key=lambda name: -self.room(name).value)
        return [best, *(name for name in others if self.room(name).high >= self.room(best).low)]

    @property
    def recommended(self) -> str | None:
        best, *as_good = self.leaders
        return best if self.meets_all(best) and not as_good else None


def _measure(study: Study, names: list[str]) -> Measurement:
    """Measures the named metrics at an exact pace, or reads them from the journal."""
    lab, rules, pace = study.lab, study.rules, replace(study.pace, playtests=None)
    plain = [name for name in names if name != "depth"]

    def play() -> Measurement:
        balance = Balance(lab, [rules], plain, study.games_by_metric, study.cast, pace)
        values = {name: balance.value(name, 0) for name in plain}
        return Measurement(values, {name: balance.basis(name, 0) for name in plain}, study.games)

    players = [lab.identity(spec, rules) for spec in study.cast.playing_for(plain)]
    key = ["goals", rules.identity(), lab.seed, players, astuple(study.games_by_metric), study.pace.identity, plain]
    found = lab.journal.remember(key, play, Measurement)
    if "depth" in names and (depth := study.depth()):
        return Measurement(found.values | {"depth": depth.skill}, found.bases | {"depth": depth.basis}, found.games)
    return found


def _at_the_pace(pace: Pace, measured: Measurement) -> Measurement:
    if "minutes" not in measured.values:
        return measured
    return replace(measured, values=measured.values | {"minutes": with_error_of(pace, measured.values["minutes"])})


def _entry(study: Study, cell: Mapping[str, Any], goals: Sequence[Goal], panel: Sequence[str]) -> Entry:
    needs = {goal.metric: metric_named(goal.metric).needs for goal in goals}
    names = [name for name, need in needs.items() if not need or kind_of(study.rules).has(need)]
    of_equals = [name for name in names if metric_named(name).seating == "equals"]
    exact, members = _measure(study, names), [each for each in study.cast.panel_for([study.rules]) if each in panel]
    by_member = {
        member: _at_the_pace(study.pace, _measure(study.of_member(replace(study.cast, equal=member)), of_equals))
        for member in members
        if member != study.cast.equal and of_equals
    }
    return Entry(cell, _at_the_pace(study.pace, exact), by_member, exact)


def rules_in_cells(rule_sets: Sequence[Ruleset], cells: Sequence[Mapping[str, Any]]) -> list[list[Ruleset | None]]:
    """Gives each set of rules under each cell of `--at`, or None where it makes no game. Some must make one in each."""
    found: list[list[Ruleset | None]] = [[] for _ in rule_sets]
    for cell in cells:
        refusals = []
        for rules, own in zip(rule_sets, found, strict=True):
            try:
                own.append(load_rules(rules, **cell))
            except InputError as error:
                own.append(None)
                refusals.append(error)
        if len(refusals) == len(rule_sets):
            raise InputError(f"--at {settings_text(cell)}: {refusals[0]}")
    return found


def goal_table(
    studies: Mapping[str, Study],
    goals: Sequence[Goal],
    cells: Sequence[Mapping[str, Any]],
    panel: Sequence[str] = (),
) -> GoalTable:
    """Measures each study's rules in each cell. The members of `panel` play those games again.

    If no goals are given, the usual ones take their place.
    """
    rule_sets = [study.rules for study in studies.values()]
    are_own, goals = bool(goals), goals or usual_goals_for(rule_sets)
    first, entries = next(iter(studies.values())), dict[str, list[Entry]]()
    in_cells = rules_in_cells(rule_sets, cells)
    with progress("Measuring the goals", len(studies) * len(cells), "tables") as advance:
        for (name, study), own in zip(studies.items(), in_cells, strict=True):
            for cell, rules in zip(cells, own, strict=True):
                entry = _entry(replace(study, rules=rules), cell, goals, panel) if rules else Entry(cell, None, {})
                entries.setdefault(name, []).append(entry)
                advance(1)
    return GoalTable(goals, are_own, entries, first.cast.equal, first.pace)
