"""The list of the actions that a card can have, with all that the engine knows of each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from simsorry.kinds.board.rules import moves
from simsorry.kinds.board.rules.records import (
    BEGIN_TURN,
    BUMP_BONUS,
    COMPANION,
    EFFECT,
    FORFEIT,
    GIVE_FIRE,
    GIVE_ICE,
    HOME_BONUS,
    JUMP,
    LOSE_TURN,
    PASS,
    STAY,
    STAYING,
    STOP,
)
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.kinds.board.settings.cards import ACTIONS, MODIFIERS, Card
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.lanes import Lanes

Adder = Callable[[Tile, Seat, int, int, Lanes], None]


class Crowd(NamedTuple):
    """The counts of pawns, and of routes that a pawn may take, that bound how many options an action can give."""

    own: int  # The mover's side has this many pawns, and the other sides have `others`.
    others: int
    routes: int  # It is 2 if a pawn may go past its turn-off, and otherwise 1.


def _two_for_each_pawn(card: Card, crowd: Crowd) -> int:
    return 2 * (crowd.own + crowd.others)


@dataclass(frozen=True)
class Action:
    name: str  # This is its field of `Card`, and the name that plug-ins see.
    add: Adder
    reaches_opponents: bool  # If it looks at the opponents' pawns, those must be sorted too.
    for_each_colour: bool  # With teams it is called once for each partner, and otherwise once for the mover.
    most_options: Callable[[Card, Crowd], int] = _two_for_each_pawn  # Buffers are sized by it, and never checked.
    lead: str = ""  # A move is told as this, and then each pawn's journey with the `manner`, joined by the `joint`.
    manner: str = ""
    joint: str = ", then "


# Options are listed in this order, so a new action goes last: another order would give other games.
CARD_ACTIONS = (
    Action("forward", moves.add_forwards, reaches_opponents=False, for_each_colour=True),
    Action("start", moves.add_starts, reaches_opponents=False, for_each_colour=True, lead="start a pawn: "),
    Action("back", moves.add_backs, reaches_opponents=False, for_each_colour=True, manner="back "),
    Action(
        "split",
        moves.add_splits,
        reaches_opponents=False,
        for_each_colour=False,
        most_options=lambda card, crowd: crowd.own * (crowd.own - 1) * (card.forward - 1) * crowd.routes**2,
    ),
    Action("sorry", moves.add_sorries, reaches_opponents=True, for_each_colour=False, lead="Sorry! "),
    Action("push", moves.add_pushes, reaches_opponents=True, for_each_colour=False, lead="push ", manner="back "),
    Action(
        "swap",
        moves.add_swaps,
        reaches_opponents=True,
        for_each_colour=True,
        most_options=lambda card, crowd: crowd.own * crowd.others,
        lead="swap: ",
        joint="; ",
    ),
    Action("or_forward", moves.add_or_forwards, reaches_opponents=False, for_each_colour=True),
)
CODES = {action.name: code for code, action in enumerate(CARD_ACTIONS)}
assert CODES.keys() == ACTIONS.keys() - MODIFIERS, (
    "every action of Card needs its entry in CARD_ACTIONS, and only those"
)
STEP_ACTIONS = {JUMP: "jump", GIVE_ICE: "ice", GIVE_FIRE: "fire", COMPANION: "companion", STAY: "stay"}
TURN_ACTIONS = {BEGIN_TURN: "turn_start", LOSE_TURN: "lost_turn"}
_NOT_OF_A_CARD = STEP_ACTIONS | {PASS: "pass", STOP: "stop", EFFECT: "effect"} | TURN_ACTIONS
_NOT_OF_A_CARD |= {FORFEIT: "forfeit", BUMP_BONUS: "bump_bonus", HOME_BONUS: "home_bonus"}
NAMES = (*CODES, *_NOT_OF_A_CARD.values())


def action_of(code: int) -> Action:
    """Gives the action of a card that a code stands for. A bonus moves a pawn as `forward` does."""
    return CARD_ACTIONS[CODES["forward"] if code in (BUMP_BONUS, HOME_BONUS) else code % STAYING]


def action_name(code: int) -> str:
    """Gives the name of an action, or an empty text for a code that is not in use."""
    if code in _NOT_OF_A_CARD:
        return _NOT_OF_A_CARD[code]
    return action_of(code).name if code % STAYING < len(CARD_ACTIONS) else ""


def actions_of(card: Card) -> list[Action]:
    return [action for action in CARD_ACTIONS if getattr(card, action.name)]


@lru_cache(64)
def most_options(rules: BoardRules) -> int:
    """Gives an upper bound on the length of a tile's list of options.

    It allows for the options of every action, a pass and an `effect` for each card, a stop, and one option that is
    being written.
    """
    own = rules.pawns * rules.players // rules.side_count
    crowd = Crowd(own, rules.players * rules.pawns - own, 1 + rules.may_pass_turn_off)
    counts = [
        1 + bool(card.effects) + sum(action.most_options(card, crowd) for action in actions_of(card))
        for card in rules.deck
    ]
    of_a_step = rules.players * rules.pawns if rules.tokens else 0
    of_a_roll = 2 * rules.pawns + 4 if rules.two_dice else 0  # It has two counts, three ways to start, and a pass.
    forfeits = rules.pawns + 1 if rules.streak_limit else 0
    return 2 + forfeits + (sum(counts) if rules.hand else max(*counts, of_a_step, of_a_roll))


@lru_cache(64)
def most_legs(rules: BoardRules) -> int:
    """Gives an upper bound on how many legs (journeys of one pawn) a tile must hold while it lists options.

    A swap needs one for each own pawn and one more. A split needs one for each pawn of the side, each distance
    that a share of the count can have, and each route.
    """
    own, routes = rules.pawns * rules.players // rules.side_count, 1 + rules.may_pass_turn_off
    return max(rules.pawns + 1, *(own * (card.forward - 1) * routes * card.split for card in rules.deck))
