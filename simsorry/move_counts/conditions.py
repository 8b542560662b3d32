"""The translation of a typed condition into SQL that is safe to run.

Conditions arrive in files that people share, and DuckDB's own limits bound neither time nor memory. So what was typed
is never run. New SQL is written from its parse tree, using only listed nodes and functions, none of which makes a value
larger than those that it is given.
"""

import difflib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from simsorry import inputs
from simsorry.errors import InputError, blaming, quoted, unknown
from simsorry.games.columns import COLUMNS
from simsorry.move_counts.database import Node, UnknownWord, parsed, unreadable_tree
from simsorry.move_counts.meanings import Meanings, list_in, truth
from simsorry.move_counts.terms import (
    Term,
    Type,
    as_group,
    as_whole,
    calculated,
    finite,
    is_numeral,
    numeral,
    text_term,
    type_of_all,
)

# The SQL may have this many characters. It repeats whatever DuckDB would copy, so its length bounds the work.
_MOST_SQL = 20_000
_TYPES: dict[str, Type] = {"bool": "flag", "text": "text", "list": "list", "float64": "fraction"}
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
_ARITHMETIC = ("+", "-", "*", "/", "//", "%")
_LIKES = ("~~", "~~*", "!~~", "!~~*")  # These are DuckDB's names for LIKE and ILIKE, and for each with NOT.
_CASTS = {"int": "BIGINT", "integer": "BIGINT", "bigint": "BIGINT", "double": "DOUBLE", "float": "DOUBLE"}
_NAMES = (*COLUMNS, *FUNCTIONS, *_CASTS, "boolean")
# This condition is valid and has every class of node. If it cannot be read, DuckDB has changed its parse tree.
_SPECIMEN = "case when not slid then abs(turn::int) end between 1 and 2.5 and 'a' = 'b' or pawns[1] in (1, 2)"
_MISREADINGS = (LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class Expression:
    """A condition or a grouping as it was typed, with its safe SQL and the columns that it reads."""

    text: str
    sql: str
    columns: frozenset[str]

    @property
    def is_of_the_game(self) -> bool:
        """Says whether the expression reads columns that describe the whole game, and none that describe one move."""
        return bool(self.columns) and all(COLUMNS[name].is_of_game for name in self.columns)


def _refusal(what: str) -> InputError:
    return InputError(f"{what} cannot be used; use columns, comparisons, arithmetic and {', '.join(FUNCTIONS)}")


@dataclass
class _Writer:
    """The writer of safe SQL for a parse tree, which notes each column that it meets."""

    meanings: Meanings
    columns: set[str] = field(default_factory=set)

    def term(self, node: Node) -> Term:
        writers: dict[str, Callable[[Node], Term]] = {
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

    def lacks_quotes(self, name: str) -> bool:
        """Says whether an unquoted name is really a value of a text column, as `sorry` is in `card = sorry`."""
        return any(name.lower() in known for known in self.meanings.words.values())

    def unknown_name(self, name: str) -> InputError:
        if self.lacks_quotes(name):
            return InputError(f"{quoted(name)} is no column; put text in single quotes, as in card = 'sorry'")
        return unknown("column", name, COLUMNS, "`simsorry count` lists them")

    def _column(self, node: Node) -> Term:
        name = ".".join(node["column_names"]).lower()
        if name not in COLUMNS:
            raise self.unknown_name(name)
        self.columns.add(name)
        value_type = _TYPES.get(COLUMNS[name].type, "whole")
        return Term(f'"{name}"', value_type, column=name, sources=(name,) if value_type == "text" else ())

    def _constant(self, node: Node) -> Term:
        literal, text = node["literal"]["kind"], node["literal"]["text"]
        if literal == "STRING":
            return text_term(inputs.printable(text))
        if literal == "BOOLEAN":
            return Term("true" if text == "true" else "false", "flag")
        if literal == "NULL_LITERAL":
            return Term("NULL", "null")
        if literal in ("INTEGER", "NUMERIC") and is_numeral(text.replace("_", "")):
            return numeral(text.replace("_", ""))
        raise _refusal(quoted(text))

    def _conjunction(self, node: Node) -> Term:
        joint = {"CONJUNCTION_AND": " AND ", "CONJUNCTION_OR": " OR "}[node["type"]]
        return Term(f"({joint.join(truth(self.term(child)) for child in node['children'])})", "flag")

    def _comparison(self, node: Node) -> Term:
        sign = _SIGNS[node["type"]]
        left, right = self.term(node["left"]), self.term(node["right"])
        if {node[side]["class"] for side in ("left", "right")} & {"COMPARISON"} and sign in _ORDERING:
            raise InputError("comparisons cannot be chained; join them with AND, or use BETWEEN")
        if sign in _ORDERING:
            sides = self.meanings.ordered([left, right])
        elif "DISTINCT" in sign and "null" in (left.type, right.type):
            sides = [left.sql, right.sql]
        elif "DISTINCT" in sign and _is_cast_to_flag(node["left"]) and right.sql in ("true", "false"):
            # The parser turns `x IS TRUE` into a cast, which would let any number pass for a truth.
            sides = [truth(self.term(node["left"]["child"])), right.sql]
        else:
            sides = self.meanings.compared([left, right])
        return Term(f"({sides[0]} {sign} {sides[1]})", "flag")

    def _between(self, node: Node) -> Term:
        terms = [self.term(node[part]) for part in ("input", "lower", "upper")]
        value, low, high = self.meanings.ordered(terms)
        first, second = terms[1].constant, terms[2].constant
        if first and second and float(first) > float(second):
            raise InputError(f"BETWEEN takes the lower end first; write between {second} and {first}")
        return Term(f"({value} >= {low} AND {value} <= {high})", "flag")

    def _among(self, terms: Sequence[Term]) -> Term:
        first, *others = self.meanings.compared(terms)
        return Term(f"({' OR '.join(f'{first} = {other}' for other in others) or 'false'})", "flag")

    def _items(self, whole: Term, indexes: Sequence[Term]) -> Term:
        if indexes[0].constant == "0":
            raise InputError("lists count from 1; write pawns[1] for the first")
        ends = ":".join(self.meanings.whole(index, "a place in a list") for index in indexes)
        sql = f"({list_in(whole)}[{ends}])"
        return Term(sql, "list") if len(indexes) == 2 else as_whole(sql)

    def _operator(self, node: Node) -> Term:
        operator = node["type"]
        terms = [self.term(child) for child in node["children"]]
        if operator == "OPERATOR_NOT":
            return Term(f"(NOT {truth(terms[0])})", "flag")
        if operator == "OPERATOR_IS_NULL":
            return Term(f"({terms[0].sql} IS NULL)", "flag")
        if operator == "OPERATOR_IS_NOT_NULL":
            return Term(f"({terms[0].sql} IS NOT NULL)", "flag")
        if operator == "COMPARE_IN":
            return self._among(terms)
        if operator == "COMPARE_NOT_IN":
            return Term(f"(NOT {self._among(terms).sql})", "flag")
        if operator == "OPERATOR_COALESCE":
            values = self.meanings.alternatives(terms)
            return _one_of(values, f"coalesce({', '.join(value.sql for value in values)})")
        if (operator, len(terms)) in (("ARRAY_EXTRACT", 2), ("ARRAY_SLICE", 3)):
            return self._items(terms[0], terms[1:])
        raise _refusal(operator.lower().replace("_", " "))

    def _chosen(self, tests: Sequence[Term], results: Sequence[Term]) -> Term:
        values = self.meanings.alternatives(results)
        whens = " ".join(f"WHEN {truth(test)} THEN {value.sql}" for test, value in zip(tests, values, strict=False))
        return _one_of(values, f"(CASE {whens} ELSE {values[-1].sql} END)")

    def _case(self, node: Node) -> Term:
        tests, results = (
            [self.term(each[part]) for each in node["case_checks"]] for part in ("when_expr", "then_expr")
        )
        return self._chosen(tests, [*results, self.term(node["else_expr"])])

    def _cast(self, node: Node) -> Term:
        name, term = _type_name(node), self.term(node["child"])
        if _is_cast_to_flag(node):
            return Term(f"({finite(term)} <> 0)" if term.is_number else truth(term), "flag")
        if name not in _CASTS:
            raise _refusal(f"the type {quoted(name)}")
        sql = f"CAST({self.meanings.number(term).sql} AS {_CASTS[name]})"
        return Term(sql, "whole" if _CASTS[name] == "BIGINT" else "fraction")

    def _of_numbers(self, name: str, terms: Sequence[Term]) -> Term:
        numbers = [self.meanings.number(term) for term in terms]
        if name in _ARITHMETIC:
            return calculated(name, numbers)
        if name == "round" and len(terms) == 2:
            decimals = self.meanings.whole(terms[1], "the number of decimals")
            return Term(f"round({numbers[0].sql}, CAST({decimals} AS INTEGER))", numbers[0].type)
        sql = f"{name}({', '.join(map(finite, numbers))})"
        if name in ("abs", "least", "greatest") and type_of_all(numbers) == "fraction":
            return Term(sql, "fraction")
        return as_whole(sql)

    def _function(self, node: Node) -> Term:
        name = node["function_name"].lower()
        nodes = [each["expression"] for each in node["arguments"]]
        has_extras = node["filter"] or node["order_bys"]["orders"] or node["distinct"] or node["export_state"]
        if has_extras or node["schema"] or node["catalog"] or any(each["name"] for each in node["arguments"]):
            raise _refusal(f"this form of {quoted(name)}")
        # The parser turns `x IN [1, 2]` into a call of `contains`.
        if name == "contains" and len(nodes) == 2 and nodes[0].get("function_name") == "list_value":
            return self._among(
                [self.term(nodes[1]), *(self.term(each["expression"]) for each in nodes[0]["arguments"])]
            )
        if name not in (*FUNCTIONS, "contains", *_ARITHMETIC, *_LIKES):
            raise _refusal(f"the function {quoted(name)}")
        terms = [self.term(each) for each in nodes]
        if name in _LIKES and len(terms) == 2:
            sql = self.meanings.like(*terms)
            return Term(f"(NOT {sql})" if name.startswith("!") else sql, "flag")
        if len(terms) == 1 and name in (*_OF_NUMBERS, "+", "-"):
            return self._of_numbers(name, terms)
        if (len(terms) == 2 and name in (*_ARITHMETIC, "round")) or (terms and name in ("least", "greatest")):
            return self._of_numbers(name, terms)
        if name in _OF_A_LIST and len(terms) == 1:
            return as_whole(f"{name}({list_in(terms[0])})")
        if name in ("contains", "list_contains") and len(terms) == 2:
            items = list_in(terms[0])
            _, sought = self.meanings.ordered([as_whole(f"{items}[1]"), terms[1]])
            return Term(f"list_contains({items}, {sought})", "flag")
        if name == "if" and len(terms) == 3:
            return self._chosen(terms[:1], terms[1:])
        raise InputError(f"{name} cannot take {len(terms)} values; see the manual's page on count")


def _type_name(cast: Node) -> str:
    return str(cast["type_expr"].get("type_name", "")).lower()


def _is_cast_to_flag(node: Node) -> bool:
    return node["class"] == "CAST" and _type_name(node) in ("bool", "boolean")


def _one_of(values: Sequence[Term], sql: str) -> Term:
    """Gives `sql` as a typed term, where `sql` picks one of `values`, as CASE or `coalesce` does.

    The values must all be of one type or null, and the term takes its type from them.
    """
    if any(value.is_number for value in values):
        return as_whole(sql) if type_of_all(values) == "whole" else Term(sql, "fraction")
    value_type: Type = next((value.type for value in values if value.type != "null"), "null")
    sources = tuple(column for value in values for column in value.sources)
    return Term(sql, value_type, sources=sources, labels=tuple(label for value in values for label in value.labels))


def _check_that_trees_can_be_read(meanings: Meanings) -> None:
    try:
        _Writer(meanings).term(parsed(_SPECIMEN, _NAMES))
    except (InputError, UnknownWord, *_MISREADINGS):
        raise unreadable_tree() from None


def _term_of(text: str, writer: _Writer) -> Term:
    try:
        return writer.term(parsed("\n".join(map(inputs.printable, text.splitlines())), _NAMES))
    except UnknownWord as error:
        word = str(error)
        is_typo = writer.lacks_quotes(word) or difflib.get_close_matches(word, COLUMNS, cutoff=0.75)
        raise (writer.unknown_name(word) if is_typo else _refusal(word.upper())) from None
    except RecursionError:
        raise InputError("it is nested too deeply; simplify it") from None
    except _MISREADINGS:
        raise unreadable_tree() from None
    except InputError:
        _check_that_trees_can_be_read(writer.meanings)
        raise


def _read(typed: object, what: str, words: Mapping[str, Collection[str]], is_condition: bool) -> Expression:
    if not isinstance(typed, str) or not typed.strip():
        raise InputError(f'{what} is {quoted(typed)}; give text such as "{"bumped > 0" if is_condition else "card"}"')
    text = inputs.plain_typography(typed).strip()
    writer = _Writer(Meanings(words))
    with blaming(f"{what} {quoted(' '.join(text.split()))}"):
        term = _term_of(text, writer)
        if term.type == "list" and not is_condition:
            raise InputError("a list cannot name a group; take one item, as in pawns[1]")
        sql = truth(term) if is_condition else as_group(term)
    return Expression(inputs.line_of_text(text, what), sql, frozenset(writer.columns))


def read_condition(typed: object, what: str, words: Mapping[str, Collection[str]]) -> Expression:
    return _read(typed, what, words, is_condition=True)


def read_grouping(typed: object, words: Mapping[str, Collection[str]]) -> Expression:
    return _read(typed, "--by", words, is_condition=False)
