"""The calls to DuckDB, which parses what was typed and runs the checked SQL on rows of the table of moves."""

import json
import re
import threading
from collections.abc import Collection
from typing import Any

import pyarrow as pa

from simsorry.errors import InputError, WorkLost

KNOWN_VERSIONS = "duckdb>=2.0.1,<3"
MOST_CHARACTERS = 1000
_MOST_CASES = 3  # The parser copies the subject of a CASE for every WHEN, so nesting them costs it exponentially.
_KEYWORDS = "and or not in is null true false between case when then else end like ilike distinct from as cast"
_LOCKED_DOWN: dict[str, Any] = {
    "threads": 1,
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "lock_configuration": True,
}
_thread = threading.local()

Node = dict[str, Any]


def _connection() -> Any:
    import duckdb

    if not hasattr(_thread, "connection"):
        _thread.connection = duckdb.connect(config=_LOCKED_DOWN)
    return _thread.connection


def _check_before_parsing(text: str, names: Collection[str]) -> None:
    """Refuses a text that could exhaust the parser itself, before there is any tree to check."""
    import duckdb

    if len(text) > MOST_CHARACTERS:
        raise InputError(f"it is over the limit of {MOST_CHARACTERS:,} characters; shorten it")
    typed = text.encode()
    starts = [at for at, token in duckdb.tokenize(text) if token == duckdb.token_type.keyword]
    keywords = [re.split(rb"\W", typed[at:])[0].decode().lower() for at in starts]
    for word in keywords:
        if word not in (*_KEYWORDS.split(), *names):
            raise UnknownWord(word)
    if keywords.count("case") > _MOST_CASES:
        raise InputError(f"it has over {_MOST_CASES} uses of CASE; write it with AND and OR")


class UnknownWord(Exception):
    """The error for a keyword of SQL that no condition needs."""


def unreadable_tree() -> WorkLost:
    """Gives the error for a parse tree of an unknown form. DuckDB changes that form between its major versions."""
    import duckdb

    return WorkLost(
        f"simsorry cannot read the parse tree of DuckDB {duckdb.__version__}, which is no fault of the condition; "
        f'run pip install "{KNOWN_VERSIONS}"'
    )


def _statements(text: str) -> list[Node]:
    [[tree]] = _connection().execute("SELECT json_serialize_sql(?)", [f"SELECT {text}"]).fetchall()
    parsed = json.loads(tree)
    if parsed["error"]:
        cause = parsed["error_message"].splitlines()[0][:80]
        raise InputError(f"{cause}; write one expression, like card = '7' and bumped > 0")
    return [statement["node"] for statement in parsed["statements"]]


def parsed(text: str, names: Collection[str]) -> Node:
    """Gives the parse tree of a text that is exactly one expression. `names` are allowed even if they are keywords."""
    _check_before_parsing(text, names)
    statements, [bare] = _statements(text), _statements("1")
    found = statements[0].get("select_list", []) if len(statements) == 1 else []
    if len(found) == 1 and not found[0]["alias"] and statements[0] | {"select_list": bare["select_list"]} == bare:
        return dict(found[0])
    raise InputError("it is more than one expression; join its parts with AND or OR")


class _Stream:
    """A wrapper that shows an Arrow table to DuckDB only as a stream, so that Arrow's datasets are not imported."""

    def __init__(self, table: pa.Table) -> None:
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def queried(sql: str, moves: pa.Table) -> pa.Table:
    import duckdb

    connection = _connection()
    connection.register("moves", _Stream(moves))
    try:
        return connection.sql(sql).to_arrow_table()
    except (duckdb.DataError, duckdb.InvalidInputException, duckdb.BinderException, duckdb.ParserException) as error:
        cause = str(error).splitlines()[0][:120].rstrip(".!")
        raise InputError(f"the condition cannot be worked out ({cause}); simplify it") from None
    finally:
        connection.unregister("moves")
