"""What the output calls a card. It changes no game."""

import re

from simsorry import inputs
from simsorry.errors import InputError, quoted

_OF_CARDS = re.compile(r"(?<![\w.-])([Cc]ard|deck|(?<=one )draw)(s?)(?![\w-]|\.\w)")


def read_noun(value: object) -> str:
    noun = inputs.word_of(inputs.line_of_text(value, "noun"))
    if not (noun.isalpha() and len(noun) <= 20):
        raise InputError(f'noun is {quoted(value)}; give one word of up to 20 letters, such as "roll"')
    return noun


def spoken(text: str, noun: str) -> str:
    """For simsorry's own sentences, before any of the user's words go into them. Keys and options stay as they are."""

    def word(found: re.Match[str]) -> str:
        if found[1] == "deck":
            return "die" if noun == "roll" and not found[2] else found[0]
        return (noun.title() if found[1] == "Card" else noun) + found[2]

    return text if noun == "card" else _OF_CARDS.sub(word, text)
