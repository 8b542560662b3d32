"""Fire and Ice: the options of each token step, what becomes of the tokens, and which step comes next.

The record's `step` is the next step that may apply. At JUMP_STEP and ICE_STEP a go is to begin, and the card is spent.
"""

from simsorry.core.records import NO_CARD, PLAYING
from simsorry.kinds.board.rules.guards import is_iced
from simsorry.kinds.board.rules.options import add_leg, add_no_move, add_token
from simsorry.kinds.board.rules.pile import draw
from simsorry.kinds.board.rules.records import (
    CARD_STEP,
    COMPANION,
    COMPANION_STEP,
    FIRE_STEP,
    GIVE_FIRE,
    GIVE_ICE,
    ICE_STEP,
    JUMP,
    JUMP_STEP,
    MUST_GO_AGAIN,
    STAY,
    TURN_ENDS,
)
from simsorry.kinds.board.rules.route import go_forward, in_start, is_out, on_track, put_on
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import everywhere, nowhere, only_where, top_where
from simsorry.simd.rows import lookup


@inline
def has_fire(t: Tile, pawn: int) -> Lanes:
    return t.pawns[t.rules.fire_row] == pawn if t.rules.tokens else nowhere()


@inline
def progress_of(t: Tile, seat: Seat, pawns: Rows, token: Lanes) -> Lanes:
    """Of the seat's pawn that has the token, and START if none has."""
    progress = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        progress |= only_where(token == pawn, pawns[pawn])
    return progress


@inline
def follow(t: Tile, seat: Seat, row: int, progress: Lanes) -> None:
    """Finds a token's pawn again by its progress, once the seat's pawns have been sorted."""
    token = t.pawns[row]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        token = where((t.pawns[pawn] == progress) & ~in_start(progress), pawn, token)
    t.pawns[row] = token


@inline
def _add_jumps(t: Tile, seat: Seat) -> None:
    leg = t.legs[0]
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        steps = lookup(seat.jumps, t.rules.track, t.pawns[pawn])
        go_forward(t, leg, pawn, has_fire(t, pawn) & (steps != 0), steps, 0)
        add_leg(t, leg, JUMP, NO_CARD, pawn)
    add_no_move(t, everywhere(), STAY, NO_CARD)


@inline
def _add_places_for_ice(t: Tile, seat: Seat) -> None:
    for opponent in range(t.rules.opponents):
        others = t.seats[seat.opponents[opponent]]
        for pawn in range(others.first_pawn, others.first_pawn + others.out):
            add_token(t, on_track(t.rules, t.pawns[pawn]) & ~is_iced(t, pawn), GIVE_ICE, pawn)
    add_no_move(t, ~t.must_move, GIVE_ICE, NO_CARD)  # To nobody: it leaves the board.


@inline
def _add_places_for_fire(t: Tile, seat: Seat) -> None:
    for pawn in range(seat.first_pawn, seat.first_pawn + seat.out):
        add_token(t, is_out(t.rules, t.pawns[pawn]) & ~has_fire(t, pawn), GIVE_FIRE, pawn)
    add_no_move(t, everywhere(), STAY, NO_CARD)


@inline
def _add_companions(t: Tile, seat: Seat) -> None:
    """Pawns in Start are interchangeable, so the last stands for them all."""
    rules, leg, last = t.rules, t.legs[0], seat.first_pawn + t.rules.pawns - 1
    for pawn in range(seat.first_pawn, last + 1):
        may_go = t.pawns[pawn] != rules.home if pawn == last else is_out(rules, t.pawns[pawn])
        put_on(t, leg, pawn, may_go & ~is_iced(t, pawn), as_bytes(rules.home))
        add_leg(t, leg, COMPANION, NO_CARD, pawn)
    add_no_move(t, ~t.must_move, STAY, NO_CARD)


@routine
def add_token_step(t: Tile, seat: Seat) -> None:
    step = step_of(t)
    if step == JUMP_STEP:
        _add_jumps(t, seat)
    elif step == ICE_STEP:
        _add_places_for_ice(t, seat)
    elif step == FIRE_STEP:
        _add_places_for_fire(t, seat)
    else:
        _add_companions(t, seat)


@routine
def move_tokens(t: Tile, after: Rows) -> None:
    """Given the pawns after `t.move`, writes the tokens and the next step, and keeps the turn going until its last."""
    rules, move, step = t.rules, t.move, step_of(t)
    ice, fire, progress = t.pawns[rules.ice_row], t.pawns[rules.fire_row], as_bytes(0)
    if step == ICE_STEP:
        ice = move.a.pawn
    elif step == FIRE_STEP:
        fire = where(move.action == STAY, fire, move.a.pawn)
    for number in range(rules.players):
        progress |= progress_of(t, t.seats[number], after, fire)
    after[rules.ice_row], after[rules.fire_row] = ice, top_where(~is_out(rules, progress), fire)
    if step in (CARD_STEP, COMPANION_STEP):
        takes_companion = (progress == rules.home) & ~move.wins if step == CARD_STEP else nowhere()
        next_go = where(move.again == TURN_ENDS, as_bytes(JUMP_STEP), ICE_STEP)
        after[rules.step_row] = where(takes_companion, COMPANION_STEP, next_go)
        move.again = where(takes_companion, MUST_GO_AGAIN, move.again)
    else:
        after[rules.step_row] = as_bytes(CARD_STEP if step == FIRE_STEP else step + 1)


@inline
def goes_again_after_step(t: Tile) -> Lanes:
    """A companion ends the card's go, which has moved a pawn."""
    return (
        lookup(t.by_card.again, MAX_CARD_TYPES, t.game.card)
        if step_of(t) == COMPANION_STEP
        else as_bytes(MUST_GO_AGAIN)
    )


@inline
def _may_jump(t: Tile) -> Lanes:
    """Whether the seat to move has the fire on the track, free of the ice. Otherwise it could only stay."""
    rules, fire, progress = t.rules, t.pawns[t.rules.fire_row], as_bytes(0)
    for number in range(rules.players):
        progress |= only_where(t.game.seat == number, progress_of(t, t.seats[number], t.pawns, fire))
    return on_track(rules, progress) & (fire != t.pawns[rules.ice_row])


@routine
def pass_idle_steps(t: Tile, has_card: Lanes) -> None:
    """Those of the tokens that the card does not move."""
    card, step = t.game.card, t.pawns[t.rules.step_row]
    step = where(has_card & (step == ICE_STEP) & ~lookup(t.by_card.ice, MAX_CARD_TYPES, card), FIRE_STEP, step)
    is_idle = has_card & (step == FIRE_STEP) & ~lookup(t.by_card.fire, MAX_CARD_TYPES, card)
    t.pawns[t.rules.step_row] = where(is_idle, CARD_STEP, step)


@routine
def reach_next_step(t: Tile, needs_card: Lanes) -> None:
    """Passes over the steps that do not apply. A card is drawn only after the jump, so that no choice can see it."""
    game, step = t.game, t.pawns[t.rules.step_row]
    jumps = (step == JUMP_STEP) & _may_jump(t) & (game.status == PLAYING)
    draw(t, needs_card & ~jumps)
    game.card = top_where(jumps, game.card)
    t.pawns[t.rules.step_row] = where((step == JUMP_STEP) & ~jumps, ICE_STEP, step)
    pass_idle_steps(t, everywhere())


@inline
def begins_a_go(t: Tile) -> Lanes:
    step = t.pawns[t.rules.step_row]
    return (step == JUMP_STEP) | (step == ICE_STEP)
