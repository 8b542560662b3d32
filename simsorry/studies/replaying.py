"""`replay`: a game, played again from its seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.luck import key_for
from simsorry.core.records import NO_WINNER, NOBODY, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, WorkLost
from simsorry.experiments.saved_runs import stored_parts
from simsorry.games.positions import Described, describe
from simsorry.kinds.registry import kind_of
from simsorry.runs.parts import players_at
from simsorry.runs.plan import Part, Plan
from simsorry.runs.store import Store
from simsorry.strategies.specs import Spec


@dataclass(frozen=True)
class ReplayedMove:
    turn: int
    colour: str
    hand: list[str]
    move: Described


@dataclass(frozen=True)
class Replay:
    """A game can have millions of moves, so each is put into words only when it is asked for."""

    rules: Ruleset
    game: int
    turns: int
    winner: int | None
    strategies: list[str]  # By seat.
    start: np.ndarray  # The one record before the first move.
    before: np.ndarray  # The record at each move.
    taken: np.ndarray  # The option taken at each move.
    is_paused: bool = False  # A person has yet to play it to the end.

    @cached_property
    def played(self) -> np.ndarray:
        """The moves that are shown: all but the stops, which there are only with hands."""
        if self.rules.hand and len(self.taken):
            return np.flatnonzero(self.taken["card"] != NOBODY)
        return np.arange(len(self.taken))

    @property
    def won_in(self) -> int:
        """The turn. With places, the game goes on after it."""
        return (
            int(self.before["turns"][self.taken["wins"].argmax()])
            if self.rules.places and self.winner is not None
            else self.turns
        )

    @property
    def places(self) -> dict[str, int] | None:
        """Those that were taken, the winner first."""
        if not (self.rules.places and len(self.taken)):
            return None
        taken = zip(self.taken[-1]["places"].tolist(), self.rules.seats, strict=True)
        return {colour: place for place, colour in sorted(taken) if place}

    @property
    def turn_of_each(self) -> np.ndarray:
        return self.before["turns"][self.played]

    @property
    def distances(self) -> np.ndarray:
        """Of each seat, at the start and after each move that is shown."""
        kind = kind_of(self.rules)
        return np.concatenate([kind.standing(records)[1] for records in (self.start, self.taken[self.played])])

    def steps(self, which: slice = slice(None)) -> list[ReplayedMove]:
        return [
            ReplayedMove(
                int(game["turns"]),
                self.rules.seats[game["seat"]],
                kind_of(self.rules).held_cards(game),
                describe(self.rules, game, option),
            )
            for game, option in zip(self.before[self.played[which]], self.taken[self.played[which]], strict=True)
        ]


def pick_game(store: Store, game: object, longest: bool, unfinished: bool) -> int:
    if (game is not None) + longest + unfinished != 1:
        raise InputError("replay needs one game; give its number, or --longest, or --unfinished")
    if game is not None:
        return inputs.whole(game, "the game", 0, 2**62)
    best = (0, 0)
    for _, found in stored_parts(store):
        rows = found[0].columns if found else None
        if rows and unfinished and (rows["winner"] < 0).any():
            return int(rows["game"][rows["winner"].argmin()])
        if rows and longest:
            best = max(best, (int(rows["turns"].max()), -int(rows["game"][rows["turns"].argmax()])))
    if not best[0]:
        raise InputError(f"{store.folder} has no {'unfinished ' * unfinished}game; choose another game or run")
    return -best[1]


def _stored_row(store: Store, game: int) -> dict[str, Any]:
    part = store.plan.locate(game)[0]
    first = part.deals.start - part.deals.start % store.plan.part_deals
    found = store.read(Part(part.number, part.cell, range(first, part.deals.stop)))
    rows = np.flatnonzero(found[0].columns["game"] == game) if found else np.arange(0)
    if not found or not len(rows):
        raise InputError(
            f"{store.folder} has no game {game}, or its part is damaged; take a number from the game column"
        )
    return {name: column[rows[0]] for name, column in found[0].columns.items()}


def _played_again(plan: Plan, game: int, first_seat: int) -> tuple[Replay, list[int]]:
    """And each seat's distance at the end."""
    part, lineup, round_number = plan.locate(game)
    rules = plan.cells[part.cell].rules
    kind = kind_of(rules)
    record = kind.new_games(np.array(part.deals), first_seat)
    start, key = record.copy(), key_for(plan.seed, plan.purpose, round_number)
    log = list(kind.batch(players_at(plan, part.cell, lineup), record, key).log())
    before, options = (np.concatenate([run[at] for run in log]) if log else record[:0] for at in (1, 2))
    winner, turns, left = int(winners(record)[0]), int(record["turns"][0]), kind.standing(record)[1][0]
    names = [plan.names[at] for at in plan.cells[part.cell].lineups[lineup]]
    return Replay(rules, game, turns, winner if winner >= 0 else None, names, start, before, options), left.tolist()


def replay_anew(plan: Plan, game: int) -> Replay:
    """A game that no run holds."""
    return _played_again(plan, game, 0)[0]


def replay(store: Store, game: int, plugins: Sequence[Spec]) -> Replay:
    store.check_engine("replay")
    row, (part, lineup, _) = _stored_row(store, game), store.plan.locate(game)
    found, left = _played_again(store.playable(part.cell, lineup, plugins), game, row.get("first", 0))
    winner = NO_WINNER if found.winner is None else found.winner
    if (winner, found.turns, left) != (row["winner"], row["turns"], row["distance"].tolist()):
        raise WorkLost(f"game {game} ended otherwise than its row says; give the plug-in the data that it played with")
    return found
