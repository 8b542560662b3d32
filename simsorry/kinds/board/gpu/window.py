"""What a GPU holds while it plays. The kernels read these structs, and Python fills them.

The *window* is all the games in play, from any number of batches. Games wait in queues by their *mover* and their card.
A mover is one seat's player under one set of rules and one key of luck, so batches that differ only in who sits in
the other seats share its queues. A *task* is as many games from one queue as a warp plays at once.
"""

from simsorry.core.records import MAX_SEATS
from simsorry.kinds.board.rules.records import safety_square
from simsorry.kinds.board.rules.tile import Tile
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.simd.layout import BYTE, WORD, Span, Struct, fixed, fixed_array, one, outside

KERNELS = ("admit", "plan", "arrange", "play")

QUEUE_BITS = 8  # A mover has a queue for each value of a byte.
NO_QUEUE = 2**31 - 1
SIZE_SPACING = 8  # Queues' sizes lie this many words apart, since a GPU makes additions within 32 bytes take turns.
LANDING_SQUARES = safety_square(MAX_SEATS, 0)  # Each batch has room to count the landings on this many squares.

# These index the first words of `Window.agenda`. After them come the tasks of the games that arrive.
MOVERS_IN_USE, SORTS_FINELY, ARRIVING_GAMES, ARRIVING_TASKS, FIRST_ARRIVAL = range(5)
# These index the words of a task of games that arrive.
ARRIVAL_BATCH, ARRIVAL_START, ARRIVAL_GAMES, ARRIVAL_ENTRY, ARRIVAL_WORDS = range(5)
# These index the words of a task in `Window.tasks`.
TASK_QUEUE, TASK_SLOT, TASK_GAMES, TASK_WORDS = range(4)
# A batch's row in `batches` has the mover of each seat, and then whether anyone still wants its games.
IS_WANTED, BATCH_WORDS = MAX_SEATS, MAX_SEATS + 1
# These index `Window.counts`. Threads run in no set order, so no thread reads a word that another sets in that kernel.
PLANNED_GAMES, PLANNED_TASKS, ARRANGED_GAMES, ARRANGED_TASKS, ENTRIES, COUNT_WORDS = range(6)


class Mover(Struct):
    tile: Tile = one(Tile)
    stock: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)  # It holds the whole deck as running totals of the cards.
    seat: int = fixed()
    has_weights: int = fixed()


class Window(Struct):
    movers: Span[Mover] = outside(Mover)
    agenda: Span[int] = outside(WORD)  # Python writes it before each launch.
    batches: Span[int] = outside(WORD)
    ended: Span[int] = outside(WORD)  # It counts, for each batch, the games that have left the window.
    counts: Span[int] = outside(WORD)
    sizes: Span[int] = outside(WORD)  # It counts, for each queue, the games that have joined it in this go.
    first_slots: Span[int] = outside(WORD)  # It holds, for each queue, the slot of its first game.
    tasks: Span[int] = outside(WORD)
    # Each game that has just moved has an entry, in no useful order.
    entry_start: Span[int] = outside(WORD)  # It holds the offset of the game's record.
    entry_batch: Span[int] = outside(WORD)
    entry_queue: Span[int] = outside(WORD)
    entry_rank: Span[int] = outside(WORD)  # It counts the games that joined the same queue earlier.
    # Each game that is about to move has a slot, and those of one queue stand together.
    slot_start: Span[int] = outside(WORD)
    slot_batch: Span[int] = outside(WORD)
    warp_bits: int = fixed()  # A warp has 2 to this power threads.
