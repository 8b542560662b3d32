"""The editions that ship with simsorry. Each is a rules file, which names its kind of game or another edition."""

from functools import cache
from pathlib import Path

from simsorry import inputs
from simsorry.core.layers import Layer
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.registry import KINDS

_FIRST_EDITIONS = "classic retro modern fire-and-ice partnership points rivals trouble maedn express"
# These editions were added after users could have given their own files such names, so a file of that name wins.
LATER_EDITIONS = ("spin", "ludo", "ludo-stars", "parcheesi", "shakin", "revenge", "sliders")
EDITIONS = {
    name: Path(__file__).with_name("edition_files") / f"{name}.toml"
    for name in (*_FIRST_EDITIONS.split(), *LATER_EDITIONS)
}


@cache
def edition_layer(name: str) -> Layer:
    """Gives an edition's rules as plain dictionaries, laid over those of the edition that it is based on."""
    data = inputs.read_toml(EDITIONS[name])
    base = edition_layer(data.pop("base")) if "base" in data else {"kind": data.pop("kind")}
    return KINDS[base["kind"]].ruleset.overlaid(base, {**data, "name": name}) | {"edition": name}


def edition(name: str) -> Ruleset:
    """Gives the rules of an edition. Unlike `load_rules`, it never takes a user's file of the same name."""
    return KINDS[edition_layer(name)["kind"]].ruleset.from_layer(edition_layer(name))


def editions_of(kind: str) -> list[str]:
    """Gives the names of the editions of one kind of game, with the usual edition first."""
    return [name for name in EDITIONS if edition_layer(name)["kind"] == kind]
