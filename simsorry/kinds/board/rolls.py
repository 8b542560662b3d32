"""A roll of two dice as people type it and are told of it. The engine's side of it is in rules/dice.py.

Two typed dice are a fresh roll. The middle of a roll is typed as the one die that is left, a bonus, or both.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from simsorry.core.game_kind import Record
from simsorry.kinds.board.rules.records import (
    AT_ONCE,
    BARRED,
    BONUSES,
    COUNTS,
    DOUBLE,
    FOUR_COUNTS,
    LEFT,
    ROLL_ROWS,
    STEPS_PLAYED,
)
from simsorry.kinds.board.settings.ruleset import BoardRules

BONUS_STEPS = ("bump_bonus", "home_bonus")  # They are in the order of their slots.


class Draw(NamedTuple):
    """One thing that a player may draw or roll."""

    name: str
    cards: tuple[int, ...]  # This has the number of its card, or those of both dice.
    ways: int  # Its chance is in proportion to this.


def possible_draws(rules: BoardRules) -> list[Draw]:
    cards = list(enumerate(rules.deck))
    if not rules.two_dice:
        return [Draw(card.name, (number,), card.copies) for number, card in cards]
    return [
        Draw(f"{one.name},{two.name}", (first, second), one.copies * two.copies * (1 if first == second else 2))
        for (first, one), (second, two) in combinations_with_replacement(cards, 2)
    ]


def typed_roll(rules: BoardRules, dice: Sequence[int], step: str | None = None) -> np.ndarray:
    """Gives the field `roll` of a game whose mover has these dice, by their cards' numbers, and this bonus.

    For a fresh roll it holds only the two counts, since the engine works the rest out when it deals.
    """
    roll = np.zeros(ROLL_ROWS, np.uint8)
    roll[COUNTS : COUNTS + len(dice)] = [rules.deck[number].forward for number in dice]
    roll[LEFT] = len(dice) == 1
    if step:
        roll[BONUSES + BONUS_STEPS.index(step)] = 1
    roll[STEPS_PLAYED] = is_under_way(roll)
    return roll


def is_under_way(roll: np.ndarray) -> bool:
    """Says whether a roll has a die or a bonus still to be played."""
    return bool(roll[LEFT : LEFT + 2].any() or roll[BONUSES : BONUSES + 2].any() or roll[AT_ONCE])


def as_typed(rules: BoardRules, game: Record) -> tuple[list[int], str | None] | None:
    """Gives the dice and the bonus by which what is left of a game's roll is typed, or None if it cannot be typed."""
    roll = game["roll"]
    dice = np.repeat(np.arange(len(rules.deck)), dice_left(rules, roll[None])[0]).tolist()
    steps = [step for slot, step in enumerate(BONUS_STEPS) for _ in range(roll[BONUSES + slot])]
    if len(dice) > 1 or len(steps) > 1 or roll[BARRED:STEPS_PLAYED].any():
        return None
    return dice, steps[0] if steps else None


def can_be_typed(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Says for each game whether its position and its card or dice are all that its options depend on."""
    is_plain = games["streak"] == 0 if rules.streak_limit else np.ones(len(games), np.bool_)
    if rules.two_dice:
        is_plain &= (games["roll"][:, STEPS_PLAYED] == 0) & (games["roll"][:, DOUBLE] != FOUR_COUNTS)
    return np.asarray(is_plain)


def dice_left(rules: BoardRules, rolls: np.ndarray) -> np.ndarray:
    """Gives, for each of these fields `roll`, how many times the count of each card is still to be played."""
    counts = np.array([card.forward for card in rules.deck])
    by_slot = (rolls[:, COUNTS : COUNTS + 2, None] == counts) * rolls[:, LEFT : LEFT + 2, None].astype(np.int64)
    return np.asarray(by_slot.sum(axis=1))


def counts_left(game: Record) -> list[int]:
    return np.repeat(game["roll"][COUNTS : COUNTS + 2], game["roll"][LEFT : LEFT + 2]).tolist()


def bonuses_due(game: Record) -> list[str]:
    """Names the bonuses between which the mover chooses at this step. There are none while it plays the dice."""
    roll = game["roll"]
    if roll[AT_ONCE]:
        return [BONUS_STEPS[0]]
    return [] if counts_left(game) else [step for slot, step in enumerate(BONUS_STEPS) if roll[BONUSES + slot]]
