"""The work of `report --brief`, which measures no more than the goals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simsorry.answers.balance import QUICK_GAMES, by_name
from simsorry.answers.goal_table import GoalTable, goal_table
from simsorry.answers.scorecard import USUAL_GOALS
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.studies.goals import Goal
from simsorry.studies.metrics import USUAL_PANEL
from simsorry.studies.study import Study

# More than this would not fit on two pages.
MOST_GOALS, MOST_ROWS, MOST_CELLS = 4, 24, 6
_MORE_FOR_SEATS = 4  # A gap of a point between seats takes so many times the games of the other goals.


@dataclass(frozen=True)
class Brief:
    """All that a brief says, before it is put into words."""

    title: str | None
    rule_sets: Mapping[str, Ruleset]
    table: GoalTable
    seed: int
    repeat: str  # This command makes the brief again.
    out: str  # The brief is written to this file.


def check_fits_two_pages(rule_sets: int, goals: int, cells: int) -> None:
    if goals > MOST_GOALS:
        raise InputError(f"a brief has room for {MOST_GOALS} goals, not {goals}; give fewer, or drop --brief")
    if cells > MOST_CELLS or rule_sets * cells > MOST_ROWS:
        raise InputError(
            f"a brief has room for {MOST_CELLS} values of --at, and {MOST_ROWS} for all rule sets together; "
            "give fewer, or drop --brief"
        )


def usual_games(goals: Sequence[Goal]) -> int:
    return QUICK_GAMES * (_MORE_FOR_SEATS if any(goal.metric == "seat_gap" for goal in goals or USUAL_GOALS) else 1)


def brief(
    studies: Sequence[Study],
    goals: Sequence[Goal],
    cells: Sequence[Mapping[str, Any]],
    title: str | None,
    repeat: str,
    out: Path,
) -> Brief:
    """Measures the goals. `fitted` is left out of the usual panel, since it would need a fit for every row."""
    named, panel = by_name(studies), studies[0].cast.panel
    members = [each for each in panel if each != "fitted"] if panel == USUAL_PANEL else panel
    table = goal_table(named, goals, cells, members)
    return Brief(
        title, {name: study.rules for name, study in named.items()}, table, studies[0].lab.seed, repeat, str(out)
    )
