"""Calls that make a strategy for some rules."""

from functools import partial
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.results import Result
from simsorry.api.simulating import Count
from simsorry.core.game_kind import Ability
from simsorry.core.workers import threads_for
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.games.kinds import kind_of
from simsorry.learning import training
from simsorry.learning.trials import solution_of, trial_of
from simsorry.rules.ruleset import Rules
from simsorry.runs.devices import check_gpu_can_play, cpu_only, read_device
from simsorry.runs.rechecking import identity_in_play
from simsorry.runs.request import RulesSource, read_seed
from simsorry.runs.workers import workers_for
from simsorry.runs.workspace import workspace, write_product
from simsorry.strategies import tuning
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.fitting import Fitter
from simsorry.strategies.network import check_learnable
from simsorry.strategies.plugin import read_plugins_afresh
from simsorry.strategies.specs import Spec
from simsorry.strategies.weighted import Greedy, Weighted, weights_of

_FIRST_GUESS = {"progress": 1, "opponent_progress": -1, "risk": -0.5}
_MOST_CONFIRMING_GAMES = 200_000


def _start_of(start: Spec | None, rules: Rules, fitter: Fitter) -> Greedy | None:
    if start is None:
        return None
    if not isinstance(strategy := load_strategy(start, rules, fitter), Greedy):
        raise InputError(f"{strategy.name} has no weights to start from; name greedy, expert or a strategy file")
    return strategy


def tune(
    *,
    rules: RulesSource = "classic",
    against: Spec = "greedy",
    start: Spec | None = None,
    games: Count = "5M",
    seed: int = 0,
    out: str | Path | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Fits a strategy file to these rules and opponents, and measures it on fresh deals."""
    table, budget, seed = Rules.load(rules), inputs.game_count(games), read_seed(seed)
    kind_of(table).require(Ability.WEIGHTS, "tuning")
    read_plugins_afresh()
    chosen = read_device(device, cluster, client)
    fitter = Fitter(threads_for(threads, chosen))
    opponents, began = load_strategy(against, table, fitter), _start_of(start, table, fitter)
    check_gpu_can_play(chosen, table, [opponents])
    weights = dict(weights_of(began)) if began else _FIRST_GUESS
    job = [table._identity(), identity_in_play(opponents, table), weights, budget, seed]
    with (
        workers_for(threads, cluster, client, chosen) as workers,
        workspace(out, ["tune", table.name], job, "tuned.toml", (".toml",)) as (path, journal),
    ):
        lab = Lab(workers, seed, journal)
        weights = tuning.tuned(
            table, opponents, weights, budget, seed, workers, partial(journal.remember, kind=list[float])
        )
        about = f"Tuned for {table.name} with {table.players} players against {opponents.name}."
        tuned = Weighted(path.stem, about, weights)
        write_product(path, tuned.to_toml())
        confirming = min(budget, _MOST_CONFIRMING_GAMES)
        return Result(trial_of("tune", lab, table, tuned, opponents, confirming, path, began), chosen)


def train(
    *,
    rules: RulesSource = "classic",
    against: Spec = "greedy",
    games: Count = "100k",
    seed: int = 0,
    out: str | Path | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    client: Any = None,
    device: str = "auto",
) -> Result:
    """Learns a network by self-play, and measures it against `against` on fresh deals."""
    table, budget, seed = Rules.load(rules), inputs.game_count(games), read_seed(seed)
    kind_of(table).require(Ability.WEIGHTS, "training")
    check_learnable(table)
    chosen = cpu_only(device, "train")
    read_plugins_afresh()
    opponents, job = load_strategy(against, table, Fitter(threads_for(threads))), [table._identity(), budget, seed]
    with (
        workers_for(threads, cluster, client) as workers,
        workspace(out, ["train", table.name], job, "trained.npz", (".npz",)) as (path, journal),
    ):
        lab = Lab(workers, seed, journal)
        network = training.train(lab, table, budget, path.stem)
        write_product(path, network.to_bytes())
        confirming = min(budget, _MOST_CONFIRMING_GAMES // 4)
        return Result(trial_of("train", lab, table, network, opponents, confirming, path), chosen)


def solve(*, rules: RulesSource) -> Result:
    """Solves a game of two players with one or two pawns and `reshuffle = "always"`, for the strategy `perfect`."""
    return Result(solution_of(Rules.load(rules)))
