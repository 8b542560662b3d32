"""The work of `train`, which teaches a network from its own games by temporal-difference learning."""

from pathlib import Path

import numpy as np

from simsorry.context import progress
from simsorry.core.luck import key_for
from simsorry.core.records import joined, side_won, taken, winners
from simsorry.experiments.lab import Lab
from simsorry.files import fingerprint
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of
from simsorry.learning import gradient
from simsorry.rules.loading import load_rules
from simsorry.runs.journal import CHECKPOINT
from simsorry.strategies.archives import read_archive, write_archive
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.network import Network, rounded
from simsorry.strategies.network_inputs import HIDDEN, TURN_PASSES, Seen, full_sight, seen_after
from simsorry.strategies.valued import CERTAIN
from simsorry.versions import ENGINE_VERSION

ROUND_GAMES = 1024
SLICES = 2  # A round is always cut into this many slices, so that the result does not depend on the workers.
LAMBDA = 0.7
FIRST_RATE, LAST_RATE = 1.5e-3, 3e-5
WARM_UP_ROUNDS = 5
LONGEST_GAME = 2000
CHECKPOINT_ROUNDS = 10
HIDDEN_EVERY = 8


def _hide_some_hands(seen: Seen) -> None:
    """Blanks the hand in some positions, so that the network also learns to judge one whose hands are unknown."""
    hands = seen.hands[::HIDDEN_EVERY]
    hands[hands[:, 0] == TURN_PASSES] = HIDDEN


def _lessons(shared: tuple[Network, int, int], deals: range) -> tuple[np.ndarray, ...]:
    """Plays some training games, and gives the position after each move as the network sees it, with its target.

    The result has the arrays of a `Seen` and then the targets, which are the chances of winning to learn. `shared`
    holds the network, the seed and the number of the round.
    """
    network, seed, number = shared
    rules = load_rules(network.trained_on, max_turns=min(network.trained_on.max_turns, LONGEST_GAME))
    player = (load_strategy("greedy", rules) if number < WARM_UP_ROUNDS else network).player(rules)
    games = kind_of(rules).new_games(np.array(deals))
    log = kind_of(rules).batch([player] * rules.players, games, key_for(seed, "training", number)).log()
    game, before, options = (joined(column) for column in zip(*log, strict=True))
    # An opponent's estimate knows nothing of the cards kept, so with hands each seat learns only from its own.
    story = game * rules.players + (before["seat"] if rules.hand else 0)
    order = np.argsort(story, kind="stable")
    order = order[options["wins"][order] == 0]
    seen = seen_after(rules, network.sight, before, order, taken(options, order))
    chances = network.chances(rules, seen) / CERTAIN
    winner, sides = winners(games).repeat(rules.players)[:, None], np.arange(rules.side_count)
    results = np.where(winner < 0, 1 / len(sides), side_won(rules, winner, sides))
    targets = gradient.returns(story[order], seen.seats, chances / chances.sum(axis=1, keepdims=True), results, LAMBDA)
    if rules.hand:
        _hide_some_hands(seen)
    return *seen, targets


def _restored(path: Path | None, identity: str, rules: BoardRules, seed: int) -> gradient.State:
    """Gives the state in the checkpoint if it is whole and belongs to this job, and otherwise an untrained state.

    The shapes are compared too, because a checkpoint of release 1.0.0 has no inputs for hands.
    """
    fresh = gradient.untrained(rules, seed) | {"round": np.array(0), "identity": np.array(identity)}
    kept = read_archive(path) if path else {}
    is_whole = kept.keys() == fresh.keys() and all(kept[name].shape == fresh[name].shape for name in fresh)
    return kept if is_whole and kept["identity"] == identity else fresh


def train(lab: Lab, rules: BoardRules, games: int, name: str) -> Network:
    rounds = -(-games // ROUND_GAMES)
    each = -(-min(games, ROUND_GAMES) // SLICES)
    about = (
        f"Trained on {rounds * each * SLICES:,} games of {rules.name} with {rules.players} players, seed {lab.seed}."
    )
    identity = fingerprint([ENGINE_VERSION, rules.identity(), lab.seed, games])
    path = lab.journal.folder and lab.journal.folder / CHECKPOINT
    state = _restored(path, identity, rules, lab.seed)
    with progress("Training", rounds * each * SLICES, "games") as advance:
        advance(int(state["round"]) * each * SLICES)
        for number in range(int(state["round"]), rounds):
            network = Network(name, about, rounded(gradient.averaged(state)), rules, full_sight(rules))
            slices = [range(at * each, (at + 1) * each) for at in range(SLICES)]
            lessons = zip(*lab.workers.map(_lessons, (network, lab.seed, number), slices), strict=True)
            rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - number / rounds) ** 2
            *seen, targets = map(np.concatenate, lessons)
            gradient.study(state, rules, Seen(*seen), targets, rate, [lab.seed, number])
            state["round"] = np.array(number + 1)
            if path and ((number + 1) % CHECKPOINT_ROUNDS == 0 or number + 1 == rounds):
                write_archive(path, state)
            advance(each * SLICES)
    return Network(name, about, rounded(gradient.averaged(state)), rules, full_sight(rules))
