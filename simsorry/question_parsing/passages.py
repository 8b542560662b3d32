"""The search of the rule sheet for the passages that best match a question which could not be read.

Questions and passages are both put into terms, so that synonyms match, and SQLite's FTS5 ranks them.
"""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from simsorry import inputs
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Passage
from simsorry.errors import InputError
from simsorry.kinds.registry import kind_of
from simsorry.question_parsing.frames import has
from simsorry.question_parsing.terms import terms_of
from simsorry.rules.editions import edition, editions_of

_TABLE = """create virtual table sheet
using fts5(subject, other_words, text, tokenize = "porter unicode61 tokenchars '_'")"""
_WEIGHTS = (4, 2.5, 1)  # A word counts so much in a passage's subject, in its other words, and in its text.
_RUNNER_UP = 0.55  # A second passage is shown if it scores at least this share of the best.
_MOST_UNKNOWN = 0.5  # A question is about something else if this share of its words are in no passage.
# A rule sheet has no answer to a question with one of these terms.
_NOT_OF_THE_RULES = "should|best|worst|better|odds|often|effect|fair|luck|skill|edge|average|minute|smarter|worth|tips"
# These terms say nothing about a question's subject.
_EMPTY = (
    "a and anyone as at but by can could allowed for from get give have how i into let make me my not only or other "
    "relative child rule says insists someone than that_one their them they use we what when which who who_is_right "
    "with you your also even still already after each any player people game edition to so then up about has its it "
    "is happens take go put pawn why find supposed now next argument actually really ever whatif "
    "he she him his her hers our ours theirs because right else once yet off down true plain old none things thing "
    "wants where always parked standing guys new instead bit straight play"
)
# These words have the same sense in a question about the rules, though the vocabulary must keep them apart.
_ALIKE = {
    "hit": "bump",
    "sent": "bump",
    "send": "bump",
    "kick": "bump",
    "kicked": "bump",
    "eat": "bump",
    "kill": "bump",
    "trade": "swap",
    "exchange": "swap",
    "freeze": "ice",
    "freezes": "ice",
    "arrow": "slide",
    "yard": "start",
    "base": "start",
    "overtake": "jump",
    "ride": "slide",
    "in_teams": "teams",
    "wheel": "spin",
    "sharing": "same",
    "hold": "hand",
    "meaning": "mean",
    "lane": "safety",
    "column": "safety",
    "unfrozen": "unfreeze",
    "thaw": "unfreeze",
    "winner": "win",
    "flipped": "draw",
    "pull": "draw",
    "playable": "stuck",
}
# Each of these phrases has a subject that none of its words names.
_IMPLIED = {
    r"\bland\w* (\w+ )?on (some|any|another|an? opp|him|her|them|me\b|my (\w+'s|peg))": "on_another",
    r"\b(\d|two|three|four|five|six) (people|players|of us)\b": "table_size",
    r"\bset(ting)? ?(\w+ ){0,2}up\b": "setup",
    r"\b(how many|\d|three|four) (pawns|pieces|pegs|men)\b.*\b(each|per|every\w*)\b": "pawns_each",
    r"\b(outside|in front of) (of )?(\w+ )?start\b": "entry",
    r"\b(lose|skip|miss|forfeit) (\w+ )?turn\b|\bcan'?(no)?t (move|go|play|use)\b": "stuck",
    r"\b(away|spaces?|squares?|\d) from home\b|\bexact (number|count|roll)\b": "overshoot",
    r"\b(once|already|after)\b.*\b(is|it's|gets?|in) home\b": "for_good",
}
# Here "Sorry" is the game and not the card, and a card that was drawn is only the setting of the story.
_BESIDE_THE_POINT = (
    r"\b(?<=in |of )sorry\b(?! card)|(?<=\d{4} |team )sorry\b(?! card)|\bsorry (?=in|for|with|game|edition|fire)"
    r"|\b(drew|draws?|picked|pulled|flipped)(?= (an? )?(\d|sorry|ten|seven|eleven|four))|(?<=where )exactly"
)


class Found(NamedTuple):
    """A passage that matches a question, with the name of the rules whose sheet has it."""

    rules: str
    passage: Passage

    def in_words(self) -> str:
        return f"From the rule sheet of {self.rules}, under {self.passage.subject!r}: {self.passage.text}"


class Unread(InputError):
    """The refusal of a question that was not understood. `passages` may answer it all the same."""

    def __init__(self, message: str, passages: Sequence[Found] = ()) -> None:
        super().__init__(message)
        self.passages = passages
        for each in passages:
            self.add_note(each.in_words())


def _words(text: str) -> list[str]:
    """Gives the terms of a text that tell its subject, followed by its words that the vocabulary lacks."""
    terms = terms_of(re.sub(r"(?i)(?<!\ba )\b(\d+) card\b", r"a \1", text))
    # A number counts only where it names a card, as in "a 7".
    known = [term.rpartition("#")[2] for term in terms.text.split() if not (term[0] == "@" or term.isdecimal())]
    words = [_ALIKE.get(word, word) for word in (*known, *terms.unknown)]
    return [word for word in words if word not in _EMPTY.split() and re.fullmatch(r"\w+", word)]


def _columns(passage: Passage) -> tuple[str, str, str]:
    """Gives what is searched of a passage: its subject, its other words and its text."""
    subject = passage.subject if passage.subject.isdecimal() else " ".join(_words(passage.subject))
    return subject, passage.other_words, " ".join(word for word in _words(passage.text) if not word.isdecimal())


def _candidates(rules: Ruleset, words: Sequence[str], looks_elsewhere: bool) -> list[Found]:
    """Gives the passages of these rules, and those of other editions on a subject that only they have.

    Such a passage counts only if the question has a word of its heading that these rules' sheet never uses.
    """
    found = [Found(rules.name, each) for each in kind_of(rules).rule_sheet()]
    new = set(words) - {word for each in found for column in _columns(each.passage) for word in column.split()}
    new -= {"howlong", "howmany"}  # These tell what is asked about a subject, and name none.
    for other in map(edition, editions_of(rules.kind)) if looks_elsewhere and new else ():
        subjects = {each.passage.subject for each in found}
        found += [
            Found(other.name, each)
            for each in (kind_of(other).rule_sheet() if other.noun == rules.noun else ())
            if each.subject not in subjects and new.intersection(" ".join(_columns(each)[:2]).split())
        ]
    return found


def best_passages(question: str, rules: Ruleset, looks_elsewhere: bool) -> list[Found]:
    """Gives the one or two passages that match the question best, or none if nothing matches well."""
    typed = inputs.plain_typography(inputs.word_of(question))
    implied = [word for pattern, word in _IMPLIED.items() if re.search(pattern, typed)]
    words = list(dict.fromkeys([*_words(re.sub(_BESIDE_THE_POINT, "", typed)), *implied]))
    if not words or has(" ".join([terms_of(question).text, *words]), _NOT_OF_THE_RULES):
        return []
    found = _candidates(rules, words, looks_elsewhere)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(_TABLE)
        database.executemany("insert into sheet values (?, ?, ?)", [_columns(each.passage) for each in found])

        def matches(query: str) -> list[tuple[int, float]]:
            ranked = "select rowid - 1, -bm25(sheet, ?, ?, ?) as score from sheet(?) order by score desc, rowid"
            return database.execute(ranked, (*_WEIGHTS, query)).fetchall()

        any_word = " OR ".join(f'"{word}"' for word in words)
        strange = [word for word in terms_of(question).unknown if word in words and not matches(f'"{word}"')]
        on_the_subject = {row for row, _ in matches(f"{{subject other_words}}: ({any_word})")}
        # A card's own passage is so short that any word would lift it, so it counts only if the card is named.
        unnamed = {row for row, each in enumerate(found) if each.passage.subject.isdecimal()}
        unnamed -= {row for row, _ in matches(f"subject: ({any_word})")}
        ranking = [(row, score) for row, score in matches(any_word) if row in on_the_subject - unnamed]
    if len(strange) >= _MOST_UNKNOWN * len(words) and not implied:
        return []
    best = [found[row] for row, score in ranking[:2] if score >= _RUNNER_UP * ranking[0][1]]
    # Another edition's passage is a candidate only because the question names its subject, so one of those is shown.
    foreign = [found[row] for row, _ in ranking if found[row].rules != rules.name]
    return [best[0], foreign[0]] if foreign and foreign[0] not in best else best
