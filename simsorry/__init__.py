"""Monte Carlo simulation and strategy analytics for the board game Sorry!.

The names in `__all__` are the public interface, and are kept. Every module under this one is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simsorry.api.asking import ask
    from simsorry.api.counting import count
    from simsorry.api.dialogue import play
    from simsorry.api.env import Env
    from simsorry.api.making_strategies import solve, train, tune
    from simsorry.api.pettingzoo import pettingzoo_env
    from simsorry.api.positions import advise, evaluate, moves, replay
    from simsorry.api.results import Result, Run
    from simsorry.api.simulating import compare, open_run, simulate, sweep
    from simsorry.api.studying import design, report
    from simsorry.errors import InputError
    from simsorry.rules.ruleset import Rules

__version__ = "1.2.0.dev0"

# Imported when first used, so that `simsorry --help` does not wait for numba.
_HOMES = {
    "api.asking": ("ask",),
    "api.counting": ("count",),
    "api.env": ("Env",),
    "api.pettingzoo": ("pettingzoo_env",),
    "api.making_strategies": ("solve", "train", "tune"),
    "api.simulating": ("compare", "open_run", "simulate", "sweep"),
    "api.positions": ("advise", "evaluate", "moves", "replay"),
    "api.dialogue": ("play",),
    "api.results": ("Result", "Run"),
    "api.studying": ("design", "report"),
    "errors": ("InputError",),
    "rules.ruleset": ("Rules",),
}
__all__ = [
    "Env",
    "InputError",
    "Result",
    "Rules",
    "Run",
    "advise",
    "ask",
    "compare",
    "count",
    "design",
    "evaluate",
    "moves",
    "open_run",
    "pettingzoo_env",
    "play",
    "replay",
    "report",
    "simulate",
    "solve",
    "sweep",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(_import_module(f"simsorry.{home}"), name)
    raise AttributeError(f"module 'simsorry' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
