"""A draft is a whole set of rules as the form of `serve` holds it, which may be half edited and is never trusted.

It is a rules file in which every part is a list of like rows, so that one kind of form can edit them all: a card
carries its name, and an effect says what it `does` and its `count`.
"""

import tomllib
from collections.abc import Iterator
from typing import Any

from simsorry import inputs
from simsorry.core.layers import Layer
from simsorry.core.table_sizes import FOR_PLAYERS
from simsorry.core.toml_text import toml_value
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, quoted
from simsorry.kinds.board.settings.cards import ACTIONS
from simsorry.kinds.board.settings.effects import DEEDS, MOST_SQUARES, WITHOUT_A_PAWN, WITHOUT_WHO
from simsorry.kinds.board.settings.ruleset import BoardRules

Draft = dict[str, Any]

NEW_EFFECT = {"does": "forward", "count": 3, "who": "me", "pawn": "", "if": "always"}


def _effect_rows(effects: list[Layer]) -> list[Draft]:
    rows = []
    for effect in effects:
        [does] = effect.keys() & set(DEEDS)
        count = {"count": effect[does]} if does in MOST_SQUARES else {}
        rows.append(NEW_EFFECT | {key: effect[key] for key in effect.keys() - {does}} | {"does": does} | count)
    return rows


def draft_of(rules: BoardRules) -> Draft:
    data = tomllib.loads(rules.to_toml())
    board = data["board"] | {key: ", ".join(map(str, data["board"][key])) for key in ("safe", "fire")}
    board["squares"] = [each | {"effects": _effect_rows(each["effects"])} for each in board["squares"]]
    del data["format"]
    return data | {
        "name": rules.name,
        "players": data.get("players", ""),
        "seats": ", ".join(data.get("seats", ())),
        "board": board,
        "cards": [
            {"name": name} | ACTIONS | card | {"effects": _effect_rows(card.get("effects", []))}
            for name, card in data["cards"].items()
        ],
        "each_turn": _effect_rows(data["each_turn"]),
        "opening": [{"colour": colour, "pawns": pawns} for colour, pawns in data.get("opening", {}).items()],
        FOR_PLAYERS: [
            {"players": size, "key": key, "value": toml_value(value, is_inline=True)}
            for size, section in rules.sections_by_size().items()
            for key, value in section.items()
        ],
    }


def _rows(section: Draft, key: str, *needed: str) -> list[Draft]:
    rows = section.get(key, [])
    if not (isinstance(rows, list) and all(isinstance(row, dict) and row.keys() >= set(needed) for row in rows)):
        raise InputError(f"the design's {key} is damaged; begin again from an edition or a rules file")
    return rows


def _effects(section: Draft, key: str) -> Iterator[Layer]:
    """Gives effects as a rules file has them, without the fields that the form hides for what each one does."""
    for row in _rows(section, key, *NEW_EFFECT):
        does = inputs.choice(row["does"], "effect", DEEDS)
        yield (
            {does: row["count"] if does in MOST_SQUARES else True, "if": row["if"]}
            | ({} if does in WITHOUT_WHO else {"who": row["who"]})
            | ({} if does in WITHOUT_A_PAWN or not row["pawn"] else {"pawn": row["pawn"]})
        )


def _by_name(pairs: list[tuple[str, Any]], what: str) -> Layer:
    names = [inputs.key_of(name) for name, _ in pairs]
    for name in (name for at, name in enumerate(names) if name in names[:at]):
        raise InputError(f"the {what} {quoted(name)} is there twice; rename or remove one")
    return dict(pairs)


def _cards(draft: Draft) -> Layer:
    pairs = []
    for row in _rows(draft, "cards", "name"):
        card_name(row["name"])  # An empty name is refused in words about names.
        card = {key: value for key, value in row.items() if key != "name"}
        pairs.append((str(row["name"]), card | {"effects": [*_effects(row, "effects")]}))
    return _by_name(pairs, "card")


def _by_size(draft: Draft) -> Layer:
    sizes: dict[str, list[tuple[str, Any]]] = {}
    for row in _rows(draft, FOR_PLAYERS, "players", "key", "value"):
        sizes.setdefault(str(row["players"]), []).append((str(row["key"]), inputs.typed(str(row["value"]))))
    return {size: _by_name(pairs, "key") for size, pairs in sizes.items()}


def file_of(draft: Draft) -> Layer:
    """Gives the rules file that a draft stands for. Its values are checked when that is loaded."""
    [board] = _rows({"board": [draft.get("board")]}, "board", "sides")
    squares = [row | {"effects": [*_effects(row, "effects")]} for row in _rows(board, "squares")]
    openings = [(str(row["colour"]), row["pawns"]) for row in _rows(draft, "opening", "colour", "pawns")]
    data = draft | {
        "board": board | {"squares": squares},
        "cards": _cards(draft),
        "each_turn": [*_effects(draft, "each_turn")],
        "opening": _by_name(openings, "opening of"),
        FOR_PLAYERS: _by_size(draft),
    }
    if not (data.get("players") or data.get("seats")) and str(board["sides"]) in ("2", "3"):
        data["players"] = board["sides"]  # The usual four would have no room.
    return {key: value for key, value in data.items() if value or key not in ("players", "seats", FOR_PLAYERS)}
