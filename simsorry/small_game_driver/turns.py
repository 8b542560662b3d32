"""The luck of a small game and the order of its turns, which every loop that plays one shares."""

from typing import Any

from simsorry import own_game
from simsorry.core.luck import threefry
from simsorry.core.records import UNFINISHED, WON
from simsorry.simd.jit import checked, inline, wide

MOVES_IN_A_CALL = 200_000  # A kernel then returns, so that Ctrl-C never waits long.
MOST_MOVES_IN_A_TURN = 100_000
ASKED = own_game._ASKED
NO_MOVE, NO_SUCH_SEAT, ENDLESS_TURN, BAD_COUNT = range(4)  # These are the ways to break the driver's contract.


class Fault(Exception):
    """Raised by compiled code when a game breaks the driver's contract. Its argument says how."""


@checked
def refuse(fault: int) -> None:
    """Compiled code that allocates nothing can raise only constants, so each has a line of its own."""
    if fault == NO_MOVE:
        raise Fault(NO_MOVE)
    if fault == NO_SUCH_SEAT:
        raise Fault(NO_SUCH_SEAT)
    if fault == ENDLESS_TURN:
        raise Fault(ENDLESS_TURN)
    raise Fault(BAD_COUNT)


won_by, ask = inline(own_game.won_by), inline(own_game.ask)


@inline
def _two_words(key: Any, stream: int, deal: int, turn: int, number: int) -> tuple[int, int]:
    """Gives two random 32-bit words for draw `number` of a turn.

    The generator's counter is the turn and the number, so a deal rolls the same in a turn whatever was played before.
    The counter has room for eight numbers a turn. Each further eight use a key of their own.
    """
    return threefry(wide(key[0]) ^ number >> 3, wide(key[1]) ^ stream, deal, turn * 8 + (number & 7))


@inline
def luck_of_a_die(key: Any, deal: int, turn: int, dice_rolled: int) -> int:
    return _two_words(key, 0, deal, turn, dice_rolled)[0]


@inline
def luck_of_a_choice(key: Any, stream: int, deal: int, turn: int, go: int) -> int:
    """Gives the word that breaks ties and makes slips. Each `stream` gives other words."""
    return _two_words(key, stream, deal, turn, go)[1]


@inline
def roll_die(luck: Any, sides: int) -> int:
    """Gives a number from 0 to `sides - 1`, each as likely as the others. It is a game's only source of chance.

    `luck` holds the key, the game, and the number and the word of one die that may have been worked out ahead.
    """
    key, game, number_ahead, word = luck
    if not 0 < sides <= 2_000_000_000:
        refuse(BAD_COUNT)
    if game.dice_rolled != number_ahead:
        word = luck_of_a_die(key, wide(game.deal), wide(game.turns), wide(game.dice_rolled))
    game.dice_rolled += 1
    return word * wide(sides) >> 32


@inline
def pass_the_turn(game: Any, settings: Any, seat: int) -> None:
    if game.turns == settings.max_turns:
        game.status = UNFINISHED
    else:
        game.seat, game.turns, game.go, game.dice_rolled, game.has_rolled = seat, game.turns + 1, 0, 0, 0


@inline
def after_a_move(game: Any, settings: Any, following: int) -> None:
    owner = wide(game.asked_by) - 1 if game.asked_by else wide(game.seat)
    game.draws, game.go, game.has_rolled, game.answer, game.asked_by = game.draws + 1, game.go + 1, 0, -1, 0
    if following < 0:
        game.seat, game.status = won_by(following), WON
    elif following < ASKED and following != owner:
        pass_the_turn(game, settings, following)
    elif game.go > MOST_MOVES_IN_A_TURN:
        refuse(ENDLESS_TURN)
    else:
        game.seat, game.asked_by = following % ASKED, (owner + 1) * (following >= ASKED)
