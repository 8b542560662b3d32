"""Plays games of any kind to their end, and gives a row of results for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Player
from simsorry.core.records import Columns, by_side, places_of, side_won, winners
from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import as_board
from simsorry.kinds.registry import kind_of

POINTS_PER_PAWN = 5
BONUSES = (100, 50, 25)  # The winner gets these if no opposing colour has more than 0, 1 or 2 pawns Home.


@dataclass
class Played:
    """The results of some games, with a row for each. A column of two dimensions has a value for each seat."""

    columns: Columns
    landings: np.ndarray | None = None


def points(rules: Ruleset, winner: np.ndarray, home: np.ndarray) -> np.ndarray:
    """Gives each seat's score in each game, which is 1 for a win unless the rules keep score. Partners score alike."""
    seats = np.arange(rules.players)
    won = side_won(rules, winner[:, None], seats)
    if not rules.scoring:
        return won.astype(np.int32)
    rules = as_board(rules)
    home = home.astype(np.int32)
    most_home = np.where(won, 0, home).max(axis=1)
    earned = [bonus * (most_home <= allowed) for allowed, bonus in enumerate(BONUSES)]
    prize = POINTS_PER_PAWN * np.where(won, 0, rules.pawns - home).sum(axis=1)
    prize += np.sum(earned, axis=0) if rules.bonus_stacks else np.max(earned, axis=0)
    for_home = rules.points_per_home_pawn * by_side(rules, home)[:, seats % rules.side_count]
    return ((won * prize[:, None] + for_home) * (winner >= 0)[:, None]).astype(np.int32)


def start_games(
    rules: Ruleset,
    players: Sequence[Player],
    deals: np.ndarray,
    key: Key,
    detail: bool = False,
    first_seat: int | np.ndarray = 0,
) -> Callable[[], Played]:
    """Starts a game for each deal, and gives a function that waits for their results.

    A caller should start all the batches that it knows of before it waits for any, so that a GPU can play them
    together.
    """
    kind = kind_of(rules)
    if len(deals) > kind.most_in_a_batch:
        cuts = range(kind.most_in_a_batch, len(deals), kind.most_in_a_batch)
        pieces = zip(np.split(deals, cuts), np.split(np.broadcast_to(first_seat, deals.shape), cuts), strict=True)
        waiting = [start_games(rules, players, some, key, detail, seats) for some, seats in pieces]
        return lambda: joined([finish() for finish in waiting])
    ended = kind.start(players, partial(kind.new_games, deals, first_seat, detail), key)

    def rows() -> Played:
        games, landings = ended()
        columns = {"deal": deals} | outcomes(rules, games)
        return Played(columns | kind.detail(games), landings) if detail else Played(columns)

    return rows


def play_games(
    rules: Ruleset,
    players: Sequence[Player],
    deals: np.ndarray,
    key: Key,
    detail: bool = False,
    first_seat: int | np.ndarray = 0,
) -> Played:
    return start_games(rules, players, deals, key, detail, first_seat)()


def outcomes(rules: Ruleset, games: np.ndarray) -> Columns:
    """Gives the columns that tell how each game stands or ended: its winner, its length, and each seat's standing."""
    kind = kind_of(rules)
    winner, (home, distance) = winners(games), kind.standing(games)
    columns = {"winner": winner, "turns": games["turns"].astype(np.int32)}
    columns |= {"cards": kind.cards_played(games), "home": home, "distance": distance}
    if rules.scoring:
        columns["score"] = points(rules, winner, home)
    if rules.places:
        columns["place"] = places_of(games)
    for name in rules.counted:
        part = games["state"][name]
        columns[f"with_{name}"] = np.asarray(part.any(axis=tuple(range(1, part.ndim))), np.int8)
    return columns


def joined(parts: Sequence[Played]) -> Played:
    columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
    landings = [part.landings for part in parts if part.landings is not None]
    return Played(columns, np.sum(landings, axis=0) if landings else None)
