"""Plain names for the byte tricks that vector code is made of. Each is one or two instructions.

A *mask* is 255 in the lanes where something holds and 0 elsewhere. Bytes wrap, so 255 also acts as -1, and a
difference that would be negative becomes larger than any value in use.
"""

from simsorry.simd.jit import inline
from simsorry.simd.lanes import EVERY, Lanes, as_bytes, score_of, smaller, word_of


@inline
def nowhere() -> Lanes:
    return as_bytes(0)


@inline
def everywhere() -> Lanes:
    return as_bytes(EVERY)


@inline
def between(value: Lanes, low: int, high: int) -> Lanes:
    """Gives a mask of the lanes whose value is from `low` to `high`, both included."""
    return value - low <= high - low


@inline
def within(value: Lanes, first: Lanes, length: Lanes) -> Lanes:
    """Gives a mask of the lanes whose value is from `first` to `first + length`, both included."""
    return value - first <= length


@inline
def one_more(count: Lanes, mask: Lanes) -> Lanes:
    return count - mask


@inline
def one_less(count: Lanes, mask: Lanes) -> Lanes:
    return count + mask


@inline
def word_one_more(count: Lanes, mask: Lanes) -> Lanes:
    pair = score_of(mask, mask)
    return count - word_of(pair, pair)


@inline
def only_where(mask: Lanes, value: Lanes) -> Lanes:
    """Keeps the value in the lanes where the mask holds, and gives 0 in the others."""
    return value & mask


@inline
def zero_where(mask: Lanes, value: Lanes) -> Lanes:
    return value & ~mask


@inline
def top_where(mask: Lanes, value: Lanes) -> Lanes:
    """Gives 255 in the lanes where the mask holds, and keeps the value in the others."""
    return value | mask


@inline
def wrapped(value: Lanes, size: int) -> Lanes:
    """Gives `value % size`, for a value that is less than twice `size`."""
    return smaller(value, value - size)


@inline
def unwrapped(difference: Lanes, size: int) -> Lanes:
    """Gives `difference % size`, for a difference that may have gone below zero by up to `size`."""
    return smaller(difference, difference + size)
