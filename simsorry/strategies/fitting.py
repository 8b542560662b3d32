"""Makes the weights of the strategy `fitted`, which are tuned for exactly the rules in play.

Such a tuning is called a *fit*. It starts from the best of the shipped weights, and has a fixed seed and budget. The
command alone decides its *effort*: rough, short or full. Each effort has its own file in the cache, and none ever
stands in for another, so the cache saves time and changes no answer.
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
# A full fit may do as much work as playing this many cards of classic. A limit in seconds would make the weights depend
# on the machine.
BUDGET = 800_000_000
_SHORT_SHARE = 12  # A short fit gets the budget divided by this.
_RACE_SHARE = 100  # Finding the best of the shipped weights gets the budget divided by this.
# A full fit starts from `expert` unless other shipped weights win this much more of the games, since tuning makes up
# for a smaller gap.
_CLEAR_LEAD = 0.02
# If one game is more work than this many cards of classic, a short fit gets too few games for the weights to serve in
# measuring a game's depth.
_COSTLIEST_SHORT = 3000
_SEED = 1
_SEAL_DIGITS = 64
_PILOT_GAMES = 96
_CLASSIC_OPTIONS = 107
_TRIAL_SHARE = 32  # When new weights are tried against old ones, each gets the budget divided by this.
_SHORTEST_GAME = 150  # A game counts as at least this many cards, since a shorter one must still be dealt and scored.
_ENOUGH_PLAYERS = 4  # Weights fitted to this many players do as well among six as a fit for six does.
_OPPONENT = Greedy("greedy", "")

# A rough fit only picks the best of the shipped weights. It serves to sift candidates, and no figure that is shown
# rests on it.
Effort = Literal["rough", "short", "full"]
# These are the shipped weights that a fit may start from, adapted to the rules in play. `expert` comes first.
Starts = Sequence[Weights]

_known: dict[Path, Weights] = {}  # This holds the fits that could not be written to the cache.


def _for_fitting(rules: BoardRules) -> BoardRules:
    """Gives the rules under which weights are tuned: `rules` with the default opening position and limit on turns.

    One set of tuned weights then serves every opening. A lower limit would leave too few winners to learn from, and a
    higher one could allow endless games.
    """
    rules = replace(rules, position=None)
    with suppress(InputError):  # A deck may need its opening to finish at all.
        rules = load_rules(rules, opening=None)
    return load_rules(rules, max_turns=BoardRules.max_turns)


@lru_cache(256)
def _cost_of_a_game(rules: BoardRules, expert: str) -> tuple[float, float]:
    """Estimates the cards played in a game, and the time for each card as a multiple of that in `classic`.

    The cards are counted in a few trial games of the strategy `expert`. The argument `expert` holds its weights as JSON
    text, so that the result can be cached.
    """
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
    """Gives the weights `new` if they clearly win more often than `old` on fresh deals, and otherwise `old`.

    They must be ahead by two standard errors, and by `lead` as a share of the games. `games` is the budget of the whole
    tuning, of which this trial uses a small part.
    """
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
    """Gives the cache file for the weights that are tuned for `rules` with this effort.

    `starts` holds the sets of weights from which the tuning may begin. `rules` must come from `_for_fitting`.
    """
    key = fingerprint([ENGINE_VERSION, BUDGET, _SEED, rules.identity_of_play(), rules.seated_openings, starts, effort])
    return cache_folder() / "fitted" / f"{key[:24]}.json"


def _kept(path: Path) -> Weights | None:
    """Gives the cached weights, or None if there are none or their file is damaged or was made for other rules."""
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
    """The source of the weights of the strategy `fitted`, which it tunes for given rules or reads from the cache.

    It also decides how much effort each tuning gets: rough, short or full.
    """

    workers: Workers | None = None
    effort: Effort = "full"
    # If this is given, rules that differ from these in more than seats and teams get at most a short fit.
    like: BoardRules | None = None
    deck_of: BoardRules | None = None  # If this is given, every fit plays with the numbers of cards in these rules.
    insists: bool = False  # If this is true, rules whose games are too long for a short fit get a full one.
    # This collects the rules whose games were too long for the short fit that they got.
    too_costly: set[BoardRules] = field(default_factory=set)

    def rules_to_fit(self, rules: BoardRules) -> BoardRules:
        """Gives the rules to tune weights for when `rules` are played: `rules` or, to save time, similar ones."""
        if self.deck_of:
            copies = {card.name: card.copies for card in self.deck_of.cards}
            with suppress(InputError):  # That deck may make no game with these settings.
                rules = load_rules(rules, deck={card.name: copies.get(card.name, 0) for card in rules.cards})
        if self.like and rules.players > self.like.players >= _ENOUGH_PLAYERS and self._is_like(rules):
            return rules if rules.by_size else self.like  # A larger table may have a board of its own.
        return rules

    def _is_like(self, rules: BoardRules) -> bool:
        """Says whether `rules` equal the reference rules `self.like` apart from seats and teams, or `like` is None."""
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
    """A `Fitter` that tunes nothing, and only notes the rules for which weights were wanted.

    It lets strategies be loaded quickly, to check a command or to name its job. The weights that it gives are
    stand-ins, and must not be used to play.
    """

    wanted: list[BoardRules] = field(default_factory=list)  # This collects the rules that would have needed a fit.

    def fitted(self, rules: BoardRules, starts: Starts) -> Weights:
        self.wanted.append(rules)
        return starts[0]
