"""Lanes in a processor's vector registers. `gpu/lanes.py` has the same functions, from `spread` on."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simsorry.simd import vectors
from simsorry.simd.toolchain import byte_picker
from simsorry.simd.vectors import WIDTH, call_llvm, pieces, shuffle, vector


def interleaved(builder: Any, a: Any, b: Any) -> list[Any]:
    """Gives two vectors that alternate the items of `a` and `b`.

    Like a processor's instructions, it works within each 16 bytes. The first vector is made of their lower halves, and
    the second of their upper halves.
    """
    count = a.type.count
    group = 128 // a.type.element.width
    return [
        shuffle(
            builder,
            a,
            b,
            [at + half + k + side for at in range(0, count, group) for k in range(group // 2) for side in (0, count)],
        )
        for half in (0, group // 2)
    ]


def joined(builder: Any, *parts: Any) -> Any:
    """Joins vectors end to end. The number of vectors must be a power of two."""
    if len(parts) == 1:
        return parts[0]
    a, b = joined(builder, *parts[: len(parts) // 2]), joined(builder, *parts[len(parts) // 2 :])
    return shuffle(builder, a, b, list(range(2 * a.type.count)))


def lane_order(bits: int) -> list[int]:
    """Gives, for each item of a vector whose items have this many bits, the index of the game that it belongs to.

    Bytes are in the order of the games. Wider items are not, because the function `widened` shuffles them.
    """
    if bits == 8:
        return list(range(WIDTH))
    narrow, group, in_a_register = lane_order(bits // 2), 256 // bits, 16 * WIDTH // bits
    return [
        narrow[register + at + half + k]
        for register in range(0, WIDTH, in_a_register)
        for half in (0, group // 2)
        for at in range(0, in_a_register, group)
        for k in range(group // 2)
    ]


def pick_bytes(builder: Any, items: Any, index: Any) -> Any:
    """Gives `items[index]` in each lane, from a lookup of 16 bytes. A higher index gives 0."""
    if picker := byte_picker():
        name, size, gives_zero = picker
        copies = shuffle(builder, items, items, [*range(16)] * (size // 16))
        index = call_llvm(
            builder, f"llvm.uadd.sat.v{WIDTH}i8", index.type, index, index.type([gives_zero - 16] * WIDTH)
        )
        return joined(
            builder, *(call_llvm(builder, name, part.type, copies, part) for part in pieces(builder, index, size))
        )
    low, picked = builder.and_(index, index.type([15] * WIDTH)), index.type(None)
    for lane in map(cgutils.int32_t, range(WIDTH)):
        picked = builder.insert_element(
            picked, builder.extract_element(items, builder.extract_element(low, lane)), lane
        )
    return builder.select(builder.icmp_unsigned("==", low, index), picked, index.type(None))


spread, operate = vectors.spread, vectors.operate


def inverted(builder: Any, value: Any) -> Any:
    return builder.not_(value)


def widened(builder: Any, low: Any, high: Any) -> Any:
    """Gives lanes of twice the bits, from their low and high halves. The games come out in `lane_order`."""
    bits = low.type.element.width
    registers = zip(*(pieces(builder, half, 8 * WIDTH // bits) for half in (low, high)), strict=True)
    mixed = [register for pair in registers for register in interleaved(builder, *pair)]
    return builder.bitcast(joined(builder, *mixed), vector(2 * bits))


def resized(builder: Any, value: Any, bits: int) -> Any:
    while value.type.element.width < bits:
        value = widened(builder, value, value.type(None))
    if value.type.element.width == bits:
        return value
    order = lane_order(value.type.element.width)
    value = builder.trunc(value, vector(bits))
    return shuffle(builder, value, value, [order.index(game) for game in lane_order(bits)])


def _holds(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, mask.type(None))


def select(builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    return builder.select(_holds(builder, mask), yes, no)


def mask_bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(_holds(builder, mask), ir.IntType(WIDTH)), ir.IntType(64))


def any_lane(builder: Any, mask: Any) -> Any:
    return cgutils.is_true(builder, mask_bits(builder, mask))
