"""The work of `report`: the list of its topics, and measuring each of them for one or more sets of rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from simsorry.answers.goal_table import GoalTable, goal_table
from simsorry.answers.panel import Panel, panel_on
from simsorry.answers.scorecard import Scorecard, scorecard
from simsorry.context import Advance, progress
from simsorry.core.ruleset import Ruleset
from simsorry.core.vocabulary import vocabulary_for
from simsorry.findings.base import Topic
from simsorry.findings.bumps import bumps_topic
from simsorry.findings.changes import change_to
from simsorry.findings.comebacks import lead_topic
from simsorry.findings.game_sizes import pawns_topic, players_topic
from simsorry.findings.inventions import inventions_topic, without_inventions_topic
from simsorry.findings.lengths import length_topic
from simsorry.findings.places import places_topic
from simsorry.findings.seats import fairness_topic, seats_topic
from simsorry.findings.skill import ladder_topic, luck_topic
from simsorry.findings.waiting import dead_turns_topic
from simsorry.findings.worths import cards_topic, tokens_topic
from simsorry.rules.differences import base_of
from simsorry.stats.figures import Heading
from simsorry.stats.outcomes import Outcome, Summary
from simsorry.studies.goals import Goal
from simsorry.studies.metrics import Cast
from simsorry.studies.study import THINNING, Study

USUAL_GAMES = 480_000
QUICK_GAMES = 48_000
MAX_RULE_SETS = 8

# A report has its sections in this order.
TOPICS = [
    seats_topic,
    length_topic,
    ladder_topic,
    luck_topic,
    dead_turns_topic,
    bumps_topic,
    lead_topic,
    cards_topic,
    tokens_topic,
    inventions_topic,
    without_inventions_topic,
    places_topic,
    pawns_topic,
    players_topic,
    fairness_topic,
]


@dataclass(frozen=True)
class Section:
    """One topic of a report, with what was found on it under each set of rules."""

    topic: Topic  # Its title and its note are already filled in with the words of the rules.
    panels: dict[str, Panel]  # These are by the name of the rules. Rules that lack the topic have none.
    base: Panel | None  # In a report on one variant of an edition, this is the same topic under that edition.


@dataclass(frozen=True)
class BalanceReport:
    """Everything that `report` measured on some sets of rules, before it is put into words."""

    outcomes: dict[str, Outcome]  # These are the games among equal players, by the name of the rules.
    rule_sets: list[Ruleset]
    seed: int
    cast: Cast
    games: int
    difference: Panel | None  # In a report on two rule sets, this is how the second differs from the first.
    sections: list[Section]
    scorecards: dict[str, Scorecard]
    base: Outcome | None  # In a report on one variant of an edition, these are the games of that edition.
    lacks_fit: bool  # Under some of the rules, games were too long for a short fit to be made.
    repeat: str  # This command makes the report again.
    out: str  # The report is written to this file.
    title: str | None
    goal_table: GoalTable


@dataclass(frozen=True)
class SavedReport:
    """A report on saved runs, for which no new game is played."""

    summaries: list[Summary]
    repeat: str  # This command makes the report again.
    out: str  # The report is written to this file.
    title: str | None = None


def _between(studies: dict[str, Study]) -> Panel:
    """Measures how the second of two studies differs from the first, with a panel if both kinds of game have one."""
    (before, first), (after, second) = studies.items()
    measure = partial(change_to, other=second.rules, subject=f"playing {after} instead of {before}")
    main = measure(first)
    return panel_on(first, main, measure) if first.cast.panel_for([second.rules]) else Panel(main, {}, {})


def _of_the_edition(study: Study) -> Study | None:
    """Gives a study of the edition that the rules are a variant of, or None if they are not a variant.

    The edition is only there for comparison, so it plays fewer games, unless the user gave their number.
    """
    if not (base := base_of(study.rules)):
        return None
    if study.thinning == 1:
        return Study(study.lab, base, study.games, study.cast, study.pace)
    usual = max(study.games // THINNING, QUICK_GAMES)
    return Study.sized(study.lab, base, study.cast, None, usual, study.pace)


def _all_topics(study: Study, advance: Advance) -> dict[Topic, Panel]:
    """Measures every topic that applies to the rules of a study, each with its panel."""
    panels = {}
    for each in TOPICS:
        if (not each.needs or study.kind.has(each.needs)) and (finding := each.measure(study)):
            panels[each] = panel_on(study, finding, each.measure)
        advance(1)
    return panels


def by_name(studies: Sequence[Study]) -> dict[str, Study]:
    """Gives the studies by the names of their rules. If any two share a name, all are numbered."""
    names = [study.rules.name for study in studies]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return dict(zip(names, studies, strict=True))


def balance_report(
    studies: Sequence[Study],
    goals: Sequence[Goal],
    cells: Sequence[Mapping[str, Any]],
    title: str | None,
    repeat: str,
    out: Path,
) -> BalanceReport:
    """Measures all the topics for each study, and scores them. The goals are measured in each of the `cells`."""
    first, rule_sets, named = studies[0], [study.rules for study in studies], by_name(studies)
    table = goal_table(named, goals, cells)
    base = _of_the_edition(first) if len(studies) == 1 else None
    with progress("Measuring", len(TOPICS) * (len(studies) + bool(base)), "sections") as advance:
        difference = _between(named) if len(studies) == 2 else None
        found = {name: _all_topics(study, advance) for name, study in named.items()}
        of_base = _all_topics(base, advance) if base else {}
    vocabulary = vocabulary_for(Heading(rule_sets).noun)
    sections = [
        Section(each.worded(vocabulary), panels, of_base.get(each))
        for each in TOPICS
        if (panels := {name: own[each] for name, own in found.items() if each in own})
    ]
    return BalanceReport(
        outcomes={name: study.among_equals().outcome for name, study in named.items()},
        rule_sets=rule_sets,
        seed=first.lab.seed,
        cast=first.cast,
        games=first.games,
        difference=difference,
        sections=sections,
        scorecards={name: scorecard(study, found[name], of_base, goals) for name, study in named.items()},
        base=base.among_equals().outcome if base else None,
        lacks_fit=bool(first.lab.fitter.too_costly),
        repeat=repeat,
        out=str(out),
        title=title,
        goal_table=table,
    )
