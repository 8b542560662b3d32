"""The queues of a batch on a processor: taking a tile's games from one, and putting each game into its next."""

from simsorry.core.records import PLAYING
from simsorry.kinds.board.engine.sorting import next_queue
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.cpu.rows import push_each, reload
from simsorry.simd.jit import inline
from simsorry.simd.lanes import WIDTH, as_scores, lane_numbers, where
from simsorry.simd.layout import Span
from simsorry.simd.rows import spill


@inline
def fill_lanes(t: Tile, starts: Span[int], first: int, count: int) -> None:
    """Assigns `count` games to the tile's lanes, from the record offsets in `starts` that begin at index `first`.

    Spare lanes repeat the first game, so they store the same bytes as its lane. They are never queued.
    """
    t.lanes_used = count
    if count == WIDTH:
        spill(t.starts, reload(starts, first))
    else:
        for lane in range(WIDTH):
            t.starts[lane] = starts[first + (lane if lane < count else 0)]


@inline
def enqueue(t: Tile) -> None:
    """Puts each of the tile's games into the queue in which it waits for its next move.

    Games that are over, or parked to wait for the caller's choice, go to one last queue, which is then emptied.
    """
    queues, game = t.queues, t.game
    queue = next_queue(t, queues.live > queues.sorted_from)
    over = t.rules.players * queues.per_seat
    playing = (game.status == PLAYING) & (lane_numbers() < t.lanes_used) & ~t.parked
    spill(queues.keys, where(playing, as_scores(game.seat) * queues.per_seat + as_scores(queue), over))
    tops = queues.tops
    push_each(queues.slots, tops, queues.keys, t.starts)
    queues.live -= tops[over] - over * queues.capacity - (WIDTH - t.lanes_used)
    tops[over] = over * queues.capacity
