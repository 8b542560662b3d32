"""Guarded pawns, which cannot be bumped: the *sheltered* ones, on a safe square or with a shield, and the iced one.

The rules that are cited here are under "Guarded pawns" in docs/rules.md.
"""

from simsorry.kinds.board.rules.records import NOWHERE, Landing
from simsorry.kinds.board.rules.tile import Leg, Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.masks import nowhere, top_where
from simsorry.simd.rows import lookup


@inline
def is_safe(t: Tile, square: Lanes) -> Lanes:
    return lookup(t.guards.is_safe, t.rules.track, square) if t.rules.safe_squares else nowhere()


@inline
def has_shield(t: Tile, seat: Seat) -> Lanes:
    return t.pawns[t.rules.shields_row] & seat.bit != 0 if t.rules.has_shields else nowhere()


@inline
def is_sheltered(t: Tile, seat: Seat, square: Lanes) -> Lanes:
    """Says whether a pawn of this seat would be sheltered on `square`. A shield guards pawns on the track only."""
    return is_safe(t, square) | (has_shield(t, seat) & (square < t.rules.track))


@inline
def is_iced(t: Tile, pawn: int) -> Lanes:
    """Says whether the pawn has the ice token, and so cannot move (rule 4 of Guarded pawns in docs/rules.md)."""
    return t.pawns[t.rules.ice_row] == pawn if t.rules.tokens else nowhere()


@routine
def find_guards(t: Tile) -> None:
    guards, iced = t.guards, as_bytes(NOWHERE)
    for pawn in range(t.rules.all_pawns):
        square = t.square[pawn]
        safe = is_sheltered(t, t.seats[t.owner[pawn]], square)
        guards.exposed[pawn], guards.sheltered[pawn] = (
            top_where(safe | is_iced(t, pawn), square),
            top_where(~safe, square),
        )
        iced = where(is_iced(t, pawn), square, iced)
    guards.iced = iced


@inline
def exposed(t: Tile, pawn: int) -> Lanes:
    """Gives the square on which a pawn that has not moved can be bumped.

    That is NOWHERE if the pawn is guarded (rule 3 of Guarded pawns in docs/rules.md).
    """
    return t.guards.exposed[pawn] if t.rules.guards else t.square[pawn]


@inline
def exposed_at(t: Tile, pawn: int, square: Lanes) -> Lanes:
    """Gives the square on which a pawn that has just moved to `square` can be bumped.

    That is `square` itself, or NOWHERE if it is sheltered there (rule 3 of Guarded pawns in docs/rules.md).
    """
    return top_where(is_sheltered(t, t.seats[t.owner[pawn]], square), square)


@inline
def is_guarded(t: Tile, pawn: int) -> Lanes:
    """Says whether a pawn that is on the track is protected by a safe square, a shield or the ice.

    See rule 2 of Guarded pawns in docs/rules.md.
    """
    return t.guards.exposed[pawn] == NOWHERE if t.rules.guards else nowhere()


@inline
def ends_on(leg: Leg | Landing, square: Lanes) -> Lanes:
    """Says whether a pawn's journey, `leg`, lands on `square` or ends its slide there.

    A guarded pawn on either square forbids the move (rules 1 and 3 of Guarded pawns in docs/rules.md).
    """
    return (square == leg.first) | (square == leg.first + leg.length)


@routine
def meets_sheltered(t: Tile, leg: Leg, a: int, b: int) -> Lanes:
    """Says whether a pawn's journey, `leg`, lands or ends its slide on a sheltered pawn.

    The pawns `a` and `b` are ignored, since they move and so have left their squares.
    """
    meets = nowhere()
    for pawn in range(t.rules.all_pawns):
        if pawn != a and pawn != b:
            meets |= ends_on(leg, t.guards.sheltered[pawn])
    return meets


@inline
def meets_newly_sheltered(t: Tile, leg: Leg, pawn: int, square: Lanes) -> Lanes:
    """Says whether a journey, `leg`, lands or ends its slide on `square`, where another `pawn` would be sheltered.

    It is for a split or a swap, whose other pawn has just come to `square` and may not be landed on there.
    """
    return is_sheltered(t, t.seats[t.owner[pawn]], square) & ends_on(leg, square)
