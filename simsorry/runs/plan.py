"""The plan of a run, which says what is to be played and how that is divided into parts.

Each deal is played once in every line-up of every cell. A *part* is a fixed block of deals in all the line-ups of one
cell, so its games follow from the plan and the part's number alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.games.matches import MAX_ROUNDS, Match
from simsorry.runs.seating import Lineup
from simsorry.strategies.base import Strategy

PART_GAMES = 65_536
MOST_ROWS = 500_000
LEAST_BATCH = 4096  # A batch of fewer games than this leaves the engine's queues half empty.


@dataclass(frozen=True)
class Cell:
    """One set of rules with the line-ups that play it. A line-up gives each seat an index into `strategies`."""

    rules: Ruleset
    lineups: Sequence[Lineup]
    strategies: Sequence[Strategy] = ()  # This is empty in a plan that was only read from a folder.
    set: dict[str, Any] = field(default_factory=dict)  # This holds the cell's value of each varied key.


@dataclass(frozen=True)
class Part:
    """A block of deals of one cell, which are played, saved and summed together."""

    number: int
    cell: int
    deals: range


@dataclass(frozen=True)
class Plan:
    """All that decides the games of a run, apart from how many there are."""

    command: str  # This is the command: run, compare or sweep.
    cells: Sequence[Cell]
    names: Sequence[str]
    seed: int
    detail: bool = False
    match: Match | None = None
    field: bool = False  # If this is true, the last strategy fills the other seats against each of the rest.
    purpose: str = "play"
    stored_part_deals: int | None = None
    is_trial: bool = False  # If this is true, the games are only a check or a pilot, and are no part of any result.

    @cached_property
    def part_deals(self) -> int:
        """The number of deals in a whole part. A saved run keeps the number that it began with."""
        if self.stored_part_deals:
            return self.stored_part_deals
        cost = max(strategy.part_cost for cell in self.cells for strategy in cell.strategies)
        lineups, rounds = max(len(cell.lineups) for cell in self.cells), self._expected_rounds()
        least = min(LEAST_BATCH, MOST_ROWS // lineups // rounds)
        return max(max(PART_GAMES // lineups // rounds, least) // cost, 16)

    def _expected_rounds(self) -> int:
        """Gives a rough and rather high guess at the number of rounds in a match, or 1 if there are no matches."""
        if not self.match:
            return 1
        if not self.match.to_score:
            return self.match.rounds or 1
        each = min(20 if cell.rules.scoring else 1 for cell in self.cells)
        return min(MAX_ROUNDS, -(-self.match.to_score // each) * self.most_players)

    @cached_property
    def first_lineup(self) -> list[int]:
        """The number of line-ups that come before each cell, followed by the number in the whole plan."""
        return [0, *accumulate(len(cell.lineups) for cell in self.cells)]

    @cached_property
    def most_players(self) -> int:
        return max(cell.rules.players for cell in self.cells)

    @cached_property
    def has_scores(self) -> bool:
        return bool(self.match) or any(cell.rules.scoring for cell in self.cells)

    def deals_for(self, games: int, cell: int) -> int:
        """Gives the number of deals that a cell needs in order to play at least this many games."""
        return -(-games // len(self.cells[cell].lineups))

    def total_games(self, games: int) -> int:
        return sum(self.deals_for(games, at) * len(cell.lineups) for at, cell in enumerate(self.cells))

    def parts(self, games: int) -> Iterator[Part]:
        """Yields the parts that play `games` games in each cell. Every cell's first part comes before any second."""
        deals = [self.deals_for(games, cell) for cell in range(len(self.cells))]
        for block, first in enumerate(range(0, max(deals), self.part_deals)):
            for cell, end in enumerate(deals):
                if first < end:
                    yield Part(block * len(deals) + cell, cell, range(first, min(first + self.part_deals, end)))

    def locate(self, game: int) -> tuple[Part, int, int]:
        """Gives the part, the line-up within its cell and the round of the match for the game with this number.

        The part is narrowed to that game's deal. The round is 0 in a run without matches.
        """
        number, round_number = divmod(game, MAX_ROUNDS) if self.match else (game, 0)
        deal, lineup_in_plan = divmod(number, self.first_lineup[-1])
        cell = max(at for at, first in enumerate(self.first_lineup) if first <= lineup_in_plan)
        part = Part(deal // self.part_deals * len(self.cells) + cell, cell, range(deal, deal + 1))
        return part, lineup_in_plan - self.first_lineup[cell], round_number
