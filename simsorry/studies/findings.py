"""What questions and reports find. Each kind has its sentence in `render/sentences.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simsorry.counting.counts import Count
from simsorry.rules.wording import Ruling
from simsorry.stats.figures import Basis, Effect, Figure
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Alone, Altered, Variant


@dataclass(frozen=True, kw_only=True)
class Finding:
    games: int
    effects: Sequence[Effect] = ()
    figures: Sequence[Figure] = ()
    varied: Sequence[str] = ()  # Settings that it plays several values of.

    @property
    def bases(self) -> list[Basis | None]:
        return [effect.basis for effect in self.effects] + [figure.basis for figure in self.figures]


@dataclass(frozen=True, kw_only=True)
class Change(Finding):
    """An effect on each metric, the length first."""

    subject: str
    fair_share: float
    altered: Altered | None = None


@dataclass(frozen=True, kw_only=True)
class Explained(Finding):
    """A rule, with the effects of its other reading if it has one."""

    edition: str
    ruling: Ruling
    change: Change | None = None


@dataclass(frozen=True, kw_only=True)
class Counted(Finding):
    count: Count


@dataclass(frozen=True, kw_only=True)
class SeatGaps(Finding):
    fair_share: float


@dataclass(frozen=True, kw_only=True)
class Neighbours(Finding):
    """A figure for each weak seat after the strong player, and the gap between the first and the last."""

    cast: Cast


@dataclass(frozen=True, kw_only=True)
class Lengths(Finding):
    unplayable: Sequence[str]


class FirstMove(Finding):
    """The mean wait, and the share of games with a long one."""


@dataclass(frozen=True)
class Matchup:
    strong: str
    weak: str
    alone: Alone


@dataclass(frozen=True, kw_only=True)
class Luck(Finding):
    matchup: Matchup
    fair_share: float
    upsets: Estimate | None = None


@dataclass(frozen=True, kw_only=True)
class SeriesLengths(Finding):
    """A figure for each matchup."""

    matchups: Sequence[Matchup]
    fair_share: float


class CardWorths(Finding):
    """Best first."""


class Habit(Finding):
    """Its effect for greedy, and for expert."""


@dataclass(frozen=True, kw_only=True)
class Duel(Finding):
    strategy: str
    against: str


class SafetyBlocks(Finding):
    """The share of games with one, and their number in a game."""


class Comebacks(Finding):
    """The wins of whoever is last at half time, and of the leader."""


@dataclass(frozen=True)
class Conclusions:
    skill_shows: bool
    going_first: int  # 1 if it is shown to be worth a point or more, -1 if it costs one, and otherwise 0.


@dataclass(frozen=True, kw_only=True)
class Robustness(Finding):
    conclusions: Conclusions | None  # As assumed. None if too few games finish.
    alternatives: int  # Those that could be judged.
    breaks: Sequence[str]
    unjudged: Sequence[str]
    ranges: Mapping[str, tuple[Estimate, Estimate]]  # By metric: the lowest and the highest.


@dataclass(frozen=True, kw_only=True)
class GameLength(Finding):
    outcome: Outcome
    pace: float  # Seconds a turn.
    minutes: Estimate


@dataclass(frozen=True, kw_only=True)
class Ladder(Finding):
    """Best first, and the unknown last."""

    fair_share: float


@dataclass(frozen=True, kw_only=True)
class DeadTurns(Finding):
    stuck: Estimate
    choices: Estimate


@dataclass(frozen=True, kw_only=True)
class Bumps(Finding):
    total: Estimate
    by_sorry: Estimate


@dataclass(frozen=True, kw_only=True)
class Lead(Finding):
    changes: Estimate
    comebacks: Comebacks


@dataclass(frozen=True, kw_only=True)
class TableSizes(Finding):
    key: str  # pawns or players
    variants: Mapping[int, Variant]
