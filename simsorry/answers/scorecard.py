"""The scorecard of a report, which grades its chief findings against fixed limits and says what to fix first."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, TypeVar

from simsorry import inputs
from simsorry.answers.panel import Panel
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.findings.base import Finding, Topic
from simsorry.findings.comebacks import Lead
from simsorry.findings.lengths import GameLength
from simsorry.findings.seats import Fairness
from simsorry.findings.skill import Luck
from simsorry.findings.waiting import DeadTurns
from simsorry.kinds.board import BoardRules
from simsorry.rules.options import assignments, command_line, options, rules_options
from simsorry.stats.figures import NOTABLY_UNFINISHED, Figure
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.studies.goals import Goal, read_goal
from simsorry.studies.metrics import measurable
from simsorry.studies.seat_causes import Lot, SeatCauses
from simsorry.studies.study import Study

Verdict = Literal["good", "mixed", "poor", "unknown"]
Aspect = Literal["fairness", "length", "skill", "waiting", "catching up", "finishing"]
ByPlayer = Mapping[str, Figure]  # This holds the same figure for each strategy that was measured, by its name.
Found = TypeVar("Found", bound=Finding)

_NOTABLE_PART = 0.2  # A cause is named if it makes up this much of a seat's gap.


@dataclass(frozen=True)
class Limits:
    """The value up to which an aspect of a game counts as good, and the value beyond which it is poor."""

    good: float
    poor: float

    def badness(self, found: Estimate) -> Estimate:
        """Rescales an estimate so that it is 0 at the limit of good, and 1 at the limit of poor."""
        return found.scaled(1 / (self.poor - self.good), -self.good / (self.poor - self.good))


LIMITS: dict[Aspect, Limits] = {
    "fairness": Limits(0.01, 0.03),  # It is judged by how far a seat is from its fair share of wins.
    "length": Limits(30, 60),  # It is judged by the minutes that a game takes.
    "skill": Limits(0.2, 0.1),  # It is judged by the metric `depth`.
    "waiting": Limits(0.15, 0.3),  # It is judged by the share of turns that are stuck.
    "catching up": Limits(0.25, 0.1),  # It is judged by the wins from last place, divided by a fair share.
    "finishing": Limits(NOTABLY_UNFINISHED, 0.05),  # It is judged by the share of games without a winner.
}
_METRIC_OF: dict[Aspect, str] = {
    "fairness": "seat_gap",
    "length": "minutes",
    "skill": "depth",
    "waiting": "stuck",
    "catching up": "catch_up",
    "finishing": "unfinished",
}
# A table of goals has these if the user gave none.
USUAL_GOALS = [
    read_goal(f"minutes<={LIMITS['length'].good:g}"),
    read_goal(f"stuck<={LIMITS['waiting'].good:.0%}"),
    read_goal(f"seat_gap<={LIMITS['fairness'].good:.0%}"),
]
AllLimits = Mapping[Aspect, Limits]


def usual_goals_for(rule_sets: Sequence[Ruleset]) -> list[Goal]:
    return [goal for goal in USUAL_GOALS if measurable(rule_sets, [goal.metric])]


def limits_with(goals: Sequence[Goal], fair_share: float) -> AllLimits:
    """Gives the limits of the verdicts, in which a goal takes the place of the limit of good on its metric.

    The limit of poor keeps its proportion to it. A goal that points the other way, as a least length does, is left
    out.
    """
    limits = dict(LIMITS)
    for aspect, usual in LIMITS.items():
        sign = 1 if usual.good < usual.poor else -1
        for goal in (each for each in goals if (each.metric, each.sign) == (_METRIC_OF[aspect], sign)):
            good = goal.limit / (fair_share if aspect == "catching up" else 1)
            limits[aspect] = Limits(
                good, good * usual.poor / usual.good if good > 0 else good + usual.poor - usual.good
            )
    return limits


@dataclass(frozen=True)
class Seat:
    """How far one seat is from its fair share of wins, for each strategy that was measured."""

    number: int  # Seats are counted from 1 here.
    name: str
    gaps: ByPlayer
    base: ByPlayer  # If the rules are a variant, these are the seat's gaps in their edition.
    causes: Mapping[str, SeatCauses]  # This holds the causes of the gaps, by the strategy's name.


@dataclass(frozen=True)
class Unfairness:
    """The seat that is furthest from its fair share of wins, with the causes of that.

    It keeps the gaps of only those strategies whose intervals show the seat to be unfair in that direction.
    """

    seat: Seat
    is_favoured: bool
    is_for_everyone: bool
    lot: Lot | None  # This is what sets the seats apart other than the order of play, such as where they sit.
    is_by_lot: bool
    is_by_order: bool


@dataclass(frozen=True)
class Score:
    """The grade of one aspect of the rules, with the figures that it rests on."""

    aspect: Aspect
    section: str  # This is the title of the report's section on it, or empty if these rules have no such measurement.
    badness: Sequence[Estimate]
    figures: ByPlayer
    base: ByPlayer  # If the rules are a variant, these are the same figures for their edition.
    fair_share: float
    players: int
    seats: Sequence[Seat] = ()

    @property
    def shown_badness(self) -> float:
        """Gives how bad this aspect is shown to be at least, where 0 is the limit of good and 1 that of poor.

        It is the highest of the lower ends of its figures' intervals.
        """
        return max((found.low for found in self.badness if found.is_known), default=0)

    @property
    def verdict(self) -> Verdict:
        if self.shown_badness > 0:
            return "poor" if self.shown_badness > 1 else "mixed"
        return "good" if self.badness and all(found.high <= 1 for found in self.badness) else "unknown"


def unfairness_of(score: Score) -> Unfairness:
    """Finds the most unfair seat in a score of fairness, and whether the order of play or something else makes it so.

    The other cause can be where the player sits, where its pawns begin, or its colour.
    """

    def beyond(seat: Seat, sign: int) -> dict[str, float]:
        return {name: low for name, gap in seat.gaps.items() if (low := gap.estimate.scaled(sign).low) > 0}

    seat, sign = max(product(score.seats, (1, -1)), key=lambda case: max(beyond(*case).values(), default=0))
    players = beyond(seat, sign)
    worst_off = max(players, key=players.__getitem__)
    causes, whole = seat.causes[worst_off], abs(seat.gaps[worst_off].estimate.value)

    def is_a_cause(gaps: Sequence[Figure]) -> bool:
        part = gaps[seat.number - 1].estimate.scaled(sign) if gaps else UNKNOWN
        return part.low > 0 and part.value >= _NOTABLE_PART * whole

    gaps, base = ({name: gap for name, gap in each.items() if name in players} for each in (seat.gaps, seat.base))
    return Unfairness(
        replace(seat, gaps=gaps, base=base),
        is_favoured=sign > 0,
        is_for_everyone=len(players) == len(seat.gaps),
        lot=causes.lot,
        is_by_lot=is_a_cause(causes.by_lot),
        is_by_order=is_a_cause(causes.by_order),
    )


@dataclass(frozen=True)
class Scorecard:
    scores: Sequence[Score]
    worst: Score | None  # This is the score with the worst fault, or None if none has one.
    search: str | None  # This is a command that looks for a cure for that fault.
    limits: AllLimits


def _by_player(study: Study, panels: Mapping[Topic, Panel], wanted: type[Found]) -> tuple[str, dict[str, Found]]:
    """Gives the title of the topic whose finding has the `wanted` class, and that finding for each strategy."""
    for topic, panel in panels.items():
        if isinstance(panel.main, wanted):
            every = {**panel.findings, study.cast.equal: panel.main}
            return topic.title, {name: found for name, found in every.items() if isinstance(found, wanted)}
    return "", {}


def _size_of(gap: Estimate) -> Estimate:
    """Gives the absolute value of a gap, with its interval."""
    return Estimate(abs(gap.value), max(gap.low, -gap.high, 0), max(gap.high, -gap.low)) if gap.is_known else gap


def _gaps(findings: Mapping[str, Fairness], players: int, seat: int) -> ByPlayer:
    return {name: each.gaps[players][seat] for name, each in findings.items() if seat < len(each.gaps.get(players, ()))}


def _fairness(
    study: Study, panels: Mapping[Topic, Panel], of_base: Mapping[Topic, Panel], limits: AllLimits
) -> Iterator[Score]:
    """Yields a grade of how fair the seats are, for each number of players that was measured.

    `panels` has the report's findings by topic. `of_base` has those of the edition, if the rules are a variant of one.
    """
    (title, found), (_, base) = (_by_player(study, each, Fairness) for each in (panels, of_base))
    for players, sides in found[study.cast.equal].sides.items():
        alike = {name: each for name, each in base.items() if each.sides.get(players) == sides}
        causes = {name: each.causes[players] for name, each in found.items()}
        seats = [
            Seat(at + 1, name, _gaps(found, players, at), _gaps(alike, players, at), causes)
            for at, name in enumerate(sides)
        ]
        badness = [
            _badness(limits, "fairness", gap, _size_of(gap.estimate)) for seat in seats for gap in seat.gaps.values()
        ]
        yield Score("fairness", title, badness, seats[0].gaps, seats[0].base, 1 / len(sides), players, seats)


def _figures(study: Study, panels: Mapping[Topic, Panel]) -> dict[Aspect, tuple[str, ByPlayer]]:
    """Gives the report section's title and each strategy's figure, for every aspect that is graded except fairness.

    The aspects are length, skill, waiting, catching up and finishing. `panels` has the report's findings by topic.
    """
    (of_length, lengths), (of_luck, lucks) = _by_player(study, panels, GameLength), _by_player(study, panels, Luck)
    (of_waits, waits), (of_leads, leads) = _by_player(study, panels, DeadTurns), _by_player(study, panels, Lead)
    depth = lucks[study.cast.equal].depth if lucks else None
    runs = {name: each.outcome for name, each in lengths.items()}
    return {
        "length": (of_length, {name: each.leading(each) for name, each in lengths.items()}),
        "skill": (of_luck, {"fitted": depth.skill_figure("depth")} if depth else {}),
        "waiting": (of_waits, {name: each.stuck for name, each in waits.items()}),
        "catching up": (of_leads, {name: each.comebacks.figures[0] for name, each in leads.items()}),
        "finishing": (
            of_length,
            {name: Figure("", "share", run.unfinished_share, run.games) for name, run in runs.items()},
        ),
    }


def _badness(limits: AllLimits, aspect: Aspect, figure: Figure, found: Estimate) -> Estimate:
    """Rescales the estimate `found` so that 0 is the aspect's limit of good, and 1 its limit of poor.

    It allows for the games behind `figure` that were cut off at max_turns. They make a length a lower bound. If they
    are many, a figure from only the finished games counts as unknown.
    """
    badness, basis = limits[aspect].badness(found), figure.basis
    unfinished = basis.unfinished_share.value if basis else 0
    if aspect == "length" and unfinished > NOTABLY_UNFINISHED:
        return replace(badness, high=math.inf)
    return UNKNOWN if basis and basis.finished is not None and unfinished > LIMITS["finishing"].poor else badness


def _even_seating(rules: BoardRules, players: int) -> dict[str, Any]:
    """Gives the change that seats this many players evenly: other seats if the board has them, or another board."""
    sides = rules.board.sides
    if sides % players == 0:
        return {"seats": COLOURS[: sides : sides // players]}
    if players == 3 and (rules.players != 3 or rules.has_usual_seats):
        return {"board.sides": players}
    return {"board.sides": players, "seats": COLOURS[:players]}


def _search_for(study: Study, score: Score, limits: Limits) -> str | None:
    """Gives a command that looks for a cure for this score's fault, or None if there is no such command."""
    source, typed = study.as_typed or (study.rules, {})
    settings = inputs.plain_keys(typed)
    rules, good = study.rules, limits.good
    if score.aspect == "finishing" and rules.max_turns < Ruleset.max_turns:
        return command_line(["report", *rules_options(source, {**settings, "max_turns": Ruleset.max_turns})])
    if not isinstance(rules, BoardRules):
        return None
    if score.aspect == "fairness":
        if score.players != rules.players:
            settings.pop("seats", None)
        settings["players"] = score.players
        unfair = unfairness_of(score)
        is_by_order_alone = unfair.is_by_order and not unfair.is_by_lot
        if unfair.lot == "place" and not is_by_order_alone:
            change = assignments(_even_seating(rules, score.players))
            return command_line(
                ["ask", *options(change=change, pace=study.pace.as_typed), *rules_options(source, settings)]
            )
        if unfair.lot and not is_by_order_alone:
            plain = {key: value for key, value in settings.items() if not key.startswith("opening")}
            return command_line(["ask", "first", *rules_options(source, plain | {"opening": "none"})])
    goal, vary = {
        "fairness": (f"seat_gap<={good * 100:g}%", f"pawns={rules.pawns}..{min(rules.pawns + 2, 8)}"),
        "length": (f"minutes<={good:g}", f"pawns=1..{rules.pawns}"),
        "skill": (f"depth>={good:g}", "hand=0..5"),
        "waiting": (f"stuck<={good * 100:g}%", "start_move=enter,count" if rules.noun == "card" else "tries=1..3"),
        "catching up": (f"catch_up>={good * score.fair_share:.1%}", f"pawns=1..{rules.pawns}"),
        "finishing": (f"unfinished<={good * 100:g}%", f"pawns=1..{rules.pawns}"),
    }[score.aspect]
    worst_off = max(score.figures, key=lambda name: limits.badness(score.figures[name].estimate).value)
    strategy = None if score.aspect in ("skill", "fairness") or worst_off == "greedy" else worst_off
    more = options(strategy=strategy, pace=study.pace.as_typed)
    return command_line(["design", *options(goal=goal, vary=vary), *rules_options(source, settings), *more])


def scorecard(
    study: Study, panels: Mapping[Topic, Panel], of_base: Mapping[Topic, Panel], goals: Sequence[Goal] = ()
) -> Scorecard:
    """Grades a report's findings. `of_base` has the same findings for the edition, if the rules are a variant."""
    limits = limits_with(goals, study.fair_share)
    scores = list(_fairness(study, panels, of_base, limits))
    base, fair = _figures(study, of_base), study.fair_share
    for aspect, (title, figures) in _figures(study, panels).items():
        scale = 1 / fair if aspect == "catching up" else 1
        badness = [_badness(limits, aspect, each, each.estimate.scaled(scale)) for each in figures.values()]
        score = Score(aspect, title, badness, figures, base[aspect][1], fair, study.rules.players)
        if aspect != "finishing" or score.shown_badness > 0:
            scores.append(score)
    worst = max(
        (score for score in scores if score.shown_badness > 0), key=lambda each: each.shown_badness, default=None
    )
    return Scorecard(scores, worst, _search_for(study, worst, limits[worst.aspect]) if worst else None, limits)
