"""Moving bytes between records and rows on a processor. `simd/rows.py` says what the shared functions do."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from simsorry.simd.cpu.fields import item_pointer, shifted
from simsorry.simd.cpu.lanes import interleaved, joined, lane_order, pick_bytes
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes
from simsorry.simd.layout import BYTE, SpanType
from simsorry.simd.vectors import BLOCK, BYTES, WIDTH, LanesType, pieces, vector

_SQUARES = range(0, WIDTH, BLOCK)


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Transposes each 16-byte-wide square of the rows, by repeatedly interleaving the upper rows with the lower."""
    half = len(rows) // 2
    for _ in range(half.bit_length()):
        rows = [row for i in range(half) for row in interleaved(builder, rows[i], rows[i + half])]
    return rows


def _typed(builder: Any, pointer: Any, llvm_type: Any) -> Any:
    return builder.bitcast(pointer, llvm_type.as_pointer())


def _item(context: Any, builder: Any, span_type: Any, span: Any, index: Any) -> Any:
    index = cgutils.intp_t(index) if isinstance(index, int) else builder.zext(index, cgutils.intp_t)
    return _typed(builder, item_pointer(context, builder, span_type, span, index), ir.IntType(span_type.item.bitwidth))


def _squares(context: Any, builder: Any, span_type: Any, rows: Any, top: Any) -> list[tuple[range, list[Any]]]:
    """Cuts the block of vectors that begins at `rows[top]` into squares that can be transposed.

    It gives each square's range of lanes and the pointers to its registers. For each 16 lanes, rows of bytes make one
    square of 16 by 16, and rows of words make four squares of 4 by 4.
    """
    size = span_type.item.bits // 8
    side, register = BLOCK // size, vector(span_type.item.bits, WIDTH // size)
    first = item_pointer(context, builder, span_type, rows, top, side)
    return [
        (
            range(square * side, (square + 1) * side),
            [_typed(builder, shifted(builder, first, (row * size + square) * WIDTH), register) for row in range(side)],
        )
        for square in range(size)
    ]


def _record(context: Any, builder: Any, signature: Any, values: Any, lane: int) -> Any:
    start = builder.zext(builder.load(_item(context, builder, signature.args[1], values[1], lane)), cgutils.intp_t)
    pointer = item_pointer(context, builder, signature.args[0], values[0], builder.add(start, values[2]), BLOCK)
    return _typed(builder, pointer, vector(8, BLOCK))


@intrinsic
def gather(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for lanes, targets in _squares(context, builder, rows, values[3], values[4]):
            pairs = []
            for lane in lanes:
                blocks = [
                    builder.load(_record(context, builder, signature, values, lane + at), align=1) for at in _SQUARES
                ]
                pairs.append(builder.bitcast(joined(builder, *blocks), targets[0].type.pointee))
            for row, target in zip(_transposed(builder, pairs), targets, strict=True):
                builder.store(row, target, align=1)

    return types.none(records, starts, types.intp, rows, types.intp), build


@intrinsic
def scatter(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for lanes, sources in _squares(context, builder, rows, values[3], values[4]):
            pairs = _transposed(builder, [builder.load(source, align=1) for source in sources])
            for lane, pair in zip(lanes, pairs, strict=True):
                for at, block in zip(_SQUARES, pieces(builder, builder.bitcast(pair, vector(8)), BLOCK), strict=True):
                    builder.store(block, _record(context, builder, signature, values, lane + at), align=1)

    return types.none(records, starts, types.intp, rows, types.intp), build


@intrinsic
def push_each(typer: Any, slots: Any, tops: Any, keys: Any, starts: Any) -> Any:
    """Appends each lane's number in `starts` to the queue that its number in `keys` selects, with unrolled code.

    All queues lie in `slots`, and `tops` has the next free slot of each. For each lane it does `slots[tops[key]] =
    start`, then `tops[key] += 1`.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def item(which: int, index: Any) -> Any:
            return _item(context, builder, signature.args[which], values[which], index)

        positions = list(enumerate(lane_order(keys.item.bitwidth)))
        for first in range(0, WIDTH, 8):  # Stores to slots come last, or each load would wait for their addresses.
            free = {}
            for position, lane in positions[first : first + 8]:
                top = item(1, builder.load(item(2, position)))
                free[lane] = builder.load(top)
                builder.store(builder.add(free[lane], free[lane].type(1)), top)
            for lane, slot in free.items():
                builder.store(builder.load(item(3, lane)), item(0, slot))

    return types.none(slots, tops, keys, starts), build


def span_from(builder: Any, start: Any, value: Any, count: Any) -> Any:
    first = builder.extract_value(value, 0) if isinstance(start, SpanType) else value
    return cgutils.make_anonymous_struct(builder, [first, count])


@intrinsic
def spill(typer: Any, numbers: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, numbers, values[0], cgutils.intp_t(0), WIDTH)
        builder.store(values[1], _typed(builder, pointer, values[1].type), align=1)

    return (types.none(numbers, value), build) if numbers.item.bitwidth == value.bits else None


@intrinsic
def reload(typer: Any, numbers: Any, first: Any) -> Any:
    """Loads one vector from `numbers[first : first + WIDTH]`. It is the reverse of `spill`, which stores a vector."""
    bits = numbers.item.bitwidth

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, numbers, values[0], values[1], WIDTH)
        return builder.load(_typed(builder, pointer, vector(bits)), align=1)

    return LanesType(bits)(numbers, types.intp), build


@intrinsic
def _pick(typer: Any, items: Any, first: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, items, values[0], values[1], BLOCK)
        return pick_bytes(builder, builder.load(_typed(builder, pointer, vector(8, BLOCK)), align=1), values[2])

    return BYTES(SpanType(BYTE), types.intp, index), build


@inline
def lookup(items: Any, size: int, index: Lanes) -> Lanes:
    found, first = _pick(items, 0, index), BLOCK
    while first < size:
        index -= BLOCK
        found |= _pick(items, first, index)
        first += BLOCK
    return found


@inline
def add_to(numbers: Any, index: int, amount: int) -> int:
    before = numbers[index]
    numbers[index] = before + amount
    return before
