"""Compiles the functions of a game's file, fits them to the driver's loop, and explains their mistakes."""

import inspect
import re
import types
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.core.errors import NumbaError

from simsorry import own_game
from simsorry.core.records import MAX_SEATS
from simsorry.errors import InputError
from simsorry.simd.jit import checked, inline, wide
from simsorry.simd.lanes import lowest_lane
from simsorry.small_game_driver import turns
from simsorry.small_game_driver.game_code import GameCode, hide_nothing, score_alike
from simsorry.small_game_driver.game_files import GameFile, failure, lines_in
from simsorry.small_game_driver.guarded_loops import MOST_ROUNDS, EndlessLoop, with_guarded_loops
from simsorry.small_game_driver.plain_code import as_constant
from simsorry.small_game_driver.turns import ASKED, MOST_MOVES_IN_A_TURN, Fault

WINNER = "_winner"  # The driver keeps this beside the parts of the state that the file declares.
_FARTHEST = 32767
_GROUP = 60  # The flags of so many moves become the bits of one number, which are quick to walk through.
_SCORE_STEP, _HIGHEST_SCORE = 2.0**16, 2.0**39  # The loop compares whole numbers.
_COMPILED: dict[Any, Any] = {
    own_game.won_by: turns.won_by,
    own_game.ask: turns.ask,
    own_game.random_below: turns.roll_die,
}
# For each fault, this has the function that is to blame, and what it did.
_FAULTS = {
    turns.NO_MOVE: ("legal", "allows no move; add a move such as 'pass', and allow it when there is no other"),
    turns.NO_SUCH_SEAT: ("play", "names a seat that does not exist; return one from 0 to rules.players - 1"),
    turns.ENDLESS_TURN: ("play", f"lets a turn last {MOST_MOVES_IN_A_TURN:,} moves; return another seat to end it"),
    turns.BAD_COUNT: ("chance", "calls `random_below` with a count outside 1 to 2,000,000,000; keep it within that"),
}
_ONLY_PLAIN_CODE = "keep to numbers, `if`, `for`, `while` and the file's own functions"


def state_type(file: GameFile) -> np.dtype:
    parts: list[Any] = [(name, "<i4", part.shape) for name, part in file.opening.items()]
    return np.dtype([*parts, (WINNER, "<i4")])


def _compiled_functions(file: GameFile, is_checked: bool) -> dict[str, Any]:
    """Gives a copy of the file's names, in which each of its functions is one that compiled code can call."""
    names = {name: as_constant(value) for name, value in vars(file.module).items()} | {"_EndlessLoop": EndlessLoop}
    guarded = with_guarded_loops(file.path, file.source) if is_checked else {}
    for name, value in vars(file.module).items():
        if inspect.isfunction(value) and value.__globals__ is vars(file.module):
            code = guarded.get((value.__name__, value.__code__.co_firstlineno), value.__code__)
            copy = types.FunctionType(code, names, value.__name__, value.__defaults__, value.__closure__)
            names[name] = checked(copy) if is_checked else inline(copy)
        elif inspect.isfunction(value):
            names[name] = _COMPILED.get(value, value)
    return names


@inline
def _no_chance(state: Any, settings: Any, seat: int, luck: Any) -> None:
    pass


def _explain(file: GameFile, error: Exception, in_python: Callable[[], None]) -> InputError:
    """Words an error of compiled code. That code knows no lines, so the same call is made again in plain Python."""
    if isinstance(error, NumbaError):
        return _does_not_compile(file, re.sub(r"\x1b\[[0-9;]*m", "", str(error)), in_python)
    if isinstance(error, EndlessLoop):
        cause = f"this `while` has gone round {MOST_ROUNDS:,} times; see that it can end in every state"
        return InputError(f"{file.path}, line {error.args[0]}: {cause}")
    if isinstance(error, KeyError) and (found := re.search(rf"\.{re.escape(str(error.args[0]))}\b", file.source)):
        where = f"{file.path}, line {len(file.source[: found.end()].splitlines())}"
        return InputError(f"{where}: {error.args[0]} is not in STATE or SETTINGS; add it there, or mend the name")
    if not isinstance(error, Fault):
        error = _raised_by(in_python) or error
    if isinstance(error, Fault):
        return file.fault_in(*_FAULTS[error.args[0]])
    if isinstance(error, TypeError) and not lines_in(file.path, error):
        return file.fault_in("play", "or `distance` has a way through it that returns nothing; end each with `return`")
    return failure(file.path, error)


def _raised_by(in_python: Callable[[], None]) -> Exception | None:
    try:
        with np.errstate(divide="raise", over="ignore"):
            in_python()
    except FloatingPointError as error:  # This is NumPy's word for it.
        return ZeroDivisionError("division by zero").with_traceback(error.__traceback__)
    except Exception as error:
        return error
    return None


def _does_not_compile(file: GameFile, text: str, in_python: Callable[[], None]) -> InputError:
    if not (lines := re.findall(rf"During: .* at {re.escape(file.path)} \((\d+)\)", text)):
        if error := _raised_by(in_python):
            return _explain(file, error, lambda: None)
        return InputError(f"{file.path}: this cannot be compiled; `play`, `distance` and `score` must give numbers")
    causes = (line.strip() for line in text.splitlines())
    cause = next(line for line in causes if line and not line.startswith("Failed in nopython"))
    cause = "it needs a list or text of its own" if "NRT" in cause else cause
    return InputError(f"{file.path}, line {lines[0]}: this cannot be compiled ({cause[:120]}); {_ONLY_PLAIN_CODE}")


@cache
def code_of(file: GameFile, is_checked: bool) -> GameCode:
    names, count = _compiled_functions(file, is_checked), len(file.moves)
    its_legal, its_play, its_distance = names["legal"], names["play"], names["distance"]
    its_chance, its_score = names.get("chance", _no_chance), names.get("score")

    @inline
    def roll(state: Any, settings: Any, seat: int, go: int, luck: Any) -> None:
        its_chance(state, settings, seat, luck)

    @inline
    def legal(state: Any, settings: Any, seat: int, moves: Any) -> int:
        """The file sets a flag for each legal move, and the list of them then takes the place of the flags."""
        for move in range(count):
            moves[move] = 0
        its_legal(state, settings, seat, moves)
        end = 0
        for first in range(0, count, _GROUP):
            bits = 0
            for bit in range(min(_GROUP, count - first)):
                bits |= wide(moves[first + bit] != 0) << bit
            while bits:
                moves[end], end, bits = first + lowest_lane(bits), end + 1, bits & bits - 1
        if not end:
            turns.refuse(turns.NO_MOVE)
        return end

    @inline
    def play(state: Any, settings: Any, seat: int, move: int) -> int:
        following = wide(its_play(state, settings, seat, move))
        named = turns.won_by(following) if following < 0 else following - ASKED * (following >= ASKED)
        if named >= settings.players or named >= MAX_SEATS:
            turns.refuse(turns.NO_SUCH_SEAT)
        state._winner = min(following, 0)
        return following

    @inline
    def distance(state: Any, settings: Any, seat: int) -> int:
        if state._winner == turns.won_by(seat):
            return 0
        return min(max(wide(its_distance(state, settings, seat)), 1), _FARTHEST)

    @inline
    def score(state: Any, settings: Any, seat: int, move: int) -> int:
        worth = its_score(state, settings, seat, move) * _SCORE_STEP  # type: ignore[misc]
        return wide(min(max(worth, -_HIGHEST_SCORE), _HIGHEST_SCORE))

    for function in (roll, legal, play, distance, score):  # Compiled code is linked by its name.
        plain = getattr(function, "py_func", function)
        plain.__qualname__ = f"{plain.__name__}_{file.digest[:16]}"
    return GameCode(
        state_type(file),
        count,
        roll,
        legal,
        play,
        distance,
        hide=names.get("hide", hide_nothing),
        score=score if its_score else score_alike,
        is_a_file=True,
        source=f"{file.digest} {is_checked}",
        explain=lambda error, in_python: _explain(file, error, in_python),
    )
