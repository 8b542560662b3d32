"""The inner loops of a network of 16-bit weights, with their sums held in registers. All are exact."""

from functools import reduce
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from simsorry.simd.vectors import WIDTH, pieces, shuffle, vector

_REGISTER = WIDTH // 2  # 16-bit numbers.
_TOTALS = 8  # Registers of sums. With fewer, each product waits for the one before it; more would spill.


def _at(context: Any, builder: Any, signature: Any, values: Any, which: int, index: Any, kind: Any) -> Any:
    """A pointer to a `kind` that begins at a flat index of one of the arguments."""
    data = context.make_array(signature.args[which])(context, builder, values[which]).data
    place = cgutils.intp_t(index) if isinstance(index, int) else index
    return builder.bitcast(builder.gep(data, [place]), kind.as_pointer())


def row_adder(width: int) -> Any:
    """Gives `add_rows(table, rows, first, end, sums)`, which adds `table[rows[first:end]]` to 32-bit sums.

    Those rows' own sum must fit 16 bits.
    """

    @intrinsic
    def add_rows(typer: Any, table: Any, rows: Any, first: Any, end: Any, sums: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def at(which: int, index: Any, kind: Any) -> Any:
                return _at(context, builder, signature, values, which, index, kind)

            narrow, whole = vector(16, width), vector(32, width)
            total = cgutils.alloca_once_value(builder, narrow(None))
            with cgutils.for_range(builder, values[3], values[2]) as loop:
                row = builder.zext(builder.load(at(1, loop.index, narrow.element)), cgutils.intp_t)
                weights = builder.load(at(0, builder.mul(row, row.type(width)), narrow), align=2)
                builder.store(builder.add(builder.load(total), weights), total)
            before = builder.load(at(4, 0, whole), align=4)
            builder.store(builder.add(before, builder.sext(builder.load(total), whole)), at(4, 0, whole), align=4)

        return types.none(table, rows, types.intp, types.intp, sums), build

    return add_rows


def multiplier(sources: int, units: int) -> Any:
    """Gives `multiply(levels, weights, sums)`. The weights are by pair of sources, then by unit, then by source."""
    parts = 2 * units // _REGISTER  # Of one pair's weights.
    stride = 2 * _TOTALS // parts

    @intrinsic
    def multiply(typer: Any, levels: Any, weights: Any, sums: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def at(which: int, index: Any, kind: Any) -> Any:
                return _at(context, builder, signature, values, which, index, kind)

            narrow, whole, half = vector(16, _REGISTER), vector(32, _REGISTER), vector(32, _REGISTER // 2)
            totals = [cgutils.alloca_once_value(builder, half(None)) for _ in range(_TOTALS)]
            with cgutils.for_range(builder, cgutils.intp_t(sources // stride)) as loop:
                first = builder.mul(loop.index, loop.index.type(stride))
                for number, total in enumerate(totals):
                    source = builder.add(first, first.type(number // parts * 2))
                    pair = builder.load(at(0, source, vector(32, 1)), align=2)
                    pairs = builder.sext(builder.bitcast(shuffle(builder, pair, pair, [0] * half.count), narrow), whole)
                    place = builder.add(builder.mul(first, first.type(units)), first.type(number * _REGISTER))
                    products = builder.mul(pairs, builder.sext(builder.load(at(1, place, narrow), align=2), whole))
                    even, odd = (shuffle(builder, products, products, [*range(k, _REGISTER, 2)]) for k in (0, 1))
                    builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
            for part in range(parts):
                found = reduce(builder.add, map(builder.load, totals[part::parts]))
                builder.store(found, at(2, part * half.count, half), align=4)

        return types.none(levels, weights, sums), build

    return multiply


def weigher(units: int) -> Any:
    """Gives `weigh(levels, floors, weights, row)`: the sum of `maximum(levels, floors) * weights[row]`, in 64 bits."""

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
