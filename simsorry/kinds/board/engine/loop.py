"""The loop that plays a batch. A seat either chooses inside the tile, or has its options handed to Python."""

from simsorry.core.records import PAUSED, PLAYING
from simsorry.kinds.board.engine.choosing import has_choice, keep_highest, let_slip, take_one_at_random
from simsorry.kinds.board.engine.dealing import deal
from simsorry.kinds.board.engine.queues import enqueue, fill_lanes
from simsorry.kinds.board.engine.transposing import load, store
from simsorry.kinds.board.rules.outcome import end_go, play_move
from simsorry.kinds.board.rules.pile import find_luck
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import call, inline, kernel, routine
from simsorry.simd.lanes import WIDTH, anywhere, where
from simsorry.simd.masks import nowhere

FINISHED, UNDER_WAY = range(2)


@routine
def _admit(t: Tile) -> None:
    """Brings the next games into play."""
    queues = t.queues
    t.lanes_used = min(WIDTH, t.games - queues.admitted)
    for lane in range(WIDTH):
        t.starts[lane] = (queues.admitted + (lane if lane < t.lanes_used else 0)) * t.record_size
    queues.admitted += t.lanes_used
    queues.live += t.lanes_used
    deal(t)
    enqueue(t)


@routine
def _choose_and_play(t: Tile, chooser: int) -> None:
    find_luck(t)
    if t.watch.after_move:
        call(t.watch.before_move, t)
    if chooser and anywhere(has_choice(t)):
        call(chooser, t)
        if t.seats[t.seat].slips:
            let_slip(t)
        keep_highest(t)
    take_one_at_random(t)
    play_move(t, t.pawns)
    if t.watch.after_move:
        call(t.watch.after_move, t)
    end_go(t)
    if t.pause_at:
        pauses = (t.game.status == PLAYING) & (t.game.draws == t.pause_at)
        t.game.status = where(pauses, PAUSED + t.seat, t.game.status)
    store(t)
    enqueue(t)


@inline
def _play_answered(t: Tile) -> None:
    """Plays the moves that Python has just chosen, in the tiles of games that were set aside to wait for it."""
    offers, first = t.offers, 0
    for tile in range(offers.tile_count):
        t.card, count = offers.tiles[2 * tile], offers.tiles[2 * tile + 1]
        fill_lanes(t, offers.asked, first, count)
        offers.game_count = first
        load(t)
        call(t.generate, t)
        _choose_and_play(t, t.recall)
        first += count
    offers.tile_count, offers.game_count, offers.row_count = 0, 0, 0


@inline
def _play_tile(t: Tile) -> None:
    seat = t.seats[t.seat]
    load(t)
    call(t.generate, t)
    if not (seat.asks and (t.offers.always or anywhere(has_choice(t)))):
        _choose_and_play(t, seat.score)
        return
    call(t.offer, t)
    if t.offers.parks:
        if anywhere(~t.parked):
            _choose_and_play(t, t.recall)
        else:
            t.queues.live -= t.lanes_used
        t.parked = nowhere()


@inline
def _must_return(t: Tile, budget: int) -> bool:
    return budget <= 0 or t.offers.row_count > t.offers.row_limit or t.watch.logged > t.watch.log_limit


@kernel
def advance(t: Tile, budget: int) -> int:
    """Plays the batch's games for a while, and gives FINISHED if all are over, or else UNDER_WAY.

    It returns when about `budget` options have been looked at, a seat needs Python to choose, or a buffer is full. A
    queue of games usually waits until it fills a tile. Fewer games will do as the batch empties, or if no queue is
    full.
    """
    queues, tops = t.queues, t.queues.tops
    if t.offers.tile_count:
        _play_answered(t)
    while True:
        while queues.admitted < t.games and queues.live + WIDTH <= queues.window:
            _admit(t)
        if not queues.live:
            return FINISHED
        t.seat = queues.seat
        least = 1 if queues.idle >= t.rules.players else min(WIDTH, 1 + queues.live // 128)
        queues.idle += 1
        queue = t.seat * queues.per_seat
        for card in range(queues.cards):
            for _ in range(queues.per_card):
                while tops[queue] - queue * queues.capacity >= least:
                    if _must_return(t, budget):
                        return UNDER_WAY
                    count = min(WIDTH, tops[queue] - queue * queues.capacity)
                    tops[queue] -= count
                    fill_lanes(t, queues.slots, tops[queue], count)
                    t.card, queues.idle = card, 0
                    _play_tile(t)
                    budget -= t.option_count + 8
                queue += 1
        queues.seat = t.seats[t.seat].next
        if t.offers.tile_count:
            return UNDER_WAY
