"""Functions that move bytes between games' records and the rows of a tile, which hold one byte of each game.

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

# gather(records, starts, offset, rows, top) copies BLOCK bytes, from `offset` in each lane's record, into `rows[top:]`.
gather = _target.gather
# scatter(records, starts, offset, rows, top) is the reverse of `gather`: it copies the rows into the records.
scatter = _target.scatter
# spill(numbers, value) stores lanes as plain numbers. On a processor, lanes wider than a byte come in `lane_order`.
spill = _target.spill
# lookup(items, size, index) gives `items[index]` in each lane. The items must be zero from `size` on.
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


# Each takes a struct or a span and a count, and views its memory as that many rows of bytes, rows of words or bytes.
rows_from, words_from, bytes_from = map(_span_of, (BYTES, WORDS, BYTE))
