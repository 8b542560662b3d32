"""The public calls that make a strategy for some rules: `tune`, `train` and `solve`."""

from functools import partial
from pathlib import Path
from typing import Any

from simsorry import inputs
from simsorry.api.call import Call
from simsorry.api.results import Result
from simsorry.api.simulating import Count
from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.kinds.board import as_board
from simsorry.kinds.registry import kind_of
from simsorry.learning import training
from simsorry.learning.trials import solution_of, trial_of
from simsorry.rules.loading import load_rules
from simsorry.rules.public import RulesSource
from simsorry.runs.devices import cpu_only
from simsorry.runs.rechecking import identity_in_play
from simsorry.runs.request import read_seed
from simsorry.runs.workspace import workspace, write_product
from simsorry.strategies import tuning
from simsorry.strategies.network import check_learnable
from simsorry.strategies.specs import Spec
from simsorry.strategies.weighted import Greedy, Weighted, weights_of

_FIRST_GUESS = {"progress": 1, "opponent_progress": -1, "risk": -0.5}
_MOST_CONFIRMING_GAMES = 200_000


def _start_of(call: Call, start: Spec | None, rules: Ruleset) -> Greedy | None:
    if start is None:
        return None
    if not isinstance(strategy := call.load(start, rules), Greedy):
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
    """Searches for the weights that play best under some rules against some opponents, and saves them as a strategy.

    The result tells how often the new strategy wins on deals that the search never saw. If the call is interrupted, the
    same call goes on where it stopped.

    Arguments:
        rules: An edition, a TOML file or `Rules`. To change a setting, pass `Rules.load("classic", players=2)`.
        against: The strategy in all the other seats.
        start: A strategy with weights, such as "expert", from which the search begins.
        games: How many games the search may play.
        out: The .toml file to write, or a folder for it. By default it goes into a folder under runs/.
        seed, threads, cluster, client, device: As in `simulate`.
    """
    loaded, budget, seed = load_rules(rules), inputs.game_count(games), read_seed(seed)
    kind_of(loaded).require(Ability.WEIGHTS, "tuning")
    with Call(threads, cluster, client, device) as call:
        opponents, began = call.load(against, loaded), _start_of(call, start, loaded)
        call.check_can_play(loaded, [opponents])
        weights = dict(weights_of(began)) if began else _FIRST_GUESS
        job = [loaded.identity(), identity_in_play(opponents, loaded), weights, budget, seed]
        workers = call.workers
        with workspace(out, ["tune", loaded.name], job, "tuned.toml", (".toml",)) as (path, journal):
            lab = Lab(workers, seed, journal)
            weights = tuning.tuned(
                as_board(loaded), opponents, weights, budget, seed, workers, partial(journal.remember, kind=list[float])
            )
            about = f"Tuned for {loaded.name} with {loaded.players} players against {opponents.name}."
            tuned = Weighted(path.stem, about, weights)
            write_product(path, tuned.to_toml())
            confirming = min(budget, _MOST_CONFIRMING_GAMES)
            return Result(trial_of("tune", lab, loaded, tuned, opponents, confirming, path, began), call.device)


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
    """Trains a neural network by letting it play against itself, and saves it as a strategy.

    The result tells how often the network wins on fresh deals. If the call is interrupted, the same call goes on where
    it stopped.

    Arguments:
        rules: An edition, a TOML file or `Rules`. To change a setting, pass `Rules.load("classic", players=2)`.
        against: The strategy against which the finished network is measured. It takes no part in the training.
        games: How many games the network learns from.
        out: The .npz file to write, or a folder for it. By default it goes into a folder under runs/.
        seed, threads, cluster, client, device: As in `simulate`, except that a GPU cannot train.
    """
    loaded, budget, seed = load_rules(rules), inputs.game_count(games), read_seed(seed)
    kind_of(loaded).require(Ability.WEIGHTS, "training")
    check_learnable(as_board(loaded))
    with Call(threads, cluster, client, cpu_only(device, "train")) as call:
        opponents, job = call.load(against, loaded), [loaded.identity(), budget, seed]
        workers = call.workers
        with workspace(out, ["train", loaded.name], job, "trained.npz", (".npz",)) as (path, journal):
            lab = Lab(workers, seed, journal)
            network = training.train(lab, as_board(loaded), budget, path.stem)
            write_product(path, network.to_bytes())
            confirming = min(budget, _MOST_CONFIRMING_GAMES // 4)
            return Result(trial_of("train", lab, loaded, network, opponents, confirming, path), call.device)


def solve(*, rules: RulesSource) -> Result:
    """Works out the exact chance of winning in every position of a small game, by which the strategy `perfect` plays.

    The `rules` must have two players, one or two pawns each, and `reshuffle="always"`, as in `Rules.load("classic",
    players=2, pawns=1, reshuffle="always")`. The result gives the first player's chance.
    """
    return Result(solution_of(load_rules(rules)))
