"""`fitted`: weights for exactly the rules in play, tuned from `expert` on a fixed seed and budget."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from simsorry.board.actions import most_options
from simsorry.errors import InputError, notices
from simsorry.files import cache_folder, fingerprint, write_whole
from simsorry.playing.luck import key_for
from simsorry.playing.records import side_won
from simsorry.playing.workers import Workers, threads_for
from simsorry.rules.ruleset import Rules
from simsorry.strategies.features import Weights, read_weights
from simsorry.strategies.tuning import LEAST_GENERATIONS, POPULATION, in_each_seat, tuned
from simsorry.strategies.weighted import Greedy, Weighted
from simsorry.versions import ENGINE_VERSION

ABOUT = "Weights for exactly these rules: the shipped ones, or tuned from expert and cached."
BUDGET = 800_000_000  # In cards of classic. A time would make the fit depend on the machine.
_SEED = 1
_PILOT_GAMES = 96
_CLASSIC_OPTIONS = 107
_TRIAL_SHARE = 32  # Of the budget, for each of the two in the trial.
_SHORTEST_GAME = 150  # Cards. A shorter game still costs its dealing and its scoring.
_FULL_TABLE = 4  # Weights fitted to so many players do as well among six as a fit of their own.
_OPPONENT = Greedy("greedy", "")

_known: dict[Path, Weights] = {}  # Also for a cache that cannot be written.


def _for_fitting(rules: Rules) -> Rules:
    """A limit on turns would leave too few winners to learn from, or endless games. One fit serves all openings."""
    rules = replace(rules, _position=None)
    with suppress(InputError):  # A deck may need its opening to finish at all.
        rules = Rules.load(rules, opening=None)
    return Rules.load(rules, max_turns=Rules.max_turns)


def _affordable_games(rules: Rules, start: Weights) -> int:
    sides = list(in_each_seat(rules, start, _OPPONENT, _PILOT_GAMES, key_for(_SEED, "pilot")))
    cards = max(sum(int(rows["cards"].sum()) for rows in sides) / _PILOT_GAMES, _SHORTEST_GAME)
    effort = (most_options(rules) / _CLASSIC_OPTIONS) ** 0.6  # A card takes longer the more options it can have.
    return max(round(BUDGET / cards / max(effort, 0.7)), LEAST_GENERATIONS * POPULATION * rules._sides)


def _wins_by_deal(shared: tuple[Rules, int], weights: Weights) -> np.ndarray:
    rules, games = shared
    sides = in_each_seat(rules, weights, _OPPONENT, games, key_for(_SEED, "trial"))
    return np.asarray(np.sum([side_won(rules, rows["winner"], side) for side, rows in enumerate(sides)], axis=0))


def _fit(rules: Rules, start: Weights, workers: Workers) -> Weights:
    """The start stays unless fresh deals put the fit two standard errors ahead of it."""
    games = _affordable_games(rules, start)
    found = tuned(rules, _OPPONENT, start, games, _SEED, workers)
    new, old = workers.map(_wins_by_deal, (rules, max(games // _TRIAL_SHARE, 100)), [found, start])
    gains = new - old
    return found if gains.mean() > 2 * gains.std() / math.sqrt(len(gains)) else start


def _path_of(rules: Rules, start: Weights) -> Path:
    key = fingerprint([ENGINE_VERSION, BUDGET, _SEED, rules._identity_of_play(), start])
    return cache_folder() / "fitted" / f"{key[:24]}.json"


def _kept(path: Path) -> Weights | None:
    """A file that is damaged, or was made for other rules, counts as none."""
    with suppress(OSError, ValueError, TypeError, InputError, RecursionError):
        check, weights = json.loads(path.read_bytes())
        if check == fingerprint([path.stem, weights]):
            return read_weights(weights)
    return _known.get(path)


def _keep(path: Path, weights: Weights) -> None:
    try:
        write_whole(path, json.dumps([fingerprint([path.stem, weights]), weights]))
    except (OSError, InputError):
        _known[path] = weights
        notices.info(f"Cannot keep fitted weights in {path.parent}; set SIMSORRY_CACHE to a writable folder.")


@dataclass(frozen=True)
class Fitter:
    """How a command comes by a fit that is not cached."""

    workers: Workers | None = None
    is_in_a_hurry: bool = False  # Then `expert` stands in.
    like: Rules | None = None  # If given, the fit is to these rules, at the table of the rules in play.
    stood_in: set[Path] = field(default_factory=set)

    def rules_to_fit(self, rules: Rules) -> Rules:
        if self.like and rules.players > self.like.players >= _FULL_TABLE:
            return self.like
        with suppress(InputError):
            return Rules.load(self.like, seats=rules.seats, teams=rules.teams) if self.like else rules
        return rules

    def fitted(self, rules: Rules, expert: Weighted) -> Weights:
        path = _path_of(rules, expert.weights)
        if path not in self.stood_in and (weights := _kept(path)):
            return weights
        if self.is_in_a_hurry:
            self.stood_in.add(path)
            return expert.weights
        notices.info("Tuning the player fitted for new rules: 10 to 30 s for each set, and kept for next time.")
        weights = read_weights(_fit(_for_fitting(rules), expert.weights, self.workers or threads_for()))
        _keep(path, weights)
        return weights
