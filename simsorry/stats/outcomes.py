"""The data classes that hold the results of `run`, `compare` and `sweep`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.games.matches import Match
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.board import BoardRules
from simsorry.stats.figures import Basis, Difference, Effect, Heading, Unit
from simsorry.stats.intervals import Estimate


@dataclass(frozen=True)
class SeatOutcome:
    """How one seat did in the games of a cell."""

    colour: str
    strategy: str | None  # This is None if different strategies take turns in the seat.
    wins: int
    win_rate: Estimate
    edge: Estimate  # This is its share of the finished games, less a fair share.
    score: Estimate | None
    mean_place: Estimate | None = None


@dataclass(frozen=True)
class Standing:
    """How one strategy did in the games of a cell, over all the seats that it held."""

    name: str
    games: int
    win_rate: Estimate
    edge: Estimate  # This is its share of the finished games, less a fair share.
    rating: Estimate | None = None
    mean_place: Estimate | None = None


@dataclass(frozen=True)
class MatchOutcome:
    length: Match
    mean_rounds: Estimate
    unfinished_rounds: Estimate


@dataclass(frozen=True)
class Detail:
    """The extra counts that `--detail` adds to an outcome, such as bumps, slides and landings."""

    means: dict[str, Estimate]  # This holds each counter's mean for a game, or a share where `unit_of` says so.
    landing_games: int
    track: list[int]  # This holds the number of landings on each square of the track.
    safety: dict[str, list[int]]

    @staticmethod
    def unit_of(name: str) -> Unit:
        return "share" if name in ("stuck", "comebacks") else "number"


@dataclass(frozen=True)
class Outcome:
    """The results of one cell of a run. In a run of matches, `games` and the win rates count matches."""

    rules: Ruleset
    set: dict[str, Any]
    games: int
    deals: int
    unfinished: int
    unfinished_share: Estimate
    turns: Estimate
    turns_median: Estimate
    turns_p95: Estimate
    cards: Estimate
    lengths: list[int]  # This holds how many games took each number of turns.
    seats: list[SeatOutcome]
    strategies: list[Standing]
    match: MatchOutcome | None
    winning_scores: list[tuple[int, int]] | None  # This holds each winning score and how often it won.
    detail: Detail | None
    # If games go on for places, this is the share that were cut off before the last place was decided.
    open_places: Estimate | None = None
    # For each of `Ruleset.counted`, this is the share of the games that end with it.
    counted: dict[str, Estimate] = field(default_factory=dict)

    @property
    def fair_share(self) -> float:
        return 1 / self.rules.side_count

    def has(self, detail: str) -> bool:
        """Says whether these rules allow the event, such as "slides", that the `--detail` counter `detail` counts."""
        rules = self.rules
        if not isinstance(rules, BoardRules):
            return False
        if detail in ("slides", "bumps_by_slide"):
            return rules.has_slides
        if detail == "bumps_by_effect":
            return rules.has_effects
        return detail != "bumps_by_sorry" or any(card.sorry for card in rules.deck)

    @property
    def is_rotating(self) -> bool:
        return self.seats[0].strategy is None

    @property
    def basis(self) -> Basis:
        return Basis(self.unfinished_share)


@dataclass(frozen=True)
class Pair:
    """Two strategies of a comparison, with how much more often `a` wins than `b`."""

    a: str
    b: str
    difference: Difference
    head_to_head: Difference | None  # This counts only the games in which both play, and is None if they never meet.

    @property
    def direct(self) -> Difference:
        return self.head_to_head or self.difference


@dataclass(frozen=True)
class Unrated:
    """The strategies of a comparison that could not be rated, because they never beat the rest or never lost to them.

    `group` is the largest set whose members have all beaten each other, directly or through other strategies. They are
    rated, unless there is only one. `below` and `above` name the unrated strategies on either side of the group.
    """

    group: list[str]
    below: list[str]  # These never won a game in which one of the group played.
    above: list[str]  # The group never won a game in which one of these played.


@dataclass(frozen=True)
class Ranking:
    outcome: Outcome  # Its strategies are only those being compared, with the best first.
    pairs: list[Pair]
    unrated: Unrated | None = None


@dataclass(frozen=True)
class SweptCell:
    outcome: Outcome
    differences: list[Effect]  # These say how this cell differs from the first one.


@dataclass(frozen=True)
class Health:
    """Whether a saved run that was opened has all its games, and which of its files are damaged or missing."""

    complete: bool
    damaged: list[str]
    missing: list[str]


@dataclass(frozen=True)
class Source:
    """Where a result's games came from, with what is needed to read or play them again."""

    out: str | None
    deals: list[int]  # This is the number of deals used from each cell. The folder may hold more.
    totals: dict[str, int]  # Rows that are read later are checked against these sums of their columns.
    games_per_second: float | None = None
    health: Health | None = None
    kept: Mapping[int, bytes] = field(default_factory=dict)  # This holds any Parquet that an unsaved run kept, by part.


@dataclass(frozen=True)
class Precision:
    wanted: float
    reached: bool


@dataclass(frozen=True)
class Summary(ABC):
    heading: Heading
    seed: int
    precision: Precision | None
    source: Source
    pace: Pace = field(default=USUAL_PACE, kw_only=True)  # Its minutes are shown at this pace.

    @property
    @abstractmethod
    def outcomes(self) -> list[Outcome]: ...

    @property
    def is_grid(self) -> bool:
        return bool(self.outcomes[0].set)


@dataclass(frozen=True)
class SingleRun(Summary):
    outcome: Outcome

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.outcome]


@dataclass(frozen=True)
class Comparison(Summary):
    cells: list[Ranking]
    against: str | None

    @property
    def outcomes(self) -> list[Outcome]:
        return [cell.outcome for cell in self.cells]


@dataclass(frozen=True)
class Sweep(Summary):
    cells: list[SweptCell]

    @property
    def outcomes(self) -> list[Outcome]:
        return [cell.outcome for cell in self.cells]
