"""Vectors for numba: one value for each of WIDTH games, in portable LLVM vector code.

Lanes hold unsigned bytes, signed 16-bit scores or unsigned 32-bit words, and all of them wrap. A
comparison gives a byte *mask*: 255 where it holds and 0 elsewhere, so subtracting a mask adds one.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from simsorry.simd.toolchain import byte_picker, lanes

WIDTH = lanes()
EVERY = 255
Lanes: TypeAlias = Any
Emit: TypeAlias = Callable[..., Any]


class LanesType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"lanes{bits}")


BYTES, SCORES, WORDS = LanesType(8), LanesType(16), LanesType(32)


def vector(bits: int, count: int = WIDTH) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, vector(kind.bits))


def shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(vector(32, len(picks)), picks))


def interleaved(builder: Any, a: Any, b: Any) -> list[Any]:
    """Alternate items of `a` and `b`, within each 16 bytes as CPUs do it: the lower halves, then the upper."""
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
    """Their number is a power of two."""
    if len(parts) == 1:
        return parts[0]
    a, b = joined(builder, *parts[: len(parts) // 2]), joined(builder, *parts[len(parts) // 2 :])
    return shuffle(builder, a, b, list(range(2 * a.type.count)))


def pieces(builder: Any, whole: Any, size: int) -> list[Any]:
    return [shuffle(builder, whole, whole, list(range(at, at + size))) for at in range(0, whole.type.count, size)]


def widened(builder: Any, low: Any, high: Any) -> Any:
    """Lanes of twice the bits from their two halves. Wide lanes keep the order that this leaves them in."""
    bits = low.type.element.width
    registers = zip(*(pieces(builder, half, 8 * WIDTH // bits) for half in (low, high)), strict=True)
    mixed = [register for pair in registers for register in interleaved(builder, *pair)]
    return builder.bitcast(joined(builder, *mixed), vector(2 * bits))


def lane_order(bits: int) -> list[int]:
    """The game in each position of a vector."""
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


def _resized(builder: Any, value: Any, bits: int) -> Any:
    while value.type.element.width < bits:
        value = widened(builder, value, value.type(None))
    if value.type.element.width == bits:
        return value
    order = lane_order(value.type.element.width)
    value = builder.trunc(value, vector(bits))
    return shuffle(builder, value, value, [order.index(game) for game in lane_order(bits)])


def as_lanes(builder: Any, value: Any, kind: LanesType) -> Any:
    """A number stands for itself in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    resize = builder.trunc if value.type.width > kind.bits else builder.zext
    one = builder.insert_element(vector(kind.bits)(ir.Undefined), resize(value, ir.IntType(kind.bits)), _index(0))
    return builder.shuffle_vector(one, one, vector(32)(None))


def _index(value: int) -> Any:
    return ir.IntType(32)(value)


def _common(*kinds: Any) -> Any:
    found = {kind for kind in kinds if isinstance(kind, LanesType)}
    return found.pop() if len(found) == 1 else None


def _llvm(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _holds(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, mask.type(None))


def _define(emit: Emit, *functions: Any, result: LanesType | None = None) -> None:
    """Lowers a function of two values directly: `overload` gives the same code but compiles more slowly."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(as_lanes(builder, value, _common(*signature.args)) for value in values))

    for function in functions:
        type_callable(function)(lambda context: lambda a, b: _common(a, b) and (result or _common(a, b)))
        for pair in ((LanesType, LanesType), (LanesType, types.Integer), (types.Integer, LanesType)):
            lower_builtin(function, *pair)(build)


def _comparison(sign: str) -> Emit:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        compare = builder.icmp_signed if a.type.element.width == SCORES.bits else builder.icmp_unsigned
        return _resized(builder, builder.sext(compare(sign, a, b), a.type), 8)

    return emit


def _function(name: str, emit: Emit | str) -> Any:
    """A function of two values. A string names LLVM's own, less the letter for signed or unsigned."""

    def function(a: Lanes, b: Lanes) -> Lanes:
        raise TypeError(f"{name} runs only in jitted code")

    def emit_named(builder: Any, a: Any, b: Any) -> Any:
        bits = a.type.element.width
        return _llvm(builder, f"llvm.{'s' if bits == SCORES.bits else 'u'}{emit}.v{WIDTH}i{bits}", a.type, a, b)

    _define(emit_named if isinstance(emit, str) else emit, function)
    return function


def _high_half(builder: Any, a: Any, b: Any) -> Any:
    bits = a.type.element.width
    widen, wide = builder.sext if bits == SCORES.bits else builder.zext, vector(2 * bits)
    product = builder.mul(widen(a, wide), widen(b, wide))
    return builder.trunc(builder.lshr(product, wide([bits] * WIDTH)), a.type)


for _emit, _name in {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "and_": "and",
    "or_": "or",
    "xor": "xor",
}.items():
    _define(getattr(ir.IRBuilder, _emit), getattr(operator, _emit), getattr(operator, f"i{_name}"))
_define(ir.IRBuilder.shl, operator.lshift)
_define(ir.IRBuilder.lshr, operator.rshift)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(_comparison(_sign), getattr(operator, _name), result=BYTES)
type_callable(operator.invert)(lambda context: lambda a: _common(a))
lower_builtin(operator.invert, LanesType)(lambda context, builder, signature, values: builder.not_(values[0]))

smaller = _function("smaller", "min")
larger = _function("larger", "max")
plus = _function("plus", "add.sat")  # These two stop at the ends of the range.
minus = _function("minus", "sub.sat")
high_half = _function("high_half", _high_half)  # Of the product.


def _conversion(kind: LanesType) -> Any:
    @intrinsic
    def convert(typer: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if not isinstance(value, LanesType):
                return as_lanes(builder, values[0], kind)
            return _resized(builder, values[0], kind.bits)

        return kind(types.unliteral(value)), build

    return convert


as_bytes, as_scores, as_words = map(_conversion, (BYTES, SCORES, WORDS))


@intrinsic
def where(typer: Any, mask: Any, yes: Any, no: Any) -> Any:
    kind = _common(yes, no) or BYTES

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = values[0]
        while mask.type.element.width < kind.bits:
            mask = widened(builder, mask, mask)
        return builder.select(_holds(builder, mask), *(as_lanes(builder, v, kind) for v in values[1:]))

    return kind(mask, types.unliteral(yes), types.unliteral(no)), build


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(_holds(builder, mask), ir.IntType(WIDTH)), ir.IntType(64))


@intrinsic
def anywhere(typer: Any, mask: Any) -> Any:
    return types.boolean(mask), lambda context, builder, _, values: cgutils.is_true(builder, _bits(builder, values[0]))


@intrinsic
def lane_bits(typer: Any, mask: Any) -> Any:
    """A number with one bit for each lane. Walk it with `lowest_lane` and `other_lanes`."""
    return types.int64(mask), lambda context, builder, _, values: _bits(builder, values[0])


@intrinsic
def lowest_lane(typer: Any, bits: Any) -> Any:
    return types.int64(bits), lambda context, builder, _, values: builder.cttz(values[0], cgutils.true_bit)


@intrinsic
def other_lanes(typer: Any, bits: Any) -> Any:
    """All but the lowest. With 64 lanes the subtraction can overflow, which numba's own may not."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return types.int64(bits), build


def pick_bytes(context: Any, builder: Any, table: Any, index: Any) -> Any:
    """`table[index]` from a table of 16 bytes, and 0 for a higher index."""
    if picker := byte_picker():
        name, size, gives_zero = picker
        tables = shuffle(builder, table, table, [*range(16)] * (size // 16))
        index = _llvm(builder, f"llvm.uadd.sat.v{WIDTH}i8", index.type, index, index.type([gives_zero - 16] * WIDTH))
        return joined(
            builder, *(_llvm(builder, name, part.type, tables, part) for part in pieces(builder, index, size))
        )
    low, picked = builder.and_(index, index.type([15] * WIDTH)), index.type(None)
    for lane in map(_index, range(WIDTH)):
        picked = builder.insert_element(
            picked, builder.extract_element(table, builder.extract_element(low, lane)), lane
        )
    return builder.select(builder.icmp_unsigned("==", low, index), picked, index.type(None))
