"""The reading of a clause that changes a number, such as the pawns or the copies of a card.

Such a clause gives either the new number or the amount by which the number changes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from simsorry.kinds.board import BoardRules
from simsorry.question_parsing.frames import cards_in, fits, has, numbers_in, the_only

Changes = dict[str, Any]

_NEW_CARD_COPIES = 4
# "What if you had two 7s" may be about what one player draws, so "you" is not among those who can have a deck.
_DECK_HAS = "(((we|GAME|deck|die) only? (have|use|play? with)|have|play? with)? only?)"
_EACH_HAS = "((ALL_OF_US|GAME)? only? (have|get|use|play? with)? only?)"
_WE = "(we|you)?"
_THE_DECK = "((from|into)? deck)?"


@dataclass(frozen=True)
class _Amount:
    """A number in the rules that a question can change, with the word patterns (frames) that refer to it."""

    key: str
    name: str  # This frame names the number, as "hand" does in "increase the hand by 2".
    things: str  # This frame follows a number, as "pawns each" does in "two more pawns each".
    unit: str
    has: str
    other_frames: tuple[str, ...] = ()  # Each of these frames captures the new number as `new`.
    is_a_length: bool = False


_AMOUNTS = (
    _Amount(
        "players",
        "howmany player",
        "player",
        "player",
        "((we|GAME)? only? (have|play? with|a)? only?)",
        ("a new=(N) player game",),
    ),
    _Amount("pawns", "howmany pawn (each|apiece)?", "pawn (each|apiece)?", "pawn", _EACH_HAS),
    _Amount(
        "hand",
        "hand",
        "card (MY|a|each)? hand",
        "card",
        _EACH_HAS,
        (
            f"{_EACH_HAS} (hold? a? hand|hand only?) new=(N) card? (each|pick from)?",
            "ALL_OF_US? only? (hold|get? deal everyone?) only? new=(N) card (each|apiece|pick from)?",
            "ALL_OF_US hold a? new=(N) card hand",
            f"{_EACH_HAS} a new=(N) card hand",
            f"{_EACH_HAS} new=(N) card (each|apiece|pick from)",
            "everyone (have|get) only? new=(N) card",
        ),
    ),
    _Amount(
        "board.safety",
        "(each? safety|row)",
        "square into? (safety|row)",
        "square",
        "((we have|with)? a? only?)",
        ("(each? safety|row) only? have? only? new=(N) square long?", "(safety|row) only? new=(N) long"),
        is_a_length=True,
    ),
    _Amount(
        "board.side_length",
        "each board? side board?",
        "square (each|a) side",
        "square",
        "((we have|with|board have)? only?)",
        ("each board? side board? only? have? only? new=(N) square long?",),
        is_a_length=True,
    ),
    _Amount(
        "tries",
        "howmany try",
        "try (LEAVE_START|when ALL_OF_US have (nothing|not pawn) OUT)?|roll LEAVE_START",
        "try",
        _EACH_HAS,
    ),
)


def _count(term: str) -> int:
    return 1 if term == "a" else int(term)


def _is_as_stated(found: dict[str, str], now: int) -> bool:
    """Says whether the old number that a question states, as in "instead of 5", equals `now`, the one in the rules.

    `found` holds the words captured from the question. The result is also true if they state no old number.
    """
    return not found.get("old") or int(found["old"]) == now


def _new_numbers(amount: _Amount, clause: str, now: int) -> Iterator[int | Fraction]:
    name, things, unit = f"({amount.name})", f"({amount.things})", f"({amount.unit})?"
    for frame in (f"{amount.has} new=(N) {things}", *amount.other_frames):
        found = fits(f"({frame}) (instead (old=(N) {unit} (each|apiece)?)?)?", clause)
        if found and _is_as_stated(found, now):
            yield int(found["new"])
    for sign, verb, put, more, longer in (
        (1, "increase", "add", "more", "longer"),
        (-1, "decrease", "remove", "less", "shorter"),
    ):
        changed = f"({_WE} {verb} {name}|{name} {verb})"
        found = fits(f"{changed} (from old=(N) {unit})? to new=(N) {unit}", clause)
        if found and _is_as_stated(found, now) and (int(found["new"]) - now) * sign > 0:
            yield int(found["new"])
        by_an_amount = [
            f"{changed} by gap=(N) {unit}",
            f"{amount.has} gap=(N|a) {more} {things}",
            f"{_WE} {put} gap=(N|a) {more}? {things}",
        ]
        if amount.is_a_length:
            by_an_amount.append(f"({_WE} make)? {name} gap=(N|a) square {longer}")
        # A hand of 0 plays like a hand of one card, so nothing is added to a number that is 0.
        for frame in by_an_amount:
            if now and (found := fits(frame, clause)):
                yield now + sign * _count(found["gap"])
    for verb, times, factor in (("double", "twice_as_many", Fraction(2)), ("halve", "half_as_many", Fraction(1, 2))):
        if now and fits(f"{_WE} {verb} {name}|{name} {verb}|{amount.has} {times} {things}", clause):
            yield now * factor


def amount_meant(clause: str, rules: BoardRules) -> Changes | None:
    changes = []
    for amount in _AMOUNTS:
        section, _, name = amount.key.rpartition(".")
        now = getattr(rules.board if section else rules, name)
        changes += [{amount.key: int(new)} for new in _new_numbers(amount, clause, now) if new == int(new)]
    return the_only(changes)


def copies_of(rules: BoardRules, card: str) -> int:
    return next((each.copies for each in rules.cards if each.name == card), 0)


def _new_copies(clause: str, card: str, rules: BoardRules) -> Iterator[int | Fraction]:
    """Gives each number of copies of `card` that the clause can be read as asking for."""
    now = copies_of(rules, card)
    # "Increase the 7s by 2" may be about their move, so a numbered card needs the words "number of".
    name = "(howmany CARD_NAME|#sorry) deck?"
    amount = _Amount("", name, f"CARD_NAME {_THE_DECK}", "CARD_NAME|card", _DECK_HAS)
    # "What if there were two 6s" may be about two rolls in a row.
    if rules.noun == "card" or has(clause, "die"):
        yield from _new_numbers(amount, clause, now)
    if not now and (found := fits(f"{_WE} add new=(N) CARD_NAME {_THE_DECK}", clause)):
        yield int(found["new"])
    some = "(A_CARD|N CARD_NAME)"
    if found := fits(f"({_WE} take {some} out|we lost {some}|{_WE} remove A_CARD|{some} remove) {_THE_DECK}", clause):
        yield now - (numbers_in(found["all"]) or [1])[0]
    if (card, now) == ("1", 5) and fits(f"({_DECK_HAS} not|{_WE} (remove|play? without)) fifth #1", clause):
        yield 4


def deck_meant(clause: str, rules: BoardRules) -> Changes | None:
    cards = "cards=(ALL_OF_CARDS)"
    removing_cards = (
        f"({_DECK_HAS} not|we not (have|use)|(we|you|GAME)? play? without) any? cards=(ALL_OF_CARDS|ANY_OF_CARDS)"
        " (at all)? deck?",
        f"{_WE} remove all? {cards} {_THE_DECK}",
        f"{_WE} take all? {cards} out deck?",
        f"all? {cards} remove {_THE_DECK}",
    )
    for frame in removing_cards:
        if (found := fits(frame, clause)) and not has(found["cards"], "A_CARD"):
            return {f"cards.{card}.copies": 0 for card in cards_in(found["cards"])}
    # A clause without a number is clear only if the deck lacks those cards, which then get the usual copies.
    if (found := fits(f"({_WE} add|{_DECK_HAS}) {cards} {_THE_DECK}", clause)) and not has(clause, "A_CARD|only|^with"):
        names = cards_in(found["cards"])
        is_new = rules.noun == "card" and "0" not in names and not any(copies_of(rules, name) for name in names)
        return {f"cards.{name}.copies": _NEW_CARD_COPIES for name in names} if is_new else None
    named = cards_in(" ".join(term for term in clause.split() if not numbers_in(term)))
    if len(named) != 1:
        return None
    return the_only(
        {f"cards.{named[0]}.copies": int(new)} for new in _new_copies(clause, named[0], rules) if new == int(new) >= 0
    )
