"""The rolling of two dice, and the counts that a roll has left. See "Two dice" in docs/rules.md.

A roll is played in steps of one count each. At any step at most two different counts are on offer: the two dice, a
double and its underside, or the two bonuses. So each has a *slot*, 0 or 1, and the position holds the slots' counts.
"""

from simsorry.core.luck import below, threefry
from simsorry.core.records import PLAYING
from simsorry.kinds.board.rules.progress import in_start
from simsorry.kinds.board.rules.records import (
    AT_ONCE,
    BARRED,
    BONUSES,
    COUNTS,
    DOUBLE,
    FOUR_COUNTS,
    LEFT,
    PLAIN_DOUBLE,
    ROLL_ROWS,
    STEPS_PLAYED,
)
from simsorry.kinds.board.rules.tile import Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, larger, smaller, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import nowhere, only_where, word_one_more, zero_where

_SECOND_DIE = 1 << 31  # This marks the counter of the second die's random number.
OPPOSITE_FACES = 7  # The two opposite faces of a die add up to this.


@inline
def of_the_roll(t: Tile, field: int) -> Lanes:
    return t.pawns[t.rules.roll_row + field]


@inline
def has_dice(t: Tile, position: Rows) -> Lanes:
    """Says whether the roll in a position has dice left, as opposed to bonuses."""
    return (position[t.rules.roll_row + LEFT] | position[t.rules.roll_row + LEFT + 1]) != 0


@inline
def is_spent(t: Tile, position: Rows) -> Lanes:
    """Says whether the roll in a position has nothing left to play."""
    first = t.rules.roll_row
    bonuses = position[first + BONUSES] | position[first + BONUSES + 1] | position[first + AT_ONCE]
    return ~has_dice(t, position) & (bonuses == 0)


@inline
def plays_dice(t: Tile) -> Lanes:
    """Says whether this step is for a die. Bonuses wait for the dice, unless one is due at once (rules 4 and 5)."""
    return has_dice(t, t.pawns) & ~of_the_roll(t, AT_ONCE)


@inline
def count_in_slot(t: Tile, slot: int) -> Lanes:
    """Gives the count that a slot offers at this step, or 0 for none."""
    die = only_where(of_the_roll(t, LEFT + slot) != 0, of_the_roll(t, COUNTS + slot))
    bonus = only_where(of_the_roll(t, BONUSES + slot) != 0, t.rules.home_bonus if slot else t.rules.bump_bonus)
    at_once = as_bytes(0 if slot else t.rules.bump_bonus)
    return where(of_the_roll(t, AT_ONCE), at_once, where(has_dice(t, t.pawns), die, bonus))


@inline
def is_barred(t: Tile, start: Lanes, end: Lanes) -> Lanes:
    """Says whether a move would rebuild the blockade that was last left in this roll (rule 6)."""
    return (of_the_roll(t, BARRED) == start) & (of_the_roll(t, BARRED + 1) == end)


@inline
def _mover_waits(t: Tile) -> Lanes:
    """Says whether the seat that is now to move in each game has a pawn in Start."""
    waits = nowhere()
    for pawn in range(t.rules.all_pawns):
        waits |= in_start(t.pawns[pawn]) & (t.game.seat == t.owner[pawn])
    return waits


@routine
def open_roll(t: Tile, wanted: Lanes) -> None:
    """Turns the two dice that the position shows into the counts of a fresh roll (rule 1)."""
    first, one, two = t.rules.roll_row, of_the_roll(t, COUNTS), of_the_roll(t, COUNTS + 1)
    is_double = one == two
    has_four = is_double & ~_mover_waits(t) if t.rules.undersides else nowhere()
    two, each = where(has_four, OPPOSITE_FACES - one, two), where(has_four, as_bytes(2), 1)
    for field in range(ROLL_ROWS):
        t.pawns[first + field] = zero_where(wanted, t.pawns[first + field])
    t.pawns[first + COUNTS] |= only_where(wanted, smaller(one, two))
    t.pawns[first + COUNTS + 1] |= only_where(wanted, larger(one, two))
    t.pawns[first + LEFT] |= only_where(wanted, each)
    t.pawns[first + LEFT + 1] |= only_where(wanted, each)
    t.pawns[first + DOUBLE] |= only_where(wanted & is_double, where(has_four, as_bytes(FOUR_COUNTS), PLAIN_DOUBLE))


@inline
def _count_rolled(t: Tile, luck: Lanes) -> Lanes:
    depth, count = below(luck, t.stock[t.rules.card_count - 1]), as_bytes(0)
    for card in range(t.rules.card_count - 1, -1, -1):
        count = where(depth < t.stock[card], t.cards[card].forward, count)
    return count


@routine
def roll(t: Tile, wanted: Lanes) -> None:
    """Rolls in those lanes of `wanted` whose last roll is spent. Both dice together count as one draw.

    All the games of a seat share a queue, which is that of the first card.
    """
    game, first = t.game, t.rules.roll_row + COUNTS
    game.card = zero_where(wanted, game.card)
    wanted &= is_spent(t, t.pawns) | (game.status != PLAYING)
    second_luck = threefry(t.key[0], t.key[1], game.deal, game.draws | _SECOND_DIE)[0]
    t.pawns[first] = where(wanted, _count_rolled(t, t.card_luck), t.pawns[first])
    t.pawns[first + 1] = where(wanted, _count_rolled(t, second_luck), t.pawns[first + 1])
    game.draws = word_one_more(game.draws, wanted)
    open_roll(t, wanted)


@inline
def is_fresh(t: Tile) -> Lanes:
    return of_the_roll(t, STEPS_PLAYED) == 0
