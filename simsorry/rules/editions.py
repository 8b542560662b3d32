"""The editions that ship with simsorry. Each is a rules file, which names its kind of game or another edition."""

from functools import cache
from pathlib import Path

from simsorry import inputs
from simsorry.core.layers import Layer
from simsorry.kinds.registry import KINDS

_NAMES = "classic retro modern fire-and-ice partnership points rivals trouble maedn express"
EDITIONS = {name: Path(__file__).with_name("edition_files") / f"{name}.toml" for name in _NAMES.split()}


@cache
def edition_layer(name: str) -> Layer:
    """Gives an edition's rules as plain dictionaries, laid over those of the edition that it is based on."""
    data = inputs.read_toml(EDITIONS[name])
    base = edition_layer(data.pop("base")) if "base" in data else {"kind": data.pop("kind")}
    return KINDS[base["kind"]].ruleset.overlaid(base, {**data, "name": name}) | {"edition": name}


def editions_of(kind: str) -> list[str]:
    """Gives the names of the editions of one kind of game, with the usual edition first."""
    return [name for name in EDITIONS if edition_layer(name)["kind"] == kind]
