"""`fitted`: weights for exactly the rules in play, tuned from the best shipped file on a fixed seed and budget.

The command alone decides how long a fit is. Each length has its own entry in the cache, and none is ever used in the
place of another, so the cache saves time and changes no answer.
"""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from simsorry.context import notices
from simsorry.core.luck import key_for
from simsorry.core.records import side_won
from simsorry.core.workers import Workers, threads_for
from simsorry.errors import InputError
from simsorry.files import cache_folder, fingerprint, write_whole
from simsorry.kinds.board import BoardRules, most_options
from simsorry.rules.loading import load_rules
from simsorry.sealing import is_intact, seal_of
from simsorry.strategies.features import Weights, read_weights
from simsorry.strategies.tuning import LEAST_GENERATIONS, POPULATION, fitness, in_each_seat, tuned, tuned_briefly
from simsorry.strategies.weighted import Greedy
from simsorry.versions import ENGINE_VERSION

ABOUT = "Weights for exactly these rules: the shipped ones, or tuned from those and cached."
BUDGET = 800_000_000  # In cards of classic. A time would make the fit depend on the machine.
_SHORT_SHARE = 12  # A short fit gets one part in so many of the budget.
_RACE_SHARE = 100  # The race between the shipped files gets one part in so many.
_CLEAR_LEAD = 0.02  # Of the games. A full fit makes up for a start that wins less than this too few.
_COSTLIEST_SHORT = 3000  # Cards of classic in a game. Past it, a short fit gets too few games to measure depth by.
_SEED = 1
_SEAL_DIGITS = 64
_PILOT_GAMES = 96
_CLASSIC_OPTIONS = 107
_TRIAL_SHARE = 32  # Of the budget, for each of the two in the trial.
_SHORTEST_GAME = 150  # Cards. A shorter game still costs its dealing and its scoring.
_FULL_TABLE = 4  # Weights fitted to so many players do as well among six as a fit of their own.
_OPPONENT = Greedy("greedy", "")

# A rough fit is only the best of the shipped files. It serves to sift candidates, and no figure that is shown has it.
Effort = Literal["rough", "short", "full"]
Starts = Sequence[Weights]  # `expert` comes first, and then the other shipped files as carried over to these rules.

_known: dict[Path, Weights] = {}  # Also for a cache that cannot be written.


def _for_fitting(rules: BoardRules) -> BoardRules:
    """A limit on turns would leave too few winners to learn from, or endless games. One fit serves all openings."""
    rules = replace(rules, position=None)
    with suppress(InputError):  # A deck may need its opening to finish at all.
        rules = load_rules(rules, opening=None)
    return load_rules(rules, max_turns=BoardRules.max_turns)


@lru_cache(256)
def _cost_of_a_game(rules: BoardRules, expert: str) -> tuple[float, float]:
    """Its cards, and the time that each takes against a card of classic. The weights come as JSON, to be hashed."""
    sides = list(in_each_seat(rules, json.loads(expert), _OPPONENT, _PILOT_GAMES, key_for(_SEED, "pilot")))
    cards = max(sum(int(rows["cards"].sum()) for rows in sides) / _PILOT_GAMES, _SHORTEST_GAME)
    effort = (most_options(rules) / _CLASSIC_OPTIONS) ** 0.6  # A card takes longer the more options it can have.
    return cards, max(effort, 0.7)


def _affordable_games(rules: BoardRules, expert: Weights) -> int:
    cards, effort = _cost_of_a_game(rules, json.dumps(expert))
    return max(round(BUDGET / cards / effort), LEAST_GENERATIONS * POPULATION * rules.side_count)


def _best_of(rules: BoardRules, candidates: Sequence[Weights], games: int, workers: Workers, purpose: str) -> Weights:
    shared = (rules, _OPPONENT, games // len(candidates), key_for(_SEED, purpose))
    return candidates[int(np.argmax(list(workers.map(fitness, shared, candidates))))]


def _wins_by_deal(shared: tuple[BoardRules, int], weights: Weights) -> np.ndarray:
    rules, games = shared
    sides = in_each_seat(rules, weights, _OPPONENT, games, key_for(_SEED, "trial"))
    return np.asarray(np.sum([side_won(rules, rows["winner"], side) for side, rows in enumerate(sides)], axis=0))


def _if_ahead(rules: BoardRules, new: Weights, old: Weights, games: int, workers: Workers, lead: float = 0) -> Weights:
    """The old weights stay unless fresh deals put the new ones ahead by two standard errors, and by `lead`."""
    if new is old:
        return old
    gains = np.subtract(*workers.map(_wins_by_deal, (rules, max(games // _TRIAL_SHARE, 100)), [new, old]))
    return new if gains.mean() > max(2 * gains.std() / math.sqrt(len(gains)), lead * rules.side_count) else old


def _fit(rules: BoardRules, starts: Starts, workers: Workers, effort: Effort) -> Weights:
    expert = starts[0]
    games = _affordable_games(rules, expert)
    start = _best_of(rules, starts, games // _RACE_SHARE, workers, "race")
    if effort == "rough":
        return start
    if effort == "short":
        found = tuned_briefly(rules, _OPPONENT, start, games // _SHORT_SHARE, _SEED, workers)
        return _best_of(rules, [start, found], games // _RACE_SHARE, workers, "trial")
    start = _if_ahead(rules, start, expert, games, workers, _CLEAR_LEAD)
    return _if_ahead(rules, tuned(rules, _OPPONENT, start, games, _SEED, workers), start, games, workers)


def _path_of(rules: BoardRules, starts: Starts, effort: Effort) -> Path:
    """`rules` are those that the fit plays, so they have an opening only if the fit depends on it."""
    key = fingerprint([ENGINE_VERSION, BUDGET, _SEED, rules.identity_of_play(), rules.seated_openings, starts, effort])
    return cache_folder() / "fitted" / f"{key[:24]}.json"


def _kept(path: Path) -> Weights | None:
    """A file that is damaged, or was made for other rules, counts as none."""
    with suppress(OSError, ValueError, TypeError, InputError, RecursionError):
        seal, weights = json.loads(path.read_bytes())
        if is_intact([path.stem, weights], seal, _SEAL_DIGITS):
            return read_weights(weights)
    return _known.get(path)


def _keep(path: Path, weights: Weights) -> None:
    try:
        write_whole(path, json.dumps([seal_of([path.stem, weights], _SEAL_DIGITS), weights]))
    except (OSError, InputError):
        _known[path] = weights
        notices.info(f"Cannot keep fitted weights in {path.parent}; set SIMSORRY_CACHE to a writable folder.")


_WAITS: dict[Effort, str] = {"short": "a few seconds", "full": "10 to 30 s"}


@dataclass(frozen=True)
class Fitter:
    """How a command comes by its fits."""

    workers: Workers | None = None
    effort: Effort = "full"
    like: BoardRules | None = None  # If given, other rules than these get at most a short fit.
    deck_of: BoardRules | None = None  # If given, every fit is to the copies of cards in these rules.
    insists: bool = False  # If so, rules whose games are too long for a short fit get a full one.
    too_costly: set[BoardRules] = field(default_factory=set)  # The rules that have had a short fit of too few games.

    def rules_to_fit(self, rules: BoardRules) -> BoardRules:
        if self.deck_of:
            copies = {card.name: card.copies for card in self.deck_of.cards}
            with suppress(InputError):  # That deck may make no game with these settings.
                rules = load_rules(rules, deck={card.name: copies.get(card.name, 0) for card in rules.cards})
        if self.like and rules.players > self.like.players >= _FULL_TABLE and self._is_like(rules):
            return self.like
        return rules

    def _is_like(self, rules: BoardRules) -> bool:
        """Whether only the table differs."""
        with suppress(InputError):
            return not self.like or rules == load_rules(self.like, seats=rules.seats, teams=rules.teams)
        return False

    def fitted(self, rules: BoardRules, starts: Starts) -> Weights:
        effort = "short" if self.effort == "full" and not self._is_like(rules) else self.effort
        plain = _for_fitting(rules)
        if effort == "short" and math.prod(_cost_of_a_game(plain, json.dumps(starts[0]))) > _COSTLIEST_SHORT:
            if self.insists:
                effort = "full"
            else:
                self.too_costly.add(rules)
        path = _path_of(plain, starts, effort)
        if weights := _kept(path):
            return weights
        if wait := _WAITS.get(effort):
            notices.info(f"Tuning the player fitted for new rules: {wait} for each set, and kept for next time.")
        weights = read_weights(_fit(plain, starts, self.workers or threads_for(), effort))
        _keep(path, weights)
        return weights


@dataclass(frozen=True)
class Rehearsal(Fitter):
    """Loads strategies only to check a command or to name its job. It fits nothing, and its weights must not play."""

    wanted: list[BoardRules] = field(default_factory=list)  # The rules that would have needed a fit.

    def fitted(self, rules: BoardRules, starts: Starts) -> Weights:
        self.wanted.append(rules)
        return starts[0]
