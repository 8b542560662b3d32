"""The public calls that play a run and keep it, `simulate`, `compare` and `sweep`, and `open_run`, which reads one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simsorry.api.call import Call
from simsorry.api.pacing import PaceSource, pace_for
from simsorry.api.results import Run
from simsorry.errors import InputError
from simsorry.experiments import saved_runs
from simsorry.experiments.saved_runs import read_extent
from simsorry.rules.loading import load_rules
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
    pace: PaceSource,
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
        chosen_pace = pace_for(pace, [load_rules(request.rules, **(request.settings or {}))] if pace else [])
        if save:
            summary = saved_runs.play_saved(plan, extent, call.workers, out)
        else:
            summary = saved_runs.play_unsaved(plan, extent, call.workers)
        return Run(replace(summary, pace=chosen_pace), plan, call.device)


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
    pace: PaceSource = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Plays many games of one line-up, and gives the win rates and the lengths, as `simsorry run` does.

    For example: `simulate(["expert", "random"], games="1M")`. Bad input raises `InputError`.

    Arguments:
        strategies: One strategy for all seats, or a list with one for each, which sets the number of players. A
            strategy is a name such as "greedy", a file, a mapping of weights, or a function that scores options.
        rules: An edition such as "classic", a TOML file, or `Rules`.
        settings: Changes to those rules, such as `{"pawns": 3}`.
        position, turn: A position in which every game begins, written as for `moves`, and the colour that moves first
            in it.
        games: How many games to play, such as 250_000 or "2.5M". The default is 100,000.
        precision: Plays until the win rates are known this closely, such as "0.1%". `games` is then the most to play.
        seed: Decides the cards. The same seed gives the same games on any machine.
        rotate: Whether to play each deal with the strategies in every order, so that none gains by its seat.
        rounds, to_score: Plays matches of this many games, or until a side has this score. `games` and the win rates
            then count matches.
        detail: Whether also to count what happens in each game, such as bumps and stuck turns.
        out: The folder that keeps the games, by default one under runs/. The same call finishes a run that was
            interrupted, and a larger `games` extends it.
        save: With False, nothing is written.
        pace: How long people take, by which games are turned into minutes: seconds a turn, such as 12, or a card, such
            as "12/card", or a file of playtests. It changes no game.
        threads: How many threads play. By default there is one for each core.
        cluster, client: The address of a Dask scheduler, or a `dask.distributed.Client`, to play on its workers.
        device: "cpu", "gpu", or "auto", which uses a GPU if there is one and there are enough games.
    """
    request = Request("run", strategies, rules, settings, None, seed, detail, read_match(rounds, to_score), rotate)
    request.position, request.turn = position, turn
    return _played(request, games, precision, out, save, pace, threads, cluster, client, device)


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
    pace: PaceSource = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Ranks up to 16 strategies, as in `compare(["expert", "greedy", "random"])`.

    Each deal is played with the strategies in different seats, so that none gains by its seat. The games have two
    players, unless the rules or the settings choose another number.

    Arguments:
        strategies: A list of strategies, or a mapping from names of your own to strategies.
        against: A strategy that fills all the other seats. Each entrant then plays alone against it, and not against
            the other entrants, with the number of players that the rules have.
        vary: Settings and their values, as in `sweep`. The strategies are ranked under each combination.

    The other arguments are those of `simulate`.
    """
    request = Request(
        "compare", strategies, rules, settings, vary, seed, detail, read_match(rounds, to_score), against=against
    )
    return _played(request, games, precision, out, save, pace, threads, cluster, client, device)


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
    pace: PaceSource = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Run:
    """Plays the same deals under each combination of some settings, as in `sweep(vary={"pawns": [2, 3, 4]})`.

    `vary` maps each setting to its values, or is text such as "pawns=2..4". Each combination is a cell, and gets the
    full number of `games`. The first cell is the baseline, and the others show their change from it.

    The other arguments are those of `simulate`.
    """
    request = Request("sweep", strategies, rules, settings, vary, seed, detail, read_match(rounds, to_score), rotate)
    return _played(request, games, precision, out, save, pace, threads, cluster, client, device)


def open_run(folder: str | Path, *, pace: PaceSource = None) -> Run:
    """Opens the folder of a saved `simulate`, `compare` or `sweep`, and gives its result without playing any games.

    Nothing in the folder is run as code. `pace` is as in `simulate`.
    """
    store = Store(folder)
    chosen_pace = pace_for(pace, [cell.rules for cell in store.plan.cells])
    return Run(replace(saved_runs.reopen(store), pace=chosen_pace), store.plan)
