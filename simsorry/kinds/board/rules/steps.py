"""The steps of a go: which options each has, and which step follows which.

Under rules without steps a go is just its card. Under rules with them, a position also holds `step`, which is the next
step that may apply, and one that does not apply is passed over.

With tokens they come in the order jump, ice, fire, card, companion. A position at JUMP_STEP or ICE_STEP is at the start
of a go, and the card in its record has been spent. With effects, which are never played with tokens, the only other
step is the start of a turn (see turn_start.py).

A rule that needs another step adds it to `records.STEPS` and to `BoardRules.has_steps`, and gives it a branch in each
function here.
"""

from simsorry.core.records import PLAYING
from simsorry.kinds.board.rules.pile import draw
from simsorry.kinds.board.rules.records import (
    CARD_STEP,
    COMPANION_STEP,
    FIRE_STEP,
    ICE_STEP,
    JUMP_STEP,
    LOSE_TURN,
    MUST_GO_AGAIN,
    TURN_ENDS,
    TURN_START_STEP,
)
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.kinds.board.rules.tokens import (
    add_carriers_for_fire,
    add_companions,
    add_jumps,
    add_targets_for_ice,
    may_jump,
    move_tokens,
)
from simsorry.kinds.board.rules.turn_start import add_turn_start, pass_idle_turn_starts
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import everywhere, nowhere, top_where
from simsorry.simd.rows import lookup


@routine
def add_options_of_step(t: Tile, seat: Seat) -> None:
    """Lists the options of games that are at any other step than the card."""
    step = step_of(t)
    if step == TURN_START_STEP:
        add_turn_start(t, seat)
    elif step == JUMP_STEP:
        add_jumps(t, seat)
    elif step == ICE_STEP:
        add_targets_for_ice(t, seat)
    elif step == FIRE_STEP:
        add_carriers_for_fire(t, seat)
    else:
        add_companions(t, seat)


@inline
def goes_again_after_step(t: Tile) -> Lanes:
    """Gives whether the player goes again after any other step than the card, as a code such as MUST_GO_AGAIN.

    The player keeps the turn unless it is a lost one. Taking a companion Home is the last step of a card, so then the
    card decides.
    """
    if step_of(t) == COMPANION_STEP:
        return lookup(t.by_card.again, MAX_CARD_TYPES, t.game.card)
    return where(t.move.action == LOSE_TURN, TURN_ENDS, MUST_GO_AGAIN)


@routine
def finish_step(t: Tile, after: Rows) -> None:
    """Writes the tokens and the next step into the position `after`, which already has the pawns after `t.move`."""
    rules, move, step = t.rules, t.move, step_of(t)
    if not rules.tokens:
        after[rules.step_row] = where(move.again == TURN_ENDS, TURN_START_STEP, CARD_STEP)
        return
    fire_came_home = move_tokens(t, after)
    if step in (CARD_STEP, COMPANION_STEP):
        takes_companion = fire_came_home & ~move.wins if step == CARD_STEP else nowhere()
        next_go = where(move.again == TURN_ENDS, as_bytes(JUMP_STEP), ICE_STEP)
        after[rules.step_row] = where(takes_companion, COMPANION_STEP, next_go)
        move.again = where(takes_companion, MUST_GO_AGAIN, move.again)
    else:
        after[rules.step_row] = as_bytes(CARD_STEP if step == FIRE_STEP else step + 1)


@routine
def pass_idle_steps(t: Tile, has_card: Lanes) -> None:
    """Skips the ice step and the fire step in the games whose drawn card does not move that token.

    `has_card` selects the games that have drawn a card.
    """
    card, step = t.game.card, t.pawns[t.rules.step_row]
    step = where(has_card & (step == ICE_STEP) & ~lookup(t.by_card.ice, MAX_CARD_TYPES, card), FIRE_STEP, step)
    is_idle = has_card & (step == FIRE_STEP) & ~lookup(t.by_card.fire, MAX_CARD_TYPES, card)
    t.pawns[t.rules.step_row] = where(is_idle, CARD_STEP, step)


@inline
def _reach_next_token_step(t: Tile, needs_card: Lanes) -> None:
    game, step = t.game, t.pawns[t.rules.step_row]
    # A game whose fire pawn may jump draws only after the jump, so that the player chooses without seeing the card.
    jumps = (step == JUMP_STEP) & may_jump(t) & (game.status == PLAYING)
    draw(t, needs_card & ((step == JUMP_STEP) | (step == ICE_STEP)) & ~jumps)
    game.card = top_where(jumps, game.card)
    t.pawns[t.rules.step_row] = where((step == JUMP_STEP) & ~jumps, ICE_STEP, step)
    pass_idle_steps(t, everywhere())


@routine
def reach_next_step(t: Tile, needs_card: Lanes) -> None:
    """Brings each game to its next step that applies, and draws a card in those lanes of `needs_card` that are due one.

    A hand is filled at once. Without hands, a turn's first card is drawn only after the start of that turn.
    """
    if t.rules.tokens:
        _reach_next_token_step(t, needs_card)
        return
    waits = pass_idle_turn_starts(t)
    if t.rules.hand:
        draw(t, needs_card)
    else:
        draw(t, needs_card & ~waits)
        t.game.card = top_where(waits, t.game.card)
