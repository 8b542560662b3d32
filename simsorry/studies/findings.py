"""What questions and reports find. Each kind has its sentence in `render/sentences.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from simsorry.core.rulings import Ruling
from simsorry.counting.counts import Count
from simsorry.stats.figures import Basis, Effect, Figure
from simsorry.stats.intervals import UNKNOWN, Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.studies.metrics import Cast
from simsorry.studies.seat_causes import SeatCauses
from simsorry.studies.study import Alone, Altered, Variant


@dataclass(frozen=True, kw_only=True)
class Finding:
    games: int
    effects: Sequence[Effect] = ()
    figures: Sequence[Figure] = ()
    varied: Sequence[str] = ()  # Settings that it plays several values of.
    noun: str = "card"  # Where its sentence speaks of cards.

    # The part in the cast that each member of the panel takes. A finding that names all its players has none.
    panel_role: ClassVar[Literal["equal", "strong"] | None] = "equal"

    def leading(self, main: Self) -> Figure:
        """The figure by which the members of a panel are compared. `main` is the finding for --strategy."""
        return self.effects[0].as_figure() if self.effects else self.figures[0]

    @property
    def follows_cast(self) -> bool:
        """Then it stands for the member of the panel who plays it anyway."""
        return True

    @property
    def bases(self) -> list[Basis | None]:
        return [effect.basis for effect in self.effects] + [figure.basis for figure in self.figures]


@dataclass(frozen=True, kw_only=True)
class Change(Finding):
    """An effect on each metric, the length first."""

    subject: str
    fair_share: float
    pace: str  # In words, such as "9.1 seconds a card".
    altered: Altered | None = None
    is_reversed: bool = False  # The rules already have what was asked about.

    @property
    def is_idle(self) -> bool:
        """Every figure came out exactly the same."""
        return all(effect.value == 0 for effect in self.effects)


@dataclass(frozen=True, kw_only=True)
class Explained(Finding):
    """A rule, with the effects of its other reading if it has one."""

    edition: str
    ruling: Ruling
    change: Change | None = None


@dataclass(frozen=True, kw_only=True)
class Counted(Finding):
    count: Count

    def leading(self, main: Self) -> Figure:
        """With --by, the value at which it is most common. A member may never have had that value."""
        known = [each for each in main.figures if each.estimate.is_known and main.count.query.by]
        first = max(known, key=lambda each: each.estimate.low, default=main.figures[0])
        return next((each for each in self.figures if each.label == first.label), replace(first, estimate=UNKNOWN))


def _widest(gaps: Sequence[Figure]) -> Figure:
    return max(gaps, key=lambda gap: abs(gap.estimate.value) if gap.estimate.is_known else 0)


@dataclass(frozen=True, kw_only=True)
class SeatGaps(Finding):
    """An effect for each side. Where more than the order sets the seats apart, the figures give each cause alone."""

    fair_share: float
    causes: SeatCauses
    is_about_places: bool = False  # The question is where to sit, and not when to move.

    def leading(self, main: Self) -> Figure:
        if not self.causes.lot:
            return self.effects[0].as_figure()
        if not self.is_about_places:
            return self.causes.by_order[0]
        return self.causes.by_lot[main.causes.by_lot.index(_widest(main.causes.by_lot))]


@dataclass(frozen=True, kw_only=True)
class Neighbours(Finding):
    """A figure for each weak seat after the strong player, and the gap between the first and the last."""

    cast: Cast

    panel_role = "strong"


@dataclass(frozen=True, kw_only=True)
class Lengths(Finding):
    """The figures are in turns. `minutes` has the same games at the `pace`."""

    minutes: Sequence[Figure]
    pace: str
    unplayable: Sequence[str]

    def leading(self, main: Self) -> Figure:
        return self.figures[0]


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
    depth: Alone | None
    upsets: Estimate | None = None

    panel_role = "strong"

    def leading(self, main: Self) -> Figure:
        return self.matchup.alone.skill_figure("skill")


@dataclass(frozen=True, kw_only=True)
class SeriesLengths(Finding):
    """A figure for each matchup."""

    matchups: Sequence[Matchup]
    fair_share: float

    panel_role = "strong"


class CardWorths(Finding):
    """Best first."""

    def leading(self, main: Self) -> Figure:
        return next(worth for worth in self.effects if worth.label == main.effects[0].label).as_figure()


class TokenWorths(Finding):
    """What one go with each token is worth."""


@dataclass(frozen=True, kw_only=True)
class Handicap(Finding):
    """Each figure is the weaker player's share of the wins, with some head start."""

    cast: Cast
    colour: str  # The weaker player's.
    pawns: str  # Its opening. Empty if none is nearer to even than no head start.
    at_home: int
    steps_ahead: int | None  # Past the entry, of a pawn that is on its way.
    even: Figure
    without: Figure
    fair_share: float

    panel_role = None


@dataclass(frozen=True, kw_only=True)
class Places(Finding):
    """Each seat's mean place."""

    fair_place: float


@dataclass(frozen=True)
class HabitOf:
    player: str
    added: Effect
    dropped: Effect | None  # If the player has it.


@dataclass(frozen=True, kw_only=True)
class Habit(Finding):
    players: Sequence[HabitOf]

    @property
    def follows_cast(self) -> bool:
        return False

    def leading(self, main: Self) -> Figure:
        """What a player who has it loses without it, or else what one gains by taking it up."""
        first = self.players[0]
        if not first.dropped:
            return replace(first.added.as_figure(), label="the worth of the habit")
        lost = first.dropped.as_figure()
        return replace(lost, label="the worth of the habit", estimate=lost.estimate.scaled(-1))


@dataclass(frozen=True, kw_only=True)
class Duel(Finding):
    strategy: str
    against: str

    panel_role = None


@dataclass(frozen=True, kw_only=True)
class SafetyBlocks(Finding):
    """The share of games with one, and their number in a game."""

    is_a_row: bool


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
    going_first: Figure  # As assumed.
    untested: str = ""  # Assumed facts that no setting can vary.

    def leading(self, main: Self) -> Figure:
        return self.going_first


@dataclass(frozen=True, kw_only=True)
class GameLength(Finding):
    outcome: Outcome
    pace: str  # In words, such as "9.1 seconds a card".
    minutes: Figure

    def leading(self, main: Self) -> Figure:
        return replace(self.minutes, basis=self.outcome.basis)


@dataclass(frozen=True, kw_only=True)
class Ladder(Finding):
    """Best first, and the unknown last."""

    fair_share: float

    panel_role = None


@dataclass(frozen=True, kw_only=True)
class DeadTurns(Finding):
    stuck: Figure
    choices: Estimate

    def leading(self, main: Self) -> Figure:
        return self.stuck


@dataclass(frozen=True, kw_only=True)
class Bumps(Finding):
    total: Estimate
    by_sorry: Estimate | None


@dataclass(frozen=True, kw_only=True)
class Lead(Finding):
    changes: Estimate
    comebacks: Comebacks


@dataclass(frozen=True, kw_only=True)
class GameSizes(Finding):
    key: str  # pawns or players
    variants: Mapping[int, Variant]


@dataclass(frozen=True, kw_only=True)
class Fairness(Finding):
    """The gap of each side, by the number of players."""

    tables: Mapping[int, Sequence[Figure]]
    sides: Mapping[int, Sequence[str]]
    causes: Mapping[int, SeatCauses]

    def leading(self, main: Self) -> Figure:
        """The seat that is furthest from its fair share."""
        widest = _widest([gap for gaps in main.tables.values() for gap in gaps])
        return next(gap for gap in self.figures if gap.label == widest.label)
