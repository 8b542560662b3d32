"""Playing on after a win, to decide second and later places, as the setting `places` asks.

A player who has finished is passed over, until only one is left.
"""

from simsorry.core.records import NOBODY, PLAYING, WON
from simsorry.kinds.board.rules.records import TURN_ENDS
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import nowhere, one_more


@inline
def has_finished(t: Tile, seat: int) -> Lanes:
    return t.pawns[t.rules.places_row + seat] != 0 if t.rules.places else nowhere()


@routine
def take_place(t: Tile, after: Rows) -> None:
    """Writes each seat's finishing place after `t.move` into the position `after`, and notes whose turn is next."""
    rules, move, place, following = t.rules, t.move, as_bytes(1), as_bytes(t.seat)
    for opponent in range(rules.opponents - 1, -1, -1):
        other = t.seats[t.seat].opponents[opponent]
        place, following = one_more(place, has_finished(t, other)), where(has_finished(t, other), following, other)
    t.is_last = move.wins & (place == rules.players - 1)
    for seat in range(rules.players):
        takes = move.wins if seat == t.seat else t.is_last & ~has_finished(t, seat)
        after[rules.places_row + seat] = where(
            takes, place if seat == t.seat else place + 1, t.pawns[rules.places_row + seat]
        )
    move.next = where(move.again == TURN_ENDS, following, t.seat)


@routine
def name_the_winner(t: Tile) -> None:
    """Marks each game that has stopped as won by the seat that finished first, if any seat has finished.

    That includes a game that was cut off at `max_turns` while the others played on for their places.
    """
    game, first = t.game, as_bytes(NOBODY)
    for seat in range(t.rules.players):
        first = where(t.pawns[t.rules.places_row + seat] == 1, seat, first)
    is_won = (game.status != PLAYING) & (first != NOBODY)
    game.seat, game.status = where(is_won, first, game.seat), where(is_won, WON, game.status)
