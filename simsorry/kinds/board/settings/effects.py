"""Effects, which are things that happen with no choice. A card, a square or the start of every turn has a list of them.

The rules are under "Effects" in docs/rules.md.
"""

from dataclasses import dataclass
from typing import Any, Literal

from simsorry import inputs
from simsorry.core.phrases import listed
from simsorry.errors import InputError, blaming, quoted

MAX_EFFECTS = 4
MAX_COUNT = 30  # A card or an effect counts at most this many squares.
_LONGEST_WARP = 119  # This is one less than the longest track. The board in play is checked later.

# The engine knows each of these words by its index.
CONDITIONS = ("always", "leading", "last")
WHO = ("me", "next", "opponents", "everyone", "leader", "last")
PAWNS = ("front", "rear", "moved")
DEEDS = ("forward", "back", "warp", "to_start", "start", "shield", "skip", "again", "spin")

EFFECT_KEYS = ("if", "who", "pawn", *DEEDS)
MOST_SQUARES = {"forward": MAX_COUNT, "back": MAX_COUNT, "warp": _LONGEST_WARP}  # The other deeds take no count.
WITHOUT_A_PAWN = ("start", "shield", "skip", "again", "spin")
WITHOUT_WHO = ("again", "spin")

Carrier = Literal["card", "square", "turn"]  # This is the sort of thing that has the list of effects.


@dataclass(frozen=True)
class Effect:
    """One effect: what it `does`, to whom, to which pawn, and on what condition."""

    does: str
    count: int = 0  # A forward move, a backward move or a warp goes this many squares.
    who: str = "me"
    pawn: str = "front"
    condition: str = "always"  # A rules file calls this `if`.


def _usual_pawn(does: str, who: str, carrier: Carrier) -> str:
    return "moved" if (carrier, who) == ("square", "me") and does not in WITHOUT_A_PAWN else "front"


def _deed(data: dict[str, Any]) -> tuple[str, int]:
    """Gives the one thing that an effect does, with its count. A key that is 0 or false counts as left out."""
    counts = {key: inputs.whole(data[key] or 0, key, 0, MOST_SQUARES[key]) for key in MOST_SQUARES.keys() & data.keys()}
    given = [key for key in DEEDS if key in data and (counts[key] if key in counts else inputs.flag(data[key], key))]
    if not given:
        raise InputError(f"the effect does nothing; give it one of {listed(DEEDS, 'or')}")
    if len(given) > 1:
        raise InputError(f"the effect has {listed(given)}, and can have only one; write an effect for each")
    return given[0], counts.get(given[0], 0)


def _effect(data: Any, carrier: Carrier) -> Effect:
    data = inputs.only_keys(data, "effect key", EFFECT_KEYS)
    does, count = _deed(data)
    for key, deeds in (("pawn", WITHOUT_A_PAWN), ("who", WITHOUT_WHO)):
        if key in data and does in deeds:
            raise InputError(f"{does} cannot be combined with {key}; drop {key}")
    who = inputs.choice(data.get("who", "me"), "value of who", WHO)
    usual = _usual_pawn(does, who, carrier)
    pawn = inputs.choice(data.get("pawn", usual), "value of pawn", PAWNS)
    if pawn == "moved" and usual != "moved":
        raise InputError('pawn = "moved" is only for a square\'s effect with who = "me"; use "front" or "rear"')
    if (does, carrier) == ("again", "turn"):
        raise InputError("again cannot be combined with each_turn; put it on a card or a square")
    return Effect(does, count, who, pawn, inputs.choice(data.get("if", "always"), "value of if", CONDITIONS))


def read_effects(value: Any, key: str, carrier: Carrier) -> tuple[Effect, ...]:
    """Reads and checks a list of effects. `key` is its dotted key, by which a message names it."""
    if inputs.is_nothing(value):
        return ()
    if not isinstance(value, list):
        raise InputError(f'{key} is {quoted(value)}; give a list such as [{{ who = "leader", back = 10 }}]')
    if len(value) > MAX_EFFECTS:
        raise InputError(f"{key} has {len(value)} effects, over the limit of {MAX_EFFECTS}; drop some")
    effects = []
    for number, data in enumerate(value, 1):
        with blaming(f"{key}.{number}"):
            effects.append(_effect(data, carrier))
    return tuple(effects)


def effects_as_layer(effects: tuple[Effect, ...], carrier: Carrier) -> list[dict[str, Any]]:
    """Gives effects as a rules file would have them, without the keys that have their usual values."""

    def as_layer(effect: Effect) -> dict[str, Any]:
        usual = {"if": "always", "who": "me", "pawn": _usual_pawn(effect.does, effect.who, carrier)}
        given = {"if": effect.condition, "who": effect.who, "pawn": effect.pawn}
        return {key: value for key, value in given.items() if value != usual[key]} | {effect.does: effect.count or True}

    return list(map(as_layer, effects))
