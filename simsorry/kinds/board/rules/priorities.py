"""The rules that put some options first, such as `must_bump`. Each strikes out the rest, if it leaves any."""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.bumping import bumps_third
from simsorry.kinds.board.rules.progress import in_start
from simsorry.kinds.board.rules.records import COMPANION
from simsorry.kinds.board.rules.route import count_at
from simsorry.kinds.board.rules.tile import Option, Seat, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere
from simsorry.simd.masks import everywhere, nowhere


@inline
def _ends_at(t: Tile, option: Option, pawn: int, progress: int) -> Lanes:
    """Says whether a pawn is at `progress` after the option. For START, it says whether the option sends it there."""
    if pawn == option.pawn_a:
        return option.a.to == progress
    if pawn == option.pawn_b:
        return option.b.to == progress
    bumped = nowhere() if option.pawn_a == NOBODY else bumps_third(t, option, pawn)
    return bumped if progress == START else (t.pawns[pawn] == progress) & ~bumped


@inline
def _clears_entry(t: Tile, seat: Seat, option: Option) -> Lanes:
    clears = everywhere()
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        clears &= ~_ends_at(t, option, pawn, t.rules.entry)
    return clears


@inline
def starts_a_pawn(t: Tile, option: Option) -> Lanes:
    """Says whether the option takes a pawn out of Start by a card's `start` or by a count. A Sorry! does not count."""
    if option.action in (t.rules.sorry_action, COMPANION) or option.pawn_a == NOBODY:
        return nowhere()
    starts = in_start(t.pawns[option.pawn_a])
    return starts if option.pawn_b == NOBODY else starts | in_start(t.pawns[option.pawn_b])


@routine
def bumps_an_opponent(t: Tile, option: Option) -> Lanes:
    bumps = nowhere()
    for opponent in range(t.rules.opponents):
        first = t.seats[t.seats[t.seat].opponents[opponent]].first_pawn
        for pawn in range(first, first + t.rules.pawns):
            bumps |= _ends_at(t, option, pawn, START)
    return bumps


@inline
def _keep_the_preferred(t: Tile, applies: Lanes) -> None:
    """Strikes out the options that are not marked, in the lanes where the priority `applies` and some are marked."""
    some = nowhere()
    for i in range(t.option_count):
        some |= t.options[i].legal & t.options[i].marked
    for i in range(t.option_count):
        t.options[i].legal &= t.options[i].marked | ~(some & applies)


@routine
def apply_priorities(t: Tile, seat: Seat) -> None:
    rules, waits = t.rules, count_at(t, seat, t.pawns, START) != 0
    is_in_the_way = waits & (count_at(t, seat, t.pawns, rules.entry) != 0)
    if rules.clear_entry and anywhere(is_in_the_way):
        for i in range(t.option_count):
            t.options[i].marked = _clears_entry(t, seat, t.options[i])
        _keep_the_preferred(t, is_in_the_way)
    if rules.must_start and anywhere(waits):
        for i in range(t.option_count):
            t.options[i].marked = starts_a_pawn(t, t.options[i])
        _keep_the_preferred(t, waits)
    if rules.must_bump:
        for i in range(t.option_count):
            t.options[i].marked = bumps_an_opponent(t, t.options[i])
        _keep_the_preferred(t, everywhere())
