"""The compiled loop that plays many small games together, if they have few moves and a small state.

It plays the same games as loop.py does, up to twice as fast, but cannot log moves or leave a choice to Python. In each
round, every game in a window makes one move. So their luck can be worked out in vectors, and the games that chose the
same move can be played one after another, which lets the processor predict the branches of the rules.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from simsorry.core.records import PLAYING
from simsorry.simd.jit import inline, wide
from simsorry.small_game_driver.choosing import choosing_in
from simsorry.small_game_driver.turns import MOVES_IN_A_CALL, after_a_move, luck_of_a_choice, luck_of_a_die

if TYPE_CHECKING:
    from simsorry.small_game_driver.game_code import GameCode

_GAMES = 128
_MOST_MOVES = 7  # Each move has a queue, and the lengths of all queues must fit one number, with a byte for each.
_MOST_BYTES = 256  # With a larger state, the window would not fit the processor's nearest cache.

# A window holds the games that are being played. Each has a place in the rows from `index` to `choice_luck`.
WINDOW = np.dtype(
    [
        ("live", "<i8"),  # So many places are in use.
        ("index", "<u4", (_GAMES,)),  # This is where the game is in its batch.
        *((name, "<u4", (_GAMES,)) for name in ("deal", "turn", "go", "dice_rolled", "stream")),
        *((name, "<u4", (_GAMES,)) for name in ("die_luck", "choice_luck")),
        ("queues", "<u4", (_MOST_MOVES, _GAMES)),  # For each move, this has the indices of the games that chose it.
    ]
)


def fits_a_window(code: "GameCode") -> bool:
    return code.is_a_file and code.most_moves <= _MOST_MOVES and code.state.itemsize <= _MOST_BYTES


@inline
def _enter(window: Any, work: Any, game: Any, index: int, live: int) -> int:
    """Puts a game in the first free place, unless it is over, and gives the number of places in use."""
    if game.status != PLAYING:
        return live
    at = np.uint64(live)  # An index without a sign spares the test for a negative one.
    window.index[at], window.deal[at], window.turn[at] = index, game.deal, game.turns
    window.go[at], window.dice_rolled[at], window.stream[at] = game.go, game.dice_rolled, work.stream[game.seat]
    return live + 1


@inline
def _find_luck(window: Any, work: Any, live: int) -> None:
    """Works out each game's luck for its next die and for its choice. The game works out any further dice itself.

    The compiler makes 32-bit vector code of these loops only while they are apart, and all that they read has 32 bits.
    """
    key = wide(work.key[0]), wide(work.key[1])
    for at in range(live):
        deal, turn = wide(window.deal[at]), wide(window.turn[at])
        window.die_luck[at] = luck_of_a_die(key, deal, turn, wide(window.dice_rolled[at]))
    for at in range(live):
        deal, turn = wide(window.deal[at]), wide(window.turn[at])
        window.choice_luck[at] = luck_of_a_choice(key, wide(window.stream[at]), deal, turn, wide(window.go[at]))


@inline
def _length_of(move: int, lengths: int) -> int:
    """The lengths of the queues are the bytes of one number, which is much faster to update than a list is."""
    return lengths >> 8 * move & 0xFF


def window_loop_for(code: "GameCode") -> Callable[..., None]:
    roll, legal, play, choose, moves = code.roll, code.legal, code.play, choosing_in(code), code.most_moves

    @inline
    def roll_in_each(window: Any, work: Any, settings: Any, games: Any, live: int) -> None:
        for at in range(live):
            game = games[window.index[at]]
            if not game.has_rolled:
                luck = work.key, game, wide(game.dice_rolled), wide(window.die_luck[at])
                roll(game.state, settings, wide(game.seat), wide(game.go), luck)

    @inline
    def choose_in_each(window: Any, work: Any, settings: Any, games: Any, live: int) -> int:
        """Puts each game in the queue of the move that it chooses, and gives the lengths of the queues."""
        lengths = 0
        for at in range(live):
            index, luck = window.index[at], wide(window.choice_luck[at])
            count = legal(games[index].state, settings, wide(games[index].seat), work.moves)
            # No seat is Python's, so the flags of its choices are never read, and any list can stand in for them.
            move = work.moves[np.uint64(choose(work, games[index], settings, count, work.ties, luck))]
            window.queues[np.uint64(move), _length_of(move, lengths)] = index
            lengths += 1 << 8 * move
        return lengths

    @inline
    def play_in_each(window: Any, work: Any, settings: Any, games: Any, lengths: int) -> int:
        """Plays the queued moves, and gives the number of games that go on."""
        live = 0
        for move in range(moves):
            for at in range(_length_of(move, lengths)):
                index = window.queues[move, at]
                game = games[index]
                after_a_move(game, settings, play(game.state, settings, wide(game.seat), move))
                live = _enter(window, work, game, index, live)
        return live

    def advance_together(windows: Any, works: Any, all_settings: Any, games: Any) -> None:
        """Plays a fixed number of moves, in the window's games and then in those from index `work.next_game` on."""
        window, work, settings = windows[0], works[0], all_settings[0]
        live, budget = window.live, MOVES_IN_A_CALL
        while budget > 0 and (live or work.next_game < len(games)):
            while live < _GAMES and work.next_game < len(games):
                live = _enter(window, work, games[work.next_game], work.next_game, live)
                work.next_game += 1
            budget -= live
            _find_luck(window, work, live)
            roll_in_each(window, work, settings, games, live)
            lengths = choose_in_each(window, work, settings, games, live)
            live = play_in_each(window, work, settings, games, lengths)
        window.live = live

    return advance_together
