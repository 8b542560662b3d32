"""What the rules of every kind of game have in common. Each kind adds its own settings in a subclass."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Self

from simsorry import inputs
from simsorry.context import Context, Watcher, inside
from simsorry.core.layers import Layer, nested, reconcile_seats_and_players
from simsorry.core.seats import COLOURS, read_seats, usual_seats
from simsorry.core.settings import between, is_a_setting, read_setting
from simsorry.core.table_sizes import (
    FOR_PLAYERS,
    BySize,
    as_in_a_file,
    at_its_size,
    overlaid_at_every_size,
    with_every_size,
)
from simsorry.core.toml_text import toml_key, toml_lines, toml_value
from simsorry.core.vocabulary import card_name, read_noun
from simsorry.errors import InputError, unknown

LABELS = ("name", "about", "assumed", "noun", "piece")  # These keys describe the rules, and change no game.


class _Unheard(Watcher):
    """Drops the notices about sizes of table that nobody asked for."""

    def notice(self, level: int, text: str) -> None:
        pass


@dataclass(frozen=True, kw_only=True, repr=False)
class Ruleset(ABC):
    """One whole set of rules, which has been checked. The public class `Rules` wraps one of these."""

    kind: ClassVar[str]  # Editions name their kind of game by this word.
    title: ClassVar[str]  # Messages call the kind of game by this name.
    parts: ClassVar[tuple[str, ...]] = ()  # These fields hold more than a setting can, such as a board or dice.

    players: int = between(2, len(COLOURS), default=4)
    max_turns: int = between(1, 1_000_000, default=10_000)
    seats: tuple[str, ...]
    position: tuple[str, str] | None = None  # With `--position`, this holds its text and the colour that moves first.
    name: str = field(compare=False)
    about: str = field(compare=False)
    assumed: tuple[str, ...] = field(compare=False)
    noun: str = field(default="card", compare=False)  # The output calls a card by this word.
    piece: str = field(default="pawn", compare=False)  # The rule sheet calls a pawn by this word.
    players_chosen: bool = field(compare=False)  # If the number of players was not chosen, a command may set it.
    changed_keys: tuple[str, ...] = field(default=(), compare=False)  # These were set on top of the edition or file.
    # The rules are built on this edition, if any. A file with its own deck has none.
    edition: str = field(default="", compare=False)
    # By a card's plain name, this has the name as its inventor typed it, if the two differ.
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)
    # With `for_players`, this says how the rules of each size of table differ from these. See core/table_sizes.py.
    by_size: BySize = field(default_factory=dict, compare=False)

    # Runs and statistics ask these of any rules. A kind of game that has them makes them settings.
    teams = False
    places = False
    scoring = False
    hand = 0
    time_limit = 0

    @classmethod
    def settings(cls) -> dict[str, Field[Any]]:
        return {each.name: each for each in fields(cls) if is_a_setting(each)}

    @classmethod
    def keys(cls) -> tuple[str, ...]:
        """Gives every key that a rules file or `--set` may change."""
        return (*cls.settings(), "seats", *cls.parts, "name", "about", "assumed", FOR_PLAYERS)

    @classmethod
    def keys_in(cls, layer: Layer) -> tuple[str, ...]:
        """Gives the keys that may be changed in these unchecked rules. Only a game that is a file has more."""
        return cls.keys()

    @property
    def setting_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.settings()}

    @classmethod
    def overlaid(cls, base: Layer, changes: Mapping[str, Any]) -> Layer:
        """Gives new unchecked rules, as a dictionary, in which the `changes` replace the values of `base`."""
        layer = cls.known_keys_only(nested(changes))
        if FOR_PLAYERS in base or FOR_PLAYERS in layer:
            return overlaid_at_every_size(base, layer, cls._overlaid_at_one_size)
        return cls._overlaid_at_one_size(base, layer)

    @classmethod
    def _overlaid_at_one_size(cls, base: Layer, changes: Layer) -> Layer:
        merged = copy.deepcopy(base)
        reconcile_seats_and_players(merged, cls.known_keys_only(changes))
        cls.merge(merged, changes)
        return merged

    @classmethod
    def known_keys_only(cls, layer: Layer) -> Layer:
        return inputs.only_keys(layer, "setting", cls.keys())

    @classmethod
    def merge(cls, merged: Layer, changes: Layer) -> None:
        """Writes the changes into `merged`, which is a dictionary of unchecked rules.

        A kind of game overrides this if it has nested values, such as a board, that can be changed piece by piece.
        """
        merged.update(changes)

    @classmethod
    def keys_changed_by(cls, changes: Mapping[str, Any]) -> list[str]:
        return list(nested(changes))

    @classmethod
    def read_parts(cls, layer: Layer, players: int) -> dict[str, Any]:
        """Reads the seats, and the fields that are more than a simple setting, such as a board or dice, from `layer`.

        `layer` is a dictionary of unchecked rules. The result has the values by the names of their fields.
        """
        return {"seats": read_seats(layer.get("seats", usual_seats(players)))}

    @classmethod
    def from_layer(cls, layer: Layer, changed_keys: Sequence[str] = ()) -> Self:
        """Makes rules from a dictionary in the shape of a rules file, and checks every value.

        It opens no file, so it is safe to call on the rules of a stored run. `changed_keys` lists the keys that were
        set on top of the edition or file.
        """
        layer, by_size = at_its_size(layer, cls.players)
        settings = {name: read_setting(each, layer[name]) for name, each in cls.settings().items() if name in layer}
        assumed = layer.get("assumed", [])
        facts = assumed if isinstance(assumed, list) else [assumed]
        rules = cls(
            **settings,
            **cls.read_parts(layer, settings.get("players", cls.players)),
            position=tuple(layer["position"]) if "position" in layer else None,
            name=inputs.line_of_text(layer["name"], "name"),
            about=inputs.line_of_text(layer.get("about", ""), "about"),
            assumed=tuple(inputs.line_of_text(fact, "assumed") for fact in facts),
            noun=read_noun(layer.get("noun", cls.noun), "noun", "roll"),
            piece=read_noun(layer.get("piece", cls.piece), "piece", "peg"),
            players_chosen="players" in layer,
            changed_keys=tuple(dict.fromkeys(changed_keys)),
            edition=layer.get("edition", ""),
            spellings={name: inputs.line_of_text(typed, name) for name, typed in layer.get("spellings", {}).items()},
            by_size=by_size,
        )
        rules.check()
        return rules

    def check(self) -> None:  # noqa: B027
        """Refuses rules whose values do not go together, or under which nobody could ever win."""

    def with_changes(self, changes: Mapping[str, Any]) -> Self:
        """Gives these rules with some keys changed, and checked again."""
        if not changes:
            return self
        layer = self.overlaid(self.as_base(), changes)
        return self.from_layer(layer, [*self.changed_keys, *self.keys_changed_by(changes)])

    def at_each_size(self) -> list[Self]:
        """Gives the rules for each number of players that can play, or for just the one that they insist on."""
        found = []
        with inside(Context(_Unheard())):
            for size in () if self.players_chosen else range(2, len(COLOURS) + 1):
                with suppress(InputError):
                    found.append(self.with_changes({"players": size}))
        return found or [self]

    def to_dict(self) -> dict[str, Any]:
        """Gives the rules that are in force at this size of table, as a dictionary in the shape of a rules file."""
        data: dict[str, Any] = {"name": self.name, "about": self.about, "assumed": list(self.assumed)}
        data |= {name: getattr(self, name) for name in self.settings()} | {"seats": list(self.seats)}
        if self.position:
            data["position"] = list(self.position)
        return data | self.parts_as_layer()

    def to_stored(self) -> dict[str, Any]:
        """Gives the form in which saved runs and games keep the rules: `to_dict`, with how the cards are spelled."""
        return self.to_dict() | ({"spellings": dict(self.spellings)} if self.spellings else {})

    def parts_as_layer(self) -> Layer:
        """Gives the entries of `to_dict` that are more than a simple setting, such as the kind of game or its board.

        `rules.loading.kind_in` tells the kind of game by these entries.
        """
        return {"kind": self.kind}

    def as_layer(self) -> Layer:
        """Gives the rules as `to_stored` does, but without the seats if they are the usual ones.

        The number of players is left out too, unless the user chose it. What is left out stays free to change when
        other changes are applied to these rules.
        """
        data = self.to_stored()
        if self.has_usual_seats:
            del data["seats"]
        if not self.players_chosen:
            del data["players"]
        return data

    def as_base(self) -> Layer:
        """Gives the layer over which further changes are laid, with the rules of every size of table."""
        return with_every_size(self.as_layer() | {"edition": self.edition}, self.by_size)

    def sections_by_size(self) -> dict[int, dict[str, Any]]:
        """Gives what the rules change at each size of table that has rules of its own, by dotted keys."""
        _, sections = as_in_a_file(self.as_layer(), self.by_size)
        return {size: {".".join(path): value for path, value in own.items()} for size, own in sections.items()}

    def to_toml(self) -> str:
        """Gives the text of a rules file that states all of these rules, and so needs no base."""
        data, by_size = as_in_a_file(self.as_layer(), self.by_size)
        del data["name"]  # Rules that are read from a file are named after the file.
        data.pop("spellings", None)
        plain = {key: value for key, value in data.items() if not isinstance(value, dict)}
        lines = [f"format = {inputs.FILE_FORMAT}", *toml_lines(plain)]
        if not self.players_chosen:
            lines.append(f"# players = {self.players}")
        sections = {key: value for key, value in data.items() if key not in plain and value}
        sections |= {self._toml_path(("cards", name)): card for name, card in sections.pop("cards", {}).items()}
        for name, section in sections.items():
            lines += ["", f"[{name}]", *toml_lines(section)]
        for size, section in by_size.items():
            lines += ["", f"[{FOR_PLAYERS}.{size}]"]
            lines += [f"{self._toml_path(path)} = {toml_value(value)}" for path, value in section.items()]
        return "\n".join(lines) + "\n"

    def _toml_path(self, path: tuple[str, ...]) -> str:
        keys = (path[0], self.spelled(path[1]), *path[2:]) if path[0] == "cards" else path
        return ".".join(map(toml_key, keys))

    def identity(self) -> dict[str, Any]:
        """Gives all that decides how games go. Saved results are reused only for rules with the same identity."""
        return {key: value for key, value in self.to_dict().items() if key not in LABELS}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {self.players} players>"

    @property
    def side_count(self) -> int:
        """Gives the number of players or teams that compete. Seat `s` belongs to side `s % side_count`."""
        return 2 if self.teams else self.players

    @property
    def pawns_needed(self) -> int:
        """Gives the number of pawns that a side must bring Home to win.

        In a game without pawns it is 1, and only the winner is counted as having a pawn Home.
        """
        return 1

    @property
    def counted(self) -> tuple[str, ...]:
        """Names the things with which a game may end, such as a tie-break, whose share of the games results give."""
        return ()

    @property
    def has_effects(self) -> bool:
        return False

    @property
    def size(self) -> tuple[int, ...]:
        """Gives the numbers that decide the shapes of the arrays that a plug-in is shown."""
        return (self.players,)

    @property
    def until_won(self) -> Self:
        """Gives rules that play the same games as these, but end each one as soon as its winner is known."""
        return self

    @property
    def cost_of_a_card(self) -> float:
        """Weighs the work of playing a card against that in classic, so that a slow game gets fewer games by default.

        It is a rough guess and is never timed, since an answer must be the same on every machine.
        """
        return (3 if self.hand else 1) * (2 if self.teams else 1)

    @property
    def has_usual_seats(self) -> bool:
        return self.seats == usual_seats(self.players)

    @cached_property
    def colours(self) -> tuple[int, ...]:
        """Gives for each seat the index of its colour in `COLOURS`."""
        return tuple(COLOURS.index(seat) for seat in self.seats)

    def seat_of(self, colour: object) -> int:
        return self.seats.index(inputs.choice(colour, "colour in play", self.seats))

    @property
    @abstractmethod
    def card_names(self) -> tuple[str, ...]:
        """Names each card, which is whatever a move is played with, such as a die's face.

        Records keep its index here.
        """

    @property
    def card_noun(self) -> str:
        """Gives the word for a card in the message that refuses one which does not exist."""
        return self.noun

    def spelled(self, card: str) -> str:
        """Gives a card's name as sentences write it, which is as it was typed: "Tall Poppy" for `tall_poppy`."""
        return self.spellings.get(card, card)

    def card_number(self, card: object) -> int:
        if card_name(card) not in self.card_names:
            raise unknown(self.card_noun, card, self.card_names)
        return self.card_names.index(card_name(card))

    def _is_a_card(self, text: str) -> bool:
        return inputs.key_of(text).removesuffix("!") in self.card_names

    def card_numbers_in(self, cards: object, what: str) -> list[int]:
        """Gives the index in `card_names` of each card in a list, or in a text with commas or spaces between the names.

        A name may contain spaces too, so the longest name that fits is taken first. An error message calls the list
        `what`.
        """
        if not isinstance(cards, str):
            return [self.card_number(name) for name in inputs.words(cards, what)]
        if self._is_a_card(cards):
            return [self.card_number(cards)]
        numbers = []
        for typed in cards.strip("[] ").split(","):
            words = typed.split()
            while words:
                longest_first = [" ".join(words[:count]) for count in range(min(len(words), 20), 0, -1)]
                name = next(filter(self._is_a_card, longest_first), words[0])
                numbers.append(self.card_number(name))
                words = words[len(name.split()) :]
        return numbers
