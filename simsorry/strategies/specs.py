"""The forms in which a user can give a strategy, before it is loaded for a set of rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.errors import InputError, quoted
from simsorry.strategies.base import Strategy
from simsorry.strategies.weighted import from_weights

Spec = str | Path | Callable[..., Any] | Mapping[str, Any] | Strategy
MOST_LETTERS = 40


class Named(str):
    """The name that a strategy was given, as a string that also carries the strategy itself in `spec`.

    Being a string, it can be used directly in labels and as a key.
    """

    spec: Spec
    loaded: dict[Any, Strategy]  # This keeps a function's strategy by rules, since loading a function plays some games.

    def __new__(cls, name: object, spec: Spec) -> "Named":
        text = inputs.line_of_text(name, "a strategy's name")
        if not 0 < len(text) <= MOST_LETTERS:
            raise InputError(f"{quoted(name)} cannot name a strategy; give a name of 1 to {MOST_LETTERS} characters")
        named = super().__new__(cls, text)
        named.spec, named.loaded = spec, {}
        return named


def are_weights(given: Mapping[Any, Any]) -> bool:
    """Says whether a mapping holds the weights of one strategy, and not several strategies by name."""
    is_a_worth = [
        not (isinstance(value, str | Path | Mapping | Strategy) or callable(value)) for value in given.values()
    ]
    return any(is_a_worth) or set(given) == {"cards"}


def specs_in(given: Any) -> list[Spec]:
    """Turns one strategy, a list of strategies or a dict of them by name into a list of hashable specs.

    A spec is a strategy as the user gave it, such as a name, a path or a function.
    """
    if isinstance(given, Mapping) and not are_weights(given):
        return [Named(name, spec) for name, spec in given.items()]
    return [
        spec.strip() if type(spec) is str else from_weights(spec) if isinstance(spec, Mapping) else spec
        for spec in (given if isinstance(given, list | tuple) else [given])
    ]


def labelled(specs: Sequence[Spec], taken: Collection[str]) -> list[str]:
    """Gives a label for each strategy in `specs`. A name or a path is its own label.

    A function or a set of weights gets a name that is not in `taken`, and the same one wherever it recurs in `specs`.
    """
    named = [spec for spec in specs if isinstance(spec, Named)]
    for one in named:
        if any(
            one == other and one.spec is not getattr(other, "spec", other) and one.spec != other
            for other in (*specs, *taken)
        ):
            raise InputError(f"{one} is the name of two strategies; give one of them another")
    used = {*taken, *named}
    labels = dict[int, str]()
    for spec in (spec for spec in specs if not isinstance(spec, str | Path) and id(spec) not in labels):
        unnamed = "weights" if isinstance(spec, Mapping | Strategy) else type(spec).__name__
        name = getattr(spec, "__name__", unnamed)[:30]
        free = next(each for each in (name, *(f"{name}#{copy}" for copy in range(2, 99))) if each not in used)
        labels[id(spec)] = Named(free, spec)
        used.add(free)
    return [spec if isinstance(spec, Named) else labels.get(id(spec)) or str(spec).strip() for spec in specs]
