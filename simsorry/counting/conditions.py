"""A condition as typed becomes SQL that is safe to run.

Conditions arrive in files that people share, and DuckDB's own limits bound neither time nor memory. So what was typed
is never run. New SQL is written from its tree, of listed nodes and functions only, none of which makes a value
larger than those that it is given.
"""

import difflib
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from simsorry import inputs
from simsorry.counting.database import Node, UnknownWord, parsed
from simsorry.errors import InputError, blaming, notices, quoted, unknown
from simsorry.games.columns import COLUMNS
from simsorry.rules.cards import card_name

Type = Literal["number", "flag", "text", "list", "null"]

_MOST_SQL = 10_000  # Characters. What DuckDB would copy is written out twice, so this bounds its work.
_MOST_WILDCARDS = 3
_TYPES: dict[str, Type] = {"bool": "flag", "text": "text", "list": "list"}
_SIGNS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_DISTINCT_FROM": "IS DISTINCT FROM",
    "COMPARE_NOT_DISTINCT_FROM": "IS NOT DISTINCT FROM",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
}
_ORDERING = ("<", ">", "<=", ">=")
_OF_NUMBERS = ("abs", "ceil", "floor", "round", "sign", "least", "greatest")
_OF_A_LIST = ("len", "list_min", "list_max", "list_sum")
FUNCTIONS = (*_OF_NUMBERS, *_OF_A_LIST, "list_contains", "coalesce", "if")
_CASTS = {"int": "BIGINT", "integer": "BIGINT", "bigint": "BIGINT", "double": "DOUBLE", "float": "DOUBLE"}
_FIXED_WORDS = ("action", "colour")


@dataclass(frozen=True)
class Expression:
    text: str
    sql: str
    columns: frozenset[str]

    @property
    def is_of_the_game(self) -> bool:
        """It says nothing of single moves."""
        return bool(self.columns) and all(COLUMNS[name].is_of_game for name in self.columns)


@dataclass(frozen=True)
class _Term:
    sql: str
    type: Type
    column: str | None = None
    constant: str | None = None


def _text(words: str) -> _Term:
    return _Term("'" + words.replace("'", "''") + "'", "text", constant=words)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text, re.ASCII | re.I)) and math.isfinite(
        float(text)
    )


def _numeral(text: str) -> _Term:
    value = float(text)
    is_whole = value.is_integer() and abs(value) < 1e15
    return _Term(f"({int(value)})" if is_whole else f"({value:.17e})", "number", constant=f"{value:.15g}")


def _refusal(what: str) -> InputError:
    return InputError(f"{what} cannot be used; use columns, comparisons, arithmetic and {', '.join(FUNCTIONS)}")


@dataclass
class _Writer:
    words: Mapping[str, Collection[str]]  # What each column of text can hold.
    columns: set[str] = field(default_factory=set)

    def term(self, node: Node) -> _Term:
        writers: dict[str, Callable[[Node], _Term]] = {
            "COLUMN_REF": self._column,
            "CONSTANT": self._constant,
            "CONJUNCTION": self._conjunction,
            "COMPARISON": self._comparison,
            "BETWEEN": self._between,
            "OPERATOR": self._operator,
            "FUNCTION": self._function,
            "CASE": self._case,
            "CAST": self._cast,
        }
        if node["class"] not in writers:
            raise _refusal(f"a {node['class'].lower().replace('_', ' ')}")
        found = writers[node["class"]](node)
        if len(found.sql) > _MOST_SQL:
            raise InputError("it is too involved; simplify it")
        return found

    def unknown_name(self, name: str) -> InputError:
        if any(name.lower() in known for known in self.words.values()):
            return InputError(f"{quoted(name)} is no column; put text in single quotes, as in card = 'sorry'")
        return unknown("column", name, COLUMNS, "`simsorry count` lists them")

    def _column(self, node: Node) -> _Term:
        name = ".".join(node["column_names"]).lower()
        if name not in COLUMNS:
            raise self.unknown_name(name)
        self.columns.add(name)
        return _Term(f'"{name}"', _TYPES.get(COLUMNS[name].type, "number"), column=name)

    def _constant(self, node: Node) -> _Term:
        kind, text = node["literal"]["kind"], node["literal"]["text"]
        if kind == "STRING":
            return _text(inputs.printable(text))
        if kind == "BOOLEAN":
            return _Term("true" if text == "true" else "false", "flag")
        if kind == "NULL_LITERAL":
            return _Term("NULL", "null")
        if kind in ("INTEGER", "NUMERIC") and _is_number(text.replace("_", "")):
            return _numeral(text.replace("_", ""))
        raise _refusal(quoted(text))

    def number(self, term: _Term) -> str:
        if term.type == "text" and term.constant is not None and _is_number(term.constant):
            return _numeral(term.constant).sql
        if term.column == "card":
            if named := [name for name in self.words["card"] if name and not _is_number(name)]:
                notices.warning(f"card is taken as a number here, which leaves out {', '.join(named)}.")
            return 'TRY_CAST("card" AS INTEGER)'
        if term.type in ("text", "list"):
            what = term.column or (term.type if term.constant is None else quoted(term.constant))
            fix = "take one item, as in pawns[1]" if term.type == "list" else "compare text with text, by = or IN"
            raise InputError(
                f"{what} is not a number; {fix}" + "; seats count from 0" * (term.constant in self.words["colour"])
            )
        return term.sql if term.type == "number" else f"CAST({term.sql} AS INTEGER)"

    def flag(self, term: _Term) -> str:
        if term.type in ("text", "list"):
            raise InputError(f"{term.column or term.type} is neither true nor false; compare it, as in card = '7'")
        return f"({term.sql} <> 0)" if term.type == "number" else term.sql

    def _word_for(self, column: str, typed: str) -> str:
        """The value as the column spells it."""
        known = {inputs.key_of(word): word for word in self.words[column]}
        word = card_name(typed) if column == "card" and typed.strip() else inputs.key_of(typed)
        if word in known:
            return known[word]
        is_typo = not word.isdecimal() and difflib.get_close_matches(word, known, cutoff=0.75)
        if column in _FIXED_WORDS or is_typo:
            raise unknown(column, typed, filter(None, self.words[column]))
        notices.warning(f"No {column} here is {quoted(typed)}; there are {', '.join(filter(None, known.values()))}.")
        return word

    def _alike(self, terms: Sequence[_Term]) -> tuple[list[str], Type]:
        """As values of one type. A constant beside a column of text is text, so `card = 7` is `card = '7'`."""
        types, column = {term.type for term in terms} - {"null"}, None
        if texts := [term.column for term in terms if term.type == "text" and term.column]:
            column = texts[0]
        if column and all(term.type in ("text", "null") or term.constant is not None for term in terms):
            spelt = [term if term.constant is None else _text(self._word_for(column, term.constant)) for term in terms]
            return [term.sql for term in spelt], "text"
        if types in ({"text"}, {"flag"}, {"list"}):
            return [term.sql for term in terms], types.pop()
        return [self.number(term) for term in terms], "number"

    def _conjunction(self, node: Node) -> _Term:
        joint = {"CONJUNCTION_AND": " AND ", "CONJUNCTION_OR": " OR "}[node["type"]]
        return _Term(f"({joint.join(self.flag(self.term(child)) for child in node['children'])})", "flag")

    def _comparison(self, node: Node) -> _Term:
        sign, terms = _SIGNS[node["type"]], [self.term(node["left"]), self.term(node["right"])]
        if sign in ("=", "<>") and "null" in (term.type for term in terms):
            raise InputError("nothing equals null; write IS NULL or IS NOT NULL")
        if {node[side]["class"] for side in ("left", "right")} & {"COMPARISON"} and sign in _ORDERING:
            raise InputError("comparisons cannot be chained; join them with AND, or use BETWEEN")
        left, right = map(self.number, terms) if sign in _ORDERING else self._alike(terms)[0]
        return _Term(f"({left} {sign} {right})", "flag")

    def _between(self, node: Node) -> _Term:
        value, low, high = (self.number(self.term(node[part])) for part in ("input", "lower", "upper"))
        return _Term(f"({value} >= {low} AND {value} <= {high})", "flag")

    def _among(self, terms: Sequence[_Term]) -> _Term:
        first, *others = self._alike(terms)[0]
        return _Term(f"({' OR '.join(f'{first} = {other}' for other in others) or 'false'})", "flag")

    def _list(self, term: _Term) -> str:
        if term.type != "list":
            raise InputError(f"{term.column or 'a ' + term.type} is not a list; only pawns and pawns_after are")
        return term.sql

    def _operator(self, node: Node) -> _Term:
        kind, terms = node["type"], [self.term(child) for child in node["children"]]
        if kind == "OPERATOR_NOT":
            return _Term(f"(NOT {self.flag(terms[0])})", "flag")
        if kind in ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"):
            return _Term(f"({terms[0].sql} IS {'NOT ' * ('NOT' in kind)}NULL)", "flag")
        if kind in ("COMPARE_IN", "COMPARE_NOT_IN"):
            return _Term(f"({'NOT ' * ('NOT' in kind)}{self._among(terms).sql})", "flag")
        if kind == "OPERATOR_COALESCE":
            values, of_all = self._alike(terms)
            return _Term(f"coalesce({', '.join(values)})", of_all)
        if kind in ("ARRAY_EXTRACT", "ARRAY_SLICE") and len(terms) == 2 + (kind == "ARRAY_SLICE"):
            if terms[1].constant == "0":
                raise InputError("lists count from 1; write pawns[1] for the first")
            ends = ":".join(f"CAST({self.number(end)} AS BIGINT)" for end in terms[1:])
            return _Term(f"({self._list(terms[0])}[{ends}])", "list" if kind == "ARRAY_SLICE" else "number")
        raise _refusal(kind.lower().replace("_", " "))

    def _chosen(self, tests: Sequence[_Term], results: Sequence[_Term]) -> _Term:
        values, of_all = self._alike(results)
        whens = " ".join(f"WHEN {self.flag(test)} THEN {value}" for test, value in zip(tests, values, strict=False))
        return _Term(f"(CASE {whens} ELSE {values[-1]} END)", of_all)

    def _case(self, node: Node) -> _Term:
        tests, results = (
            [self.term(each[part]) for each in node["case_checks"]] for part in ("when_expr", "then_expr")
        )
        return self._chosen(tests, [*results, self.term(node["else_expr"])])

    def _cast(self, node: Node) -> _Term:
        name, term = node["type_expr"].get("type_name", "").lower(), self.term(node["child"])
        if name in ("bool", "boolean"):
            return _Term(self.flag(term), "flag")
        if name not in _CASTS:
            raise _refusal(f"the type {quoted(name)}")
        return _Term(f"CAST({self.number(term)} AS {_CASTS[name]})", "number")

    def _arithmetic(self, sign: str, terms: Sequence[_Term]) -> _Term:
        *left, right = map(self.number, terms)
        if sign in ("/", "//", "%"):  # Otherwise 0 / 0 would be greater than every number.
            right = f"(CASE WHEN {right} <> 0 THEN {right} END)"
        return _Term(f"({''.join(left)} {sign} {right})", "number")

    def _like(self, name: str, terms: Sequence[_Term]) -> _Term:
        text, pattern = terms
        if text.type != "text" or pattern.type != "text" or (pattern.constant or "%" * 9).count("%") > _MOST_WILDCARDS:
            raise InputError(f"LIKE needs text and a pattern with up to {_MOST_WILDCARDS} of %; write it like 'look%'")
        return _Term(f"({text.sql} {'NOT ' * (name == '!~~')}LIKE {pattern.sql})", "flag")

    def _function(self, node: Node) -> _Term:
        name, nodes = node["function_name"].lower(), [each["expression"] for each in node["arguments"]]
        has_extras = node["filter"] or node["order_bys"]["orders"] or node["distinct"] or node["export_state"]
        if has_extras or node["schema"] or node["catalog"] or any(each["name"] for each in node["arguments"]):
            raise _refusal(f"this form of {quoted(name)}")
        if name == "contains" and len(nodes) == 2 and nodes[0].get("function_name") == "list_value":  # x IN [1, 2]
            return self._among(
                [self.term(nodes[1]), *(self.term(each["expression"]) for each in nodes[0]["arguments"])]
            )
        if name not in (*FUNCTIONS, "contains", "+", "-", "*", "/", "//", "%", "~~", "!~~"):
            raise _refusal(f"the function {quoted(name)}")
        terms = [self.term(each) for each in nodes]
        if name in ("~~", "!~~") and len(terms) == 2:
            return self._like(name, terms)
        if name in ("+", "-", "*", "/", "//", "%") and len(terms) in (1, 2):
            return self._arithmetic(name, terms)
        if name in _OF_NUMBERS and (len(terms) == 1 or (terms and name in ("least", "greatest", "round"))):
            return _Term(f"{name}({', '.join(map(self.number, terms))})", "number")
        if name in _OF_A_LIST and len(terms) == 1:
            return _Term(f"CAST({name}({self._list(terms[0])}) AS BIGINT)", "number")
        if name in ("contains", "list_contains") and len(terms) == 2:
            return _Term(f"list_contains({self._list(terms[0])}, {self.number(terms[1])})", "flag")
        if name == "if" and len(terms) == 3:
            return self._chosen(terms[:1], terms[1:])
        raise InputError(f"{name} cannot take {len(terms)} values; see the manual's page on count")


def _read(typed: object, what: str, words: Mapping[str, Collection[str]], is_condition: bool) -> Expression:
    if not isinstance(typed, str) or not typed.strip():
        raise InputError(f'{what} is {quoted(typed)}; give text such as "{"bumped > 0" if is_condition else "card"}"')
    text, writer = inputs.plain_typography(typed).strip(), _Writer(words)
    with blaming(f"{what} {quoted(' '.join(text.split()))}"):
        try:
            lines = "\n".join(map(inputs.printable, text.splitlines()))
            term = writer.term(parsed(lines, (*COLUMNS, *FUNCTIONS, *_CASTS, "boolean")))
        except UnknownWord as error:
            near = writer.unknown_name(word := str(error))
            is_slip = "quotes" in str(near) or difflib.get_close_matches(word, COLUMNS, cutoff=0.75)
            raise (near if is_slip else _refusal(word.upper())) from None
        except RecursionError:
            raise InputError("it is nested too deeply; simplify it") from None
        except (KeyError, TypeError):
            raise _refusal("some part of it") from None
        if term.type == "list" and not is_condition:
            raise InputError("a list cannot name a group; take one item, as in pawns[1]")
        sql = writer.flag(term) if is_condition else term.sql
    return Expression(inputs.line_of_text(text, what), sql, frozenset(writer.columns))


def read_condition(typed: object, what: str, words: Mapping[str, Collection[str]]) -> Expression:
    return _read(typed, what, words, is_condition=True)


def read_grouping(typed: object, words: Mapping[str, Collection[str]]) -> Expression:
    return _read(typed, "--by", words, is_condition=False)
