"""Stacks, in which pawns of one colour share a square. The rules cited here are under "Stacks" in docs/rules.md.

Rules with stacks have no slides, no effects and no moves but forward ones, so a journey is just a range of progress.
"""

from simsorry.kinds.board.rules.guards import is_safe
from simsorry.kinds.board.rules.progress import in_start, is_out, on_track, origin_of, progress_at
from simsorry.kinds.board.rules.records import NOWHERE
from simsorry.kinds.board.rules.tile import BLOCKADE, BLOCKS, Leg, Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes
from simsorry.simd.masks import everywhere, nowhere, top_where


@inline
def stands_for_its_stack(t: Tile, seat: Seat, pawn: int) -> Lanes:
    """Says whether a pawn is the one that moves for its square, since those of a stack are alike (rule 1).

    The pawns are sorted, so that is the last of them.
    """
    if t.rules.stacking and pawn < seat.first_pawn + t.rules.pawns - 1:
        return t.pawns[pawn] != t.pawns[pawn + 1]
    return everywhere()


@inline
def is_shared(t: Tile, square: Lanes) -> Lanes:
    """Says whether any pawns may share this square, so that none on it is bumped or stops another (rule 4)."""
    return is_safe(t, square) if t.rules.share_safe else nowhere()


@inline
def is_stacked(t: Tile, pawn: int) -> Lanes:
    """Says whether another pawn of its colour has the same progress, which may also be Start or Home."""
    first, found = t.seats[t.owner[pawn]].first_pawn, nowhere()
    for other in range(first, first + t.rules.pawns):
        if other != pawn:
            found |= t.pawns[other] == t.pawns[pawn]
    return found


@inline
def is_in_a_blockade(t: Tile, pawn: int) -> Lanes:
    if t.rules.stacks != BLOCKADE:
        return nowhere()
    return is_stacked(t, pawn) & is_out(t.rules, t.pawns[pawn]) & ~is_shared(t, t.square[pawn])


@inline
def _add_wall(t: Tile, stands: Lanes, progress: Lanes) -> None:
    if anywhere(stands):
        t.barriers.walls[t.barriers.wall_count] = top_where(~stands, progress)
        t.barriers.wall_count += 1


@inline
def _note_opponent(t: Tile, mover: Seat, pawn: int) -> None:
    """Notes whether an opposing pawn can be bumped, keeps the mover off its square, or bars the way (rules 2 to 5)."""
    rules, barriers, square = t.rules, t.barriers, t.square[pawn]
    counts = on_track(rules, t.pawns[pawn]) & ~is_shared(t, square)
    stacked, progress = is_stacked(t, pawn), progress_at(rules, mover, square)
    keeps_out = counts & (is_safe(t, square) | (stacked if rules.stacks else nowhere()))
    can_be_bumped = counts & ~keeps_out
    if rules.start_bumps:
        gives_way = counts & ~stacked & (progress == rules.entry)
        barriers.entry_gives_way |= gives_way
        can_be_bumped |= gives_way
    t.guards.exposed[pawn] = top_where(~can_be_bumped, square)
    if anywhere(keeps_out):
        barriers.closed[barriers.closed_count] = top_where(~keeps_out, progress)
        barriers.closed_count += 1
    if rules.stacks >= BLOCKS:
        _add_wall(t, counts & stacked, progress)


@routine
def find_barriers(t: Tile) -> None:
    """Works out whom the mover can bump, where it may not land, and what it may not pass."""
    mover, barriers = t.seats[t.seat], t.barriers
    barriers.closed_count, barriers.wall_count, barriers.entry_gives_way = 0, 0, nowhere()
    for pawn in range(t.rules.all_pawns):
        if t.owner[pawn] == t.seat:
            t.guards.exposed[pawn] = as_bytes(NOWHERE)
            _add_wall(t, is_in_a_blockade(t, pawn), t.pawns[pawn])
        else:
            _note_opponent(t, mover, pawn)


@routine
def meets_a_barrier(t: Tile, leg: Leg, pawn: int) -> Lanes:
    """Says whether a pawn's journey, `leg`, ends where it may not, or passes a stack that stops it."""
    barriers, to, meets = t.barriers, leg.rest, nowhere()
    for at in range(barriers.closed_count):
        meets |= barriers.closed[at] == to
    if t.rules.start_bumps:
        meets &= ~(barriers.entry_gives_way & in_start(t.pawns[pawn]) & (to == t.rules.entry))
    first_step = origin_of(t.rules, t.pawns[pawn]) + 1
    for at in range(barriers.wall_count):
        meets |= barriers.walls[at] - first_step <= to - first_step
    return meets
