"""The figures of the view Design, which set a draft beside its edition. They are those of `report --brief`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from simsorry.answers.balance import QUICK_GAMES
from simsorry.answers.goal_table import goal_table, has
from simsorry.core.phrases import counted
from simsorry.games.pace import USUAL_PACE
from simsorry.kinds.board import BoardRules
from simsorry.studies.goals import Goal, Measurement, read_goal
from simsorry.studies.metrics import METRICS, Cast
from simsorry.studies.study import Study
from simsorry.web.messages import Machine, shown
from simsorry.wording.caveats import caption, shares_of
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import INTERVALS, TOO_CLOSE

MOST_DEPTH_GAMES = QUICK_GAMES  # With more, a command would make the full fit, which takes half a minute.


@dataclass(frozen=True)
class Row:
    """One row of the figures, with the words for a value that is below the edition's and for one that is above."""

    title: str
    meaning: str
    lower: str
    higher: str
    goal: str  # A brief needs a goal on each metric. This is the usual one, which the designer may change.


ROWS = {
    "minutes": Row("Length", "minutes for a game", "shorter", "longer", "minutes<=30"),
    "seat_gap": Row("Fairness", "points by which the best seat is favoured", "fairer", "less fair", "seat_gap<=1%"),
    "stuck": Row("Waiting", "turns in which no pawn moves", "less", "more", "stuck<=15%"),
    "catch_up": Row("Catching up", "wins for whoever is last at half time", "less", "more", "catch_up>=5%"),
    "depth": Row("Depth", "0 is pure luck, and 1 pure skill", "less", "more", "depth>=0.2"),
}
QUICK_METRICS = ("minutes", "seat_gap", "stuck", "catch_up")

BySize = Mapping[int, tuple[Measurement | None, Measurement]]  # It has the edition's and the draft's at each size.


def _goal_on(metric: str) -> Goal:
    return read_goal(ROWS[metric].goal)


@lru_cache(256)  # The edition is the same after every change, and a change is often taken back.
def measured(rules: BoardRules, metrics: tuple[str, ...], games: int, seed: int, machine: Machine) -> Measurement:
    with machine.call() as call:
        study = Study.sized(call.lab(seed, games), rules, Cast(panel=()), games, games, USUAL_PACE)
        [entry] = goal_table({"": study}, [*map(_goal_on, metrics)], [{}]).entries[""]
    assert entry.measured
    return entry.measured


def _cell(metric: str, before: Measurement | None, after: Measurement) -> Json:
    unit, row = METRICS[metric].unit, ROWS[metric]
    old, new = (each.values[metric] if each and has(each, _goal_on(metric)) else None for each in (before, after))
    change = ""
    if old and new and before is not after:
        gap = new.less(old)
        change = (row.lower if gap.value < 0 else row.higher) if gap.excludes_zero else TOO_CLOSE
    edition = shown(old, unit) if old and before is not after else None
    return {"draft": new and shown(new, unit), "edition": edition, "change": change, "is_clear": change != TOO_CLOSE}


def figures_json(rules: BoardRules, metrics: Sequence[str], found: BySize) -> Json:
    """Gives a row for each metric, with a cell for each size of table."""
    every = [each for pair in found.values() for each in pair if each]
    rows = [
        {
            "metric": metric,
            "title": ROWS[metric].title,
            "meaning": ROWS[metric].meaning,
            "cells": [{"size": size} | _cell(metric, *pair) for size, pair in found.items()],
        }
        for metric in metrics
    ]
    games = counted(every[0].games)
    if "depth" in metrics:
        basis = f"Depth rests on {games} of a player who is tuned for these rules among casual ones."
    else:
        basis = f"Each figure rests on {games} of greedy players, at {USUAL_PACE.in_words(rules)}. {INTERVALS}"
    warning = caption(shares_of(basis for each in every for basis in each.bases.values()))
    return {"rows": rows, "games": every[0].games, "basis": basis, "warnings": [warning] * bool(warning)}
