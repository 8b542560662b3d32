"""The choice of the one question that will be answered for what was typed after `ask`, or else a refusal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from simsorry import inputs
from simsorry.answers.questions import FOR_ANY_GAME, Asked, Question, about_change, about_count, about_rule
from simsorry.core.layers import ALIASES
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.errors import InputError, closest_name, quoted
from simsorry.findings.lookups import Wording
from simsorry.kinds.board import SETTINGS, BoardRules, value_in_force
from simsorry.question_parsing.frames import fits
from simsorry.question_parsing.passages import Found, Unread, best_passages
from simsorry.question_parsing.reading import NotUnderstood, Reading, edition_named, names_a_token, read
from simsorry.question_parsing.terms import terms_of
from simsorry.question_parsing.yes_or_no import values_that_say_yes
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.small_game_driver.file_rules import FileRules

MOST_CHARACTERS = 500
_FILLER = {"a", "an", "the", "is", "does", "do", "what", "if", "i", "my", "it", "of", "to", "how", "there", "were", "s"}
_ASKING = {"what", "how", "is", "are", "does", "do", "can", "should", "if", "may", "must", "when", "who", "where"}
_NEGATIONS = {"no", "not", "without", "cannot", "remov"}
_ONE_PERSON = {"son", "daughter", "child", "kid", "dad", "mum", "mom", "father", "mother", "brother", "sister"}
_MOST_KEYWORDS = 4
# A change is never shown as one of these entries, whose names would not say which card and count were understood.
_MERE_EXAMPLES = ("or-forward",)
_OF_THE_FIRST_RELEASE = 42  # Keywords are tried first on this many entries, so that they keep finding the same one.


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@lru_cache(1024)
def _stems(text: str) -> frozenset[str]:
    return frozenset(re.sub(r"(?<=\w{3})(ing|ed|e?s|e)$", "", word) for word in _words(text)) - _FILLER


def _best_fits(questions: Sequence[Question], text: str) -> tuple[int, list[Question]]:
    """Gives the largest number of words that any of `questions` shares with `text`, and the questions that do so.

    A tie goes to the question that has the largest share of the words of its id in the text.
    """
    asked = _stems(text)

    def fit(question: Question) -> tuple[int, float]:
        name, own = _stems(question.id), _stems(f"{question.id} {question.question} {question.words}")
        return len(asked & own), len(asked & name) / max(len(name), 1)

    best = max(map(fit, questions))
    return best[0], [question for question in questions if fit(question) == best]


def _the_one(found: Sequence[Question], text: str) -> Question:
    if len(found) > 1:
        raise InputError(f"{quoted(text)} fits several questions; choose one of {', '.join(each.id for each in found)}")
    return found[0]


def listed_question(questions: Sequence[Question], text: str) -> Question | None:
    """Finds the one of `questions` that `text` names by its id, its exact wording or a few keywords, or gives None.

    A shipped question must contain all the keywords, but one that the user defined needs only half of them.
    """
    for question in questions:
        if inputs.key_of(text) in (inputs.key_of(question.id), inputs.key_of(question.question)):
            return question
    stems, words = _stems(text), _words(text)
    older = [question for at, question in enumerate(questions) if question.is_own or at < _OF_THE_FIRST_RELEASE]
    shared, found = _best_fits(older, text)
    if 2 * shared >= max(len(stems), 1) and any(question.is_own for question in found):
        return _the_one(found, text)
    if shared < len(stems):
        shared, found = _best_fits(questions, text)
    if not stems or shared < len(stems) or len(words) > _MOST_KEYWORDS or _ASKING.intersection(words):
        return None
    if stems & _NEGATIONS and not any(_stems(question.id) - _NEGATIONS <= stems for question in found):
        return None  # Every word of "no cards" is in "no Sorry! cards", but it asks something else.
    question = _the_one(found, text)
    if question.method == "change" and not question.is_own and fits("N pawn", terms_of(text).text):
        return None  # Both words of "two pawns" are in "the first with two pawns Home wins", which is another rule.
    return question


def _not_understood(questions: Sequence[Question], text: str, words: Sequence[str], rules: Ruleset) -> str:
    if "if" in _words(text) and _ONE_PERSON.intersection(_words(" ".join(words))):
        return (
            f"no question is like {quoted(text)}: a rule holds for every player; "
            'ask "what if we ..." for everyone, or `ask handicap` for the head start that gives one player an even game'
        )
    terms = set(terms_of(text).text.split())

    def nearness(question: Question) -> float:
        own = set(terms_of(question.question).text.split())
        spelling = max(
            SequenceMatcher(None, text.lower(), each).ratio() for each in (question.id, question.question.lower())
        )
        return len(terms & own) / max(len(terms | own), 1) + spelling

    nearest = ", ".join(f"{each.id} ({each.question})" for each in sorted(questions, key=nearness, reverse=True)[:3])
    misspelt = closest_name(text, [each.id for each in questions])
    cause = f"cannot place {', '.join(map(quoted, words[:8]))}" if words else "too little is said"
    near = f"did you mean '{misspelt}'? the nearest are {nearest}" if misspelt else f"the nearest are {nearest}"
    ways = 'For a house rule use --change pawns=3, for a rule --explain cards.7, for an event `count "bumped > 0"`'
    if isinstance(rules, FileRules):  # Nearly all of the ready-made questions are about a board.
        near = f"did you mean '{misspelt}'? if not, {FOR_ANY_GAME}" if misspelt else FOR_ANY_GAME
        change = settings_text(dict(list(rules.own_settings.items())[:1]) or {"players": rules.players})
        ways = f"For a house rule give a new value, as in --change {change}, and for an event use `count`"
    return f"no question is like {quoted(text)}: {cause}; {near}. {ways}"


def _passages_for(text: str, rules: RulesSource | None, settings: Mapping[str, Any]) -> list[Found]:
    """Searches the sheet of the rules in question. Words of a dice game mean Trouble, if no rules were named."""
    is_of_dice = bool(_stems(text) & _stems("roll die dice peg pop popped"))
    loaded = load_rules(rules or ("trouble" if is_of_dice else "classic"), **settings)
    return best_passages(text, loaded, looks_elsewhere=loaded.name == loaded.edition)


def _with_its_settings(asked: Asked, reading: Reading) -> Asked:
    given = {ALIASES.get(key, key): value for key, value in inputs.plain_keys(asked.settings).items()}
    for key, value in reading.settings.items():
        if str(given.setdefault(key, value)) != str(value):
            raise InputError(f"the question says {key}={value}, and an option says {given[key]}; keep one")
    return replace(asked, settings=given)


def _as_listed(changes: Mapping[str, Any], rules: Ruleset, shipped: Sequence[Question]) -> Question:
    """Gives the question in `shipped` that asks about exactly these changes of rules, or else makes a new one.

    It raises `InputError` if the changes would leave `rules` as they are.
    """
    [(key, value), *others] = changes.items()
    if isinstance(rules, BoardRules) and key in SETTINGS and value_in_force(rules, key) == value and not others:
        raise InputError(f"{rules.name} already has {settings_text(changes)}; `ask --explain {key}` has the other way")
    if load_rules(rules, **changes) == rules:
        raise InputError(f"{rules.name} already has {settings_text(changes)}; ask about another value")
    for question in (each for each in shipped if each.id not in _MERE_EXAMPLES):
        usual, otherwise = (question.arguments.get(key) for key in ("change", "otherwise"))
        if usual == changes or (usual and otherwise == changes and load_rules(rules, **usual) == rules):
            return question
    return about_change(dict(changes))


def _question_of(reading: Reading, text: str, rules: Ruleset, shipped: Sequence[Question]) -> Question:
    if reading.changes:
        return _as_listed(reading.changes, rules, shipped)
    if reading.event:
        vary = {"players": list(reading.sizes)} if reading.sizes else None
        return about_count(text, reading.event.where, reading.event.given, reading.event.by, vary)
    if reading.rule:
        return about_rule(reading.rule, Wording(text, values_that_say_yes(text, reading.rule)))
    return next(each for each in shipped if each.id == reading.entry)


def _rules_named(text: str, given: RulesSource | None) -> RulesSource | None:
    edition = edition_named(text)
    if edition and given and load_rules(given) != load_rules(edition):
        raise InputError(f"the question is about {edition}, and --rules gives others; keep one")
    return edition or given or ("fire-and-ice" if names_a_token(text) else None)


def resolve(
    text: str,
    questions: Sequence[Question],
    shipped: Sequence[Question],
    rules: RulesSource | None,
    settings: Mapping[str, Any],
) -> Asked:
    """Gives the question that `text` asks, with the rules and the settings to ask it under.

    `shipped` holds the ready-made questions that come with simsorry, and `questions` adds the user's own. The user's
    own are found only by id, exact wording or keywords, and never by parsing a sentence.
    """
    if question := listed_question(questions, text):
        return Asked(question, rules, settings)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the question is over the limit of {MOST_CHARACTERS} characters; shorten it")
    try:
        rules = _rules_named(text, rules)
        reading = read(text, load_rules(rules or "classic", **settings))
    except NotUnderstood as error:
        message = _not_understood(questions, text, error.words, load_rules(rules or "classic", **settings))
        raise Unread(message, _passages_for(text, rules, settings)) from None
    asked = _with_its_settings(Asked(shipped[0], rules, settings, reading.strategy), reading)
    question = _question_of(
        reading, inputs.line_of_text(text, "question"), load_rules(rules or "classic", **asked.settings), shipped
    )
    # The change was read against classic, so it is asked of classic even if the entry has an edition of its own.
    if reading.changes and question.rules and not rules:
        rules = "classic"
    return replace(asked, question=question, rules=None if question.rules == rules else rules)
