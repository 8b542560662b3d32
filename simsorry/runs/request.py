"""Turns the arguments of `run`, `compare` or `sweep` into a plan, and checks them all before a game is played."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.layers import ALIASES
from simsorry.core.records import MAX_SEATS
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text
from simsorry.core.settings import read_setting
from simsorry.errors import InputError, blaming, quoted
from simsorry.games.matches import MAX_ROUNDS, Match
from simsorry.games.positions import beginning_at, with_agreed_seats
from simsorry.kinds.board import SETTINGS
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.rules.public import Rules, RulesSource
from simsorry.runs import seating
from simsorry.runs.plan import Cell, Plan
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter, Rehearsal
from simsorry.strategies.specs import Spec, specs_in
from simsorry.strategies.weighted import with_weight

MAX_CELLS = 10_000
MAX_STRATEGIES = 16

Vary = Mapping[str, Any] | Sequence[str] | str | None


def read_seed(seed: object) -> int:
    return inputs.whole(seed, "seed", 0, 2**64 - 1)


def read_match(rounds: object, to_score: object) -> Match | None:
    if rounds is not None and to_score is not None:
        raise InputError("a match has both a number of rounds and a score to reach; keep one")
    if rounds is not None:
        return Match(rounds=inputs.whole(rounds, "rounds", 1, MAX_ROUNDS))
    return None if to_score is None else Match(to_score=inputs.whole(to_score, "to-score", 1, 1_000_000))


def _items(text: str) -> list[str]:
    """Cuts typed values apart at their commas, except for those within quotes or within lists."""
    items: list[str] = []
    for piece in re.findall(r"""\s*(?:\[.*?\]|".*?"|'.*?')(?=\s*(?:,|$))|[^,]+""", text):
        if items and items[-1].lstrip().startswith("[") and items[-1].count("[") > items[-1].count("]"):
            items[-1] += f",{piece}"
        else:
            items.append(piece)
    return items


def _typed_values(key: str, text: str) -> list[Any]:
    values: list[Any] = []
    for item in _items(text):
        if ends := re.fullmatch(r"\s*(\d{1,18})\s*\.\.\s*(\d{1,18})\s*", item):
            if not 0 <= int(ends[2]) - int(ends[1]) < MAX_CELLS:
                raise InputError(f"{key}={item.strip()} is backwards or over {MAX_CELLS:,} values; write it like 1..4")
            values += range(int(ends[1]), int(ends[2]) + 1)
        elif item.strip():
            values.append(item.strip() if key in ("rules", "deck") else inputs.typed(item))
    if key.startswith("opening.") and len(values) > 1 and not re.search(r"""[\["']""", text):
        notices.warning(f"{key} is varied over {len(values)} openings of a pawn or none; write two pawns as [H,4].")
    return values


def read_vary(vary: Vary) -> dict[str, list[Any]]:
    """Gives the values of each varied key, from texts such as `pawns=1..4` or from a mapping of keys to values."""
    texts = [vary] if isinstance(vary, str) else vary or []
    pairs: Iterable[tuple[str, Any]] = (
        texts.items() if isinstance(texts, Mapping) else (inputs.assignment(text, "pawns=1..4") for text in texts)
    )
    axes: dict[str, list[Any]] = {}
    for name, given in pairs:
        key = ALIASES.get(inputs.key_of(name), inputs.key_of(name))
        if not isinstance(given, Iterable):
            raise InputError(f"{key} varies over {quoted(given)}; give a list of values")
        values = (
            _typed_values(key, given)
            if isinstance(given, str)
            else [v for v, _ in zip(given, range(MAX_CELLS + 1), strict=False)]
        )
        if key in axes or not values:
            raise InputError(f"{key} is varied twice or over nothing; give it one list of values")
        axes[key] = [value.item() if isinstance(value, np.generic) else value for value in values]
    return axes


def _dotted(section: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """Flattens nested TOML sections into dotted keys, such as `cards.7.split`, each with the values to vary over."""
    for key, value in section.items():
        if isinstance(value, dict) and key != "deck":
            yield from _dotted(value, f"{above}{key}.")
        else:
            yield above + key, value if isinstance(value, list | str) else [value]


def _check_size(axes: dict[str, list[Any]]) -> None:
    if (cells := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"a grid of {cells:,} cells is over the limit of {MAX_CELLS:,}; vary less")


def grid_of(vary: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Gives the values of each varied key, from the nested form that `vary` has in a question file."""
    return read_vary(dict(_dotted(vary)))


def playable_cells(rules: Ruleset, vary: Mapping[str, Any]) -> tuple[dict[str, Ruleset], dict[str, InputError]]:
    """Builds the rules for each combination of the values in `vary`, and separates the valid from the invalid.

    The first dict holds the valid rules, and the second the error of each other combination. Both are keyed by the
    combination's settings as text.
    """
    axes, playable, refused = grid_of(vary), {}, {}
    _check_size(axes)
    for values in product(*axes.values()):
        choice = dict(zip(axes, values, strict=True))
        label = settings_text(choice)
        try:
            playable[label] = load_rules(choice.pop("rules", rules), **choice)
        except InputError as error:
            refused[label] = error
    return playable, refused


def _label(key: str, value: Any) -> Any:
    """Gives a varied value in the plain form in which results show it and runs store it."""
    if key in SETTINGS:
        return read_setting(SETTINGS[key], value)
    if is_a_weight(key) and isinstance(value, str):
        return inputs.number(value, key)
    if isinstance(value, Ruleset | Rules):
        return value.name
    return str(value) if isinstance(value, Path) else inputs.plain_keys(value)


def is_a_weight(key: str) -> bool:
    return key.startswith("weights.")


def _unique(strategies: Sequence[Strategy]) -> list[str]:
    """Gives the names of the strategies, with `#2`, `#3` and so on after a name that is repeated."""
    names: list[str] = []
    for strategy in strategies:
        copies = (strategy.name, *(f"{strategy.name}#{copy}" for copy in range(2, MAX_STRATEGIES + 2)))
        names.append(next(name for name in copies if name not in names))
    return names


def _with_varied_weight(strategies: list[Strategy], key: str, value: object) -> list[Strategy]:
    """Gives the strategies with one weight changed. A key such as `weights.bold.bumps` says whose, and which."""
    for at, name in enumerate(names := _unique(strategies)):
        found = re.fullmatch(rf"weights\.{re.escape(inputs.key_of(name))}\.(cards\..+|\w+)", key)
        if found:
            return [*strategies[:at], with_weight(strategies[at], found[1].split(".", 1), value), *strategies[at + 1 :]]
    raise InputError(
        f"{key} names no strategy's weight; write it like weights.{names[0]}.bumps, for {' or '.join(names)}"
    )


@dataclass
class Request:
    """The arguments that `run`, `compare` and `sweep` share, as the user gave them. `plan` checks them."""

    command: str  # This is the command: run, compare or sweep.
    strategies: Sequence[Spec] | Spec  # This may also be a mapping from names to strategies.
    rules: RulesSource = "classic"
    settings: Mapping[str, Any] | None = None
    vary: Vary = None
    seed: object = 0
    detail: bool = False
    match: Match | None = None
    rotate: bool = False
    against: Spec | None = None
    fitter: Fitter | None = None
    position: str | None = None  # If this is given, every game begins here, with the colour `turn` to move.
    turn: str | None = None
    _functions: dict[int, Strategy] = field(default_factory=dict)

    @cached_property
    def specs(self) -> list[Spec]:
        return specs_in(self.strategies)

    @property
    def _changes(self) -> dict[str, Any]:
        return {ALIASES.get(key, key): value for key, value in inputs.plain_keys(self.settings or {}).items()}

    def _rules_for(self, choice: dict[str, Any]) -> Ruleset:
        changes, choice = self._changes, {key: value for key, value in choice.items() if not is_a_weight(key)}
        source = choice.pop("rules", self.rules)
        if "deck" in choice and "deck" in changes:
            source = load_rules(source, deck=changes.pop("deck"))
        changes |= choice
        rules, count = load_rules(source, **changes), len(self.specs)
        if self.position is not None:
            return with_agreed_seats(
                beginning_at(rules, self.position, self.turn, changes.get("pawns")), rules, changes
            )
        if rules.teams or changes.keys() & {"players", "seats"}:
            return rules
        if self.command == "compare":
            return rules if rules.players_chosen or self.against else load_rules(rules, players=2)
        keeps_size = isinstance(source, Ruleset | Rules) and load_rules(source).players_chosen
        if not 1 < count <= MAX_SEATS or count == rules.players or keeps_size:
            return rules
        if rules.players_chosen:
            notices.warning(
                f"{rules.name} is for {rules.players} players, but {count} strategies are named, so {count} play; "
                f"name {rules.players} strategies, or one, to keep its number of players."
            )
        return load_rules(rules, players=count)

    def _loaded(self, spec: Spec, rules: Ruleset, fitter: Fitter) -> Strategy:
        if not callable(spec):
            return load_strategy(spec, rules, fitter)
        if id(spec) not in self._functions:
            self._functions[id(spec)] = load_strategy(spec, rules)
        return self._functions[id(spec)]

    def _cell(self, choice: dict[str, Any], fitter: Fitter) -> Cell:
        rules, specs = self._rules_for(choice), self.specs
        if self.detail:
            kind_of(rules).require(Ability.DETAIL, "--detail")
        if self.match and (rules.places or rules.position):
            what = "places" if rules.places else "--position"
            raise InputError(f"{what} cannot be played in matches; drop it, or drop --rounds and --to-score")
        if self.command == "compare":
            lineups = (seating.against_field if self.against else seating.tournament)(rules, len(specs))
            specs = [*specs, self.against] if self.against else specs
        else:
            if len(specs) not in (1, rules.players, rules.side_count):
                raise InputError(
                    f"{len(specs)} strategies for {rules.players} players; give one for all, or one for each seat"
                )
            keys, specs = specs, list(dict.fromkeys(specs))
            lineup = tuple(specs.index(keys[seat % len(keys)]) for seat in range(rules.players))
            lineups = seating.rotations(rules, lineup) if self.rotate else [lineup]
        labels = {key: _label(key, value) for key, value in choice.items()}
        strategies = [self._loaded(spec, rules, fitter) for spec in specs]
        named = [one.name for spec, one in zip(specs, strategies, strict=True) if str(spec).startswith(f"{one.name}=")]
        if twice := [name for name in named if named.count(name) > 1]:
            raise InputError(f"{twice[0]} is the name of two strategies; give one of them another")
        for key in filter(is_a_weight, choice):
            if ".cards." in key and not rules.hand:
                raise InputError(f"{key} chooses between the cards of a hand, and there is none; add --set hand=3")
            strategies = _with_varied_weight(strategies, key, choice[key])
        return Cell(rules, lineups, strategies, labels)

    def _cells(self, axes: dict[str, list[Any]], fitter: Fitter) -> list[Cell]:
        cells = []
        for values in product(*axes.values()):
            choice = dict(zip(axes, values, strict=True))
            with blaming(f"cell {settings_text(choice)}") if choice else nullcontext():
                cells.append(self._cell(choice, fitter))
        return cells

    def _check_counts(self, axes: dict[str, list[Any]]) -> None:
        least = 2 if self.command == "compare" and not self.against else 1
        if not least <= len(self.specs) <= MAX_STRATEGIES:
            raise InputError(f"{self.command} has {len(self.specs)} strategies; name {least} to {MAX_STRATEGIES}")
        if self.turn is not None and self.position is None:
            raise InputError("--turn says who moves in a --position; add one, or choose who begins with --set seats")
        if self.command == "sweep" and not axes:
            raise InputError("a sweep has nothing to vary; add one such as --vary pawns=1..4")
        _check_size(axes)
        for key in sorted(axes.keys() & self._changes.keys() - {"deck"}):
            notices.warning(f"{key} is both set and varied; the varied values are played.")

    def plan(self) -> Plan:
        axes, seed, fitter = read_vary(self.vary), read_seed(self.seed), self.fitter or Fitter()
        self._check_counts(axes)
        rehearsal = Rehearsal()  # No fit begins until every cell is known to be playable.
        cells = self._cells(axes, rehearsal)
        if rehearsal.wanted:
            cells = self._cells(axes, fitter)
        names = _unique(cells[0].strategies)
        for strategy in cells[0].strategies:
            strategy.player(cells[0].rules)  # A plug-in that cannot load fails now.
        return Plan(self.command, cells, names, seed, bool(self.detail), self.match, bool(self.against))
