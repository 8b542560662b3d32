"""What a pawn's progress says about where it stands, and how progress and squares turn into each other."""

from typing import Any

from simsorry.kinds.board.rules.tile import Seat
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, where
from simsorry.simd.masks import between, top_where, unwrapped, wrapped


@inline
def in_start(progress: Lanes) -> Lanes:
    return progress == START


@inline
def is_out(rules: Any, progress: Lanes) -> Lanes:
    """Says whether a pawn at this progress is out, which means that it is neither in Start nor in Home."""
    return between(progress, 1, rules.home - 1)


@inline
def is_home(rules: Any, progress: Lanes) -> Lanes:
    """Says whether a pawn at this progress counts as Home.

    With `board.home_row`, every square of the finishing row counts. A pawn there can still move, so `is_out` holds for
    it as well.
    """
    return progress > rules.track if rules.home_row else progress == rules.home


@inline
def on_track(rules: Any, progress: Lanes) -> Lanes:
    return between(progress, 1, rules.track)


@inline
def nowhere_if(mask: Lanes, square: Lanes) -> Lanes:
    return top_where(mask, square)


@inline
def square_of(rules: Any, seat: Seat, progress: Lanes) -> Lanes:
    """Gives the square of a seat's pawn at this progress, which is NOWHERE for a pawn in Start."""
    square = wrapped(progress + seat.turn_off, rules.track)
    return nowhere_if(in_start(progress), where(progress <= rules.track, square, progress + seat.safety_shift))


@inline
def progress_at(rules: Any, seat: Seat, square: Lanes) -> Lanes:
    return unwrapped(square - (seat.turn_off + 1), rules.track) + 1


@inline
def origin_of(rules: Any, progress: Lanes) -> Lanes:
    """Gives the progress from which a forward move is counted. From Start, the entry is its first square."""
    return where(in_start(progress), rules.entry - 1, progress)
