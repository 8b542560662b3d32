"""`moves` and `advise`: what is legal in a position, and what is best by rollouts on common deals."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry import inputs, progress
from simsorry.analysis.intervals import FIXED, guarded, is_shown, proportion
from simsorry.analysis.lab import Lab
from simsorry.analysis.summaries import Data
from simsorry.analysis.wording import heading
from simsorry.engine import records
from simsorry.engine.describe import describe, game_at, options_at
from simsorry.engine.games import by_side, games_after, side_won, standing
from simsorry.engine.luck import key_for
from simsorry.engine.players import Decisions
from simsorry.engine.state import NO_CARD
from simsorry.errors import InputError
from simsorry.rules.positions import position_text, read_position
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import Strategy
from simsorry.strategies.search import play_out

SLICE_GAMES = 40_000


@dataclass
class Situation:
    rules: Rules
    game: np.ndarray
    kinds: list[int]  # The cards or dice that the mover is known to have.

    @property
    def seat(self) -> int:
        return int(self.game["seat"][0])

    def heading(self) -> Data:
        told = {"position": position_text(self.rules, self.game["pawns"][0]), "turn": self.rules.seats[self.seat]}
        return (
            heading(self.rules)
            | told
            | {"cards": [self.rules._kinds[kind] for kind in self.kinds], "_rules": self.rules.to_dict()}
        )


def situation(rules: Rules, text: str, turn: object, card: object, hand: object) -> Situation:
    rules, position = read_position(text, rules)
    if card is not None and hand is not None:
        raise InputError("both a card and a hand are given; keep one")
    given = card if hand is None else hand
    kinds = [] if given is None else [rules._kind(name) for name in inputs.words(given, "the hand")]
    if len(kinds) > (most := len(rules.dice) or rules.hand or 1):
        raise InputError(
            f"{len(kinds)} cards are given, and these rules allow {most}; give fewer, or use rules with a hand"
        )
    seat = 0 if turn is None else rules._seat(turn)
    return Situation(rules, game_at(rules, position, seat, kinds), kinds)


def _described(found: Decisions) -> list[Data]:
    return [describe(found.rules, found.games[0], option) | {"_option": option} for option in found.options]


def legal_moves(now: Situation) -> Data:
    if not now.kinds:
        raise InputError("no card is given; add one, such as --card 7")
    data = now.heading()
    stuck = {"card": None, "text": "pass", "words": "no die can be played", "position": data["position"]}
    return data | {"moves": _described(options_at(now.rules, now.game)) or [stuck]}


def _take_from_pile(now: Situation, discards: object) -> None:
    rules, game = now.rules, now.game
    gone = [] if discards is None else [rules._kind(name) for name in inputs.words(discards, "the discards")]
    if rules.dice:
        if gone:
            raise InputError("--discards has no meaning in Express, which has no cards; drop it")
        game["rolled"] = bool(now.kinds)
        return
    left, held = records.copies(rules), np.bincount(np.array(now.kinds, np.intp), minlength=len(records.copies(rules)))
    for kind, count in Counter(gone + now.kinds).items():
        if count > left[kind]:
            raise InputError(
                f"card {rules._kinds[kind]} is seen {count} times, and the deck has {left[kind]}; list fewer"
            )
        left[kind] -= count
    if rules.hand and left.sum() < rules.players * rules.hand - len(now.kinds):
        raise InputError("the discards leave too few cards for the other hands; list only those since the last shuffle")
    game["pile"] = records.running_totals(rules, left)
    if rules.hand:
        game["stock"] = records.running_totals(rules, records.copies(rules) - held)
    elif not now.kinds:
        game["card"] = NO_CARD


def _wins_together(shared: tuple[Rules, Strategy, np.ndarray, np.ndarray, int], deals: range) -> np.ndarray:
    """For each two starts, on how many deals both win for their seat; the diagonal is each one's wins."""
    rules, strategy, starts, seats, seed = shared
    numbers = np.tile(np.array(deals), (len(starts), 1))
    winner = play_out(rules, [strategy.player(rules)] * rules.players, starts, numbers, key_for(seed, "rollout"))
    won = side_won(rules, winner, seats[:, None]).astype(float)
    return np.asarray(won @ won.T)


def wins_together(
    lab: Lab, rules: Rules, strategy: Strategy, starts: np.ndarray, seats: Any, deals: range
) -> np.ndarray:
    """There is one start for each seat listed, or one for them all."""
    size = max(1, min(SLICE_GAMES // strategy.cost // len(starts), -(-len(deals) // lab.workers.count)))
    slices, total = [deals[at : at + size] for at in range(0, len(deals), size)], np.zeros((len(seats), len(seats)))
    with progress.task("Playing out", len(deals) * len(starts), "games") as advance:
        shared = (rules, strategy, starts, np.array(seats), lab.seed)
        for piece, counts in zip(slices, lab.workers.map(_wins_together, shared, slices), strict=True):
            total += counts
            advance(len(piece) * len(starts))
    return total


def gap_between(together: np.ndarray, a: int, b: int, games: int, family: int) -> dict[str, float]:
    gap, differ = (
        (together[a, a] - together[b, b]) / games,
        (together[a, a] + together[b, b] - 2 * together[a, b]) / games,
    )
    return guarded(gap, (differ - gap * gap) / games, games, 1, FIXED.shared_by(family))


def games_for(precision: object, cap: object) -> int:
    """Enough for any rate, fixed beforehand, so that no interval has to allow for looking twice."""
    needed = math.ceil((FIXED.z(1) / 2 / inputs.share(precision, "precision")) ** 2)
    return min(needed, inputs.MAX_GAMES if cap is None else inputs.game_count(cap))


def advise(lab: Lab, now: Situation, discards: object, strategy: Strategy, games: int) -> Data:
    rules = now.rules
    if (by_side(rules, standing(rules, now.game["pawns"])[1]) == 0).any():
        raise InputError("the game in this position is already won; give an earlier one")
    _take_from_pile(now, discards)
    data = now.heading() | {"games": games, "seed": lab.seed, "strategy": strategy.name}
    found = options_at(rules, now.game.copy()) if now.kinds else None
    if found is None or not len(found.options):
        wins = wins_together(lab, rules, strategy, now.game, range(rules.players), range(games)).diagonal()
        seats = [
            {"colour": colour, "win_rate": proportion(won, games)}
            for colour, won in zip(rules.seats, wins, strict=True)
        ]
        forced = (
            [move | {"win_rate": seats[now.seat]["win_rate"]} for move in legal_moves(now)["moves"]] if found else []
        )
        return data | {"moves": forced, "seats": seats}
    moves = _described(found)
    # Moves that play the same card to the same position are one move here.
    outcomes = [(move["card"], move["position"], move["text"] == "pass") for move in moves]
    firsts = sorted({outcomes.index(outcome) for outcome in outcomes})
    starts = games_after(rules, found.games, found.owners[firsts], found.options[firsts])
    together = wins_together(lab, rules, strategy, starts, [now.seat] * len(firsts), range(games))
    best = int(together.diagonal().argmax())
    for move, outcome in zip(moves, outcomes, strict=True):
        at = firsts.index(outcomes.index(outcome))
        gap = gap_between(together, best, at, games, math.comb(len(firsts), 2))
        move["win_rate"] = proportion(together[at, at], games)
        move["gap"] = dict.fromkeys(gap, 0.0) if at == best else gap
        move["too_close_to_call"] = at != best and not is_shown(gap)
    return data | {"moves": sorted(moves, key=lambda move: (-move["win_rate"]["value"], move["too_close_to_call"]))}
