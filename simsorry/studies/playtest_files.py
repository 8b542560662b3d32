"""The reading of a file of playtests, which has a row for each game that people really played."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.phrases import listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, blaming, quoted
from simsorry.rules.loading import load_rules, refuse_code
from simsorry.spreadsheets import Row, read_rows

# A head is matched by these patterns once it is in lower case, with single spaces in place of its punctuation.
_COUNT_OF = "(?:(?:number|num|no|nr|n|count|total)(?: of)? )?"
_UNIT = r"(?: (?:in )?(?P<unit>m|mins?|minutes?|s|secs?|seconds?|h|hrs?|hours?|h?h mm(?: ss)?|mm? ss))?"
_HEADS = {
    "players": rf"{_COUNT_OF}(?:players?|people|playercount|numplayers)(?: count| no| n)?|table size",
    "minutes": rf"(?:(?:game|play|playing|total|elapsed) ?)?(?:minutes?|mins?|duration|length|time)"
    rf"(?: taken| played| elapsed)?{_UNIT}|(?P<alone>seconds|hours)",
    "turns": rf"{_COUNT_OF}turns?(?: played| taken| count| total)?|(?:game )?length (?:in )?turns",
    "winner": "winner(?: colou?r| seat)?|winning (?:colou?r|seat|player)|won(?: by)?|who won",
    "rules": "rules?|rule ?set|edition|variant",
}
_NUMBER = r"\d+(?:[.,]\d+)?"
_IN_WORDS = re.compile(
    rf"(?:(?P<h>{_NUMBER}) ?(?:h|hrs?|hours?) ?)?(?:(?P<m>{_NUMBER}) ?(?:m|mins?|minutes?|')?\.? ?)?"
    rf"(?:(?P<s>{_NUMBER}) ?(?:s|secs?|seconds?))?"
)
_MINUTES_IN = {"h": 60, "m": 1, "s": 1 / 60}
_MOST_HOURS = 3  # In a time such as 25:30, a larger first number cannot be hours.
_LONGEST = 24 * 60
_NOT_GIVEN = ("", "-", "\u2013", "\u2014", "?", "n/a", "na", "#n/a", "none", "null", "nan", "unknown")
_SUMMING_UP = ("total", "totals", "sum", "average", "mean")
_MOST_NAMED = 10
_MOST_TABLES = 24


@dataclass(frozen=True)
class Playtest:
    """One game that people played."""

    row: int
    rules: Ruleset  # These have its number of players.
    minutes: float
    turns: int | None
    winner: int | None  # This is the winner's seat, from 0.


@dataclass(frozen=True)
class PlaytestFile:
    path: str
    games: list[Playtest]
    unread: dict[int, str]  # This says why each row that was left out could not be read, by the row's number.
    names_its_rules: bool


def _plain(head: str) -> str:
    return " ".join(re.findall(r"[a-z]+", inputs.word_of(head)))


def _columns_of(header: Row) -> dict[str, int]:
    """Gives the column of each thing that the header names. Of two for one thing, the plainer head is taken."""
    columns = {}
    for name, pattern in _HEADS.items():
        found = [at for at, head in enumerate(header.cells) if re.fullmatch(pattern, _plain(head))]
        if found:
            # A bare "time" may be the time of day, if another column has the length.
            columns[name] = min(
                found, key=lambda at: (_plain(header.cells[at]) != name, _plain(header.cells[at]) == "time")
            )
    return columns


def _unit_of(head: str) -> str:
    """Gives what a bare number in the column of lengths counts: "h", "m" or "s". A head such as mm:ss gives "m:s"."""
    found = re.fullmatch(_HEADS["minutes"], _plain(head))
    unit = (found and (found["unit"] or found["alone"])) or "m"
    return "m:s" if unit.endswith("m ss") and unit[0] == "m" else "m" if " " in unit else unit[0]


def _clock(text: str) -> list[int] | None:
    found = re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", text)
    return [int(part or 0) for part in found.groups()] if found else None


def _minutes(cell: str, unit: str, long_clocks: Container[int]) -> float:
    """Reads a length of time.

    A time such as 25:30 cannot be hours. `long_clocks` has the number of colons of each such time in the column, and
    the times that are written like one of them are minutes too.
    """
    if not (text := inputs.word_of(cell).lstrip("~ ")):
        raise InputError("the minutes are missing; give a number such as 25, or save the values of a formula")
    if clock := _clock(text):
        first, second, third = clock
        # A spreadsheet turns 25:30 into 25:30:00, so that is still minutes and seconds.
        is_like_them = text.count(":") in long_clocks and first > 0
        is_minutes = not third and (is_like_them or (unit == "m:s" and (text.count(":") == 1 or 1 not in long_clocks)))
        minutes = first + second / 60 if is_minutes else 60 * first + second + third / 60
    elif re.fullmatch(_NUMBER, text):
        minutes = float(text.replace(",", ".")) * _MINUTES_IN[unit[0]]
    elif found := _IN_WORDS.fullmatch(text):
        minutes = sum(float(part.replace(",", ".")) * _MINUTES_IN[key] for key, part in found.groupdict("0").items())
    else:
        raise InputError(f"the minutes are {quoted(cell)}; give a number such as 25, or a time such as 0:25")
    if not 0 < minutes <= _LONGEST:
        raise InputError(f"the minutes are {quoted(cell)}; give a length above 0 and within a day")
    return minutes


def _whole(cell: str, what: str, low: int, high: int) -> int:
    """Reads a count, which may have its unit after it, as in "3 players", or a decimal comma, as in "3,0"."""
    return inputs.whole(re.sub(rf"(?<=\d)(?:,0{{1,2}}| ?(?:{what}|p))$", "", cell.lower()), what, low, high)


def _winner(cell: str, rules: Ruleset) -> int:
    text = re.sub(r"^(?:seat|player|p) ?(?=\d)", "", inputs.word_of(cell).rstrip("."))
    return _whole(text, "winner", 1, rules.players) - 1 if text[:1].isdecimal() else rules.seat_of(text)


@dataclass
class _Reader:
    """Reads the rows below one header."""

    path: Path
    given: Sequence[Ruleset]
    columns: dict[str, int]
    unit: str
    long_clocks: Container[int]

    def __post_init__(self) -> None:
        self._tables: dict[tuple[str, int], Ruleset] = {}
        self.doubts: list[str] = []  # These tell of values that were passed over in rows that are otherwise used.

    def _cell(self, row: Row, name: str) -> str:
        cell = row.cell(self.columns.get(name))
        return "" if cell.lower() in _NOT_GIVEN else cell

    def _rules_named(self, name: str) -> Ruleset:
        """Finds rules among those that were given, or else as a file beside the playtests, or as an edition."""
        for rules in self.given:
            if not name or inputs.key_of(rules.name) == inputs.key_of(name.removesuffix(".toml")):
                return rules
        files = [self.path.parent / each for each in (refuse_code(name), f"{name}.toml") if len(each) < 200]
        return load_rules(next((file for file in files if file.is_file()), name))

    def _table(self, name: str, players: int) -> Ruleset:
        if (name, players) not in self._tables:
            self._tables[name, players] = load_rules(self._rules_named(name), players=players)
        return self._tables[name, players]

    def game_in(self, row: Row) -> Playtest:
        players = _whole(self._cell(row, "players"), "players", 2, len(COLOURS))
        minutes = _minutes(self._cell(row, "minutes"), self.unit, self.long_clocks)
        rules, turns, winner = self._table(self._cell(row, "rules"), players), None, None
        try:
            turns = _whole(cell, "turns", 1, 1_000_000) if (cell := self._cell(row, "turns")) else None
        except InputError as error:
            self.doubts.append(f"row {row.number} is used without its turns: {error}")
        try:
            winner = _winner(cell, rules) if (cell := self._cell(row, "winner")) else None
        except InputError as error:
            self.doubts.append(f"row {row.number} is used without its winner: {error}")
        return Playtest(row.number, rules, minutes, turns, winner)


def _tell(path: Path, remarks: Sequence[str]) -> None:
    for remark in remarks[:_MOST_NAMED]:
        notices.warning(f"{path}: {remark}.")
    if len(remarks) > _MOST_NAMED:
        notices.warning(f"{path}: the like holds for {len(remarks) - _MOST_NAMED:,} more rows.")


def _reader_for(path: Path, given: Sequence[Ruleset], header: Row, body: Sequence[Row]) -> _Reader:
    columns = _columns_of(header)
    if others := [quoted(head) for at, head in enumerate(header.cells) if head and at not in columns.values()]:
        notices.warning(f"{path}: these columns are passed over: {listed(others[:_MOST_NAMED])}.")
    cells = (row.cell(columns["minutes"]) for row in body)
    long_clocks = {cell.count(":") for cell in cells if (clock := _clock(cell)) and clock[0] > _MOST_HOURS}
    if long_clocks:
        notices.warning(f"{path}: a time such as 25:30 is read as minutes and seconds.")
    return _Reader(path, given, columns, _unit_of(header.cells[columns["minutes"]]), long_clocks)


def read_playtests(path: Path, given: Sequence[Ruleset]) -> PlaytestFile:
    """Reads the file. A row that names no rules is a game of the first of the `given` ones."""
    with blaming(path):
        rows = read_rows(path)
        headers = [row for row in rows if _columns_of(row).keys() >= {"players", "minutes"}]
        if not headers:
            has_players = any("players" in _columns_of(row) for row in rows)
            lacking = "minutes beside players" if has_players else "players beside minutes"
            raise InputError(f"no row has the heading {lacking}; begin the table with a row that has both")
        body = [row for row in rows if row.number > headers[0].number and row not in headers[:100]]
        reader, games, unread = _reader_for(path, given, headers[0], body), [], dict[int, str]()
        for row in body:
            try:
                if _plain(next(filter(None, row.cells))) in _SUMMING_UP:
                    raise InputError("it sums up the others")
                games.append(reader.game_in(row))
            except InputError as error:
                unread[row.number] = str(error)
        if not games:
            first = next((f" (row {number}: {why})" for number, why in unread.items()), "")
            raise InputError(f"no row can be used{first}; give each game a row with its players and minutes")
        if (count := len({game.rules for game in games})) > _MOST_TABLES:
            raise InputError(f"{count} sets of rules and sizes of table are over the limit of {_MOST_TABLES}; split it")
    _tell(path, [f"row {number} is left out: {why}" for number, why in unread.items()])
    _tell(path, reader.doubts)
    return PlaytestFile(str(path), games, unread, "rules" in reader.columns)
