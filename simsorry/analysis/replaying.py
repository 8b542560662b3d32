"""`replay`: a stored game, played again from its seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.analysis.recorded import stored_parts
from simsorry.analysis.summaries import Data
from simsorry.analysis.wording import heading
from simsorry.engine.describe import describe, held_cards
from simsorry.engine.games import batch_of, new_games, standing, winners
from simsorry.engine.luck import key_for
from simsorry.engine.state import NOBODY
from simsorry.errors import InputError, WorkLost
from simsorry.rules.positions import position_text
from simsorry.rules.ruleset import Rules
from simsorry.runs.parts import players_at
from simsorry.runs.plan import Part
from simsorry.runs.store import Store
from simsorry.strategies.catalogue import Spec


class Steps(Sequence[Data]):
    """The moves of a game, put into words only when they are looked at: a game can have millions."""

    def __init__(self, rules: Rules, before: np.ndarray, taken: np.ndarray) -> None:
        self.rules, self.before, self.taken = rules, before, taken
        self.numbers = np.flatnonzero(taken["card"] != NOBODY) if len(taken) else np.arange(0)  # A stop plays no card.
        self.turns = before["turns"][self.numbers]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        rules, state = self.rules, self.before[self.numbers[at]]
        where = {"turn": int(state["turns"]), "colour": rules.seats[state["seat"]], "hand": held_cards(rules, state)}
        return where | describe(rules, state, self.taken[self.numbers[at]])


@dataclass
class Replayed:
    rules: Rules
    data: Data
    before: np.ndarray  # The record at each step.
    taken: np.ndarray  # The option taken at each step.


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


def replay(store: Store, game: int, plugins: Sequence[Spec]) -> Replayed:
    store.check_engine("replay")
    row, (part, lineup, round_number) = _stored_row(store, game), store.plan.locate(game)
    plan = store.playable(part.cell, lineup, plugins)
    rules = plan.cells[part.cell].rules
    record = new_games(rules, np.array(part.deals), row.get("first", 0))
    start = record["pawns"].copy()
    log = list(
        batch_of(
            rules, players_at(plan, part.cell, lineup), record, key_for(plan.seed, plan.purpose, round_number)
        ).log()
    )
    before, taken = (np.concatenate([run[at] for run in log]) if log else record[:0] for at in (1, 2))
    winner, turns = int(winners(record)[0]), int(record["turns"][0])
    left = standing(rules, record["pawns"])[1][0].tolist()
    if (winner, turns, left) != (row["winner"], row["turns"], row["distance"].tolist()):
        raise WorkLost(f"game {game} ended otherwise than its row says; give the plug-in the data that it played with")
    steps, distances = Steps(rules, before, taken), standing(rules, np.concatenate([start, taken["pawns"]]))[1]
    data = heading(rules) | {"game": game, "turns": turns, "start": position_text(rules, start[0])}
    data |= {"winner": winner if winner >= 0 else None, "winner_colour": rules.seats[winner] if winner >= 0 else None}
    data["seats"] = [
        {"colour": colour, "strategy": plan.names[at]}
        for colour, at in zip(rules.seats, plan.cells[part.cell].lineups[lineup], strict=True)
    ]
    data |= {"steps": steps, "_rules": rules.to_dict(), "_distances": distances[np.append(0, steps.numbers + 1)]}
    return Replayed(rules, data, before, taken)
