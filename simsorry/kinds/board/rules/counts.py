"""The playing of a roll of two dice, one count at a time. The rules cited here are under "Two dice" in docs/rules.md.

The lanes of a tile hold different counts, so an option names the slot of its count (see dice.py) in place of a card.
Once it is played, the move gets the card that shows this count, or the action of a bonus.
"""

from simsorry.core.records import NO_CARD
from simsorry.kinds.board.rules.actions import CODES
from simsorry.kinds.board.rules.dice import count_in_slot, is_barred, is_spent, of_the_roll, plays_dice
from simsorry.kinds.board.rules.options import add_leg
from simsorry.kinds.board.rules.progress import in_start, is_home, is_out
from simsorry.kinds.board.rules.records import (
    AT_ONCE,
    BARRED,
    BONUSES,
    BUMP_BONUS,
    COUNTS,
    DOUBLE,
    FORFEIT,
    FOUR_COUNTS,
    HOME_BONUS,
    LEFT,
    MUST_GO_AGAIN,
    PASS,
    ROLL_ROWS,
    STEPS_PLAYED,
    is_played,
)
from simsorry.kinds.board.rules.route import go_forward
from simsorry.kinds.board.rules.stacks import stands_for_its_stack
from simsorry.kinds.board.rules.tile import SUMS, Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import nowhere, one_less, one_more, only_where, top_where, zero_where
from simsorry.simd.rows import lookup

BOTH_DICE = 2  # This stands in for a slot, in the option that starts a pawn with the sum of the dice.
_FORWARD, _START = CODES["forward"], CODES["start"]


@inline
def _sum_of_unused_dice(t: Tile) -> Lanes:
    are_unused = (of_the_roll(t, STEPS_PLAYED) == 0) & (of_the_roll(t, DOUBLE) != FOUR_COUNTS)
    return only_where(are_unused, of_the_roll(t, COUNTS) + of_the_roll(t, COUNTS + 1))


@inline
def _add_forwards(t: Tile, seat: Seat, slot: int, count: Lanes) -> None:
    leg = t.legs[0]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        start = t.pawns[pawn]
        allowed = (count != 0) & is_out(t.rules, start) & stands_for_its_stack(t, seat, pawn)
        go_forward(t, leg, pawn, allowed & ~is_barred(t, start, start + count), count, 0)
        add_leg(t, leg, _FORWARD, slot, pawn)


@inline
def _add_starts(t: Tile, seat: Seat, first: Lanes, second: Lanes, wanted: Lanes) -> None:
    """Lists the options that start a pawn with one of the two counts on offer, or with both dice (rule 3)."""
    pawn, leg = seat.first_pawn + t.rules.pawns - 1, t.legs[0]
    wanted &= plays_dice(t) & in_start(t.pawns[pawn])
    if anywhere(wanted):
        go_forward(t, leg, pawn, wanted, 1, 0)
        free = leg.free
        for slot in range(BOTH_DICE + 1):
            count = _sum_of_unused_dice(t) if slot == BOTH_DICE else second if slot else first
            leg.free = free & lookup(t.by_count.starts, SUMS, count)
            add_leg(t, leg, _START, slot, pawn)


@routine
def add_options_of_roll(t: Tile, seat: Seat, wanted: Lanes) -> None:
    """Lists each count on offer with each square that it can move a pawn from (rule 2)."""
    first, second = only_where(wanted, count_in_slot(t, 0)), only_where(wanted, count_in_slot(t, 1))
    second = zero_where(second == first, second)
    for slot in range(2):
        _add_forwards(t, seat, slot, second if slot else first)
    _add_starts(t, seat, first, second, wanted)


@inline
def _name_the_count(t: Tile, was_a_die: Lanes) -> None:
    """Gives `t.move` the card of its count in place of its slot. A bonus and a pass have no card."""
    move = t.move
    slot, is_a_move = move.card, is_played(move.action)
    count = where(slot == BOTH_DICE, _sum_of_unused_dice(t), where(slot == 1, count_in_slot(t, 1), count_in_slot(t, 0)))
    move.card = top_where(~(is_a_move & was_a_die), lookup(t.by_count.card, SUMS, count) + NO_CARD)
    move.action = where(is_a_move & ~was_a_die, slot + BUMP_BONUS, move.action)


assert HOME_BONUS == BUMP_BONUS + 1, "the action of a bonus is found from its slot"


@routine
def spend_count(t: Tile, after: Rows, bumps: Lanes, comes_home: Lanes) -> Lanes:
    """Writes the roll as `t.move` leaves it into the position `after`, and gives the lanes in which it is over.

    A pass gives up all that was on offer at this step. The masks say where the move bumps, and where it reaches Home.
    """
    rules, move, first, extras = t.rules, t.move, t.rules.roll_row, t.extras
    was_a_die, was_due, double = plays_dice(t), of_the_roll(t, AT_ONCE), of_the_roll(t, DOUBLE)
    was_a_bonus, is_a_move, is_a_pass, slot = (
        ~(was_a_die | was_due),
        is_played(move.action),
        move.action == PASS,
        move.card,
    )
    _name_the_count(t, was_a_die)
    earns = bumps if rules.bump_bonus else nowhere()
    is_due = earns & was_a_die & (double == FOUR_COUNTS)
    for field in range(ROLL_ROWS):
        after[first + field] = t.pawns[first + field]
    for each in range(2):
        uses = is_a_move & ((slot == each) | (slot == BOTH_DICE))
        left, bonuses = first + LEFT + each, first + BONUSES + each
        after[left] = zero_where(was_a_die & is_a_pass, one_less(after[left], was_a_die & uses))
        after[bonuses] = zero_where(was_a_bonus & is_a_pass, one_less(after[bonuses], was_a_bonus & uses))
    after[first + BONUSES] = one_more(after[first + BONUSES], earns & ~is_due)
    if rules.home_bonus:
        after[first + BONUSES + 1] = one_more(after[first + BONUSES + 1], comes_home)
    after[first + AT_ONCE] = is_due
    is_remembered = (extras.blockade_left != 0) & ~is_home(rules, move.a.to)
    after[first + BARRED] = where(is_remembered, extras.blockade_left, after[first + BARRED])
    after[first + BARRED + 1] = where(is_remembered, move.a.to, after[first + BARRED + 1])
    after[first + STEPS_PLAYED] += 1
    is_cut_short = move.wins | (move.action == FORFEIT)
    is_over = is_spent(t, after) | is_cut_short
    for field in range(ROLL_ROWS):
        after[first + field] = zero_where(is_over, after[first + field])
    move.again = only_where(~is_over | ((double != 0) & ~is_cut_short), MUST_GO_AGAIN)
    return is_over
