"""Loading games into the tile, storing them again, and queueing them for their next move."""

from typing import Any

from simsorry.engine.jit import inline, routine
from simsorry.engine.lanes import WIDTH, Lanes, anywhere, as_bytes, as_scores, larger, where
from simsorry.engine.route import is_out
from simsorry.engine.rows import BLOCK, gather, reload, rows_of, scatter, spill
from simsorry.engine.state import GAME_AT, PAWNS_AT, PILE_AT, PLAYING, Seat, Tile


@routine
def load_block(t: Tile, offset: int, rows: Any, top: int) -> None:
    gather(t.records, t.starts, offset, rows, top)


@routine
def store_block(records: Any, starts: Any, offset: int, rows: Any, top: int) -> None:
    scatter(records, starts, offset, rows, top)


@inline
def hand_at(t: Tile, seat: int) -> int:
    return t.stock_at + BLOCK * (1 + seat)


@inline
def store_pawns(t: Tile, records: Any, starts: Any, offset: int, pawns: Any) -> None:
    store_block(records, starts, offset, pawns, 0)
    if t.rules.all_pawns > BLOCK:
        store_block(records, starts, offset + BLOCK, pawns, BLOCK)


@routine
def load(t: Tile) -> None:
    load_block(t, GAME_AT, rows_of(t.game), 0)
    load_block(t, PILE_AT, t.pile, 0)
    load_block(t, PAWNS_AT, t.pawns, 0)
    if t.rules.all_pawns > BLOCK:
        load_block(t, PAWNS_AT + BLOCK, t.pawns, BLOCK)
    if t.rules.hand:
        load_block(t, t.stock_at, t.stock, 0)
        load_block(t, hand_at(t, t.seat), t.hand, 0)


@routine
def store(t: Tile) -> None:
    store_block(t.records, t.starts, GAME_AT, rows_of(t.game), 0)
    store_block(t.records, t.starts, PILE_AT, t.pile, 0)
    store_pawns(t, t.records, t.starts, PAWNS_AT, t.pawns)
    if t.rules.hand:
        store_block(t.records, t.starts, t.stock_at, t.stock, 0)
        store_block(t.records, t.starts, hand_at(t, t.seat), t.hand, 0)


@routine
def fill_lanes(t: Tile, starts: Any, first: int, count: int) -> None:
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
            out -= is_out(t.rules, t.pawns[pawn])
        most = larger(most, out)
    return most


@routine
def enqueue(t: Tile) -> None:
    """The pawns out only sort like games together, so that a tile's loops are short. No result rests on it."""
    queues, game, out = t.queues, t.game, as_bytes(0)
    if queues.live > 32 * WIDTH:
        for number in range(t.rules.players):
            if anywhere(game.seat == number):
                out = where(game.seat == number, _pawns_out(t, t.seats[number]), out)
    if not t.rules.hand:
        out += game.card * queues.per_card
    over = t.rules.players * queues.per_seat
    spill(
        queues.keys,
        where(game.status == PLAYING, as_scores(game.seat) * queues.per_seat + as_scores(out), over),
    )
    slots, tops, keys = queues.slots, queues.tops, queues.keys
    for lane in range(t.lanes_used):
        queue = keys[lane]
        top = tops[queue]
        queues.free_slots[lane], tops[queue] = top, top + 1
    for lane in range(t.lanes_used):  # In the first loop, each load would wait for this store's address.
        slots[queues.free_slots[lane]] = t.starts[lane]
    queues.live -= tops[over] - over * queues.capacity
    tops[over] = over * queues.capacity
