"""The compiled loop that plays small games one by one. It can log their moves, and leave choices to Python."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from simsorry.core.records import NOBODY, PLAYING
from simsorry.simd.jit import inline, wide
from simsorry.small_game_driver.choosing import choosing_in
from simsorry.small_game_driver.records import ASKING, TO_LIST, TO_LOG
from simsorry.small_game_driver.turns import (
    ASKED,
    MOVES_IN_A_CALL,
    after_a_move,
    luck_of_a_choice,
    pass_the_turn,
    won_by,
)

if TYPE_CHECKING:
    from simsorry.small_game_driver.game_code import GameCode


def loop_for(code: "GameCode") -> Callable[..., None]:
    """Makes the loop for one game. The game's functions are compiled into it, which is why each needs its own."""
    roll, legal, play, choose = code.roll, code.legal, code.play, choosing_in(code)

    @inline
    def write_option(game: Any, settings: Any, move: int, option: Any) -> None:
        option.state, option.move, option.card = game.state, move, move & 0xFF
        following = play(option.state, settings, wide(game.seat), move)
        option.winner = won_by(following) if following < 0 else NOBODY
        option.next = won_by(following) if following < 0 else following % ASKED
        option.is_asked = following >= ASKED

    @inline
    def log_move(work: Any, game: Any, settings: Any, count: int, move: int, log: Any) -> None:
        games, options, notes = log
        games[work.logged] = game
        write_option(game, settings, move, options[work.logged])
        note = notes[work.logged]
        note.game, note.options, note.could = work.next_game, count, 0
        for at in range(count):
            note.could |= 1 << (work.moves[at] & 31)
        work.logged += 1

    def advance(works: Any, all_settings: Any, games: Any, best: Any, questions: Any, log: Any) -> None:
        """Plays each game, from index `work.next_game` on, until it ends or a player in Python must choose.

        The waiting choices are written to `questions`, and `best` flags the options that Python chose when it was last
        asked. It returns early if a buffer is full, or after a fixed number of moves.
        """
        work, settings, budget = works[0], all_settings[0], MOVES_IN_A_CALL
        asked, firsts, options = questions
        while work.next_game < len(games):
            game = games[work.next_game]
            if game.status == PLAYING:
                work.before = game
            while game.status == PLAYING:
                budget, seat = budget - 1, wide(game.seat)
                if budget < 0 or work.rows + len(work.moves) > len(options) or work.logged == len(log[0]):
                    return
                if not game.has_rolled:
                    roll(game.state, settings, seat, wide(game.go), (work.key, game, -1, 0))
                    game.has_rolled = 1
                count = legal(game.state, settings, seat, work.moves)
                if work.mode == TO_LIST or (work.chooser[seat] == ASKING and count > 1 and game.answer < 0):
                    asked[work.asked], firsts[work.asked] = work.next_game, work.rows
                    for at in range(count):
                        write_option(game, settings, work.moves[at], options[work.rows + at])
                    work.asked, work.rows = work.asked + 1, work.rows + count
                    break
                if not count:
                    pass_the_turn(game, settings, 0 if seat + 1 == settings.players else seat + 1)
                    continue
                luck = luck_of_a_choice(work.key, work.stream[seat], wide(game.deal), wide(game.turns), wide(game.go))
                move = work.moves[choose(work, game, settings, count, best, luck)]
                if work.mode == TO_LOG:
                    log_move(work, game, settings, count, move, log)
                after_a_move(game, settings, play(game.state, settings, seat, move))
            work.next_game += 1

    return advance
