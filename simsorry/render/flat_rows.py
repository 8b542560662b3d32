"""Results as flat rows for pandas and for CSV, and the writing of CSV and Parquet files."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import IO, Any

import pyarrow as pa

from simsorry.core.setting_text import value_text
from simsorry.render.view import View
from simsorry.stats.intervals import Estimate
from simsorry.wording.json_forms import Json

# A spreadsheet would run text that begins like this as a formula. A leading apostrophe keeps it text.
_FORMULA = r"^(\s*[=+\-@\t\r])"


def flat(row: Json) -> Json:
    """Flattens a row: an estimate `x` becomes columns `x`, `x_low` and `x_high`, and a list or dict becomes text."""
    cells: Json = {}
    for key, value in row.items():
        if isinstance(value, Estimate):
            cells |= {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
        else:
            cells[key] = value_text(value) if isinstance(value, dict | list) else value
    return cells


def _csv_cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    return re.sub(_FORMULA, r"'\1", value) if isinstance(value, str) else value


def table_csv(view: View[Any]) -> str:
    rows = list(map(flat, view.rows()))
    if view.assumed():
        rows = [row | {"assumed": "; ".join(view.assumed())} for row in rows]
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({key: _csv_cell(value) for key, value in row.items()})
    return file.getvalue()


def _csv_column(column: Any) -> Any:
    """Makes an Arrow column fit for CSV: lists are written as in JSON, and text cannot pass for a formula."""
    import pyarrow.compute as pc

    if pa.types.is_list(column.type):
        return pc.binary_join_element_wise("[", pc.binary_join(column.cast(pa.list_(pa.string())), ","), "]", "")
    return pc.replace_substring_regex(column, _FORMULA, r"'\1") if column.type == pa.string() else column


def write_csv(tables: Iterable[pa.Table | pa.RecordBatch], file: IO[bytes]) -> None:
    import pyarrow.csv

    for at, table in enumerate(tables):
        plain = pa.table([*map(_csv_column, table.columns)], table.column_names)
        pyarrow.csv.write_csv(plain, file, pyarrow.csv.WriteOptions(include_header=not at))


def write_parquet(batches: pa.RecordBatchReader, file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, batches.schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
