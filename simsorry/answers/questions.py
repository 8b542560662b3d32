"""The work of `ask`: reading the catalogue of questions, and answering one of them under the rules that were given."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.answers.panel import Panel, panel_on
from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.setting_text import settings_text
from simsorry.core.vocabulary import Vocabulary
from simsorry.errors import InputError, blaming, quoted
from simsorry.experiments.lab import Lab
from simsorry.experiments.saved_runs import DEFAULT_GAMES
from simsorry.findings.base import METHODS, Finding, section_of
from simsorry.findings.lookups import Explained, Wording, explain
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.board import BoardRules
from simsorry.rules.loading import load_rules, refuse_code
from simsorry.rules.options import assignments, command_line, grid_options, options, rules_options
from simsorry.rules.public import RulesSource
from simsorry.runs.request import grid_of
from simsorry.stats.figures import Heading
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Rehearsal
from simsorry.studies.measuring import check_gpu_can_seat
from simsorry.studies.metrics import FAMILY_SKILL, USUAL_PANEL, USUAL_SKILL, Cast
from simsorry.studies.study import THINNING, Study

USUAL_GAMES = 480_000
LOOKUP_GAMES = 60_000  # A rule is explained on fewer games, because whoever asks is in the middle of a game.
FOR_ANY_GAME = "ask luck, first or players"  # This advice names questions that need no board.

# For each value of an entry's key `needs`, this gives its name in a warning and the test of whether the rules have it.
_NEEDS: dict[str, tuple[str, Callable[[BoardRules], bool]]] = {
    "sorry": ("Sorry! card", lambda rules: any(card.sorry for card in rules.deck)),
    "back": ("move backward", lambda rules: any(card.back for card in rules.deck)),
    "swap": ("swap", lambda rules: any(card.swap for card in rules.deck)),
    "split": ("split", lambda rules: any(card.split for card in rules.deck)),
    "slides": ("slides", lambda rules: bool(rules.board.slides)),
    "deck": ("deck of cards", lambda rules: rules.noun == "card"),
}


@dataclass(frozen=True)
class Question:
    """A question that can be answered, with the way to measure its answer."""

    id: str
    question: str
    method: str  # This names the function of `simsorry.findings` that measures the answer.
    arguments: dict[str, Any]  # The method is given these, after the study.
    words: str = ""  # A user can pick the question by these words too, beside those of its text and its id.
    rules: str | None = None  # The question is about this edition, unless other rules are given.
    set: dict[str, Any] = field(default_factory=dict)  # The question is always asked with these settings.
    needs: str | None = None  # The question arises only under rules that have this, which is a key of `_NEEDS`.
    is_own: bool = False  # The question comes from the user's own file.
    is_listed: bool = True  # It is false for a question that is in no catalogue, such as that of --change.
    template: str = ""  # The text of a shipped question is filled in from this, for the game that it is asked of.

    @property
    def usual_skill(self) -> tuple[str, str]:
        """Gives the stronger and the weaker strategy that play this question when --skill is not given."""
        return FAMILY_SKILL if self.method == "handicap" else USUAL_SKILL


@dataclass(frozen=True)
class Asked:
    """A question with the rules and options as the user gave them, so that the command can be written out again."""

    question: Question
    rules: RulesSource | None
    settings: Mapping[str, Any]
    strategy: str | None = None  # It is None unless the words of the question name a strategy.
    file: str | Path | None = None  # This is the user's own file of questions, if one was given.
    pace: Pace = USUAL_PACE


@dataclass(frozen=True)
class Answer:
    """The result of `ask`: a finding with its panel, and what is needed to show and to repeat it."""

    heading: Heading
    id: str
    question: str
    seed: int
    strategy: str
    understood: str  # This command asks the same again, without relying on plain words.
    panel: Panel
    lacks_panel: bool  # Games were played, but this kind of game has no panel.
    lacks_fit: bool  # Under some of the rules, games were too long for a short fit to be made.
    out: str | None = None  # The rules that the answer arrived at were written to this file.

    @property
    def finding(self) -> Finding:
        return self.panel.main


def _question(entry: object) -> Question:
    """Reads one entry of a file of questions. Without an id of its own, its last three words make one."""
    if not isinstance(entry, dict) or not {"question", "method"} <= entry.keys():
        raise InputError("an entry lacks its question or its method; give both")
    text = inputs.line_of_text(entry["question"], "question")
    method = inputs.choice(inputs.key_of(entry["method"]), "method", sorted(METHODS))
    wanted = list(inspect.signature(METHODS[method]).parameters.values())[1:]
    inputs.only_keys(
        entry, "key", ["id", "question", "method", "words", "rules", "set", "needs", *(each.name for each in wanted)]
    )
    for each in wanted:
        if each.default is each.empty and each.name not in entry:
            raise InputError(f"{quoted(text)} uses the method {method} without {each.name}; add it")
    texts = {key: inputs.line_of_text(entry[key], key) for key in ("id", "words", "rules") if key in entry}
    name = texts.get("id", "-".join(re.findall(r"\w+", text)[-3:])).lower()
    arguments = {each.name: entry[each.name] for each in wanted if each.name in entry}
    changes = section_of(entry["set"], "set") if "set" in entry else {}
    needs = inputs.choice(entry["needs"], "needs", _NEEDS) if "needs" in entry else None
    return Question(
        name,
        text,
        method,
        arguments,
        texts.get("words", ""),
        refuse_code(texts.get("rules", "")) or None,
        changes,
        needs,
    )


def _shipped(question: Question) -> Question:
    """Gives a built-in question with placeholders such as {card} filled in with the words of the classic game.

    The text with its placeholders is kept as the question's `template`.
    """
    return replace(question, question=Vocabulary().fill(question.question), template=question.question)


def catalogue(own_file: str | Path | None = None) -> list[Question]:
    """Gives the shipped questions and then the user's own, which replace any shipped one with the same id."""
    questions: dict[str, Question] = {}
    files = [(Path(__file__).with_name("questions.toml"), False)]
    if own_file:
        files.append((Path(own_file), True))
    for path, is_own in files:
        with blaming(path):
            entries = inputs.only_keys(inputs.read_toml(path), "key", ["question"]).get("question")
            if not isinstance(entries, list):
                raise InputError("there are no questions; begin each with [[question]]")
            read = [replace(each, is_own=True) if is_own else _shipped(each) for each in map(_question, entries)]
        for name, count in Counter(question.id for question in read).items():
            if count > 1:
                notices.warning(
                    f"{path} has {count} questions with the id {name}, and the last is used; give each an id."
                )
        questions |= {question.id: question for question in read}
    return list(questions.values())


def about_change(change: dict[str, Any]) -> Question:
    """Makes the question of what a change of settings does."""
    return Question("change", f"What does {settings_text(change)} do?", "change", {"change": change}, is_listed=False)


def about_count(text: str, where: str, given: str | None, by: str | None, vary: dict[str, Any] | None) -> Question:
    """Makes a question with this text that is answered by a count."""
    return Question("count", text, "count", {"where": where, "given": given, "by": by, "vary": vary}, is_listed=False)


def about_rule(topic: str, wording: Wording | None = None) -> Question:
    """Makes the question for `ask --explain`, which asks what the rules say on `topic`.

    Its text is left empty, because the ruling that is looked up has the wording of the question. `wording` is the
    user's own, if the question was typed in plain words.
    """
    return Question("rule", "", "explain", {"topic": topic, "wording": wording}, is_listed=False)


def _panel_options(cast: Cast) -> list[str]:
    if cast.panel == Cast().panel:
        return []
    return options(panel=",".join(cast.panel)) if cast.panel else ["--no-panel"]


def explicit_command(asked: Asked, cast: Cast, games: int | None, seed: int) -> str:
    """Writes the command that asks the same question again, with only the options that are not the usual ones."""
    question, given, usual = asked.question, asked.question.arguments, Cast()
    rules = rules_options(asked.rules, asked.settings, question.rules or "classic")
    more = options(strategy=cast.equal != usual.equal and cast.equal, games=games, seed=seed or None)
    pace = asked.pace.as_typed
    if question.method == "count":
        words = ["count", given["where"], *options(given=given.get("given"), by=given.get("by"))]
        words += grid_options(grid_of(given.get("vary") or {}))
        rules = rules_options(asked.rules or question.rules, {**asked.settings, **question.set})
        return command_line([*words, *rules, *more, *options(pace=pace)])
    if question.is_listed:
        words = [question.id, *options(questions=question.is_own and asked.file)]
    else:
        words = options(change=assignments(given.get("change", {})), explain=given.get("topic"))
    skill = f"{cast.strong},{cast.weak}"
    more += options(skill=(cast.strong, cast.weak) != question.usual_skill and skill, pace=pace)
    return command_line(["ask", *words, *rules, *more, *_panel_options(cast)])


def _study_for(lab: Lab, asked: Asked, cast: Cast, games: int | None) -> Study:
    """Loads the rules for a question, warns if it suits them badly, and decides how many games are played."""
    question = asked.question
    source = asked.rules or question.rules or "classic"
    given = load_rules(source, **asked.settings)
    if question.method == "handicap" and not (given.players_chosen or given.teams):
        given = load_rules(given, players=2)
    if question.method == "assumptions" and question.rules and not question.is_own and given.edition != question.rules:
        notices.warning(f"These are the assumed facts of {question.rules}, and they are tried on {given.name}.")
    rules = load_rules(given, **question.set)
    if any(getattr(given, key) != getattr(rules, key) for key in given.changed_keys):
        notices.warning(f"This question is always asked with {settings_text(question.set)}.")
    if question.needs and isinstance(rules, BoardRules) and not _NEEDS[question.needs][1](rules):
        notices.warning(f"These rules have no {_NEEDS[question.needs][0]}, so this question does not arise in them.")
    for member in cast.panel_for([rules]):  # A misspelt member is refused before any game is played.
        load_strategy(member, rules, Rehearsal())
    check_gpu_can_seat(lab.workers.device, cast, rules)
    if question.method == "count":
        as_typed = (source, {**asked.settings, **question.set})
        return Study(lab, rules, games or DEFAULT_GAMES, cast, asked.pace, as_typed, 1 if games else THINNING)
    usual = LOOKUP_GAMES if question.method == "explain" else USUAL_GAMES
    study = Study.sized(lab, rules, cast, games, usual, asked.pace)
    if not games and question.method == "change":  # A change can make games many times longer.
        changed = load_rules(rules, **section_of(question.arguments["change"], "change"))
        study.games = min(study.games, Study.sized(lab, changed, cast, None, usual, asked.pace).games)
    return study


def answer(lab: Lab, asked: Asked, cast: Cast, games: int | None) -> Answer:
    """Measures the finding that answers a question, with the strategies in `cast` and then with each panel member."""
    question = asked.question
    if question.method in ("explain", "even_seats") and not games:
        lab = replace(lab, fitter=replace(lab.fitter, effort="short"))
    study = _study_for(lab, asked, cast, games)
    method: Callable[..., Finding] = (METHODS | {"explain": explain})[question.method]
    measure = partial(method, **question.arguments)
    finding = measure(study)
    if cast.panel not in (USUAL_PANEL, ()) and not finding.panel_role:
        notices.warning("This question names its own players, so --panel is not used.")
    text = finding.question if isinstance(finding, Explained) else question.question
    if question.template:
        text = study.kind.vocabulary.fill(question.template)
    return Answer(
        Heading([study.rules], finding.varied),
        question.id,
        text,
        lab.seed,
        cast.equal,
        explicit_command(asked, cast, games, lab.seed),
        panel_on(study, finding, finding.measure_for_a_member(measure)),
        lacks_panel=bool(finding.games) and not study.kind.has(Ability.WEIGHTS),
        lacks_fit=bool(lab.fitter.too_costly),
    )
