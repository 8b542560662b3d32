"""Moving bytes between games' records, which lie one after another, and rows, which hold one byte of each.

The code comes from `cpu/rows.py` or `gpu/rows.py`, whichever this process compiles for.
"""

from importlib import import_module
from typing import Any

from numba.core import types
from numba.extending import intrinsic

from simsorry.simd import vectors
from simsorry.simd.layout import BYTE, SpanType
from simsorry.simd.toolchain import TARGET
from simsorry.simd.vectors import BYTES, WORDS

BLOCK = vectors.BLOCK

_target = import_module(f"simsorry.simd.{TARGET}.rows")

# gather(records, starts, offset, rows, top) reads the BLOCK at `offset` in each lane's record into rows, from `top`.
gather = _target.gather
# scatter(records, starts, offset, rows, top) writes those rows back.
scatter = _target.scatter
# spill(numbers, value) stores lanes as plain numbers. On a processor, lanes wider than a byte come in `lane_order`.
spill = _target.spill
# lookup(table, size, index) gives `table[index]` in each lane. The table must be zero from `size` on.
lookup = _target.lookup
# add_to(numbers, index, amount) adds to a number that other tiles may be adding to, and gives what it was before.
add_to = _target.add_to


def _span_of(item: Any) -> Any:
    @intrinsic
    def span(typer: Any, start: Any, count: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _target.span_from(builder, start, *values)

        return SpanType(item)(start, types.intp), build

    return span


# The `count` rows of bytes, rows of words or single bytes that begin where a struct or a span does.
rows_from, words_from, bytes_from = map(_span_of, (BYTES, WORDS, BYTE))
