"""The table of rule sets against goals, and the recommendation that follows from it, in words and as JSON."""

from collections.abc import Mapping
from typing import Any

from simsorry.answers.goal_table import Entry, GoalTable, has, is_met, room_in
from simsorry.core.phrases import capitalised, counted, listed
from simsorry.core.setting_text import settings_text, value_text
from simsorry.studies.goals import Goal, Measurement
from simsorry.studies.metrics import metric_named
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import TOO_CLOSE, UNITS, plus_minus, shown_as

_MARKS = {True: "\u2713", False: "\u2717", None: "?"}
_IN_A_WORD = {True: "yes", False: "no", None: TOO_CLOSE}


def cell_text(cell: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{value} {key}" if key in ("players", "pawns") else settings_text({key: value}) for key, value in cell.items()
    )


def limit_text(goal: Goal) -> str:
    scale, suffix, _ = UNITS[metric_named(goal.metric).unit]
    limit = round(goal.limit * scale, 9)
    return f"at {'most' if goal.sign > 0 else 'least'} {limit:g}{suffix.removesuffix('s') if limit == 1 else suffix}"


def goal_text(goal: Goal) -> str:
    return f"{metric_named(goal.metric).label} {limit_text(goal)}"


def _case_text(goal: Goal, entry: Entry, measured: Measurement | None) -> str:
    """Tells how one goal fares at one table, as in "playing time with 4 players is 22 minutes, against at most 20"."""
    where, metric = f" with {cell_text(entry.cell)}" if entry.cell else "", metric_named(goal.metric)
    if not measured:
        return f"it cannot be played{where}"
    if not has(measured, goal):
        return f"its {metric.label}{where} cannot be measured"
    if goal.is_spoilt_by_cut_off_games(measured):
        return f"too many of its games{where} do not finish"
    value = shown_as(measured.values[goal.metric], metric.unit, most=1 if metric.unit != "number" else 2)
    return f"the figure for {metric.label}{where} is {value}, and the goal is {limit_text(goal)}"


def _misses(table: GoalTable, name: str) -> str:
    """Tells of the goal that some rules are shown to miss by most, and names the others that they miss."""
    missed = [(goal, entry) for goal, entry in table.cases(name) if is_met(goal, entry.measured) is False]
    worst, entry = min(missed, key=lambda case: room_in(case[0], case[1].measured).value)
    others = dict.fromkeys(metric_named(goal.metric).label for goal, _ in missed if goal.metric != worst.metric)
    also = f"; it also misses the goal on {listed(others, 'and on')}" if others and entry.measured else ""
    return _case_text(worst, entry, entry.measured) + also


def recommendation(table: GoalTable) -> list[str]:
    """Gives two sentences: which rules to choose, or why none can be named, and the reason."""
    best, *as_good = table.leaders
    goal, entry = table.tightest(best)
    tightest = _case_text(goal, entry, entry.measured)
    cases = "at every size of table" if entry.cell.keys() == {"players"} else "in every case"
    everywhere = f"every goal {cases}" if len(table.entries[best]) > 1 else "every goal"
    if table.recommended:
        if len(table.entries) == 1:
            return [f"{best} meets {everywhere}.", f"Where it has least room, {tightest}."]
        rivals = [name for name in table.entries if name != best and table.may_meet_all(name)]
        why = (
            f"It meets {everywhere} with more room than {listed(rivals)}" if rivals else f"It alone meets {everywhere}"
        )
        return [f"Choose {best}.", f"{why}; where it has least room, {tightest}."]
    if table.meets_all(best):
        sure = [name for name in table.leaders if table.meets_all(name)]
        who = f"{listed(sure)} each meet" if sure[1:] else f"{best} meets"
        return [
            f"It is {TOO_CLOSE} between {listed(table.leaders)}.",
            f"{who} {everywhere}, but the games do not show which has the most room to spare.",
        ]
    if table.may_meet_all(best):
        return [f"It is {TOO_CLOSE} whether {best} meets the goals.", f"{capitalised(tightest)}."]
    tightest = _misses(table, best)
    if len(table.entries) == 1:
        return [f"{best} does not meet the goals.", f"Where it is furthest from them, {tightest}."]
    tied = f"Which of {listed(table.leaders)} comes nearest is {TOO_CLOSE}, and for {best}"
    nearest = tied if as_good else f"{best} comes nearest, but"
    return ["None of these rule sets meets all the goals.", f"{nearest} {tightest}."]


def panel_remarks(table: GoalTable) -> list[str]:
    """Says for each member of the panel whether the same rule sets meet the goals when it plays every seat."""
    every = [entry for own in table.entries.values() for entry in own]
    remarks = []
    for member in dict.fromkeys(name for entry in every for name in entry.panel):

        def verdicts(name: str, member: str = member) -> list[bool | None]:
            own = ((goal, entry, entry.panel.get(member)) for goal, entry in table.cases(name))
            return [is_met(goal, theirs if has(theirs, goal) else entry.measured) for goal, entry, theirs in own]

        fails = [name for name in table.entries if table.meets_all(name) and False in verdicts(name)]
        doubtful = [
            name for name in table.entries if table.meets_all(name) and name not in fails and None in verdicts(name)
        ]
        passes = [name for name in table.entries if not table.meets_all(name) and all(verdicts(name))]
        changes = [
            f"{listed(names)} would {outcome}"
            for names, outcome in ((fails, "miss a goal"), (doubtful, f"be {TOO_CLOSE}"), (passes, "meet every goal"))
            if names
        ]
        outcome = listed(changes) or "each rule set gets the same verdict"
        remarks.append(f"With {member} players in every seat, {outcome}.")
    return remarks


def _figure(goal: Goal, measured: Measurement | None) -> str:
    if not (measured and has(measured, goal)):
        return "not measured" if measured else "-"
    figure = plus_minus(measured.values[goal.metric], metric_named(goal.metric).unit)
    return f"{figure}\u00a0{_MARKS[is_met(goal, measured)]}"


def _overall(table: GoalTable, entry: Entry) -> bool | None:
    verdicts = [is_met(goal, entry.measured) for goal in table.goals]
    return False if False in verdicts else all(verdicts) or None


def goal_page(table: GoalTable) -> Page:
    """Gives the table, with a row for each set of rules at each size of table, and the note that explains it."""
    keys, rows = list(next(iter(table.entries.values()))[0].cell), []
    for name, entries in table.entries.items():
        for at, entry in enumerate(entries):
            figures = [_figure(goal, entry.measured) for goal in table.goals]
            overall = _IN_A_WORD[_overall(table, entry)] if entry.measured else "cannot be played"
            rows.append(["" if at else name, *map(value_text, entry.cell.values()), *figures, overall])
    counts = sorted({entry.measured.games for own in table.entries.values() for entry in own if entry.measured})
    games = f"at least {counted(counts[0])}" if counts[1:] else counted(counts[0])
    whose = "" if table.are_own else " No goals were given, so these are simsorry's own for a family game."
    note = (
        f"{_MARKS[True]} is met, {_MARKS[False]} is missed, and ? is {TOO_CLOSE}. Each row rests on {games} that a "
        f"computer played, and \u00b1 gives the 95% interval.{whose}"
    )
    heads = ["rules", *keys, *map(goal_text, table.goals), "meets all"]
    return [Table(heads, rows, 1 + len(keys)), Line(note, "note")]


def goal_json(table: GoalTable) -> Json:
    rows = [
        {
            "rules": name,
            "set": entry.cell,
            "games": entry.measured.games if entry.measured else 0,
            "metrics": entry.measured.values if entry.measured else {},
            "met": {goal.text: is_met(goal, entry.measured) for goal in table.goals},
            "meets_goals": _overall(table, entry),
            "panel": {member: {"games": own.games, "metrics": own.values} for member, own in entry.panel.items()},
        }
        for name, entries in table.entries.items()
        for entry in entries
    ]
    return {"goals": [goal.text for goal in table.goals], "goal_table": rows, "recommended": table.recommended}
