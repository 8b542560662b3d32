"""What is to be played, and how it falls into parts.

A *table* is one line-up under one cell's rules, and each deal is played at every table. A *part* is a
fixed block of deals at all tables of one cell, so it is a pure function of the plan and its number.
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
LEAST_BATCH = 4096  # Fewer games at a table leave the engine's queues half empty.


@dataclass(frozen=True)
class Cell:
    rules: Ruleset
    lineups: Sequence[Lineup]
    strategies: Sequence[Strategy] = ()  # Empty in a plan that was only read from a folder.
    set: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    number: int
    cell: int
    deals: range


@dataclass(frozen=True)
class Plan:
    kind: str  # run, compare or sweep
    cells: Sequence[Cell]
    names: Sequence[str]
    seed: int
    detail: bool = False
    match: Match | None = None
    field: bool = False  # The last strategy is the field that the others play against.
    purpose: str = "play"
    stored_part_deals: int | None = None
    is_trial: bool = False  # Its games are no part of any result.

    @cached_property
    def part_deals(self) -> int:
        if self.stored_part_deals:
            return self.stored_part_deals
        cost = max(strategy.part_cost for cell in self.cells for strategy in cell.strategies)
        lineups, rounds = max(len(cell.lineups) for cell in self.cells), self._expected_rounds()
        least = min(LEAST_BATCH, MOST_ROWS // lineups // rounds)
        return max(max(PART_GAMES // lineups // rounds, least) // cost, 16)

    def _expected_rounds(self) -> int:
        """Roughly, and on the high side."""
        if not (self.match and self.match.to_score):
            return self.match.rounds or 1 if self.match else 1
        each = min(20 if cell.rules.scoring else 1 for cell in self.cells)
        return min(MAX_ROUNDS, -(-self.match.to_score // each) * self.most_players)

    @cached_property
    def first_lineup(self) -> list[int]:
        """Of each cell; the last entry is the number of tables."""
        return [0, *accumulate(len(cell.lineups) for cell in self.cells)]

    @cached_property
    def most_players(self) -> int:
        return max(cell.rules.players for cell in self.cells)

    @cached_property
    def has_scores(self) -> bool:
        return bool(self.match) or any(cell.rules.scoring for cell in self.cells)

    def deals_for(self, games: int, cell: int) -> int:
        return -(-games // len(self.cells[cell].lineups))

    def total_games(self, games: int) -> int:
        return sum(self.deals_for(games, at) * len(cell.lineups) for at, cell in enumerate(self.cells))

    def parts(self, games: int) -> Iterator[Part]:
        """Block by block, and within a block cell by cell."""
        deals = [self.deals_for(games, cell) for cell in range(len(self.cells))]
        for block, first in enumerate(range(0, max(deals), self.part_deals)):
            for cell, end in enumerate(deals):
                if first < end:
                    yield Part(block * len(deals) + cell, cell, range(first, min(first + self.part_deals, end)))

    def locate(self, game: int) -> tuple[Part, int, int]:
        """The deal of a game as a part of its own, its line-up, and its round."""
        number, round_number = divmod(game, MAX_ROUNDS) if self.match else (game, 0)
        deal, table = divmod(number, self.first_lineup[-1])
        cell = max(at for at, first in enumerate(self.first_lineup) if first <= table)
        part = Part(deal // self.part_deals * len(self.cells) + cell, cell, range(deal, deal + 1))
        return part, table - self.first_lineup[cell], round_number
