"""The loop that plays a batch. A seat chooses inside the tile (fused) or asks Python (stepping)."""

from simsorry.engine.jit import call, inline, kernel, routine
from simsorry.engine.lanes import EVERY, WIDTH, anywhere, as_bytes, as_scores, larger, where
from simsorry.engine.outcome import has_choice, play_move, take_one_at_random
from simsorry.engine.pile import count_up, discard, draw, hand_size, roll
from simsorry.engine.state import (
    DRAWS,
    MAY_GO_AGAIN,
    NO_CARD,
    PAUSED,
    PLAYING,
    STOP,
    TURN,
    TURN_ENDS,
    UNFINISHED,
    WON,
    Tile,
)
from simsorry.engine.tiles import enqueue, fill_lanes, hand_at, load, load_block, store, store_block, unpack_bytes

FINISHED, UNDER_WAY = range(2)


@routine
def _admit(t: Tile) -> None:
    """Brings the next games into play: fills their hands, or draws their card unless one is given."""
    queues, rules = t.queues, t.rules
    t.lanes_used = min(WIDTH, t.games - queues.admitted)
    for lane in range(WIDTH):
        t.starts[lane] = (queues.admitted + (lane if lane < t.lanes_used else 0)) * t.record_size
    queues.admitted += t.lanes_used
    queues.live += t.lanes_used
    t.seat = 0
    load(t)
    unpack_bytes(t.game)
    for held in range(0 if t.offers.always else rules.hand):
        for seat in range(rules.players):
            store_block(t.records, t.starts, hand_at(t, t.seat), t.hand, 0)
            t.seat = seat
            load_block(t, hand_at(t, seat), t.hand, 0)
            roll(t)
            draw(t, hand_size(t) <= held)
    if not rules.hand:
        roll(t)
        draw(t, t.game.card == NO_CARD)
    store(t)
    enqueue(t)


@inline
def _keep_highest(t: Tile) -> None:
    best = as_scores(-32768)
    for i in range(t.option_count):
        option = t.options[i]
        option.score = where(option.legal, option.score, -32768)
        best = larger(best, option.score)
    for i in range(t.option_count):
        option = t.options[i]
        option.legal &= option.score == best


@inline
def _end_go(t: Tile) -> None:
    rules, game, move = t.rules, t.game, t.move
    ends = (move.again == TURN_ENDS) & ~move.wins
    out_of_turns = ends & (game.words[TURN] == rules.max_turns)
    ends &= ~out_of_turns
    count_up(t, TURN, ends)
    game.seat = where(ends, t.seats[t.seat].next, t.seat)
    game.status = (move.wins & WON) | (out_of_turns & UNFINISHED)
    game.may_stop = move.again == MAY_GO_AGAIN
    if rules.hand:
        discard(t, move.card)
    draw(t, move.action != STOP if rules.hand else as_bytes(EVERY))
    if t.pause_at:
        pauses = (game.status == PLAYING) & (game.words[DRAWS] == t.pause_at)
        game.status = where(pauses, PAUSED + t.seat, game.status)


@routine
def _choose_and_play(t: Tile, chooser: int) -> None:
    roll(t)
    if t.watch.note:
        call(t.watch.look, t)
    if chooser and anywhere(has_choice(t)):
        call(chooser, t)
        _keep_highest(t)
    take_one_at_random(t)
    play_move(t, t.pawns)
    if t.watch.note:
        call(t.watch.note, t)
    _end_go(t)
    store(t)
    enqueue(t)


@inline
def _play_answered(t: Tile) -> None:
    """Plays the tiles for which Python has just chosen."""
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
    if seat.asks and (t.offers.always or anywhere(has_choice(t))):
        call(t.offer, t)
    else:
        _choose_and_play(t, seat.score)


@inline
def _must_return(t: Tile, budget: int) -> bool:
    return budget <= 0 or t.offers.row_count > t.offers.row_limit or t.watch.logged > t.watch.log_limit


@kernel
def advance(t: Tile, budget: int) -> int:
    """Plays until about `budget` options have been looked at, a seat asks, or a buffer is full.

    A queue waits until it fills a tile. As the batch empties, or when none does, less will do.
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
        least = 1 if queues.idle >= t.rules.players else min(WIDTH, 1 + queues.live // (4 * WIDTH))
        queues.idle += 1
        queue = t.seat * queues.per_seat
        for card in range(1 if t.rules.hand else t.rules.kinds):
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
