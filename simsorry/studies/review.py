"""`replay --review`: the chances through a game, its worst mistakes, and how much of it was the cards.

A judge plays out the move that was made and its own choice, on the same deals. What separates the
two is put down to choice; the rest of the way from the opening chances to the result is the cards.
"""

from dataclasses import dataclass

import numpy as np

from simsorry import progress
from simsorry.errors import InputError
from simsorry.games.kinds import kind_of
from simsorry.games.positions import Described, describe
from simsorry.playing.kind import Record
from simsorry.playing.luck import key_for
from simsorry.playing.players import Decisions, best_options
from simsorry.playing.records import PLAYING, UNFINISHED, side_won
from simsorry.rules.ruleset import Rules
from simsorry.stats.intervals import Estimate, guarded, proportion
from simsorry.stats.lab import Lab
from simsorry.strategies.base import Strategy
from simsorry.strategies.search import play_out
from simsorry.studies.replaying import Replay
from simsorry.studies.rollouts import distinct, wins_of

ROLLOUTS = 1000
SUSPECTS, SECOND_LOOK = 6, 20
MAX_STEPS, MAX_OPTIONS = 3000, 100_000


@dataclass(frozen=True)
class Mistake:
    turn: int
    colour: str
    played: Described
    better: Described
    cost: Estimate
    games: int


@dataclass(frozen=True)
class Account:
    """Of one seat. The three add up to how it ended."""

    colour: str
    opening: Estimate
    choices: Estimate
    cards: Estimate


@dataclass(frozen=True)
class Review:
    replay: Replay
    judge: str
    games: int
    unfinished_share: Estimate
    chances: list[list[Estimate]]  # After each move, of each seat.
    mistakes: list[Mistake]
    accounts: list[Account]


@dataclass(frozen=True)
class _Choice:
    """The distinct outcomes that were open at one move."""

    before: Record
    starts: np.ndarray
    moves: list[Described]
    odds: np.ndarray  # That the judge takes each.
    chosen: int
    made: Described


def _winners(shared: tuple[Rules, Strategy, int, int], step: tuple[int, np.ndarray]) -> np.ndarray:
    """Each step has deals of its own, so that the errors of different steps are independent."""
    (rules, judge, seed, games), (number, starts) = shared, step
    deals = np.broadcast_to(np.arange(games), (len(starts), games))
    return play_out(rules, [judge.player(rules)] * rules.players, starts, deals, key_for(seed, "review", number))


def _liked(judge: Strategy, found: Decisions) -> np.ndarray:
    player = judge.player(found.rules)
    if player.ask:
        return best_options(found, player)
    return found.highest(judge.scores(found) if player.weights else np.zeros(len(found.options)))


def _keep_the_clock(rules: Rules, starts: np.ndarray, before: np.ndarray) -> None:
    """A game that is played on from a stored one has only the turns that were left."""
    turns = before["turns"] + ((starts["seat"] != before["seat"]) & (starts["status"] == PLAYING))
    starts["status"][(turns > rules.max_turns) & ~kind_of(rules).is_won(starts)] = UNFINISHED
    starts["turns"] = np.minimum(turns, rules.max_turns)


def _choices(game: Replay, judge: Strategy) -> list[_Choice]:
    rules, kind, choices, options = game.rules, kind_of(game.rules), [], 0
    for number, option in enumerate(game.taken):
        record = game.before[number : number + 1]
        found = kind.options(record, judge.player(rules))
        if (options := options + len(found.options)) > MAX_OPTIONS:
            raise InputError(
                f"a game with over {MAX_OPTIONS:,} options cannot be reviewed; try `advise` on one position"
            )
        moves, made = (
            [describe(rules, found.games[0], each) for each in found.options],
            describe(rules, record[0], option),
        )
        outcomes = [(move.card, move.position) for move in moves]
        firsts, which = distinct(outcomes)
        odds = np.bincount(which, _liked(judge, found))
        starts = kind.games_after(found.games, found.owners[firsts], found.options[firsts])
        _keep_the_clock(rules, starts, record)
        chosen = which[outcomes.index((made.card, made.position))]
        choices.append(_Choice(record[0], starts, [moves[at] for at in firsts], odds / odds.sum(), chosen, made))
    return choices


def _mistakes(
    lab: Lab, rules: Rules, judge: Strategy, suspects: list[tuple[float, int, _Choice]], games: int
) -> list[Mistake]:
    """The largest of many noisy gaps is flattered by chance, so each is measured again on fresh deals."""
    worst, mistakes = sorted(suspects, key=lambda suspect: -suspect[0])[:SUSPECTS], []
    for _, better, choice in worst:
        seat, turn = int(choice.before["seat"]), int(choice.before["turns"])
        wins = wins_of(lab, rules, judge, choice.starts[[better, choice.chosen]], [seat] * 2, games)
        if (cost := wins.gaps_behind(0, len(worst))[1]).low > 0:
            mistakes.append(Mistake(turn, rules.seats[seat], choice.made, choice.moves[better], cost, games))
    return sorted(mistakes, key=lambda mistake: -mistake.cost.value)


def review(lab: Lab, game: Replay, judge: Strategy, games: int) -> Review:
    rules, seats = game.rules, np.arange(game.rules.players)
    if not 0 < len(game.taken) <= MAX_STEPS:
        raise InputError(f"a game of {len(game.taken):,} moves cannot be reviewed; choose one of 1 to {MAX_STEPS:,}")
    choices, shared = _choices(game, judge), (rules, judge, lab.seed, games)
    chances, suspects, gained, variance = [], [], np.zeros(len(seats)), np.zeros(len(seats))
    with progress.task("Reviewing", len(choices), "moves") as advance:
        jobs = lab.workers.map(_winners, shared, [(number, choice.starts) for number, choice in enumerate(choices, 1)])
        for choice, winner in zip(choices, jobs, strict=True):
            won = side_won(rules, winner[:, None], seats[:, None])  # By outcome, seat and deal.
            change = won[choice.chosen] - np.einsum("o,osd->sd", choice.odds, won)
            gained, variance = gained + change.mean(axis=1), variance + change.var(axis=1) / games
            own = won[:, choice.before["seat"]].mean(axis=1)
            if own.max() > own[choice.chosen]:
                suspects.append((own.max() - own[choice.chosen], int(own.argmax()), choice))
            chances.append([proportion(count, games) for count in won[choice.chosen].sum(axis=1)])
            advance(1)
    many, opening = games * SECOND_LOOK, kind_of(rules).new_games(np.zeros(1, np.int64), game.before["seat"][0])
    wins = wins_of(lab, rules, judge, opening, range(rules.players), many)
    before = wins.totals / many
    cards, doubt = np.array([rate.value for rate in chances[-1]]) - before - gained, before * (1 - before) / many
    accounts = [
        Account(
            colour,
            opening=wins.rate(seat),
            choices=guarded(gained[seat], variance[seat], games, 1),
            cards=guarded(cards[seat], variance[seat] + doubt[seat], games, 1),
        )
        for seat, colour in enumerate(rules.seats)
    ]
    mistakes = _mistakes(lab, rules, judge, suspects, many)
    return Review(game, judge.name, games, wins.unfinished_share(), chances, mistakes, accounts)
