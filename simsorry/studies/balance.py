"""`report`: the findings of a balance report, each with the figures that back it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from simsorry.context import Advance, progress
from simsorry.core.ruleset import Ruleset
from simsorry.rules.differences import base_of
from simsorry.stats.outcomes import Outcome, Summary
from simsorry.studies.findings import Change
from simsorry.studies.metrics import Cast, measurable
from simsorry.studies.panel import Panel, panel_on
from simsorry.studies.scorecard import Scorecard, scorecard
from simsorry.studies.study import THINNING, Study
from simsorry.studies.topics import TOPICS, Topic

USUAL_GAMES, QUICK_GAMES = 480_000, 48_000
MAX_RULE_SETS = 8


@dataclass(frozen=True)
class Section:
    topic: Topic
    panels: dict[str, Panel]  # By the name of the rules.
    base: Panel | None  # For a variant: of its edition.


@dataclass(frozen=True)
class BalanceReport:
    outcomes: dict[str, Outcome]  # Among equals, by the name of the rules.
    rule_sets: list[Ruleset]
    seed: int
    cast: Cast
    games: int
    difference: Panel | None  # Of the second of two rule sets from the first.
    sections: list[Section]
    scorecards: dict[str, Scorecard]
    base: Outcome | None  # If it is about one variant.
    lacks_fit: bool  # The games of some rules are too long for a short fit.
    repeat: str
    out: str


@dataclass(frozen=True)
class SavedReport:
    summaries: list[Summary]
    repeat: str
    out: str


def _difference(study: Study, other: Ruleset, subject: str) -> Change:
    variants = [study.rules, other]
    effects = study.under(variants, measurable(variants))[1].effects
    pace = study.pace.in_words(study.rules)
    return Change(games=study.games, effects=effects, subject=subject, fair_share=study.fair_share, pace=pace)


def _between(studies: dict[str, Study]) -> Panel:
    (before, first), (after, second) = studies.items()
    measure = partial(_difference, other=second.rules, subject=f"playing {after} instead of {before}")
    main = measure(first)
    return panel_on(first, main, measure) if first.cast.panel_for([second.rules]) else Panel(main, {}, {})


def _of_the_edition(study: Study) -> Study | None:
    """It is only there to compare with, so it plays fewer games unless their number was given."""
    if not (base := base_of(study.rules)):
        return None
    if study.thinning == 1:
        return Study(study.lab, base, study.games, study.cast, study.pace)
    usual = max(study.games // THINNING, QUICK_GAMES)
    return Study.sized(study.lab, base, study.cast, None, usual, study.pace)


def _all_topics(study: Study, advance: Advance) -> dict[Topic, Panel]:
    panels = {}
    for each in TOPICS:
        if (not each.needs or study.kind.has(each.needs)) and (finding := each.measure(study)):
            panels[each] = panel_on(study, finding, each.measure)
        advance(1)
    return panels


def balance_report(studies: Sequence[Study], repeat: str, out: Path) -> BalanceReport:
    names, first = [study.rules.name for study in studies], studies[0]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    named, base = dict(zip(names, studies, strict=True)), _of_the_edition(first) if len(studies) == 1 else None
    with progress("Measuring", len(TOPICS) * (len(studies) + bool(base)), "sections") as advance:
        difference = _between(named) if len(studies) == 2 else None
        found = {name: _all_topics(study, advance) for name, study in named.items()}
        of_base = _all_topics(base, advance) if base else {}
    sections = [
        Section(each, {name: panels[each] for name, panels in found.items() if each in panels}, of_base.get(each))
        for each in TOPICS
    ]
    return BalanceReport(
        outcomes={name: study.among_equals().outcome for name, study in named.items()},
        rule_sets=[study.rules for study in studies],
        seed=first.lab.seed,
        cast=first.cast,
        games=first.games,
        difference=difference,
        sections=[section for section in sections if section.panels],
        scorecards={name: scorecard(study, found[name], of_base) for name, study in named.items()},
        base=base.among_equals().outcome if base else None,
        lacks_fit=bool(first.lab.fitter.too_costly),
        repeat=repeat,
        out=str(out),
    )
