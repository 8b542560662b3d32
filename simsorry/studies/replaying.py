"""The work of `replay`: plays one game again from its seed, and keeps each of its moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.luck import key_for
from simsorry.core.records import NO_WINNER, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, WorkLost
from simsorry.experiments.saved_runs import stored_parts
from simsorry.games.positions import Described, describe
from simsorry.kinds.board import STOP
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
    """One game with all its moves. There can be millions, so a move is put into words only when it is asked for."""

    rules: Ruleset
    game: int
    turns: int
    winner: int | None
    strategies: list[str]  # This names the strategy in each seat.
    start: np.ndarray  # This array holds the game's one record before the first move.
    before: np.ndarray  # This holds the game's record before each move.
    taken: np.ndarray  # This holds the option that was taken at each move.
    is_paused: bool = False  # This is true for a game of `play` that a person has not finished yet.
    by_landmarks: bool = False  # The moves are also to be told as one sees them on a real board.

    @cached_property
    def played(self) -> np.ndarray:
        """Gives the indices of the moves that a replay shows.

        It leaves out those by which a player with a hand only ends a turn, and those that are not worth telling.
        """
        if not len(self.taken):
            return np.arange(0)
        is_shown = kind_of(self.rules).worth_telling(self.before, self.taken)
        return np.flatnonzero(is_shown & (self.taken["action"] != STOP) if self.rules.hand else is_shown)

    @property
    def won_in(self) -> int:
        """Gives the turn in which the game was won. Under rules with places, the game goes on after that turn."""
        return (
            int(self.before["turns"][self.taken["wins"].argmax()])
            if self.rules.places and self.winner is not None
            else self.turns
        )

    @property
    def places(self) -> dict[str, int] | None:
        """Gives the place of each colour that has finished, the winner first, or None under rules without places."""
        if not (self.rules.places and len(self.taken)):
            return None
        taken = zip(self.taken[-1]["places"].tolist(), self.rules.seats, strict=True)
        return {colour: place for place, colour in sorted(taken) if place}

    @property
    def turn_of_each(self) -> np.ndarray:
        return self.before["turns"][self.played]

    @property
    def distances(self) -> np.ndarray:
        """Gives how far each seat still has to go, in a row for the opening and one after each move that is shown."""
        kind = kind_of(self.rules)
        return np.concatenate([kind.standing(records)[1] for records in (self.start, self.taken[self.played])])

    def moves(self, which: slice = slice(None)) -> list[ReplayedMove]:
        """Puts the moves that are shown into words, or only the slice of them in `which`."""
        return [
            ReplayedMove(
                int(game["turns"]),
                self.rules.seats[game["seat"]],
                kind_of(self.rules).held_cards(game),
                describe(self.rules, game, option, self.by_landmarks),
            )
            for game, option in zip(self.before[self.played[which]], self.taken[self.played[which]], strict=True)
        ]


def pick_game(store: Store, game: object, longest: bool, unfinished: bool) -> int:
    """Gives the number of the stored game that the user chose: by number, the longest, or the first unfinished."""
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
        wanted = "unfinished game" if unfinished else "game"
        raise InputError(f"{store.folder} has no {wanted}; choose another game or run")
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
    """Plays the game with this number in the plan, and gives its replay and how far each seat has to go at the end."""
    part, lineup, round_number = plan.locate(game)
    rules = plan.cells[part.cell].rules
    kind = kind_of(rules)
    record = kind.new_games(np.array(part.deals), first_seat)
    start, key = record.copy(), key_for(plan.seed, plan.purpose, round_number)
    log = list(kind.batch(players_at(plan, part.cell, lineup), record, key).log())
    before, options = (np.concatenate([run[at] for run in log]) if log else record[:0] for at in (1, 2))
    winner, turns = int(winners(record)[0]), int(record["turns"][0])
    left = kind.standing(record)[1][0]
    names = [plan.names[at] for at in plan.cells[part.cell].lineups[lineup]]
    return Replay(rules, game, turns, winner if winner >= 0 else None, names, start, before, options), left.tolist()


def replay_anew(plan: Plan, game: int) -> Replay:
    """Plays a game of the plan that is in no saved run, so that there is no stored row to check it against."""
    return _played_again(plan, game, 0)[0]


def replay(store: Store, game: int, plugins: Sequence[Spec]) -> Replay:
    """Plays a stored game again, and checks that it ends as its row says."""
    store.check_engine("replay")
    row = _stored_row(store, game)
    part, lineup, _ = store.plan.locate(game)
    found, left = _played_again(store.playable(part.cell, lineup, plugins), game, row.get("first", 0))
    winner = NO_WINNER if found.winner is None else found.winner
    if (winner, found.turns, left) != (row["winner"], row["turns"], row["distance"].tolist()):
        raise WorkLost(f"game {game} ended otherwise than its row says; give the plug-in the data that it played with")
    return found
