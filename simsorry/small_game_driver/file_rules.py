"""The rules of a game that is written as a file: a box that ships with simsorry, or a game of the user's own."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self

from simsorry import inputs
from simsorry.core.layers import Layer
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.core.setting_text import settings_text
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError
from simsorry.small_game_driver.file_settings import COMMON, as_arrays, read_value
from simsorry.small_game_driver.game_files import GameFile, digest_of_source, named_game_file, read_game_file

_read_once = cache(read_game_file)


@dataclass(frozen=True, kw_only=True, repr=False)
class FileRules(Ruleset):
    """Rules whose settings are not fields, since only the game's file knows them."""

    noun: str = field(default="move", compare=False)
    as_json: str  # This holds the values of the game's own settings, in a form that can be hashed.
    moves: tuple[str, ...] = field(compare=False)

    @classmethod
    @abstractmethod
    def declared_in(cls, layer: Layer) -> tuple[Mapping[str, Any], tuple[str, ...]]:
        """Gives the defaults of the game's own settings, and the names of its moves."""

    @property
    @abstractmethod
    def file(self) -> GameFile: ...

    @classmethod
    def keys_in(cls, layer: Layer) -> tuple[str, ...]:
        return (*cls.keys(), *cls.declared_in(layer)[0])

    @classmethod
    def known_keys_only(cls, layer: Layer) -> Layer:
        return layer  # They are checked in `merge`, which can see whose rules they are.

    @classmethod
    def merge(cls, merged: Layer, changes: Layer) -> None:
        for key, value in inputs.only_keys(changes, "setting", cls.keys_in(merged)).items():
            is_a_part = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if is_a_part else value

    @classmethod
    def read_parts(cls, layer: Layer, players: int) -> dict[str, Any]:
        defaults, moves = cls.declared_in(layer)
        values = {name: read_value(name, default, layer.get(name, default)) for name, default in defaults.items()}
        return super().read_parts(layer, players) | {"as_json": json.dumps(values), "moves": moves}

    @cached_property
    def own_settings(self) -> dict[str, Any]:
        return dict(json.loads(self.as_json))

    @property
    def setting_values(self) -> dict[str, Any]:
        return super().setting_values | self.own_settings

    @property
    def as_the_code_reads(self) -> dict[str, Any]:
        # With a fixed size, one compile serves every table.
        colours = [*self.colours, *[-1] * len(COLOURS)][: len(COLOURS)]
        return super().setting_values | {"colours": colours} | as_arrays(self.own_settings)

    def check(self) -> None:
        if self.file.hook("check") and (cause := self.file.call("check", SimpleNamespace(**self.as_the_code_reads))):
            raise InputError(" ".join(str(cause).split()))

    def parts_as_layer(self) -> Layer:
        return {"kind": self.kind} | dict(json.loads(self.as_json))

    @cached_property
    def card_names(self) -> tuple[str, ...]:
        return tuple(map(card_name, self.moves))

    def spelled(self, card: str) -> str:
        return self.moves[self.card_names.index(card)] if card in self.card_names else card


def _own_defaults(file: GameFile) -> dict[str, Any]:
    return {name: value for name, value in file.settings.items() if name not in COMMON}


@dataclass(frozen=True, kw_only=True, repr=False)
class BoxRules(FileRules):
    """The rules of a shipped game. A subclass gives its `kind`, its `title` and the `path` of its file."""

    path: ClassVar[Path]

    @classmethod
    def declared_in(cls, layer: Layer) -> tuple[Mapping[str, Any], tuple[str, ...]]:
        return _own_defaults(_read_once(cls.path)), _read_once(cls.path).moves

    @property
    def file(self) -> GameFile:
        return _read_once(self.path)

    @property
    def counted(self) -> tuple[str, ...]:
        return self.file.counted


@dataclass(frozen=True, kw_only=True, repr=False)
class OwnRules(FileRules):
    """The rules of a user's own game. They are stored with all that is needed to read a run, but without the code."""

    kind = "own"
    title = "your game"

    digest: str
    declared: Layer = field(compare=False)  # This is what `layer_of` keeps under "game".

    @staticmethod
    def layer_of(file: GameFile) -> Layer:
        game: Layer = {"file": Path(file.path).name, "sha256": file.digest, "moves": list(file.moves)}
        game |= {"source": digest_of_source(file.source), "counted": list(file.counted)}
        game["max_turns"] = file.settings.get("max_turns", Ruleset.max_turns)
        labels = {"name": Path(file.path).stem, "about": file.about, "kind": OwnRules.kind}
        common = {name: value for name, value in file.settings.items() if name in COMMON}
        return labels | common | {"game": game | {"settings": _own_defaults(file)}}

    @classmethod
    def declared_in(cls, layer: Layer) -> tuple[Mapping[str, Any], tuple[str, ...]]:
        return layer["game"]["settings"], tuple(layer["game"]["moves"])

    @classmethod
    def read_parts(cls, layer: Layer, players: int) -> dict[str, Any]:
        return super().read_parts(layer, players) | {"digest": layer["game"]["sha256"], "declared": layer["game"]}

    @property
    def file(self) -> GameFile:
        if not (file := named_game_file(self.digest)):
            name = self.declared["file"]
            raise InputError(f"these games were played by the code in {name}; name that file, unedited, with --plugin")
        return file

    @property
    def counted(self) -> tuple[str, ...]:
        return tuple(self.declared["counted"])

    def check(self) -> None:
        if named_game_file(self.digest):  # Stored rules were checked when they were played.
            super().check()

    def parts_as_layer(self) -> Layer:
        return super().parts_as_layer() | {"game": self.declared}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"game": self.digest}

    def as_written(self) -> Self:
        """Gives the rules with the file's own settings, which stand in for an edition. The seats are kept."""
        layer = self.to_dict() | {"max_turns": self.declared["max_turns"]}
        return self.from_layer(layer | self.declared["settings"])

    def to_toml(self) -> str:
        settings = settings_text({"players": self.players} | self.own_settings)
        raise InputError(f"no rules file can hold the code of {self.declared['file']}; --set changes {settings}")

    def __getstate__(self) -> dict[str, Any]:
        """Takes the code along to a worker, which loads it when it unpickles the file."""
        return vars(self) | {"_file": named_game_file(self.digest)}
