"""`report`: the findings of a balance report, each with the figures that back it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from simsorry import progress
from simsorry.playing.kind import Ability
from simsorry.rules.ruleset import Rules
from simsorry.runs.planning import playable_cells
from simsorry.stats.figures import Basis, Figure
from simsorry.stats.outcomes import Detail, Outcome, Summary
from simsorry.strategies.catalogue import load_strategy, personalities
from simsorry.studies import methods
from simsorry.studies.findings import (
    Bumps,
    Change,
    DeadTurns,
    Finding,
    GameLength,
    Ladder,
    Lead,
    Luck,
    Matchup,
    TableSizes,
)
from simsorry.studies.metrics import METRICS, measurable
from simsorry.studies.study import Study

USUAL_GAMES, QUICK_GAMES = 480_000, 48_000
MAX_RULE_SETS = 8

# Takes the study and the seconds of a turn. It gives None where the rules have no such thing.
Measure = Callable[[Study, float], Finding | None]


@dataclass(frozen=True)
class Topic:
    title: str
    note: str
    needs: Ability | None
    measure: Measure


@dataclass(frozen=True)
class Section:
    topic: Topic
    findings: dict[str, Finding]  # By the name of the rules.


@dataclass(frozen=True)
class BalanceReport:
    outcomes: dict[str, Outcome]  # Among equals, by the name of the rules.
    rule_sets: list[Rules]
    seed: int
    strategy: str
    games: int
    difference: Change | None  # Of the second of two rule sets from the first.
    sections: list[Section]
    repeat: str
    out: str


@dataclass(frozen=True)
class SavedReport:
    summaries: list[Summary]
    repeat: str
    out: str


TOPICS: list[Topic] = []


def topic(title: str, note: str, needs: Ability | None = None) -> Callable[[Measure], None]:
    return lambda measure: TOPICS.append(Topic(title, note, needs, measure))


@topic("Seat fairness", "Each seat's share of the wins less its fair share, among equal players, in order of play.")
def _seats(study: Study, pace: float) -> Finding:
    return methods.seats(study)


@topic("Length", "Turns of all players together. An unfinished game counts as the longest allowed.")
def _length(study: Study, pace: float) -> Finding:
    run = study.among_equals().outcome
    minutes = run.turns.scaled(pace / 60)
    figures = [
        Figure("mean", "turns", run.turns, run.games),
        Figure("median", "turns", run.turns_median, run.games),
        Figure("95th percentile", "turns", run.turns_p95, run.games),
        Figure(f"mean, at {pace:g} seconds a turn", "minutes", minutes, run.games),
        Figure("unfinished", "share", run.unfinished_share, run.games),
    ]
    return GameLength(games=run.games, figures=figures, outcome=run, pace=pace, minutes=minutes)


def _ladder_players(study: Study) -> list[str]:
    if not study.kind.has(Ability.WEIGHTS):
        return ["random"]
    champion = ["champion"] * (study.rules == Rules.load("classic", players=study.rules.players))
    return ["random", *personalities(), "expert", "lookahead:expert", *champion]


@topic("The skill ladder", "The share of finished games that one such player wins among greedy players.")
def _ladder(study: Study, pace: float) -> Finding:
    figures = []
    for name in _ladder_players(study):
        games = max(study.games // 4 // max(load_strategy(name, study.rules).cost // 4, 1), 24)
        figures.append(study.alone(name, "greedy", games).won_as(name))
    figures.sort(key=lambda found: -found.estimate.value if found.estimate.is_known else 1)
    return Ladder(games=study.games, figures=figures, fair_share=study.fair_share)


@topic("Luck and skill", "One stronger player among weaker ones, over all seats.")
def _luck(study: Study, pace: float) -> Finding:
    strong, weak = study.cast.strong, study.cast.weak
    alone = study.alone(strong, weak, study.games)
    upsets = alone.won.scaled(-1, 1)
    figures = [
        alone.won_as(f"{strong} wins"),
        Figure(f"{strong} does not win", "share", upsets, alone.games, alone.basis),
        Figure("skill", "number", alone.skill, alone.games, alone.basis),
    ]
    matchup = Matchup(strong, weak, alone)
    return Luck(games=alone.games, figures=figures, matchup=matchup, fair_share=study.fair_share, upsets=upsets)


def _from_detail(study: Study, **labels: str) -> dict[str, Figure]:
    run = study.among_equals().outcome
    assert run.detail
    of_winners = Basis(run.unfinished_share, run.games - run.unfinished)
    return {
        key: Figure(
            label,
            Detail.unit_of(key),
            run.detail.means[key],
            study.games,
            of_winners if key in ("winner_deficit", "comebacks") else run.basis,
        )
        for key, label in labels.items()
    }


@topic("Dead turns", "Turns in which no pawn moved. Counts are for one game.", Ability.DETAIL)
def _dead_turns(study: Study, pace: float) -> Finding:
    found = _from_detail(
        study,
        stuck_turns="stuck turns",
        start_waits="waiting to leave Start",
        exact_waits="waiting for an exact count",
        choices="real choices",
        stuck="share of all turns",
    )
    return DeadTurns(
        games=study.games, figures=[*found.values()], stuck=found["stuck"].estimate, choices=found["choices"].estimate
    )


@topic("Bumps", "Pawns sent back to Start in one game, by cause, and slides ridden.", Ability.DETAIL)
def _bumps(study: Study, pace: float) -> Finding:
    found = _from_detail(
        study,
        bumps="all bumps",
        bumps_by_landing="by landing",
        bumps_by_slide="by a slide",
        bumps_by_sorry="by Sorry!",
        slides="slides ridden",
    )
    return Bumps(
        games=study.games,
        figures=[*found.values()],
        total=found["bumps"].estimate,
        by_sorry=found["bumps_by_sorry"].estimate,
    )


@topic(
    "Lead changes and comebacks",
    "The leader is the side with the fewest steps to go. Half time is half the cards of a mean game.",
    Ability.DETAIL,
)
def _lead(study: Study, pace: float) -> Finding:
    found = _from_detail(
        study,
        lead_changes="lead changes in a game",
        winner_deficit="the winner's worst deficit, in steps",
        comebacks="the winner was a whole pawn's journey behind",
    )
    comebacks = methods.comeback(study)
    figures = [*comebacks.figures, *found.values()]
    return Lead(games=study.games, figures=figures, changes=found["lead_changes"].estimate, comebacks=comebacks)


@topic(
    "What each card is worth",
    "The change in a player's chance of winning when one draw is made to be that card.",
    Ability.CARDS,
)
def _cards(study: Study, pace: float) -> Finding:
    return methods.card_worth(study)


def _sizes(study: Study, key: str, counts: Sequence[int]) -> Finding | None:
    """Those of the counts that these rules can be played with."""
    playable = playable_cells(study.rules, {key: sorted({*counts, getattr(study.rules, key)})})[0].values()
    if len(playable) < 2:
        return None
    found = {
        getattr(rules, key): each
        for rules, each in zip(playable, study.under(list(playable), ["turns", "skill"]), strict=True)
    }
    figures = [
        Figure(
            f"{METRICS[name].label} with {count}", METRICS[name].unit, each.values[name], study.games, each.bases[name]
        )
        for name in ("turns", "skill")
        for count, each in found.items()
    ]
    return TableSizes(games=study.games, figures=figures, key=key, variants=found)


@topic("The number of pawns", "Length and skill with more or fewer pawns for each player.", Ability.BOARD)
def _pawns(study: Study, pace: float) -> Finding | None:
    return _sizes(study, "pawns", (2, 3, 4, 5))


@topic("The number of players", "Length and skill at each size of table.")
def _players(study: Study, pace: float) -> Finding | None:
    return _sizes(study, "players", (2, 3, 4))


def _difference(studies: dict[str, Study]) -> Change:
    (before, first), (after, second) = studies.items()
    variants = [first.rules, second.rules]
    effects = first.under(variants, measurable(variants))[1].effects
    subject = f"playing {after} instead of {before}"
    return Change(games=first.games, effects=effects, subject=subject, fair_share=first.fair_share)


def balance_report(studies: Sequence[Study], pace: float, repeat: str, out: Path) -> BalanceReport:
    names, sections = [study.rules.name for study in studies], []
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    named = dict(zip(names, studies, strict=True))
    difference = _difference(named) if len(studies) == 2 else None
    with progress.task("Measuring", len(TOPICS) * len(studies), "sections") as advance:
        for each in TOPICS:
            findings = {}
            for name, study in named.items():
                if (not each.needs or study.kind.has(each.needs)) and (finding := each.measure(study, pace)):
                    findings[name] = finding
                advance(1)
            if findings:
                sections.append(Section(each, findings))
    outcomes, first = {name: study.among_equals().outcome for name, study in named.items()}, studies[0]
    rule_sets = [study.rules for study in studies]
    return BalanceReport(
        outcomes, rule_sets, first.lab.seed, first.cast.equal, first.games, difference, sections, repeat, str(out)
    )
