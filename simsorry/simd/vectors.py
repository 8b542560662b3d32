"""The types of lanes, and the operations on them that LLVM can compile for any target."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from simsorry.simd.toolchain import lanes

WIDTH = lanes()
BLOCK = 16  # This many bytes of a record move into or out of a tile together.
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class LanesType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"lanes{bits}")


BYTES, SCORES, WORDS = LanesType(8), LanesType(16), LanesType(32)


def vector(bits: int, count: int = WIDTH) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: LanesType) -> None:
        super().__init__(manager, lanes_type, vector(lanes_type.bits))


def shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(vector(32, len(picks)), picks))


def pieces(builder: Any, whole: Any, size: int) -> list[Any]:
    return [shuffle(builder, whole, whole, list(range(at, at + size))) for at in range(0, whole.type.count, size)]


def call_llvm(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def spread(builder: Any, number: Any) -> Any:
    """Gives lanes that all hold the number."""
    llvm_type = vector(number.type.width)
    one = builder.insert_element(llvm_type(ir.Undefined), number, cgutils.int32_t(0))
    return builder.shuffle_vector(one, one, vector(32)(None))


def operate(builder: Any, name: str, a: Any, b: Any) -> Any:
    """Does one operation in every lane. A comparison gives a mask whose lanes are as wide as those of `a`."""
    bits = a.type.element.width
    is_signed = bits == SCORES.bits
    if name in COMPARISONS:
        compare = builder.icmp_signed if is_signed else builder.icmp_unsigned
        return builder.sext(compare(COMPARISONS[name], a, b), a.type)
    if name in ("min", "max", "add.sat", "sub.sat"):
        return call_llvm(builder, f"llvm.{'s' if is_signed else 'u'}{name}.v{WIDTH}i{bits}", a.type, a, b)
    if name == "high_half":
        widen, wide = builder.sext if is_signed else builder.zext, vector(2 * bits)
        product = builder.mul(widen(a, wide), widen(b, wide))
        return builder.trunc(builder.lshr(product, wide([bits] * WIDTH)), a.type)
    instruction: Callable[[Any, Any], Any] = getattr(builder, name)
    return instruction(a, b)
