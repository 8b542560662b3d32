"""How rules differ from the edition that they are built on."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from simsorry.core.layers import Difference, changed_values
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.core.table_sizes import FOR_PLAYERS
from simsorry.errors import InputError
from simsorry.rules.editions import edition, editions_of
from simsorry.rules.loading import load_rules
from simsorry.small_game_driver.file_rules import OwnRules

_NOT_COMPARED = ("name", "about", "assumed", "noun", "piece", "players", "seats")


def _changed_values(old: Ruleset, new: Ruleset) -> Iterator[Difference]:
    """Yields what differs between two sets of rules. A card's action that `new` lacks, or a whole card, is False."""
    for path, value in changed_values(old.to_dict(), new.to_dict()):
        yield path, False if value is None else value


def differences(old: Ruleset, new: Ruleset) -> dict[str, Any]:
    """Gives each value in which `new` differs from `old`, by its dotted key. A card that `new` lacks has False."""
    return {".".join(path): value for path, value in _changed_values(old, new)}


def _changes_between(old: Ruleset, new: Ruleset) -> dict[str, Any]:
    """Gives the changes that make the game `new` of `old`, in the form that `Rules.load` takes."""
    changes: dict[str, Any] = {}
    cards: dict[str, Any] = {}
    for path, value in _changed_values(old, new):
        if path[0] != "cards":
            changes[".".join(path)] = value
        elif len(path) == 2:
            cards[path[1]] = value or {"copies": 0}
        else:
            cards.setdefault(path[1], {})[path[2]] = value
    changes.pop("about", None)
    if new.has_usual_seats and old.has_usual_seats:
        changes.pop("seats", None)
    if any("." in name or "=" in name for name in cards):  # Such a name cannot stand in a dotted key.
        return changes | {"cards": cards}
    return changes | {f"cards.{name}.{key}": value for name, card in cards.items() for key, value in card.items()}


def _changes_at_other_sizes(rules: Ruleset) -> dict[str, Any]:
    """Gives the keys of `for_players` that lead from these rules to those of each other size that can be played."""
    changes: dict[str, Any] = {}
    for size in range(2, len(COLOURS) + 1) if rules.by_size else ():
        with suppress(InputError):
            own = _changes_between(rules, load_rules(rules, players=size))
            changes |= {f"{FOR_PLAYERS}.{size}.{key}": value for key, value in own.items() if key != "players"}
    return changes


def as_edition_and_changes(rules: Ruleset) -> tuple[str, dict[str, Any]]:
    """Gives an edition and changes from which `Rules.load` makes the same game under the same name, with no file."""
    if isinstance(rules, OwnRules):
        return rules.file.path, _changes_between(load_rules(rules.file.path), rules) | {"players": rules.players}
    base = edition(edition_of(rules).name)
    changes = _changes_between(base, rules)
    if rules.players_chosen and not base.players_chosen:
        changes["players"] = rules.players
    return base.name, changes | _changes_at_other_sizes(rules)


def edition_of(rules: Ruleset) -> Ruleset:
    """Gives the edition that the rules are built on, with the same seats as the rules if the edition allows them.

    For a file that is built on no edition, it gives the edition that differs from the file least. An edition with
    effects counts only if the file has effects too.
    """
    if isinstance(rules, OwnRules):
        return rules.as_written()
    editions = map(edition, [rules.edition] if rules.edition else editions_of(rules.kind))
    likely = [each for each in editions if rules.edition or rules.has_effects or not each.has_effects]
    nearest = min(likely, key=lambda each: len(differences(each, rules).keys() - _NOT_COMPARED))
    with suppress(InputError):
        return load_rules(nearest, seats=rules.seats)
    return nearest


def base_of(rules: Ruleset) -> Ruleset | None:
    """Gives the edition of which these rules are a variant, or None if they differ from it only in their seats."""
    return base if (base := edition_of(rules)) != rules else None
