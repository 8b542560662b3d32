"""Rules that differ by the size of the table, as the sections `[for_players.N]` of a rules file give them.

While rules are being loaded, a layer that has such sections keeps a whole layer for each of their sizes, and every
later change is laid over all of them. So a file's plain keys override the sections of its base, and options override
everything. Once the rules are checked they are those of one size, and remember only how the other sizes differ.
"""

from collections.abc import Callable, Mapping
from typing import Any

from simsorry import inputs
from simsorry.core.layers import Difference, Layer, changed_values, nested, patched
from simsorry.core.seats import COLOURS
from simsorry.errors import InputError, UnknownName, blaming, quoted

FOR_PLAYERS = "for_players"
OTHER_SIZES = 0  # This stands for every size of table that has no section of its own.
_SEATING = ("players", "seats")
_REFUSAL = "refusal"  # A layer that could not take some change has the reason here, for when that size is played.

Overlay = Callable[[Layer, Layer], Layer]  # It gives a copy of the first layer with the second laid over it.
BySize = Mapping[int, list[Difference]]


def _without(layer: Layer, *keys: str) -> Layer:
    return {key: value for key, value in layer.items() if key not in keys}


def _sections(given: object) -> dict[int, Layer]:
    """Reads the value of `for_players`, and gives the changes of each size that it names."""
    if not (isinstance(given, dict) and all(isinstance(section, dict) for section in given.values())):
        raise InputError(f"for_players is {quoted(given)}; name a size and a key, as in for_players.3.pawns=3")
    sections = {}
    for name, section in given.items():
        size = inputs.whole(name, "the size in for_players", 2, len(COLOURS))
        if size in sections:
            raise InputError(f"for_players.{size} is given twice; keep one")
        sections[size] = nested(section)
        for key in sorted(sections[size].keys() & {"players", "base", FOR_PLAYERS}):
            raise InputError(f"for_players.{size} cannot hold {key}; move {key} to the top of the rules")
    return sections


def _refusing(layer: Layer, error: InputError) -> Layer:
    return {_REFUSAL: str(error)} | layer


def _with_plain_keys(layers: dict[int, Layer], changes: Layer, overlay: Overlay) -> dict[int, Layer]:
    """Lays the changes over the layer of each size. They are refused at once only if no size can take them."""
    seating = {key: changes[key] for key in _SEATING if key in changes}
    seated = layers | {OTHER_SIZES: overlay(layers[OTHER_SIZES], seating)}
    if "seats" in seating and (size := seated[OTHER_SIZES]["players"]) in layers:
        seated[size] = overlay(layers[size], seating)
    changed, errors = {}, []
    for size, layer in seated.items():
        try:
            changed[size] = overlay(layer, _without(changes, *_SEATING))
        except InputError as error:
            changed[size] = _refusing(layer, error)
            errors.append(error)
    if len(errors) == len(layers):
        raise errors[0]
    return changed


def _with_section(layer: Layer, size: int, section: Layer, overlay: Overlay) -> Layer:
    """Lays one size's section over its layer. A mistyped name is refused at once, and a bad value only if it counts."""
    with blaming(f"for_players.{size}"):
        try:
            changed = overlay(layer, _without(section, "seats"))
            if "seats" in section and (count := len(inputs.words(section["seats"], "seats"))) != size:
                raise InputError(f"seats lists {count} colours; list {size}")
        except UnknownName:
            raise
        except InputError as error:
            return _refusing(layer, error)
    return changed | {key: section[key] for key in section.keys() & {"seats"}}


def overlaid_at_every_size(base: Layer, changes: Layer, overlay: Overlay) -> Layer:
    """Lays `changes` over `base`, where one of the two has sections for sizes of table."""
    plain = _without(base, FOR_PLAYERS)
    if FOR_PLAYERS in changes and inputs.is_nothing(changes[FOR_PLAYERS]):
        return overlay(plain, _without(changes, FOR_PLAYERS))
    sections = _sections(changes.get(FOR_PLAYERS, {}))
    new = {size: overlay(plain, {"players": size}) for size in sections}
    layers = {OTHER_SIZES: plain} | new | base.get(FOR_PLAYERS, {})
    layers = _with_plain_keys(layers, _without(changes, FOR_PLAYERS), overlay)
    for size, section in sections.items():
        layers[size] = _with_section(layers[size], size, section, overlay)
    return layers.pop(OTHER_SIZES) | {FOR_PLAYERS: layers}


def at_its_size(layer: Layer, usual_size: int) -> tuple[Layer, BySize]:
    """Picks the layer for the number that play, and gives it with how the layer of every size differs from it."""
    if FOR_PLAYERS not in layer:
        return layer, {}
    layers = {OTHER_SIZES: _without(layer, FOR_PLAYERS)} | layer[FOR_PLAYERS]
    size = inputs.whole(layer.get("players", usual_size), "players", 2, len(COLOURS))
    chosen = _without(layers.get(size, layers[OTHER_SIZES]), "players")
    if _REFUSAL in chosen:
        raise InputError(f"with {size} players, {chosen[_REFUSAL]}")
    by_size = {each: list(changed_values(chosen, _without(layers[each], "players"))) for each in sorted(layers)}
    return chosen | ({"players": size} if "players" in layer else {}), by_size


def with_every_size(layer: Layer, by_size: BySize) -> Layer:
    """Reverses `at_its_size`, so that further changes can be laid over every size."""
    if not by_size:
        return layer
    layers = {size: patched(layer, differences) for size, differences in by_size.items()}
    plain = layers.pop(OTHER_SIZES)
    return plain | {FOR_PLAYERS: {size: each | {"players": size} for size, each in layers.items()}}


def as_in_a_file(layer: Layer, by_size: BySize) -> tuple[Layer, dict[int, dict[tuple[str, ...], Any]]]:
    """Gives the plain keys of rules, and for each size the paths and values that its section of a file would have."""
    whole = with_every_size(layer, by_size)
    plain = _without(whole, FOR_PLAYERS, _REFUSAL)
    sections = {
        size: {
            path: False if value is None else value  # A card's section leaves out the actions that it lacks.
            for path, value in changed_values(plain, own)
            if path[0] not in ("players", "spellings", _REFUSAL) and (path, value) != (("seats",), None)
        }
        for size, own in whole.get(FOR_PLAYERS, {}).items()
    }
    return plain, {size: section for size, section in sections.items() if section}
