"""What a move earns by a bump or by reaching Home, and the limit on a streak of cards that draw again.

The rules that are cited here are under "Extra rolls" in docs/rules.md.
"""

from simsorry.core.records import NO_CARD
from simsorry.kinds.board.rules.counts import spend_count
from simsorry.kinds.board.rules.dice import is_fresh, of_the_roll
from simsorry.kinds.board.rules.options import add_no_move, add_penalty
from simsorry.kinds.board.rules.progress import is_home, is_out
from simsorry.kinds.board.rules.records import DOUBLE, FORFEIT, MUST_GO_AGAIN, TURN_ENDS
from simsorry.kinds.board.rules.route import count_at, count_home
from simsorry.kinds.board.rules.stacks import is_in_a_blockade
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import everywhere, nowhere, only_where, zero_where


@inline
def _lengthens_a_streak(t: Tile) -> Lanes:
    """Says whether the card in play would itself draw again. With two dice, a double would."""
    if t.rules.two_dice:
        return of_the_roll(t, DOUBLE) != 0
    return everywhere() if t.cards[t.card].again else nowhere()


@routine
def add_forfeits(t: Tile, seat: Seat) -> Lanes:
    """Lists the one option of each game whose card is one too many in a streak, and gives those lanes (rules 2, 3)."""
    rules, card = t.rules, NO_CARD if t.rules.two_dice else t.card
    is_forfeit = _lengthens_a_streak(t) & (t.pawns[rules.streak_row] == rules.streak_limit - 1)
    if rules.two_dice:
        is_forfeit &= is_fresh(t)
    unpunished = is_forfeit
    if rules.streak_penalty and anywhere(is_forfeit):
        for pawn in range(seat.first_pawn + seat.out - 1, seat.first_pawn - 1, -1):  # The foremost comes first.
            goes = unpunished & is_out(rules, t.pawns[pawn]) & ~is_home(rules, t.pawns[pawn])
            add_penalty(t, goes, card, pawn)
            unpunished &= ~goes
    add_no_move(t, unpunished, FORFEIT, card)
    return is_forfeit


@inline
def _opponents_in_start(t: Tile, pawns: Rows) -> Lanes:
    count = as_bytes(0)
    for opponent in range(t.rules.opponents):
        count += count_at(t, t.seats[t.seats[t.seat].opponents[opponent]], pawns, START)
    return count


@inline
def _side_at_home(t: Tile, pawns: Rows) -> Lanes:
    count = as_bytes(0)
    for member in range(t.rules.team_size):
        count += count_home(t, t.seats[t.seats[t.seat].team[member]], pawns)
    return count


@routine
def note_before_the_move(t: Tile) -> None:
    """Keeps what `grant_extra_goes` must know of the position, which the move may be about to overwrite."""
    rules, extras, mover = t.rules, t.extras, t.seats[t.seat]
    if rules.rewards:
        extras.opponents_in_start, extras.at_home = _opponents_in_start(t, t.pawns), _side_at_home(t, t.pawns)
    extras.lengthens, extras.blockade_left = _lengthens_a_streak(t), as_bytes(0)
    for pawn in range(mover.first_pawn, mover.first_pawn + (mover.out if rules.two_dice else 0)):
        extras.blockade_left |= only_where((t.move.a.pawn == pawn) & is_in_a_blockade(t, pawn), t.pawns[pawn])


@routine
def grant_extra_goes(t: Tile, moved: Rows, after: Rows) -> None:
    """Decides whether the mover goes again (rule 1). `moved` has the pawns after the card's own move."""
    rules, move, extras = t.rules, t.move, t.extras
    bumps = comes_home = nowhere()
    if rules.rewards:
        bumps = _opponents_in_start(t, moved) > extras.opponents_in_start
        comes_home = _side_at_home(t, moved) > extras.at_home
    if rules.two_dice:
        extras.ends_a_card = spend_count(t, after, bumps, comes_home)
        return
    earns = (bumps if rules.again_after_bump else nowhere()) | (comes_home if rules.again_after_home else nowhere())
    ends = (move.action == FORFEIT) | (move.wins if rules.places else nowhere())
    move.again, extras.ends_a_card = zero_where(ends, where(earns, MUST_GO_AGAIN, move.again)), everywhere()


@inline
def count_the_streak(t: Tile, after: Rows) -> None:
    extras, streak = t.extras, t.pawns[t.rules.streak_row]
    streak = where(extras.ends_a_card, only_where(extras.lengthens, streak + 1), streak)
    after[t.rules.streak_row] = zero_where(t.move.again == TURN_ENDS, streak)
