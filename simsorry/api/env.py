"""`Env`, through which the user's own code makes the choices in thousands of games at a time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from simsorry import inputs
from simsorry.api.env_state import Moment, Seating
from simsorry.api.simulating import Count, Settings
from simsorry.context import Context, current_context, inside
from simsorry.core.luck import key_for
from simsorry.core.records import PLAYING, side_won, winners
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, quoted
from simsorry.games.plugin_view import Options
from simsorry.games.positions import beginning_at, describe
from simsorry.games.whole_games import outcomes
from simsorry.rules.loading import load_rules
from simsorry.rules.public import Rules, RulesSource, public_rules
from simsorry.runs.request import read_seed
from simsorry.strategies.base import Strategy
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.specs import Spec

if TYPE_CHECKING:
    import pandas

MOST_GAMES = 1_000_000
_MOST_IN_A_MASK = 2_000_000_000


def _seat_named(rules: Ruleset, name: object) -> int:
    is_colour = isinstance(name, str) and not name.strip().isdecimal()
    return rules.seat_of(name) if is_colour else inputs.whole(name, "an opponent's seat", 0, rules.players - 1)


def _opponents(rules: Ruleset, opponents: object) -> dict[int, Strategy]:
    if not isinstance(opponents, Mapping):
        raise InputError(f'opponents is {quoted(opponents)}; give each one\'s seat, as in {{1: "expert"}}')
    with inside(Context(current_context().watcher)):  # In a context of its own, each Env reads its plug-ins afresh.
        return {_seat_named(rules, seat): load_strategy(spec, rules) for seat, spec in opponents.items()}


def _numbers(values: object, what: str, dtype_codes: str, count: int | None, each: str) -> np.ndarray:
    """Gives `values` as a one-dimensional array of `count` numbers, or of any length for None, or else refuses it.

    `dtype_codes` holds the allowed letters of NumPy's `dtype.kind`. In errors, `what` names the argument and `each`
    names the thing that one number is for, such as a game.
    """
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what} is a ragged list; give one number for each {each}") from None
    if array.ndim != 1 or count not in (None, len(array)):
        raise InputError(
            f"{what} has the shape {array.shape}, not ({'n' if count is None else count},); give one for each {each}"
        )
    if len(array) and array.dtype.kind not in dtype_codes:
        raise InputError(
            f"{what} has values of type {array.dtype}; give {'numbers' if 'f' in dtype_codes else 'whole numbers'}"
        )
    return array


def _check_open(now: Moment) -> None:
    if not (now.seating.auto_reset or len(now.found.index)):
        raise InputError("every game is over; call reset(), or use auto_reset=True")


class Env:
    """Many games that your own code plays side by side, one choice at a time, for learning or for search.

    Opponents and forced moves are played for you, so each game that is not over stands at a real choice of one of your
    seats. Read `options` and call `step`, or read `observation` and `legal` and call `act`, until all are `done`.

    Arguments:
        rules, settings: The rules, and changes to them, as in `simulate`.
        games: How many games are played side by side, up to a million.
        seed: Decides the cards. Game `i` is the game `i` that `simulate` plays with the same seed and the same choices.
        opponents: The strategies of the seats that are not yours, by seat number or colour, such as `{1: "expert"}`.
        position, turn: A position in which every game begins, and the colour that moves first in it.
        auto_reset: Whether a game that ends gives way at once to a new one.

    A call that fails or is interrupted has been made either in all of the games or in none.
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
        loaded = load_rules(rules, **(settings or {}))
        if position is not None:
            loaded = beginning_at(loaded, position, turn, (settings or {}).get("pawns"))
        seating = Seating(loaded, _opponents(loaded, {} if opponents is None else opponents), bool(auto_reset))
        driver = seating.driver(inputs.game_count(games, limit=MOST_GAMES), key_for(read_seed(seed), "play"))
        # This is the only state. Each method reads it once, since another thread may replace it at any time.
        self._now = Moment.at_the_opening(seating, driver, 0)

    def reset(self, seed: int | None = None, *, first_deal: int = 0) -> Options:
        """Begins all the games anew, and gives their first options.

        Game `i` gets the deal `first_deal + i`. Without a `seed`, the seed that was last given is used again.
        """
        now, first = self._now, inputs.whole(first_deal, "first_deal", 0, inputs.MAX_GAMES)
        key = now.driver.key if seed is None else key_for(read_seed(seed), "play")
        driver = now.driver if key == now.driver.key else now.seating.driver(len(now.games), key)
        self._now = opening = Moment.at_the_opening(now.seating, driver, first)
        return opening.options

    def _play(self, now: Moment, best: np.ndarray) -> Options:
        after = now.after(best)
        if self._now is not now:
            raise InputError(
                "another thread or a plug-in moved this Env during the call, so the call was not made; "
                "give each thread or plug-in its own env.copy()"
            )
        self._now = after
        return after.options

    def step(self, scores: Any) -> Options:
        """Makes a choice in every game from a score for each row of `options`, and gives the next options.

        Each game plays its option with the highest score, and breaks ties by its own luck.
        """
        _check_open(now := self._now)
        values = _numbers(scores, "scores", "biuf", len(now.found.options), "row of the options")
        if np.isnan(values).any():
            raise InputError("a score is NaN; give a number for each row of the options")
        return self._play(now, now.found.highest(values) if len(values) else np.zeros(0, np.bool_))

    def act(self, actions: Any) -> Options:
        """Makes a choice in every game from an action number for each, and gives the next options.

        `legal` marks the numbers that each game allows. The number for a game that is over is ignored.
        """
        _check_open(now := self._now)
        found, numbers = now.found, _numbers(actions, "actions", "iu", len(now.games), "game")
        best = now.actions == numbers[found.index][found.owners]
        if best.sum() < len(found.index):
            game = found.index[np.add.reduceat(best, found.firsts).argmin()]
            raise InputError(f"action {numbers[game]} is not legal in game {game}; take one that legal[{game}] marks")
        return self._play(now, best)

    def copy(self, games: Any = None, *, seed: int | None = None) -> Env:
        """Gives an independent `Env` with copies of the `games` at these indices, by default all. An index may repeat.

        A plain copy has the same cards to come as its original. With a `seed`, all that the mover cannot see is dealt
        anew, and differently for each copy of a game.
        """
        size = len((now := self._now).games)
        index = np.arange(size) if games is None else _numbers(games, "games", "iu", None, "game to copy")
        if not (0 < len(index) <= MOST_GAMES and index.min() >= 0 and index.max() < size):
            raise InputError(f"games must list 1 to {MOST_GAMES:,} numbers, each from 0 to {size - 1}")
        other = object.__new__(Env)
        vars(other).update(vars(self))
        other._now = now.copied(index.astype(np.intp), None if seed is None else key_for(read_seed(seed), "copy"))
        return other

    def __copy__(self) -> Env:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Env:
        return self.copy()

    @property
    def rules(self) -> Rules:
        """The rules under which the games are played."""
        return public_rules(self._now.seating.rules)

    @property
    def options(self) -> Options:
        """The legal moves of all games that have a choice, with a row for each, as plug-ins see them.

        `options.game` says which game each row belongs to.
        """
        return self._now.options

    @property
    def done(self) -> np.ndarray:
        """For each game, whether it is over.

        With `auto_reset`, `done`, `winner`, `turns` and `deal` describe a finished game only for the one step in which
        it ends. The options and the observation are by then those of its successor.
        """
        return self._now.done

    @property
    def winner(self) -> np.ndarray:
        """For each game, the seat that won it, or -1 if it is still going on or was cut off at `max_turns`."""
        return winners(self._now.shown).astype(np.int64)

    @property
    def won(self) -> np.ndarray:
        """For each game and seat, whether that seat or its team won."""
        rules = self._now.seating.rules
        return side_won(rules, self.winner[:, None], np.arange(rules.players))

    @property
    def turns(self) -> np.ndarray:
        """For each game, the number of turns that it has had so far."""
        return self._now.shown["turns"].astype(np.int64)

    @property
    def deal(self) -> np.ndarray:
        """For each game, the number of its deal, which together with the seed decides every card."""
        return self._now.shown["deal"].astype(np.int64)

    @property
    def seat(self) -> np.ndarray:
        """For each game, the seat that is to choose, or -1 if the game is over."""
        games = self._now.games
        return np.where(games["status"] == PLAYING, games["seat"].astype(np.int64), -1)

    @property
    def action_names(self) -> list[str]:
        """The name of each action number, such as "7: split pawn 0 by 3, then pawn 1"."""
        return list(self._now.seating.numbering.names)

    @property
    def actions(self) -> np.ndarray:
        """For each row of `options`, the action number by which `act` plays it."""
        return self._now.actions.copy()

    @property
    def legal(self) -> np.ndarray:
        """For each game and action number, whether that action may be played now."""
        now = self._now
        size, count = len(now.games), len(now.seating.numbering.names)
        if size * count > _MOST_IN_A_MASK:
            raise InputError(f"{size:,} games of {count:,} actions are too many for a mask; use fewer, or step()")
        legal = np.zeros((size, count), np.bool_)
        legal[now.found.index[now.found.owners], now.actions] = True
        return legal

    @property
    def observation(self) -> np.ndarray:
        """For each game, a row of 16-bit numbers with all that its mover knows. `observation_names` names them."""
        now = self._now
        return now.seating.observation(now.games, now.games["seat"])

    @property
    def final_observation(self) -> np.ndarray:
        """The same as `observation`, but a game that is `done` is shown as it ended, to your seat that chose last.

        With `auto_reset`, a learner needs this to value a game that was cut off at `max_turns`.
        """
        now = self._now
        return now.seating.observation(now.shown, np.where(now.done, now.choosers, now.shown["seat"]))

    @property
    def observation_names(self) -> list[str]:
        """The name of each column of `observation`."""
        now = self._now
        groups, cards = now.seating.observed(now.games, now.games["seat"]), now.seating.rules.card_names
        return [
            f"{name}_{cards[at] if name in ('held', 'unseen') and columns.shape[1] == len(cards) else at}"
            for name, columns in groups.items()
            for at in range(columns.shape[1])
        ]

    def describe(self, game: int = 0) -> str:
        """Gives one game's position as text, and then each of its options in words with its action number."""
        now = self._now
        game, found, rules = inputs.whole(game, "game", 0, len(now.games) - 1), now.found, now.seating.rules
        lines = [now.seating.kind.seen_text(now.games[game])]
        for row in np.flatnonzero(found.index[found.owners] == game):
            move = describe(rules, found.games[found.owners[row]], found.options[row])
            lines.append(f"{now.actions[row]}. {move.told(rules.seats[found.movers[row]])}")
        return "\n".join(lines)

    def to_pandas(self) -> pandas.DataFrame:
        """Gives a row for each game as it stands, with those columns of a saved run that do not name strategies."""
        import pandas

        now = self._now
        table: dict[str, Any] = {"game": np.arange(len(now.shown)), "deal": now.shown["deal"].astype(np.int64)}
        for name, column in outcomes(now.seating.rules, now.shown).items():
            table |= {name: column} if column.ndim == 1 else {f"{name}_{at}": each for at, each in enumerate(column.T)}
        frame = pandas.DataFrame(table)
        return frame.mask((frame < 0) & frame.columns.str.match("winner|place"))

    def __len__(self) -> int:
        return len(self._now.games)

    def __repr__(self) -> str:
        return f"<Env {self.rules.name}: {len(self):,} games, {len(self._now.found.index):,} with a choice>"
