"""The work of `replay --review`: follows the chances through a game, and finds each player's mistakes and luck.

A strategy, the judge, plays on from each position to find the chances there. The gap between a move that was made and
the judge's own choice is put down to the mover's choice. The rest of what that go did to the chances is put down to the
mover's card.

A *start* is a game's record from which play goes on. A *mixture* is a weighted sum of the results of several starts on
one deal, such as one move's result less another's. A *departure* is a move that the judge might not have made.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from simsorry.context import progress
from simsorry.core.game_kind import Ability, Record
from simsorry.core.luck import Key, key_for
from simsorry.core.players import Decisions, best_options
from simsorry.core.records import PLAYING, UNFINISHED, side_won, taken
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.games.play_outs import games_from, play_out
from simsorry.games.positions import Described, describe
from simsorry.kinds.board import BoardBatch, as_board, is_under_way, show_hand
from simsorry.kinds.registry import kind_of
from simsorry.stats.intervals import FIXED, Estimate, estimate, guarded, proportion
from simsorry.strategies.base import Strategy
from simsorry.strategies.solver import Perfect
from simsorry.studies.chances import Method, knows_its_chances, values_of
from simsorry.studies.measuring import pilot_of
from simsorry.studies.replaying import Replay
from simsorry.studies.roll_endings import endings_after, has_two_dice, outcome_of
from simsorry.studies.rollouts import SLICE_GAMES, distinct

SUSPECTS = 6  # Each search for mistakes gives up to this many, and up to this many are shown.
SECOND_LOOK = 20  # A suspected mistake is measured again with at least this many times the games of the screening.
MAX_MOVES, MAX_OPTIONS = 3000, 100_000
SCREENING_GAMES = 400  # Every option is played out this many times, to find the suspected mistakes.
HORIZON = 8  # A network plays this many cards, and its value of the position then stands for the rest of the game.
_WANTED_MARGIN = 0.025  # A review tries to know the total cost of each player's mistakes this closely.
# This is a review's budget, in cards of two-player classic. A budget in seconds would make its result depend on the
# machine.
_MOST_CARDS = 1_400_000_000
_SHARE_FOR_CHANCES = 0.3  # This share of the budget goes to the chances after each move, and the rest to departures.
_MOST_GAMES, _FEWEST_GAMES = 200_000, 200
_PAIRED_VARIANCE = 0.4  # The difference between two games on one deal has at most about this variance.


@dataclass(frozen=True)
class Mistake:
    move: int  # This is the index of the move in the game.
    turn: int
    colour: str
    played: Described
    better: Described
    cost: Estimate
    games: int


@dataclass(frozen=True)
class Account:
    """One seat's result in a reviewed game, split into its opening chance, players' choices and the cards drawn.

    `opening`, `choices` and `cards` add up to 1 if the seat won, and otherwise to 0.
    """

    colour: str
    opening: Estimate  # This is its chance before the first move.
    choices: Estimate  # This is what all players' choices added to its chance.
    cards: Estimate  # This is what all players' cards added to its chance.
    mistakes: Estimate  # This is what its own choices cost it.
    luck: Estimate  # This is what its own cards gained it.


@dataclass(frozen=True)
class Review:
    replay: Replay
    judge: str
    method: Method
    games: int  # This many games were played from the position after each move.
    choice_games: int  # Where the mover and the judge differ, each of their options was played out this many times.
    unfinished_share: Estimate
    chances: list[list[Estimate]]  # This has a list for each move, with each seat's chance after it.
    mistakes: list[Mistake]
    accounts: list[Account]


@dataclass(frozen=True)
class _Choice:
    """One move of the reviewed game, with the distinct positions that the mover could reach and the one it chose."""

    move: int
    before: Record
    starts: np.ndarray  # This holds the game's record after each outcome.
    moves: list[Described]
    odds: np.ndarray  # This holds the chance that the judge takes each outcome.
    chosen: int  # This is the index of the outcome that the mover took.
    made: Described


class _Suspect(NamedTuple):
    """A move that may be a mistake, since another of its outcomes seems to raise the chance of winning by `gap`.

    `move` is the index of the move in the game, and `better` is the index of that outcome.
    """

    gap: float
    move: int
    better: int


class _Sums(NamedTuple):
    """The sums, over some deals, of the quantities that a review measures and of their squares.

    Each quantity is a weighted sum of the results of play from some positions, such as one move's result less
    another's. The arrays have a row for each quantity and a column for each seat.
    """

    totals: np.ndarray
    squares: np.ndarray
    unfinished: int


class _Job(NamedTuple):
    stream: int  # Each stream has its own luck, so that the errors of different measurements are independent.
    starts: np.ndarray
    mixtures: np.ndarray  # This has a row for each mixture, with a weight for each start.
    deals: range


def _method(rules: Ruleset, judge: Strategy) -> Method:
    """Says how a review finds chances of winning: from the solver's values, a network's values, or whole games.

    `judge` is the strategy that does the review. A network's values are not used with hands, which they leave out, nor
    with tokens, where they lean towards the mover, nor with effects, a time limit or two dice, of which it sees
    nothing. Those errors would add up over a game.
    """
    if not knows_its_chances(judge):
        return "games"
    if (rules := as_board(rules)).hand or rules.tokens or rules.has_aftermath or rules.two_dice:
        return "games"
    return "exact" if isinstance(judge, Perfect) else "network"


def _worths(
    rules: Ruleset, judge: Strategy, starts: np.ndarray, deals: range, key: Key
) -> tuple[np.ndarray, np.ndarray]:
    """Plays on from each position in `starts` on each deal, with the strategy `judge` in every seat.

    It gives an array of every seat's result, and an array that marks the unfinished games. A result is 1 or 0 if whole
    games are played, and otherwise the judge's own estimate of the seat's chance.
    """
    player, shape = judge.player(rules), (len(starts), len(deals))
    if _method(rules, judge) == "games":
        winner = play_out(rules, player, starts, deals, key)
        return side_won(rules, winner[..., None], np.arange(rules.players)).astype(np.float32), winner < 0
    games = games_from(starts, deals)
    if not isinstance(judge, Perfect):
        BoardBatch(as_board(rules), [player] * rules.players, games, key).play(pause_at=HORIZON)
    return values_of(rules, judge, games).reshape(*shape, -1), (games["status"] == UNFINISHED).reshape(shape)


def _summed(shared: tuple[Ruleset, Strategy, int], job: _Job) -> _Sums:
    rules, judge, seed = shared
    worths, unfinished = _worths(rules, judge, job.starts, job.deals, key_for(seed, "review", job.stream))
    mixed = np.einsum("ms,sdp->mdp", job.mixtures, worths)
    return _Sums(mixed.sum(axis=1), (mixed * mixed).sum(axis=1), int(unfinished.sum(axis=1).max()))


@dataclass(frozen=True)
class _Measured:
    """The means, over many deals, of some quantities that a review measures, with the variances of those means.

    Each quantity is a weighted sum of the results of play from some positions, such as one move's result less
    another's. The arrays have a row for each quantity and a column for each seat.
    """

    means: np.ndarray
    variances: np.ndarray  # These are the variances of the means, and not of single games.
    unfinished: int


@dataclass
class _Bench:
    """Plays the games that one review needs, with independent random draws for each of its measurements."""

    lab: Lab
    rules: Ruleset
    judge: Strategy
    streams: Iterator[int] = field(default_factory=itertools.count)

    def measure(self, label: str, asked: Sequence[tuple[np.ndarray, np.ndarray]], games: int) -> list[_Measured]:
        """Plays `games` games from each of some positions, and gives the means of weighted sums of their results.

        Each item of `asked` is an array of positions with a matrix, which has a row of weights for each sum. `label` is
        the text of the progress bar.
        """
        pieces = []
        for (starts, mixtures), stream in zip(asked, self.streams, strict=False):
            size = max(SLICE_GAMES // len(starts), 1)
            pieces.append(
                [_Job(stream, starts, mixtures, range(at, min(at + size, games))) for at in range(0, games, size)]
            )
        shared, found = (self.rules, self.judge, self.lab.seed), []
        with (
            progress(label, len(asked), "moves") as advance,
            closing(self.lab.workers.map(_summed, shared, chain(*pieces))) as sums,
        ):
            for own in pieces:
                totals, squares, unfinished = (np.sum(each, 0) for each in zip(*islice(sums, len(own)), strict=True))
                variances = np.maximum(squares / games - (totals / games) ** 2, 0) / games
                found.append(_Measured(totals / games, variances, int(unfinished)))
                advance(1)
        return found

    def interval(self, value: float, variance: float, games: int, family: int = 1, terms: int = 1) -> Estimate:
        """Gives a measured value with its interval, which is widened so that `family` intervals all hold together.

        If the solver does the review, the interval is instead its error bound for a sum of `terms` chances.
        """
        if isinstance(self.judge, Perfect) and knows_its_chances(self.judge):
            return estimate(value, value - terms * self.judge.gap / 2, value + terms * self.judge.gap / 2)
        return guarded(value, variance, games, 1, FIXED.shared_by(family))


def _liked(judge: Strategy, found: Decisions) -> np.ndarray:
    """Says for each legal move in `found` whether `judge`, the strategy that does the review, would take it."""
    player = judge.player(found.rules)
    if player.ask:
        return best_options(found, player)
    return found.highest(
        judge.scores(found) if player.weights or player.is_own_expert else np.zeros(len(found.options))
    )


def _keep_the_clock(rules: Ruleset, starts: np.ndarray, before: np.ndarray) -> None:
    """Sets the turn count of each position in `starts` to carry on from `before`, the game's record before the move.

    Play from such a position then has only the turns that were left. One that is past max_turns and not won is marked
    as unfinished.
    """
    turns = before["turns"] + ((starts["seat"] != before["seat"]) & (starts["status"] == PLAYING))
    starts["status"][(turns > rules.max_turns) & ~kind_of(rules).is_won(starts)] = UNFINISHED
    starts["turns"] = np.minimum(turns, rules.max_turns)


def _choices(game: Replay, judge: Strategy) -> list[_Choice]:
    rules, kind = game.rules, kind_of(game.rules)
    choices, options = [], 0
    for number, option in enumerate(game.taken):
        record = game.before[number : number + 1]
        found = kind.options(record, judge.player(rules))
        if (options := options + len(found.options)) > MAX_OPTIONS:
            raise InputError(
                f"a game with over {MAX_OPTIONS:,} options cannot be reviewed; try `advise` on one position"
            )
        moves = [describe(rules, found.games[0], each) for each in found.options]
        made = describe(rules, record[0], option)
        outcomes = [(move.card, move.position) for move in moves]
        firsts, which = distinct(outcomes)
        odds = np.bincount(which, _liked(judge, found))
        starts = kind.games_after(found.games, found.owners[firsts], found.options[firsts])
        _keep_the_clock(rules, starts, record)
        chosen = which[outcomes.index((made.card, made.position))]
        kept = [moves[at] for at in firsts]
        choices.append(_Choice(number, record[0], starts, kept, odds / odds.sum(), chosen, made))
    return choices


def _positions_after(game: Replay, choices: list[_Choice]) -> list[np.ndarray]:
    """Gives the game's record after each move that was made, in which every hand that has been seen so far stays known.

    If those hands were dealt anew, each go would count the same kept cards as luck again.
    """
    positions = [taken(choice.starts, np.array([choice.chosen])) for choice in choices]
    if not (rules := game.rules).hand:
        for at, position in enumerate(positions):
            kind_of(rules).reveal(position, game.taken[at : at + 1])
        return positions
    kept: dict[int, np.ndarray] = {}
    for position, choice in zip(positions, choices, strict=True):
        mover = int(choice.before["seat"])
        for seat in kept.keys() - {mover}:
            show_hand(as_board(rules), position, seat, kept[seat])
        kept[mover] = position["hands"][0, mover]
    return positions


def _screened(bench: _Bench, choices: list[_Choice], games: int) -> list[_Suspect]:
    """Looks for mistakes by playing `games` games from every outcome of each move that had more than one.

    For each such move it gives the best outcome, and how far the mover's own choice was behind it in chance of winning.
    """
    open_ones, suspects = [move for move, choice in enumerate(choices) if len(choice.starts) > 1], []
    asked = [(choices[move].starts, np.eye(len(choices[move].starts))) for move in open_ones]
    for move, found in zip(open_ones, bench.measure("Looking for mistakes", asked, games), strict=True):
        own = found.means[:, choices[move].before["seat"]]
        suspects.append(_Suspect(own.max() - own[choices[move].chosen], move, int(own.argmax())))
    return suspects


def _weighed(choices: list[_Choice], changes: dict[int, _Measured]) -> list[_Suspect]:
    """Lists as possible mistakes the moves that differ from the one that the reviewing strategy would most likely make.

    Their costs come from `changes`, which has by move index what each added to the chances of winning. Those are
    measured far more closely than in `_screened`.
    """
    return [
        _Suspect(-found.means[0, choices[move].before["seat"]], move, int(choices[move].odds.argmax()))
        for move, found in changes.items()
        if choices[move].odds.argmax() != choices[move].chosen
    ]


def _worst(choices: list[_Choice], *searches: list[_Suspect]) -> list[tuple[int, _Choice]]:
    """Picks the costliest few from each list of possible mistakes, and gives each as (better outcome's index, choice).

    If two lists have the same move, the later one says which outcome is better.
    """
    better = {each.move: each.better for found in searches for each in sorted(found)[-SUSPECTS:] if each.gap > 0}
    return [(outcome, choices[move]) for move, outcome in better.items()]


def _comes_to_the_same(rules: Ruleset, choices: list[_Choice], better: int, choice: _Choice) -> bool:
    """Says whether the outcome that seems better only plays the same counts of two dice in another order."""
    if not has_two_dice(rules):
        return False
    reached = (each.starts[each.chosen] for each in choices[choice.move :])
    end = next((game for game in reached if not is_under_way(game["roll"])), None)
    [endings] = endings_after(rules, choice.starts[better : better + 1], MAX_OPTIONS)
    return end is not None and outcome_of(rules, end) in endings


def _mistakes(bench: _Bench, suspects: list[tuple[int, _Choice]], games: int) -> list[Mistake]:
    """Measures possible mistakes again on fresh deals, and gives those that are confirmed, the costliest first.

    Each of the `suspects` is the index of an outcome that seemed better, with the choice that offered it. The second
    measurement is needed because chance exaggerates the largest of many noisy gaps.
    """
    asked = [(each.starts[[better, each.chosen]], np.array([[1.0, -1.0]])) for better, each in suspects]
    mistakes = []
    for (better, choice), found in zip(suspects, bench.measure("Checking mistakes", asked, games), strict=True):
        seat, turn = int(choice.before["seat"]), int(choice.before["turns"])
        cost = bench.interval(found.means[0, seat], found.variances[0, seat], games, len(suspects), 2).clipped()
        if cost.low > 0:
            colour = bench.rules.seats[seat]
            mistakes.append(Mistake(choice.move, turn, colour, choice.made, choice.moves[better], cost, games))
    return sorted(mistakes, key=lambda mistake: -mistake.cost.value)[:SUSPECTS]


def _departure(choice: _Choice) -> tuple[np.ndarray, np.ndarray]:
    """Gives positions and a row of weights that compare the move that was made with the reviewing strategy's choice.

    The weighted sum of the results from those positions is what the move gained over that choice.
    """
    weights = (np.arange(len(choice.odds)) == choice.chosen) - choice.odds
    return choice.starts[weights != 0], weights[None, weights != 0]


def _affordable(bench: _Bench, game: Replay, departures: dict[int, _Choice]) -> tuple[int, int]:
    """Gives two numbers of games that keep a review within its budget of work.

    The first is played from the position after each move. The second is played from each compared outcome of the
    `departures`, which are the moves that the reviewing strategy might not have made.
    """
    rules, judge, moves = bench.rules, bench.judge, len(game.taken)
    effort = (
        judge.cost
        * (3 if rules.hand else 1)
        * (2 if rules.teams else 1)
        * (1 if kind_of(rules).has(Ability.BOARD) else 3)
    )
    is_short = _method(rules, judge) != "games"
    length = (
        HORIZON * 6
        if is_short
        else max(pilot_of(bench.lab, rules, judge if judge.cost == 1 else kind_of(rules).judge).cards * 0.6, 10)
    )
    budget = _MOST_CARDS / effort / length
    most = max(Counter(int(choice.before["seat"]) for choice in departures.values()).values(), default=0)
    needed = most * _PAIRED_VARIANCE / (10 if is_short else 1) * (FIXED.z(1) / _WANTED_MARGIN) ** 2
    outcomes = sum(len(_departure(choice)[0]) for choice in departures.values())
    for_choices = min(needed, budget * (1 - _SHARE_FOR_CHANCES) / max(outcomes, 1))
    for_chances = budget * _SHARE_FOR_CHANCES / moves

    def rounded(games: float) -> int:
        return int(min(max(round(games, -2), _FEWEST_GAMES), _MOST_GAMES))

    return rounded(for_chances), rounded(for_choices)


def _accounts(
    bench: _Bench, movers: np.ndarray, values: list[_Measured], changes: dict[int, _Measured], games: tuple[int, int]
) -> list[Account]:
    """Splits each seat's result into its opening chance, what choices added, and what cards added.

    `movers` has the seat of each move, and `values` has the chances at the opening and after each move. `changes` has,
    by move index, what a move gained over the reviewing strategy's choice. `games` has the numbers of games behind
    `values` and `changes`.
    """
    means, doubts = (np.array([getattr(each, name)[0] for each in values]) for name in ("means", "variances"))
    gains, gain_doubts = np.zeros((2, len(movers), bench.rules.players))
    for move, found in changes.items():
        gains[move], gain_doubts[move] = found.means[0], found.variances[0]

    def chosen(seat: int, moves: np.ndarray, sign: int = 1) -> Estimate:
        """Gives what the players' choices added to the seat's chance of winning, at the moves where `moves` is true.

        With a `sign` of -1 it gives what they cost instead.
        """
        if not moves[list(changes)].any():
            return Estimate(0.0, 0.0, 0.0)
        return bench.interval(
            sign * gains[moves, seat].sum(), gain_doubts[moves, seat].sum(), games[1], terms=2 * len(changes)
        )

    def drawn(seat: int, moves: np.ndarray) -> Estimate:
        """Gives what the cards drawn added to the seat's chance of winning, at the moves where `moves` is true.

        A position between two such moves counts for one and against the other, and so its error drops out.
        """
        signs = -np.diff(moves.astype(int), prepend=0, append=0)
        value = signs @ means[:, seat] - gains[moves, seat].sum()
        variance = signs**2 @ doubts[:, seat] + gain_doubts[moves, seat].sum()
        return bench.interval(value, variance, min(games), terms=np.abs(signs).sum() + 2 * len(changes))

    every = np.ones(len(movers), bool)
    return [
        Account(
            colour,
            opening=bench.interval(means[0, seat], doubts[0, seat], games[0]).clipped(0, 1),
            choices=chosen(seat, every),
            cards=drawn(seat, every),
            mistakes=chosen(seat, movers == seat, -1),
            luck=drawn(seat, movers == seat),
        )
        for seat, colour in enumerate(bench.rules.seats)
    ]


def review(lab: Lab, game: Replay, judge: Strategy, games: int | None) -> Review:
    """Follows the chances of winning through a game, and finds each player's mistakes and luck.

    The strategy `judge` plays `games` games from each position, or with None as many as the review's budget allows.
    """
    if not 0 < len(game.taken) <= MAX_MOVES:
        raise InputError(f"a game of {len(game.taken):,} moves cannot be reviewed; choose one of 1 to {MAX_MOVES:,}")
    bench, choices = _Bench(lab, game.rules, judge), _choices(game, judge)
    method = _method(game.rules, judge)
    departures = {move: choice for move, choice in enumerate(choices) if choice.odds[choice.chosen] < 1}
    if method == "exact":
        each = for_choices = 1
    else:
        each, for_choices = (games, games) if games else _affordable(bench, game, departures)
    positions = [game.start, *_positions_after(game, choices)]
    values = bench.measure("Following the chances", [(start, np.ones((1, 1))) for start in positions], each)
    weighed = bench.measure("Weighing the choices", list(map(_departure, departures.values())), for_choices)
    changes = dict(zip(departures, weighed, strict=True))
    screening = min(games or SCREENING_GAMES, each)
    second_look = 1 if method == "exact" else max(screening * SECOND_LOOK, for_choices // 2)
    searches = [_screened(bench, choices, screening)]
    if method != "exact":
        searches.append(_weighed(choices, changes))
    suspects = [each for each in _worst(choices, *searches) if not _comes_to_the_same(game.rules, choices, *each)]
    chances = [
        [
            proportion(round(mean * each), each)
            if method == "games"
            else bench.interval(mean, doubt, each).clipped(0, 1)
            for mean, doubt in zip(found.means[0], found.variances[0], strict=True)
        ]
        for found in values[1:]
    ]
    return Review(
        game,
        judge.name,
        method,
        *((0, 0) if method == "exact" else (each, for_choices)),
        proportion(values[0].unfinished, each) if method == "games" else Estimate(0.0, 0.0, 0.0),
        chances,
        _mistakes(bench, suspects, second_look),
        _accounts(bench, game.before["seat"], values, changes, (each, for_choices)),
    )
