"""How rules differ from the edition that they are built on."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from simsorry.errors import InputError
from simsorry.rules.layers import EDITIONS
from simsorry.rules.ruleset import Rules

_NO_RULES = ("name", "about", "assumed", "noun", "players", "seats")


def _in_tables(old: Any, new: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*new, *old]):  # A card's table leaves out the actions that it lacks.
            yield from _in_tables(old.get(name), new.get(name, False), f"{key}.{name}".lstrip("."))
    elif old != new:
        yield key, new


def differences(old: Rules, new: Rules) -> dict[str, Any]:
    """The new values, by the keys that would set them."""
    return dict(_in_tables(old.to_dict(), new.to_dict()))


def edition_of(rules: Rules) -> Rules:
    """At the same table if it can be. For a file that stands on its own, the edition that is most like it."""
    names = [rules._edition] if rules._edition else EDITIONS
    edition = min(map(Rules.load, names), key=lambda each: len(differences(each, rules).keys() - _NO_RULES))
    with suppress(InputError):
        return Rules.load(edition, seats=rules.seats)
    return edition


def base_of(rules: Rules) -> Rules | None:
    """The edition of a variant. Another size of table makes no variant."""
    return edition if (edition := edition_of(rules)) != rules else None
