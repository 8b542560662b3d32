"""The translation of a typed question into *terms*: standard words, each of which stands for all of its synonyms."""

import itertools
import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from simsorry import inputs
from simsorry.question_parsing.rewrites import JOINS, QUANTITIES, SPELLINGS, rewritten


@dataclass(frozen=True)
class Terms:
    """A question rewritten in terms (standard words that stand for their synonyms), with any words that are unknown."""

    text: str  # This holds the terms, separated by spaces.
    typed: dict[str, str]  # For each term, these are the words that first gave it.
    unknown: tuple[str, ...]

    def as_typed(self, term: str) -> str:
        return self.typed.get(term) or term.rpartition("#")[2]


def _inflected(word: str) -> list[str]:
    if not word.endswith("*"):
        return [word]
    stem = word[:-1]
    short = stem.removesuffix("e")
    doubled = [stem + stem[-1] + ending for ending in ("ed", "ing")]
    return [stem, f"{stem}s", f"{stem}es", f"{short}ed", f"{short}ing", *doubled]


def _choices(slot: str) -> list[str]:
    forms = [form for word in slot.strip("()").split("/") for form in _inflected(word)]
    return [*forms, ""] if slot.startswith("(") else forms


@cache
def phrases() -> dict[tuple[str, ...], str | None]:
    """Maps each phrase in `vocabulary.toml`, as a tuple of words, to its standard word, or to None if it is ignored.

    A phrase that is listed in full overrides the same phrase when it arises as an inflection of a word marked `*`.
    """
    data = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
    lists = [*((None, text) for text in data["ignored"].values()), *data["terms"].items()]
    listed = [(term, phrase) for term, text in lists for phrase in text.split(",")]
    return {
        tuple(filter(None, words)): term
        for term, phrase in sorted(listed, key=lambda pair: "*" not in pair[1])
        for words in itertools.product(*map(_choices, phrase.split()))
    }


def _words(question: str) -> list[str]:
    text = rewritten(rewritten(inputs.plain_typography(inputs.word_of(question)), SPELLINGS), QUANTITIES)
    # A sign, a decimal point or a symbol stays in its word, which is then unknown: "-1" must not pass for 1.
    return re.findall(
        r"(?:(?<![\w-])-(?=\d))?\d+(?:[./:-]\d+)+|(?<![\w-])-\d+|\w+|[^\s\w.,;:!?\"()\-\u2013\u2014]", text
    )


def _card_at(words: list[str], at: int, cards: tuple[str, ...]) -> tuple[str, int] | None:
    """Finds a card whose name begins at `words[at]`, and gives it with the index of the word after it.

    A name that has a meaning of its own, such as "jump", stands for its card only before the word "card".
    """
    for card in sorted(cards, key=len, reverse=True):
        name, end = card.split("_"), at + card.count("_") + 1
        if words[at:end] in (name, [*name[:-1], f"{name[-1]}s"]):
            has_noun = words[end : end + 1] in (["card"], ["cards"])
            if has_noun or tuple(words[at:end]) not in phrases():
                return card, end + has_noun
    return None


@lru_cache(256)
def terms_of(question: str, own_cards: tuple[str, ...] = ()) -> Terms:
    """Puts a question into terms. `own_cards` are the plain names of the cards that the vocabulary does not know."""
    known, words = phrases(), _words(question)
    found, unknown = list[str](), list[str]()
    typed = dict[str, str]()
    at = 0
    while at < len(words):
        if named := _card_at(words, at, own_cards):
            article = found.pop() if found[-1:] == ["a"] else ""
            found.append(f"{article}#{named[0]}")
            typed[found[-1]], at = " ".join(words[at : named[1]]), named[1]
            continue
        end = next((end for end in range(min(at + 8, len(words)), at, -1) if tuple(words[at:end]) in known), 0)
        if not end:
            is_number = re.fullmatch(r"(0|[1-9][0-9]{0,6})(s|th)?", words[at])
            (found if is_number else unknown).append(words[at])
        elif term := known[tuple(words[at:end])]:
            found.append(term)
            typed.setdefault(term, " ".join(words[at:end]))
        at = end or at + 1
    return Terms(rewritten(" ".join(found), JOINS), typed, tuple(dict.fromkeys(unknown)))
