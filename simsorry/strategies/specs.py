"""The forms in which people give a strategy, before it is loaded for some rules."""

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
    """A strategy under a name. It is that name wherever a label or a key is needed."""

    spec: Spec
    loaded: dict[Any, Strategy]  # By rules. Wrapping a function plays some games with it.

    def __new__(cls, name: object, spec: Spec) -> "Named":
        text = inputs.line_of_text(name, "a strategy's name")
        if not 0 < len(text) <= MOST_LETTERS:
            raise InputError(f"{quoted(name)} cannot name a strategy; give a name of 1 to {MOST_LETTERS} characters")
        named = super().__new__(cls, text)
        named.spec, named.loaded = spec, {}
        return named


def are_weights(given: Mapping[Any, Any]) -> bool:
    """Rather than strategies by name."""
    is_a_worth = [
        not (isinstance(value, str | Path | Mapping | Strategy) or callable(value)) for value in given.values()
    ]
    return any(is_a_worth) or set(given) == {"cards"}


def specs_in(given: Any) -> list[Spec]:
    """Of one strategy, a list of them, or a mapping from names. Equal ones are equal, and all can be hashed."""
    if isinstance(given, Mapping) and not are_weights(given):
        return [Named(name, spec) for name, spec in given.items()]
    return [
        spec.strip() if type(spec) is str else from_weights(spec) if isinstance(spec, Mapping) else spec
        for spec in (given if isinstance(given, list | tuple) else [given])
    ]


def labelled(specs: Sequence[Spec], taken: Collection[str]) -> list[str]:
    """Each as text. A function or weights get a name that nothing else has, and keep it where they come again."""
    named = [spec for spec in specs if isinstance(spec, Named)]
    for one in named:
        if any(
            one == other and one.spec is not getattr(other, "spec", other) and one.spec != other
            for other in (*specs, *taken)
        ):
            raise InputError(f"{one} is the name of two strategies; give one of them another")
    used, labels = {*taken, *named}, dict[int, str]()
    for spec in (spec for spec in specs if not isinstance(spec, str | Path) and id(spec) not in labels):
        unnamed = "weights" if isinstance(spec, Mapping | Strategy) else type(spec).__name__
        name = getattr(spec, "__name__", unnamed)[:30]
        free = next(each for each in (name, *(f"{name}#{copy}" for copy in range(2, 99))) if each not in used)
        labels[id(spec)] = Named(free, spec)
        used.add(free)
    return [spec if isinstance(spec, Named) else labels.get(id(spec)) or str(spec).strip() for spec in specs]
