"""`train`: temporal-difference learning of a network from its own games."""

from pathlib import Path

import numpy as np

from simsorry import progress
from simsorry.files import fingerprint
from simsorry.games.kinds import kind_of
from simsorry.learning import gradient
from simsorry.playing.luck import key_for
from simsorry.playing.records import side_won, winners
from simsorry.rules.ruleset import Rules
from simsorry.runs.journal import CHECKPOINT
from simsorry.stats.lab import Lab
from simsorry.strategies.archives import read_archive, write_archive
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.network import Network, rounded
from simsorry.strategies.valued import CERTAIN
from simsorry.versions import ENGINE_VERSION

ROUND_GAMES = 1024
SLICES = 2  # Fixed, so that the lessons do not depend on the number of workers.
LAMBDA = 0.7
FIRST_RATE, LAST_RATE = 1.5e-3, 3e-5
WARM_UP_ROUNDS = 5
LONGEST_GAME = 2000
CHECKPOINT_ROUNDS = 10


def _lessons(shared: tuple[Network, int, int], deals: range) -> tuple[np.ndarray, ...]:
    """Plays some games, and gives each position in them with what its chances turned out to be."""
    network, seed, number = shared
    rules = Rules.load(network.trained_on, max_turns=min(network.trained_on.max_turns, LONGEST_GAME))
    player = (load_strategy("greedy", rules) if number < WARM_UP_ROUNDS else network).player(rules)
    games = kind_of(rules).new_games(np.array(deals))
    log = list(kind_of(rules).batch([player] * rules.players, games, key_for(seed, "training", number)).log())
    game = np.concatenate([run[0] for run in log])
    order = np.argsort(game, kind="stable")
    pawns, seats = (np.concatenate([run[1][name] for run in log])[order] for name in ("pawns", "seat"))
    sides, seats = np.arange(rules._sides), seats.astype(np.int64)
    chances = network.chances(rules, pawns, seats) / CERTAIN
    winner = winners(games)[:, None]
    results = np.where(winner < 0, 1 / len(sides), side_won(rules, winner, sides))
    return (
        pawns,
        seats,
        gradient.returns(game[order], seats, chances / chances.sum(axis=1, keepdims=True), results, LAMBDA),
    )


def _restored(path: Path | None, identity: str, rules: Rules, seed: int) -> gradient.State:
    """The checkpoint, if it is whole and this job's; otherwise a fresh start."""
    fresh = gradient.untrained(rules, seed) | {"round": np.array(0), "identity": np.array(identity)}
    kept = read_archive(path) if path else {}
    return kept if kept.keys() == fresh.keys() and kept["identity"] == identity else fresh


def train(lab: Lab, rules: Rules, games: int, name: str) -> Network:
    rounds, each = -(-games // ROUND_GAMES), -(-min(games, ROUND_GAMES) // SLICES)
    about = (
        f"Trained on {rounds * each * SLICES:,} games of {rules.name} with {rules.players} players, seed {lab.seed}."
    )
    identity = fingerprint([ENGINE_VERSION, rules._identity(), lab.seed, games])
    path = lab.journal.folder and lab.journal.folder / CHECKPOINT
    state = _restored(path, identity, rules, lab.seed)
    with progress.task("Training", rounds * each * SLICES, "games") as advance:
        advance(int(state["round"]) * each * SLICES)
        for number in range(int(state["round"]), rounds):
            network = Network(name, about, rounded(gradient.averaged(state)), rules)
            slices = [range(at * each, (at + 1) * each) for at in range(SLICES)]
            lessons = zip(*lab.workers.map(_lessons, (network, lab.seed, number), slices), strict=True)
            rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - number / rounds) ** 2
            gradient.study(state, rules, [np.concatenate(column) for column in lessons], rate, [lab.seed, number])
            state["round"] = np.array(number + 1)
            if path and ((number + 1) % CHECKPOINT_ROUNDS == 0 or number + 1 == rounds):
                write_archive(path, state)
            advance(each * SLICES)
    return Network(name, about, rounded(gradient.averaged(state)), rules)
