"""Plays matches, in which games follow one another as rounds until a number of rounds or a score is reached."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simsorry.core.luck import key_for
from simsorry.core.players import Player
from simsorry.core.records import NO_WINNER
from simsorry.core.ruleset import Ruleset
from simsorry.games.whole_games import Played, joined, play_games, points

MAX_ROUNDS = 1000


@dataclass(frozen=True)
class Match:
    """When a match ends: after a number of `rounds`, or when a side reaches `to_score`. Exactly one of them is set."""

    rounds: int | None = None
    to_score: int | None = None


def play_matches(
    rules: Ruleset,
    players: Sequence[Player],
    deals: np.ndarray,
    seed: int,
    purpose: str,
    match: Match,
    detail: bool,
) -> Played:
    """Plays one match for each deal, and gives a row for each round. A match that is tied at its end goes on.

    The winner of a round begins the next. The rounds of all matches that are still open are played as one batch.
    `purpose` is a label that decides the luck together with the seed, and `detail` adds each game's extra counters.
    """
    totals = np.zeros((len(deals), rules.side_count), np.int64)
    first, champion = np.zeros(len(deals), np.int8), np.full(len(deals), NO_WINNER, np.int8)
    running, matches = np.arange(len(deals)), []
    rounds: list[Played] = []
    while len(running) and len(rounds) < MAX_ROUNDS:
        number = len(rounds)
        played = play_games(rules, players, deals[running], key_for(seed, purpose, number), detail, first[running])
        winner = played.columns["winner"]
        score = points(rules, winner, played.columns["home"])
        played.columns |= {
            "score": score,
            "round": np.full(len(running), number, np.int16),
            "first": first[running],
        }
        rounds.append(played)
        matches.append(running)
        totals[running] += score[:, : rules.side_count]
        first[running] = np.where(winner >= 0, winner, first[running])
        lead = totals[running].max(axis=1)
        due = lead >= match.to_score if match.to_score else number + 1 >= (match.rounds or 1)
        decided = due & ((totals[running] == lead[:, None]).sum(axis=1) == 1)
        champion[running[decided]] = totals[running[decided]].argmax(axis=1)
        running = running[~decided]
    result = joined(rounds)
    result.columns["match_winner"] = champion[np.concatenate(matches)]
    return result
