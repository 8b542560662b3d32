"""The kernels by which Python chooses. They come in pairs: one hands a tile's options out, one reads the answer."""

import numpy as np

from simsorry.kinds.board.engine.choosing import has_choice, keep_highest, take, take_one_at_random
from simsorry.kinds.board.engine.transposing import store_option, store_position, used_lanes
from simsorry.kinds.board.rules.options import forget
from simsorry.kinds.board.rules.outcome import play_move
from simsorry.kinds.board.rules.records import PAWNS_AT
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.cpu.rows import reload
from simsorry.simd.jit import call, inline, kernel, routine, wide
from simsorry.simd.lanes import WIDTH, as_bytes, as_scores, as_words, lane_bits, lowest_lane, other_lanes
from simsorry.simd.masks import everywhere


@routine
def _write_options(t: Tile, lanes: int) -> None:
    """Writes the options of each of these lanes as consecutive records, for Python to read."""
    offers, score = t.offers, t.seats[t.seat].score
    counts, starts = offers.cursors, offers.starts
    for lane in range(WIDTH):
        counts[lane] = 0
    for i in range(t.option_count):
        bits = lane_bits(t.options[i].legal)
        for lane in range(WIDTH):
            counts[lane] += (bits >> lane) & 1
    bits = lanes
    while bits:
        lane = lowest_lane(bits)
        offers.asked[offers.game_count], offers.first_row[offers.game_count] = t.starts[lane], offers.row_count
        counts[lane], offers.row_count = offers.row_count, offers.row_count + counts[lane]
        offers.game_count += 1
        bits = other_lanes(bits)
    if score:
        call(score, t)
    for i in range(t.option_count):
        option = t.options[i]
        bits = lane_bits(option.legal) & lanes
        if not bits:
            continue
        forget(t.move.b)
        take(t, option, everywhere())
        play_move(t, offers.after)
        t.move.score[0], t.move.score[1] = as_bytes(option.score), as_bytes(option.score >> 8)
        t.move.parts = as_bytes(option.parts)
        for lane in range(WIDTH):  # Lanes without this option write to the row after the last.
            starts[lane] = offers.row_count * offers.row_size
        while bits:
            lane = lowest_lane(bits)
            starts[lane] = counts[lane] * offers.row_size
            counts[lane] += 1
            bits = other_lanes(bits)
        store_option(t, offers.rows, starts, 0, offers.after)
    store_position(t, t.records, t.starts, PAWNS_AT, t.pawns)  # A move names its pawns in sorted order.


@routine
def _read_marks(t: Tile) -> None:
    """Reads Python's answer into the tile: an option that Python marked as best scores 1, and any other scores 0.

    Each game's marks lie in `t.offers.best`, from the index that `t.offers.cursors` has for its lane.
    """
    offers = t.offers
    for i in range(t.option_count):
        bits = lane_bits(t.options[i].legal)
        while bits:
            lane = lowest_lane(bits)
            offers.marks[lane] = offers.best[offers.cursors[lane]]
            offers.cursors[lane] += 1
            bits = other_lanes(bits)
        t.options[i].score = as_scores(reload(offers.marks, 0))


@kernel
def offer(t: Tile) -> None:
    """Writes out the options of every game in the tile for Python, and sets the tile aside until Python has chosen."""
    offers = t.offers
    _write_options(t, used_lanes(t))
    offers.tiles[2 * offers.tile_count], offers.tiles[2 * offers.tile_count + 1] = t.card, t.lanes_used
    offers.tile_count += 1


@kernel
def recall(t: Tile) -> None:
    offers = t.offers
    for lane in range(WIDTH):
        offers.cursors[lane] = offers.first_row[offers.game_count + (lane if lane < t.lanes_used else 0)]
    _read_marks(t)


@inline
def _game_in(t: Tile, lane: int) -> int:
    return wide(np.uint32(t.starts[lane]) // np.uint32(t.record_size))


@kernel
def reply_to_each_card(t: Tile) -> None:
    """Writes, for each game and each card of the deck, the position after the best move with that card.

    The best move is the first of the options that the weights of the player to move score highest.
    """
    offers, cards = t.offers, t.rules.card_count
    t.choice_luck = as_words(0)
    for lane in range(WIDTH):
        offers.starts[lane] = _game_in(t, lane) * cards * offers.row_size
    for card in range(cards):
        if card:  # The games came from the first card's queue, so its options are listed already.
            t.card, t.game.card = card, as_bytes(card)
            call(t.generate, t)
        if t.option_count > 1:
            call(t.seats[t.seat].score, t)
            keep_highest(t)
        take_one_at_random(t)
        play_move(t, offers.after)
        store_position(t, offers.rows, offers.starts, card * offers.row_size, offers.after)
    t.queues.live -= t.lanes_used


@kernel
def park(t: Tile) -> None:
    """Parks the tile's games that have a choice for which Python has given no answer yet.

    Their options are written out for Python, and their records stay unchanged. The tile's other games are played on.
    """
    offers = t.offers
    for lane in range(WIDTH):
        offers.marks[lane] = offers.answers[_game_in(t, lane)] != 0
    t.parked = has_choice(t) & (reload(offers.marks, 0) == 0)
    bits = lane_bits(t.parked)
    if bits:
        _write_options(t, bits & used_lanes(t))
    while bits:
        t.starts[lowest_lane(bits)] = offers.spare_record
        bits = other_lanes(bits)


@kernel
def recall_parked(t: Tile) -> None:
    """Scores the tile's options by the choices that Python has made for the games that were waiting (parked).

    A game with no answer reads the start of the array of marks, which cannot change its move.
    """
    offers = t.offers
    for lane in range(WIDTH):
        offers.cursors[lane] = max(offers.answers[_game_in(t, lane)] - 1, 0)
    for lane in range(t.lanes_used):
        offers.answers[_game_in(t, lane)] = 0
    _read_marks(t)
