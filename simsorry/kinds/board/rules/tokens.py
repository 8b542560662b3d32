"""Fire and Ice: the options that the tokens give a player, and what becomes of the tokens after a move."""

from simsorry.core.records import NO_CARD
from simsorry.kinds.board.rules.guards import is_iced
from simsorry.kinds.board.rules.options import add_leg, add_no_move, add_token
from simsorry.kinds.board.rules.progress import in_start, is_out, on_track
from simsorry.kinds.board.rules.records import (
    COMPANION,
    FIRE_STEP,
    GIVE_FIRE,
    GIVE_ICE,
    ICE_STEP,
    JUMP,
    STAY,
)
from simsorry.kinds.board.rules.route import go_forward, put_on
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import everywhere, nowhere, only_where, top_where
from simsorry.simd.rows import lookup


@inline
def has_fire(t: Tile, pawn: int) -> Lanes:
    return t.pawns[t.rules.fire_row] == pawn if t.rules.tokens else nowhere()


@inline
def progress_of(t: Tile, seat: Seat, pawns: Rows, token: Lanes) -> Lanes:
    """Gives the progress of the seat's pawn that has the token, or START if none of its pawns has it."""
    progress = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        progress |= only_where(token == pawn, pawns[pawn])
    return progress


@inline
def follow(t: Tile, seat: Seat, row: int, progress: Lanes) -> None:
    """Updates which pawn has a token, after the seat's pawns have been sorted and so renumbered.

    `row` is the token's row in the position, and `progress` is where the token's pawn stands.
    """
    token = t.pawns[row]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        token = where((t.pawns[pawn] == progress) & ~in_start(progress), pawn, token)
    t.pawns[row] = token


@inline
def add_jumps(t: Tile, seat: Seat) -> None:
    leg = t.legs[0]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        distance = lookup(seat.jumps, t.rules.track, t.pawns[pawn])
        go_forward(t, leg, pawn, has_fire(t, pawn) & (distance != 0), distance, 0)
        add_leg(t, leg, JUMP, NO_CARD, pawn)
    add_no_move(t, everywhere(), STAY, NO_CARD)


@inline
def add_targets_for_ice(t: Tile, seat: Seat) -> None:
    for opponent in range(t.rules.opponents):
        others = t.seats[seat.opponents[opponent]]
        for pawn in range(others.first_pawn, others.first_pawn + others.out):
            add_token(t, on_track(t.rules, t.pawns[pawn]) & ~is_iced(t, pawn), GIVE_ICE, pawn)
    add_no_move(t, ~t.must_move, GIVE_ICE, NO_CARD)  # With no target, the ice leaves the board.


@inline
def add_carriers_for_fire(t: Tile, seat: Seat) -> None:
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        add_token(t, is_out(t.rules, t.pawns[pawn]) & ~has_fire(t, pawn), GIVE_FIRE, pawn)
    add_no_move(t, everywhere(), STAY, NO_CARD)


@inline
def add_companions(t: Tile, seat: Seat) -> None:
    """Lists the options of which pawn goes Home as a companion, after the pawn with the fire has reached Home.

    Pawns in Start are interchangeable, so the last stands for them all. If no pawn can go, the only option is to stay.
    """
    rules, leg, last = t.rules, t.legs[0], seat.first_pawn + t.rules.pawns - 1
    for pawn in range(seat.first_pawn, last + 1):
        may_go = t.pawns[pawn] != rules.home if pawn == last else is_out(rules, t.pawns[pawn])
        put_on(t, leg, pawn, may_go & ~is_iced(t, pawn), as_bytes(rules.home))
        add_leg(t, leg, COMPANION, NO_CARD, pawn)
    add_no_move(t, ~t.must_move, STAY, NO_CARD)


@inline
def move_tokens(t: Tile, after: Rows) -> Lanes:
    """Writes the tokens into `after`, which has the pawns after `t.move`, and says whether the fire has gone Home."""
    rules, move, step = t.rules, t.move, step_of(t)
    ice, fire, progress = t.pawns[rules.ice_row], t.pawns[rules.fire_row], as_bytes(0)
    if step == ICE_STEP:
        ice = move.a.pawn
    elif step == FIRE_STEP:
        fire = where(move.action == STAY, fire, move.a.pawn)
    for number in range(rules.players):
        progress |= progress_of(t, t.seats[number], after, fire)
    after[rules.ice_row], after[rules.fire_row] = ice, top_where(~is_out(rules, progress), fire)
    return progress == rules.home


@inline
def may_jump(t: Tile) -> Lanes:
    """Says whether the seat to move may jump a pawn ahead to the next fire square.

    The seat's pawn with the fire token must be on the track, and must not have the ice.
    """
    rules, fire, progress = t.rules, t.pawns[t.rules.fire_row], as_bytes(0)
    for number in range(rules.players):
        progress |= only_where(t.game.seat == number, progress_of(t, t.seats[number], t.pawns, fire))
    return on_track(rules, progress) & (fire != t.pawns[rules.ice_row])
