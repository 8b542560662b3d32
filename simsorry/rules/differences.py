"""How rules differ from the edition that they are built on."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.rules.editions import editions_of
from simsorry.rules.loading import load_rules

_NO_RULES = ("name", "about", "assumed", "noun", "players", "seats")


def _in_tables(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in dict.fromkeys([*new, *old]):  # A card's table leaves out the actions that it lacks.
            yield from _in_tables(old.get(name), new.get(name, False), (*path, name))
    elif old != new:
        yield path, new


def differences(old: Ruleset, new: Ruleset) -> dict[str, Any]:
    """The new values, by their dotted keys. A card that the new rules lack has the value False."""
    return {".".join(path): value for path, value in _in_tables(old.to_dict(), new.to_dict())}


def as_edition_and_changes(rules: Ruleset) -> tuple[str, dict[str, Any]]:
    """The arguments of `Rules.load` that give the same game under the same name, with no file."""
    edition = load_rules(edition_of(rules).name)
    changes: dict[str, Any] = {}
    cards: dict[str, Any] = {}
    for path, value in _in_tables(edition.to_dict(), rules.to_dict()):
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
    """At the same table if it can be. For a file that stands on its own, the edition that is most like it."""
    names = [rules.edition] if rules.edition else editions_of(rules.kind)
    edition = min(map(load_rules, names), key=lambda each: len(differences(each, rules).keys() - _NO_RULES))
    with suppress(InputError):
        return load_rules(edition, seats=rules.seats)
    return edition


def base_of(rules: Ruleset) -> Ruleset | None:
    """The edition of a variant. Another size of table makes no variant."""
    return edition if (edition := edition_of(rules)) != rules else None
