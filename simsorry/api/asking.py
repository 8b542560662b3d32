"""The public call `ask`, which answers a question about the rules."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.answers.questions import Answer, Asked, about_change, about_rule, answer, catalogue
from simsorry.api.call import Call
from simsorry.api.cast import Members, Pair, read_cast
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.api.results import Result
from simsorry.api.simulating import Count, Settings
from simsorry.errors import InputError
from simsorry.files import make_folder, user_path
from simsorry.findings.even_seats import EvenSeats
from simsorry.question_parsing.resolving import resolve
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.request import read_seed
from simsorry.runs.workspace import write_product
from simsorry.strategies.specs import Spec
from simsorry.studies.metrics import USUAL_PANEL, USUAL_SKILL


class _Unsaid(tuple[str, ...]):
    """A tuple that marks the default of `ask`'s argument `skill`, to tell it from the same pair given on purpose.

    `skill` is a stronger and a weaker strategy. A question about handicaps has another default pair, which it uses only
    if the caller named none.
    """


_USUAL_SKILL = _Unsaid(USUAL_SKILL)
_OF_ONE_TABLE = ("players", "player_count", "seats")


def _file_for_rules(out: str | Path, asked: Asked) -> Path:
    """Checks the argument `out` before any game is played, and gives its path."""
    if asked.question.method != "even_seats":
        raise InputError("only the question even-seats writes a file; drop --out")
    if (path := user_path(out)).suffix.lower() != ".toml" or path.is_dir():
        raise InputError(f"{path} cannot hold rules; end --out in .toml")
    make_folder(path.parent)
    return path


def _write_even_rules(path: Path, asked: Asked, found: Answer) -> None:
    """Writes the rules with a section for the size of table that was evened. They stay playable at the other sizes."""
    assert isinstance(found.finding, EvenSeats)
    settings = {key: value for key, value in inputs.plain_keys(asked.settings).items() if key not in _OF_ONE_TABLE}
    rules = load_rules(asked.rules or "classic", **settings)
    write_product(path, load_rules(rules, for_players={str(found.finding.players): found.finding.changes}).to_toml())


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
    pace: PaceSource = None,
    seed: int = 0,
    out: str | Path | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Answers a question about the rules by playing games, such as `ask("does it help to go first?")`.

    Give exactly one of these three:
        question: A question in plain words, or the name of one. The command `simsorry ask` lists those that it knows.
        change: Settings whose effect on the game is to be measured, such as `{"pawns": 3}`.
        explain: A setting, a card or a rule to look up, such as "slide_riders" or "cards.7".

    The other arguments are optional:
        rules, settings: The rules that the question is about, as in `simulate`. By default they are classic, or the
            edition that the question names.
        strategy: The strategy that plays every seat.
        skill: Two strategies, the stronger first, by whose gap skill is measured.
        panel: The strategies with which the answer is measured again, to see whether it holds for all of them. False
            leaves that out.
        questions: A TOML file with questions of your own.
        games: The games to play for each figure. The default depends on the question and on the length of a game.
        out: With the question "even-seats", the .toml file to which the rules with the fairest start are written.
        pace, seed, threads, cluster, client, device: As in `simulate`.
    """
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
        pair = asked.question.usual_skill if skill is _USUAL_SKILL else skill
        cast = read_cast(asked.strategy or strategy, pair, panel)
        count = None if games is None else inputs.game_count(games)
        played = [load_rules(asked.rules or asked.question.rules or "classic", **asked.settings)] if pace else []
        asked, seed = replace(asked, file=questions, pace=pace_for(pace, played, cast.equal)), read_seed(seed)
        path = _file_for_rules(out, asked) if out else None
        found = answer(call.lab(seed, count), asked, cast, count)
        if path:
            _write_even_rules(path, asked, found)
        return Result(replace(found, out=str(path) if path else None), call.device)
