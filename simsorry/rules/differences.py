"""How rules differ from the edition that they are built on."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules

_NOT_COMPARED = ("name", "about", "assumed", "noun", "players", "seats")


def _changed_values(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yields the path of keys and the new value of everything that differs between two nested dictionaries."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*new, *old]):  # A card's section leaves out the actions that it lacks.
            yield from _changed_values(old.get(name), new.get(name, False), (*path, name))
    elif old != new:
        yield path, new


def differences(old: Ruleset, new: Ruleset) -> dict[str, Any]:
    """Gives each value in which `new` differs from `old`, by its dotted key. A card that `new` lacks has False."""
    return {".".join(path): value for path, value in _changed_values(old.to_dict(), new.to_dict())}


def as_edition_and_changes(rules: Ruleset) -> tuple[str, dict[str, Any]]:
    """Gives an edition and changes from which `Rules.load` makes the same game under the same name, with no file."""
    edition = load_rules(edition_of(rules).name)
    changes: dict[str, Any] = {}
    cards: dict[str, Any] = {}
    for path, value in _changed_values(edition.to_dict(), rules.to_dict()):
        if path[0] != "cards":
            changes[".".join(path)] = value
        elif len(path) == 2:
            cards[path[1]] = value or {"copies": 0}
        else:
            cards.setdefault(path[1], {})[path[2]] = value
    changes.pop("about", None)
    if rules.players_chosen and not edition.players_chosen:
        changes["players"] = rules.players
    if rules.has_usual_seats and edition.has_usual_seats:
        changes.pop("seats", None)
    if any("." in name or "=" in name for name in cards):  # Such a name cannot stand in a dotted key.
        return edition.name, changes | {"cards": cards}
    return edition.name, changes | {
        f"cards.{name}.{key}": value for name, card in cards.items() for key, value in card.items()
    }


def edition_of(rules: Ruleset) -> Ruleset:
    """Gives the edition that the rules are built on, with the same seats as the rules if the edition allows them.

    For a file that is built on no edition, it gives the edition that differs from the file least.
    """
    names = [rules.edition] if rules.edition else editions_of(rules.kind)
    edition = min(map(load_rules, names), key=lambda each: len(differences(each, rules).keys() - _NOT_COMPARED))
    with suppress(InputError):
        return load_rules(edition, seats=rules.seats)
    return edition


def base_of(rules: Ruleset) -> Ruleset | None:
    """Gives the edition of which these rules are a variant, or None if they differ from it only in their seats."""
    return edition if (edition := edition_of(rules)) != rules else None
