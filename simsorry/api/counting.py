"""The public call `count`, which counts what happens in play."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.api.results import Result, Run, store_of
from simsorry.api.simulating import Count, Settings, open_run
from simsorry.errors import InputError
from simsorry.experiments.saved_runs import read_extent
from simsorry.move_counts.counts import read_query
from simsorry.rules.public import RulesSource
from simsorry.runs.devices import cpu_only
from simsorry.runs.request import Request, Vary
from simsorry.strategies.specs import Spec
from simsorry.studies.events import count_in_new_games, count_in_run


def count(
    where: str,
    *,
    given: str | None = None,
    by: str | None = None,
    vary: Vary = None,
    strategy: Sequence[Spec] | Spec | None = None,
    rules: RulesSource | None = None,
    settings: Settings = None,
    run: Run | str | Path | None = None,
    plugins: Sequence[Spec] = (),
    games: Count = None,
    precision: Count = None,
    seed: int | None = None,
    rotate: bool = False,
    pace: PaceSource = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Counts how often something happens in play, such as `count("bumped > 0", by="card")`.

    Each move of each game is a row of the table of moves, whose columns docs/count.md lists.

    Arguments:
        where: The condition that is counted, written in SQL on those columns.
        given: A second condition. The answer is then the share of the moves that meet it which also meet `where`.
        by: A column or an expression. Each of its values is counted separately.
        vary: Settings and the values to count under, as in `sweep`.
        strategy: One strategy for all seats, or one for each. The default is "greedy".
        rules, settings, games, precision, seed, rotate: The new games to play, as in `simulate`.
        run: A saved `Run` or its folder, to count in its games instead of new ones. It brings its own rules, players
            and seed, and `games` then limits how many of its games are counted.
        plugins: The plug-ins that played in `run`, if any did.
        pace: The pace for the column `minutes`, as in `simulate`.
        threads, cluster, client, device: As in `simulate`, except that a GPU cannot count.
    """
    with Call(threads, cluster, client, cpu_only(device, "count")) as call:
        if run is None:
            if plugins:
                raise InputError("--plugin is for the games of a --run; for new games, name the file with --strategy")
            request = Request("run", strategy or "greedy", rules or "classic", settings, vary, seed or 0, rotate=rotate)
            request.fitter = call.fitter
            extent, plan = read_extent(games, precision), request.plan()
            query = read_query(plan, where, given, by, pace_for(pace, [cell.rules for cell in plan.cells]))
            return Result(count_in_new_games(request, plan, query, extent, call.workers), call.device)
        if vary or strategy or rules or settings or precision or rotate or seed is not None:
            raise InputError("a saved run brings its own rules, players and seed; drop those options, or drop --run")
        plan = store_of(run).plan
        query = read_query(plan, where, given, by, pace_for(pace, [cell.rules for cell in plan.cells]))
        saved = run if isinstance(run, Run) else open_run(run)
        rerun = saved._rerun().up_to(None if games is None else inputs.game_count(games))
        return Result(count_in_run(rerun, str(saved._summary.source.out), plugins, query, call.workers), call.device)
