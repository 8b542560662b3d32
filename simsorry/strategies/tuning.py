"""Fits weights by separable CMA-ES, on win rates against given opponents. `tune` and `fitted` both use it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from simsorry import progress
from simsorry.games.playing import play_games
from simsorry.playing.luck import Key, key_for
from simsorry.playing.records import Columns, by_side, side_won
from simsorry.playing.weights import TOKEN_FEATURES
from simsorry.playing.workers import Workers
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import Strategy
from simsorry.strategies.features import Weights, written_out
from simsorry.strategies.weighted import Weighted

POPULATION = 24
GAMES_EACH = 8192
LEAST_GENERATIONS = 10
_KNOT_SPACING = 8

Genes = np.ndarray
Remember = Callable[[object, Callable[[], list[float]]], list[float]]  # Takes a generation's name, and its work.


def _bases(rules: Rules) -> dict[str, np.ndarray]:
    """For each feature, a matrix from its genes to its values. One unit of a gene is a change worth trying.

    Squares get smooth bumps as well as a gene each, so that broad shapes are found first.
    """
    steps = np.arange(rules.board.home)
    smooth = np.maximum(1 - np.abs(steps - steps[::_KNOT_SPACING, None]) / _KNOT_SPACING, 0)
    counts = np.triu(np.ones((rules.pawns, rules.pawns + 1)), 1)
    numbers = {"opponent_progress": 0.15, "out": 3, "safe": 3, "bumps": 3, "danger": 8, "risk": 0.3}
    if rules._sides > 2:
        numbers["leader_bumps"] = 3
    if rules.board.safe:
        numbers["on_safe_square"] = 3
    if rules.tokens:
        numbers |= {name: 0.15 if name.endswith("progress") else 6 for name in TOKEN_FEATURES}
    bases = {name: np.array([[unit]]) for name, unit in numbers.items()}
    bases["squares"] = np.vstack([3 * smooth, 2.5 * np.eye(len(steps))])
    ends = np.eye(len(steps))[(steps > rules.board.home - 7) | (steps < 10)]
    bases["opponent_squares"] = np.vstack([5 * smooth, 5 * ends])
    bases |= {"in_start": 4 * counts, "at_home": 4 * counts, "opponent_in_start": 5 * counts}
    return bases | ({"cards": 2 * np.eye(len(rules._deck))} if rules.hand else {})


def _weights(rules: Rules, start: Weights, genes: Genes) -> Weights:
    weights, at = dict(start), 0
    for name, basis in _bases(rules).items():
        change, at = (genes[at : at + len(basis), None] * basis).sum(axis=0), at + len(basis)
        if name == "cards":
            cards = zip(rules._kinds, change.tolist(), strict=True)
            weights[name] = {card: round(start.get(name, {}).get(card, 0) + more, 1) for card, more in cards}
        elif basis.shape[1] == 1:
            weights[name] = round(start.get(name, 0) + float(change[0]), 2)
        else:
            weights[name] = (written_out(name, start.get(name, ()), len(change)) + change).round(1).tolist()
    return weights


def in_each_seat(rules: Rules, weights: Weights, opponents: Strategy, games: int, key: Key) -> Iterator[Columns]:
    """The same deals with the weights on each side in turn."""
    own, other = Weighted("", "", weights).player(rules), opponents.player(rules)
    for side in range(rules._sides):
        players = [own if seat % rules._sides == side else other for seat in range(rules.players)]
        yield play_games(rules._until_won, players, np.arange(max(1, games // rules._sides)), key).columns


def _fitness(shared: tuple[Rules, Strategy, int, Key], weights: Weights) -> float:
    """Half the wins and half the margin, which tells candidates apart in far fewer games."""
    (rules, opponents, games, key), total = shared, 0.0
    for side, rows in enumerate(in_each_seat(rules, weights, opponents, games, key)):
        left = by_side(rules, rows["distance"])
        margin = np.delete(left, side, axis=1).min(axis=1) - left[:, side]
        reach = rules.board.home
        total += side_won(rules, rows["winner"], side).mean() + np.clip(margin, -reach, reach).mean() / (2 * reach)
    return total


def _all_of(workers: Workers, shared: object, candidates: list[Weights]) -> list[float]:
    return list(workers.map(_fitness, shared, candidates))


def tuned(
    rules: Rules,
    opponents: Strategy,
    start: Weights,
    games: int,
    seed: int,
    workers: Workers,
    remember: Remember = lambda step, work: work(),
) -> Weights:
    from cmaes import SepCMA

    generations = max(LEAST_GENERATIONS, games // (POPULATION * GAMES_EACH))
    each, size = games // (generations * POPULATION), sum(map(len, _bases(rules).values()))
    optimiser, means = SepCMA(np.zeros(size), 0.8, seed=seed % 2**32, population_size=POPULATION), []
    identity = [rules._identity(), opponents.stored(), seed, each]
    with progress.task("Tuning", generations * POPULATION * each, "games") as advance:
        for generation in range(generations):
            genes = [optimiser.ask() for _ in range(POPULATION)]
            candidates = [_weights(rules, start, gene) for gene in genes]
            shared = (rules, opponents, each, key_for(seed, "tuning", generation))
            scores = remember([identity, generation, candidates], partial(_all_of, workers, shared, candidates))
            optimiser.tell([(gene, -score) for gene, score in zip(genes, scores, strict=True)])
            means.append(np.mean([genes[at] for at in np.argsort(scores, kind="stable")[POPULATION // 2 :]], axis=0))
            advance(POPULATION * each)
    # The search wanders with the noise of its games. The average of its second half wanders far less.
    return _weights(rules, start, np.mean(means[len(means) // 2 :], axis=0))
