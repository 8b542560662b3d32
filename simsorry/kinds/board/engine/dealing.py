"""Deals the first cards of games that come into play."""

from simsorry.core.records import NO_CARD
from simsorry.kinds.board.engine.transposing import hand_at, load, load_block, store, store_block, unpack_bytes
from simsorry.kinds.board.rules.dice import is_spent, open_roll, roll
from simsorry.kinds.board.rules.pile import draw, find_luck, hand_size
from simsorry.kinds.board.rules.records import CARD_STEP
from simsorry.kinds.board.rules.steps import pass_idle_steps, reach_next_step
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import inline
from simsorry.simd.masks import nowhere


@inline
def deal(t: Tile) -> None:
    """Deals to the tile's games: it fills every hand or, without hands, draws a card for each game that has none."""
    rules = t.rules
    t.seat = 0
    load(t)
    unpack_bytes(t.game)
    for held in range(0 if t.offers.always else rules.hand):
        for seat in range(rules.players):
            store_block(t.records, t.starts, hand_at(t, t.seat), t.hand, 0)
            t.seat = seat
            load_block(t, hand_at(t, seat), t.hand, 0)
            find_luck(t)
            draw(t, hand_size(t) <= held)
    find_luck(t)
    needs_card = nowhere() if rules.hand else t.game.card == NO_CARD
    if rules.two_dice:
        open_roll(t, ~needs_card & is_spent(t, t.pawns))  # Somebody has typed these dice in.
        roll(t, needs_card)
    elif rules.has_steps and not t.offers.always:
        reach_next_step(t, needs_card)
    elif rules.tokens:
        pass_idle_steps(t, ~needs_card)
    elif not rules.hand:
        draw(t, needs_card & (t.pawns[rules.step_row] == CARD_STEP) if rules.has_steps else needs_card)
    store(t)
