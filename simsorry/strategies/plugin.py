"""Plug-ins, which are strategies that call a user's NumPy function to score the options."""

import hashlib
import inspect
import itertools
import sys
import threading
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.context import current_context
from simsorry.core.players import Decisions, Player
from simsorry.core.plugin_fields import clockwise, seats_round
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, blaming, unknown
from simsorry.files import fingerprint
from simsorry.games.plugin_view import Options, rows_of, view_of
from simsorry.games.whole_games import play_games
from simsorry.kinds.board import BoardRules, as_board, distance_of_each
from simsorry.rules.loading import load_rules
from simsorry.strategies.base import Strategy, with_endings

Score = Callable[[Options], Any]
_LARGEST_VALUE = 1e12
# Each module has its own lock, since a file may play games as it loads, with other plug-ins and on other threads.
_loading: dict[str, Any] = {}


def _failure(error: BaseException, file: str) -> InputError:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f" on line {lines[-1]}" if lines else ""
    return InputError(f"raised {type(error).__name__}{where}: {' '.join(str(error).split())[:300]}; fix the plug-in")


def _scores(function: Score, options: Options, file: str) -> np.ndarray:
    try:
        scores = np.asarray(function(options))
    except (Exception, SystemExit) as error:
        raise _failure(error, file) from None
    if scores.shape != (len(options),):
        raise InputError(f"returned shape {scores.shape} for {len(options)} options; return one score for each row")
    if scores.dtype.kind not in "biuf":
        raise InputError(f"returned values of type {scores.dtype}; return numbers")
    if np.isnan(scores).any():
        raise InputError("returned NaN for an option; return a number for each row")
    return scores


def _check_rows_stand_alone(function: Score, options: Options, scores: np.ndarray, file: str) -> None:
    backwards = np.arange(len(options))[::-1]
    for rows in (backwards[:2000:2], backwards[:1], backwards[-1:]):
        if not np.allclose(_scores(function, rows_of(options, rows), file), scores[rows], rtol=1e-5, atol=1e-6):
            raise InputError(
                "gave a row another score in other company; score each row from that row alone, "
                "and take chance from options.random"
            )


@dataclass(frozen=True, eq=False)
class Plugin(Strategy):
    """A strategy that calls a user's function.

    One that was read from a file carries its `source`, so that a worker needs no file. One that was given in Python
    carries the `function` itself.
    """

    stored_as = "plug-in"
    file: str
    function_name: str
    digest: str
    source: str | None = None
    function: Score | None = None
    reading: str = ""  # This identifies the call that read the file. The source is run afresh for each call.

    @property
    def runs_user_code(self) -> bool:
        return True

    @property
    def cost(self) -> int:
        return 4

    def data(self) -> dict[str, Any]:
        return {"file": Path(self.file).name, "function": self.function_name, "sha256": self.digest}

    def _module(self) -> types.ModuleType:
        """Gives the plug-in's Python module, and runs its source first if that has not been loaded yet.

        Identical files at two paths get separate modules, since each may load data from its own folder.
        """
        name = f"simsorry_plugin_{fingerprint([self.file, self.digest])[:16]}"
        with _loading.setdefault(name, threading.RLock()):
            if getattr(sys.modules.get(name), "__reading__", None) != self.reading:
                module = sys.modules[name] = types.ModuleType(name)
                module.__file__ = self.file
                try:
                    exec(compile(self.source or "", self.file, "exec"), vars(module))
                except (Exception, SystemExit) as error:
                    sys.modules.pop(name, None)
                    raise _failure(error, self.file) from None
                # This is set last, so that an interrupted load is done again.
                vars(module)["__reading__"] = self.reading
            return sys.modules[name]

    def _functions(self) -> dict[str, Score]:
        return {} if self.function else {name: value for name, value in vars(self._module()).items() if callable(value)}

    @property
    def scores_positions(self) -> bool:
        with blaming(self.file):
            return "evaluate" in self._functions()

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        pawns = positions["pawns"]
        fields = {
            "own": lambda: distance_of_each(rules, clockwise(pawns, viewer, seats_round(rules, own=True))),
            "others": lambda: distance_of_each(rules, clockwise(pawns, viewer, seats_round(rules, own=False))),
            "seat": lambda: viewer.astype(np.int64),
            "to_move": lambda: (to_move.astype(np.int64) - viewer) % rules.players,
        }
        with blaming(f"{self.file}:evaluate"):
            values = _scores(
                self._functions()["evaluate"],
                Options(rules, fields, len(pawns), lambda name: fields[name](), True),
                self.file,
            )
            if (np.abs(values) > _LARGEST_VALUE).any():
                raise InputError(
                    f"returned a value beyond {_LARGEST_VALUE:g}; keep within it, since a win needs no value"
                )
        return values.astype(np.float64)

    def scores(self, decisions: Decisions) -> np.ndarray:
        """Scores each legal move by calling the plug-in's `evaluate` on the position after it. A win scores highest.

        A search that is built on the plug-in uses this. The plug-in's own `score` function is not called.
        """
        options = decisions.options
        values = self.evaluate(as_board(decisions.rules), options, options["next"], decisions.movers)
        return with_endings(decisions, values, 2 * _LARGEST_VALUE)

    def score_function(self) -> Score:
        if self.function:
            return self.function
        names = self._functions()
        if self.function_name == "score" and "score" not in names and "evaluate" in names:
            raise InputError("there is evaluate but no score; add `def score(options): return evaluate(options)`")
        if self.function_name not in names:
            raise unknown("function", self.function_name, names or ["none: the file defines no function"])
        return names[self.function_name]

    def wavers(self, rules: Ruleset) -> bool:
        function = self.score_function()
        found = []

        def ask(decisions: Decisions) -> np.ndarray:
            options = view_of(decisions)
            scores, rows = _scores(function, options, self.file), np.arange(len(options))
            for some in (rows[::-1], rows[1::2], rows[:1]):
                found.append(not np.array_equal(_scores(function, rows_of(options, some), self.file), scores[some]))
            return scores

        short = load_rules(rules, max_turns=min(rules.max_turns, 300))
        play_games(short, [Player(ask=ask)] * rules.players, np.arange(64), (0, 0))
        return any(found)

    def chooser(self, rules: Ruleset) -> Player:
        label = f"{self.file}:{self.function_name}"
        calls = itertools.count(1)
        with blaming(label):
            function = self.score_function()

        def ask(decisions: Decisions) -> np.ndarray:
            options = view_of(decisions)
            with blaming(label):
                scores = _scores(function, options, self.file)
                if next(calls).bit_count() == 1:  # Checking only calls 1, 2, 4, 8 and so on costs next to nothing.
                    _check_rows_stand_alone(function, options, scores, self.file)
            return scores

        return Player(ask=ask)


def read_plugin(path: Path, function_name: str) -> Plugin:
    """Makes a plug-in of a Python file, which is read but not yet run."""
    with blaming(path):
        source = inputs.read_text(path)
    name = path.stem if function_name == "score" else f"{path.stem}:{function_name}"
    digest = hashlib.sha256(source.encode()).hexdigest()
    name = inputs.line_of_text(name, "the name")
    return Plugin(
        name, "A plug-in.", str(path), function_name, digest, source, reading=current_context().plugin_reading
    )


def wrap_function(function: Score, rules: Ruleset) -> Plugin:
    """Makes a plug-in strategy of a Python function that scores moves, with a hash that identifies it in saved runs.

    A function's play can change with its globals and its closure, so the hash covers its scores in a few games under
    `rules` as well as its source.
    """
    name = getattr(function, "__name__", type(function).__name__)
    file = getattr(getattr(function, "__code__", None), "co_filename", "<python>")
    try:
        digest = hashlib.sha256(inspect.getsource(function).encode())
    except (OSError, TypeError):
        digest = hashlib.sha256()
    trial = Plugin(name, "", file, name, "", function=function).player(rules)

    def ask(decisions: Decisions) -> np.ndarray:
        assert trial.ask
        scores = trial.ask(decisions)
        by_game = np.argsort(decisions.index[decisions.owners], kind="stable")
        digest.update(scores[by_game].astype(np.float32).tobytes())
        return scores

    short = load_rules(rules, max_turns=min(rules.max_turns, 120))
    play_games(short, [Player(ask=ask)] * rules.players, np.arange(16), (0, 0))
    return Plugin(name, "A plug-in.", file, name, digest.hexdigest(), function=function)
