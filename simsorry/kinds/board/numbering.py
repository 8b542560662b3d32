"""A fixed number for every option, and arrays of what a seat sees, for agents that learn a board game.

A pawn is named by its *slot*. The slots count the pawns of the mover's side first and then the other colours clockwise,
each colour with its leading pawn first.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from simsorry.core.game_kind import Numbering
from simsorry.core.players import Decisions
from simsorry.core.plugin_fields import clockwise, seats_round
from simsorry.core.position_text import MARKS
from simsorry.core.records import NO_CARD, NOBODY
from simsorry.kinds.board.rolls import dice_left
from simsorry.kinds.board.rules import records
from simsorry.kinds.board.rules.actions import CODES, action_name, actions_of
from simsorry.kinds.board.rules.dice import OPPOSITE_FACES
from simsorry.kinds.board.rules.records import (
    BUMP_BONUS,
    COMPANION,
    EFFECT,
    GIVE_FIRE,
    GIVE_ICE,
    HOME_BONUS,
    JUMP,
    PASS,
    STAY,
    STAYING,
    STOP,
)
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules, as_board


class _Family(NamedTuple):
    """All the options of one action of one card, which get consecutive numbers.

    They are ordered by the slot of their first pawn, then of their second, and then by variety, such as how a split
    shares its count. A slot is a pawn's rank in the order that the module's docstring gives.
    """

    card: int
    code: int
    first: range  # The pawn that the option moves or gives a token can have any of these slots.
    second: range = range(1)  # The other pawn of a split, a swap or a Sorry! can have any of these.
    varieties: int = 1  # The same pawns can move in this many ways: by the parts of a split, or past the turn-off.


def _own_pawns(rules: BoardRules) -> int:
    return rules.pawns * rules.players // rules.side_count


def _families_without_a_card(rules: BoardRules, own: range) -> Iterator[_Family]:
    """Gives the options of two dice that no card shows: the bonuses, and an underside that is on no face."""
    counts = {card.forward for card in rules.deck}
    has_no_face = rules.undersides and counts != {OPPOSITE_FACES - count for count in counts}
    wanted = {CODES["forward"]: has_no_face, BUMP_BONUS: rules.bump_bonus, HOME_BONUS: rules.home_bonus}
    return (_Family(NO_CARD, code, own) for code, is_wanted in wanted.items() if is_wanted)


def _families(rules: BoardRules) -> Iterator[_Family]:
    own, every = range(_own_pawns(rules)), range(rules.players * rules.pawns)
    others, nobody = every[len(own) :], range(1)
    routes = 2 if rules.may_pass_turn_off else 1
    for number, card in enumerate(rules.deck):
        shapes = {
            "back": (own, nobody, 1),
            "split": (own, own, (card.forward - 1) * routes**2),
            "sorry": (own[:: rules.pawns], every if rules.teams else others, 1),
            "start": (own[:: rules.pawns], nobody, routes),
            "push": (others, nobody, 1),
            "swap": (own, others, 1),
        }
        for action in actions_of(card):
            yield _Family(number, CODES[action.name], *shapes.get(action.name, (own, nobody, routes)))
        if card.effects:
            yield _Family(number, EFFECT, nobody)
        yield _Family(number, PASS, nobody)
    if rules.two_dice:
        yield from _families_without_a_card(rules, own)
    if any(card.again == "may" for card in rules.deck):
        yield _Family(NO_CARD, STOP, nobody)
    if rules.tokens:
        pawns = {JUMP: own, GIVE_ICE: others, GIVE_FIRE: own, COMPANION: own, STAY: nobody}
        yield from (_Family(NO_CARD, code, slots) for code, slots in pawns.items())


def _name(rules: BoardRules, family: _Family, first: int, second: int, variety: int) -> str:
    def route(stays_on_track: int) -> str:
        return " past the turn-off" if stays_on_track else ""

    action = action_name(family.code)
    name = f"{rules.card_names[family.card]}: {action}" if family.card != NO_CARD else action
    if action == "split":
        part, one, two = (variety >> 2, variety & 2, variety & 1) if rules.may_pass_turn_off else (variety, 0, 0)
        return f"{name} pawn {first} by {part + 1}{route(one)}, then pawn {second}{route(two)}"
    if action in ("start", "sorry"):
        name += " the partner" if first else ""
    elif family.code < STAY and family.code != EFFECT:
        name += f" pawn {first}"
    if action == "swap":
        name += f" with pawn {second}"
    elif action == "sorry":
        name += f" on pawn {second}"
    return name + route(variety)


def _seat_order(rules: BoardRules) -> list[int]:
    return seats_round(rules, own=True) + seats_round(rules, own=False)


def _seat_slots(rules: BoardRules) -> np.ndarray:
    """Gives the slot (the agent's number for a pawn) at which each seat's pawns begin.

    It is indexed by how many seats clockwise of the player to move that seat is.
    """
    return np.argsort(_seat_order(rules)) * rules.pawns


def _slots(d: Decisions, pawn: np.ndarray) -> np.ndarray:
    """Turns the engine's number of each option's pawn into its slot, the number that a learning agent knows it by.

    NOBODY gets slot 0. Pawns that stand together take their slots in the engine's order.
    """
    rules = as_board(d.rules)
    seat, own = np.divmod(np.where(pawn == NOBODY, 0, pawn).astype(np.intp), rules.pawns)
    colour = d.games["pawns"][d.owners, seat]
    progress = np.take_along_axis(colour, own[:, None], axis=1)
    ahead = (colour > progress) | ((colour == progress) & (np.arange(rules.pawns) < own[:, None]))
    return np.where(pawn == NOBODY, 0, _seat_slots(rules)[(seat - d.movers) % rules.players] + ahead.sum(axis=1))


def _victims(d: Decisions, rows: np.ndarray) -> np.ndarray:
    """Gives the engine's number of the pawn that is landed on, for each option whose index is in `rows`."""
    board, pawns = as_board(d.rules).board, d.games["pawns"][d.owners[rows]].astype(np.int64)
    squares = (pawns + np.array([board.square(colour, 0) for colour in d.rules.colours])[:, None]) % board.track
    is_there = (pawns > 0) & (pawns <= board.track) & (squares == d.options["a"]["first"][rows, None, None])
    return np.asarray(is_there.reshape(len(rows), pawns[0].size if len(rows) else 1).argmax(axis=1))


def board_numbering(rules: BoardRules) -> Numbering:
    families = list(_families(rules))
    choices = [list(product(each.first, each.second, range(each.varieties))) for each in families]
    names = [_name(rules, family, *choice) for family, own in zip(families, choices, strict=True) for choice in own]
    family_of = np.zeros((256, 256), np.intp)
    for at, family in enumerate(families):
        family_of[family.card, family.code] = at
        if family.code < STAYING:
            family_of[family.card, family.code + STAYING] = at
    sizes = [prod((len(each.first), len(each.second), each.varieties)) for each in families]
    by_family = np.array(
        [
            (end - size, each.first.start, each.first.step, each.second.start, len(each.second), each.varieties)
            for each, size, end in zip(families, sizes, np.cumsum(sizes), strict=True)
        ]
    )

    def numbers(d: Decisions) -> np.ndarray:
        action, second = d.options["action"], d.options["b"]["pawn"].copy()
        base, first_from, stride, second_from, seconds, varieties = by_family[family_of[d.options["card"], action]].T
        sorries = np.flatnonzero(action == CODES["sorry"])
        second[sorries] = _victims(d, sorries)
        one, two = (_slots(d, d.options["a"]["pawn"]) - first_from) // stride, _slots(d, second) - second_from
        variety = np.where(action == CODES["split"], d.options["parts"], (action >= STAYING) & (action < GIVE_ICE))
        return np.asarray(base + (one * seconds + two) * varieties + variety)

    return Numbering(names, numbers)


def board_observed(rules: BoardRules, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
    """Gives all that the seat in `viewers` can see of each game, as named groups of columns for a learning agent.

    The viewer's side comes first and then the other colours clockwise, each with its leading pawn first.
    """
    rows, cards = np.arange(len(games)), len(rules.card_names)
    numbers = np.arange(rules.players * rules.pawns).reshape(rules.players, rules.pawns)
    keys = games["pawns"].astype(np.int16) << 2  # The two low bits carry a pawn's tokens through the sort.
    for bit, token in enumerate(TOKENS if rules.tokens else ()):
        keys |= (numbers == games[token][:, None, None]).astype(np.int16) << bit
    keys = np.sort(clockwise(keys, viewers, _seat_order(rules)), axis=2)[:, :, ::-1].reshape(len(games), -1)
    unseen = records.pile_counts(rules, games["pile"])
    if rules.hand:
        held = games["hands"][rows, viewers]
        unseen += games["hands"].sum(axis=1, dtype=np.int64) - held
    elif rules.two_dice:
        held = dice_left(rules, games["roll"])
    else:
        held = games["card"][:, None] == np.arange(cards)
    seen = {
        "steps": np.array(rules.board.distances(), np.int16)[keys >> 2],
        "held": held[:, :cards],
        "unseen": unseen[:, :cards],
    }
    if rules.tokens:
        seen |= {token: keys >> bit & 1 for bit, token in enumerate(TOKENS)}
        seen["step"] = games["step"][:, None] == np.arange(len(records.STEPS_WITH_TOKENS))
    for mark in (mark for mark in MARKS if mark in rules.deeds):
        seen[mark] = clockwise(records.seats_marked(rules, games, mark), viewers, _seat_order(rules))
    if rules.time_limit:
        turns_left = rules.time_limit * rules.players + 1 - games["turns"].astype(np.int64)
        seen["turns_left"] = turns_left.clip(0, np.iinfo(np.int16).max)[:, None]
    if rules.tries > 1:
        seen["tries"] = np.minimum(games["tries"], rules.tries)[:, None]
    if rules.streak_limit:
        seen["streak"] = games["streak"][:, None]
    if rules.two_dice:
        seen["bonuses"] = games["roll"][:, records.BONUSES : records.BONUSES + 2]
        seen["double"] = games["roll"][:, records.DOUBLE, None] != 0
    if rules.hand:
        seen["may_stop"] = games["may_stop"][:, None] != 0
    return seen
