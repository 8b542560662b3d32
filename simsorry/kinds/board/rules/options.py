"""Puts options on the tile's list. One that is legal in no lane is left out, which changes no lane's order."""

from simsorry.core.records import NO_CARD, NOBODY
from simsorry.kinds.board.rules.records import FORFEIT, NO_LANDING, Landing
from simsorry.kinds.board.rules.tile import Leg, Option, Tile
from simsorry.kinds.board.settings.board import START
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, anywhere, as_bytes


@inline
def next_option(t: Tile) -> Option:
    """Gives the unused entry at the end of the tile's list of options, in which the next option is built.

    The caller writes where its pawns land, and `keep` may then add it to the list.
    """
    return t.options[t.option_count]


@inline
def note_landing(landing: Landing, leg: Leg, to: Lanes) -> None:
    landing.to, landing.first, landing.length = to, leg.first, leg.length


@inline
def forget(landing: Landing) -> None:
    """Makes a landing that moves no pawn and bumps nobody."""
    landing.pawn, landing.to = as_bytes(NOBODY), as_bytes(START)
    landing.first, landing.length = as_bytes(NO_LANDING), as_bytes(0)


@inline
def keep(t: Tile, legal: Lanes, action: int, card: int, a: int, b: int) -> None:
    """Adds the option that was built in `next_option(t)` to the tile's list, if it is legal in any lane.

    The option moves the pawn `a` and then `b`, which may be NOBODY. Whoever gives a `b` must also set `t.pairs`.
    """
    if anywhere(legal):
        option = next_option(t)
        option.legal, option.action, option.card, option.pawn_a, option.pawn_b = legal, action, card, a, b
        t.option_count += 1


@inline
def add_leg(t: Tile, leg: Leg, action: int, card: int, pawn: int) -> None:
    """Lists the option in which `pawn` alone makes the journey `leg`. Where it is legal, the player may not pass."""
    note_landing(next_option(t).a, leg, leg.rest)
    t.must_move |= leg.free
    keep(t, leg.free, action, card, pawn, NOBODY)


@inline
def add_no_move(t: Tile, legal: Lanes, action: int, card: int) -> None:
    landing = next_option(t).a
    landing.to, landing.first, landing.length = as_bytes(0), as_bytes(NO_LANDING), as_bytes(0)
    keep(t, legal, action, card, NOBODY, NOBODY)


@inline
def add_penalty(t: Tile, legal: Lanes, card: int, pawn: int) -> None:
    """Adds the option in which a card is forfeited, and the pawn goes to Start."""
    landing = next_option(t).a
    landing.to, landing.first, landing.length = as_bytes(START), as_bytes(NO_LANDING), as_bytes(0)
    keep(t, legal, FORFEIT, card, pawn, NOBODY)


@inline
def add_token(t: Tile, legal: Lanes, action: int, pawn: int) -> None:
    """Adds an option in which the pawn gets a token and stays where it is."""
    landing = next_option(t).a
    landing.to, landing.first, landing.length = t.pawns[pawn], as_bytes(NO_LANDING), as_bytes(0)
    t.must_move |= legal
    keep(t, legal, action, NO_CARD, pawn, NOBODY)
