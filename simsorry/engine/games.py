"""Playing games and matches in any edition, and reading how they ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry.engine import express, records, watch
from simsorry.engine.batch import Batch
from simsorry.engine.luck import Key, key_for
from simsorry.engine.players import Player
from simsorry.engine.state import MAX_SEATS, WON
from simsorry.rules.positions import EXPRESS_PAWNS
from simsorry.rules.ruleset import Rules

MAX_ROUNDS = 1000
NO_WINNER = -1
POINTS_PER_PAWN = 5
BONUSES = (100, 50, 25)  # While no opposing colour has more than 0, 1 or 2 pawns Home.

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Match:
    """Exactly one of the two is set."""

    rounds: int | None = None
    to_score: int | None = None


@dataclass
class Played:
    """A row for each game. A column of two dimensions has a value for each seat."""

    columns: Columns
    landings: np.ndarray | None = None


def new_games(rules: Rules, deals: np.ndarray, first_seat: Any = 0, detail: bool = False) -> np.ndarray:
    if rules.dice:
        return express.new_games(rules, deals, first_seat)
    return records.new_games(rules, deals, first_seat, detail)


def batch_of(rules: Rules, players: Sequence[Player], games: np.ndarray, key: Key) -> Any:
    return (express.DiceBatch if rules.dice else Batch)(rules, players, games, key)


def games_after(rules: Rules, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    """For each option, its game after the move, ready to be played on."""
    return (
        express.games_after(games, owners, options)
        if rules.dice
        else records.games_after(rules, games, owners, options)
    )


def winners(games: np.ndarray) -> np.ndarray:
    return np.where(games["status"] == WON, games["seat"].view(np.int8), np.int8(NO_WINNER))


def side_won(rules: Rules, winner: np.ndarray, seat: Any) -> np.ndarray:
    return (winner >= 0) & (winner % rules._sides == seat % rules._sides)


def sum_over_pawns(values: np.ndarray) -> np.ndarray:
    """NumPy's own sum is slow along so short an axis."""
    return sum((values[..., pawn] for pawn in range(1, values.shape[-1])), values[..., 0] + np.int16(0))


def standing(rules: Rules, pawns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each game and seat: the pawns in Home, and the distance still to go."""
    if rules.dice:
        home = express.in_home(rules, pawns).astype(np.int8)
        return home, EXPRESS_PAWNS - home.astype(np.int16)
    distances, steps = np.array(rules.board.distances(), np.int16), np.empty(pawns.shape, np.int16)
    for first in range(0, len(pawns), 8192):  # `take` first widens its indices to eight bytes each.
        steps[first : first + 8192] = distances.take(pawns[first : first + 8192])
    return sum_over_pawns(steps == 0).astype(np.int8), sum_over_pawns(steps)


def by_side(rules: Rules, by_seat: np.ndarray) -> np.ndarray:
    return by_seat[:, :2] + by_seat[:, 2:] if rules.teams else by_seat


def points(rules: Rules, winner: np.ndarray, home: np.ndarray) -> np.ndarray:
    """Each seat's score for the round. Both seats of a team show the team's one score."""
    seats = np.arange(rules.players)
    won = side_won(rules, winner[:, None], seats)
    if not rules.scoring:
        return won.astype(np.int32)
    home = home.astype(np.int32)
    most_home = np.where(won, 0, home).max(axis=1)
    earned = [bonus * (most_home <= allowed) for allowed, bonus in enumerate(BONUSES)]
    prize = POINTS_PER_PAWN * np.where(won, 0, rules.pawns - home).sum(axis=1)
    prize += np.sum(earned, axis=0) if rules.bonus_stacks else np.max(earned, axis=0)
    for_home = rules.points_per_home_pawn * by_side(rules, home)[:, seats % rules._sides]
    return ((won * prize[:, None] + for_home) * (winner >= 0)[:, None]).astype(np.int32)


def _detail(rules: Rules, games: np.ndarray, winner: np.ndarray) -> Columns:
    words = games["words"].astype(np.int32)
    columns = {name: words[:, at] + games["counts"][:, at] for at, name in enumerate(watch.COUNTERS)}
    deficits = games["deficits"][np.arange(len(games)), winner % rules._sides]
    columns["winner_deficit"] = np.where(winner >= 0, deficits, np.int16(-1))
    for name, first in (("given", watch.GIVEN), ("taken", watch.TAKEN)):
        for at, cause in enumerate(watch.CAUSES):
            columns[f"bumps_{name}_{cause}"] = words[:, first + at * MAX_SEATS :][:, : rules.players]
    return columns


def play_games(
    rules: Rules,
    players: Sequence[Player],
    deals: np.ndarray,
    key: Key,
    detail: bool = False,
    first_seat: Any = 0,
) -> Played:
    batch = batch_of(rules, players, new_games(rules, deals, first_seat, detail), key)
    games = batch.play()
    unplayed = 0 if rules.dice else rules.players * rules.hand or 1
    winner, (home, distance) = winners(games), standing(rules, games["pawns"])
    columns = {"deal": deals, "winner": winner, "turns": games["turns"].astype(np.int32)}
    columns |= {"cards": games["draws"].astype(np.int32) - unplayed, "home": home, "distance": distance}
    if rules.scoring:
        columns["score"] = points(rules, winner, home)
    if detail:
        return Played(columns | _detail(rules, games, winner), batch.landings())
    return Played(columns)


def joined(parts: Sequence[Played]) -> Played:
    columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
    landings = [part.landings for part in parts if part.landings is not None]
    return Played(columns, np.sum(landings, axis=0) if landings else None)


def play_matches(
    rules: Rules,
    players: Sequence[Player],
    deals: np.ndarray,
    seed: int,
    purpose: str,
    match: Match,
    detail: bool,
) -> Played:
    """One match for each deal. The rounds of all matches that are still open are played together."""
    totals = np.zeros((len(deals), rules._sides), np.int64)
    first, champion = np.zeros(len(deals), np.int8), np.full(len(deals), NO_WINNER, np.int8)
    running, matches = np.arange(len(deals)), []
    rounds: list[Played] = []
    while len(running) and len(rounds) < MAX_ROUNDS:
        number = len(rounds)
        played = play_games(rules, players, deals[running], key_for(seed, purpose, number), detail, first[running])
        winner = played.columns["winner"]
        score = points(rules, winner, played.columns["home"])
        played.columns |= {
            "score": score,
            "round": np.full(len(running), number, np.int16),
            "first": first[running],
        }
        rounds.append(played)
        matches.append(running)
        totals[running] += score[:, : rules._sides]
        first[running] = np.where(winner >= 0, winner, first[running])
        lead = totals[running].max(axis=1)
        due = lead >= match.to_score if match.to_score else number + 1 >= (match.rounds or 1)
        decided = due & ((totals[running] == lead[:, None]).sum(axis=1) == 1)
        champion[running[decided]] = totals[running[decided]].argmax(axis=1)
        running = running[~decided]
    result = joined(rounds)
    result.columns["match_winner"] = champion[np.concatenate(matches)]
    return result
