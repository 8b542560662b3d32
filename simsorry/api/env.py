"""Games that the caller steps, thousands at a time."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from simsorry import inputs
from simsorry.api.playing import Count, Settings
from simsorry.errors import InputError, quoted
from simsorry.games.kinds import kind_of
from simsorry.games.playing import outcomes
from simsorry.games.positions import beginning_at, describe, text_of
from simsorry.games.stepping import Driver
from simsorry.playing.kind import Numbering
from simsorry.playing.luck import WORD_MASK, Key, key_for
from simsorry.playing.players import Decisions, Player, kept
from simsorry.playing.records import PLAYING, raw, side_won, taken, winners
from simsorry.playing.view import Options, view_of
from simsorry.rules.ruleset import Rules
from simsorry.runs.planning import RulesSource, read_seed
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.plugin import read_plugins_afresh
from simsorry.strategies.specs import Spec

if TYPE_CHECKING:
    import pandas

MOST_GAMES = 1_000_000
_MOST_IN_A_MASK = 2_000_000_000


def _seat_named(rules: Rules, name: object) -> int:
    is_colour = isinstance(name, str) and not name.strip().isdecimal()
    return rules._seat(name) if is_colour else inputs.whole(name, "an opponent's seat", 0, rules.players - 1)


def _players(rules: Rules, opponents: object) -> list[Player | None]:
    if not isinstance(opponents, Mapping):
        raise InputError(f'opponents is {quoted(opponents)}; give each one\'s seat, as in {{1: "expert"}}')
    read_plugins_afresh()
    seated = {_seat_named(rules, seat): load_strategy(spec, rules).player(rules) for seat, spec in opponents.items()}
    return [seated.get(seat) for seat in range(rules.players)]


def _numbers(values: object, what: str, kinds: str, count: int | None, each: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what} is a ragged list; give one number for each {each}") from None
    if array.ndim != 1 or count not in (None, len(array)):
        raise InputError(
            f"{what} has the shape {array.shape}, not ({'n' if count is None else count},); give one for each {each}"
        )
    if len(array) and array.dtype.kind not in kinds:
        raise InputError(
            f"{what} has values of type {array.dtype}; give {'numbers' if 'f' in kinds else 'whole numbers'}"
        )
    return array


class Env:
    """Many games, each at the next real choice of a seat that is not among the `opponents`.

    Game `i` is the game `i` that `simulate` plays with the same seed and the same choices.
    """

    def __init__(
        self,
        rules: RulesSource = "classic",
        games: Count = 1024,
        seed: int = 0,
        opponents: Mapping[int | str, Spec] | None = None,
        *,
        settings: Settings = None,
        position: str | None = None,
        turn: str | None = None,
        auto_reset: bool = False,
    ) -> None:
        if turn is not None and position is None:
            raise InputError("turn says who moves in a position; give one, or drop turn")
        self.rules = Rules.load(rules, **(settings or {}))
        if position is not None:
            self.rules = beginning_at(self.rules, position, turn, (settings or {}).get("pawns"))
        self._kind, self._auto_reset = kind_of(self.rules), bool(auto_reset)
        self._players = _players(self.rules, {} if opponents is None else opponents)
        self._drive(inputs.game_count(games, limit=MOST_GAMES), key_for(read_seed(seed), "play"))
        self.reset()

    def _drive(self, size: int, key: Key) -> None:
        self._size, self._driver = size, Driver(self.rules, self._players, size, key)

    def _hold(self, games: np.ndarray, found: Decisions, shown: np.ndarray | None = None) -> Options:
        """`shown` has the games that have just ended in place of those that follow them."""
        self._games, self._found, self._shown = games, found, games if shown is None else shown
        self._options = view_of(found, self._kind.plugin_fields)
        self._actions: np.ndarray | None = None
        return self._options

    def reset(self, seed: int | None = None, *, first_deal: int = 0) -> Options:
        """Begins the deals from `first_deal` on, of the seed that was last given."""
        first = inputs.whole(first_deal, "first_deal", 0, inputs.MAX_GAMES)
        if seed is not None:
            self._drive(self._size, key_for(read_seed(seed), "play"))
        games = self._kind.new_games((first + np.arange(self._size)) & WORD_MASK)
        return self._hold(games, self._driver.begin(games, np.arange(self._size)))

    def _play(self, best: np.ndarray) -> Options:
        """On a copy, so that an opponent's error leaves every game as it was."""
        driver, games = self._driver, taken(self._games, np.arange(self._size))
        found = driver.play(games, self._found.index, self._found.firsts, best)
        ended = np.flatnonzero((games["status"] != PLAYING) & self._auto_reset)
        if not len(ended):
            return self._hold(games, found)
        shown = taken(games, np.arange(self._size))
        raw(games)[ended] = raw(self._kind.new_games(games["deal"][ended] + np.uint32(self._size)))
        return self._hold(games, driver.joined(games, [kept(found), kept(driver.begin(games, ended))], found), shown)

    def _check_open(self) -> None:
        if not (self._auto_reset or len(self._found.index)):
            raise InputError("every game is over; call reset(), or use auto_reset=True")

    def step(self, scores: Any) -> Options:
        """A score for each row of the options. Each game plays its highest, and breaks ties by its own luck."""
        self._check_open()
        values = _numbers(scores, "scores", "biuf", len(self._options), "row of the options")
        if np.isnan(values).any():
            raise InputError("a score is NaN; give a number for each row of the options")
        return self._play(self._found.highest(values) if len(values) else np.zeros(0, np.bool_))

    def act(self, actions: Any) -> Options:
        """An action number for each game. That of a game with nothing to choose is ignored."""
        self._check_open()
        found, numbers = self._found, _numbers(actions, "actions", "iu", self._size, "game")
        best = self.actions == numbers[found.index][found.owners]
        if best.sum() < len(found.index):
            game = found.index[np.add.reduceat(best, found.firsts).argmin()]
            raise InputError(f"action {numbers[game]} is not legal in game {game}; take one that legal[{game}] marks")
        return self._play(best)

    def copy(self, games: Any = None, *, seed: int | None = None) -> Env:
        """Another Env with these `games`, by default all; one may be named many times.

        With a `seed`, all that the mover cannot see is dealt anew, and differently for each copy of a game.
        """
        index = np.arange(self._size) if games is None else _numbers(games, "games", "iu", None, "game to copy")
        if not (0 < len(index) <= MOST_GAMES and index.min() >= 0 and index.max() < self._size):
            raise InputError(f"games must list 1 to {MOST_GAMES:,} numbers, each from 0 to {self._size - 1}")
        other, records = object.__new__(Env), taken(self._games, index)
        vars(other).update(vars(self))
        other._drive(len(index), self._driver.key if seed is None else key_for(read_seed(seed), "copy"))
        if seed is not None:
            self._kind.hide(records)
            records["deal"] = np.arange(len(index))
        found = other._driver.begin(records, np.flatnonzero(records["status"] == PLAYING))
        other._hold(records, found, taken(self._shown, index) if seed is None else None)
        return other

    def __copy__(self) -> Env:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Env:
        return self.copy()

    def __reduce__(self) -> Any:
        raise InputError("an Env cannot be pickled; make one in each process, each with its own seed or first_deal")

    @property
    def options(self) -> Options:
        """Every open choice, a row an option, as plug-ins see them."""
        return self._options

    @property
    def done(self) -> np.ndarray:
        """With auto_reset, this and `winner`, `turns` and `deal` tell of a game for the one step in which it ends."""
        return np.asarray(self._shown["status"] != PLAYING)

    @property
    def winner(self) -> np.ndarray:
        """The seat, or -1."""
        return winners(self._shown).astype(np.int64)

    @property
    def won(self) -> np.ndarray:
        """For each game and seat, whether that seat or its team won."""
        return side_won(self.rules, self.winner[:, None], np.arange(self.rules.players))

    @property
    def turns(self) -> np.ndarray:
        return self._shown["turns"].astype(np.int64)

    @property
    def deal(self) -> np.ndarray:
        return self._shown["deal"].astype(np.int64)

    @property
    def seat(self) -> np.ndarray:
        """Who is to choose, or -1."""
        return np.where(self._games["status"] == PLAYING, self._games["seat"].astype(np.int64), -1)

    @cached_property
    def _numbering(self) -> Numbering:
        return self._kind.numbering()

    @property
    def action_names(self) -> list[str]:
        return list(self._numbering.names)

    @property
    def actions(self) -> np.ndarray:
        """The action number of each row of the options."""
        if self._actions is None:
            self._actions = self._numbering.of(self._found)
            self._actions.flags.writeable = False
        return self._actions

    @property
    def legal(self) -> np.ndarray:
        """For each game and action number."""
        if self._size * (count := len(self._numbering.names)) > _MOST_IN_A_MASK:
            raise InputError(f"{self._size:,} games of {count:,} actions are too many for a mask; use fewer, or step()")
        legal = np.zeros((self._size, count), np.bool_)
        legal[self._found.index[self._found.owners], self.actions] = True
        return legal

    def _observed(self, viewers: np.ndarray) -> dict[str, np.ndarray]:
        return self._kind.observed(self._games, viewers) | {"seat": viewers[:, None] == np.arange(self.rules.players)}

    def _observation_of(self, viewers: np.ndarray) -> np.ndarray:
        return np.concatenate(list(self._observed(viewers).values()), axis=1, dtype=np.int16, casting="unsafe")

    @property
    def observation(self) -> np.ndarray:
        """For each game, all that its mover knows."""
        return self._observation_of(self._games["seat"])

    @property
    def observation_names(self) -> list[str]:
        groups, cards = self._observed(self._games["seat"]), self.rules._kinds
        return [
            f"{name}_{cards[at] if name in ('held', 'unseen') else at}"
            for name, columns in groups.items()
            for at in range(columns.shape[1])
        ]

    def describe(self, game: int = 0) -> str:
        """One game's position, and its options in words."""
        game, found = inputs.whole(game, "game", 0, self._size - 1), self._found
        lines = [text_of(self.rules, self._games[game])]
        for row in np.flatnonzero(found.index[found.owners] == game):
            move = describe(self.rules, found.games[found.owners[row]], found.options[row])
            lines.append(f"{self.actions[row]}. {move.told(self.rules.seats[found.movers[row]])}")
        return "\n".join(lines)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each game as it stands, with the columns of a saved run that do not name strategies."""
        import pandas

        table: dict[str, Any] = {"game": np.arange(self._size), "deal": self.deal}
        for name, column in outcomes(self.rules, self._shown).items():
            table |= {name: column} if column.ndim == 1 else {f"{name}_{at}": each for at, each in enumerate(column.T)}
        frame = pandas.DataFrame(table)
        return frame.mask((frame < 0) & frame.columns.str.match("winner|place"))

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Env {self.rules.name}: {self._size:,} games, {len(self._found.index):,} with a choice>"
