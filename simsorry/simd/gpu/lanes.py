"""Lanes in the 32-bit registers of one thread of a GPU.

A GPU has no instructions for vectors of bytes, so four bytes share a register, and each operation keeps carries from
crossing between them. Wider lanes are left to LLVM. Three instructions that only a GPU has are called by the names
below, and `linking.py` defines them.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simsorry.simd import vectors
from simsorry.simd.vectors import call_llvm, vector

PERMUTE, SPREAD_TOPS, VOTE = "simsorry.permute", "simsorry.spread_tops", "simsorry.vote"

REGISTER = ir.IntType(32)
_ONES, _TOPS, _BELOW_TOPS = REGISTER(0x01010101), REGISTER(0x80808080 - 2**32), REGISTER(0x7F7F7F7F)


def registers(builder: Any, value: Any) -> list[Any]:
    """Splits a vector into the registers that hold it."""
    count = value.type.count * value.type.element.width // REGISTER.width
    if count == 1:
        return [builder.bitcast(value, REGISTER)]
    whole = builder.bitcast(value, vector(32, count))
    return [builder.extract_element(whole, REGISTER(at)) for at in range(count)]


def from_registers(builder: Any, parts: list[Any]) -> Any:
    """Joins registers into a vector of four lanes. One register gives bytes, two give scores, and four give words."""
    if len(parts) == 1:
        return builder.bitcast(parts[0], vector(8))
    whole = vector(32, len(parts))(None)
    for at, part in enumerate(parts):
        whole = builder.insert_element(whole, part, REGISTER(at))
    return builder.bitcast(whole, vector(8 * len(parts)))


def permute(builder: Any, low: Any, high: Any, picks: int) -> Any:
    """Picks four of the eight bytes of two registers. Each hex digit of `picks` names one, the lowest digit first."""
    return call_llvm(builder, PERMUTE, REGISTER, low, high, REGISTER(picks))


def _mask_of_tops(builder: Any, x: Any) -> Any:
    return call_llvm(builder, SPREAD_TOPS, REGISTER, x)


def _blend(builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    return builder.or_(builder.and_(mask, yes), builder.and_(builder.not_(mask), no))


def _add(builder: Any, x: Any, y: Any) -> Any:
    """Adds the low seven bits of each byte, which cannot carry out of it, and then the top bits without a carry."""
    low = builder.add(builder.and_(x, _BELOW_TOPS), builder.and_(y, _BELOW_TOPS))
    return builder.xor(low, builder.and_(builder.xor(x, y), _TOPS))


def _low_difference(builder: Any, x: Any, y: Any) -> Any:
    """Subtracts the low seven bits of each byte. The top bit of the result is set unless that had to borrow."""
    return builder.sub(builder.or_(x, _TOPS), builder.and_(y, _BELOW_TOPS))


def _subtract(builder: Any, x: Any, y: Any) -> Any:
    return builder.xor(_low_difference(builder, x, y), builder.and_(builder.not_(builder.xor(x, y)), _TOPS))


def _at_least(builder: Any, x: Any, y: Any) -> Any:
    """Gives a mask of the bytes where `x >= y`. The top bits decide if they differ, and otherwise the low seven do."""
    return _mask_of_tops(builder, _blend(builder, builder.xor(x, y), x, _low_difference(builder, x, y)))


def _differ(builder: Any, x: Any, y: Any) -> Any:
    """Gives a mask of the bytes where `x != y`. Adding 127 to seven bits sets the eighth unless they are all zero."""
    bits = builder.xor(x, y)
    return _mask_of_tops(builder, builder.or_(builder.add(builder.and_(bits, _BELOW_TOPS), _BELOW_TOPS), bits))


_ON_BYTES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "add": _add,
    "sub": _subtract,
    "and_": ir.IRBuilder.and_,
    "or_": ir.IRBuilder.or_,
    "xor": ir.IRBuilder.xor,
    "ne": _differ,
    "ge": _at_least,
    "eq": lambda builder, x, y: builder.not_(_differ(builder, x, y)),
    "le": lambda builder, x, y: _at_least(builder, y, x),
    "lt": lambda builder, x, y: builder.not_(_at_least(builder, x, y)),
    "gt": lambda builder, x, y: builder.not_(_at_least(builder, y, x)),
    "min": lambda builder, x, y: _blend(builder, _at_least(builder, x, y), y, x),
    "max": lambda builder, x, y: _blend(builder, _at_least(builder, x, y), x, y),
    "add.sat": lambda builder, x, y: builder.or_(_add(builder, x, y), _at_least(builder, x, builder.not_(y))),
    "sub.sat": lambda builder, x, y: builder.and_(_subtract(builder, x, y), _at_least(builder, x, y)),
}


def spread(builder: Any, number: Any) -> Any:
    if number.type.width > 8:
        return vectors.spread(builder, number)
    return from_registers(builder, [builder.mul(builder.zext(number, REGISTER), _ONES)])


def operate(builder: Any, name: str, a: Any, b: Any) -> Any:
    if a.type.element.width > 8 or name not in _ON_BYTES:
        return vectors.operate(builder, name, a, b)
    return from_registers(builder, [_ON_BYTES[name](builder, *registers(builder, a), *registers(builder, b))])


def inverted(builder: Any, value: Any) -> Any:
    return from_registers(builder, [builder.not_(part) for part in registers(builder, value)])


def widened(builder: Any, low: Any, high: Any) -> Any:
    """Gives lanes of twice the bits, from their low and high halves."""
    interleavings = (0x5140, 0x7362) if low.type.element.width == 8 else (0x5410, 0x7632)
    pairs = zip(registers(builder, low), registers(builder, high), strict=True)
    return from_registers(builder, [permute(builder, *pair, picks) for pair in pairs for picks in interleavings])


def _narrowed(builder: Any, value: Any) -> Any:
    """Keeps the low half of each lane."""
    parts, picks = registers(builder, value), 0x6420 if value.type.element.width == 16 else 0x5410
    return from_registers(
        builder, [permute(builder, *pair, picks) for pair in zip(parts[::2], parts[1::2], strict=True)]
    )


def resized(builder: Any, value: Any, bits: int) -> Any:
    while value.type.element.width < bits:
        value = widened(builder, value, value.type(None))
    while value.type.element.width > bits:
        value = _narrowed(builder, value)
    return value


def select(builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    threes = zip(*(registers(builder, value) for value in (mask, yes, no)), strict=True)
    return from_registers(builder, [_blend(builder, *three) for three in threes])


def mask_bits(builder: Any, mask: Any) -> Any:
    """Gives a mask as one bit for each lane. Byte i keeps bit i, and multiplying sums the bytes into the top one."""
    own_bits = builder.and_(*registers(builder, mask), REGISTER(0x08040201))
    return builder.zext(builder.lshr(builder.mul(own_bits, _ONES), REGISTER(24)), cgutils.intp_t)


def any_lane(builder: Any, mask: Any) -> Any:
    """Says whether the mask holds in any lane of the whole warp, so that its threads keep to one path in the code."""
    answer = call_llvm(builder, VOTE, cgutils.bool_t, cgutils.is_true(builder, *registers(builder, mask)))
    answer.callee.attributes.add("convergent")
    return answer
