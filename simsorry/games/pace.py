"""How long people take to play on a real board, by which turns and cards are converted into minutes."""

import re
from dataclasses import dataclass
from typing import Literal

from simsorry import inputs
from simsorry.core.game_kind import Ability
from simsorry.core.phrases import counted
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, quoted
from simsorry.kinds.registry import kind_of

_USUAL_SECONDS_A_TURN = 10.0
_USUAL_SECONDS_A_CARD = 9.1  # Classic plays 1.1 cards a turn, so there the two agree.
_MOST_SECONDS = 3600
_TYPED = re.compile(r"(?P<seconds>.*?)\s*(?:s|secs?|seconds?)?\s*(?:(?:/|per |an? )\s*(?P<unit>card|roll|turn)s?)?")


@dataclass(frozen=True)
class Measured:
    """The playtests from which a pace was found."""

    file: str
    count: int
    factors: tuple[float, float]  # The ends of the pace's interval are these multiples of it.


@dataclass(frozen=True)
class Pace:
    """The seconds that people take for each turn, or for each card. A roll of a die counts as a card."""

    seconds: float | None = None  # None stands for the usual pace, which depends on the kind of game.
    column: Literal["turns", "cards"] = "cards"  # This names the column of a game's row that the seconds are for.
    playtests: Measured | None = None

    def under(self, rules: Ruleset) -> tuple[float, Literal["turns", "cards"]]:
        """Gives the seconds for each turn or each card under these rules, and then the unit: "turns" or "cards".

        If the user gave no pace, a game with cards is timed by its cards, so that an extra draw takes time.
        """
        if self.seconds is not None:
            return self.seconds, self.column
        if kind_of(rules).has(Ability.CARDS):
            return _USUAL_SECONDS_A_CARD, "cards"
        return _USUAL_SECONDS_A_TURN, "turns"

    def in_words(self, rules: Ruleset) -> str:
        seconds, column = self.under(rules)
        unit = rules.noun if column == "cards" else "turn"
        if not self.playtests:
            return f"{seconds:g} seconds a {unit}"
        low, high = (seconds * factor for factor in self.playtests.factors)
        source = counted(self.playtests.count, "playtests")
        return f"{seconds:.1f} seconds a {unit} ({low:.1f} to {high:.1f}, from {source})"

    @property
    def as_typed(self) -> str | None:
        """Gives this pace as the value of `--pace`, or None for the usual pace."""
        if self.seconds is None:
            return None
        if self.playtests:
            return self.playtests.file
        return f"{self.seconds:g}/card" if self.column == "cards" else f"{self.seconds:g}"

    @property
    def identity(self) -> str | None:
        """Gives what decides any minutes, for the keys of a journal. A file's name would not, as it can be edited."""
        return f"{self.seconds}/{self.column} {self.playtests.factors}" if self.playtests else self.as_typed

    @property
    def in_a_jobs_name(self) -> float | str:
        """Gives the value that stands for this pace in the key that names a job's folder.

        The usual pace is written as 10 seconds a turn, so that the folders of earlier releases are still found.
        """
        if self.seconds is None:
            return _USUAL_SECONDS_A_TURN
        return self.seconds if self.column == "turns" and not self.playtests else str(self.identity)


USUAL_PACE = Pace()


def read_pace(pace: object) -> Pace:
    if pace is None or isinstance(pace, Pace):
        return pace or USUAL_PACE
    typed = _TYPED.fullmatch(pace.strip().lower()) if isinstance(pace, str) else None
    fix = f"give the seconds for a turn, such as 12, or for a card, such as 12/card, above 0 and up to {_MOST_SECONDS}"
    fix += ", or a CSV or xlsx file of playtests"
    try:
        seconds = inputs.number(typed["seconds"] if typed else pace, "pace")
    except InputError:
        raise InputError(f"pace is {quoted(pace)}; {fix}") from None
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"pace is {seconds:g}; {fix}")
    return Pace(seconds, "cards" if typed and typed["unit"] in ("card", "roll") else "turns")
