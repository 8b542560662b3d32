"""The start of a turn under rules with effects: a shield ends, and then the turn is lost or `each_turn` runs.

It is a step with one option and no card, so that logs and tables show it as they show any move. A turn that has
none of those three passes over it. See rules 5 and 6 of Effects in docs/rules.md.
"""

from simsorry.core.records import NO_CARD, PLAYING
from simsorry.kinds.board.rules.effects import effects_of, meets_condition
from simsorry.kinds.board.rules.options import add_no_move
from simsorry.kinds.board.rules.records import BEGIN_TURN, CARD_STEP, LOSE_TURN, TURN_START_STEP
from simsorry.kinds.board.rules.tile import Seat, Tile
from simsorry.kinds.board.settings.inventions import EACH_TURN
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import nowhere, only_where


@inline
def add_turn_start(t: Tile, seat: Seat) -> None:
    is_lost = t.pawns[t.rules.skips_row] & seat.bit != 0 if t.rules.has_skips else nowhere()
    add_no_move(t, is_lost, LOSE_TURN, NO_CARD)
    add_no_move(t, ~is_lost, BEGIN_TURN, NO_CARD)


@inline
def end_shield_and_skip(t: Tile, position: Rows) -> None:
    others = ~as_bytes(t.seats[t.seat].bit)
    if t.rules.has_shields:
        position[t.rules.shields_row] &= others
    if t.rules.has_skips:
        position[t.rules.skips_row] &= others


@inline
def _has_work(t: Tile) -> Lanes:
    """Says whether the seat to move has a shield or a turn to lose, or meets the `if` of any effect of `each_turn`."""
    rules, marks, has_work = t.rules, as_bytes(0), nowhere()
    if rules.has_shields:
        marks |= t.pawns[rules.shields_row]
    if rules.has_skips:
        marks |= t.pawns[rules.skips_row]
    for seat in range(rules.players):
        has_work |= only_where(t.game.seat == seat, marks & t.seats[seat].bit) != 0
    for effect in effects_of(t, EACH_TURN):
        has_work |= meets_condition(t, effect, t.game.seat)
    return has_work


@routine
def pass_idle_turn_starts(t: Tile) -> Lanes:
    """Brings each game to its card, unless it is at a start of a turn that has work, and gives where it is."""
    waits = (t.pawns[t.rules.step_row] == TURN_START_STEP) & (t.game.status == PLAYING) & _has_work(t)
    t.pawns[t.rules.step_row] = where(waits, TURN_START_STEP, CARD_STEP)
    return waits
