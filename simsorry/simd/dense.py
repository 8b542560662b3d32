"""The inner loops of a neural network with 16-bit weights. They keep their sums in registers, and never round."""

from functools import reduce
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from simsorry.simd.vectors import WIDTH, pieces, shuffle, vector

_REGISTER = WIDTH // 2  # One vector register holds this many 16-bit numbers.
_TOTALS = 8  # This many registers hold sums. With fewer, each product would wait for the last; more would spill.


def _at(context: Any, builder: Any, signature: Any, values: Any, which: int, index: Any, llvm_type: Any) -> Any:
    """Gives a pointer of the given type to item `index` of the array that is argument number `which`."""
    data = context.make_array(signature.args[which])(context, builder, values[which]).data
    offset = cgutils.intp_t(index) if isinstance(index, int) else index
    return builder.bitcast(builder.gep(data, [offset]), llvm_type.as_pointer())


def row_adder(width: int) -> Any:
    """Makes `add_rows(matrix, rows, first, end, sums)`, which adds the rows `matrix[rows[first:end]]` to 32-bit sums.

    The rows are first added to each other in 16 bits, so the caller must pass few enough that this cannot overflow.
    """

    @intrinsic
    def add_rows(typer: Any, matrix: Any, rows: Any, first: Any, end: Any, sums: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def at(which: int, index: Any, llvm_type: Any) -> Any:
                return _at(context, builder, signature, values, which, index, llvm_type)

            narrow, whole = vector(16, width), vector(32, width)
            total = cgutils.alloca_once_value(builder, narrow(None))
            with cgutils.for_range(builder, values[3], values[2]) as loop:
                row = builder.zext(builder.load(at(1, loop.index, narrow.element)), cgutils.intp_t)
                weights = builder.load(at(0, builder.mul(row, row.type(width)), narrow), align=2)
                builder.store(builder.add(builder.load(total), weights), total)
            before = builder.load(at(4, 0, whole), align=4)
            builder.store(builder.add(before, builder.sext(builder.load(total), whole)), at(4, 0, whole), align=4)

        return types.none(matrix, rows, types.intp, types.intp, sums), build

    return add_rows


def multiplier(sources: int, units: int) -> Any:
    """Makes `multiply(levels, weights, sums)`, which works out one dense layer of a neural network.

    The layer has `sources` inputs, whose values are `levels`, and `units` outputs, whose weighted sums go to `sums`.
    The weights are indexed by pair of inputs, then by output, and then by the input within the pair.
    """
    parts = 2 * units // _REGISTER  # The weights of one pair of sources fill this many registers.
    stride = 2 * _TOTALS // parts

    @intrinsic
    def multiply(typer: Any, levels: Any, weights: Any, sums: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def at(which: int, index: Any, llvm_type: Any) -> Any:
                return _at(context, builder, signature, values, which, index, llvm_type)

            narrow, whole, half = vector(16, _REGISTER), vector(32, _REGISTER), vector(32, _REGISTER // 2)
            totals = [cgutils.alloca_once_value(builder, half(None)) for _ in range(_TOTALS)]
            with cgutils.for_range(builder, cgutils.intp_t(sources // stride)) as loop:
                first = builder.mul(loop.index, loop.index.type(stride))
                for number, total in enumerate(totals):
                    source = builder.add(first, first.type(number // parts * 2))
                    pair = builder.load(at(0, source, vector(32, 1)), align=2)
                    pairs = builder.sext(builder.bitcast(shuffle(builder, pair, pair, [0] * half.count), narrow), whole)
                    offset = builder.add(builder.mul(first, first.type(units)), first.type(number * _REGISTER))
                    products = builder.mul(pairs, builder.sext(builder.load(at(1, offset, narrow), align=2), whole))
                    even, odd = (shuffle(builder, products, products, [*range(k, _REGISTER, 2)]) for k in (0, 1))
                    builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
            for part in range(parts):
                found = reduce(builder.add, map(builder.load, totals[part::parts]))
                builder.store(found, at(2, part * half.count, half), align=4)

        return types.none(levels, weights, sums), build

    return multiply


def weigher(units: int) -> Any:
    """Makes `weigh(levels, floors, weights, row)`, which sums `maximum(levels, floors) * weights[row]` in 64 bits.

    This gives one output of a neural network from the values (`levels`) of a layer of `units` neurons.
    """

    @intrinsic
    def weigh(typer: Any, levels: Any, floors: Any, weights: Any, row: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            narrow, whole = vector(32, units), vector(64, units)
            level, floor, weight = (
                builder.load(_at(context, builder, signature, values, which, first, narrow), align=4)
                for which, first in enumerate((0, 0, builder.mul(values[3], values[3].type(units))))
            )
            level = builder.select(builder.icmp_signed(">", level, floor), level, floor)
            total = builder.mul(builder.sext(level, whole), builder.sext(weight, whole))
            while total.type.count > 1:
                total = builder.add(*pieces(builder, total, total.type.count // 2))
            return builder.bitcast(total, total.type.element)

        return types.int64(levels, floors, weights, types.intp), build

    return weigh
