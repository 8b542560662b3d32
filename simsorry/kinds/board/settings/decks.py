"""Reading `--deck`, which changes the numbers of copies of cards, from a typed line or from a CSV or xlsx file."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, blaming, quoted
from simsorry.kinds.board.settings.cards import ACTIONS, MAX_CARDS
from simsorry.spreadsheets import SUFFIXES, read_rows

# These may head the columns of cards and of copies, the likeliest first. `cards` and `number` can head either one.
_CARD_HEADS = ("card", "cards", "name", "card_name", "kind", "value", "card_value", "face", "rank", "type", "number")
_COPY_HEADS = ("copies", "count", "quantity", "qty", "number", "amount", "how_many", "number_of_cards", "n", "cards")


def _copies(pairs: Iterable[tuple[Any, Any]]) -> dict[str, int]:
    deck: dict[str, int] = {}
    for card, copies in pairs:
        name = card_name(re.sub(r"^(\d+)[.,]0+$", r"\1", str(card).strip()))
        if name in deck:
            raise InputError(f"card {name} is listed twice; keep one")
        count = re.sub(r",0{1,2}$", "", copies) if isinstance(copies, str) else copies
        deck[name] = inputs.whole(count, f"the number of copies of card {name}", 0, MAX_CARDS)
    return deck


def _readings(row: list[str]) -> list[tuple[int, int]]:
    """If the row is a header, gives each pair of columns that may hold the cards and the copies, likeliest first."""
    heads = [inputs.key_of(cell) for cell in row]
    cards, copies = ([heads.index(head) for head in known if head in heads] for known in (_CARD_HEADS, _COPY_HEADS))
    return [(card, count) for card in cards for count in copies if card != count]


def _deck_in(rows: list[list[str]], columns: tuple[int, int]) -> dict[str, int]:
    pairs = [tuple(row[at] if at < len(row) else "" for at in columns) for row in rows]
    # A row with neither a card nor a number, such as one that gives the units, is skipped.
    pairs = [(card, copies) for card, copies in pairs if card or re.search(r"\d", copies)]
    deck = _copies((card, copies) for card, copies in pairs if card.lower().rstrip(":") not in ("total", "sum"))
    if not deck:
        raise InputError("the file lists no cards; write rows of card,copies")
    return deck


def _either_way(path: Path, header: list[str], rows: list[list[str]], likelier: tuple[int, int]) -> dict[str, int]:
    """Reads a deck whose header does not settle which column has the cards, and warns of how it was read.

    `likelier` has the columns of the cards and of the copies to try first. If that fails, it tries them exchanged.
    """
    try:
        columns, deck = likelier, _deck_in(rows, likelier)
    except InputError:
        columns = likelier[1], likelier[0]
        deck = _deck_in(rows, columns)
    card, copies = (quoted(header[at]) for at in columns)
    notices.warning(f"{path}: {card} is read as the card and {copies} as its copies; head them card,copies to be sure.")
    return deck


def _tell_of_unread(path: Path, header: list[str], rows: list[list[str]], read: tuple[int, int]) -> None:
    """Warns if a column that is not read seems to hold actions or copies. A column of notes gets no warning."""
    meant = [
        head for at, head in enumerate(header) if at not in read and inputs.key_of(head) in (*ACTIONS, *_COPY_HEADS)
    ]
    if meant or any(cell.isdecimal() for row in rows for cell in row[len(header) :]):
        card, copies = (quoted(header[at]) for at in read)
        notices.warning(f"{path}: only the columns {card} and {copies} are read; a card's actions go in a rules file.")


def _read_file(path: Path) -> dict[str, int]:
    rows = [row.cells for row in read_rows(path)]
    header = next((at for at, row in enumerate(rows) if _readings(row)), None)
    if header is None:
        rows = [[cell for cell in row if cell] for row in rows]
        if any(len(row) != 2 for row in rows) or (len(rows) > 1 and not re.search(r"\d", "".join(rows[0]))):
            raise InputError("cannot tell the columns apart; begin with the header card,copies")
        return _deck_in(rows, (0, 1))
    readings, body = _readings(rows[header]), [row for row in rows[header + 1 :] if not _readings(row)]
    _tell_of_unread(path, rows[header], body, readings[0])
    if readings[0][::-1] in readings:
        return _either_way(path, rows[header], body, readings[0])
    return _deck_in(body, readings[0])


def names_a_file(deck: object) -> bool:
    return isinstance(deck, Path) or (isinstance(deck, str) and ("=" not in deck or deck.lower().endswith(SUFFIXES)))


def read_deck(deck: object) -> dict[str, int]:
    if isinstance(deck, Mapping):
        return _copies(deck.items())
    if not isinstance(deck, str | Path):
        raise InputError(f"deck is {quoted(deck)}; give copies like 1=5,sorry=0 or a CSV or xlsx file")
    if not names_a_file(deck):
        return _copies(inputs.assignment(item, "1=5,sorry=0") for item in str(deck).split(",") if item.strip())
    with blaming(deck):
        return _read_file(Path(deck))
