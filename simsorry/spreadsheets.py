"""The reading of a table that somebody keeps in a spreadsheet, from a CSV or an xlsx file."""

import csv
import datetime
import io
import re
import warnings
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from simsorry import inputs
from simsorry.errors import InputError

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MOST_ROWS, _MOST_COLUMNS = 10_000, 100
_MOST_UNPACKED = 20_000_000  # A workbook is packed, and is refused if it would unpack to more bytes than this.
# A comment, or Excel's note of the delimiter, is no row. The headings "#" and "# of players" begin no comment.
_NO_ROW = re.compile(r'(?i)\s*"?(#(?![ \t]*(?:(?:of )?players *)?"?[,;\t|])|sep=)')


class Row(NamedTuple):
    number: int  # A spreadsheet shows this number beside the row.
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def _bare(text: str) -> str:
    """Strips a cell of spaces, and of the marks by which spreadsheets keep a number as text."""
    return re.sub(r"""^(?:'|=")(.*?)"?$""", r"\1", text.strip().strip("\u200b")).strip()


def _csv_rows(text: str) -> list[list[str]]:
    lines = ["" if _NO_ROW.match(line) else line for line in text.split("\n")]
    delimiter = max("\t;|,=", key=lambda mark: sum(mark in line for line in lines))
    if delimiter not in text:
        delimiter = " "
    try:
        return list(csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"not readable as CSV ({error}); save it again from the spreadsheet") from None


def _as_shown(value: object) -> str:
    """Gives a workbook's cell as text. A length of time is written as hours, minutes and seconds."""
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def _workbook_rows(content: bytes) -> list[list[str]]:
    """Gives the rows of the first sheet that has anything in it."""
    import openpyxl

    try:
        if sum(each.file_size for each in ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED:
            raise InputError("the workbook is too large; copy the table into a new one")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which are not read.
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                cells = sheet.iter_rows(1, 2 * MOST_ROWS, 1, _MOST_COLUMNS, values_only=True)
                if any(map(any, rows := [list(map(_as_shown, row)) for row in cells])):
                    return [row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)] for row in rows]
    except InputError:
        raise
    except Exception:  # A damaged workbook can fail in zipfile, in the XML parser or anywhere in openpyxl.
        raise InputError("not readable as an xlsx workbook; save it again, as xlsx or as CSV") from None
    return []


def read_rows(path: Path) -> list[Row]:
    """Gives the rows of the file that are not empty."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"a {path.suffix} file cannot be read; save it as xlsx or as CSV")
    is_workbook = path.suffix.lower() == ".xlsx"
    cells = _workbook_rows(inputs.read_bytes(path)) if is_workbook else _csv_rows(inputs.read_text(path))
    rows = [Row(number, list(map(_bare, row))) for number, row in enumerate(cells, 1)]
    if len(rows := [row for row in rows if any(row.cells)]) > MOST_ROWS:
        raise InputError(f"the file is over the limit of {MOST_ROWS:,} rows; shorten it")
    return rows
