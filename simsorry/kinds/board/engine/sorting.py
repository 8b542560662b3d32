"""Which queue a game joins for its next move. The games of one queue can share a tile."""

from simsorry.kinds.board.engine.transposing import hand_at, load_block
from simsorry.kinds.board.rules.progress import is_out
from simsorry.kinds.board.rules.records import CARD_STEP
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, larger, where
from simsorry.simd.masks import one_more, only_where

HAND_PATTERNS = 8  # Hands queue by which of three costly actions they hold. See `burdens` in tile.py.


@inline
def _pawns_out(t: Tile, seat: Seat) -> Lanes:
    most = as_bytes(0)
    for member in range(t.rules.team_size):
        first, out = t.seats[seat.team[member]].first_pawn, as_bytes(0)
        for pawn in range(first, first + t.rules.pawns):
            out = one_more(out, is_out(t.rules, t.pawns[pawn]))
        most = larger(most, out)
    return most


@inline
def _burdens(t: Tile) -> Lanes:
    burdens = as_bytes(0)
    for card in range(t.rules.card_count):
        if t.cards[card].burdens:
            burdens |= only_where(t.hand[card] != 0, t.cards[card].burdens)
    return burdens


@routine
def _next_hand(t: Tile) -> Lanes:
    """Gives a bit for each slow action (split, swap, and Sorry! or push) in the hand of whoever moves next.

    Games are queued by these bits, since a whole tile pays for such an action if any of its games holds it. This
    overwrites `t.hand`, so the hand of the seat that has just moved must have been stored.
    """
    own = _burdens(t)
    load_block(t, hand_at(t, t.seats[t.seat].next), t.hand, 0)
    return where(t.game.seat == t.seat, own, _burdens(t))


@inline
def next_queue(t: Tile, sorts_finely: bool) -> Lanes:
    """Gives the number of the queue that each game joins, among the queues of the seat that moves next in it.

    Call it once the games are stored. With `sorts_finely`, games are also separated by their number of pawns out and by
    the hand. That only keeps a tile's loops short, and changes no result.
    """
    queues, game, out = t.queues, t.game, as_bytes(0)
    if sorts_finely:
        out = _pawns_out(t, t.seats[t.seats[t.seat].next])
        if anywhere(game.seat == t.seat):
            out = where(game.seat == t.seat, _pawns_out(t, t.seats[t.seat]), out)
        if t.rules.hand:
            out += _next_hand(t) * queues.per_card
    if not t.rules.hand:
        out += game.card * queues.per_card
    if t.rules.has_steps:
        step = t.pawns[t.rules.step_row]
        out = where(step == CARD_STEP, out, (step + (t.rules.card_queues - 1)) * queues.per_card)
    return out
