"""The call that answers a question."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.answers.questions import Asked, about_change, about_rule, answer, catalogue
from simsorry.api.call import Call
from simsorry.api.cast import Members, Pair, read_cast
from simsorry.api.results import Result
from simsorry.api.simulating import Count, Settings
from simsorry.errors import InputError
from simsorry.games.pace import read_pace
from simsorry.language.resolving import resolve
from simsorry.rules.public import RulesSource
from simsorry.runs.request import read_seed
from simsorry.strategies.specs import Spec
from simsorry.studies.metrics import USUAL_PANEL, USUAL_SKILL


class _Unsaid(tuple[str, ...]):
    """The default pair, told apart from the same pair given on purpose: a handicap has a default of its own."""


_USUAL_SKILL = _Unsaid(USUAL_SKILL)


def ask(
    question: str | None = None,
    *,
    change: Settings = None,
    explain: str | None = None,
    rules: RulesSource | None = None,
    settings: Settings = None,
    strategy: Spec = "greedy",
    skill: Pair = _USUAL_SKILL,
    panel: Members = USUAL_PANEL,
    questions: str | Path | None = None,
    games: Count = None,
    pace: float | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Answers a question in plain words, tells what a `change` of settings does, or will `explain` a rule."""
    if sum(map(bool, (question, change, explain))) != 1:
        raise InputError(
            "ask needs a question, or a change, or a rule to explain, and only one; `simsorry ask` lists some"
        )
    if question:
        listed = catalogue(questions)
        asked = resolve(str(question), listed, catalogue() if questions else listed, rules, settings or {})
    else:
        asked = Asked(about_change(dict(change)) if change else about_rule(str(explain)), rules, settings or {})
    if asked.strategy and strategy not in ("greedy", asked.strategy):
        raise InputError(f"the question is about {asked.strategy} players, and --strategy names others; keep one")
    with Call(threads, cluster, client, device) as call:
        cast, count = (
            read_cast(
                asked.strategy or strategy, asked.question.usual_skill if skill is _USUAL_SKILL else skill, panel
            ),
            None if games is None else inputs.game_count(games),
        )
        asked, seed = replace(asked, file=questions, pace=read_pace(pace)), read_seed(seed)
        return Result(answer(call.lab(seed, count), asked, cast, count), call.device)
