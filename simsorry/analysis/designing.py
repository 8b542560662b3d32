"""`design`: an evolutionary search over card copies and settings, in which candidates race."""

import dataclasses
import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simsorry import inputs, progress
from simsorry.analysis.intervals import Estimate, half_width, is_known
from simsorry.analysis.lab import Lab
from simsorry.analysis.metrics import METRICS, Balance, Cast, measurable
from simsorry.analysis.summaries import Data
from simsorry.analysis.unfinished import WORTH_NAMING, largest, qualified
from simsorry.analysis.wording import counted, heading, listed, settings_text, shown_as, value_text
from simsorry.errors import InputError, notices, quoted
from simsorry.rules.cards import MAX_CARDS
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import refuse_express

CHILDREN, SURVIVORS, PARENTS, FINALISTS = 36, 8, 4, 4
RACE = (64, 12, 2)  # The games of the stages before the last, as fractions of it.
MOST_COPIES = 10
_COMPANIONS_TRIED = 40
_CUT_OFF_WEIGHT = 10  # Games that are cut off must never pass for short ones.
_GOAL_WEIGHT = 20  # Of a goal missed by some share, against the same share of the objective.

Candidate = dict[str, Any]
Values = dict[str, Estimate]


@dataclass(frozen=True)
class Goal:
    text: str
    metric: str
    sign: int  # 1 for at most, -1 for at least.
    limit: float

    def excess(self, value: float) -> float:
        return self.sign * (value - self.limit)

    def is_met(self, found: Estimate, unfinished: float) -> bool:
        """Only if its whole interval is. A length that max_turns cut off is only a lower bound."""
        if self.metric == "turns" and self.sign > 0 and unfinished > WORTH_NAMING:
            return False
        return max(self.excess(found["low"]), self.excess(found["high"])) <= 0


def read_goal(text: str) -> Goal:
    found = re.fullmatch(r"\s*([\w -]+?)\s*(<=?|>=?|\u2264|\u2265)\s*([^%\s]+)\s*(%?)\s*", text)
    if not found:
        raise InputError(f'{quoted(text)} is not a goal; write it like "turns<=180" or "stuck<=15%"')
    metric = inputs.choice(inputs.key_of(found[1]), "metric", METRICS)
    limit = inputs.number(found[3], f"the limit of {metric}") / (100 if found[4] else 1)
    if metric != "turns" and abs(limit) > 1:
        raise InputError(f"{metric} lies between 0 and 1, not at {found[3]}; write a share like 15%")
    return Goal("".join(text.split()), metric, 1 if found[2][0] in "<\u2264" else -1, limit)


@dataclass
class Brief:
    """What is wanted, and where to look for it."""

    rules: Rules
    goals: Sequence[Goal]
    objective: tuple[str, int] | None  # A metric, with 1 to maximise it or -1 to minimise it.
    axes: dict[str, list[Any]]
    cards: int
    cast: Cast

    @classmethod
    def read(
        cls,
        rules: Rules,
        goals: Sequence[str],
        aims: dict[int, str | None],
        axes: dict[str, list[Any]],
        cards: Any,
        cast: Cast,
    ) -> "Brief":
        refuse_express("design", rules)
        objectives = [
            (inputs.choice(inputs.key_of(name), "metric", METRICS), sign) for sign, name in aims.items() if name
        ]
        if len(objectives) > 1 or not (goals or objectives):
            raise InputError(
                'design needs a goal such as --goal "turns<=180", and at most one of --maximise and --minimise'
            )
        if "rules" in axes or "deck" in axes:
            raise InputError("design searches settings and copies, not whole files; use `simsorry sweep` for those")
        own = {f"cards.{card.name}.copies": list(range(max(MOST_COPIES, 2 * card.copies) + 1)) for card in rules._deck}
        axes = own | axes
        for key in filter(_is_copies, axes):
            axes[key] = [inputs.whole(value, key, 0, MAX_CARDS) for value in axes[key]]
        total = (
            sum(card.copies for card in rules._deck) if cards is None else inputs.whole(cards, "cards", 1, MAX_CARDS)
        )
        least, most = (sum(end(axes[key]) for key in filter(_is_copies, axes)) for end in (min, max))
        if not least <= total <= most:
            raise InputError(
                f"the copies cannot add up to {total} cards, only to {least} to {most}; change --cards or --vary"
            )
        axes |= {key: _playable_values(rules, axes, key) for key in axes if not _is_copies(key)}
        return cls(rules, [read_goal(goal) for goal in goals], objectives[0] if objectives else None, axes, total, cast)

    @property
    def deciding(self) -> list[str]:
        return [goal.metric for goal in self.goals] + ([self.objective[0]] if self.objective else [])

    @property
    def metrics(self) -> list[str]:
        """Those that decide, and at least two, for the plot of the trade-off."""
        names = self.deciding
        return list(dict.fromkeys(names if len(set(names)) > 1 else [*names, "turns", "skill"]))

    def current(self) -> Candidate:
        data, found = self.rules.to_dict(), {}
        for key in self.axes:
            value: Any = data
            for step in key.split("."):
                value = value.get(step, {}) if isinstance(value, dict) else {}
            found[key] = (0 if _is_copies(key) else False) if value == {} else value
        return found

    def rules_of(self, candidate: Candidate) -> Rules:
        return Rules.load(self.rules, **candidate)

    def merit(self, candidate: Candidate, measured: Data, margin: float) -> float:
        """`margin` shrinks this stage's intervals to the last stage's, in which goals must be shown to hold."""
        values: Values = measured["values"]
        if not all(is_known(values[name]) for name in self.deciding):
            return -math.inf
        missed = sum(
            max(0, goal.excess(values[goal.metric]["value"]) + 2 * margin * half_width(values[goal.metric]))
            / max(abs(goal.limit), 0.05)
            for goal in self.goals
        )
        if self.objective == ("turns", -1) or any((goal.metric, goal.sign) == ("turns", 1) for goal in self.goals):
            missed += _CUT_OFF_WEIGHT * max(0, _unfinished(measured, "turns") - WORTH_NAMING)
        if self.objective:
            name, sign = self.objective
            gain = sign * values[name]["value"] / (self.rules.board.home * self.rules.players if name == "turns" else 1)
        else:  # With goals alone, the smallest change that meets them.
            gain = -0.002 * sum(
                abs(new - old) if _is_copies(key) else new != old
                for (key, old), new in zip(self.current().items(), candidate.values(), strict=True)
            )
        return float(gain - _GOAL_WEIGHT * missed)


def _unfinished(measured: Data, metric: str) -> float:
    return float(measured["bases"][metric]["unfinished_share"]["value"])


def _is_copies(key: str) -> bool:
    return key.startswith("cards.") and key.endswith(".copies")


def _refusal_of(rules: Rules, axes: dict[str, list[Any]], key: str, value: Any) -> InputError | None:
    """None if the value makes a game, by itself or with some values of the other keys."""
    chance, first = random.Random(0), None
    for attempt in range(_COMPANIONS_TRIED):
        others = {other: chance.choice(values) for other, values in axes.items() if attempt and chance.random() < 0.5}
        try:
            Rules.load(rules, **others | {key: value})
        except InputError as error:
            first = first or error
        else:
            return None
    return first


def _playable_values(rules: Rules, axes: dict[str, list[Any]], key: str) -> list[Any]:
    refusals = [_refusal_of(rules, axes, key, value) for value in axes[key]]
    refused = [(value, error) for value, error in zip(axes[key], refusals, strict=True) if error]
    if len(refused) == len(refusals):
        raise refused[0][1]
    if refused:
        values = ",".join(value_text(value) for value, _ in refused[:8]) + "..." * (len(refused) > 8)
        notices.warning(f"The search leaves out {key}={values}: {refused[0][1]}.")
    return [value for value, error in zip(axes[key], refusals, strict=True) if not error]


def _mutant(brief: Brief, parent: Candidate, chance: random.Random) -> Candidate:
    """Changes a few values, then moves single cards until the deck has its size again."""
    child = {
        key: value if value in brief.axes[key] else chance.choice(brief.axes[key]) for key, value in parent.items()
    }

    def nudge(key: str, step: int) -> None:
        allowed = sorted(brief.axes[key])
        child[key] = allowed[min(max(allowed.index(child[key]) + step, 0), len(allowed) - 1)]

    for key in chance.choices(list(child), k=chance.choice([1, 1, 2, 3, 5])):
        if _is_copies(key):
            nudge(key, chance.choice([-2, -1, -1, 1, 1, 2]))
        else:
            child[key] = chance.choice(brief.axes[key])
    copies = list(filter(_is_copies, child))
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
) -> list[Data]:
    """For each candidate, the `values` of the metrics and the `bases` that they rest on."""
    rule_sets = [brief.rules_of(candidate) for candidate in candidates]
    family = FINALISTS * max(len(brief.goals), 1) if purpose == "confirmation" else 1

    def play() -> list[Data]:
        balance = Balance(lab, rule_sets, names, games, brief.cast, purpose)
        return [
            {
                "values": {name: balance.value(name, cell, family) for name in names},
                "bases": {name: balance.basis(name, cell) for name in names},
            }
            for cell in range(len(rule_sets))
        ]

    cast = [lab.identity(spec, rules) for rules in rule_sets for spec in vars(brief.cast).values()]
    step = [[rules._identity() for rules in rule_sets], names, games, purpose, family, lab.seed, cast]
    return list(lab.journal.remember(step, play))


def _search(lab: Lab, brief: Brief, games: int, generations: int) -> tuple[list[Candidate], list[Data]]:
    chance, seen, tried = random.Random(lab.seed), set[str](), list[Data]()

    def best_of(candidates: list[Candidate], keep: int, stage: int, purpose: str) -> list[Candidate]:
        count = max(games // RACE[stage], 48)
        values = _measure(lab, brief, candidates, brief.metrics, count, purpose)
        if not stage:
            tried.extend({"values": found["values"], "games": count} for found in values)
        merits = [brief.merit(*pair, min(1, (count / games) ** 0.5)) for pair in zip(candidates, values, strict=True)]
        return [candidates[at] for at in sorted(range(len(merits)), key=lambda at: -merits[at])[:keep]]

    start = brief.current()
    fits = all(start[key] in values for key, values in brief.axes.items())
    parents = [start] if fits and sum(start[key] for key in filter(_is_copies, start)) == brief.cards else []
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


def design(lab: Lab, brief: Brief, games: int, generations: int) -> tuple[Data, Rules]:
    finalists, tried = _search(lab, brief, games, generations)
    start, names = brief.current(), measurable([brief.rules])
    baseline, *values = _measure(lab, brief, [{}, *finalists], names, games, "confirmation")
    results = [
        {
            "set": {key: value for key, value in candidate.items() if value != start[key]},
            "deck": {card.name: card.copies for card in brief.rules_of(candidate)._deck},
            "metrics": found["values"],
            "_bases": [found["bases"][name] for name in brief.metrics],
            "meets_goals": all(
                goal.is_met(found["values"][goal.metric], _unfinished(found, goal.metric)) for goal in brief.goals
            ),
        }
        for candidate, found in zip(finalists, values, strict=True)
    ]
    results.sort(key=lambda result: not result["meets_goals"])  # Otherwise in the order of the semi-final.
    best: Data = results[0]
    reached = listed(
        f"{METRICS[name].label} {shown_as(best['metrics'][name], METRICS[name].unit)}" for name in brief.metrics
    )
    opening = (
        "The best deck meets the goals"
        if best["meets_goals"]
        else "No candidate is shown to meet the goals. This is the nearest"
    )
    answer = (
        f"{opening if brief.goals else 'The best deck is found'}: on {counted(games, 'fresh games')} it has {reached}."
    )
    data = heading(brief.rules) | {
        "answer": qualified(answer, best["_bases"]),
        "goals": [goal.text for goal in brief.goals],
        "met": best["meets_goals"],
        "unfinished_share": largest(found["unfinished_share"] for found in best["_bases"]),
    }
    data |= {
        "games": games,
        "seed": lab.seed,
        "tried": len(tried),
        "baseline": baseline["values"],
        "finalists": results,
    }
    data |= {
        "_tried": tried,
        "_axes": brief.metrics[:2],
        "_limits": [[goal.metric, goal.limit] for goal in brief.goals],
    }
    about = f"{brief.rules.name} with {settings_text(best['set']) or 'no change'}"
    return data, dataclasses.replace(brief.rules_of(best["set"]), about=about)
