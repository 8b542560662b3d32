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
def is_safe(t: Tile, place: Lanes) -> Lanes:
    return lookup(t.guards.is_safe, t.rules.track, place) if t.rules.safe_squares else nowhere()


@inline
def is_iced(t: Tile, pawn: int) -> Lanes:
    """[4] Such a pawn does not move."""
    return t.pawns[t.rules.ice_row] == pawn if t.rules.tokens else nowhere()


@routine
def find_guards(t: Tile) -> None:
    guards, iced = t.guards, as_bytes(NOWHERE)
    for pawn in range(t.rules.all_pawns):
        place = t.place[pawn]
        safe = is_safe(t, place)
        guards.exposed[pawn], guards.sheltered[pawn] = (
            top_where(safe | is_iced(t, pawn), place),
            top_where(~safe, place),
        )
        iced = where(is_iced(t, pawn), place, iced)
    guards.iced = iced


@inline
def exposed(t: Tile, pawn: int) -> Lanes:
    """[3] Where a pawn that has not moved can be bumped."""
    return t.guards.exposed[pawn] if t.rules.guards else t.place[pawn]


@inline
def exposed_at(t: Tile, place: Lanes) -> Lanes:
    """[3] The same for a pawn that has just come to a place, and so is not iced."""
    return top_where(is_safe(t, place), place)


@inline
def is_guarded(t: Tile, pawn: int) -> Lanes:
    """[2] Of a pawn on the track."""
    return t.guards.exposed[pawn] == NOWHERE if t.rules.guards else nowhere()


@inline
def ends_on(leg: Leg | Landing, place: Lanes) -> Lanes:
    """[1, 3] By its landing, or at the end of its slide."""
    return (place == leg.first) | (place == leg.first + leg.length)


@routine
def meets_sheltered(t: Tile, leg: Leg, a: int, b: int) -> Lanes:
    """Whether it ends on a pawn that stands on a safe square. The pawns `a` and `b` have left theirs."""
    meets = nowhere()
    for pawn in range(t.rules.all_pawns):
        if pawn != a and pawn != b:
            meets |= ends_on(leg, t.guards.sheltered[pawn])
    return meets


@inline
def meets_newly_sheltered(t: Tile, leg: Leg, place: Lanes) -> Lanes:
    """The same for the move's other pawn, which has just come to `place`."""
    return is_safe(t, place) & ends_on(leg, place)
