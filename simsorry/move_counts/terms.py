"""The parts of a condition as SQL with a type, and the arithmetic on them.

DuckDB would quietly convert between types, and its `//` and `%` round towards zero. Here every number is either a
BIGINT or a DOUBLE, and every conversion is written out, so that nothing is left for DuckDB to choose.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Type = Literal["whole", "fraction", "flag", "text", "list", "null"]

_MOST_SCALING = 10**9
_GROUP_DECIMALS = 9


@dataclass(frozen=True)
class Term:
    """A part of a condition, as SQL with its type."""

    sql: str
    type: Type
    column: str | None = None  # This is set if the term is a column and nothing more.
    constant: str | None = None  # This is set if the term is a number or a text that was typed.
    sources: tuple[str, ...] = ()  # These are the columns from which a text may take its value.
    labels: tuple[str, ...] = ()  # These are the typed constants from which a text may take its value.

    @property
    def is_number(self) -> bool:
        return self.type in ("whole", "fraction")


def text_term(words: str) -> Term:
    return Term("'" + words.replace("'", "''") + "'", "text", constant=words, labels=(words,))


def is_numeral(text: str) -> bool:
    is_spelt_so = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text, re.ASCII | re.I)
    return bool(is_spelt_so) and math.isfinite(float(text))


def numeral(text: str) -> Term:
    if text.lstrip("+-").isdecimal() and abs(int(text)) < 2**63:
        return Term(f"({int(text)})", "whole", constant=str(int(text)))
    return Term(f"({float(text):.17e})", "fraction", constant=repr(float(text)).removesuffix(".0"))


def type_of_all(numbers: Iterable[Term]) -> Type:
    return "fraction" if any(each.type == "fraction" for each in numbers) else "whole"


def finite(term: Term) -> str:
    """Gives a term's SQL with a check that stops the query on overflow, since DuckDB ranks NaN above all numbers."""
    if term.type != "fraction" or term.column or term.constant is not None:
        return term.sql
    return f"(CASE WHEN NOT isfinite({term.sql}) THEN error('a number in it is too large') ELSE {term.sql} END)"


def as_whole(sql: str) -> Term:
    return Term(f"CAST({sql} AS BIGINT)", "whole")


def as_group(term: Term) -> str:
    """Gives a term's SQL for `--by`. Computed fractions are rounded, or their last digits would split a group."""
    if term.type != "fraction" or term.column:
        return term.sql
    rounded = f"round({term.sql}, {_GROUP_DECIMALS}) + 0e0"  # Adding zero turns -0.0 into 0.0.
    return f"(CASE WHEN abs({term.sql}) < 1e6 THEN {rounded} ELSE {finite(term)} END)"


def _divisor(term: Term) -> str:
    """Gives a term's SQL for use as a divisor. Zero becomes null, so that a division by zero gives null."""
    if term.constant is not None and float(term.constant):
        return term.sql
    return f"(CASE WHEN {term.sql} <> 0 THEN {term.sql} END)"


def _divided_whole(sign: str, top: Term, bottom: Term) -> Term:
    divisor = _divisor(bottom)
    remainder = f"(({as_whole(top.sql).sql} % {divisor} + {bottom.sql}) % {divisor})"
    return Term(remainder if sign == "%" else f"(({top.sql} - {remainder}) // {divisor})", "whole")


def _divided_fraction(sign: str, top: Term, bottom: Term) -> Term:
    dividend, divisor, scale = f"CAST({top.sql} AS DOUBLE)", _divisor(bottom), 1
    if bottom.constant is not None and 1 < (typed := Fraction(bottom.constant)).denominator <= _MOST_SCALING:
        # The double nearest to 0.1 is a little more than a tenth, so 4 // 0.1 is worked out as 40 // 1.
        scale = typed.denominator
        dividend, divisor = f"({dividend} * {scale})", f"({typed.numerator})"
    remainder = f"fmod({dividend}, {divisor})"  # Unlike DuckDB's %, its fmod has the sign of the divisor.
    if sign == "%":
        return Term(f"({remainder} / {scale})", "fraction")
    return as_whole(f"({dividend} - {remainder}) / {divisor}")


def calculated(sign: str, numbers: Sequence[Term]) -> Term:
    """Gives the term for an arithmetic sign on one number or two. `//` rounds down, and `%` gives the remainder."""
    of_all = type_of_all(numbers)
    if len(numbers) == 1:
        return calculated(sign, [numeral("0"), *numbers])
    left, right = numbers
    if sign == "/":
        return Term(f"({left.sql} / {_divisor(right)})", "fraction")
    if sign in ("//", "%"):
        return _divided_whole(sign, left, right) if of_all == "whole" else _divided_fraction(sign, left, right)
    # Columns and small constants have 32 bits, which a product soon outgrows. All computed whole numbers have 64.
    is_narrow = of_all == "whole" and (left.column or left.constant is not None)
    return Term(f"({as_whole(left.sql).sql if is_narrow else left.sql} {sign} {right.sql})", of_all)
