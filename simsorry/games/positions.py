"""Position text, to and from the numbers that a kind of game keeps."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

import numpy as np

from simsorry.core.game_kind import Ability, Position, Record
from simsorry.core.records import NOBODY
from simsorry.core.setting_text import value_text
from simsorry.errors import InputError
from simsorry.games.kinds import kind_of
from simsorry.kinds.board.settings.board import COLOURS
from simsorry.kinds.board.settings.squares import Typed, colours_typed
from simsorry.rules.ruleset import Rules


def _pawns_implied(groups: Mapping[str, Typed], rules: Rules, is_fixed: bool) -> int:
    counts = {sum(word != "-" for word in pawns) for _, pawns in groups.values()}
    if is_fixed or (len(counts) > 1 and "pawns" in rules._changed):
        if max(counts) > rules.pawns:
            raise InputError(f"the position has pawns = {max(counts)}, and an option says otherwise; drop the option")
        return rules.pawns
    if len(counts) > 1 or 0 in counts:
        raise InputError("the colours have unequal numbers of pawns, or none; list every pawn, or give --pawns")
    return counts.pop()


def read_position(text: str, rules: Rules, pawns: object = None) -> tuple[Rules, Position]:
    """The rules with the position's own seats and pawn count, and the position.

    Given the number of `pawns`, it may leave out those in Start.
    """
    groups, implied = colours_typed(text), dict[str, object]()
    if rules.opening:
        implied["opening"] = None
    if pawns is not None:
        rules = Rules.load(rules, **implied, pawns=pawns)
    if set(groups) != set(rules.seats):
        implied["seats"] = [colour for colour in COLOURS if colour in groups]
    if kind_of(rules).has(Ability.BOARD) and (count := _pawns_implied(groups, rules, pawns is not None)) != rules.pawns:
        implied["pawns"] = count
    rules = Rules.load(rules, **implied)
    return rules, kind_of(rules).read_pawns(groups)


def read_alike(text: str, rules: Rules, has_fixed_pawns: bool) -> Position:
    """A position that must be at the table of these rules."""
    groups, kind = colours_typed(text), kind_of(rules)
    has_other_pawns = kind.has(Ability.BOARD) and _pawns_implied(groups, rules, has_fixed_pawns) != rules.pawns
    if has_other_pawns or set(groups) != set(rules.seats):
        raise InputError("it has other colours or another number of pawns than the first; give one table at a time")
    return kind.read_pawns(groups)


def at_table(implied: Rules, given: Rules, options: Container[str]) -> Rules:
    """A position sets the players, so an option that says otherwise is a mistake."""
    for key in ("players", "seats"):
        if key in options and getattr(implied, key) != getattr(given, key):
            value = value_text(getattr(implied, key))
            raise InputError(f"the position has {key} = {value}, and an option says otherwise; drop the option")
    return implied


def position_text(rules: Rules, position: Position) -> str:
    seats = sorted(range(rules.players), key=rules._colours.__getitem__)
    return " ".join(kind_of(rules).pawns_text(position, seat) for seat in seats)


def text_of(rules: Rules, record: Record) -> str:
    """The position in a game or after an option."""
    return position_text(rules, Position.of(record))


def check_not_won(rules: Rules, game: np.ndarray) -> None:
    if kind_of(rules).is_won(game).any():
        for_places = ", or leave out whoever has finished to play for the next place" * rules.places
        raise InputError(f"the game in this position is already won; give an earlier one{for_places}")


def beginning_at(rules: Rules, text: str, turn: object, pawns: object) -> Rules:
    """Rules under which every game begins in this position."""
    rules, position = read_position(text, rules, pawns)
    seat = 0 if turn is None else rules._seat(turn)
    check_not_won(rules, kind_of(rules).game_at(position, seat, ()))
    return replace(rules, _position=(position_text(rules, position), rules.seats[seat]))


@dataclass(frozen=True)
class Described:
    """A move, for people."""

    card: str | None  # None for a stop, and in a token step.
    text: str
    words: str
    position: str  # After it.
    step: str = "card"

    @property
    def played(self) -> str:
        return self.card or self.step

    def told(self, colour: str) -> str:
        if self.card:
            return f"{colour} plays {self.card}: {self.words}"
        return f"{colour} {self.words}" if self.step == "card" else f"{colour}, {self.step} step: {self.words}"


def describe(rules: Rules, game: Record, option: Record) -> Described:
    kind, card = kind_of(rules), None if option["card"] == NOBODY else rules._kinds[option["card"]]
    return Described(card, *kind.move_in_words(game, option), text_of(rules, option), kind.step_of(game))


def held_cards(rules: Rules, game: Record) -> list[str]:
    """The mover's hand, or the dice that are still unused."""
    return [name for name, count in zip(rules._kinds, kind_of(rules).held(game), strict=False) for _ in range(count)]
