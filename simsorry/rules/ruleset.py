"""One whole, checked set of rules."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.core.vocabulary import read_noun
from simsorry.errors import InputError, blaming, notices, quoted, unknown
from simsorry.kinds.board.settings.board import COLOURS, Board, read_board
from simsorry.kinds.board.settings.cards import (
    ACTIONS,
    DICE_COLOURS,
    FACES,
    MODIFIERS,
    TOKENS,
    Card,
    card_name,
    read_cards,
    read_dice,
)
from simsorry.kinds.board.settings.house_rules import FIRST_SETTINGS, SETTINGS, Settings, read_setting
from simsorry.kinds.board.settings.openings import Opening, Pawns, opening_pawns, read_opening
from simsorry.kinds.board.settings.playable import check_board_game, check_dice_game, check_settings, tell_of_idle_keys
from simsorry.rules import layers

_LABELS = ("name", "about", "assumed", "noun")
_BESIDE_THE_MOVES = ("max_turns", "scoring", "bonus_stacks", "points_per_home_pawn", "places", "opening", "position")


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Settings):
    """The rules of a game. Make them with `Rules.load`; every setting is an attribute."""

    seats: tuple[str, ...]
    board: Board
    cards: tuple[Card, ...]
    dice: tuple[tuple[str, ...], ...]
    opening: Opening = ()
    _position: tuple[str, str] | None = None  # Of `run --position`: its text, and the colour to move.
    name: str = field(compare=False)
    about: str = field(compare=False)
    assumed: tuple[str, ...] = field(compare=False)
    noun: str = field(default="card", compare=False)  # What the output calls a card.
    _players_chosen: bool = field(compare=False)  # Otherwise a command may set the table size.
    _changed: tuple[str, ...] = field(default=(), compare=False)  # Keys set on top of the edition or the file.
    _edition: str = field(default="", compare=False)  # That it is built on. A file that stands on its own has none.

    @classmethod
    def load(cls, source: str | Path | Rules = "classic", /, **changes: Any) -> Rules:
        """An edition, a TOML file or other rules, with settings changed: `pawns=3, deck={"sorry": 0}`."""
        if isinstance(source, Rules):
            if not changes:
                return source._once_checked()
            return _with_changes(source._layer() | {"edition": source._edition}, changes, source._changed)
        if not isinstance(source, str | Path):
            raise InputError(f"rules is {quoted(source)}; give an edition, a TOML file or Rules")
        layer = layers.read_layers(source)
        if not changes and source not in layers.EDITIONS:
            with blaming(source):
                return _checked(layer)
        return _with_changes(layer, changes)

    def _once_checked(self) -> Rules:
        """`dataclasses.replace` makes rules that were never checked, and kernels trust their limits."""
        if "_is_checked" not in vars(self):
            _checked(self.to_dict())
            vars(self)["_is_checked"] = True
        return self

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the shape of a rules file."""
        data: dict[str, Any] = {"name": self.name, "about": self.about, "assumed": list(self.assumed)}
        names = ("players", "max_turns") if self.dice else SETTINGS
        data |= {name: getattr(self, name) for name in names} | {"seats": list(self.seats)}
        if self._position:
            data["position"] = list(self._position)
        if self.dice:
            return data | {"dice": [list(die) for die in self.dice]}
        board = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self.board).items()}
        cards = {card.name: _card_table(card) for card in self.cards}
        return data | {"noun": self.noun, "opening": dict(self.opening), "board": board, "cards": cards}

    def to_toml(self) -> str:
        """A rules file that stands on its own."""
        data = self._layer()
        hint = [] if self._players_chosen else [f"# players = {self.players}"]
        tables = {name: table for name in ("opening", "board") if (table := data.pop(name, None))}
        tables |= {f"cards.{_toml_key(name)}": card for name, card in data.pop("cards", {}).items()}
        del data["name"]  # A file is known by its own name.
        lines = [f"format = {inputs.FILE_FORMAT}", *_toml_lines(data), *hint]
        for name, table in tables.items():
            lines += ["", f"[{name}]", *_toml_lines(table)]
        return "\n".join(lines) + "\n"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_toml())

    def __repr__(self) -> str:
        return f"<Rules {self.name}: {self.players} players, {self.pawns} pawns>"

    def _layer(self) -> layers.Layer:
        """Without seats that merely follow from the number of players, so that they go on following."""
        data = self.to_dict()
        if self._has_usual_seats:
            del data["seats"]
        if not self._players_chosen:
            del data["players"]
        return data

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        """Another process hashes text differently."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    @cached_property
    def _hash(self) -> int:
        """A search looks its rules up in caches many thousands of times a second."""
        return hash(tuple(getattr(self, each.name) for each in fields(self) if each.compare))

    def _identity(self) -> dict[str, Any]:
        """All that decides how games go, in a form that stays the same when a release adds a setting or a board key."""
        idle = [
            name for name in SETTINGS if name not in FIRST_SETTINGS and getattr(self, name) == SETTINGS[name].default
        ]
        identity = {key: value for key, value in self.to_dict().items() if key not in (*_LABELS, *idle, "opening")}
        if self._openings:
            identity["opening"] = self._openings
        return identity | ({"board": _without_defaults(self.board)} if "board" in identity else {})

    def _identity_of_play(self) -> dict[str, Any]:
        """Less the settings that alter no move, so that a solution or a fit serves them all."""
        return {key: value for key, value in self._identity().items() if key not in _BESIDE_THE_MOVES}

    @cached_property
    def _deck(self) -> tuple[Card, ...]:
        """The kinds of card in play. The engine knows a kind by its place here."""
        return tuple(card for card in self.cards if card.copies)

    @cached_property
    def _kinds(self) -> tuple[str, ...]:
        return FACES if self.dice else tuple(card.name for card in self._deck)

    @cached_property
    def _colours(self) -> tuple[int, ...]:
        return tuple(COLOURS.index(seat) for seat in self.seats)

    @property
    def _openings(self) -> dict[str, str]:
        """Of the colours that are seated."""
        return {colour: pawns for colour, pawns in self.opening if colour in self.seats}

    @cached_property
    def _first_pawns(self) -> Pawns:
        return opening_pawns(self, self.board, self.seats, self.opening)

    @property
    def _has_slides(self) -> bool:
        return any(self.board.rides(colour, self.slide_riders) for colour in self._colours)

    @property
    def _tokens(self) -> list[str]:
        """Those that are in play, and that some card moves."""
        return [token for token in TOKENS if self.tokens and any(getattr(card, token) for card in self._deck)]

    @property
    def _until_won(self) -> Rules:
        """The same games, ended as soon as the winner is known."""
        return dataclasses.replace(self, places=False)

    def _kind(self, card: object) -> int:
        if card_name(card) not in self._kinds:
            raise unknown("face" if self.dice else self.noun, card, self._kinds)
        return self._kinds.index(card_name(card))

    def _kinds_in(self, cards: object, what: str) -> list[int]:
        """A list, or names typed with commas or spaces between them. A name may have spaces of its own."""
        if not isinstance(cards, str):
            return [self._kind(name) for name in inputs.words(cards, what)]
        if inputs.key_of(cards).removesuffix("!") in self._kinds:
            return [self._kind(cards)]
        kinds = []
        for typed in cards.strip("[] ").split(","):
            words = typed.split()
            while words:
                names = [" ".join(words[:count]) for count in range(min(len(words), 20), 0, -1)]
                name = next((n for n in names if inputs.key_of(n).removesuffix("!") in self._kinds), words[0])
                kinds.append(self._kind(name))
                words = words[len(name.split()) :]
        return kinds

    @property
    def _has_usual_seats(self) -> bool:
        return self.seats == _usual_seats(self.players, self.board)

    def _seat(self, colour: object) -> int:
        return self.seats.index(inputs.choice(colour, "colour in play", self.seats))


def _without_defaults(value: Any) -> Any:
    """Of a board and its parts, in which only the keys of later releases have a default."""
    if isinstance(value, tuple):
        return list(map(_without_defaults, value))
    if not dataclasses.is_dataclass(value):
        return value
    given = {
        each.name: getattr(value, each.name) for each in fields(value) if getattr(value, each.name) != each.default
    }
    return {name: _without_defaults(item) for name, item in given.items()}


def _card_table(card: Card) -> dict[str, Any]:
    actions = {key: getattr(card, key) for key, absent in ACTIONS.items() if getattr(card, key) != absent}
    blank = not actions.keys() - MODIFIERS
    return {"copies": card.copies} | ({"forward": 0} if blank else {}) | actions


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[a-z0-9_]+", name) else toml_value(name)


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_toml_lines(value)) + " }"
    if isinstance(value, list):
        items = [toml_value(item) for item in value]
        if len(", ".join(items)) > 70 and not isinstance(value[0], int | float):
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    return json.dumps(value, ensure_ascii=False)


def _toml_lines(table: dict[str, Any]) -> list[str]:
    return [f"{_toml_key(key)} = {toml_value(value)}" for key, value in table.items()]


def _usual_seats(players: int, board: Board) -> tuple[str, ...]:
    return ("red", "yellow") if players == 2 and board.sides > 2 else COLOURS[:players]


def _tell_of_even_seats(players: int, board: Board) -> None:
    even = COLOURS[: board.sides : board.sides // players]
    if board.sides > 4 and board.sides % players == 0 and len(even) == players and even != _usual_seats(players, board):
        notices.warning(
            f"{players} players sit unevenly on {board.sides} sides; seats={','.join(even)} would spread them evenly."
        )


def _seats(given: Any, players: int, board: Board, is_dice: bool) -> tuple[str, ...]:
    if is_dice and (
        players > board.sides or set(map(inputs.word_of, inputs.words(given or (), "seats"))) - {*DICE_COLOURS}
    ):
        raise InputError(f"Express has pawns of only four colours; seat up to four of {', '.join(DICE_COLOURS)}")
    names = _usual_seats(players, board) if given is None else inputs.words(given, "seats")
    seats = tuple(inputs.choice(name, "colour", COLOURS) for name in names)
    turns = [(COLOURS.index(seat) - COLOURS.index(seats[0])) % len(COLOURS) for seat in seats]
    if turns != sorted(set(turns)):
        raise InputError(f"seats {','.join(seats)} repeat or are not clockwise; follow {', '.join(COLOURS)}")
    for seat in seats:
        if COLOURS.index(seat) >= board.sides:
            needed = max(map(COLOURS.index, seats)) + 1
            raise InputError(
                f"a board of {board.sides} sides has no {seat} seat; add --set board.sides={needed}, or seat fewer"
            )
    if given is None:
        _tell_of_even_seats(players, board)
    return seats


def _with_changes(layer: layers.Layer, changes: dict[str, Any], earlier: tuple[str, ...] = ()) -> Rules:
    return _checked(layers.overlaid(layer, changes), [*earlier, *layers.keys_changed_by(changes)])


def _checked(layer: layers.Layer, changed: Sequence[str] = ()) -> Rules:
    settings = {name: read_setting(name, layer[name]) for name in SETTINGS if name in layer}
    is_dice = "dice" in layer
    board = read_board(layers.read_layers("classic")["board"] if is_dice else layer["board"])
    assumed = layer.get("assumed", [])
    seats = _seats(layer.get("seats"), settings.get("players", Settings.players), board, is_dice)
    rules = Rules(
        **settings,
        seats=seats,
        opening=read_opening(layer.get("opening", {}), board, seats),
        _position=tuple(layer["position"]) if "position" in layer else None,
        board=board,
        _players_chosen="players" in layer,
        _changed=tuple(dict.fromkeys(changed)),
        _edition=layer.get("edition", ""),
        cards=() if is_dice else read_cards(layer["cards"]),
        dice=read_dice(layer["dice"]) if is_dice else (),
        name=inputs.line_of_text(layer["name"], "name"),
        noun=read_noun(layer.get("noun", "card")),
        about=inputs.line_of_text(layer.get("about", ""), "about"),
        assumed=tuple(
            inputs.line_of_text(fact, "assumed") for fact in (assumed if isinstance(assumed, list) else [assumed])
        ),
    )
    if is_dice:
        check_dice_game(rules.dice, rules.seats)
    else:
        check_settings(rules, board)
        check_board_game(rules, board, rules._deck, rules._colours, rules._first_pawns)
        tell_of_idle_keys(rules, board, rules._deck, changed)
    vars(rules)["_is_checked"] = True
    return rules


def rules_from_dict(data: dict[str, Any], changed: Sequence[str] = ()) -> Rules:
    """The reverse of `to_dict`. It reads no file, so it is safe on a stored run."""
    return _checked(data, changed)
