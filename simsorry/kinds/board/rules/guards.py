"""Guarded pawns: those on a safe square, and the one with the ice.

Numbers in brackets are those of the rules under "Guarded pawns" in docs/rules.md.
"""

from simsorry.kinds.board.rules.records import NOWHERE, Landing
from simsorry.kinds.board.rules.tile import Leg, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.masks import nowhere, top_where
from simsorry.simd.rows import lookup


@inline
def is_safe(t: Tile, square: Lanes) -> Lanes:
    return lookup(t.guards.is_safe, t.rules.track, square) if t.rules.safe_squares else nowhere()


@inline
def is_iced(t: Tile, pawn: int) -> Lanes:
    """[4] Says whether the pawn has the ice, and so does not move."""
    return t.pawns[t.rules.ice_row] == pawn if t.rules.tokens else nowhere()


@routine
def find_guards(t: Tile) -> None:
    guards, iced = t.guards, as_bytes(NOWHERE)
    for pawn in range(t.rules.all_pawns):
        square = t.square[pawn]
        safe = is_safe(t, square)
        guards.exposed[pawn], guards.sheltered[pawn] = (
            top_where(safe | is_iced(t, pawn), square),
            top_where(~safe, square),
        )
        iced = where(is_iced(t, pawn), square, iced)
    guards.iced = iced


@inline
def exposed(t: Tile, pawn: int) -> Lanes:
    """[3] Gives the square on which a pawn that has not moved can be bumped, or NOWHERE if it is guarded."""
    return t.guards.exposed[pawn] if t.rules.guards else t.square[pawn]


@inline
def exposed_at(t: Tile, square: Lanes) -> Lanes:
    """[3] Gives the square, or NOWHERE if it is safe. This is `exposed` for a pawn that has just moved there."""
    return top_where(is_safe(t, square), square)


@inline
def is_guarded(t: Tile, pawn: int) -> Lanes:
    """[2] Says whether a pawn that is on the track is on a safe square or has the ice."""
    return t.guards.exposed[pawn] == NOWHERE if t.rules.guards else nowhere()


@inline
def ends_on(leg: Leg | Landing, square: Lanes) -> Lanes:
    """[1, 3] Says whether the leg lands on the square, or ends its slide there."""
    return (square == leg.first) | (square == leg.first + leg.length)


@routine
def meets_sheltered(t: Tile, leg: Leg, a: int, b: int) -> Lanes:
    """Says whether the leg ends on a pawn that stands on a safe square, apart from `a` and `b`, which have left."""
    meets = nowhere()
    for pawn in range(t.rules.all_pawns):
        if pawn != a and pawn != b:
            meets |= ends_on(leg, t.guards.sheltered[pawn])
    return meets


@inline
def meets_newly_sheltered(t: Tile, leg: Leg, square: Lanes) -> Lanes:
    """Says whether the leg ends on the move's other pawn, which has just come to `square` and is safe there."""
    return is_safe(t, square) & ends_on(leg, square)
