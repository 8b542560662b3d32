"""Taking a habit away from a player who has it, however its weights happen to spell it."""

from dataclasses import replace

import numpy as np

from simsorry.core.luck import key_for
from simsorry.core.records import taken
from simsorry.kinds.board import BoardBatch, BoardRules, new_games, runs_of_options
from simsorry.strategies.features import Weights, added
from simsorry.strategies.weighted import Greedy, Weighted, weights_of

_GAMES_WATCHED, _TURNS_WATCHED = 128, 400
_CLEARLY_MORE = 0.05
_MOST_TAKEN = 8  # Times the habit's own weights.
_HALVINGS = 12


def with_habit(player: Greedy, habit: Weights, times: float = 1) -> Weighted:
    return Weighted("habit", "", added(weights_of(player), habit, times), slips=player.slips)


def _positions(rules: BoardRules, player: Greedy) -> np.ndarray:
    short = replace(rules, max_turns=min(rules.max_turns, _TURNS_WATCHED))
    games = new_games(short, np.arange(_GAMES_WATCHED))
    log = BoardBatch(short, [player.player(short)] * rules.players, games, key_for(0, "habit")).log()
    return np.concatenate([before for _, before, _ in log])


def _following(rules: BoardRules, positions: np.ndarray, player: Greedy, habit: Weighted) -> float:
    """Of the choices in which the habit has a say, the share that the player makes as the habit would."""
    own, advised = (
        runs_of_options(rules, taken(positions, np.arange(len(positions))), [each.player(rules)] * rules.players)
        for each in (player, habit)
    )
    shares = [np.zeros(0)]
    for run, same in zip(own, advised, strict=True):
        liked, fits = run.highest(player.scores(run)), same.highest(habit.scores(same))
        both, chosen, fitting = (np.add.reduceat(each, run.firsts, dtype=int) for each in (liked & fits, liked, fits))
        shares.append((both / chosen)[fitting < run.counts])
    every = np.concatenate(shares)
    return float(every.mean()) if len(every) else 0


def without_habit(rules: BoardRules, player: Greedy, habit: Weights) -> Weighted | None:
    """It loses just enough to follow the habit no more often than `greedy`. None if it does not have the habit."""
    positions, pure = _positions(rules, player), Weighted("", "", habit)
    plain = _following(rules, positions, Greedy("greedy", ""), pure)
    if _following(rules, positions, player, pure) < plain + _CLEARLY_MORE:
        return None
    too_little, enough = 0.0, float(_MOST_TAKEN)
    for _ in range(_HALVINGS):
        middle = (too_little + enough) / 2
        still_has_it = _following(rules, positions, with_habit(player, habit, -middle), pure) > plain
        too_little, enough = (middle, enough) if still_has_it else (too_little, middle)
    return with_habit(player, habit, -enough)
