"""The columns that Express has in the table of moves."""

from functools import partial

import numpy as np

from simsorry.core.game_kind import MoveColumn, Words
from simsorry.kinds.board.settings.cards import FACES
from simsorry.kinds.express.records import EXPRESS_PAWNS, in_home
from simsorry.rules.ruleset import Rules


def _at_home(rules: Rules, rows: np.ndarray, when: str = "pawns") -> np.ndarray:
    return in_home(rules, rows[when])[np.arange(len(rows)), rows["seat"]].astype(np.int8)


def _lead(rules: Rules, rows: np.ndarray) -> np.ndarray:
    others = np.where(np.arange(rules.players) == rows["seat"][:, None], 0, in_home(rules, rows["pawns"]))
    return _at_home(rules, rows) - others.max(axis=1)


def _could(face: int, rules: Rules, rows: np.ndarray) -> np.ndarray:
    return rows["could"] & (1 << face) != 0


def _face(rules: Rules, rows: np.ndarray) -> Words:
    return Words(FACES, rows["card"])


EXPRESS_COLUMNS: dict[str, MoveColumn] = {
    **{f"could_{name}": partial(_could, face) for face, name in enumerate(FACES)},
    "card": _face,
    "action": _face,
    "options": lambda rules, rows: rows["options"],
    "reached_home": lambda rules, rows: np.maximum(_at_home(rules, rows, "pawns_after") - _at_home(rules, rows), 0),
    "at_home": _at_home,
    "distance": lambda rules, rows: EXPRESS_PAWNS - _at_home(rules, rows),
    "lead": _lead,
    "rank": lambda rules, rows: 1 + (in_home(rules, rows["pawns"]) > _at_home(rules, rows)[:, None]).sum(axis=1),
}
