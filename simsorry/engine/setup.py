"""Writes rules and weights into a tile. They are data, so no change of them compiles anything."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from simsorry.engine.layout import as_array
from simsorry.engine.records import copies, running_totals
from simsorry.engine.state import MAY_GO_AGAIN, MUST_GO_AGAIN, SAFETY_PLACES, TURN_ENDS, Tile, Weights
from simsorry.rules.cards import ACTIONS, MAX_COUNT, MOVING_ACTIONS
from simsorry.rules.ruleset import Rules
from simsorry.rules.settings import SETTINGS, setting_code

_AGAIN = {"no": TURN_ENDS, "must": MUST_GO_AGAIN, "may": MAY_GO_AGAIN}


@dataclass
class PawnWorth:
    """The fields of `state.Worth`, in fixed point."""

    step: int = 0
    bumped: int = 0
    square: Sequence[int] = ()
    next_in_start: Sequence[int] = ()
    next_at_home: Sequence[int] = ()


@dataclass(eq=False)
class FixedWeights:
    """The fields of `state.Weights`, in fixed point."""

    own: PawnWorth
    other: PawnWorth
    card: Sequence[int] = field(default_factory=list)
    leader_bumped: int = 0
    danger: int = 0
    danger_step: int = 0


def greedy_weights(rules: Rules) -> FixedWeights:
    return FixedWeights(PawnWorth(step=rules._sides - 1), PawnWorth(step=-1))


def safety_place(seat: int, step: int) -> int:
    return SAFETY_PLACES + 32 * seat + step


def most_options(rules: Rules) -> int:
    """No tile has more: two options a pawn for each action, the pairs of splits and swaps, and passes."""
    own = rules.pawns * (2 if rules.teams else 1)
    others, routes = rules.players * rules.pawns - own, 1 + rules.may_pass_turn_off
    counts = [
        sum(bool(getattr(card, action)) for action in MOVING_ACTIONS) * 2 * (own + others)
        + card.split * own * (own - 1) * (card.forward - 1) * routes**2
        + card.swap * own * others
        + 1
        for card in rules._deck
    ]
    return 2 + (sum(counts) if rules.hand else max(counts))


def most_legs(rules: Rules) -> int:
    return 2 * rules.pawns * 2 * max(1, *(card.forward for card in rules._deck))


def _write_seat(seat: Any, rules: Rules, number: int) -> None:
    board, colour = rules.board, rules._colours[number]
    for progress, length in board.rides(colour, rules.slide_riders).items():
        seat.slides[progress] = length
    around = [(number + step) % rules.players for step in range(rules.players)]
    team = [other for other in around if other % rules._sides == number % rules._sides]
    seat.team[: len(team)] = team
    seat.opponents[: rules.players - len(team)] = [other for other in around if other not in team]
    seat.side, seat.next, seat.first_pawn = number % rules._sides, around[1], number * rules.pawns
    seat.turn_off, seat.safety_shift = board.square(colour, 0), safety_place(number, 0) - board.track


def _write_threats(threats: Any, rules: Rules) -> None:
    deck = rules._deck
    threats.behind = max(card.back for card in deck)
    threats.size = threats.behind + max(card.forward for card in deck) + 1
    by_gap = np.zeros(threats.size, np.int64)
    for card in deck:
        for gap in {card.forward, -card.back} - {0}:
            by_gap[threats.behind + gap] += card.copies
        if card.split:  # A part needs a second pawn to take the rest, so it counts half.
            by_gap[threats.behind + 1 : threats.behind + card.forward] += card.copies // 2

    def share(cards: Any) -> Any:
        return np.minimum(cards * 256 // sum(card.copies for card in deck), 255)

    as_array(threats.by_gap)[: threats.size] = share(by_gap)
    threats.entering = share(sum(card.copies for card in deck if card.start and rules.start_move == "enter"))
    threats.sorry = share(sum(card.copies for card in deck if card.sorry))


def _write_rules(tile: Any, rules: Rules) -> None:
    numbers, board = tile.rules, rules.board
    for name in SETTINGS:
        setattr(numbers, name, setting_code(name, getattr(rules, name)))
    numbers.track, numbers.home, numbers.entry = board.track, board.home, board.entry_progress
    numbers.laps, numbers.kinds = MAX_COUNT // board.track, len(rules._deck)
    numbers.team_size = rules.players // rules._sides
    numbers.opponents, numbers.all_pawns = rules.players - numbers.team_size, rules.players * rules.pawns
    numbers.fussy = not (rules.jump_own and rules.slide_bumps_own)
    for target, card in zip(tile.cards, rules._deck, strict=False):
        for action in ACTIONS:
            setattr(target, action, _AGAIN[card.again] if action == "again" else getattr(card, action))
    for number in range(rules.players):
        _write_seat(tile.seats[number], rules, number)
    tile.owner[: numbers.all_pawns] = [pawn // rules.pawns for pawn in range(numbers.all_pawns)]
    tile.lane_number[:] = range(len(tile.lane_number))
    as_array(tile.stock)[:] = running_totals(rules, copies(rules))[:, None]
    _write_threats(tile.threats, rules)
    highest = max(card.forward for card in rules._deck) if rules.overshoot == "blocked" else 1
    tile.watch.final_stretch = max(1, board.home + 1 - highest)


def _write_curve(curve: Any, values: Sequence[int]) -> None:
    array = np.trim_zeros(np.array(values, np.int64), "b")
    curve.size = len(array)
    as_array(curve.low)[: len(array)], as_array(curve.high)[: len(array)] = array & 255, (array >> 8) & 255


def _write_weights(target: Any, weights: FixedWeights) -> None:
    extras = [weights.leader_bumped, weights.danger, weights.danger_step]
    target.leader_bumped, target.danger, target.danger_step = extras
    target.card[: len(weights.card)] = weights.card
    for scale, worth in ((target.own, weights.own), (target.other, weights.other)):
        scale.step, scale.bumped = worth.step, worth.bumped
        extras.append(worth.bumped)
        for name in ("square", "next_in_start", "next_at_home"):
            _write_curve(getattr(scale, name), getattr(worth, name))
            extras += getattr(worth, name)
    target.plain = not any(extras)


@lru_cache(64)
def _image(struct: Any, write: Any, source: Any) -> bytes:
    """A search makes thousands of small batches, and copying is fifty times quicker than writing."""
    blank = struct.create()
    write(blank, source)
    return bytes(blank)


def write_rules(tile: Any, rules: Rules) -> None:
    ctypes.memmove(ctypes.addressof(tile), _image(Tile, _write_rules, rules), Tile.nbytes())


def write_weights(target: Any, weights: FixedWeights) -> None:
    ctypes.memmove(ctypes.addressof(target), _image(Weights, _write_weights, weights), Weights.nbytes())
