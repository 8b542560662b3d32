"""Where one pawn goes: counting, landing, sliding, and which own pawns are in its way.

The rules that are cited here are under "Moving" in docs/rules.md.
"""

from typing import Any

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.guards import ends_on, find_guards, is_iced, meets_sheltered
from simsorry.kinds.board.rules.progress import (
    is_home,
    nowhere_if,
    on_track,
    origin_of,
    square_of,
)
from simsorry.kinds.board.rules.records import NO_LANDING, NOWHERE, ZONES
from simsorry.kinds.board.rules.stacks import find_barriers, meets_a_barrier
from simsorry.kinds.board.rules.tile import BLOCKED_BY_OWN, OVERSHOOT_BOUNCE, OVERSHOOT_HOME, Leg, Seat, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import EVERY, Lanes, as_bytes, minus, smaller, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import one_more, wrapped
from simsorry.simd.rows import lookup


@routine
def _hide_zone(t: Tile, seat: Seat) -> None:
    """Sets the square of each of this seat's pawns that is past the track to NOWHERE, so that none can be bumped.

    It is for a seat that is not moving and whose Safety Zone has the same square codes as another seat's.
    """
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        t.square[pawn] = nowhere_if(t.pawns[pawn] > t.rules.track, t.square[pawn])


@inline
def find_squares(t: Tile, moving: int) -> None:
    """Works out every pawn's square and which pawns are guarded, ready for a move by a pawn of the seat `moving`."""
    rules = t.rules
    for number in range(rules.players):
        seat = t.seats[number]
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            t.square[pawn] = square_of(rules, seat, t.pawns[pawn])
    for number in range(ZONES, rules.players):
        _hide_zone(t, t.seats[number - ZONES if number == moving else number])
    if rules.stacking:
        find_barriers(t)
    elif rules.guards:
        find_guards(t)


@inline
def _within_a_lap(rules: Any, distance: Lanes) -> Lanes:
    if rules.laps:
        for _ in range(rules.laps):
            distance = wrapped(distance, rules.track)
    return distance


@inline
def _counted_back(rules: Any, progress: Lanes, distance: Lanes) -> Lanes:
    """Gives the progress of a pawn that moves `distance` squares backward from `progress`.

    A pawn that backs across its own turn-off stays on the track (rule 2 of Moving in docs/rules.md).
    """
    return where(distance < progress, progress - distance, rules.track - _within_a_lap(rules, distance - progress))


@inline
def obstructs(rules: Any, leg: Leg, progress: Lanes) -> Lanes:
    """Says whether a pawn that stands at `progress` blocks the journey `leg` of another pawn of its colour.

    See rules 3 and 4 of Moving in docs/rules.md.
    """
    blocks = progress == leg.blocked_at
    if rules.blocks_on_the_way:
        if not rules.slide_bumps_own:
            blocks |= (progress == leg.rest) & (leg.length != 0)
        if rules.blocks_passing:
            path = leg.path
            passed = ((path[0] < progress) & (progress < path[1])) | ((path[2] < progress) & (progress < path[3]))
            blocks |= passed & (progress > rules.passable)
    return blocks


@inline
def _passes(leg: Leg, low: Lanes, high: Lanes, low_again: Lanes, high_again: Lanes) -> None:
    """Notes in `leg` that its pawn passes each progress strictly between `low` and `high`.

    `low_again` and `high_again` bound a second such range, for a journey that crosses the turn-off on the track.
    """
    path = leg.path
    path[0], path[1], path[2], path[3] = low, high, low_again, high_again


@inline
def check_way(t: Tile, leg: Leg, pawn: int, swapped: int) -> None:
    """Sets `leg.free` in the lanes where no pawn of its own colour, no sheltered one and no stack blocks `pawn`.

    `swapped` is the pawn that it swaps with, which has left its square, or else NOBODY.
    """
    seat, free = t.seats[t.owner[pawn]], leg.fits
    for friend in range(seat.first_pawn, seat.first_pawn + seat.out):
        if friend != pawn:
            free &= ~obstructs(t.rules, leg, t.pawns[friend])
    if t.rules.stacking:
        free &= ~meets_a_barrier(t, leg, pawn)
    leg.free = free & ~meets_sheltered(t, leg, pawn, swapped) if t.rules.shelters else free


@inline
def land(t: Tile, leg: Leg, pawn: int, fits: Lanes, to: Lanes) -> None:
    """Fills in `leg` for a pawn that lands at the progress `to`: its square, any slide, and where that is legal.

    `fits` has the lanes in which the pawn may get that far. Any number of pawns share Home. A pawn that lands on the
    first square of a slide that it rides goes to the last (rules 4 and 5 of Moving in docs/rules.md).
    """
    rules, seat = t.rules, t.seats[t.owner[pawn]]
    at_home = to == rules.home
    slide = lookup(seat.slides, rules.track + 1, to)
    rest = to + slide
    if rules.land_on_own == BLOCKED_BY_OWN:
        leg.blocked_at = nowhere_if(at_home, to)
    else:
        leg.blocked_at = nowhere_if(to <= rules.track, to) if rules.home_row else as_bytes(NOWHERE)
    leg.first = where(at_home, NO_LANDING, square_of(rules, seat, to))
    leg.length = slide
    leg.rest = where((slide != 0) & (rest > rules.track), rest - rules.track, rest)
    leg.fits = fits & ~ends_on(leg, t.guards.iced) if rules.tokens else fits
    check_way(t, leg, pawn, NOBODY)


@inline
def put_on(t: Tile, leg: Leg, pawn: int, allowed: Lanes, to: Lanes) -> None:
    """Lands a pawn without counting its way there, as a Sorry!, a swap and the fire's companion do."""
    if t.rules.blocks_passing:
        nothing = as_bytes(0)
        _passes(leg, nothing, nothing, nothing, nothing)
    land(t, leg, pawn, allowed, to)


@inline
def go_forward(t: Tile, leg: Leg, pawn: int, allowed: Lanes, distance: int | Lanes, stays: int) -> None:
    """Fills in `leg` with the journey of `pawn` going `distance` squares forward, in the lanes of `allowed`.

    With `stays` the pawn passes its turn-off and stays on the track. From Start, the entry counts as the first square
    (rules 1 and 6 of Moving in docs/rules.md).
    """
    rules, nothing = t.rules, as_bytes(0)
    origin = origin_of(rules, t.pawns[pawn])
    reach = origin + distance
    allowed &= ~is_iced(t, pawn)
    to, low, high, high_again = reach, origin, smaller(reach, rules.home), nothing
    if stays:
        allowed &= (origin <= rules.track) & (reach > rules.track)
        to = _within_a_lap(rules, reach - (rules.track + 1)) + 1
        high, high_again = as_bytes(rules.track + 1), smaller(reach - rules.track, rules.track + 1)
    elif rules.overshoot == OVERSHOOT_HOME:
        to = high
    elif rules.overshoot == OVERSHOOT_BOUNCE:
        excess = minus(reach, rules.home)
        to = where(excess == 0, reach, _counted_back(rules, as_bytes(rules.home), excess))
        low = smaller(origin, minus(rules.home, excess))
    else:
        allowed &= reach <= rules.home - rules.home_row
    if rules.blocks_passing:
        _passes(leg, low, high, nothing, high_again)
    land(t, leg, pawn, allowed, to)


@inline
def go_back(t: Tile, leg: Leg, pawn: int, allowed: Lanes, distance: int) -> None:
    """Fills in `leg` with the journey of `pawn` going `distance` squares backward, in the lanes of `allowed`.

    See rule 2 of Moving in docs/rules.md.
    """
    rules, origin = t.rules, t.pawns[pawn]
    allowed &= ~is_iced(t, pawn)
    if rules.home_row or not rules.leave_safety:
        allowed &= on_track(rules, origin)
    if not rules.back_past_entry:
        past_entry = origin - rules.entry
        allowed &= where(origin < rules.entry, past_entry + rules.track, past_entry) >= distance
    if rules.blocks_passing:
        beyond_turn_off = minus(distance, origin)
        _passes(leg, minus(origin, distance), origin, minus(rules.track, beyond_turn_off), as_bytes(rules.track + 1))
    land(t, leg, pawn, allowed, _counted_back(rules, origin, as_bytes(distance)))


@inline
def count_at(t: Tile, seat: Seat, pawns: Rows, progress: int | Lanes) -> Lanes:
    count = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        count = one_more(count, pawns[pawn] == progress)
    return count


@inline
def count_home(t: Tile, seat: Seat, pawns: Rows) -> Lanes:
    count = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        count = one_more(count, is_home(t.rules, pawns[pawn]))
    return count


@inline
def has_won(t: Tile, seat: Seat, pawns: Rows) -> Lanes:
    """Says whether the seat's side has won if the pawns stand as in `pawns`.

    See rule 12 of Moving in docs/rules.md.
    """
    rules, hindmost = t.rules, as_bytes(EVERY)
    if rules.spare_pawns:
        return count_home(t, seat, pawns) >= rules.pawns_to_win
    for member in range(rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            hindmost = smaller(hindmost, pawns[pawn])
    return is_home(rules, hindmost)
