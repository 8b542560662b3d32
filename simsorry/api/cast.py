"""Reads the strategies that play in `ask`, `design` and `report`, from their `strategy`, `skill` and `panel`."""

from collections.abc import Mapping, Sequence
from typing import Any

from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError, quoted
from simsorry.runs.rechecking import identity_in_play
from simsorry.strategies.catalogue import built_in, load_strategy
from simsorry.strategies.fitting import Rehearsal
from simsorry.strategies.specs import Named, Spec, labelled, specs_in
from simsorry.studies.metrics import USUAL_PANEL, Cast

MOST_MEMBERS = 8

Members = Sequence[Spec] | Mapping[str, Spec] | str | bool | None
Pair = Sequence[Spec] | Mapping[str, Spec] | str


def _listed(given: Pair) -> list[Spec]:
    if isinstance(given, Mapping):
        return specs_in(given)
    if not isinstance(given, Sequence):
        raise InputError(f"{quoted(given)} is not a list of strategies; give one such as casual,greedy,fitted")
    return list(given.split(",") if isinstance(given, str) else given)


def read_cast(strategy: Spec, skill: Pair, panel: Members) -> Cast:
    if len(pair := _listed(skill)) != 2:
        raise InputError("skill needs two strategies, the stronger first; write it like expert,greedy")
    if panel is None or isinstance(panel, bool):
        members: Sequence[Spec] = USUAL_PANEL if panel else ()
    else:
        members = _listed(panel)
    equal, *others = specs_in(strategy) if isinstance(strategy, Mapping) else [strategy]
    if others:
        raise InputError("strategy is the one that plays every seat; name the others in panel")
    equal, strong, weak, *names = labelled([equal, *pair, *members], built_in())
    names = [name if "." in name or "=" in name or isinstance(name, Named) else name.lower() for name in names if name]
    if len(distinct := tuple(dict.fromkeys(names))) > MOST_MEMBERS:
        raise InputError(f"a panel of {len(distinct)} is over the limit of {MOST_MEMBERS}; name fewer")
    return Cast(equal, strong, weak, distinct)


def identities(cast: Cast, rules: Ruleset) -> list[Any]:
    """Gives data that identifies each strategy that a study uses, for the hash that names a job's folder.

    The strategy `fitted`, whose weights are tuned for the rules on demand, is identified only by its name. A job thus
    has the same hash before the tuning and after.
    """

    def identity(spec: str) -> Any:
        strategy = load_strategy(spec, rules, Rehearsal())
        return spec if strategy.is_shipped and strategy.name.endswith("fitted") else identity_in_play(strategy, rules)

    specs = [cast.equal, cast.strong, cast.weak, *cast.panel_for([rules])]
    found = {spec: identity(spec) for spec in dict.fromkeys(specs)}
    return [found[spec] for spec in specs]
