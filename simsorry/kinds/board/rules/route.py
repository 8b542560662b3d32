"""Where one pawn goes: counting, landing, sliding, and which own pawns are in its way.

Numbers in brackets are those of the rules under "Moving" in docs/rules.md.
"""

from typing import Any

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.guards import ends_on, is_iced, meets_sheltered
from simsorry.kinds.board.rules.records import NO_LANDING, NOWHERE
from simsorry.kinds.board.rules.tile import BUMP_OWN, OVERSHOOT_BOUNCE, OVERSHOOT_HOME, Leg, Seat, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline
from simsorry.simd.lanes import EVERY, Lanes, as_bytes, minus, smaller, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import between, one_more, top_where, unwrapped, wrapped
from simsorry.simd.rows import lookup


@inline
def in_start(progress: Lanes) -> Lanes:
    return progress == START


@inline
def is_out(rules: Any, progress: Lanes) -> Lanes:
    """A pawn is out if it is neither in Start nor in Home."""
    return between(progress, 1, rules.home - 1)


@inline
def is_home(rules: Any, progress: Lanes) -> Lanes:
    """A pawn in a row for Home counts as Home. Since it can still move, `is_out` holds for it as well."""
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
def _within_a_lap(rules: Any, distance: Lanes) -> Lanes:
    if rules.laps:
        for _ in range(rules.laps):
            distance = wrapped(distance, rules.track)
    return distance


@inline
def _counted_back(rules: Any, progress: Lanes, distance: Lanes) -> Lanes:
    """[2] Back across its own turn-off, a pawn stays on the track."""
    return where(distance < progress, progress - distance, rules.track - _within_a_lap(rules, distance - progress))


@inline
def obstructs(rules: Any, leg: Leg, progress: Lanes) -> Lanes:
    """[3, 4] Says whether a pawn of the leg's own colour that stands at `progress` makes the leg illegal."""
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
    """Notes that the leg passes what lies strictly between each pair. The second pair is for beyond the turn-off."""
    path = leg.path
    path[0], path[1], path[2], path[3] = low, high, low_again, high_again


@inline
def check_way(t: Tile, leg: Leg, pawn: int, swapped: int) -> None:
    """Finds the lanes in which neither its own colour nor a pawn on a safe square obstructs the pawn."""
    seat, free = t.seats[t.owner[pawn]], leg.fits
    for friend in range(seat.first_pawn, seat.first_pawn + seat.out):
        if friend != pawn:
            free &= ~obstructs(t.rules, leg, t.pawns[friend])
    leg.free = free & ~meets_sheltered(t, leg, pawn, swapped) if t.rules.safe_squares else free


@inline
def land(t: Tile, leg: Leg, pawn: int, fits: Lanes, to: Lanes) -> None:
    """[4, 5] Any number of pawns share Home. On the first square of a slide that it rides, a pawn goes to the last."""
    rules, seat = t.rules, t.seats[t.owner[pawn]]
    at_home = to == rules.home
    slide = lookup(seat.slides, rules.track + 1, to)
    rest = to + slide
    if rules.land_on_own != BUMP_OWN:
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
    """[1, 6] Counts a pawn forward. With `stays` it passes its turn-off. From Start, the entry counts as the first."""
    rules, nothing = t.rules, as_bytes(0)
    origin = where(in_start(t.pawns[pawn]), rules.entry - 1, t.pawns[pawn])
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
    """[2] Counts a pawn backward."""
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
def count_at(t: Tile, seat: Seat, pawns: Rows, progress: int) -> Lanes:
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
def has_won(t: Tile, pawns: Rows) -> Lanes:
    """[12] Says whether the mover's side has won if the pawns stand as given."""
    rules, seat, hindmost = t.rules, t.seats[t.seat], as_bytes(EVERY)
    if rules.spare_pawns:
        return count_home(t, seat, pawns) >= rules.pawns_to_win
    for member in range(rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            hindmost = smaller(hindmost, pawns[pawn])
    return is_home(rules, hindmost)
