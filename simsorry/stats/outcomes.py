"""The results of `run`, `compare` and `sweep`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.games.matches import Match
from simsorry.kinds.board import BoardRules
from simsorry.stats.figures import Basis, Difference, Effect, Heading, Unit
from simsorry.stats.intervals import Estimate


@dataclass(frozen=True)
class SeatOutcome:
    colour: str
    strategy: str | None  # None where the strategies rotate.
    wins: int
    win_rate: Estimate
    edge: Estimate  # Its share of the finished games, less a fair share.
    score: Estimate | None
    mean_place: Estimate | None = None


@dataclass(frozen=True)
class Standing:
    name: str
    games: int
    win_rate: Estimate
    edge: Estimate  # Its share of the finished games, less a fair share.
    rating: Estimate | None = None
    mean_place: Estimate | None = None


@dataclass(frozen=True)
class MatchOutcome:
    length: Match
    mean_rounds: Estimate
    unfinished_rounds: Estimate


@dataclass(frozen=True)
class Detail:
    means: dict[str, Estimate]  # For a game.
    landing_games: int
    track: list[int]  # Landings on each square.
    safety: dict[str, list[int]]

    @staticmethod
    def unit_of(name: str) -> Unit:
        return "share" if name in ("stuck", "comebacks") else "number"


@dataclass(frozen=True)
class Outcome:
    """Of one cell. With matches, `games` and win rates count matches."""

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
    lengths: list[int]  # Games by their number of turns.
    seats: list[SeatOutcome]
    strategies: list[Standing]
    match: MatchOutcome | None
    winning_scores: list[tuple[int, int]] | None  # Each score, and how often it won.
    detail: Detail | None
    open_places: Estimate | None = None  # With places: the share of games that were cut off before the last.

    @property
    def fair_share(self) -> float:
        return 1 / self.rules.side_count

    def has(self, detail: str) -> bool:
        """Whether the rules have what that counter counts."""
        rules = self.rules
        if not isinstance(rules, BoardRules):
            return False
        if detail in ("slides", "bumps_by_slide"):
            return rules.has_slides
        return detail != "bumps_by_sorry" or any(card.sorry for card in rules.deck)

    @property
    def is_rotating(self) -> bool:
        return self.seats[0].strategy is None

    @property
    def basis(self) -> Basis:
        return Basis(self.unfinished_share)


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    difference: Difference
    head_to_head: Difference | None  # None if they never meet.

    @property
    def direct(self) -> Difference:
        return self.head_to_head or self.difference


@dataclass(frozen=True)
class Unrated:
    """Why some strategies have no rating. Those in `group` have one, unless it has only one member."""

    group: list[str]
    below: list[str]  # These never won a game in which one of the group played.
    above: list[str]  # The group never won a game in which one of these played.


@dataclass(frozen=True)
class Ranking:
    outcome: Outcome  # Its strategies are the rivals, best first.
    pairs: list[Pair]
    unrated: Unrated | None = None


@dataclass(frozen=True)
class SweptCell:
    outcome: Outcome
    differences: list[Effect]  # From the first cell.


@dataclass(frozen=True)
class Health:
    """Of a folder that was opened."""

    complete: bool
    damaged: list[str]
    missing: list[str]


@dataclass(frozen=True)
class Source:
    """Where a result's games came from, and how to have them again."""

    out: str | None
    deals: list[int]  # Of each cell, since a folder may hold more.
    totals: dict[str, int]  # Sums of columns, by which rows that are read later can be held to the result.
    games_per_second: float | None = None
    health: Health | None = None
    kept: Mapping[int, bytes] = field(default_factory=dict)  # Parts of an unsaved run.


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
