"""The stepping driver's two kernels: one hands a tile's options to Python, one recalls the answer."""

from simsorry.board.outcome import play_move
from simsorry.board.records import PAWNS_AT
from simsorry.board.tile import Tile
from simsorry.drivers.choosing import forget_second_pawn, take
from simsorry.drivers.tiles import store_block, store_position, used_lanes
from simsorry.simd.jit import call, kernel
from simsorry.simd.lanes import WIDTH, as_bytes, as_scores, lane_bits, lowest_lane
from simsorry.simd.masks import everywhere
from simsorry.simd.rows import BLOCK, reload, rows_from


@kernel
def offer(t: Tile) -> None:
    """Writes each game's options as consecutive rows, and sets the tile aside."""
    offers, used, score = t.offers, used_lanes(t), t.seats[t.seat].score
    counts, starts = offers.cursors, offers.starts
    for lane in range(WIDTH):
        counts[lane] = 0
    for i in range(t.option_count):
        bits = lane_bits(t.options[i].legal)
        for lane in range(WIDTH):
            counts[lane] += (bits >> lane) & 1
    for lane in range(t.lanes_used):
        offers.asked[offers.game_count + lane] = t.starts[lane]
        offers.first_row[offers.game_count + lane] = offers.row_count
        counts[lane], offers.row_count = offers.row_count, offers.row_count + counts[lane]
    if score:
        call(score, t)
    for i in range(t.option_count):
        option = t.options[i]
        forget_second_pawn(t)
        take(t, option, everywhere())
        play_move(t, offers.after)
        t.move.score[0], t.move.score[1] = as_bytes(option.score), as_bytes(option.score >> 8)
        for lane in range(WIDTH):  # Lanes without this option write to the row after the last.
            starts[lane] = offers.row_count * offers.row_size
        bits = lane_bits(option.legal) & used
        while bits:
            lane = lowest_lane(bits)
            starts[lane] = counts[lane] * offers.row_size
            counts[lane] += 1
            bits &= bits - 1
        store_block(offers.rows, starts, 0, rows_from(t.move, BLOCK), 0)
        store_position(t, offers.rows, starts, BLOCK, offers.after)
    store_position(t, t.records, t.starts, PAWNS_AT, t.pawns)  # A move names its pawns in sorted order.
    offers.tiles[2 * offers.tile_count], offers.tiles[2 * offers.tile_count + 1] = t.card, t.lanes_used
    offers.tile_count += 1
    offers.game_count += t.lanes_used


@kernel
def recall(t: Tile) -> None:
    """Scores 1 for the options that Python marked as best."""
    offers = t.offers
    for lane in range(WIDTH):
        offers.cursors[lane] = offers.first_row[offers.game_count + (lane if lane < t.lanes_used else 0)]
    for i in range(t.option_count):
        bits = lane_bits(t.options[i].legal)
        while bits:
            lane = lowest_lane(bits)
            offers.marks[lane] = offers.best[offers.cursors[lane]]
            offers.cursors[lane] += 1
            bits &= bits - 1
        t.options[i].score = as_scores(reload(offers.marks, 0))
