"""The conversion of a part of a condition to the number, truth or text that is needed. Ambiguity is refused."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, quoted, unknown
from simsorry.move_counts.terms import Term, Type, as_whole, finite, is_numeral, numeral, text_term, type_of_all

_MOST_WILDCARDS = 3
_FIXED_WORDS = ("action", "colour")
# Used as a condition on its own, each of these columns can only mean that the count is above 0.
_COUNTS_OF_PAWNS = ("bumped", "bumped_own", "reached_home", "in_start", "on_track", "in_safety", "at_home")
_NOUNS: dict[Type, str] = {
    "whole": "a number",
    "fraction": "a number",
    "flag": "a value that is true or false",
    "text": "a text",
    "list": "a list",
    "null": "null",
}


def _named(term: Term) -> str:
    if term.constant is not None:
        return quoted(term.constant) if term.type == "text" else term.constant
    if term.sql in ("true", "false"):
        return term.sql
    return term.column or _NOUNS[term.type]


def truth(term: Term) -> str:
    if term.type in ("flag", "null"):
        return term.sql
    if term.column in _COUNTS_OF_PAWNS:
        notices.warning(f"{term.column} is a number of pawns, so on its own it is taken as {term.column} > 0.")
        return f"({term.sql} > 0)"
    if term.constant is not None:
        fix = "to allow several values, list them with IN, as in card in (7, 11)"
    elif term.is_number:
        fix = f"compare it, as in {term.column or 'turn % 2'} = 1"
    else:
        fix = "compare it, as in card = '7'"
    raise InputError(f"{_named(term)} is neither true nor false; {fix}")


def list_in(term: Term) -> str:
    if term.type != "list":
        raise InputError(f"{_named(term)} is not a list; only pawns and pawns_after are")
    return term.sql


def _check_comparable(terms: Sequence[Term]) -> None:
    if any(term.type == "null" for term in terms):
        raise InputError("nothing can be compared with null; write IS NULL or IS NOT NULL")
    flags = [term for term in terms if term.type == "flag"]
    others = [term for term in terms if term.type != "flag" and term.constant not in ("0", "1")]
    if flags and others:
        raise InputError(
            f"{_named(others[0])} cannot be compared with {_named(flags[0])}; "
            "compare like with like, as in bumped > 0 or slid = true"
        )


@dataclass(frozen=True)
class Meanings:
    """The conversions that bring the parts of a typed condition to the type that an operator or function needs.

    They use the values that each text column can hold, such as the names of the cards and the colours.
    """

    words: Mapping[str, Collection[str]]  # These are the values that each column of text can hold.

    def number(self, term: Term) -> Term:
        """Gives the term as a number, or refuses it. True counts as 1 and false as 0."""
        if term.is_number:
            return term
        if term.type in ("flag", "null"):
            return as_whole(term.sql)
        if term.constant is not None and is_numeral(term.constant):
            return numeral(term.constant)
        if term.column == "card":
            return self._card_as_number()
        fix = "take one item, as in pawns[1]" if term.type == "list" else "compare text with text, by = or IN"
        if term.constant in self.words["colour"]:
            fix += "; seats count from 0"
        raise InputError(f"{_named(term)} is not a number; {fix}")

    def _card_as_number(self) -> Term:
        if named := [name for name in self.words["card"] if name and not is_numeral(name)]:
            notices.warning(f"card is taken as a number here, which leaves out {', '.join(named)}.")
        of_all = type_of_all(numeral(name) for name in self.words["card"] if is_numeral(name))
        return Term(f'TRY_CAST("card" AS {"BIGINT" if of_all == "whole" else "DOUBLE"})', of_all)

    def whole(self, term: Term, what: str) -> str:
        if (found := self.number(term)).type != "whole":
            raise InputError(f"{what} must be a whole number; use // or round to make it one")
        return found.sql

    def _values_of(self, texts: Sequence[Term]) -> list[str]:
        of_columns = (word for term in texts for column in term.sources for word in self.words[column])
        return list(dict.fromkeys([*of_columns, *(label for term in texts for label in term.labels)]))

    def _spelling(self, typed: str, texts: Sequence[Term]) -> str | None:
        """Gives the proper spelling of the word `typed`, whatever its letter case, or None if it matches nothing.

        The word is looked for among the values that the text expressions `texts` can have.
        """
        values = self._values_of(texts)
        if typed in values:
            return typed
        is_card = typed.strip() and any("card" in term.sources for term in texts)
        key = card_name(typed) if is_card else inputs.key_of(typed)
        return next((value for value in values if inputs.key_of(value) == key), None)

    def _sought(self, typed: str, texts: Sequence[Term]) -> Term:
        """Gives the term for the word `typed`, which a condition compares with the text expressions `texts`.

        A word that they can never equal is refused if it looks misspelt or their values are a fixed list. Otherwise it
        causes a warning.
        """
        if (found := self._spelling(typed, texts)) is not None:
            return text_term(found)
        values, key = list(filter(None, self._values_of(texts))), inputs.key_of(typed)
        columns = [column for term in texts for column in term.sources]
        what = columns[0] if columns else "value"
        if what == "action" and key.startswith("bump"):
            raise InputError("any action can bump, so bump is none of them; write bumped > 0")
        is_typo = not key.isdecimal() and difflib.get_close_matches(key, map(inputs.key_of, values), cutoff=0.75)
        if is_typo or all(column in _FIXED_WORDS for column in columns):
            raise unknown(what, typed, values)
        notices.warning(f"No {what} here is {quoted(typed)}; there are {', '.join(values)}.")
        return text_term(key)

    def ordered(self, terms: Sequence[Term]) -> list[str]:
        """Gives the SQL of each term as a number, so that the terms can be compared by size."""
        _check_comparable(terms)
        return [finite(self.number(term)) for term in terms]

    def compared(self, terms: Sequence[Term]) -> list[str]:
        """Gives the SQL of the terms in one type. A constant beside a text is a text, so `card = 7` means `'7'`."""
        _check_comparable(terms)
        types = {term.type for term in terms}
        if types in ({"flag"}, {"list"}):
            return [term.sql for term in terms]
        varying = [term for term in terms if term.constant is None]
        if {term.type for term in varying or terms} != {"text"}:
            return self.ordered(terms)
        if varying:
            terms = [term if term.constant is None else self._sought(term.constant, varying) for term in terms]
        is_spelt_alike = len(varying) == 1 and varying[0].column
        return [term.sql if is_spelt_alike else f"lower({term.sql})" for term in terms]

    def alternatives(self, terms: Sequence[Term]) -> list[Term]:
        """Converts the possible results of a CASE, `if` or `coalesce` to one type, and refuses those that do not mix.

        A text constant among them need not be a value that any column holds.
        """
        given = [term for term in terms if term.type != "null"]
        varying = [term for term in given if term.constant is None]
        if {term.type for term in varying} == {"text"}:
            return [
                term if term.constant is None else text_term(self._spelling(term.constant, varying) or term.constant)
                for term in terms
            ]
        if {term.type for term in given} in ({"text"}, {"flag"}, {"list"}, set()):
            return list(terms)
        for term in given:
            if term.type == "text" and term.column != "card" and not is_numeral(term.constant or ""):
                raise InputError(f"{_named(term)} is a text and another result is not; give results of one kind")
        return [self.number(term) for term in terms]

    def like(self, text: Term, pattern: Term) -> str:
        typed = pattern.constant
        if text.type != "text" or pattern.type != "text" or typed is None or typed.count("%") > _MOST_WILDCARDS:
            raise InputError(f"LIKE needs text and a pattern with up to {_MOST_WILDCARDS} of %; write it like 'look%'")
        shape = re.escape(typed).replace("%", ".*").replace("_", ".")
        values = self._values_of([text])
        if not any(re.fullmatch(shape, value, re.I) for value in values):
            notices.warning(f"Nothing here is like {quoted(typed)}; there are {', '.join(filter(None, values))}.")
        return f"({text.sql} ILIKE {pattern.sql})"
