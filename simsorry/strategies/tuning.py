"""The tuning of weights to beat given opponents, by separable CMA-ES or, with few games, by mirrored trials.

Both methods search over *genes*: numbers that each stand for one change to the starting weights.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from simsorry.context import progress
from simsorry.core.luck import Key, key_for
from simsorry.core.records import Columns, by_side, side_won
from simsorry.core.weights import TOKEN_FEATURES
from simsorry.core.workers import Workers
from simsorry.games.whole_games import Played, start_games
from simsorry.kinds.board import BoardRules
from simsorry.strategies.base import Strategy
from simsorry.strategies.devices import expect_games
from simsorry.strategies.features import Weights, effect_features, stack_features, written_out
from simsorry.strategies.weighted import Weighted

POPULATION = 24
GAMES_EACH = 8192
LEAST_GENERATIONS = 10
BRIEF_GENERATIONS, BRIEF_PAIRS = 16, 6
_BRIEF_SPREAD = 1.2  # This is the standard deviation of a random change to a gene.
_BRIEF_MARGIN = 4  # With few games the wins are mostly noise, so the margin gets this many times its usual weight.
_KNOT_SPACING = 8

Genes = np.ndarray
# Such a function is given a generation's name and its work, and gives the saved scores or else does the work.
Remember = Callable[[object, Callable[[], list[float]]], list[float]]


def _bases(rules: BoardRules) -> dict[str, np.ndarray]:
    """Gives, for each feature, the matrix that turns its genes (the numbers being tuned) into changes of its weights.

    One unit of a gene is a change of a size worth trying. Besides a gene each, squares have genes that raise a whole
    neighbourhood smoothly, so that broad shapes are found first.
    """
    distances = np.arange(rules.board.home)
    smooth = np.maximum(1 - np.abs(distances - distances[::_KNOT_SPACING, None]) / _KNOT_SPACING, 0)
    counts = np.triu(np.ones((rules.pawns, rules.pawns + 1)), 1)
    numbers = {"opponent_progress": 0.15, "out": 3, "safe": 3, "bumps": 3, "danger": 8, "risk": 0.3}
    if rules.side_count > 2:
        numbers["leader_bumps"] = 3
    if rules.board.safe:
        numbers["on_safe_square"] = 3
    if rules.tokens:
        numbers |= {name: 0.15 if name.endswith("progress") else 6 for name in TOKEN_FEATURES}
    numbers |= {name: 0.05 if name.endswith("progress") else 4 for name in effect_features(rules)}
    numbers |= {name: {"stack": 4, "stack_progress": 0.1, "blocking": 2}[name] for name in stack_features(rules)}
    bases = {name: np.array([[unit]]) for name, unit in numbers.items()}
    bases["squares"] = np.vstack([3 * smooth, 2.5 * np.eye(len(distances))])
    ends = np.eye(len(distances))[(distances > rules.board.home - 7) | (distances < 10)]
    bases["opponent_squares"] = np.vstack([5 * smooth, 5 * ends])
    bases |= {"in_start": 4 * counts, "at_home": 4 * counts, "opponent_in_start": 5 * counts}
    return bases | ({"cards": 2 * np.eye(len(rules.deck))} if rules.hand else {})


def _weights(rules: BoardRules, start: Weights, genes: Genes) -> Weights:
    weights, at = dict(start), 0
    for name, basis in _bases(rules).items():
        change = (genes[at : at + len(basis), None] * basis).sum(axis=0)
        at += len(basis)
        if name == "cards":
            cards = zip(rules.card_names, change.tolist(), strict=True)
            weights[name] = {card: round(start.get(name, {}).get(card, 0) + more, 1) for card, more in cards}
        elif basis.shape[1] == 1:
            weights[name] = round(start.get(name, 0) + float(change[0]), 2)
        else:
            weights[name] = (written_out(name, start.get(name, ()), len(change)) + change).round(1).tolist()
    return weights


def _started(
    rules: BoardRules, weights: Weights, opponents: Strategy, side: int, games: int, key: Key
) -> Callable[[], Played]:
    own, other = Weighted("", "", weights).player(rules), opponents.player(rules)
    players = [own if seat % rules.side_count == side else other for seat in range(rules.players)]
    return start_games(rules.until_won, players, np.arange(max(1, games)), key)


def in_each_seat(rules: BoardRules, weights: Weights, opponents: Strategy, games: int, key: Key) -> Iterator[Columns]:
    """Plays `weights` against `opponents` from each side in turn, on the same deals, for about `games` games in all.

    It gives the results of each side's games as columns, such as `winner`. `key` seeds the deals.
    """
    started = [
        _started(rules, weights, opponents, side, games // rules.side_count, key) for side in range(rules.side_count)
    ]
    return (rows().columns for rows in started)


def _merit(rules: BoardRules, rows: Columns, side: int, margin_weight: int = 1) -> float:
    """Gives the score by which tuning ranks weights: the win rate of `side` in the games `rows`, plus a bonus.

    The bonus, which `margin_weight` scales, is for how much nearer to Home the side ended than its best opponent. With
    it, far fewer games are needed than by wins alone.
    """
    left, reach = by_side(rules, rows["distance"]), rules.board.home
    margin = np.clip(np.delete(left, side, axis=1).min(axis=1) - left[:, side], -reach, reach)
    return float(side_won(rules, rows["winner"], side).mean() + margin_weight * margin.mean() / (2 * reach))


def fitness(shared: tuple[BoardRules, Strategy, int, Key], weights: Weights) -> float:
    rules, opponents, games, key = shared
    total = 0.0
    for side, rows in enumerate(in_each_seat(rules, weights, opponents, games, key)):
        total += _merit(rules, rows, side)
    return total


def _all_of(workers: Workers, shared: object, candidates: list[Weights]) -> list[float]:
    return list(workers.map(fitness, shared, candidates))


def tuned(
    rules: BoardRules,
    opponents: Strategy,
    start: Weights,
    games: int,
    seed: int,
    workers: Workers,
    remember: Remember = lambda name, work: work(),
) -> Weights:
    from cmaes import SepCMA

    generations = max(LEAST_GENERATIONS, games // (POPULATION * GAMES_EACH))
    each = games // (generations * POPULATION)
    size = sum(map(len, _bases(rules).values()))
    optimiser = SepCMA(np.zeros(size), 0.8, seed=seed % 2**32, population_size=POPULATION)
    means = []
    identity = [rules.identity(), opponents.stored(), seed, each]
    expect_games(workers, games, rules, [opponents])
    with progress("Tuning", generations * POPULATION * each, "games") as advance:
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


def _brief_fitness(shared: tuple[BoardRules, Strategy, int, Key], trial: tuple[Weights, int]) -> float:
    rules, opponents, games, key = shared
    weights, side = trial
    return _merit(rules, _started(rules, weights, opponents, side, games, key)().columns, side, _BRIEF_MARGIN)


def tuned_briefly(
    rules: BoardRules, opponents: Strategy, start: Weights, games: int, seed: int, workers: Workers
) -> Weights:
    """Tunes the weights `start` to beat `opponents`, on a small budget of about `games` games.

    It tries random changes, each beside its opposite on the same deals, and moves towards the better of each pair. On a
    small budget this gains more than CMA-ES does, which has too few generations to learn how far to move. Each pair
    plays from only one side, since the engine is slow on small batches.
    """
    chance = np.random.default_rng(seed)
    trials_each = 2 * BRIEF_PAIRS
    each = games // (BRIEF_GENERATIONS * trials_each)
    genes = np.zeros(sum(map(len, _bases(rules).values())))
    path = []
    expect_games(workers, games, rules, [opponents])
    with progress("Tuning", BRIEF_GENERATIONS * trials_each * each, "games") as advance:
        for generation in range(BRIEF_GENERATIONS):
            changes = _BRIEF_SPREAD * chance.standard_normal((BRIEF_PAIRS, len(genes)))
            trials = [
                (_weights(rules, start, genes + sign * change), (generation + pair) % rules.side_count)
                for pair, change in enumerate(changes)
                for sign in (1, -1)
            ]
            shared = (rules, opponents, each, key_for(seed, "brief tuning", generation))
            scores = np.array(list(workers.map(_brief_fitness, shared, trials)))
            gains = scores[::2] - scores[1::2]
            if gains.any():  # Dividing by the size of the gains makes every generation move about as far.
                genes = genes + (gains[:, None] * changes).mean(axis=0) / np.sqrt(np.mean(gains**2))
            path.append(genes)
            advance(trials_each * each)
    return _weights(rules, start, np.mean(path[len(path) * 2 // 3 :], axis=0))
