"""`ask`: the catalogue of questions, picking one by a few words, and answering it on the rules given."""

import inspect
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError, blaming, notices, quoted, unknown
from simsorry.rules.ruleset import Rules
from simsorry.rules.text import settings_text
from simsorry.stats.figures import Heading
from simsorry.stats.lab import Lab
from simsorry.studies.findings import Finding
from simsorry.studies.methods import METHODS, table_of
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study

USUAL_GAMES = 480_000
_FILLER = {"a", "an", "the", "is", "does", "do", "what", "if", "i", "my", "it", "of", "to", "how", "there", "were", "s"}


@dataclass(frozen=True)
class Question:
    id: str
    question: str
    method: str
    arguments: dict[str, Any]
    words: str = ""
    rules: str | None = None  # The edition that it is about, unless other rules are given.
    set: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    heading: Heading
    id: str
    question: str
    seed: int
    strategy: str
    finding: Finding


def _question(entry: object) -> Question:
    if not isinstance(entry, dict) or not {"question", "method"} <= entry.keys():
        raise InputError("an entry lacks its question or its method; give both")
    text, method = (
        inputs.line_of_text(entry["question"], "question"),
        inputs.choice(inputs.key_of(entry["method"]), "method", METHODS),
    )
    wanted = list(inspect.signature(METHODS[method]).parameters.values())[1:]
    inputs.only_keys(
        entry, "key", ["id", "question", "method", "words", "rules", "set", *(each.name for each in wanted)]
    )
    for each in wanted:
        if each.default is each.empty and each.name not in entry:
            raise InputError(f"{quoted(text)} uses the method {method} without {each.name}; add it")
    texts = {key: inputs.line_of_text(entry[key], key) for key in ("id", "words", "rules") if key in entry}
    name = texts.get("id", "-".join(re.findall(r"\w+", text)[-3:])).lower()
    arguments = {each.name: entry[each.name] for each in wanted if each.name in entry}
    changes = table_of(entry["set"], "set") if "set" in entry else {}
    return Question(name, text, method, arguments, texts.get("words", ""), texts.get("rules"), changes)


def catalogue(own_file: str | Path | None = None) -> list[Question]:
    """A user's question takes the place of a shipped one with the same id."""
    questions: dict[str, Question] = {}
    for path in [Path(__file__).with_name("questions.toml"), *([Path(own_file)] if own_file else [])]:
        with blaming(path):
            entries = inputs.only_keys(inputs.read_toml(path), "key", ["question"]).get("question")
            if not isinstance(entries, list):
                raise InputError("there are no questions; begin each with [[question]]")
            read = list(map(_question, entries))
        for name, count in Counter(question.id for question in read).items():
            if count > 1:
                notices.warning(
                    f"{path} has {count} questions with the id {name}, and the last is used; give each an id."
                )
        questions |= {question.id: question for question in read}
    return list(questions.values())


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=\w{3})(ing|ed|e?s|e)$", "", word) for word in re.findall(r"[^\W_]+", text.lower())} - _FILLER


def pick(questions: list[Question], text: str) -> Question:
    for question in questions:
        if inputs.key_of(text) in (inputs.key_of(question.id), inputs.key_of(question.question)):
            return question
    asked = _stems(text)

    def fit(question: Question) -> tuple[int, float]:
        name = _stems(question.id)
        return len(asked & _stems(f"{question.id} {question.question} {question.words}")), len(asked & name) / max(
            len(name), 1
        )

    best = max(map(fit, questions))
    found = [question for question in questions if fit(question) == best]
    if 2 * best[0] < max(len(asked), 1):
        error = unknown("question", text, [question.id for question in questions])
        raise (
            error
            if "did you mean" in str(error)
            else InputError(f"no question is like {quoted(text)}; `simsorry ask` lists them")
        )
    if len(found) > 1:
        raise InputError(f"{quoted(text)} fits several questions; choose one of {', '.join(each.id for each in found)}")
    return found[0]


def about_change(change: dict[str, Any]) -> Question:
    return Question("change", f"What does {settings_text(change)} do?", "change", {"change": change})


def answer(lab: Lab, question: Question, rules: Rules, cast: Cast, games: int | None) -> Answer:
    given, rules = rules, Rules.load(rules, **question.set)
    if any(getattr(given, key) != getattr(rules, key) for key in given._changed):
        notices.warning(f"This question is always asked with {settings_text(question.set)}.")
    study = Study.sized(lab, rules, cast, games, USUAL_GAMES)
    if not games and question.method == "change":  # A change can make games many times longer.
        changed = Rules.load(rules, **table_of(question.arguments["change"], "change"))
        study.games = min(study.games, Study.sized(lab, changed, cast, None, USUAL_GAMES).games)
    finding = METHODS[question.method](study, **question.arguments)
    return Answer(Heading([rules], finding.varied), question.id, question.question, lab.seed, cast.equal, finding)
