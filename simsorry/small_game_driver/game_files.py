"""Reads the Python file of a small game, and checks what it declares. docs/small-games.md is the contract."""

import hashlib
import inspect
import sys
import threading
import traceback
import types
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.seats import COLOURS
from simsorry.core.vocabulary import card_name
from simsorry.errors import InputError, blaming, quoted, unknown
from simsorry.own_game import _EachSeat
from simsorry.small_game_driver.file_settings import read_defaults
from simsorry.small_game_driver.plain_code import as_constant, check_plain

MOST_MOVES = 250
MOST_NUMBERS = 2000  # The state holds at most so many.
# These are the functions that a file may define, with their arguments. It must define the first three, and
# the first six are compiled.
HOOKS = {
    "legal": "state, rules, seat, moves",
    "play": "state, rules, seat, move",
    "distance": "state, rules, seat",
    "chance": "state, rules, seat, luck",
    "hide": "state, rules, seat",
    "score": "state, rules, seat, move",
    "words": "state, rules, seat, move",
    "picture": "state, rules",
    "check": "rules",
}
_NEEDED, _COMPILED = list(HOOKS)[:3], list(HOOKS)[:6]

# A saved run keeps only the digest of its game. So the files that the user has named are kept here, by that digest.
_named: dict[str, "GameFile"] = {}
_loading = threading.RLock()


@dataclass(frozen=True, eq=False)
class GameFile:
    """A game's file, which has been run and checked."""

    path: str
    source: str
    digest: str
    module: types.ModuleType
    moves: tuple[str, ...]  # These are the names as they were written.
    settings: dict[str, Any]  # This has the default of each.
    opening: dict[str, np.ndarray]  # A part that each seat has for itself is indexed by seat first.
    by_seat: frozenset[str]
    observed: tuple[str, ...]
    counted: tuple[str, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return game_file_from, (self.path, self.source)  # A worker then needs no copy of the file.

    @property
    def about(self) -> str:
        return " ".join((inspect.getdoc(self.module) or "").split("\n\n")[0].split())

    def hook(self, name: str) -> Any:
        return vars(self.module).get(name)

    def fault_in(self, hook: str, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.hook(hook).__code__.co_firstlineno}: `{hook}` {cause}")

    def call(self, hook: str, *arguments: Any) -> Any:
        """Calls one of the functions that run as plain Python."""
        try:
            return self.hook(hook)(*arguments)
        except (Exception, SystemExit) as error:
            raise failure(self.path, error) from None


def lines_in(path: str, error: BaseException) -> list[int]:
    return [frame.lineno or 0 for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]


def failure(path: str, error: BaseException) -> InputError:
    """Words an error that the file's own code has raised."""
    lines, text = lines_in(path, error), str(error)
    if isinstance(error, SyntaxError) and error.filename == path:
        lines, text = [error.lineno or 0], error.msg
    where = f", line {lines[-1]}" if lines else ""
    return InputError(f"{path}{where}: {type(error).__name__}: {' '.join(text.split())[:300]}; fix the game")


def _check_hooks(path: str, names: Mapping[str, Any]) -> None:
    for hook, arguments in HOOKS.items():
        if hook not in names and hook not in _NEEDED:
            continue
        if not inspect.isfunction(function := names.get(hook)):
            raise InputError(f"{path}: there is no function {hook}; write `def {hook}({arguments})`")
        if function.__code__.co_argcount != len(arguments.split(",")):
            line = function.__code__.co_firstlineno
            raise InputError(f"{path}, line {line}: `{hook}` has other arguments; write `def {hook}({arguments})`")


def _moves(given: object) -> tuple[str, ...]:
    if not (isinstance(given, list | tuple) and 1 <= len(given) <= MOST_MOVES):
        raise InputError(f'MOVES is {quoted(given)}; name 1 to {MOST_MOVES} moves, as in MOVES = ["roll", "hold"]')
    plain = [card_name(name) for name in given]
    for name in (name for name in plain if plain.count(name) > 1):
        raise InputError(f"MOVES has {quoted(name)} twice; give each move a name of its own")
    return tuple(inputs.line_of_text(name, "a move") for name in given)


def _part_of_the_state(name: object, value: Any) -> np.ndarray:
    if not (isinstance(name, str) and name.isidentifier() and name[0] != "_") or hasattr(np.record, name):
        raise InputError(f"{quoted(name)} cannot name a part of STATE; choose another word, such as {f'my_{name}'!r}")
    try:
        numbers = np.array([value.value] * len(COLOURS) if isinstance(value, _EachSeat) else value)
    except ValueError:
        numbers = np.array(None)
    if numbers.dtype.kind not in "biu" or not numbers.size or abs(numbers.astype(float)).max() >= 2**31:
        raise InputError(f"{name} in STATE is {quoted(value)}; give a whole number, or a list of them of a fixed size")
    return numbers.astype(np.int32)


def _state(given: object) -> dict[str, np.ndarray]:
    if not (isinstance(given, dict) and given):
        raise InputError(f'STATE is {quoted(given)}; give its parts as they begin, as in STATE = {{"pot": 0}}')
    state = {name: _part_of_the_state(name, value) for name, value in given.items()}
    if (size := sum(part.size for part in state.values())) > MOST_NUMBERS:
        raise InputError(f"STATE holds {size:,} numbers, counting {len(COLOURS)} seats; keep it to {MOST_NUMBERS:,}")
    return state


def _parts_named(given: object, what: str, state: Mapping[str, np.ndarray]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(inputs.words(given, what)))
    for name in (name for name in names if name not in state):
        raise unknown(f"part of STATE in {what}", name, state)
    return names


def _constants(names: Mapping[str, Any]) -> str:
    """Gives the values that compiled code may read from the top of the file, which it can take from other files."""
    kinds = bool | int | float | tuple | np.ndarray | np.generic
    constants = ((name, as_constant(value)) for name, value in names.items() if name[:2] != "__")
    values = [(name, value) for name, value in constants if isinstance(value, kinds)]
    return repr([(name, value.tolist() if hasattr(value, "tolist") else value) for name, value in values])


def digest_of_source(source: str) -> str:
    return hashlib.sha256(source.replace("\r\n", "\n").encode()).hexdigest()


def game_file_from(path: str, source: str) -> GameFile:
    """Runs the source of a game's file. If that game is loaded already, the loaded one is given."""
    module = types.ModuleType("simsorry_game")
    module.__file__, names = path, vars(module)
    try:
        exec(compile(source, path, "exec"), names)
    except (Exception, SystemExit) as error:
        raise failure(path, error) from None
    _check_hooks(path, names)
    check_plain(path, source, names, _COMPILED)
    with blaming(path):
        state, moves = _state(names.get("STATE")), _moves(names.get("MOVES"))
        settings = read_defaults(names.get("SETTINGS", {}))
        observed = _parts_named(names.get("OBSERVED", [*state]), "OBSERVED", state)
        counted = _parts_named(names.get("COUNTED", []), "COUNTED", state)
    opening = repr([moves, settings, counted, [(name, part.tolist()) for name, part in state.items()]])
    digest = digest_of_source(source + _constants(names) + opening)
    by_seat = frozenset(name for name in state if isinstance(names["STATE"][name], _EachSeat))
    with _loading:
        if digest not in _named or _named[digest].path != path:
            # Compiled code is linked by the name of its module, so two games must not share one.
            module.__name__ = f"simsorry_game_{digest[:16]}"
            for function in filter(inspect.isfunction, names.values()):
                function.__module__ = module.__name__ if function.__globals__ is names else function.__module__
            sys.modules[module.__name__] = module
            _named[digest] = GameFile(path, source, digest, module, moves, settings, state, by_seat, observed, counted)
        return _named[digest]


def read_game_file(path: Path) -> GameFile:
    with blaming(path):
        source = inputs.read_text(path)
    return game_file_from(str(path), source)


def named_game_file(digest: str) -> GameFile | None:
    return _named.get(digest)
