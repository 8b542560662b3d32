"""What a kind of game gives when it is asked to put its rules into words."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Ruling:
    """The answer to a question about one rule, such as whether a pawn may jump over another."""

    topic: str  # This is a setting, a card such as `cards.7`, or the name of a rule that is no setting.
    question: str
    in_force: str  # This is the answer under the rules at hand, as a clause.
    value: Any = None  # If the topic is a setting, this is its value under the rules at hand.
    printed: str | None = None  # This says whether the printed rule sheets "agree" on it, "differ", or are "silent".
    sheets: str = ""  # This says in a sentence what the printed rule sheets say.
    other_value: Any = None  # If people play the setting in two ways, this is its other value.
    other: str | None = None  # This is the answer under `other_value`, as a clause.
    is_decided: bool = False  # The setting's value alone decides the matter under the rules at hand.
    yes_if: tuple[Any, ...] | None = None  # If `question` asks for yes or no, it is yes under these values.


class Passage(NamedTuple):
    """One paragraph of a rule sheet, on one subject."""

    section: str  # This is the heading under which it stands, such as "Moving".
    subject: str  # This is the few words with which it begins, such as "Slides".
    text: str
    other_words: str = ""  # People ask about the subject in these words too, though the text does not use them.


class Equipment(NamedTuple):
    """What a game is played with, for a report: a sentence, and then a table with a row for each card or die."""

    sentence: str
    heads: list[str]
    rows: list[list[str]]
