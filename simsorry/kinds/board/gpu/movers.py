"""Rules and players in the form that the GPU's kernels read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Player
from simsorry.kinds.board.engine import setup
from simsorry.kinds.board.gpu.room import Room
from simsorry.kinds.board.gpu.window import Mover
from simsorry.kinds.board.rules.actions import most_legs, most_options
from simsorry.kinds.board.rules.records import deck_copies, running_totals
from simsorry.kinds.board.rules.tile import Leg, Option, Tile
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.gpu.image import image_of, size_of
from simsorry.simd.gpu.targets import MOST_OWN_BYTES

_OWN_BYTES_UNIT = 8 * 1024  # Each size needs its own machine code, so sizes are rounded up to a multiple of this.


class OwnMemory(NamedTuple):
    """The layout of a GPU thread's own memory, which holds its tile, then the legs, and then the options."""

    legs: int  # `legs` and `options` are offsets in bytes.
    options: int
    size: int


def own_memory(rules: BoardRules) -> OwnMemory:
    legs = size_of(Tile.numba_type).own
    options = legs + most_legs(rules) * size_of(Leg.numba_type).own
    end = options + most_options(rules) * size_of(Option.numba_type).own
    return OwnMemory(legs, options, end + -end % _OWN_BYTES_UNIT)


def fits_a_thread(rules: BoardRules) -> bool:
    return own_memory(rules).size <= MOST_OWN_BYTES


def blank_mover(rules: BoardRules) -> Any:
    """Gives a `Mover`, the struct that the GPU reads to play one seat, with the rules in it but no player yet."""
    mover, memory = Mover.create(), own_memory(rules)
    setup.write_rules(mover.tile, rules)
    mover.stock[:] = running_totals(rules, deck_copies(rules))
    mover.tile.legs[:] = memory.legs, most_legs(rules)
    mover.tile.options[:] = memory.options, most_options(rules)
    return mover


def mover_images(room: Room, rules: BoardRules, players: Sequence[Player], record: np.dtype, key: Key) -> list[bytes]:
    """Gives, for each seat, the bytes of the `Mover` struct from which the GPU reads the rules and that seat's player.

    Each holds only its own seat's player, so batches with other players in the other seats can share it.
    """
    images = []
    for seat, player in enumerate(players):
        mover = blank_mover(rules)
        mover.seat, mover.has_weights = seat, player.weights is not None
        mover.tile.key[:] = key
        setup.write_record_type(mover.tile, record)
        setup.write_player(mover.tile.seats[seat], player)
        room.bind(mover.tile)
        images.append(image_of(mover).tobytes())
    return images
