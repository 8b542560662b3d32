"""`replay --review`: the chances through a game, its worst mistakes, and how much of it was the cards.

A judge plays out the move that was made and its own choice, on the same deals. What separates the
two is put down to choice; the rest of the way from the opening chances to the result is the cards.
"""

from typing import Any

import numpy as np

from simsorry import progress
from simsorry.analysis.intervals import guarded, is_shown, proportion
from simsorry.analysis.lab import Lab
from simsorry.analysis.replaying import Replayed
from simsorry.analysis.rollouts import distinct, wins_of
from simsorry.analysis.summaries import Data
from simsorry.engine.describe import describe, options_at
from simsorry.engine.games import games_after, new_games, side_won
from simsorry.engine.luck import key_for
from simsorry.engine.players import Decisions, best_options
from simsorry.engine.state import PLAYING, UNFINISHED
from simsorry.errors import InputError
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import Strategy
from simsorry.strategies.search import play_out

ROLLOUTS = 1000
SUSPECTS, SECOND_LOOK = 6, 20
MAX_STEPS, MAX_OPTIONS = 3000, 100_000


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
    starts["status"][turns > rules.max_turns] = UNFINISHED
    starts["turns"] = np.minimum(turns, rules.max_turns)


def _steps(game: Replayed, judge: Strategy) -> list[dict[str, Any]]:
    """For each step the distinct outcomes, which of them happened, and the judge's odds of taking each."""
    rules, steps, options = game.rules, [], 0
    for number, option in enumerate(game.taken):
        record = game.before[number : number + 1].copy()
        if rules.dice:
            record["answer"] = -1
        found = options_at(rules, record, judge.player(rules))
        if (options := options + len(found.options)) > MAX_OPTIONS:
            raise InputError(
                f"a game with over {MAX_OPTIONS:,} options cannot be reviewed; try `advise` on one position"
            )
        told = [describe(rules, found.games[0], each) for each in found.options]
        outcomes, made = (
            [(move["card"], move["position"]) for move in told],
            describe(rules, game.before[number], option),
        )
        firsts, which = distinct(outcomes)
        odds = np.bincount(which, _liked(judge, found))
        starts = games_after(rules, found.games, found.owners[firsts], found.options[firsts])
        _keep_the_clock(rules, starts, record)
        chosen = which[outcomes.index((made["card"], made["position"]))]
        steps.append(
            {
                "starts": starts,
                "chosen": chosen,
                "odds": odds / odds.sum(),
                "made": made,
                "told": [told[at] for at in firsts],
            }
        )
    return steps


def _mistakes(
    lab: Lab, game: Replayed, judge: Strategy, suspects: list[tuple[float, int, int, Data]], games: int
) -> list[Data]:
    """The largest of many noisy gaps is flattered by chance, so each is measured again on fresh deals."""
    worst, mistakes = sorted(suspects, key=lambda suspect: -suspect[0])[:SUSPECTS], []
    for _, number, better, step in worst:
        seat = int(game.before["seat"][number])
        wins = wins_of(lab, game.rules, judge, step["starts"][[better, step["chosen"]]], [seat] * 2, games)
        if is_shown(cost := wins.gaps_behind(0, len(worst))[1]) and cost["value"] > 0:
            where = {
                "turn": int(game.before["turns"][number]),
                "colour": game.rules.seats[seat],
                "card": step["made"]["card"],
            }
            mistakes.append(
                where
                | {"played": step["made"]["text"], "better": step["told"][better]["text"], "cost": cost, "games": games}
            )
    return sorted(mistakes, key=lambda mistake: -mistake["cost"]["value"])


def review(lab: Lab, game: Replayed, judge: Strategy, games: int) -> Data:
    rules, seats = game.rules, np.arange(game.rules.players)
    if not 0 < len(game.taken) <= MAX_STEPS:
        raise InputError(f"a game of {len(game.taken):,} moves cannot be reviewed; choose one of 1 to {MAX_STEPS:,}")
    steps, shared = _steps(game, judge), (rules, judge, lab.seed, games)
    chances: list[Data] = []
    suspects, choices, variance = [], np.zeros(len(seats)), np.zeros(len(seats))
    with progress.task("Reviewing", len(steps), "moves") as advance:
        jobs = lab.workers.map(_winners, shared, [(number + 1, step["starts"]) for number, step in enumerate(steps)])
        for number, (step, winner) in enumerate(zip(steps, jobs, strict=True)):
            won = side_won(rules, winner[:, None], seats[:, None])  # By outcome, seat and deal.
            change = won[step["chosen"]] - np.einsum("o,osd->sd", step["odds"], won)
            choices, variance = choices + change.mean(axis=1), variance + change.var(axis=1) / games
            own = won[:, game.before["seat"][number]].mean(axis=1)
            if own.max() > own[step["chosen"]]:
                suspects.append((own.max() - own[step["chosen"]], number, int(own.argmax()), step))
            rates = [proportion(count, games) for count in won[step["chosen"]].sum(axis=1)]
            chances.append({"turn": int(game.before["turns"][number]), "win_rates": rates})
            advance(1)
    many = games * SECOND_LOOK
    opening = new_games(rules, np.zeros(1, np.int64), game.before["seat"][0])
    wins = wins_of(lab, rules, judge, opening, range(rules.players), many)
    before = wins.totals / many
    result, doubt = np.array([rate["value"] for rate in chances[-1]["win_rates"]]), before * (1 - before) / many
    cards = result - before - choices
    split = [
        {
            "colour": rules.seats[seat],
            "opening": wins.rate(seat),
            "choices": guarded(choices[seat], variance[seat], games, 1),
            "cards": guarded(cards[seat], variance[seat] + doubt[seat], games, 1),
        }
        for seat in range(rules.players)
    ]
    mistakes = _mistakes(lab, game, judge, suspects, many)
    told = {"judge": judge.name, "games": games, "unfinished_share": wins.unfinished_share()}
    return told | {"chances": chances, "mistakes": mistakes, "seats": split}
