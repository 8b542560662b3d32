"""All that an `Env` holds between two calls.

Nothing here is changed once it is made. A call works out the next `Moment` from copies, and the `Env` takes it in one
assignment. So an interrupt, an error or another thread always finds a whole moment, either the old one or the new.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simsorry import __version__
from simsorry.core.game_kind import GameKind, Numbering
from simsorry.core.luck import WORD_MASK, Key
from simsorry.core.players import Decisions, Player, kept
from simsorry.core.records import PLAYING, raw, taken
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.games.plugin_view import Options, view_of
from simsorry.games.stepping import Driver
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy


@dataclass(frozen=True, eq=False)
class Seating:
    """The rules and the opponents of an `Env`, which stay the same from call to call and are shared by its copies."""

    rules: Ruleset
    opponents: dict[int, Strategy]  # Its keys are seats. The seats that it lacks are the caller's.
    auto_reset: bool

    @cached_property
    def kind(self) -> GameKind:
        return kind_of(self.rules)

    @cached_property
    def numbering(self) -> Numbering:
        return self.kind.numbering()

    @cached_property
    def players(self) -> list[Player | None]:
        seats = range(self.rules.players)
        return [self.opponents[seat].player(self.rules) if seat in self.opponents else None for seat in seats]

    @property
    def callers_seats(self) -> list[int]:
        return [seat for seat in range(self.rules.players) if seat not in self.opponents]

    def driver(self, size: int, key: Key) -> Driver:
        return Driver(self.rules, self.players, size, key)

    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        return self.kind.observed(games, viewers) | {"seat": viewers[:, None] == np.arange(self.rules.players)}

    def observation(self, games: np.ndarray, viewers: np.ndarray) -> np.ndarray:
        groups = list(self.observed(games, viewers).values())
        return np.concatenate(groups, axis=1, dtype=np.int16, casting="unsafe")


@dataclass(frozen=True, eq=False)
class Moment:
    """The games of an `Env` as they stand between two calls, each at a choice of the caller's or over."""

    seating: Seating
    driver: Driver
    games: np.ndarray
    found: Decisions  # These are the choices that are open to the caller in `games`.
    shown: np.ndarray  # This equals `games`, except that it keeps a game which has just ended and been replaced.
    choosers: np.ndarray  # This holds, for each game, the caller's seat that chose last.

    @classmethod
    def at_the_opening(cls, seating: Seating, driver: Driver, first_deal: int) -> Moment:
        every = np.arange(driver.size)
        games = seating.kind.new_games((first_deal + every) & WORD_MASK)
        choosers = np.full(driver.size, min(seating.callers_seats, default=0), np.uint8)
        return cls(seating, driver, games, driver.begin(games, every), games, choosers)

    @classmethod
    def resumed(cls, seating: Seating, key: Key, games: np.ndarray, shown: np.ndarray, choosers: np.ndarray) -> Moment:
        """Makes the state of an `Env` from `games` that each stand at a choice of the caller's already, or are over.

        `key` decides the cards. `shown` is `games`, except that it keeps a game which has just ended and been replaced.
        `choosers` holds the caller's seat that chose last in each game. The arrays are not copied.
        """
        driver = seating.driver(len(games), key)
        found = driver.begin(games, np.flatnonzero(games["status"] == PLAYING))
        return cls(seating, driver, games, found, shown, choosers)

    def after(self, best: np.ndarray) -> Moment:
        """Gives the next state of the `Env`, after each game has played one of its options that `best` marks."""
        driver, every, choosers = self.driver, np.arange(len(self.games)), self.choosers.copy()
        choosers[self.found.index] = self.found.games["seat"]
        games = shown = taken(self.games, every)
        found = driver.play(games, self.found.index, self.found.firsts, best)
        if self.seating.auto_reset and len(ended := np.flatnonzero(games["status"] != PLAYING)):
            shown = taken(games, every)
            raw(games)[ended] = raw(self.seating.kind.new_games(games["deal"][ended] + np.uint32(len(games))))
            found = driver.joined(games, [kept(found), kept(driver.begin(games, ended))], found)
        return Moment(self.seating, driver, games, found, shown, choosers)

    def copied(self, index: np.ndarray, new_key: Key | None) -> Moment:
        """Gives an `Env`'s state with copies of the games at `index`.

        With a `new_key`, which seeds the random cards, the cards that the mover cannot see are dealt anew.
        """
        games, choosers = taken(self.games, index), self.choosers[index]
        if new_key is None:
            return Moment.resumed(self.seating, self.driver.key, games, taken(self.shown, index), choosers)
        self.seating.kind.hide(games)
        games["deal"] = np.arange(len(index))
        return Moment.resumed(self.seating, new_key, games, games, choosers)

    @cached_property
    def options(self) -> Options:
        # The view gets a Decisions of its own, so that no array that the user is handed is one that `actions` uses.
        return view_of(replace(self.found))

    @cached_property
    def actions(self) -> np.ndarray:
        return self.seating.numbering.of(self.found)

    @property
    def done(self) -> np.ndarray:
        return np.asarray(self.shown["status"] != PLAYING)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the games and the settings without the `Driver` that plays them, which is made anew on loading.

        A driver holds memory addresses, which are valid only in this process.
        """
        seating = self.seating.rules, self.seating.opponents, self.seating.auto_reset
        records = self.games.dtype, raw(self.games), raw(self.shown)
        return _unpickled, (__version__, seating, self.driver.key, records, self.choosers)


def _unpickled(version: str, seated: Any, key: Key, records: Any, choosers: np.ndarray) -> Moment:
    # Kernels check no bounds, so they must never be given records that another release laid out.
    if version != __version__ or records[0] != kind_of(seated[0]).new_games(np.arange(1)).dtype:
        raise InputError(
            f"this Env was pickled by another simsorry ({version}); load it with that one, or make it anew"
        )
    games, shown = (taken(rows.reshape(-1).view(records[0]), np.arange(len(rows))) for rows in records[1:])
    return Moment.resumed(Seating(*seated), key, games, shown, choosers.copy())
