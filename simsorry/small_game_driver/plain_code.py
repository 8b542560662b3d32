"""Finds what a game's compiled functions may not do, by reading their source, so that the message can be a plain one.

numba would refuse most of these in its own words. It would accept `random`, and games would then not follow the seed.
"""

import ast
import inspect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from simsorry.errors import InputError

_MAKING = (ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.GeneratorExp, ast.JoinedStr)
_NO_MAKING = "cannot make a list, a dictionary or text; use a tuple or a loop, or keep a list in STATE"
_NO_LUCK = "cannot use `random`, since games must follow from the seed; call random_below(luck, count) in `chance`"


def as_constant(value: Any) -> Any:
    """Gives a list of numbers from the top of the file as an array, which compiled code can read."""
    try:
        array = np.array(value) if isinstance(value, list) else np.array(None)
    except ValueError:
        return value
    return array if array.dtype.kind in "biuf" else value


def _fault_of_a_name(name: str, value: Any) -> str:
    module = value.__name__ if inspect.ismodule(value) else str(getattr(value, "__module__", ""))
    if "random" in (*module.split("."), type(getattr(value, "__self__", value)).__name__.lower()):
        return _NO_LUCK
    if isinstance(as_constant(value), list | dict | set | str):
        return f"can read only numbers and lists of numbers, and {name} is neither; know each thing by a number"
    return ""


def _faults_in(function: ast.FunctionDef, names: Mapping[str, Any]) -> Iterator[tuple[int, str]]:
    own = names[function.name].__code__.co_varnames if inspect.isfunction(names.get(function.name)) else ()
    # Python itself makes a tuple of a list that is only looped over or searched.
    searched = [node.iter for node in ast.walk(function) if isinstance(node, ast.For)]
    searched += [node.comparators[-1] for node in ast.walk(function) if isinstance(node, ast.Compare)]
    for node in (node for statement in function.body for node in ast.walk(statement)):
        if isinstance(node, _MAKING) and not (isinstance(node, ast.List) and node in searched):
            yield node.lineno, _NO_MAKING
        elif isinstance(node, ast.Attribute) and node.attr == "random":
            yield node.lineno, _NO_LUCK
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("min", "max"):
            yield node.lineno, f"has no .{node.func.attr}(); write {node.func.attr}(the_list), or a loop"
        elif isinstance(node, ast.Name) and node.id not in own and node.id in names:
            yield node.lineno, _fault_of_a_name(node.id, names[node.id])


def check_plain(path: str, source: str, names: Mapping[str, Any], compiled: Iterable[str]) -> None:
    """Refuses the first such thing in the `compiled` functions, or in any function of the file that they name."""
    functions = {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}
    reached = [name for name in compiled if name in functions]
    for name in reached:
        used = (node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name))
        reached += [other for other in dict.fromkeys(used) if other in functions and other not in reached]
        for line, fault in _faults_in(functions[name], names):
            if fault:
                raise InputError(f"{path}, line {line}: `{name}` is compiled, and so {fault}")
