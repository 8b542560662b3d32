"""Inventions: the cards, the squares and the start of a turn that have effects, each as one thing with a number."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES, MOVING_ACTIONS
from simsorry.kinds.board.settings.effects import Carrier, Effect

if TYPE_CHECKING:
    from simsorry.kinds.board.settings.ruleset import BoardRules

# An invention's number is its card's number, or EACH_TURN, or FIRST_SQUARE plus its index in `board.squares`.
EACH_TURN = MAX_CARD_TYPES
FIRST_SQUARE = EACH_TURN + 1
MAX_INVENTIONS = FIRST_SQUARE + 60  # A side has at most 60 squares.


@dataclass(frozen=True)
class Invention:
    number: int
    carrier: Carrier
    name: str  # This is a card's plain name or a square's offset. The start of a turn has none.
    key: str  # This is the dotted key of its list of effects.
    effects: tuple[Effect, ...]


def inventions_of(rules: "BoardRules") -> tuple[Invention, ...]:
    """Lists what can set effects off in play. A card without copies, and a square that is for nobody, cannot."""
    found = [
        Invention(number, "card", card.name, f"cards.{card.name}.effects", card.effects)
        for number, card in enumerate(rules.deck)
    ]
    found += [
        Invention(FIRST_SQUARE + at, "square", str(square.at), f"board.squares.{at + 1}.effects", square.effects)
        for at, square in enumerate(rules.board.squares)
        if square.riders != "none"
    ]
    found.append(Invention(EACH_TURN, "turn", "", "each_turn", rules.each_turn))
    return tuple(each for each in found if each.effects)


def changes_that_remove(rules: "BoardRules", invention: Invention) -> dict[str, Any]:
    """Gives the changes that take an invention out of the rules. A card that has a move stays in the deck."""
    if invention.carrier != "card":
        return {invention.key: []}
    card = rules.deck[invention.number]
    has_a_move = any(getattr(card, action) for action in MOVING_ACTIONS)
    return {"cards": {card.name: {"effects": []} if has_a_move else {"copies": 0}}}
