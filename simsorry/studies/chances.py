"""The work of `evaluate`: each side's chance in many positions, from a strategy's own values or by playing out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from simsorry import inputs
from simsorry.context import notices, progress
from simsorry.core.luck import key_for
from simsorry.core.records import UNFINISHED, WON, side_won, taken, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, blaming, quoted
from simsorry.experiments.lab import Lab
from simsorry.games.play_outs import play_out
from simsorry.games.positions import read_alike, read_position, tell_of_the_clock
from simsorry.kinds.board import as_board, before_the_draw
from simsorry.kinds.registry import with_typed_positions
from simsorry.stats.intervals import Estimate, estimate, proportion
from simsorry.strategies.base import Strategy
from simsorry.strategies.devices import expect_games
from simsorry.strategies.solver import Perfect
from simsorry.strategies.valued import CERTAIN, Valued
from simsorry.studies.rollouts import SLICE_GAMES

USUAL_GAMES = 10_000
MOST_POSITIONS = 1_000_000
_WORTH_A_NOTICE = 100_000_000  # If more games than this are played in all, the user is told how to make it quicker.

Method = Literal["exact", "network", "games"]


@dataclass(frozen=True)
class Positions:
    rules: Ruleset
    texts: list[str]
    games: np.ndarray


@dataclass(frozen=True)
class Chances:
    positions: Positions
    strategy: str
    method: Method
    chances: np.ndarray  # This has a row for each position and a column for each seat.
    games: int = 0  # This many games were played from each position.
    seed: int = 0
    gap: float = 0  # With the exact method, this is the most by which the solver's two bounds on a chance differ.
    unfinished_share: Estimate | None = None

    def win_rate(self, position: int, seat: int) -> Estimate | None:
        """Gives one seat's chance in one position with its interval, or None for a network, whose error is unknown."""
        chance = float(self.chances[position, seat])
        if self.method == "games":
            return proportion(round(chance * self.games), self.games)
        return bracket(chance, self.gap) if self.method == "exact" else None


def bracket(value: float, gap: float, low: float = 0) -> Estimate:
    """Gives a solver's value as an estimate, with an interval of width `gap` around it, cut to between `low` and 1."""
    return estimate(value, value - gap / 2, value + gap / 2).clipped(low, 1)


def knows_its_chances(strategy: Strategy) -> bool:
    """Says whether the strategy can tell its chances of winning without playing games, as a network or a solver can.

    One that sometimes picks a random option cannot, since its values assume that it never does.
    """
    return isinstance(strategy, Valued) and not strategy.slips


def values_of(rules: Ruleset, strategy: Strategy, games: np.ndarray) -> np.ndarray:
    """Gives each seat's chance of winning in each game, as the strategy estimates it before the next card is drawn.

    In a game that is over, the winners have 1 and the other seats 0.
    """
    rules = as_board(rules)
    seats, winner = games["seat"].astype(np.int64) % rules.players, winners(games)
    undrawn = before_the_draw(rules, games)
    sides = [strategy.evaluate(rules, undrawn, seats, np.full(len(games), side)) for side in range(rules.side_count)]
    own = np.column_stack(sides) / CERTAIN
    chances = (own / np.maximum(own.sum(axis=1, keepdims=True), 1e-12))[:, np.arange(rules.players) % rules.side_count]
    is_over = np.isin(games["status"], (WON, UNFINISHED))[:, None]
    return np.where(is_over, side_won(rules, winner[:, None], np.arange(rules.players)), chances)


def read_positions(rules: Ruleset, texts: Sequence[str], turn: object, pawns: object) -> Positions:
    if not 0 < len(texts) <= MOST_POSITIONS:
        raise InputError(f"there are {len(texts):,} positions; give 1 to {MOST_POSITIONS:,}")
    turns = [turn] * len(texts) if turn is None or isinstance(turn, str) else inputs.words(turn, "turn")
    if len(turns) != len(texts):
        raise InputError(f"there are {len(turns)} turns for {len(texts)} positions; give one colour, or one for each")
    rules, _ = read_position(texts[0], rules, pawns)
    is_fixed = pawns is not None
    kind, shown = with_typed_positions(rules), []
    games = kind.set_up(np.zeros(len(texts), np.int64), 0, False)
    with progress("Reading", len(texts), "positions") as advance:
        for at, (text, colour) in enumerate(zip(texts, turns, strict=True)):
            with blaming(f"position {at + 1}, {quoted(text)}"):
                position = read_alike(text, rules, is_fixed)
                games["seat"][at] = 0 if colour is None else rules.seat_of(colour)
            kind.put(games[at : at + 1], position)
            shown.append(kind.position_text(position))
            advance(1)
    if (won := np.flatnonzero(kind.is_won(games))).size:
        raise InputError(f"the game in position {won[0] + 1} is already won; leave it out")
    tell_of_the_clock(rules)
    return Positions(rules, shown, games)


def _wins(shared: tuple[Ruleset, Strategy, int], job: tuple[np.ndarray, range]) -> np.ndarray:
    """Plays some positions out, and gives a row for each: every seat's wins, and then the games with no winner."""
    (rules, strategy, seed), (starts, deals) = shared, job
    winner = play_out(rules, strategy.player(rules), starts, deals, key_for(seed, "rollout"))
    return np.column_stack(
        [*(side_won(rules, winner, seat).sum(axis=1) for seat in range(rules.players)), (winner < 0).sum(axis=1)]
    )


def _pieces(positions: int, games: int, size: int) -> Iterator[tuple[np.ndarray, range]]:
    """Yields the work in pieces of about `size` games, each as the indices of some positions and a range of deals."""
    at_once = max(size // games, 1)
    for first in range(0, positions, at_once):
        for deal in range(0, games, size):
            yield np.arange(first, min(first + at_once, positions)), range(deal, min(deal + size, games))


def chances_in(lab: Lab, positions: Positions, strategy: Strategy, games: int | None) -> Chances:
    """Gives each seat's chance of winning in each position, when all the seats play `strategy`.

    If `games` is None and the strategy is a network or a solver, its own values are used. Otherwise each position is
    played out `games` times, or `USUAL_GAMES` times.
    """
    rules, starts = positions.rules, positions.games
    if knows_its_chances(strategy) and not games:
        values = values_of(rules, strategy, starts)
        if isinstance(strategy, Perfect):
            return Chances(positions, strategy.name, "exact", values, gap=strategy.gap)
        return Chances(positions, strategy.name, "network", values)
    games, size = games or USUAL_GAMES, max(SLICE_GAMES // strategy.cost, 1)
    if len(starts) * games > _WORTH_A_NOTICE:
        notices.info(
            f"Playing out {len(starts):,} positions {games:,} times each. "
            "A smaller --games is quicker, and a network such as champion needs no games."
        )
    counts = np.zeros((len(starts), rules.players + 1), np.int64)
    expect_games(lab.workers, games * len(starts), rules, [strategy])
    with progress("Playing out", games * len(starts), "games") as advance:
        jobs = ((taken(starts, rows), deals) for rows, deals in _pieces(len(starts), games, size))
        results = lab.workers.map(_wins, (rules, strategy, lab.seed), jobs)
        for (rows, deals), found in zip(_pieces(len(starts), games, size), results, strict=True):
            counts[rows] += found
            advance(len(rows) * len(deals))
    unfinished = proportion(counts[:, -1].max(), games)
    return Chances(positions, strategy.name, "games", counts[:, :-1] / games, games, lab.seed, 0, unfinished)
