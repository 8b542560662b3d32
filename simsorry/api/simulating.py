"""Calls that play a grid of games and keep them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simsorry.api.call import Call
from simsorry.api.results import Run
from simsorry.errors import InputError
from simsorry.experiments import saved_runs
from simsorry.experiments.saved_runs import read_extent
from simsorry.rules.public import RulesSource
from simsorry.runs.request import Request, Vary, read_match
from simsorry.runs.store import Store
from simsorry.strategies.specs import Spec

Count = int | float | str | None
Settings = Mapping[str, Any] | None


def _played(
    request: Request,
    games: Count,
    precision: Count,
    out: str | Path | None,
    save: bool,
    threads: int | None,
    cluster: str | None,
    client: Any,
    device: str,
) -> Run:
    if out is not None and not save:
        raise InputError("a folder is given for a run that is not to be saved; drop --out or --no-save")
    with Call(threads, cluster, client, device) as call:
        request.fitter = call.fitter
        extent, plan = read_extent(games, precision), request.plan()
        for cell in plan.cells:
            call.check_can_play(cell.rules, cell.strategies)
        if save:
            return Run(saved_runs.play_saved(plan, extent, call.workers, out), plan, call.device)
        return Run(saved_runs.play_unsaved(plan, extent, call.workers), plan, call.device)


def simulate(
    strategies: Sequence[Spec] | Spec = "greedy",
    *,
    rules: RulesSource = "classic",
    settings: Settings = None,
    position: str | None = None,
    turn: str | None = None,
    games: Count = None,
    precision: Count = None,
    seed: int = 0,
    rotate: bool = False,
    rounds: int | None = None,
    to_score: int | None = None,
    detail: bool = False,
    out: str | Path | None = None,
    save: bool = True,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Plays one line-up: a strategy for each seat, or one for all. The arguments are those of `simsorry run`."""
    request = Request("run", strategies, rules, settings, None, seed, detail, read_match(rounds, to_score), rotate)
    request.position, request.turn = position, turn
    return _played(request, games, precision, out, save, threads, cluster, client, device)


def compare(
    strategies: Sequence[Spec] | Mapping[str, Spec],
    *,
    against: Spec | None = None,
    vary: Vary = None,
    rules: RulesSource = "classic",
    settings: Settings = None,
    games: Count = None,
    precision: Count = None,
    seed: int = 0,
    rounds: int | None = None,
    to_score: int | None = None,
    detail: bool = False,
    out: str | Path | None = None,
    save: bool = True,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Ranks strategies, playing each deal in every seating. The table is for two unless the rules choose one."""
    request = Request(
        "compare", strategies, rules, settings, vary, seed, detail, read_match(rounds, to_score), against=against
    )
    return _played(request, games, precision, out, save, threads, cluster, client, device)


def sweep(
    strategies: Sequence[Spec] | Spec = "greedy",
    *,
    vary: Vary,
    rules: RulesSource = "classic",
    settings: Settings = None,
    games: Count = None,
    precision: Count = None,
    seed: int = 0,
    rotate: bool = False,
    rounds: int | None = None,
    to_score: int | None = None,
    detail: bool = False,
    out: str | Path | None = None,
    save: bool = True,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Plays the same deals over a grid, such as `vary={"pawns": [2, 3, 4]}`. The first cell is the baseline."""
    request = Request("sweep", strategies, rules, settings, vary, seed, detail, read_match(rounds, to_score), rotate)
    return _played(request, games, precision, out, save, threads, cluster, client, device)


def open_run(folder: str | Path) -> Run:
    """A saved result of `simulate`, `compare` or `sweep`. Nothing in the folder is run as code."""
    store = Store(folder)
    return Run(saved_runs.reopen(store), store.plan)
