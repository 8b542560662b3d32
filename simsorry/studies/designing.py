"""The work of `design`: an evolutionary search over the copies of each card and over settings.

In each generation, many children of the best candidates are measured on a few games. The survivors among them then race
their parents on more games. The best few at the end are the finalists, which are measured on fresh deals.
"""

import math
import random
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse, product
from pathlib import Path
from typing import Any

from simsorry.context import progress
from simsorry.core.setting_text import settings_text
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.kinds.board import MAX_CARDS, BoardRules
from simsorry.stats.figures import Basis
from simsorry.strategies.fitting import Effort
from simsorry.studies.agreement import agree, all_hold
from simsorry.studies.design_requests import Candidate, DesignRequest, is_copies
from simsorry.studies.goals import Measurement
from simsorry.studies.measuring import Balance, Games
from simsorry.studies.metrics import Cast, counted_by, measurable

CHILDREN, SURVIVORS, PARENTS, FINALISTS = 36, 8, 4, 4
RACE = (64, 12, 2)  # The three stages of the search play the finalists' games divided by these.
_MOST_SHORT_FITS = 12  # If a search could need more of them, it sifts its candidates with rough fits.


Cells = list[Measurement]  # This has a measurement for each cell of `--at`.


@dataclass(frozen=True)
class Confirmed:
    """One set of rules with its metrics, measured on deals that the search never saw."""

    rules: BoardRules
    cells: Cells  # These were measured with `--strategy` in every seat.
    panel: dict[str, Cells]  # This has the same measurements for each member of the panel.


@dataclass(frozen=True)
class Finalist:
    set: dict[str, Any]  # These are the values in which it differs from the given rules.
    found: Confirmed
    baseline: Confirmed  # These are the given rules, with the finalist's number of players.
    meets_goals: bool
    meets_goals_for: list[str]  # These are the members of the panel for whom it meets the goals.


@dataclass(frozen=True)
class Design:
    """The result of `design`: the best sets of rules that the search found, and the metrics of all that it tried."""

    request: DesignRequest
    games: int
    seed: int
    tried: list[tuple[int, Measurement]]  # This has each candidate's number of players and its first measurement.
    finalists: list[Finalist]  # The best comes first.
    out: str

    @property
    def holds(self) -> bool | None:
        """Says whether the panel's strategies agree on the first metric of the best rules that the search found.

        They must agree for every combination of the values in `--at`. With no panel it gives None.
        """
        panel, name = self.finalists[0].found.panel.values(), self.request.metrics[0]
        return all_hold(agree(each.values[name] for each in cell) for cell in zip(*panel, strict=True))

    @property
    def best_rules(self) -> BoardRules:
        best = self.finalists[0]
        return replace(
            best.found.rules, about=f"{self.request.rules.name} with {settings_text(best.set) or 'no change'}"
        )

    @property
    def bases(self) -> list[Basis]:
        """Tells, for each metric of the best rules that were found, how many of the games behind it were unfinished."""
        return [cell.bases[name] for cell in self.finalists[0].found.cells for name in self.request.metrics]


def _mutant(request: DesignRequest, parent: Candidate, chance: random.Random) -> Candidate:
    """Gives a child of `parent` with a few values changed, and cards added or removed to keep the deck's size."""
    child = {
        key: value if value in request.axes[key] else chance.choice(request.axes[key]) for key, value in parent.items()
    }

    def nudge(key: str, change: int) -> None:
        allowed = sorted(request.axes[key])
        child[key] = allowed[min(max(allowed.index(child[key]) + change, 0), len(allowed) - 1)]

    for key in chance.choices(list(child), k=chance.choice([1, 1, 2, 3, 5])):
        if is_copies(key):
            nudge(key, chance.choice([-2, -1, -1, 1, 1, 2]))
        else:
            child[key] = chance.choice(request.axes[key])
    copies = list(filter(is_copies, child))
    for _ in range(20 * MAX_CARDS):
        if not (spare := sum(child[key] for key in copies) - request.cards):
            return child
        nudge(chance.choice(copies), -1 if spare > 0 else 1)
    raise InputError(f"the copies that may vary cannot add up to {request.cards} cards; change --cards or --vary")


def _children(
    request: DesignRequest, parents: list[Candidate], seen: set[str], chance: random.Random
) -> list[Candidate]:
    children: list[Candidate] = []
    refusal = None
    for _ in range(20 * CHILDREN):
        child = _mutant(request, chance.choice(parents), chance)
        if len(children) < CHILDREN and str(child) not in seen:
            seen.add(str(child))
            try:
                request.in_cells(child)
            except InputError as error:
                refusal = error
            else:
                children.append(child)
    if refusal and not children and len(parents) == 1:
        raise refusal
    return children


def _single_changes(
    request: DesignRequest, parents: list[Candidate], seen: set[str], chance: random.Random
) -> list[Candidate]:
    """Gives children that differ from a parent in one setting and in no card.

    Such a change is often all that a goal needs, and a random mutation seldom leaves the deck alone.
    """
    found = []
    for parent, key in product(parents, filterfalse(is_copies, request.axes)):
        for child in (parent | {key: value} for value in request.axes[key][:CHILDREN] if value != parent[key]):
            with suppress(InputError):
                request.in_cells(child)
                found.append(child)
    found = chance.sample(found, CHILDREN) if len(found) > CHILDREN else found
    seen.update(map(str, found))
    return found


def _measure(
    lab: Lab,
    request: DesignRequest,
    candidates: list[Candidate],
    names: list[str],
    games: int,
    purpose: str,
    cast: Cast,
) -> list[Cells]:
    """Measures the named metrics of each candidate for each combination of `--at`, or reads them from the journal.

    `purpose` names the stage of the search, and gives that stage deals of its own.
    """
    rule_sets = [rules for candidate in candidates for rules in request.in_cells(candidate)]
    family = FINALISTS * max(len(request.goals), 1) if purpose == "confirmation" else 1

    def play() -> list[Measurement]:
        balance = Balance(lab, rule_sets, names, Games.each(games), cast, request.pace, purpose)
        return [
            Measurement(
                {n: balance.value(n, cell, family) for n in names}, {n: balance.basis(n, cell) for n in names}, games
            )
            for cell in range(len(rule_sets))
        ]

    players = [lab.identity(spec, rules) for rules in rule_sets for spec in cast.playing_for(names)]
    key = [
        [rules.identity() for rules in rule_sets],
        names,
        games,
        purpose,
        family,
        lab.seed,
        players,
        request.pace.identity,
    ]
    found, size = lab.journal.remember(key, play, list[Measurement]), len(request.cells)
    return [found[at : at + size] for at in range(0, len(found), size)]


def _labs_by_stage(lab: Lab, request: DesignRequest) -> list[Lab]:
    """Gives a copy of the lab for each of the search's three stages, with its own way to tune strategies to the rules.

    The first two stages see too many decks to tune weights for each, so decks with the same settings share weights
    there. Settings such as a hand change good play far more than copies do, so weights are never shared between
    settings.
    """
    settings = math.prod(len(values) for key, values in request.axes.items() if not is_copies(key))
    effort: Effort = "short" if settings * len(request.cells) <= _MOST_SHORT_FITS else "rough"
    sifting = replace(lab, fitter=replace(lab.fitter, effort=effort, deck_of=request.rules))
    return [sifting, sifting, replace(lab, fitter=replace(lab.fitter, effort="short"))]


def _search(
    lab: Lab, request: DesignRequest, games: int, generations: int
) -> tuple[list[Candidate], list[tuple[int, Measurement]]]:
    """Runs the evolutionary search, and gives the best candidates and a list of all that were tried.

    That list has each candidate's number of players and its first measurement.
    """
    chance = random.Random(lab.seed)
    seen: set[str] = set()
    tried: list[tuple[int, Measurement]] = []
    usual, labs = request.usual_cell, _labs_by_stage(lab, request)

    def best_of(candidates: list[Candidate], keep: int, stage: int, purpose: str) -> list[Candidate]:
        count = max(games // RACE[stage] // len(request.cells), 48)
        measured = _measure(labs[stage], request, candidates, request.metrics, count, purpose, request.cast)
        found = list(zip(candidates, measured, strict=True))
        if not stage:
            tried.extend((request.rules_of(candidate).players, cells[usual]) for candidate, cells in found)
        merits = [request.merit(*pair, min(1, (count / games) ** 0.5)) for pair in found]
        return [candidates[at] for at in sorted(range(len(merits)), key=lambda at: -merits[at])[:keep]]

    start = request.current()
    fits = all(start[key] in values for key, values in request.axes.items())
    parents = [start] if fits and sum(start[key] for key in filter(is_copies, start)) == request.cards else []
    with progress("Searching", generations, "generations") as advance:
        for generation in range(generations):
            seen.update(map(str, parents))
            singles = _single_changes(request, parents, seen, chance) if not generation else []
            if children := singles + _children(request, parents or [start], seen, chance):
                survivors = best_of(children, SURVIVORS, 0, f"design {generation}")
                keep = PARENTS + 2 if generation == generations - 1 else PARENTS
                parents = best_of(parents + survivors, keep, 1, f"race {generation}")
            advance(1)
    return best_of(parents, FINALISTS, 2, "semi-final"), tried


def _confirmed(lab: Lab, request: DesignRequest, candidate: Candidate, games: int) -> Confirmed:
    names = list(dict.fromkeys([*measurable([request.rules]), *request.metrics]))

    def played_by(strategy: str) -> Cells:
        return _measure(lab, request, [candidate], names, games, "confirmation", replace(request.cast, equal=strategy))[
            0
        ]

    panel = {member: played_by(member) for member in request.cast.panel}
    return Confirmed(request.rules_of(candidate), played_by(request.cast.equal), panel)


def design(lab: Lab, request: DesignRequest, games: int, generations: int, out: Path) -> Design:
    # Each counted metric is tried on one game, so that a mistake in its condition is refused before any fit is made.
    for name in filter(counted_by, request.metrics):
        Balance(lab, request.in_cells({}), [name], Games.each(1), Cast(), request.pace).value(name, 0)
    candidates, tried = _search(lab, request, games, generations)
    lab = replace(lab, fitter=replace(lab.fitter, insists=True))  # Even long games get a fit, so depth is known.
    start, finalists = request.current(), []
    with progress("Confirming", len(candidates), "finalists") as advance:
        for candidate in candidates:
            changes = {key: value for key, value in candidate.items() if value != start[key]}
            found, baseline = (
                _confirmed(lab, request, each, games) for each in (changes, request.baseline_for(changes))
            )
            members = [member for member, cells in found.panel.items() if request.are_met(cells)]
            finalists.append(Finalist(changes, found, baseline, request.are_met(found.cells), members))
            advance(1)
    finalists.sort(key=lambda finalist: not finalist.meets_goals)  # Ties keep the order of the semi-final.
    return Design(request, games, lab.seed, tried, finalists, str(out))
