"""Reads the positions that users type, and describes positions and moves for people."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from simsorry.context import notices
from simsorry.core.game_kind import Ability, PawnMove, Position, Record
from simsorry.core.position_text import Typed, colours_typed
from simsorry.core.records import NOBODY
from simsorry.core.ruleset import Ruleset
from simsorry.core.seats import COLOURS
from simsorry.core.setting_text import value_text
from simsorry.errors import InputError
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of, with_typed_positions
from simsorry.rules.loading import load_rules


def _pawns_implied(groups: Mapping[str, Typed], rules: BoardRules, is_fixed: bool) -> int:
    """Gives the number of pawns for each player in a typed position. `groups` has what was typed for each colour.

    `is_fixed` says that an option has set the number. The rules' number is then given, and a position with more pawns
    is refused.
    """
    counts = {sum(word != "-" for word in pawns) for _, pawns in groups.values()}
    if is_fixed or (len(counts) > 1 and "pawns" in rules.changed_keys):
        if max(counts) > rules.pawns:
            raise InputError(f"the position has pawns = {max(counts)}, and an option says otherwise; drop the option")
        return rules.pawns
    if len(counts) > 1 or 0 in counts:
        raise InputError("the colours have unequal numbers of pawns, or none; list every pawn, or give --pawns")
    return counts.pop()


def read_position(text: str, rules: Ruleset, pawns: object = None) -> tuple[Ruleset, Position]:
    """Reads a typed position, and gives a pair: the rules changed to its seats and number of pawns, and the position.

    If the number of `pawns` is given, the text may leave out those that are in Start.
    """
    with_typed_positions(rules)  # A kind of game without them is refused before its text is read.
    groups, implied = colours_typed(text), dict[str, object]()
    if isinstance(rules, BoardRules) and (rules.opening or rules.by_size):
        implied["opening"] = None
    if pawns is not None:
        rules = load_rules(rules, **implied, pawns=pawns)
    if set(groups) != set(rules.seats):
        implied["seats"] = [colour for colour in COLOURS if colour in groups]
    if isinstance(rules, BoardRules):
        count = _pawns_implied(groups, rules, pawns is not None)
        if count != rules.pawns or rules.by_size:  # Other seats may bring another number of pawns with them.
            implied["pawns"] = count
    rules = load_rules(rules, **implied)
    return rules, with_typed_positions(rules).read_position(text)


def read_alike(text: str, rules: Ruleset, has_fixed_pawns: bool) -> Position:
    """Reads a typed position, and refuses it unless it has the same colours and number of pawns as these rules.

    With `has_fixed_pawns` an option has set the number of pawns, so the text may leave out those in Start.
    """
    groups = colours_typed(text)
    has_other_pawns = isinstance(rules, BoardRules) and _pawns_implied(groups, rules, has_fixed_pawns) != rules.pawns
    if has_other_pawns or set(groups) != set(rules.seats):
        raise InputError("it has other colours or another number of pawns than the first; give one table at a time")
    return with_typed_positions(rules).read_position(text)


def with_agreed_seats(implied: Ruleset, given: Ruleset, options: Container[str]) -> Ruleset:
    """Gives back `implied`, the rules as a typed position changed them, after checking them against the user's options.

    `options` names the keys that the user set in the rules `given`. If `players` or `seats` is among them and the
    position disagrees, it raises `InputError`.
    """
    for key in ("players", "seats"):
        if key in options and getattr(implied, key) != getattr(given, key):
            value = value_text(getattr(implied, key))
            raise InputError(f"the position has {key} = {value}, and an option says otherwise; drop the option")
    return implied


def by_landmarks(rules: Ruleset, is_asked: bool, position: object = "") -> bool:
    """Says whether to tell moves by landmarks: if that is asked for, or the typed position names a square by one."""
    if is_asked:
        kind_of(rules).require(Ability.BOARD, "--landmarks")
    return bool(is_asked or re.search(r"(?i)[a-z]\.(entry|turn|corner)", str(position)))


def text_of(rules: Ruleset, record: Record) -> str:
    """Gives the text of the position in a game, or of the position after an option."""
    kind = kind_of(rules)
    return kind.position_text(kind.position_of(record))


def check_not_won(rules: Ruleset, game: np.ndarray) -> None:
    if kind_of(rules).is_won(game).any():
        fix = "give an earlier one"
        if rules.places:
            fix += ", or leave out whoever has finished to play for the next place"
        raise InputError(f"the game in this position is already won; {fix}")


def tell_of_the_clock(rules: Ruleset) -> None:
    """Warns that a typed position does not say how many turns have gone, where that matters."""
    if rules.time_limit:
        notices.warning(
            f"A position has no clock, so each player is taken to have {rules.time_limit:,} turns left, "
            "counted from the mover; set time_limit to the number that is really left."
        )


def beginning_at(rules: Ruleset, text: str, turn: object, pawns: object) -> Ruleset:
    """Gives rules under which every game begins in the position that `text` describes.

    `turn` is the colour that moves first, or None for the first seat. `pawns` is the number of pawns for each player,
    or None to take it from the text.
    """
    rules, position = read_position(text, rules, pawns)
    kind, seat = with_typed_positions(rules), 0 if turn is None else rules.seat_of(turn)
    check_not_won(rules, kind.game_at(position, seat, ()))
    return replace(rules, position=(kind.position_text(position), rules.seats[seat]))


@dataclass(frozen=True)
class Described:
    """One move, as people are shown it."""

    card: str | None  # A stop has no card, and neither has a move in another step than the card's.
    text: str  # This is the move's short name, such as "12->19".
    words: str  # This is a clause that tells all that the move does.
    position: str  # This is the text of the position after the move.
    step: str = "card"
    pawns: tuple[PawnMove, ...] = field(default=(), compare=False)  # A picture of the move needs their squares.
    spelled: str = field(default="", compare=False)  # This is the card's name as sentences write it.
    by_landmarks: str = field(default="", compare=False)  # This tells the move without the squares' numbers, if asked.

    @property
    def played(self) -> str:
        """Names what the move was played with: its card, or the step of the go if it has no card."""
        return self.spelled or ("nothing" if self.step == "card" else self.step.replace("_", " "))

    def told(self, colour: str) -> str:
        """Tells the move as a sentence about the mover, such as "red plays 7: 12 to 19"."""
        if self.card:
            return f"{colour} plays {self.spelled}: {self.words}"
        if self.step == "turn_start":
            return f"{colour}, as its turn begins: {self.words}"
        if self.step == "bonus":
            return f"{colour} plays a bonus: {self.words}"
        return f"{colour} {self.words}" if self.step == "card" else f"{colour}, {self.step} step: {self.words}"


def describe(rules: Ruleset, game: Record, option: Record, with_landmarks: bool = False) -> Described:
    kind, card = kind_of(rules), None if option["card"] == NOBODY else rules.card_names[option["card"]]
    text, words = kind.move_in_words(game, option)
    step, pawns = kind.step_of(game), kind.pawn_moves(game, option)
    seen = ""
    if with_landmarks and isinstance(rules, BoardRules):
        from simsorry.kinds.board import move_by_landmarks  # It is imported here, as it would bring the engine along.

        seen = move_by_landmarks(rules, game, option)
    return Described(card, text, words, text_of(rules, option), step, pawns, rules.spelled(card or ""), seen)
