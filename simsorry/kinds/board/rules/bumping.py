"""Who is bumped. All code that plays, scores, counts or describes a move asks this module.

`bumps` says before a move whom it would send to Start, and `was_bumped` says afterwards whom it did send there.
"""

import numpy as np

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.guards import exposed
from simsorry.kinds.board.rules.records import Landing, before_effects
from simsorry.kinds.board.rules.tile import Leg, Option, Seat, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import between, everywhere, nowhere, within, zero_where


@inline
def reach_of(t: Tile, slide: Lanes, is_own: Lanes) -> Lanes:
    """Gives how many squares beyond its landing square a move bumps a pawn, if it then slides `slide` squares.

    `is_own` is set where that pawn has the sliding pawn's colour, which the rules may spare (rule 5 of Moving in
    docs/rules.md).
    """
    return slide if t.rules.slide_bumps_own else zero_where(is_own, slide)


@inline
def is_in_reach(square: Lanes, landed_on: Lanes, reach: Lanes) -> Lanes:
    """Says whether a pawn on `square` is bumped by a move that lands on `landed_on` and slides `reach` squares on.

    See rules 4 and 5 of Moving in docs/rules.md.
    """
    return within(square, landed_on, reach)


@inline
def bumps(t: Tile, leg: Leg | Landing, mover: int, square: Lanes, pawn: int) -> Lanes:
    """Says whether the pawn `mover`, by its landing or by its slide, sends `pawn` from `square` to Start."""
    is_own = everywhere() if not t.rules.slide_bumps_own and t.owner[mover] == t.owner[pawn] else nowhere()
    return is_in_reach(square, leg.first, reach_of(t, leg.length, is_own))


@inline
def bumps_third(t: Tile, option: Option, pawn: int) -> Lanes:
    """Says whether an option sends to Start a pawn that it does not itself move."""
    bumped = bumps(t, option.a, option.pawn_a, exposed(t, pawn), pawn)
    return bumped if option.pawn_b == NOBODY else bumped | bumps(t, option.b, option.pawn_b, exposed(t, pawn), pawn)


@inline
def sent_to_start(bumped: Lanes, progress: Lanes) -> Lanes:
    return zero_where(bumped, progress)


@inline
def reach_among(t: Tile, landing: Landing, seat: Seat) -> Lanes:
    """Gives how many squares beyond its landing square the pawn of `landing` bumps this seat's pawns as it slides."""
    return reach_of(t, landing.length, between(landing.pawn, seat.first_pawn, seat.first_pawn + t.rules.pawns - 1))


@inline
def land_among(t: Tile, landing: Landing, seat: Seat, after: Rows) -> None:
    """Writes into `after` where this seat's pawns stand once the pawn of `landing`, of any seat, has made its move."""
    to, first, reach = landing.to, landing.first, reach_among(t, landing, seat)
    until_mover = landing.pawn - seat.first_pawn  # Counting it down is cheaper than spreading each pawn's number.
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        bumped = is_in_reach(exposed(t, pawn), first, reach)
        after[pawn] = where(until_mover == 0, to, sent_to_start(bumped, t.pawns[pawn]))
        until_mover -= 1


@inline
def _is_back_in_start(before: Lanes, after: Lanes, has_moved: Lanes) -> Lanes:
    """Says whether a move bumped a pawn, from its progress before and after, and whether the pawn itself moved.

    `has_moved` is needed because a pawn can leave Start and be bumped within one split. The arguments may be lanes of a
    tile or NumPy arrays.
    """
    return (after == START) & ((before != START) | has_moved)


@inline
def was_bumped(t: Tile, pawn: int) -> Lanes:
    """Says whether `t.move`, which has just been played while the tile was being watched, bumped this pawn.

    Its effects do not count here. `t.aftermath` has their bumps.
    """
    after = t.effects.before[pawn] if t.rules.has_effects else t.pawns[pawn]
    return _is_back_in_start(t.watch.before[pawn], after, (t.move.a.pawn == pawn) | (t.move.b.pawn == pawn))


def bumped_by(options: np.ndarray | np.void, pawns_before: np.ndarray) -> np.ndarray:
    """Says for each option, seat and pawn whether that option bumps that pawn, apart from its effects.

    One option can be given by itself.
    """
    players, pawns = pawns_before.shape[-2:]
    numbers = np.arange(players * pawns, dtype=np.uint8).reshape(players, pawns)
    one, two = (np.asarray(options[part]["pawn"])[..., None, None] for part in "ab")
    return np.asarray(
        _is_back_in_start(pawns_before, before_effects(options)["pawns"], (one == numbers) | (two == numbers))
    )
