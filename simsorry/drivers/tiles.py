"""Loading games into the tile, storing them again, and queueing them for their next move."""

from simsorry.board.records import CARD_STEP, PILE_AT, Header
from simsorry.board.route import is_out
from simsorry.board.tile import Seat, Tile
from simsorry.playing.records import PLAYING
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import WIDTH, Lanes, anywhere, as_bytes, as_scores, larger, where
from simsorry.simd.layout import Rows, Span
from simsorry.simd.masks import one_more, only_where
from simsorry.simd.rows import (
    BLOCK,
    gather,
    push_each,
    reload,
    rows_from,
    scatter,
    score_of,
    spill,
    word_of,
    words_from,
)

KINDS_OF_HAND = 8  # By the bits of their cards' `burdens`.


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
def used_lanes(t: Tile) -> int:
    """As `lane_bits` gives them."""
    return ~(-2 << t.lanes_used - 1)  # A shift by 64 is undefined.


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
    if t.rules.hand or t.rules.tokens:
        unpack_bytes(t.game)  # Otherwise the queue tells all that is needed of them.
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


@inline
def fill_lanes(t: Tile, starts: Span[int], first: int, count: int) -> None:
    """Spare lanes repeat the first game: they compute and store the same bytes, and are never queued."""
    t.lanes_used = count
    if count == WIDTH:
        spill(t.starts, reload(starts, first))
    else:
        for lane in range(WIDTH):
            t.starts[lane] = starts[first + (lane if lane < count else 0)]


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
    for kind in range(t.rules.kinds):
        if t.cards[kind].burdens:
            burdens |= only_where(t.hand[kind] != 0, t.cards[kind].burdens)
    return burdens


@routine
def _next_hand(t: Tile) -> Lanes:
    """A tile pays for a costly card in every lane if any lane holds it. The mover's hand is stored already."""
    own = _burdens(t)
    load_block(t, hand_at(t, t.seats[t.seat].next), t.hand, 0)
    return where(t.game.seat == t.seat, own, _burdens(t))


@inline
def enqueue(t: Tile) -> None:
    """The pawns out and the hand only sort like games together, to keep a tile's loops short. No result rests on it."""
    queues, game, out = t.queues, t.game, as_bytes(0)
    if queues.live > queues.sorted_from:
        out = _pawns_out(t, t.seats[t.seats[t.seat].next])
        if anywhere(game.seat == t.seat):
            out = where(game.seat == t.seat, _pawns_out(t, t.seats[t.seat]), out)
        if t.rules.hand:
            out += _next_hand(t) * queues.per_card
    if not t.rules.hand:
        out += game.card * queues.per_card
    if t.rules.tokens:
        step = t.pawns[t.rules.step_row]
        out = where(step == CARD_STEP, out, (step + (t.rules.kinds - 1)) * queues.per_card)
    over = t.rules.players * queues.per_seat
    playing = (game.status == PLAYING) & (t.lane_number < t.lanes_used) & ~t.parked
    spill(queues.keys, where(playing, as_scores(game.seat) * queues.per_seat + as_scores(out), over))
    tops = queues.tops
    push_each(queues.slots, tops, queues.keys, t.starts)
    queues.live -= tops[over] - over * queues.capacity - (WIDTH - t.lanes_used)
    tops[over] = over * queues.capacity
