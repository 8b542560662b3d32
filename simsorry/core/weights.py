"""A strategy's weights in the form that the engine takes: whole numbers, in fixed point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from simsorry.core.ruleset import Ruleset

TOKEN_FEATURES = {
    "fire": "an own pawn that carries the fire",
    "fire_progress": "each step that this pawn is nearer to Home than a pawn in Start",
    "companion_progress": "each step that the hindmost own pawn would be spared, when the fire goes Home",
    "fire_bumps": "an opposing pawn with the fire that the move sends to Start",
    "ice_progress": "each step that the pawn that gets the ice is nearer to Home than a pawn in Start",
    "ice_leader": "the ice goes to the opponent who is furthest ahead",
    "ice_last_pawn": "the ice goes to the last pawn that its player has to bring Home",
    "ice_fire": "the ice goes to the pawn with the fire",
}
EFFECT_FEATURES = {
    "shield": "the move's effects give the player a shield",
    "shield_progress": "each step that the pawns which that shield guards are nearer to Home than a pawn in Start",
    "opponent_shield": "they give an opponent a shield, averaged over the opponents",
    "lost_turn": "they make the player lose its next turn",
    "opponent_lost_turn": "they make an opponent lose its next turn, averaged over the opponents",
    "extra_go": "they let the player draw again, which the card alone would not",
}
STACK_FEATURES = {
    "stack": "each own stack on the track, unless it is on a safe square that all may share",
    "stack_progress": "each step that such a stack is nearer to Home than a pawn in Start",
    "blocking": "each opposing pawn that such a stack stops, and that one card or roll could otherwise take to it",
}


@dataclass
class PawnWorth:
    """The weights by which one pawn adds to the score of a move, such as for each step or for being bumped.

    They are copied into the board engine's `Worth`, field by field.
    """

    step: int = 0
    bumped: int = 0
    square: Sequence[int] = ()
    next_in_start: Sequence[int] = ()
    next_at_home: Sequence[int] = ()


@dataclass(eq=False)
class FixedWeights:
    """All the weights by which a player scores its options. They are copied into the board engine's `Weights`."""

    own: PawnWorth
    other: PawnWorth
    card: Sequence[int] = field(default_factory=list)
    leader_bumped: int = 0
    danger: int = 0
    danger_step: int = 0
    tokens: Mapping[str, int] = field(default_factory=dict)  # Its keys are those of TOKEN_FEATURES.
    effects: Mapping[str, int] = field(default_factory=dict)  # Its keys are those of EFFECT_FEATURES.
    stacks: Mapping[str, int] = field(default_factory=dict)  # Its keys are those of STACK_FEATURES.


def greedy_weights(rules: Ruleset) -> FixedWeights:
    """Gives the weights of `greedy`, which values its own progress as much as the mean progress of its opponents."""
    return FixedWeights(PawnWorth(step=rules.side_count - 1), PawnWorth(step=-1))
