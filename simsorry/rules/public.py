"""`Rules`, the public face of a `Ruleset`. The program itself works with the `Ruleset` inside."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from simsorry.core.layers import reconcile_seats_and_players
from simsorry.core.ruleset import Ruleset
from simsorry.core.table_sizes import with_every_size
from simsorry.kinds.board import Board, Card, Effect, Opening, Settings, as_board
from simsorry.rules.loading import load_rules


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Rules(Settings):
    """The rules of a game, which calls take as `rules`. Make them with `Rules.load`.

    Rules cannot be changed once they are made. Every setting is an attribute, such as `players`, `pawns` or `teams`,
    and docs/rules.md lists them all. Only a small game's own settings are not: `to_dict` gives those. Names and
    descriptions are ignored when two `Rules` are compared.
    """

    seats: tuple[str, ...]
    board: Board
    cards: tuple[Card, ...] = ()
    dice: tuple[tuple[str, ...], ...] = ()
    opening: Opening = ()
    each_turn: tuple[Effect, ...] = ()
    name: str
    about: str
    assumed: tuple[str, ...]
    noun: str = "card"  # The output calls a card by this word.
    piece: str = "pawn"  # The rule sheet calls a pawn by this word.
    _loaded: Ruleset = field()

    @classmethod
    def load(cls, source: str | Path | Rules = "classic", /, **changes: Any) -> Rules:
        """Loads and checks a set of rules, as in `Rules.load("classic", pawns=3, deck={"sorry": 0})`.

        `source` is the name of an edition, the path of a TOML file, or other `Rules`. Each keyword changes one setting
        of it, and nested settings are given as in `cards={"7": {"split": False}}`. Rules that cannot be played raise
        `InputError`.
        """
        return public_rules(load_rules(source, **changes))

    @cached_property
    def _replaced(self) -> dict[str, Any]:
        """Gives the attributes that the user has changed through `dataclasses.replace`, which checks nothing."""
        loaded = public_rules(self._loaded)
        names = (each.name for each in fields(self))
        return {name: getattr(self, name) for name in names if getattr(self, name) != getattr(loaded, name)}

    @cached_property
    def _ruleset(self) -> Ruleset:
        """Gives the internal `Ruleset`, with any values that the user changed through `dataclasses.replace`.

        Those values are not checked, so the result serves only to show and compare the rules.
        """
        own = {name: value for name, value in self._replaced.items() if name in _attributes_of(self._loaded)}
        return replace(self._loaded, **own) if own else self._loaded

    def _checked(self) -> Ruleset:
        """Gives the internal rules for playing. Replaced values are read and checked as those of a rules file are."""
        if not (changes := self._replaced):
            return self._loaded
        foreign = {name: value for name, value in changes.items() if name not in _attributes_of(self._loaded)}
        load_rules(self._loaded, **foreign)  # This refuses an attribute that only another kind of game has.
        layer = self._ruleset.as_layer() | {"edition": self._loaded.edition}
        layer |= {key: changes[key] for key in ("players", "seats") if key in changes}
        if "seats" in changes:
            reconcile_seats_and_players(layer, changes)
        elif "players" in changes:
            layer.pop("seats", None)
        return self._loaded.from_layer(with_every_size(layer, self._loaded.by_size), self._loaded.changed_keys)

    def to_dict(self) -> dict[str, Any]:
        """Gives the rules in force for this number of players, as a dictionary in the shape of a rules file."""
        return self._ruleset.to_dict()

    def to_toml(self) -> str:
        """Gives the text of a rules file that states all of these rules, and so needs no base."""
        return self._ruleset.to_toml()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        one, two = self._ruleset, other._ruleset
        return one == two and one.sections_by_size() == two.sections_by_size()

    def __hash__(self) -> int:
        return hash(self._ruleset)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_toml())

    def __repr__(self) -> str:
        return f"<Rules {self.name}: {self.players} players, {self.pawns} pawns>"


RulesSource = str | Path | Rules | Ruleset  # Public calls take any of these as their `rules`.


def _attributes_of(ruleset: Ruleset) -> dict[str, Any]:
    """Gives the values of those attributes of `Rules` that this kind of game has."""
    own = {each.name for each in fields(ruleset)}
    return {each.name: getattr(ruleset, each.name) for each in fields(Rules) if each.name in own}


@cache
def _classic_board() -> Board:
    return as_board(load_rules("classic")).board


def public_rules(ruleset: Ruleset) -> Rules:
    """Wraps internal rules as the public `Rules`.

    Every attribute is promised for every edition, so one that a kind of game lacks, such as the board in Express, shows
    the value of classic.
    """
    attributes: dict[str, Any] = {"board": _classic_board()} | _attributes_of(ruleset)
    return Rules(**attributes, _loaded=ruleset)
