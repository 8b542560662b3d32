"""`GameCode` holds the functions that are a small game's rules, and compiles them into the driver's kernels."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simsorry.errors import InputError
from simsorry.simd.jit import inline, kernel
from simsorry.small_game_driver.loop import loop_for
from simsorry.small_game_driver.records import Records, records_for
from simsorry.small_game_driver.window import window_loop_for


@inline
def hide_nothing(state: Any, settings: Any, seat: int) -> None:
    pass


@inline
def score_alike(state: Any, settings: Any, seat: int, move: int) -> int:
    return 0


def _as_it_is(error: Exception, in_python: Callable[[], None]) -> Exception:
    return error


@dataclass(frozen=True)
class GameCode:
    """The rules of a small game, as functions that are marked with `simd.jit.inline`.

    Each is given the game's record of `state`, and a record of the `settings` that the rules have.
    A move is a whole number. Its lowest byte is the index of its card in `Ruleset.card_names`.
    """

    state: np.dtype
    most_moves: int  # `legal` never writes more than this many.
    # `roll(state, settings, seat, go, luck)` is called once before each choice, and calls `roll_die` if it needs to.
    # `go` counts the moves that the seat has made in this turn.
    roll: Callable[[Any, Any, int, int, Any], None]
    # `legal(state, settings, seat, moves)` writes the legal moves and gives their number. With none, the turn passes.
    legal: Callable[[Any, Any, int, Any], int]
    # `play(state, settings, seat, move)` makes the move, and gives the seat that moves next, `ask` or `won_by`.
    # It has no luck, so that a player may try every move without seeing the future.
    play: Callable[[Any, Any, int, int], int]
    # `distance(state, settings, seat)` says how far a seat is from winning. It is 0 for the winner alone.
    distance: Callable[[Any, Any, int], int]
    # `hide(state, settings, seat)` removes what a seat cannot see, and `score(state, settings, seat, move)` is the
    # game's own player, which gives a whole number.
    hide: Callable[[Any, Any, int], None] = hide_nothing
    score: Callable[[Any, Any, int, int], int] = score_alike
    # In a game that is written as a file, some move is always legal, and each is a number below `most_moves`.
    is_a_file: bool = False
    source: str = ""  # This tells the rules from all others. By default it is the source of the module of `play`.
    # This words an error of the compiled rules. It is also given a function that makes the same call in plain Python.
    explain: Callable[[Exception, Callable[[], None]], Exception] = _as_it_is

    @property
    def hides(self) -> bool:
        return self.hide is not hide_nothing

    @cached_property
    def records(self) -> Records:
        return records_for(self.state, self.most_moves)

    def _kernel(self, function: Callable[..., None]) -> Callable[..., None]:
        """Compiled code is cached under the function's name, so the name must change with the rules' source."""
        source = self.source or inspect.getsource(inspect.getmodule(inspect.unwrap(self.play)) or self.play)
        function.__name__ = function.__qualname__ = (
            f"{function.__name__}_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
        )
        return kernel(function)

    def _compiled(self, function: Callable[..., None], again: Callable[..., Any] = lambda *given: given) -> Any:
        """Makes `function` a kernel whose errors are explained. `again` gives the arguments for a second try."""
        compiled = self._kernel(function)

        def call(*arguments: Any) -> None:
            try:
                compiled(*arguments)
            except InputError:
                raise
            except Exception as error:
                raise self.explain(error, lambda: function(*map(_with_attributes, again(*arguments)))) from None

        return call

    @cached_property
    def measure(self) -> Callable[..., None]:
        distance = self.distance

        def measure(states: Any, all_settings: Any, distances: Any) -> None:
            for row in range(len(states)):
                for seat in range(all_settings[0].players):
                    distances[row, seat] = distance(states[row], all_settings[0], seat)

        return self._compiled(measure)

    @cached_property
    def hide_each(self) -> Callable[..., None]:
        hide = self.hide

        def hide_each(states: Any, all_settings: Any, viewers: Any) -> None:
            for row in range(len(states)):
                hide(states[row], all_settings[0], viewers[row])

        return self._compiled(hide_each)

    @cached_property
    def score_each(self) -> Callable[..., None]:
        hide, score = self.hide, self.score

        def score_each(states: Any, all_settings: Any, movers: Any, moves: Any, scores: Any) -> None:
            for row in range(len(states)):
                hide(states[row], all_settings[0], movers[row])
                scores[row] = score(states[row], all_settings[0], movers[row], moves[row])

        return self._compiled(score_each)

    @cached_property
    def advance(self) -> Callable[..., None]:
        return self._compiled(loop_for(self), _only_the_game_at_hand)

    @cached_property
    def advance_together(self) -> Callable[..., None]:
        return self._kernel(window_loop_for(self))


def _with_attributes(argument: Any) -> Any:
    """Lets plain Python read the fields of records as compiled code does."""
    if isinstance(argument, tuple):
        return tuple(map(_with_attributes, argument))
    return argument.view(np.recarray) if argument.dtype.names else argument


def _only_the_game_at_hand(works: Any, settings: Any, games: Any, *others: Any) -> tuple[Any, ...]:
    """Gives arguments with which the loop plays just the game that failed, from where its last call took it up."""
    works, game = works.copy(), works["before"] if works["before"]["turns"][0] else games[:1]
    works["next_game"] = works["rows"] = works["asked"] = works["logged"] = 0
    return works, settings, game.copy(), *others
