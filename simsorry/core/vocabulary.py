"""What the output calls a card, and the other words that differ between games. They change no game."""

from collections.abc import Sequence
from dataclasses import dataclass

from simsorry import inputs
from simsorry.errors import InputError, quoted


def card_name(text: object) -> str:
    """Gives a card's name in its plain form, so that "Sorry!" is "sorry" and "07" is "7"."""
    name = inputs.line_of_text(inputs.key_of(text), "a card's name").removesuffix("!")
    if not 1 <= len(name) <= 40:
        raise InputError(f"{quoted(text)} cannot name a card; give each card a name of 1 to 40 characters")
    return str(int(name)) if name.isdecimal() else name


def read_noun(value: object, key: str, example: str) -> str:
    noun = inputs.word_of(inputs.line_of_text(value, key))
    if not (noun.isalpha() and len(noun) <= 20):
        raise InputError(f'{key} is {quoted(value)}; give one word of up to 20 letters, such as "{example}"')
    return noun


@dataclass(frozen=True)
class Vocabulary:
    """The words that one game uses in the templates of messages, such as "roll" in place of "card".

    Each field is named after the word that the classic edition uses.
    """

    card: str = "card"
    cards: str = "cards"
    draw: str = "draw"
    safety_zone: str = "Safety Zone"
    again_card: str = "2"  # This is the card that gives another go.

    def fill(self, template: str, **more: object) -> str:
        return template.format(**vars(self), **more)


def vocabulary_for(noun: str, zone: str = Vocabulary.safety_zone, again_cards: Sequence[str] = ()) -> Vocabulary:
    verb = noun if noun in ("roll", "spin") else "draw"
    return Vocabulary(noun, f"{noun}s", verb, zone, again_cards[0] if again_cards else noun)
