"""The kernels that play games on a GPU. Only the process that `building.py` starts imports this module.

`admit` brings new games into the window. Then `plan`, `arrange` and `play`, in that order, give every game one go.
Each kernel runs in many threads at once, and has ended in all of them before the next begins. A thread holds a tile
of WIDTH games. The threads of a warp take their games from one queue, so they take the same path through the rules.
"""

from simsorry.core.records import NOBODY, PLAYING
from simsorry.kinds.board.engine.choosing import has_choice, keep_highest, let_slip, score_alike, take_one_at_random
from simsorry.kinds.board.engine.dealing import deal
from simsorry.kinds.board.engine.scoring import score_by_weights
from simsorry.kinds.board.engine.sorting import next_queue
from simsorry.kinds.board.engine.transposing import load, store
from simsorry.kinds.board.engine.watch import note_detail, note_position
from simsorry.kinds.board.gpu.window import (
    ARRANGED_GAMES,
    ARRANGED_TASKS,
    ARRIVAL_BATCH,
    ARRIVAL_ENTRY,
    ARRIVAL_GAMES,
    ARRIVAL_START,
    ARRIVAL_WORDS,
    ARRIVING_GAMES,
    ARRIVING_TASKS,
    BATCH_WORDS,
    ENTRIES,
    FIRST_ARRIVAL,
    IS_WANTED,
    LANDING_SQUARES,
    MOVERS_IN_USE,
    NO_QUEUE,
    PLANNED_GAMES,
    PLANNED_TASKS,
    QUEUE_BITS,
    SIZE_SPACING,
    SORTS_FINELY,
    TASK_GAMES,
    TASK_QUEUE,
    TASK_SLOT,
    TASK_WORDS,
    Mover,
    Window,
)
from simsorry.kinds.board.rules.generator import generate
from simsorry.kinds.board.rules.outcome import end_go, play_move
from simsorry.kinds.board.rules.pile import find_luck
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import inline, kernel
from simsorry.simd.lanes import WIDTH, anywhere, as_bytes, score_of, where
from simsorry.simd.masks import nowhere
from simsorry.simd.rows import add_to, spill

_BLANK_RECORD = 0  # A record of zeros lies at this offset, and lanes without a game play on it.


@inline
def _game_in(w: Window, thread: int, lane: int) -> int:
    """Gives which game a thread holds in `lane`, as an index among the games that its warp plays together.

    Neighbouring threads take neighbouring games.
    """
    return (lane << w.warp_bits) + (thread & ((1 << w.warp_bits) - 1))


@inline
def _fresh_tile(w: Window, mover: Mover, thread: int, games: int) -> Tile:
    """Gives a thread's tile, set up for its share of the `games` games that its warp is about to play.

    `mover` holds the rules and the seat's player. The thread's own memory begins full of junk, so this sets the fields
    that Python sets on a processor.
    """
    t = mover.tile
    t.seat, t.card, t.lanes_used = mover.seat, 0, 0
    t.game.may_stop = nowhere()  # `load` does not set this row under rules in which nobody may stop.
    for card in range(t.rules.card_count):
        t.stock[card] = as_bytes(mover.stock[card])
    for lane in range(WIDTH):
        t.starts[lane], t.watch.first_landing[lane] = _BLANK_RECORD, 0
        t.lanes_used += _game_in(w, thread, lane) < games
    return t


@inline
def _note_next_queues(w: Window, t: Tile) -> None:
    next_seat = where(t.game.status == PLAYING, t.game.seat, NOBODY)
    spill(t.queues.keys, score_of(next_queue(t, w.agenda[SORTS_FINELY] != 0), next_seat))


@inline
def _enter(w: Window, t: Tile, lane: int, batch: int, entry: int) -> None:
    """Writes the game in `lane` at index `entry` of the list of games in play, and counts it in its next queue.

    A game that is over, or whose batch is no longer wanted, is counted among the ended games of `batch` instead.
    """
    seat, among_seats_queues = t.queues.keys[lane] >> QUEUE_BITS, t.queues.keys[lane] & 255
    if seat == NOBODY or not w.batches[batch * BATCH_WORDS + IS_WANTED]:
        w.entry_queue[entry] = NO_QUEUE
        add_to(w.ended, batch, 1)
    else:
        queue = (w.batches[batch * BATCH_WORDS + seat] << QUEUE_BITS) + among_seats_queues
        w.entry_start[entry], w.entry_batch[entry], w.entry_queue[entry] = t.starts[lane], batch, queue
        w.entry_rank[entry] = add_to(w.sizes, queue * SIZE_SPACING, 1)


@kernel
def admit(w: Window, thread: int, threads: int) -> None:
    """Deals the first cards of newly arrived games, and appends those games to the list of games in play."""
    if thread == 0:
        w.counts[ENTRIES] = w.counts[ARRANGED_GAMES] + w.agenda[ARRIVING_GAMES]
    task = thread >> w.warp_bits
    while task < w.agenda[ARRIVING_TASKS]:
        at = FIRST_ARRIVAL + task * ARRIVAL_WORDS
        batch, first_entry = w.agenda[at + ARRIVAL_BATCH], w.counts[ARRANGED_GAMES] + w.agenda[at + ARRIVAL_ENTRY]
        t = _fresh_tile(w, w.movers[w.batches[batch * BATCH_WORDS]], thread, w.agenda[at + ARRIVAL_GAMES])
        for lane in range(t.lanes_used):
            t.starts[lane] = w.agenda[at + ARRIVAL_START] + _game_in(w, thread, lane) * t.record_size
        deal(t)
        _note_next_queues(w, t)
        for lane in range(t.lanes_used):
            _enter(w, t, lane, batch, first_entry + _game_in(w, thread, lane))
        task += threads >> w.warp_bits


@kernel
def plan(w: Window, thread: int, threads: int) -> None:
    """Reserves consecutive array slots for the games of each queue, and cuts them into tasks of one warp each."""
    queue, games_in_a_task = thread, WIDTH << w.warp_bits
    while queue < w.agenda[MOVERS_IN_USE] << QUEUE_BITS:
        size = w.sizes[queue * SIZE_SPACING]
        if size:
            first_slot, tasks = add_to(w.counts, PLANNED_GAMES, size), ((size - 1) // WIDTH >> w.warp_bits) + 1
            first_task = add_to(w.counts, PLANNED_TASKS, tasks)
            w.sizes[queue * SIZE_SPACING], w.first_slots[queue] = 0, first_slot
            for task in range(tasks):
                at, before = (first_task + task) * TASK_WORDS, task * games_in_a_task
                w.tasks[at + TASK_QUEUE], w.tasks[at + TASK_SLOT] = queue, first_slot + before
                w.tasks[at + TASK_GAMES] = min(size - before, games_in_a_task)
        queue += threads


@kernel
def arrange(w: Window, thread: int, threads: int) -> None:
    """Copies each game in play from the unsorted list to the slot that `plan` reserved for it.

    That puts the games of each queue side by side.
    """
    if thread == 0:
        w.counts[ARRANGED_GAMES], w.counts[ARRANGED_TASKS] = w.counts[PLANNED_GAMES], w.counts[PLANNED_TASKS]
        w.counts[PLANNED_GAMES], w.counts[PLANNED_TASKS] = 0, 0
    entry = thread
    while entry < w.counts[ENTRIES]:
        if w.entry_queue[entry] != NO_QUEUE:
            slot = w.first_slots[w.entry_queue[entry]] + w.entry_rank[entry]
            w.slot_start[slot], w.slot_batch[slot] = w.entry_start[entry], w.entry_batch[entry]
        entry += threads


@inline
def _choose(t: Tile, mover: Mover) -> None:
    slips = t.seats[t.seat].slips
    if (mover.has_weights or slips) and anywhere(has_choice(t)):
        if mover.has_weights:
            score_by_weights(t)
        else:
            score_alike(t)
        if slips:
            let_slip(t)
        keep_highest(t)
    take_one_at_random(t)


@inline
def _play_a_go(t: Tile, mover: Mover) -> None:
    load(t)
    generate(t)
    find_luck(t)
    if t.detail_at:
        note_position(t)
    _choose(t, mover)
    play_move(t, t.pawns)
    if t.detail_at:
        note_detail(t)
    end_go(t)
    store(t)


@kernel
def play(w: Window, thread: int, threads: int) -> None:
    """Plays one move in every game that `arrange` has sorted, and lists each game again with its next queue."""
    if thread == 0:
        w.counts[ENTRIES] = w.counts[ARRANGED_GAMES]
    task = thread >> w.warp_bits
    while task < w.counts[ARRANGED_TASKS]:
        queue, first_slot = w.tasks[task * TASK_WORDS + TASK_QUEUE], w.tasks[task * TASK_WORDS + TASK_SLOT]
        mover = w.movers[queue >> QUEUE_BITS]
        t = _fresh_tile(w, mover, thread, w.tasks[task * TASK_WORDS + TASK_GAMES])
        t.card = (queue & 255) // t.queues.per_card
        for lane in range(t.lanes_used):
            slot = first_slot + _game_in(w, thread, lane)
            t.starts[lane], t.watch.first_landing[lane] = w.slot_start[slot], w.slot_batch[slot] * LANDING_SQUARES
        _play_a_go(t, mover)
        _note_next_queues(w, t)
        for lane in range(t.lanes_used):
            slot = first_slot + _game_in(w, thread, lane)
            _enter(w, t, lane, w.slot_batch[slot], slot)
        task += threads >> w.warp_bits
