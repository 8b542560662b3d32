"""Random numbers: Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, 2011).

The key comes from the seed, the purpose and the round; the counter is the deal and the number of cards
drawn so far. Of the two words, the first draws the next card and the second breaks ties.
"""

import hashlib
from typing import Any

import numpy as np

from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes, as_bytes, as_words, high_half

WORD_MASK = 0xFFFFFFFF
Key = tuple[int, int]


def key_for(seed: int, purpose: str, round_number: int = 0) -> Key:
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
    """The one source for lanes, numbers and int64 arrays. The masks cost nothing in 32-bit lanes."""
    key2 = key0 ^ key1 ^ 0x1BD11BDA
    x, y = _four_rounds(x + key0, (y + key1) & WORD_MASK, (13, 15, 26, 6), key1, key2 + 1)
    x, y = _four_rounds(x, y, (17, 29, 16, 24), key2, key0 + 2)
    x, y = _four_rounds(x, y, (13, 15, 26, 6), key0, key1 + 3)
    x, y = _mixed(x, y, 17)
    return x & WORD_MASK, y


def words(key: tuple[Any, Any], x: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    return threefry(key[0], key[1], np.asarray(x, np.int64), np.asarray(y, np.int64))


@inline
def below(luck: Lanes, bound: Lanes) -> Lanes:
    """A uniform byte under `bound` in each lane, from the top 24 bits of `luck`."""
    return as_bytes((luck >> 8) * as_words(bound) >> 24)


@inline
def word_below(luck: Lanes, bound: Lanes) -> Lanes:
    """The same number as `below`, for any bound."""
    return high_half(luck >> 8 << 8, bound)
