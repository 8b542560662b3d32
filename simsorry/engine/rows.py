"""Moving bytes between games' records, which lie one after another, and rows, which hold one byte of each."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from simsorry.engine.jit import inline
from simsorry.engine.lanes import BYTES, WIDTH, WORDS, Lanes, LanesType, pick_bytes, shuffle, vector
from simsorry.engine.layout import BYTE, SpanType, item_pointer, shifted

BLOCK = 16  # Bytes of a record that move together.


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Transposes each 16x16 square of bytes: four rounds of interleaving row i with row i + 8."""
    picks = {
        half: [square + half + k + side for square in range(0, WIDTH, BLOCK) for k in range(8) for side in (0, WIDTH)]
        for half in (0, 8)
    }
    for _ in range(4):
        rows = [shuffle(builder, rows[i], rows[i + 8], picks[half]) for i in range(8) for half in (0, 8)]
    return rows


def _typed(builder: Any, pointer: Any, kind: Any) -> Any:
    return builder.bitcast(pointer, kind.as_pointer())


def _rows(context: Any, builder: Any, kind: Any, rows: Any, top: Any, count: int) -> list[Any]:
    first = item_pointer(context, builder, kind, rows, top, count)
    return [_typed(builder, shifted(builder, first, i * WIDTH), vector(8)) for i in range(count)]


def _record(context: Any, builder: Any, signature: Any, values: Any, lane: int) -> Any:
    start = item_pointer(context, builder, signature.args[1], values[1], cgutils.intp_t(lane))
    offset = builder.zext(builder.load(_typed(builder, start, ir.IntType(32)), align=1), cgutils.intp_t)
    pointer = item_pointer(context, builder, signature.args[0], values[0], builder.add(offset, values[2]), BLOCK)
    return _typed(builder, pointer, vector(8, BLOCK))


@intrinsic
def gather(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    """rows[top + i][lane] = records[starts[lane] + offset + i], for a BLOCK of i."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [builder.load(_record(context, builder, signature, values, lane), align=1) for lane in range(WIDTH)]
        pairs = [shuffle(builder, parts[i], parts[i + BLOCK], list(range(WIDTH))) for i in range(BLOCK)]
        targets = _rows(context, builder, rows, values[3], values[4], BLOCK)
        for row, target in zip(_transposed(builder, pairs), targets, strict=True):
            builder.store(row, target, align=1)

    return types.none(records, starts, types.intp, rows, types.intp), build


@intrinsic
def scatter(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    """The reverse of `gather`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = [builder.load(row, align=1) for row in _rows(context, builder, rows, values[3], values[4], BLOCK)]
        for i, pair in enumerate(_transposed(builder, loaded)):
            for square in range(0, WIDTH, BLOCK):
                part = shuffle(builder, pair, pair, list(range(square, square + BLOCK)))
                builder.store(part, _record(context, builder, signature, values, square + i), align=1)

    return types.none(records, starts, types.intp, rows, types.intp), build


@intrinsic
def word_of(typer: Any, rows: Any) -> Any:
    """The 32-bit number that four rows hold, lowest byte first."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [builder.load(row, align=1) for row in _rows(context, builder, rows, values[0], cgutils.intp_t(0), 4)]
        picks = [lane + side for lane in range(WIDTH) for side in (0, WIDTH)]
        halves = [builder.bitcast(shuffle(builder, *parts[at : at + 2], picks), vector(16)) for at in (0, 2)]
        return builder.bitcast(shuffle(builder, *halves, picks), vector(32))

    return WORDS(rows), build


@intrinsic
def rows_of(typer: Any, struct: Any) -> Any:
    """A struct that is one block of rows, as a span of them."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, [values[0], cgutils.intp_t(BLOCK)])

    return SpanType(BYTES)(struct), build


@intrinsic
def spill(typer: Any, numbers: Any, value: Any) -> Any:
    """numbers[lane] = value[lane], so that a plain loop can read the lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, numbers, values[0], cgutils.intp_t(0), WIDTH)
        builder.store(values[1], _typed(builder, pointer, values[1].type), align=1)

    return (types.none(numbers, value), build) if numbers.item.bitwidth == value.bits else None


@intrinsic
def reload(typer: Any, numbers: Any, first: Any) -> Any:
    """The reverse of `spill`: WIDTH numbers from `first` on, as lanes."""
    bits = numbers.item.bitwidth

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, numbers, *values, WIDTH)
        return builder.load(_typed(builder, pointer, vector(bits)), align=1)

    return LanesType(bits)(numbers, types.intp), build


@intrinsic
def _pick(typer: Any, table: Any, first: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, table, values[0], values[1], BLOCK)
        return pick_bytes(
            context, builder, builder.load(_typed(builder, pointer, vector(8, BLOCK)), align=1), values[2]
        )

    return BYTES(SpanType(BYTE), types.intp, index), build


@inline
def lookup(table: Any, size: int, index: Lanes) -> Lanes:
    """`table[index]` in each lane. The table is zero from `size` on."""
    found, first = _pick(table, 0, index), BLOCK
    while first < size:
        index -= BLOCK
        found |= _pick(table, first, index)
        first += BLOCK
    return found
