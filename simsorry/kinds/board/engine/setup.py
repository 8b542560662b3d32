"""Writes rules and weights into a tile. They are data, so no change of them compiles anything."""

import ctypes
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from simsorry.core.players import Player
from simsorry.core.settings import setting_code
from simsorry.core.weights import FixedWeights
from simsorry.kinds.board.engine.sorting import HAND_PATTERNS
from simsorry.kinds.board.rules.actions import CODES, actions_of
from simsorry.kinds.board.rules.records import (
    MAY_GO_AGAIN,
    MUST_GO_AGAIN,
    TURN_ENDS,
    ZONES,
    deck_copies,
    offset_of,
    option_type,
    position_type,
    running_totals,
    safety_square,
)
from simsorry.kinds.board.rules.tile import BUILDS, USUAL, Tile, Weights
from simsorry.kinds.board.settings.cards import ACTIONS
from simsorry.kinds.board.settings.effects import CONDITIONS, DEEDS, MAX_COUNT, MAX_EFFECTS, PAWNS, WHO
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.settings.inventions import FIRST_SQUARE
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.lanes import EVERY
from simsorry.simd.layout import as_array

DRAWS_FOR_EACH_TURN = 100  # With effects, a game may draw this many cards for each of `max_turns`.
_AGAIN = {"no": TURN_ENDS, "must": MUST_GO_AGAIN, "may": MAY_GO_AGAIN}


def _write_seat(seat: Any, rules: BoardRules, number: int) -> None:
    board, colour = rules.board, rules.colours[number]
    for progress, length in board.rides(colour, rules.slide_riders).items():
        seat.slides[progress] = length
    fire = sorted(board.progress(colour, square) for square in board.squares_at(board.fire))
    for progress in range(1, board.track):
        seat.jumps[progress] = next((ahead - progress for ahead in fire if ahead > progress), 0)
    for progress, index in board.special_squares_for(colour).items():
        seat.special_squares[progress] = FIRST_SQUARE + index
    around = [(number + ahead) % rules.players for ahead in range(rules.players)]
    team = [other for other in around if other % rules.side_count == number % rules.side_count]
    seat.team[: len(team)] = team
    seat.opponents[: rules.players - len(team)] = [other for other in around if other not in team]
    seat.side, seat.next, seat.first_pawn = number % rules.side_count, around[1], number * rules.pawns
    seat.bit = 1 << number
    seat.turn_off, seat.safety_shift = board.square(colour, 0), safety_square(number % ZONES, 0) - board.track


def _highest_count(rules: BoardRules) -> int:
    return max(max(card.forward, card.or_forward) for card in rules.deck)


def _write_threats_of_two_dice(threats: Any, rules: BoardRules) -> None:
    """A pawn is threatened by either die, and by their sum. The undersides and the bonuses are left out."""
    faces, starts = sum(card.copies for card in rules.deck), {card.forward for card in rules.deck if card.start}
    threats.size, entering = 2 * _highest_count(rules) + 1, 0
    by_gap = np.zeros(threats.size, np.int64)
    for one, two in product(rules.deck, repeat=2):
        gaps = {one.forward, two.forward, one.forward + two.forward}
        by_gap[list(gaps)] += one.copies * two.copies
        entering += one.copies * two.copies * bool(gaps & starts)
    as_array(threats.by_gap)[: threats.size] = np.minimum(by_gap * 256 // faces**2, 255)
    threats.entering = min(entering * 256 // faces**2, 255)


def _write_threats(threats: Any, rules: BoardRules) -> None:
    deck = rules.deck
    threats.behind = max(card.back for card in deck)
    threats.size = threats.behind + _highest_count(rules) + 1
    by_gap = np.zeros(threats.size, np.int64)
    for card in deck:
        for gap in {card.forward, card.or_forward, -card.back} - {0}:
            by_gap[threats.behind + gap] += card.copies
        if card.split:  # A part needs a second pawn to take the rest, so it counts half.
            by_gap[threats.behind + 1 : threats.behind + card.forward] += card.copies // 2

    def share(cards: Any) -> Any:
        return np.minimum(cards * 256 // sum(card.copies for card in deck), 255)

    as_array(threats.by_gap)[: threats.size] = share(by_gap)
    entering = [card for card in deck if card.start and card.start_steps == 1 and rules.start_move == "enter"]
    threats.entering = share(sum(card.copies for card in entering))
    threats.sorry = share(sum(card.copies for card in deck if card.sorry))


def _write_guards_and_tokens(tile: Any, rules: BoardRules) -> None:
    numbers, board, position = tile.rules, rules.board, position_type(rules)
    numbers.safe_squares, numbers.shelters = bool(board.safe), bool(board.safe) or "shield" in rules.deeds
    numbers.guards = numbers.shelters or rules.tokens or rules.stacking
    numbers.stacking, numbers.shelters = rules.stacking, numbers.shelters and not rules.stacking
    as_array(tile.guards.is_safe)[board.squares_at(board.safe)] = EVERY
    numbers.has_steps, numbers.position_rows = rules.has_steps, position.itemsize
    for name in (position.names or ())[1:]:
        setattr(numbers, f"{name}_row", offset_of(position, name))
    for number, card in enumerate(rules.deck):
        if rules.tokens:
            tile.by_card.ice[number], tile.by_card.fire[number] = EVERY * card.ice, EVERY * card.fire
        tile.by_card.again[number] = _AGAIN[card.again]


def _write_extra_goes(tile: Any, rules: BoardRules) -> None:
    numbers = tile.rules
    numbers.rewards = bool(rules.again_after_bump or rules.again_after_home or rules.bump_bonus or rules.home_bonus)
    numbers.has_extra_goes = bool(numbers.rewards or rules.streak_limit or rules.two_dice)
    for number, card in enumerate(rules.deck if rules.two_dice else ()):
        tile.by_count.card[card.forward], tile.by_count.starts[card.forward] = number + 1, EVERY * card.start


def _write_effects(tile: Any, rules: BoardRules) -> None:
    numbers, effects = tile.rules, tile.effects
    numbers.has_effects, numbers.has_aftermath = rules.has_effects, rules.has_aftermath
    numbers.has_shields, numbers.has_skips = "shield" in rules.deeds, "skip" in rules.deeds
    numbers.most_draws, numbers.round_factor = DRAWS_FOR_EACH_TURN * rules.max_turns, -(-(2**32) // rules.players)
    effects.invention_count = len(rules.inventions)
    for at, invention in enumerate(rules.inventions):
        effects.inventions[at], effects.lengths[invention.number] = invention.number, len(invention.effects)
        for index, effect in enumerate(invention.effects, invention.number * MAX_EFFECTS):
            effects.does[index], effects.count[index] = DEEDS.index(effect.does), effect.count
            effects.who[index], effects.pawn[index] = WHO.index(effect.who), PAWNS.index(effect.pawn)
            effects.condition[index] = CONDITIONS.index(effect.condition)


def _write_rules(tile: Any, rules: BoardRules) -> None:
    numbers, board = tile.rules, rules.board
    for name in SETTINGS:
        setattr(numbers, name, setting_code(SETTINGS[name], getattr(rules, name)))
    numbers.track, numbers.home, numbers.entry = board.track, board.home, board.entry_progress
    numbers.laps, numbers.card_count = MAX_COUNT // board.track, len(rules.deck)
    numbers.team_size = rules.players // rules.side_count
    numbers.opponents, numbers.all_pawns = rules.players - numbers.team_size, rules.players * rules.pawns
    numbers.blocks_passing = not (rules.jump_own and board.jump_in_row)
    numbers.passable = board.track if rules.jump_own else 0
    numbers.blocks_on_the_way = numbers.blocks_passing or not rules.slide_bumps_own
    numbers.home_row, numbers.sorry_action = board.home_row, CODES["sorry"]
    numbers.priorities = rules.clear_entry or rules.must_start or rules.must_bump
    numbers.spare_pawns = rules.pawns - (rules.pawns_to_win or rules.pawns)
    numbers.side_length, numbers.card_queues = board.side_length, HAND_PATTERNS if rules.hand else len(rules.deck)
    if rules.two_dice:
        numbers.card_queues = 1
    tile.option_size = option_type(rules).itemsize
    _write_guards_and_tokens(tile, rules)
    _write_extra_goes(tile, rules)
    _write_effects(tile, rules)
    for target, card in zip(tile.cards, rules.deck, strict=False):
        for action in ACTIONS:
            setattr(target, action, _AGAIN[card.again] if action == "again" else getattr(card, action))
        target.has_effects = bool(card.effects)
        target.actions = sum(1 << CODES[action.name] for action in actions_of(card))
        target.reaches_opponents = any(action.reaches_opponents for action in actions_of(card))
        target.burdens = card.split | card.swap << 1 | bool(card.sorry or card.push) << 2
    for number in range(rules.players):
        _write_seat(tile.seats[number], rules, number)
    tile.owner[: numbers.all_pawns] = [pawn // rules.pawns for pawn in range(numbers.all_pawns)]
    as_array(tile.stock)[:] = running_totals(rules, deck_copies(rules))[:, None]
    (_write_threats_of_two_dice if rules.two_dice else _write_threats)(tile.threats, rules)
    tile.queues.per_card = rules.pawns + 1
    highest = _highest_count(rules) if rules.overshoot == "blocked" else 1
    tile.watch.final_stretch = max(1, board.farthest + 1 - highest)


def _write_curve(curve: Any, values: Sequence[int]) -> None:
    array = np.trim_zeros(np.array(values, np.int64), "b")
    curve.size = len(array)
    as_array(curve.low)[: len(array)], as_array(curve.high)[: len(array)] = array & 255, (array >> 8) & 255


def _write_weights(target: Any, weights: FixedWeights) -> None:
    extras = [weights.leader_bumped, weights.danger, weights.danger_step]
    target.leader_bumped, target.danger, target.danger_step = extras
    target.card[: len(weights.card)] = weights.card
    for part in ("tokens", "effects", "stacks"):
        for name, weight in getattr(weights, part).items():
            setattr(getattr(target, part), name, weight)
            extras.append(weight)
    for scale, worth in ((target.own, weights.own), (target.other, weights.other)):
        scale.step, scale.bumped = worth.step, worth.bumped
        extras.append(worth.bumped)
        for name in ("square", "next_in_start", "next_at_home"):
            _write_curve(getattr(scale, name), getattr(worth, name))
            extras += getattr(worth, name)
    target.plain = not any(extras)


@lru_cache(64)
def _image(struct: Any, write: Any, source: Any) -> bytes:
    """Creates a blank `struct`, fills it by calling `write(blank, source)`, and gives its bytes.

    A search copies these bytes for each of its batches, which is fifty times faster than filling the struct again.
    """
    blank = struct.create()
    write(blank, source)
    return bytes(blank)


def write_rules(tile: Any, rules: BoardRules) -> None:
    ctypes.memmove(ctypes.addressof(tile), _image(Tile, _write_rules, rules), Tile.nbytes())


def write_record_type(tile: Any, record: np.dtype) -> None:
    """Tells the tile where the hands and the detail lie in a record, if it has them."""
    tile.record_size, names = record.itemsize, record.names or ()
    if "stock" in names:
        tile.stock_at = offset_of(record, "stock")
    if "detail" in names:
        tile.detail_at = offset_of(record, "detail")
        for name in ("carried", "given", "taken"):
            setattr(tile.watch, f"{name}_at", offset_of(record["detail"], name) // 4)


def write_player(seat: Any, player: Player) -> None:
    seat.asks, seat.stream, seat.slips = player.ask is not None, player.stream, player.slips
    if player.weights:
        weights = _image(Weights, _write_weights, player.weights)
        ctypes.memmove(ctypes.addressof(seat.weights), weights, Weights.nbytes())


def build_for(tile: Any) -> tuple[str, ...]:
    """Picks the most specialised build of the kernels that can play the tile's rules.

    A build is given as the names of the settings whose usual values it has compiled in as constants.
    """
    return next(names for names in BUILDS if all(getattr(tile.rules, name) == USUAL[name] for name in names))
