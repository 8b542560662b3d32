"""The plain facts about a move by which advice explains itself: what it gains, whom it bumps, and what it risks."""

from dataclasses import dataclass, replace

import numpy as np

from simsorry.core.luck import key_for
from simsorry.core.players import Decisions
from simsorry.games.play_outs import games_from
from simsorry.kinds.board import START, as_board
from simsorry.kinds.registry import kind_of
from simsorry.stats.intervals import Estimate, proportion
from simsorry.strategies.base import Strategy

RISK_GAMES = 2000


@dataclass(frozen=True)
class MoveFacts:
    gained: int  # The mover's side has so many fewer steps to Home. It is negative for a loss.
    set_back: int  # The opponents together have so many more.
    bumped: int  # So many opposing pawns are sent to Start.
    started: int
    reached_home: int
    risk: Estimate  # In this share of games, an opponent sends one of the mover's pawns to Start before its next turn.
    games: int  # The risk rests on so many games.


def _in_start(records: np.ndarray, seat: int) -> np.ndarray:
    return np.asarray((records["pawns"][:, seat] == START).sum(axis=1))


def _risk(found: Decisions, number: int, strategy: Strategy, seed: int, games: int) -> Estimate:
    """Plays one round on from an option many times, and counts the games in which the mover is hit."""
    rules, seat, picked = as_board(found.rules), int(found.games["seat"][0]), slice(number, number + 1)
    start = kind_of(rules).games_after(found.games, found.owners[picked], found.options[picked])
    start["turns"] = 1 if start["seat"][0] == seat else 2  # The mover's turn is the first of the round.
    one_round, is_hit = replace(rules, max_turns=rules.players, time_limit=0), np.zeros(games, np.bool_)
    players = [strategy.player(rules)] * rules.players
    batch = kind_of(one_round).batch(players, games_from(start, range(games)), key_for(seed, "risk"))
    for index, before, options in batch.log():
        is_an_opponents = before["seat"] % rules.side_count != seat % rules.side_count
        is_hit[index[is_an_opponents & (_in_start(options, seat) > _in_start(before, seat))]] = True
    return proportion(is_hit.sum(), games)


def facts_of(found: Decisions, number: int, strategy: Strategy, seed: int) -> MoveFacts:
    """Gives the facts of one option in the one game of `found`. The `strategy` plays the others' replies."""
    rules, kind, seat = found.rules, kind_of(found.rules), int(found.games["seat"][0])
    option = found.options[number : number + 1]
    is_own = np.arange(rules.players) % rules.side_count == seat % rules.side_count
    [homes], [steps] = np.array(kind.standing(option), int) - np.array(kind.standing(found.games))
    return MoveFacts(
        gained=-int(steps[is_own].sum()),
        set_back=int(steps[~is_own].sum()),
        bumped=int(kind.plugin_fields["bumped"](found)[number]),
        started=max(int(_in_start(found.games, seat)[0]) - int(_in_start(option, seat)[0]), 0),
        reached_home=int(homes[is_own].sum()),
        risk=_risk(found, number, strategy, seed, RISK_GAMES),
        games=RISK_GAMES,
    )
