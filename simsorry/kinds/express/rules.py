"""The rules of Express, as compiled code.

A seat's holdings are how many pawns it has of each colour, and then the colour that its Home is set to. The position
packs all of them into one number, with 16 bits for a seat and 3 for each holding, so that it stays in a register.
A move packs its face, the source of the pawn and the pawn's colour. For a slide those are the seat and its new colour.
"""

from typing import Any

import numpy as np

from simsorry.kinds.express.ruleset import FACES, PAWN_COLOURS, PAWNS_OF_A_COLOUR
from simsorry.simd.jit import inline, wide
from simsorry.small_game_driver.game_code import GameCode
from simsorry.small_game_driver.turns import roll_die, won_by

STATE = np.dtype(
    [("position", "<i8"), ("dice", "<i8")]
)  # `dice` has a byte for each face, which counts its unused dice.
HOME_COLOUR = len(PAWN_COLOURS)  # This is the index of the last holding.
POOL = 7  # A pawn's source is either a seat or this.
WILD_FACE, SORRY_FACE, SLIDE_FACE = (FACES.index(face) for face in ("wild", "sorry", "slide"))
_SEATS = _COLOURS = len(PAWN_COLOURS)
_FACES = len(FACES)


@inline
def _bit(seat: Any, holding: Any) -> Any:
    return 16 * seat + 3 * holding


@inline
def _held(position: Any, seat: Any, holding: Any) -> Any:
    return position >> _bit(seat, holding) & 7


def holdings_in(states: np.ndarray) -> np.ndarray:
    """Unpacks the position of each state, into an array that is indexed by state, seat and holding.

    A seat's holdings are its count of pawns of each colour, and then the colour that its Home is set to.
    """
    return np.asarray(
        _held(states["position"][..., None, None], np.arange(_SEATS)[:, None], np.arange(HOME_COLOUR + 1))
    )


def packed(holdings: Any) -> int:
    return sum(int(count) << _bit(seat, at) for seat, own in enumerate(holdings) for at, count in enumerate(own))


@inline
def one_die(face: int) -> int:
    """Gives what one unused die that shows this face adds to the state's `dice`."""
    return 1 << 8 * face


@inline
def _showing(dice: Any, face: Any) -> Any:
    return dice >> 8 * face & 0xFF


def dice_in(states: np.ndarray) -> np.ndarray:
    """Unpacks the unused dice, to an array that counts them by state and face."""
    return np.asarray(_showing(states["dice"][..., None], np.arange(_FACES)))


@inline
def parts_of(move: Any) -> tuple[Any, Any, Any]:
    """Unpacks a move into the die's face, where the pawn is taken from (a seat or the pool), and the pawn's colour.

    For a slide, the last two are the seat whose Home changes colour, and its new colour.
    """
    return move & 0xFF, move >> 8 & 7, move >> 11


@inline
def roll(state: Any, settings: Any, seat: int, go: int, luck: Any) -> None:
    if go == 0:
        dice = 0
        for die in range(settings.dice):
            dice += one_die(settings.faces[die, roll_die(luck, settings.sides[die])])
        state.dice = dice


@inline
def _add(moves: Any, end: int, is_legal: bool, face: int, source: int, colour: int) -> int:
    """Appends a move to the list `moves`, which ends at `end`, if it is legal, and gives the list's new end.

    The move is written in any case and counted only if it is legal, since a branch could not be predicted.
    """
    moves[end] = face | source << 8 | colour << 11
    return end + is_legal


@inline
def _add_takings(moves: Any, end: int, position: int, mover: int, face: int, colour: int) -> int:
    """Appends to `moves` each way to take a pawn of `colour` with the die's `face`, and gives the list's new end.

    A colour's face takes from the shared pool or, once that has none, from the pawns that wait outside another player's
    Home. A wild takes from either. A Sorry! takes only from another player's Home.
    """
    in_pool = PAWNS_OF_A_COLOUR
    for seat in range(_SEATS):
        in_pool -= _held(position, seat, colour)
    end = _add(moves, end, (in_pool > 0) & (face != SORRY_FACE), face, POOL, colour)
    for seat in range(_SEATS):
        at_home = _held(position, seat, HOME_COLOUR) == colour
        reaches = at_home if face == SORRY_FACE else (not at_home) & ((face == WILD_FACE) | (in_pool == 0))
        end = _add(moves, end, reaches & (seat != mover) & (_held(position, seat, colour) > 0), face, seat, colour)
    return end


@inline
def legal(state: Any, settings: Any, mover: int, moves: Any) -> int:
    position, dice, players, end = state.position, state.dice, settings.players, 0
    for colour in range(_COLOURS):
        if _showing(dice, colour):
            end = _add_takings(moves, end, position, mover, colour, colour)
    for face in range(WILD_FACE, SORRY_FACE + 1):
        for colour in range(_COLOURS if _showing(dice, face) else 0):
            end = _add_takings(moves, end, position, mover, face, colour)
    for colour in range(_COLOURS if _showing(dice, SLIDE_FACE) else 0):
        for seat in range(_SEATS):
            changes_a_home = (seat < players) & (_held(position, seat, HOME_COLOUR) != colour)
            end = _add(moves, end, changes_a_home, SLIDE_FACE, seat, colour)
    return end


@inline
def distance(state: Any, settings: Any, seat: int) -> int:
    """Gives how many pawns the seat's Home still lacks."""
    return int(PAWNS_OF_A_COLOUR - _held(state.position, seat, _held(state.position, seat, HOME_COLOUR)))


@inline
def play(state: Any, settings: Any, mover: int, move: int) -> int:
    """Plays one die's move in `state`, and gives the seat to move next, or the code of a win.

    The same player goes on until no die can be played. A slide changes the colour of a Home, so it can make another
    player win.
    """
    face, source, colour = parts_of(move)
    state.dice -= one_die(face)
    # Both changes are worked out and one is picked, since the processor could not predict a branch here.
    seat = source & 3  # This keeps the shifts in range when the source is the pool.
    slid = colour - _held(state.position, seat, HOME_COLOUR) << _bit(seat, HOME_COLOUR)
    taken = (1 << _bit(mover, colour)) - (wide(source != POOL) << _bit(seat, colour))
    state.position += slid if face == SLIDE_FACE else taken
    gainer = source if face == SLIDE_FACE else mover
    return won_by(gainer) if distance(state, settings, gainer) == 0 else mover


CODE = GameCode(STATE, 64, roll, legal, play, distance)
