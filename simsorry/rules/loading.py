"""Turns an edition's name, a rules file or rules that were stored into a checked `Ruleset`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar, overload, runtime_checkable

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.layers import Layer, nested
from simsorry.core.phrases import listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.table_sizes import FOR_PLAYERS
from simsorry.errors import InputError, blaming, quoted, unknown
from simsorry.files import user_path
from simsorry.kinds.board import names_a_file
from simsorry.kinds.registry import KINDS
from simsorry.rules.editions import EDITIONS, LATER_EDITIONS, edition_layer, editions_of
from simsorry.small_game_driver.file_rules import FileRules, OwnRules
from simsorry.small_game_driver.game_files import digest_of_source, game_file_from, read_game_file

_MAX_BASES = 10
_NO_CODE = "a file cannot name a game that is code; give the .py file with --rules, and its settings with --set"
_FEW_CARDS = 5  # A file that lists no more different cards than this has probably meant to add them to a deck.

OfOneKind = TypeVar("OfOneKind", bound=Ruleset)


@runtime_checkable
class HoldsRules(Protocol):
    """Anything that wraps a `Ruleset`. It stands for the public `Rules`, whose module imports this one."""

    def _checked(self) -> Ruleset: ...


_Source = str | Path | Ruleset | HoldsRules


def is_code(name: object) -> bool:
    return str(name).strip().lower().endswith(".py")


def refuse_code(name: str) -> str:
    """Gives back the name of some rules that a file has named, unless it is that of a game that is written as code."""
    if is_code(name):
        raise InputError(_NO_CODE)
    return name


def kind_in(layer: Layer) -> str:
    """Gives the kind of game of some unchecked rules.

    Rules that name no kind are from the first releases, in which only Express had dice.
    """
    return inputs.choice(layer.get("kind", "express" if "dice" in layer else "board"), "kind of game", KINDS)


def _refuse_keys_of_other_kinds(own: type[Ruleset], base: Layer, changes: Mapping[str, Any]) -> None:
    for key in sorted(nested(changes).keys() - own.keys_in(base)):
        for kind, other in KINDS.items():
            if key in other.ruleset.keys():  # noqa: SIM118
                fix = f"use the rules {editions_of(kind)[0]} as the base"
                if issubclass(own, FileRules) and (settings := own.declared_in(base)[0]):
                    fix = f"change {listed(settings, 'or')}"
                raise InputError(f"{key} has no meaning in {own.title}; drop it, or {fix}")


def _overlaid(base: Layer, changes: Mapping[str, Any]) -> Layer:
    ruleset = KINDS[base["kind"]].ruleset
    _refuse_keys_of_other_kinds(ruleset, base, changes)
    return ruleset.overlaid(base, changes)


def _base_of_a_file_without_one(data: Layer) -> Layer:
    """Gives what a rules file that names no base is laid over.

    A board game starts from the board and the deck of classic, but cards that the file lists are its whole deck.
    """
    if (kind := kind_in(data)) == OwnRules.kind:
        raise InputError(_NO_CODE)
    if kind != "board":
        return {"kind": kind, "edition": editions_of(kind)[0]}
    classic = edition_layer("classic")
    if "cards" in data:
        return {"kind": kind, "board": classic["board"], "cards": {}}
    return {key: classic[key] for key in ("kind", "board", "cards", "edition")}


def _with_decks_beside(path: Path, data: Layer) -> None:
    """Changes each file that `data` names as a deck, so that it is looked for beside the rules file at `path`."""
    by_size = data.get(FOR_PLAYERS)
    for section in (data, *(by_size.values() if isinstance(by_size, dict) else ())):
        if isinstance(section, dict) and isinstance(section.get("deck"), str) and "=" not in section["deck"]:
            section["deck"] = path.parent / section["deck"]


def _as_an_edition(text: str) -> str:
    return inputs.key_of(text).replace("_", "-")


def _over_its_base(data: Layer, read_base: Callable[[str], Layer]) -> Layer:
    """Lays the content of a rules file over its base, which `read_base` finds by its name."""
    data = {"about": ""} | data
    if "base" in data:
        base = read_base(inputs.line_of_text(data.pop("base"), "base"))
    else:
        base = _base_of_a_file_without_one(data)
    if "kind" in data and kind_in({"kind": data.pop("kind")}) != base["kind"]:
        raise InputError(f"its base is of the kind {base['kind']}, and it names another; drop kind")
    return _overlaid(base, data)


def _read_layers(source: str | Path, heirs: Sequence[Path] = ()) -> Layer:
    """Gives an edition by its name, or a file laid over everything that it inherits.

    `heirs` are the files that led here through their `base`, the nearest last.
    """
    text, folder = str(source).strip(), heirs[-1].parent if heirs else Path()
    if not text:
        raise unknown("rules", text, EDITIONS)
    path = folder / user_path(text)
    if isinstance(source, str) and (name := _as_an_edition(text)) in EDITIONS:
        if not (name in LATER_EDITIONS and path.is_file() and path not in heirs):
            return edition_layer(name)
        notices.warning(f"{path} is read as your file, and not as the edition {name}; rename the file to play that.")
    if not path.suffix and len(path.parts) == len(folder.parts) + 1 and not (len(text) < 200 and path.is_file()):
        raise unknown("rules", text, EDITIONS)
    if len(heirs) > _MAX_BASES:
        raise InputError("the bases go round in a circle; make one of them an edition")
    if is_code(text):
        return OwnRules.layer_of(read_game_file(path))
    with blaming(path):
        data = inputs.read_toml(path)
        _with_decks_beside(path, data)
        return _over_its_base({"name": path.stem} | data, lambda base: _read_layers(refuse_code(base), [*heirs, path]))


@contextmanager
def _hinting_at_a_base(layer: Layer) -> Iterator[None]:
    """Adds a likely cause to an error about the cards of a file whose few cards are its whole deck."""
    try:
        yield
    except InputError as error:
        if (
            "edition" in layer
            or "cards" not in layer
            or layer["kind"] != "board"
            or len(layer["cards"]) > _FEW_CARDS
            or "card" not in str(error)
        ):
            raise
        raise InputError(f'{error}. With no base, the cards listed are the whole deck: add base = "classic"') from None


@overload
def load_rules(source: OfOneKind, /, **changes: Any) -> OfOneKind: ...
@overload
def load_rules(source: _Source = "classic", /, **changes: Any) -> Ruleset: ...
def load_rules(source: _Source = "classic", /, **changes: Any) -> Ruleset:
    """Gives an edition, a file or other rules, with the `changes` laid over them."""
    if isinstance(source, Ruleset):
        if changes:
            _refuse_keys_of_other_kinds(type(source), source.parts_as_layer(), changes)
        return source.with_changes(changes)
    if isinstance(source, HoldsRules):
        return load_rules(source._checked(), **changes)
    if not isinstance(source, str | Path):
        raise InputError(f"rules is {quoted(source)}; give an edition, a TOML file or Rules")
    layer = _read_layers(source)
    ruleset = KINDS[layer["kind"]].ruleset
    if not changes and source not in EDITIONS and not is_code(source):
        with blaming(source), _hinting_at_a_base(layer):
            return ruleset.from_layer(layer)
    with _hinting_at_a_base(layer):
        return ruleset.from_layer(_overlaid(layer, changes), ruleset.keys_changed_by(changes))


def rules_from_dict(data: dict[str, Any], changed_keys: Sequence[str] = ()) -> Ruleset:
    """Makes rules from what `Ruleset.to_stored` gave. It opens no file, so it is safe to call on a stored run."""
    return KINDS[kind_in(data)].ruleset.from_layer(data, changed_keys)


def load_its_code(rules: Ruleset, plugins: Sequence[object]) -> None:
    """Loads the code of a user's own game, whose rules were stored, from among the files that the user has named.

    Only a file that has the stored digest of its source is run, since the others may be strategies.
    """
    if isinstance(rules, OwnRules):
        for path in (user_path(str(each)) for each in plugins if is_code(each)):
            with blaming(path):
                source = inputs.read_text(path)
            if digest_of_source(source) == rules.declared["source"]:
                game_file_from(str(path), source)
        _ = rules.file  # This refuses the rules if their code is still missing.


def _edition_as_base(base: str) -> Layer:
    if _as_an_edition(base) not in EDITIONS:
        raise InputError(
            f"base is {quoted(base)}, and here it must be an edition; `simsorry rules FILE` prints a file without one"
        )
    return edition_layer(_as_an_edition(base))


def rules_from_a_stranger(data: Layer) -> Ruleset:
    """Makes rules from the content of a rules file that may not name another file, either as its base or as a deck."""
    data = {"name": "mine"} | inputs.plain_keys(data)
    by_size = nested(data).get(FOR_PLAYERS)
    for section in (data, *(by_size.values() if isinstance(by_size, dict) else ())):
        if isinstance(section, dict) and names_a_file(nested(section).get("deck")):
            raise InputError('deck names a file, which cannot be opened from here; write it like deck = "1=5,sorry=0"')
    layer = _over_its_base(data, _edition_as_base)
    return KINDS[layer["kind"]].ruleset.from_layer(layer)
