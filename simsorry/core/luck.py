"""The random numbers of every game, from Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011).

The generator turns a key and a counter into two random 32-bit words, and keeps no state. The key comes from the seed,
the purpose of the games and the round of a match. The counter is the deal and the number of cards drawn so far. The
first word draws the next card, and the second breaks ties between moves.
"""

import hashlib
from typing import Any

import numpy as np

from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, as_bytes, as_words, high_half

WORD_MASK = 0xFFFFFFFF
Key = tuple[int, int]


def key_for(seed: int, purpose: str, round_number: int = 0) -> Key:
    """Gives the generator's key. Games with another `purpose` or round get independent luck from the same seed."""
    digest = hashlib.sha256(f"{seed} {purpose} {round_number}".encode()).digest()
    return int.from_bytes(digest[:4], "little"), int.from_bytes(digest[4:8], "little")


@inline
def _mixed(x: Any, y: Any, turn: int) -> tuple[Any, Any]:
    x = x + y
    return x, (((y << turn) | (y >> (32 - turn))) ^ x) & WORD_MASK


@inline
def _four_rounds(x: Any, y: Any, turns: tuple[int, int, int, int], key0: Any, key1: Any) -> tuple[Any, Any]:
    x, y = _mixed(x, y, turns[0])
    x, y = _mixed(x, y, turns[1])
    x, y = _mixed(x, y, turns[2])
    x, y = _mixed(x, y, turns[3])
    return x + key0, (y + key1) & WORD_MASK


@inline
def threefry(key0: Any, key1: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """Gives the two random words for the counter (x, y), for vector lanes, plain numbers or int64 arrays alike.

    The masks cut wider numbers to 32 bits, and cost nothing in 32-bit lanes.
    """
    key2 = key0 ^ key1 ^ 0x1BD11BDA
    x, y = _four_rounds(x + key0, (y + key1) & WORD_MASK, (13, 15, 26, 6), key1, key2 + 1)
    x, y = _four_rounds(x, y, (17, 29, 16, 24), key2, key0 + 2)
    x, y = _four_rounds(x, y, (13, 15, 26, 6), key0, key1 + 3)
    x, y = _mixed(x, y, 17)
    return x & WORD_MASK, y


def words(key: tuple[Any, Any], x: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Gives the two random words for each counter (x, y) as NumPy arrays, for code that is not compiled."""
    return threefry(key[0], key[1], np.asarray(x, np.int64), np.asarray(y, np.int64))


@inline
def below(luck: Lanes, bound: Lanes) -> Lanes:
    """Gives a uniform random byte that is less than `bound` in each vector lane.

    `luck` holds a random 32-bit word for each lane, of which the top 24 bits are used.
    """
    return as_bytes((luck >> 8) * as_words(bound) >> 24)


@inline
def word_below(luck: Lanes, bound: Lanes) -> Lanes:
    """Turns the random bits in `luck` into a uniform number that is less than `bound`, as the function `below` does.

    The result is a 32-bit word, so `bound` may be larger than a byte.
    """
    return high_half(luck >> 8 << 8, bound)
