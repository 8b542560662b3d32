"""What one effect does to one player, or to the whole track. The rules are under "Effects" in docs/rules.md.

Each function here changes `t.pawns` in place, in the lanes that are `wanted`, and gives the lanes where it did
something. The pawns are not sorted again meanwhile, so each keeps its number.
"""

from simsorry.kinds.board.rules.bumping import land_among
from simsorry.kinds.board.rules.guards import is_guarded
from simsorry.kinds.board.rules.options import forget
from simsorry.kinds.board.rules.progress import in_start, is_out, on_track
from simsorry.kinds.board.rules.records import MUST_GO_AGAIN, NO_LANDING
from simsorry.kinds.board.rules.route import count_at, find_squares, go_back, go_forward, has_won, put_on
from simsorry.kinds.board.rules.tile import Leg, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.effects import DEEDS, PAWNS
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, where
from simsorry.simd.masks import nowhere, one_more, only_where, wrapped
from simsorry.simd.rows import lookup

FORWARD, BACK, WARP, TO_START, START_A_PAWN, SHIELD, SKIP, AGAIN, SPIN = range(len(DEEDS))
FRONT, REAR, MOVED = range(len(PAWNS))


@inline
def _clockwise(t: Tile, progress: Lanes, squares: int) -> Lanes:
    """Gives the progress of the track square that lies so many squares clockwise, whatever turn-off is between."""
    return wrapped(progress + (squares - 1), t.rules.track) + 1


@inline
def _is_of_the_right_sort(t: Tile, does: int, pawn: int) -> Lanes:
    """Says whether a pawn stands where this deed could move it from, and is not guarded against the mover."""
    progress = t.pawns[pawn]
    if does == START_A_PAWN:
        return in_start(progress)
    if does == FORWARD:
        return is_out(t.rules, progress)
    is_on_track = on_track(t.rules, progress)
    return is_on_track if t.owner[pawn] == t.seat else is_on_track & ~is_guarded(t, pawn)


@inline
def _plan(t: Tile, leg: Leg, effect: int, pawn: int, allowed: Lanes) -> None:
    """Fills in `leg` with the journey that the effect would give this pawn."""
    does, count = t.effects.does[effect], t.effects.count[effect]
    if does == FORWARD:
        go_forward(t, leg, pawn, allowed, count, 0)
    elif does == BACK:
        go_back(t, leg, pawn, allowed, count)
    elif does == TO_START:
        leg.free, leg.rest, leg.first, leg.length = allowed, as_bytes(START), as_bytes(NO_LANDING), as_bytes(0)
    else:
        put_on(t, leg, pawn, allowed, _clockwise(t, t.pawns[pawn], count) if does == WARP else as_bytes(t.rules.entry))


@inline
def _pick_a_pawn(t: Tile, effect: int, seat: int, wanted: Lanes, moved: Lanes) -> Lanes:
    """Writes into `t.effects.landing` the journey of the seat's first pawn, in the effect's order, that can make it.

    Every pawn is tried, and the one with the highest `precedence` is kept. `moved` has the pawn that set a square off.
    """
    landing, leg, which, best = t.effects.landing, t.legs[0], t.effects.pawn[effect], as_bytes(0)
    forget(landing)
    for pawn in range(t.seats[seat].first_pawn, t.seats[seat].first_pawn + t.rules.pawns):
        precedence = ~t.pawns[pawn] if which == REAR else t.pawns[pawn] + 1
        allowed = wanted & (precedence > best) & _is_of_the_right_sort(t, t.effects.does[effect], pawn)
        if which == MOVED:
            allowed &= moved == pawn
        if anywhere(allowed):
            _plan(t, leg, effect, pawn, allowed)
            free = leg.free
            best, landing.pawn = where(free, precedence, best), where(free, pawn, landing.pawn)
            landing.to, landing.first = where(free, leg.rest, landing.to), where(free, leg.first, landing.first)
            landing.length = where(free, leg.length, landing.length)
    return best != 0


@inline
def _move_a_pawn(t: Tile, effect: int, seat: int, wanted: Lanes, moved: Lanes) -> Lanes:
    """Moves one of the seat's pawns as if its owner had moved it (rule 1), and notes in `t.aftermath` what followed."""
    find_squares(t, seat)
    moves = _pick_a_pawn(t, effect, seat, wanted, moved)
    if not anywhere(moves):
        return moves
    landing, aftermath, does = t.effects.landing, t.aftermath, t.effects.does[effect]
    starts = moves if does == START_A_PAWN else nowhere()
    for number in range(t.rules.players):
        other = t.seats[number]
        waiting = count_at(t, other, t.pawns, START)
        land_among(t, landing, other, t.pawns)
        bumped = count_at(t, other, t.pawns, START) - waiting
        aftermath.bumped[number] += one_more(bumped, starts) if number == seat else bumped
    aftermath.moved |= moves
    aftermath.slides = one_more(aftermath.slides, landing.length != 0)
    if seat == t.seat:
        aftermath.started |= starts
    if does == FORWARD:
        aftermath.winner = where(moves & has_won(t, t.seats[seat], t.pawns), seat, aftermath.winner)
    return moves


@inline
def _mark(t: Tile, row: int, seat: int, wanted: Lanes) -> Lanes:
    """Sets the seat's bit in the position's row of shields or of skips. Two do not add up."""
    bit = t.seats[seat].bit
    is_new = wanted & (t.pawns[row] & bit == 0)
    t.pawns[row] |= only_where(is_new, bit)
    return is_new


@inline
def _draw_again(t: Tile, wanted: Lanes) -> Lanes:
    by_the_card = lookup(t.by_card.again, MAX_CARD_TYPES, t.move.card) == MUST_GO_AGAIN
    is_new = wanted & ~(t.effects.again | by_the_card)
    t.effects.again |= is_new
    return is_new


@inline
def _spin(t: Tile, wanted: Lanes) -> Lanes:
    turns_any = nowhere()
    for pawn in range(t.rules.all_pawns):
        turns = wanted & on_track(t.rules, t.pawns[pawn])
        t.pawns[pawn] = where(turns, _clockwise(t, t.pawns[pawn], t.rules.side_length), t.pawns[pawn])
        turns_any |= turns
    t.aftermath.moved |= turns_any
    return turns_any


@routine
def do_deed(t: Tile, effect: int, seat: int, wanted: Lanes, moved: Lanes) -> Lanes:
    does = t.effects.does[effect]
    if does == SHIELD:
        return _mark(t, t.rules.shields_row, seat, wanted)
    if does == SKIP:
        return _mark(t, t.rules.skips_row, seat, wanted)
    if does == AGAIN:
        return _draw_again(t, wanted)
    if does == SPIN:
        return _spin(t, wanted)
    return _move_a_pawn(t, effect, seat, wanted, moved)
