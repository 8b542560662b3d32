"""The two halves of a struct on a GPU.

Its *image* holds the fields that no kernel writes. It lies once in the GPU's memory, and Python makes it from the
struct that the processor's kernels would use. Each thread keeps the other fields in memory of its *own*.
Neither layout depends on the target of this process, so the process that compiles and the one that plays agree.
"""

import ctypes
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simsorry.simd.layout import NUMBER, STRUCTS, Field, Memory, StructType, ctype_of
from simsorry.simd.toolchain import GPU_LANES
from simsorry.simd.vectors import LanesType

_OWN_ALIGNMENT, _IMAGE_ALIGNMENT = 4, 8


class Halves(NamedTuple):
    """A size or an offset in bytes for each half of a struct on a GPU.

    `own` is for the fields that each thread keeps for itself, and `image` for the read-only ones that all share.
    """

    own: int
    image: int


def size_of(item: Any, memory: Memory = Memory.OWN) -> Halves:
    """Gives the bytes that an item takes on a GPU, in a thread's own memory and in the shared, read-only part.

    An int64 in a thread's own memory takes only 32 bits, which is the size of a register.
    """
    if isinstance(item, StructType):
        return _layout(item.struct)[1]
    if isinstance(item, LanesType):
        return Halves(GPU_LANES * item.bits // 8, 0)
    if memory is Memory.OWN:
        return Halves(4 if item == NUMBER else item.bitwidth // 8, 0)
    return Halves(0, item.bitwidth // 8)


def _size_of_field(field: Field) -> Halves:
    if field.outside:
        return Halves(0, ctypes.sizeof(field.ctype))
    own, image = (size * (field.count or 1) for size in size_of(field.item, field.memory))
    return Halves(own + -own % _OWN_ALIGNMENT, image + -image % _IMAGE_ALIGNMENT)


@cache
def _layout(struct: str) -> tuple[dict[str, Halves], Halves]:
    offsets, end = {}, Halves(0, 0)
    for name, field in STRUCTS[struct].declared.items():
        offsets[name], size = end, _size_of_field(field)
        end = Halves(end.own + size.own, end.image + size.image)
    return offsets, end


def offset_in(struct: str, name: str) -> Halves:
    return _layout(struct)[0][name]


@cache
def _sources(struct: str) -> np.ndarray:
    """Gives, for each byte of a struct's read-only part on a GPU, the offset in the CPU's struct that it copies."""
    sources = np.zeros(_layout(struct)[1].image, np.intp)
    for name, field in STRUCTS[struct].declared.items():
        if field.fixed:
            found = np.arange(ctypes.sizeof(field.ctype))
        elif isinstance(field.item, StructType):
            starts = np.arange(field.count or 1) * ctypes.sizeof(ctype_of(field.item))
            found = np.add.outer(starts, _sources(field.item.struct)).reshape(-1)
        else:
            continue
        sources[offset_in(struct, name).image :][: len(found)] = field.offset + found
    return sources


def image_of(struct: Any) -> np.ndarray:
    return np.frombuffer(struct, np.uint8).take(_sources(type(struct).__name__))
