"""`moves` and `advise`: what is legal in a position, and what is best by rollouts on common deals."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from simsorry import inputs
from simsorry.analysis.intervals import FIXED, estimate, is_shown, unknown
from simsorry.analysis.lab import Lab
from simsorry.analysis.rollouts import distinct, wins_of
from simsorry.analysis.summaries import Data
from simsorry.analysis.wording import heading
from simsorry.engine import records
from simsorry.engine.describe import describe, game_at, options_at
from simsorry.engine.games import by_side, games_after, side_won, standing, winners
from simsorry.engine.players import Decisions
from simsorry.engine.state import NO_CARD
from simsorry.errors import InputError, notices
from simsorry.rules.positions import position_text, read_position
from simsorry.rules.ruleset import Rules
from simsorry.strategies.base import Strategy

_WORTH_A_WARNING = 20_000_000  # games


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
    kinds = [] if given is None else rules._kinds_in(given, "the hand")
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
    gone = [] if discards is None else rules._kinds_in(discards, "the discards")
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
        wins = wins_of(lab, rules, strategy, now.game, range(rules.players), games)
        seats = [{"colour": colour, "win_rate": wins.rate(seat)} for seat, colour in enumerate(rules.seats)]
        forced = [move | {"win_rate": wins.rate(now.seat)} for move in legal_moves(now)["moves"]] if found else []
        return data | {"moves": forced, "seats": seats, "unfinished_share": wins.unfinished_share()}
    return data | _ranked(lab, found, strategy, games)


def _ranked(lab: Lab, found: Decisions, strategy: Strategy, games: int) -> Data:
    rules, moves, seat = found.rules, _described(found), int(found.games["seat"][0])
    # Moves that play the same card to the same position are one move here.
    firsts, which = distinct([(move["card"], move["position"], move["text"] == "pass") for move in moves])
    if len(firsts) * games > _WORTH_A_WARNING:
        notices.info(f"Playing out {len(firsts):,} moves {games:,} times each; a smaller --games is quicker.")
    starts = games_after(rules, found.games, found.owners[firsts], found.options[firsts])
    wins = wins_of(lab, rules, strategy, starts, [seat] * len(firsts), games)
    # A move that wins at once is certain, where another has at best won every game so far.
    certain = side_won(rules, winners(starts), seat)
    merit = wins.totals + certain
    best = int(merit.argmax())
    gaps = wins.gaps_behind(best, math.comb(len(firsts), 2))
    for move, at in zip(moves, which, strict=True):
        move["win_rate"] = wins.rate(at)
        if wins.unfinished.min() == games:
            move["gap"], move["too_close_to_call"] = unknown(), True
        elif at == best or certain[at]:
            move["gap"], move["too_close_to_call"] = estimate(0, 0, 0), False
        else:
            move["gap"], move["too_close_to_call"] = gaps[at], not is_shown(gaps[at])
    order = sorted(range(len(moves)), key=lambda at: (-merit[which[at]], moves[at]["too_close_to_call"]))
    return {
        "moves": [moves[at] for at in order],
        "_certain": bool(certain[best]),
        "unfinished_share": wins.unfinished_share(),
    }
