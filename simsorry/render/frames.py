"""Each result as flat rows, for pandas and for CSV. An estimate becomes three columns."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable
from typing import IO, Any

import pyarrow as pa

from simsorry.analysis.wording import value_text

Data = dict[str, Any]
# A spreadsheet would run text that begins like this as a formula. A leading apostrophe keeps it text.
_FORMULA = r"^(\s*[=+\-@\t\r])"


def _flat(row: Data) -> Data:
    flat: Data = {}
    for key, value in row.items():
        if isinstance(value, dict) and "low" in value:
            flat |= {key: value["value"], f"{key}_low": value["low"], f"{key}_high": value["high"]}
        elif not key.startswith("_"):
            flat[key] = value_text(value) if isinstance(value, dict | list) else value
    return flat


def _by_cell(data: Data, rows_of: Callable[[Data], list[Data]]) -> list[Data]:
    return [
        {f"set_{key}": value for key, value in cell.get("set", {}).items()}
        | {"games": cell["games"]}
        | row
        | {"turns": cell["turns"], "unfinished": cell["unfinished"]}
        for cell in data.get("cells", [data])
        for row in rows_of(cell)
    ]


def _seats_or_strategies(cell: Data) -> list[Data]:
    return list(cell["strategies"] if cell["seats"][0]["strategy"] == "(rotating)" else cell["seats"])


def _sweep_row(cell: Data) -> list[Data]:
    row = {f"win_rate_{at}": seat["win_rate"] for at, seat in enumerate(cell["seats"])}
    if len(cell["strategies"]) > 1:
        row |= {f"win_rate_of_{found['name']}": found["win_rate"] for found in cell["strategies"]}
    for found in cell["differences"]:
        name = f"change_in_{found['label'].replace(' ', '_')}"
        row |= {name: found["difference"], f"{name}_shown": found["shown"]}
    return [row]


def _report_rows(data: Data) -> list[Data]:
    return [
        {"section": section["title"], "rules": rules} | found
        for section in data["sections"]
        for rules, figures in section["figures"].items()
        for found in figures
    ]


ROWS: dict[str, Callable[[Data], list[Data]]] = {
    "run": lambda data: _by_cell(data, _seats_or_strategies),
    "compare": lambda data: _by_cell(data, lambda cell: cell["strategies"]),
    "sweep": lambda data: _by_cell(data, _sweep_row),
    "moves": lambda data: data["moves"],
    "advise": lambda data: [row | {"games": data["games"]} for row in data["moves"] or data["seats"]],
    "replay": lambda data: data["steps"],
    "ask": lambda data: data["effects"] or data["figures"],
    "design": lambda data: [
        {k: row[k] for k in ("set", "meets_goals")} | row["metrics"] | {"games": data["games"]}
        for row in data["finalists"]
    ],
    "report": _report_rows,
}


def rows_of(data: Data) -> list[Data]:
    return [_flat(row) for row in ROWS.get(data["command"], lambda whole: [whole])(data)]


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return None
    return re.sub(_FORMULA, r"'\1", value) if isinstance(value, str) else value


def table_csv(data: Data) -> str:
    rows, file = rows_of(data), io.StringIO()
    if data["assumed"]:
        rows = [row | {"assumed": "; ".join(data["assumed"])} for row in rows]
    writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({key: _csv_cell(value) for key, value in row.items()})
    return file.getvalue()


def write_games_csv(tables: Iterable[pa.Table], file: IO[bytes]) -> None:
    import pyarrow.compute as pc
    import pyarrow.csv

    for at, table in enumerate(tables):
        columns = [
            pc.replace_substring_regex(c, _FORMULA, r"'\1") if c.type == pa.string() else c for c in table.columns
        ]
        pyarrow.csv.write_csv(
            pa.table(columns, table.column_names), file, pyarrow.csv.WriteOptions(include_header=not at)
        )
