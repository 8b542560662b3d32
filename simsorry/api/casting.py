"""Who plays in `ask`, `design` and `report`."""

from collections.abc import Sequence
from typing import Any

from simsorry.errors import InputError, quoted
from simsorry.playing.workers import Workers
from simsorry.rules.ruleset import Rules
from simsorry.runs.journal import Journal
from simsorry.runs.rechecking import identity_in_play
from simsorry.stats.lab import Lab
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.plugin import read_plugins_afresh
from simsorry.studies.balance import QUICK_GAMES
from simsorry.studies.metrics import USUAL_PANEL, Cast

MOST_MEMBERS = 8

Members = Sequence[str] | str | bool | None


def _names(given: Sequence[str] | str) -> list[str]:
    return [name.strip() for name in (given.split(",") if isinstance(given, str) else map(str, given))]


def _read_panel(panel: Members) -> tuple[str, ...]:
    if panel is None or isinstance(panel, bool):
        return USUAL_PANEL if panel else ()
    if not isinstance(panel, Sequence) or any(map(callable, panel)):
        raise InputError(f"the panel is {quoted(panel)}; give names or files, such as casual,greedy,fitted")
    names = [name if "." in name else name.lower() for name in _names(panel) if name]
    if len(members := tuple(dict.fromkeys(names))) > MOST_MEMBERS:
        raise InputError(f"a panel of {len(members)} is over the limit of {MOST_MEMBERS}; name fewer")
    return members


def read_cast(strategy: str, skill: Sequence[str] | str, panel: Members) -> Cast:
    if len(pair := _names(skill)) != 2:
        raise InputError("skill needs two strategies, the stronger first; write it like expert,greedy")
    read_plugins_afresh()
    return Cast(str(strategy), pair[0], pair[1], _read_panel(panel))


def identities(cast: Cast, rules: Rules) -> list[Any]:
    """For the name of a job. `fitted` goes by its name, so that a job is the same before its fit and after."""

    def identity(spec: str) -> Any:
        strategy = load_strategy(spec, rules, Fitter(is_in_a_hurry=True))
        return spec if strategy.is_shipped and strategy.name.endswith("fitted") else identity_in_play(strategy, rules)

    specs = [cast.equal, cast.strong, cast.weak, *cast.panel_for([rules])]
    found = {spec: identity(spec) for spec in dict.fromkeys(specs)}
    return [found[spec] for spec in specs]


def lab_for(workers: Workers, seed: int, games: int | None, journal: Journal | None = None) -> Lab:
    """So few games that a fit would be most of the wait go without one."""
    return Lab(workers, seed, journal or Journal(), Fitter(workers, games is not None and games <= QUICK_GAMES))
