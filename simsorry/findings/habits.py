"""Whether a habit of play helps. A habit is a few weights that are added to a player's own, or taken away from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.luck import key_for
from simsorry.core.phrases import counted
from simsorry.core.records import taken
from simsorry.findings.base import CannotPlay, Finding, method, section_of
from simsorry.findings.duels import helps
from simsorry.kinds.board import BoardBatch, BoardRules, as_board, new_games, runs_of_options
from simsorry.stats.figures import Effect, Figure
from simsorry.strategies.features import Weights, added, read_weights
from simsorry.strategies.weighted import Greedy, Weighted, weights_of
from simsorry.studies.study import Study

_PLAYERS = ("greedy", "expert")  # The answer is about these two, and the panel then adds its members.
_GAMES_WATCHED, _TURNS_WATCHED = 128, 400
_CLEARLY_MORE = 0.05  # A player has a habit if its share of choices that follow it is this much above greedy's.
_MOST_TAKEN = 8  # To drop a habit, its weights are taken away at most this many times over.
_HALVINGS = 12


@dataclass(frozen=True)
class HabitOf:
    """What a habit does to the wins of one player, who plays among unchanged copies of itself."""

    player: str
    added: Effect
    dropped: Effect | None  # It is None unless the player has the habit already.

    def sentence(self) -> str:
        if not self.dropped:
            return f"For {self.player}, taking up the habit {helps(self.added)}."
        return (
            f"{self.player} has the habit already: dropping it {helps(self.dropped)}, "
            f"and still more of it {helps(self.added)}."
        )


@dataclass(frozen=True, kw_only=True)
class Habit(Finding):
    """What a habit is worth to each of some players."""

    players: Sequence[HabitOf]

    follows_cast = False

    def sentence(self) -> str:
        each = " ".join(player.sentence() for player in self.players)
        return f"{each} Each figure is of {counted(self.effects[0].difference.games)}."

    def leading(self, main: Self) -> Figure:
        """Gives the worth of the habit to the first strategy tested, by which the panel's strategies are compared.

        That is the wins which it loses by dropping the habit or, if it lacks the habit, gains by taking it up.
        """
        first = self.players[0]
        if not first.dropped:
            return replace(first.added.as_figure(), label="the worth of the habit")
        lost = first.dropped.as_figure()
        return replace(lost, label="the worth of the habit", estimate=lost.estimate.scaled(-1))

    def panel_subject(self, label: str) -> str:
        return "The worth of the habit"


def _with_habit(player: Greedy, habit: Weights, times: float = 1) -> Weighted:
    return Weighted("habit", "", added(weights_of(player), habit, times), slips=player.slips)


def _positions(rules: BoardRules, player: Greedy) -> np.ndarray:
    """Gives the record of the game before each move of a few games that have this player in every seat."""
    short = replace(rules, max_turns=min(rules.max_turns, _TURNS_WATCHED))
    games = new_games(short, np.arange(_GAMES_WATCHED))
    log = BoardBatch(short, [player.player(short)] * rules.players, games, key_for(0, "habit")).log()
    return np.concatenate([before for _, before, _ in log])


def _following(rules: BoardRules, positions: np.ndarray, player: Greedy, habit: Weighted) -> float:
    """Gives the share of choices that the player makes as the habit would, of those where the habit prefers some."""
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


def _without_habit(rules: BoardRules, player: Greedy, habit: Weights) -> Weighted | None:
    """Takes just enough of a habit from a player that it follows it no more often than `greedy` does.

    It gives None if the player lacks the habit. That is judged by the player's choices and not by its weights, because
    many different weights can lead to the same habit.
    """
    positions, pure = _positions(rules, player), Weighted("", "", habit)
    plain = _following(rules, positions, Greedy("greedy", ""), pure)
    if _following(rules, positions, player, pure) < plain + _CLEARLY_MORE:
        return None
    too_little, enough = 0.0, float(_MOST_TAKEN)
    for _ in range(_HALVINGS):
        middle = (too_little + enough) / 2
        if _following(rules, positions, _with_habit(player, habit, -middle), pure) > plain:
            too_little = middle
        else:
            enough = middle
    return _with_habit(player, habit, -enough)


def _habit_of(study: Study, name: str, habit: Weights) -> HabitOf:
    plain = study.lab.load(name, study.rules)
    if not isinstance(plain, Greedy):
        notices.warning(f"{name} is left out of the panel: it has no weights, so a habit cannot be added to it.")
        raise CannotPlay
    more, less = _with_habit(plain, habit), _without_habit(as_board(study.rules), plain, habit)
    return HabitOf(
        name,
        study.alone(more, plain, study.games).edge_as(f"{name} with the habit"),
        study.alone(less, plain, study.games).edge_as(f"{name} without the habit") if less else None,
    )


@method
def habit(study: Study, weights: object) -> Habit:
    """Measures whether a habit of play helps. The habit is given as `weights`, which are added to a strategy's own.

    Each strategy tested gets a figure for what it gains with them and, if it has the habit already, for what it loses
    without it.
    """
    study.kind.require(Ability.WEIGHTS, "this question")
    extra = read_weights(section_of(weights, "weights", "bumps = 30"))
    players = [_habit_of(study, name, extra) for name in ([study.cast.equal] if study.is_member else _PLAYERS)]
    effects = [each.added for each in players] + [each.dropped for each in players if each.dropped]
    return Habit(games=study.games, effects=effects, players=players)
