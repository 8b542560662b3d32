"""`moves` and `advise`: what is legal in a position, and what is best by rollouts on common deals."""

import math
from dataclasses import dataclass

import numpy as np

from simsorry import inputs
from simsorry.errors import InputError, notices
from simsorry.games.kinds import kind_of
from simsorry.games.positions import Described, describe, position_text, read_position
from simsorry.playing.players import Decisions
from simsorry.playing.records import by_side, side_won, winners
from simsorry.rules.ruleset import Rules
from simsorry.stats.intervals import FIXED, UNKNOWN, Estimate
from simsorry.stats.lab import Lab
from simsorry.strategies.base import Strategy
from simsorry.studies.rollouts import distinct, wins_of

_WORTH_A_WARNING = 20_000_000  # games


@dataclass(frozen=True)
class Situation:
    rules: Rules
    game: np.ndarray
    held: list[int]  # The cards or dice that the mover is known to have.

    @property
    def seat(self) -> int:
        return int(self.game["seat"][0])

    @property
    def position(self) -> str:
        return position_text(self.rules, self.game["pawns"][0])

    @property
    def cards(self) -> list[str]:
        return [self.rules._kinds[kind] for kind in self.held]


@dataclass(frozen=True)
class LegalMoves:
    situation: Situation
    moves: list[Described]
    options: np.ndarray  # The engine's own, for drawing. Empty if no die can be played.


@dataclass(frozen=True)
class JudgedMove:
    move: Described
    win_rate: Estimate
    gap: Estimate | None = None  # Behind the best. None where there is no choice.
    too_close_to_call: bool = False


@dataclass(frozen=True)
class Advice:
    situation: Situation
    games: int
    seed: int
    strategy: str
    unfinished_share: Estimate
    moves: list[JudgedMove]  # Best first.
    seats: dict[str, Estimate] | None = None  # Each colour's chance, where there is nothing to choose.
    wins_at_once: bool = False


def situation(rules: Rules, text: str, turn: object, card: object, hand: object) -> Situation:
    rules, position = read_position(text, rules)
    if card is not None and hand is not None:
        raise InputError("both a card and a hand are given; keep one")
    given, kind = card if hand is None else hand, kind_of(rules)
    held = [] if given is None else rules._kinds_in(given, "the hand")
    if len(held) > kind.most_held:
        raise InputError(
            f"{len(held)} cards are given, and these rules allow {kind.most_held}; give fewer, or use rules with a hand"
        )
    return Situation(rules, kind.game_at(position, 0 if turn is None else rules._seat(turn), held), held)


def _described(found: Decisions) -> list[Described]:
    return [describe(found.rules, found.games[0], option) for option in found.options]


def legal_moves(now: Situation) -> LegalMoves:
    if not now.held:
        raise InputError("no card is given; add one, such as --card 7")
    found = kind_of(now.rules).options(now.game)
    stuck = Described(None, "pass", "no die can be played", now.position)
    return LegalMoves(now, _described(found) or [stuck], found.options)


def games_for(precision: object, cap: object) -> int:
    """Enough for any rate, fixed beforehand, so that no interval has to allow for looking twice."""
    needed = math.ceil((FIXED.z(1) / 2 / inputs.share(precision, "precision")) ** 2)
    return min(needed, inputs.MAX_GAMES if cap is None else inputs.game_count(cap))


def advise(lab: Lab, now: Situation, discards: object, strategy: Strategy, games: int) -> Advice:
    rules, kind = now.rules, kind_of(now.rules)
    if (by_side(rules, kind.standing(now.game["pawns"])[1]) == 0).any():
        raise InputError("the game in this position is already won; give an earlier one")
    game = kind.ready_to_play(now.game, now.held, [] if discards is None else rules._kinds_in(discards, "the discards"))
    if now.held and len((found := kind.options(game)).options):
        return _ranked(lab, now, found, strategy, games)
    wins = wins_of(lab, rules, strategy, game, range(rules.players), games)
    forced = [JudgedMove(move, wins.rate(now.seat)) for move in legal_moves(now).moves] if now.held else []
    seats = {colour: wins.rate(seat) for seat, colour in enumerate(rules.seats)}
    return Advice(now, games, lab.seed, strategy.name, wins.unfinished_share(), forced, seats)


def _ranked(lab: Lab, now: Situation, found: Decisions, strategy: Strategy, games: int) -> Advice:
    rules, moves = now.rules, _described(found)
    # Moves that play the same card to the same position are one move here.
    firsts, which = distinct([(move.card, move.position, move.text == "pass") for move in moves])
    if len(firsts) * games > _WORTH_A_WARNING:
        notices.info(f"Playing out {len(firsts):,} moves {games:,} times each; a smaller --games is quicker.")
    starts = kind_of(rules).games_after(found.games, found.owners[firsts], found.options[firsts])
    wins = wins_of(lab, rules, strategy, starts, [now.seat] * len(firsts), games)
    # A move that wins at once is certain, where another has at best won every game so far.
    certain = side_won(rules, winners(starts), now.seat)
    merit = wins.totals + certain
    best, none_finished = int(merit.argmax()), wins.unfinished.min() == games
    gaps, judged = wins.gaps_behind(best, math.comb(len(firsts), 2)), []
    for move, at in zip(moves, which, strict=True):
        is_best = not none_finished and bool(at == best or certain[at])
        gap = UNKNOWN if none_finished else Estimate(0.0, 0.0, 0.0) if is_best else gaps[at]
        judged.append(JudgedMove(move, wins.rate(at), gap, not (is_best or gap.excludes_zero)))
    order = sorted(range(len(moves)), key=lambda at: (-merit[which[at]], judged[at].too_close_to_call))
    ranked = [judged[at] for at in order]
    return Advice(now, games, lab.seed, strategy.name, wins.unfinished_share(), ranked, None, bool(certain[best]))
