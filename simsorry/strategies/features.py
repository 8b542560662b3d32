"""The features that a strategy file can weigh, and the conversion of their weights to whole numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.vocabulary import card_name
from simsorry.core.weights import EFFECT_FEATURES, STACK_FEATURES, TOKEN_FEATURES, FixedWeights, PawnWorth
from simsorry.errors import InputError, quoted
from simsorry.kinds.board import BoardRules

Weights = dict[str, Any]

NUMBERS = {
    "progress": "each step that an own pawn is nearer to Home than a pawn in Start",
    "opponent_progress": "the same for opposing pawns, averaged over the opponents",
    "out": "each own pawn that has left Start",
    "safe": "each own pawn in the Safety Zone or Home",
    "home": "each own pawn in Home",
    "blocks_entry": "an own pawn on its entry",
    "ready_for_back": "each own pawn that the longest back card leaves one card or less from Home",
    "bumps": "each opposing pawn that the move sends to Start",
    "leader_bumps": "each of those that belongs to the opponent who is furthest ahead",
    "own_bumps": "each own pawn that the move sends to Start",
    "danger": "each own pawn, times its chance of being bumped in the next round",
    "risk": "the same chance, times the steps that the pawn would lose",
    "on_safe_square": "each own pawn on a safe square",
    **TOKEN_FEATURES,
    **EFFECT_FEATURES,
    **STACK_FEATURES,
}
LISTS = {
    "squares": "an own pawn, by its steps to Home: the first value is Home itself",
    "opponent_squares": "the same for opposing pawns, averaged over the opponents",
    "in_start": "an own colour with 0, 1, 2 ... pawns in Start",
    "at_home": "an own colour with 0, 1, 2 ... pawns in Home",
    "opponent_in_start": "an opposing colour with 0, 1, 2 ... pawns in Start, averaged over the opponents",
}
FEATURES = NUMBERS | LISTS | {"cards": "a table of what each card is worth while it stays in the hand"}
# A feature of effects counts only under rules in which some effect does this.
_DEED_OF = {
    **dict.fromkeys(("shield", "shield_progress", "opponent_shield"), "shield"),
    **dict.fromkeys(("lost_turn", "opponent_lost_turn"), "skip"),
    "extra_go": "again",
}
_LONGEST_LIST = 152
_LARGEST_CHANGE = 8000  # One move changes a score by at most this. Four such changes fit 16 bits, and more saturate.


def _values(name: str, value: Any) -> list[float]:
    if not isinstance(value, list) or len(value) > _LONGEST_LIST:
        raise InputError(f"{name} is {quoted(value)}; give a list of up to {_LONGEST_LIST} numbers")
    return [inputs.number(item, f"a value in {name}") for item in value]


def read_weights(data: Any) -> Weights:
    weights: Weights = {}
    for name, value in inputs.only_keys(data, "feature", FEATURES).items():
        if name in NUMBERS:
            weights[name] = inputs.number(value, name)
        elif name in LISTS:
            weights[name] = _values(name, value)
        elif isinstance(value, dict):
            weights[name] = {card_name(card): inputs.number(worth, f"cards.{card}") for card, worth in value.items()}
        else:
            raise InputError(f"cards is {quoted(value)}; give a table such as {{ sorry = 10, 4 = 5 }}")
    return weights


def padded(values: Any, size: int) -> np.ndarray:
    return np.array([*values, *[0.0] * size][:size], float)


def written_out(name: str, values: Sequence[float], size: int) -> np.ndarray:
    """Pads or cuts `values`, the list of weights of the feature `name`, to `size` entries.

    `squares` and `opponent_squares` are padded with zeros, and any other feature with its last value.
    """
    ending = values[-1] if len(values) and not name.endswith("squares") else 0.0
    return np.array([*values, *[ending] * size][:size], float)


def unused(weights: Weights, rules: BoardRules) -> list[str]:
    """Gives the names of the cards that `weights` gives a worth to but that are not in the deck.

    The list is empty if players hold no hands, since the worths of cards then play no part.
    """
    return [card for card in weights.get("cards", ()) if card not in rules.card_names] if rules.hand else []


def effect_features(rules: BoardRules) -> list[str]:
    """Names the features of effects that can count under these rules."""
    return [name for name in EFFECT_FEATURES if _DEED_OF[name] in rules.deeds]


def stack_features(rules: BoardRules) -> list[str]:
    """Names the features of stacks that can count under these rules."""
    can_block = rules.stacks in ("block", "blockade")
    return [name for name in STACK_FEATURES if rules.stacking and (can_block or name != "blocking")]


def _by_progress(by_distance: Any, rules: BoardRules) -> np.ndarray:
    return np.append(0.0, padded(by_distance, rules.board.home)[::-1])


def _own_squares(weights: Weights, rules: BoardRules) -> np.ndarray:
    board, progress = rules.board, np.arange(rules.board.home + 1)
    back, forward = (max(getattr(card, way) for card in rules.deck) for way in ("back", "forward"))
    marked = {
        "out": progress > 0,
        "safe": progress > board.track,
        "home": progress >= board.goal,
        "blocks_entry": progress == board.entry_progress,
        "on_safe_square": np.isin(progress, [board.progress(0, square) for square in board.squares_at(board.safe)]),
        "ready_for_back": (progress > 0) & (progress <= back) & (board.safety + 1 + back - progress <= forward),
    }
    return _by_progress(weights.get("squares", ()), rules) + sum(weights.get(n, 0) * m for n, m in marked.items())


def _increments(values: Any, rules: BoardRules) -> np.ndarray:
    """Turns `values`, the worths of having 0, 1, 2 ... pawns somewhere, into what each further pawn adds.

    A pawn beyond the end of the list adds zero.
    """
    return padded(np.diff(values), rules.pawns) if len(values) else np.zeros(rules.pawns)


def _rounded(value: Any) -> Any:
    """Rounds weights to whole numbers. One that is not zero becomes at least 1 or -1, so that it still breaks ties."""
    return (np.sign(value) * np.maximum(np.rint(np.abs(value)), 1)).astype(int).tolist()


def fixed_point(weights: Weights, rules: BoardRules) -> FixedWeights:
    """Turns weights into whole numbers, scaled by the largest power of two with which no score overflows.

    A weight on the opponents' pawns counts as an average over the opponents. To do without dividing it, every other
    weight is multiplied by their number.
    """
    opponents, get = rules.side_count - 1, weights.get
    longest_distance = rules.board.home + 2
    own = {
        "step": get("progress", 0),
        "bumped": get("own_bumps", 0),
        "square": _own_squares(weights, rules),
        "next_in_start": _increments(get("in_start", ()), rules),
        "next_at_home": _increments(get("at_home", ()), rules),
    }
    own = {name: value * opponents for name, value in own.items()}
    other = {
        "step": get("opponent_progress", 0),
        "bumped": get("bumps", 0) * opponents,
        "square": _by_progress(get("opponent_squares", ()), rules),
        "next_in_start": _increments(get("opponent_in_start", ()), rules),
    }
    shared = {
        "card": np.array([get("cards", {}).get(card.name, 0) if rules.hand else 0 for card in rules.deck]),
        "leader_bumped": get("leader_bumps", 0),
        "danger": get("danger", 0),
        "danger_step": get("risk", 0),
    }
    shared = {name: value * opponents for name, value in shared.items()}
    tokens = {name: get(name, 0) * opponents if rules.tokens else 0 for name in TOKEN_FEATURES}
    effects = {
        name: get(name, 0) * (1 if name.startswith("opponent") else opponents) for name in effect_features(rules)
    }
    stacks = {name: get(name, 0) * opponents for name in stack_features(rules)}

    def reach(part: dict[str, Any]) -> float:
        return float(
            sum(
                np.abs(value).max() * (longest_distance if name.endswith(("step", "progress")) else 1)
                for name, value in part.items()
            )
        )

    largest = max(reach(own), reach(other)) + reach(shared) + reach(tokens) + reach(effects)
    largest += reach(stacks) + abs(stacks.get("blocking", 0)) * rules.pawns * opponents
    scale = math.ldexp(1, math.frexp(_LARGEST_CHANGE / largest)[1] - 1) if largest else 1
    own, other, shared, tokens, effects, stacks = (
        {name: _rounded(value * scale) for name, value in part.items()}
        for part in (own, other, shared, tokens, effects, stacks)
    )
    return FixedWeights(PawnWorth(**own), PawnWorth(**other), **shared, tokens=tokens, effects=effects, stacks=stacks)


def added(weights: Weights, habit: Weights, times: float = 1) -> Weights:
    """Gives the sum, feature by feature, of `weights` and `times` times a second set of weights, `habit`."""
    merged = dict(weights)
    for name, more in habit.items():
        old = weights.get(name)
        if isinstance(more, list):
            size = max(len(more), len(old or ()))
            merged[name] = (written_out(name, old or (), size) + times * written_out(name, more, size)).tolist()
        elif isinstance(more, dict):
            old = old or {}
            merged[name] = old | {card: old.get(card, 0) + times * worth for card, worth in more.items()}
        else:
            merged[name] = (old or 0) + times * more
    return merged
