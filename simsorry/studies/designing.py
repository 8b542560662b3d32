"""`design`: an evolutionary search over card copies and settings, in which candidates race."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simsorry import progress
from simsorry.errors import InputError
from simsorry.rules.cards import MAX_CARDS
from simsorry.rules.ruleset import Rules
from simsorry.rules.text import settings_text
from simsorry.stats.figures import Basis, Heading
from simsorry.stats.lab import Lab
from simsorry.studies.briefs import Brief, Candidate, Measurement, is_copies
from simsorry.studies.metrics import Balance, measurable

CHILDREN, SURVIVORS, PARENTS, FINALISTS = 36, 8, 4, 4
RACE = (64, 12, 2)  # The games of the stages before the last, as fractions of it.


@dataclass(frozen=True)
class Finalist:
    set: dict[str, Any]  # What it changes.
    rules: Rules
    measured: Measurement
    meets_goals: bool


@dataclass(frozen=True)
class Design:
    heading: Heading
    brief: Brief
    games: int
    seed: int
    tried: list[Measurement]
    baseline: Measurement
    finalists: list[Finalist]  # Best first.
    out: str

    @property
    def best_rules(self) -> Rules:
        best = self.finalists[0]
        return replace(best.rules, about=f"{self.brief.rules.name} with {settings_text(best.set) or 'no change'}")

    @property
    def bases(self) -> list[Basis]:
        """Of the metrics that decided for the best."""
        return [self.finalists[0].measured.bases[name] for name in self.brief.metrics]


def _mutant(brief: Brief, parent: Candidate, chance: random.Random) -> Candidate:
    """Changes a few values, then moves single cards until the deck has its size again."""
    child = {
        key: value if value in brief.axes[key] else chance.choice(brief.axes[key]) for key, value in parent.items()
    }

    def nudge(key: str, step: int) -> None:
        allowed = sorted(brief.axes[key])
        child[key] = allowed[min(max(allowed.index(child[key]) + step, 0), len(allowed) - 1)]

    for key in chance.choices(list(child), k=chance.choice([1, 1, 2, 3, 5])):
        if is_copies(key):
            nudge(key, chance.choice([-2, -1, -1, 1, 1, 2]))
        else:
            child[key] = chance.choice(brief.axes[key])
    copies = list(filter(is_copies, child))
    for _ in range(20 * MAX_CARDS):
        if not (spare := sum(child[key] for key in copies) - brief.cards):
            return child
        nudge(chance.choice(copies), -1 if spare > 0 else 1)
    raise InputError(f"the copies that may vary cannot add up to {brief.cards} cards; change --cards or --vary")


def _children(brief: Brief, parents: list[Candidate], seen: set[str], chance: random.Random) -> list[Candidate]:
    children: list[Candidate] = []
    refusal = None
    for _ in range(20 * CHILDREN):
        child = _mutant(brief, chance.choice(parents), chance)
        if len(children) < CHILDREN and str(child) not in seen:
            seen.add(str(child))
            try:
                brief.rules_of(child)
            except InputError as error:
                refusal = error
            else:
                children.append(child)
    if refusal and not children and len(parents) == 1:
        raise refusal
    return children


def _measure(
    lab: Lab, brief: Brief, candidates: list[Candidate], names: list[str], games: int, purpose: str
) -> list[Measurement]:
    rule_sets = [brief.rules_of(candidate) for candidate in candidates]
    family = FINALISTS * max(len(brief.goals), 1) if purpose == "confirmation" else 1

    def play() -> list[Measurement]:
        balance = Balance(lab, rule_sets, names, games, brief.cast, purpose)
        return [
            Measurement(
                {n: balance.value(n, cell, family) for n in names}, {n: balance.basis(n, cell) for n in names}, games
            )
            for cell in range(len(rule_sets))
        ]

    cast = [lab.identity(spec, rules) for rules in rule_sets for spec in vars(brief.cast).values()]
    step = [[rules._identity() for rules in rule_sets], names, games, purpose, family, lab.seed, cast]
    return lab.journal.remember(step, play, list[Measurement])


def _search(lab: Lab, brief: Brief, games: int, generations: int) -> tuple[list[Candidate], list[Measurement]]:
    chance, seen, tried = random.Random(lab.seed), set[str](), list[Measurement]()

    def best_of(candidates: list[Candidate], keep: int, stage: int, purpose: str) -> list[Candidate]:
        count = max(games // RACE[stage], 48)
        values = _measure(lab, brief, candidates, brief.metrics, count, purpose)
        if not stage:
            tried.extend(values)
        merits = [brief.merit(*pair, min(1, (count / games) ** 0.5)) for pair in zip(candidates, values, strict=True)]
        return [candidates[at] for at in sorted(range(len(merits)), key=lambda at: -merits[at])[:keep]]

    start = brief.current()
    fits = all(start[key] in values for key, values in brief.axes.items())
    parents = [start] if fits and sum(start[key] for key in filter(is_copies, start)) == brief.cards else []
    with progress.task("Searching", generations, "generations") as advance:
        for generation in range(generations):
            seen.update(map(str, parents))
            if children := _children(brief, parents or [start], seen, chance):
                survivors = best_of(children, SURVIVORS, 0, f"design {generation}")
                parents = best_of(
                    parents + survivors, PARENTS + 2 * (generation == generations - 1), 1, f"race {generation}"
                )
            advance(1)
    return best_of(parents, FINALISTS, 2, "semi-final"), tried


def design(lab: Lab, brief: Brief, games: int, generations: int, out: Path) -> Design:
    candidates, tried = _search(lab, brief, games, generations)
    start, finalists = brief.current(), []
    baseline, *measured = _measure(lab, brief, [{}, *candidates], measurable([brief.rules]), games, "confirmation")
    for candidate, found in zip(candidates, measured, strict=True):
        changes = {key: value for key, value in candidate.items() if value != start[key]}
        finalists.append(
            Finalist(changes, brief.rules_of(changes), found, all(goal.is_met(found) for goal in brief.goals))
        )
    finalists.sort(key=lambda finalist: not finalist.meets_goals)  # Otherwise in the order of the semi-final.
    return Design(Heading([brief.rules]), brief, games, lab.seed, tried, baseline, finalists, str(out))
