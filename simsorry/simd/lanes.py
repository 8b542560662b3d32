"""Vectors for numba, called lanes, which hold one value for each of WIDTH games.

Lanes hold unsigned bytes, signed 16-bit scores or unsigned 32-bit words, and all of them wrap. A
comparison gives a byte *mask*: 255 where it holds and 0 elsewhere, so subtracting a mask adds one.
The instructions come from `cpu/lanes.py` or `gpu/lanes.py`, whichever this process compiles for.
"""

import operator
from importlib import import_module
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, type_callable

from simsorry.simd import vectors
from simsorry.simd.toolchain import TARGET
from simsorry.simd.vectors import BYTES, COMPARISONS, SCORES, WORDS, LanesType

WIDTH = vectors.WIDTH
EVERY = 255
Lanes: TypeAlias = Any

_target = import_module(f"simsorry.simd.{TARGET}.lanes")


def as_lanes(builder: Any, value: Any, lanes_type: LanesType) -> Any:
    """Gives a value as lanes. A plain number is copied into every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    resize = builder.trunc if value.type.width > lanes_type.bits else builder.zext
    return _target.spread(builder, resize(value, ir.IntType(lanes_type.bits)))


def _common(*numba_types: Any) -> Any:
    """Gives the type of the lanes among these types, or None if there are no lanes or they differ in width."""
    found = {lanes_type for lanes_type in numba_types if isinstance(lanes_type, LanesType)}
    return found.pop() if len(found) == 1 else None


def _define(name: str, *functions: Any) -> None:
    """Teaches numba to compile the given two-argument functions, on vectors, as the operation `name` in each lane.

    numba's `overload` would give the same code, but compiles more slowly.
    """
    result = BYTES if name in COMPARISONS else None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = (as_lanes(builder, value, _common(*signature.args)) for value in values)
        return _target.resized(builder, _target.operate(builder, name, a, b), signature.return_type.bits)

    for function in functions:
        type_callable(function)(lambda context: lambda a, b: _common(a, b) and (result or _common(a, b)))
        for pair in ((LanesType, LanesType), (LanesType, types.Integer), (types.Integer, LanesType)):
            lower_builtin(function, *pair)(build)


def _function(name: str) -> Any:
    def function(a: Lanes, b: Lanes) -> Lanes:
        raise TypeError(f"{name} of lanes runs only in jitted code")

    _define(name, function)
    return function


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _define(_name, getattr(operator, _name), getattr(operator, f"i{_name.rstrip('_')}"))
for _name in COMPARISONS:
    _define(_name, getattr(operator, _name))
_define("shl", operator.lshift)
_define("lshr", operator.rshift)
type_callable(operator.invert)(lambda context: lambda a: _common(a))
lower_builtin(operator.invert, LanesType)(lambda context, builder, _, values: _target.inverted(builder, values[0]))

smaller = _function("min")
larger = _function("max")
plus = _function("add.sat")  # `plus` and `minus` stop at the ends of the range instead of wrapping.
minus = _function("sub.sat")
high_half = _function("high_half")  # It multiplies two values, and keeps the high half of the product's bits.


def _conversion(lanes_type: LanesType) -> Any:
    @intrinsic
    def convert(typer: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if not isinstance(value, LanesType):
                return as_lanes(builder, values[0], lanes_type)
            return _target.resized(builder, values[0], lanes_type.bits)

        return lanes_type(types.unliteral(value)), build

    return convert


as_bytes, as_scores, as_words = map(_conversion, (BYTES, SCORES, WORDS))


@intrinsic
def word_of(typer: Any, low: Any, high: Any) -> Any:
    return WORDS(low, high), lambda context, builder, signature, values: _target.widened(builder, *values)


@intrinsic
def score_of(typer: Any, low: Any, high: Any) -> Any:
    return SCORES(low, high), lambda context, builder, signature, values: _target.widened(builder, *values)


@intrinsic
def lane_numbers(typer: Any) -> Any:
    return BYTES(), lambda context, builder, signature, values: vectors.vector(8)(list(range(WIDTH)))


@intrinsic
def where(typer: Any, mask: Any, yes: Any, no: Any) -> Any:
    """Gives `yes` in the lanes where the mask holds, and `no` in the others."""
    lanes_type = _common(yes, no) or BYTES

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = values[0]
        while mask.type.element.width < lanes_type.bits:
            mask = _target.widened(builder, mask, mask)
        return _target.select(builder, mask, *(as_lanes(builder, v, lanes_type) for v in values[1:]))

    return lanes_type(mask, types.unliteral(yes), types.unliteral(no)), build


@intrinsic
def anywhere(typer: Any, mask: Any) -> Any:
    """Says whether the mask holds in any lane.

    On a GPU the other tiles of the warp count too, so the answer may save work but must never change a game.
    """
    return types.boolean(mask), lambda context, builder, _, values: _target.any_lane(builder, values[0])


@intrinsic
def lane_bits(typer: Any, mask: Any) -> Any:
    """Gives a mask as a number with one bit for each lane. `lowest_lane` and `other_lanes` walk through those bits."""
    return types.int64(mask), lambda context, builder, _, values: _target.mask_bits(builder, values[0])


def lowest_lane(bits: int) -> int:
    """Gives the number of the lowest bit that is set. It runs in plain Python too."""
    return (bits & -bits).bit_length() - 1


type_callable(lowest_lane)(lambda context: lambda bits: types.int64)
lower_builtin(lowest_lane, types.int64)(lambda context, builder, _, values: builder.cttz(values[0], cgutils.true_bit))


@intrinsic
def other_lanes(typer: Any, bits: Any) -> Any:
    """Clears the lowest bit that is set. With 64 lanes `bits - 1` can overflow, which numba's own `-` must never do."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return types.int64(bits), build
