"""Loads games into the tile, where each byte of their records becomes a row, and stores them again."""

from simsorry.kinds.board.rules.records import PILE_AT, Header
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import as_bytes, lane_bits, lane_numbers, score_of, word_of
from simsorry.simd.layout import Rows, Span
from simsorry.simd.rows import BLOCK, gather, rows_from, scatter, words_from


@routine
def load_block(t: Tile, offset: int, rows: Rows, top: int) -> None:
    gather(t.records, t.starts, offset, rows, top)


@routine
def store_block(records: Span[int], starts: Span[int], offset: int, rows: Rows, top: int) -> None:
    scatter(records, starts, offset, rows, top)


@inline
def hand_at(t: Tile, seat: int) -> int:
    return t.stock_at + BLOCK * (1 + seat)


@inline
def store_position(t: Tile, records: Span[int], starts: Span[int], offset: int, rows: Rows) -> None:
    for top in range(0, t.rules.position_rows, BLOCK):
        store_block(records, starts, offset + top, rows, top)


@inline
def store_option(t: Tile, records: Span[int], starts: Span[int], offset: int, after: Rows) -> None:
    """Writes `t.move`, which has been played and has led to the position `after`, as an option's record."""
    store_block(records, starts, offset, rows_from(t.move, BLOCK), 0)
    store_position(t, records, starts, offset + BLOCK, after)
    aftermath_at = offset + BLOCK + (t.rules.position_rows + BLOCK - 1) // BLOCK * BLOCK
    if t.rules.has_aftermath:
        store_block(records, starts, aftermath_at, rows_from(t.aftermath, BLOCK), 0)
    if t.rules.has_effects:
        store_position(t, records, starts, aftermath_at + BLOCK, t.effects.before)


@inline
def used_lanes(t: Tile) -> int:
    """Gives a bit mask of the tile's lanes that hold a real game, and are not just padding."""
    return lane_bits(lane_numbers() < t.lanes_used)


@inline
def unpack_bytes(game: Header) -> None:
    packed = game.packed
    game.seat, game.card, game.status = as_bytes(packed), as_bytes(packed >> 8), as_bytes(packed >> 16)
    game.may_stop = as_bytes(packed >> 24)


@routine
def load(t: Tile) -> None:
    gather(t.records, t.starts, 0, words_from(t.game, 4), 0)
    size = BLOCK + t.rules.position_rows
    for top in range(0, size, BLOCK):
        gather(t.records, t.starts, PILE_AT + top, rows_from(t.pile, size + BLOCK), top)
    if t.rules.hand or t.rules.has_steps or t.rules.two_dice:
        unpack_bytes(t.game)  # Under other rules the queue already tells the seat and the card.
    if t.rules.hand:
        load_block(t, t.stock_at, t.stock, 0)
        load_block(t, hand_at(t, t.seat), t.hand, 0)


@routine
def store(t: Tile) -> None:
    game = t.game
    game.packed = word_of(score_of(game.seat, game.card), score_of(game.status, game.may_stop))
    scatter(t.records, t.starts, 0, words_from(game, 4), 0)
    size = BLOCK + t.rules.position_rows
    for top in range(0, size, BLOCK):
        scatter(t.records, t.starts, PILE_AT + top, rows_from(t.pile, size + BLOCK), top)
    if t.rules.hand:
        store_block(t.records, t.starts, t.stock_at, t.stock, 0)
        store_block(t.records, t.starts, hand_at(t, t.seat), t.hand, 0)
