"""Calls that play a grid of games and keep them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simsorry.api.results import Run
from simsorry.core.workers import threads_for
from simsorry.errors import InputError
from simsorry.experiments import saved_runs
from simsorry.experiments.saved_runs import read_extent
from simsorry.runs.devices import check_gpu_can_play, read_device
from simsorry.runs.request import Request, RulesSource, Vary, read_match
from simsorry.runs.store import Store
from simsorry.runs.workers import workers_for
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.plugin import read_plugins_afresh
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
    wanted: str,
) -> Run:
    if out is not None and not save:
        raise InputError("a folder is given for a run that is not to be saved; drop --out or --no-save")
    read_plugins_afresh()
    device = read_device(wanted, cluster, client)
    request.fitter = Fitter(threads_for(threads, device))
    extent, plan = read_extent(games, precision), request.plan()
    for cell in plan.cells:
        check_gpu_can_play(device, cell.rules, cell.strategies)
    with workers_for(threads, cluster, client, device) as workers:
        data = (
            saved_runs.play_saved(plan, extent, workers, out)
            if save
            else saved_runs.play_unsaved(plan, extent, workers)
        )
    return Run(data, plan, device)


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
