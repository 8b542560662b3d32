"""Moving bytes between records and rows on a GPU. `simd/rows.py` says what the shared functions do."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from simsorry.simd.gpu.fields import item_location, load, pointer_to, store, with_length
from simsorry.simd.gpu.lanes import REGISTER, from_registers, permute, registers
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes
from simsorry.simd.layout import BYTE, WORD, Memory
from simsorry.simd.vectors import BLOCK, BYTES, WIDTH, vector

_WORDS = BLOCK // 4
_BLOCK = vector(32, _WORDS)


def _blocks(context: Any, builder: Any, signature: Any, values: Any) -> list[tuple[Any, Any]]:
    """Gives, for each lane, the offset of its game's record and the address of the block to copy within that record.

    `values` are the LLVM values of the arguments of `gather` or `scatter`, which copy between records and vectors.
    """
    (records, starts, *_), found = signature.args, []
    for lane in range(WIDTH):
        start = load(builder, WORD, item_location(context, builder, starts, values[1], lane), Memory.OWN)
        location = item_location(context, builder, records, values[0], builder.add(start, values[2]), BLOCK)
        found.append((start, pointer_to(builder, location, Memory.SHARED, _BLOCK)))
    return found


def _rows(context: Any, builder: Any, signature: Any, values: Any, word: int) -> Iterator[Any]:
    """Yields the locations of the vectors (rows) that hold 32-bit word number `word` of a block copied from records.

    They are four rows of bytes, or one row of words. `values` are the arguments of `gather` or `scatter`.
    """
    rows, count = signature.args[3], 32 // signature.args[3].item.bits
    for row in range(word * count, (word + 1) * count):
        yield item_location(context, builder, rows, values[3], builder.add(values[4], cgutils.intp_t(row)))


def _transposed(builder: Any, four: list[Any]) -> list[Any]:
    """Transposes four registers as a square of 4 by 4 bytes."""
    pairs = [permute(builder, four[i], four[i + 1], picks) for i in (0, 2) for picks in (0x5140, 0x7362)]
    return [permute(builder, pairs[i], pairs[i + 2], picks) for i in (0, 1) for picks in (0x5410, 0x7632)]


@intrinsic
def gather(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blocks = [builder.load(block, align=BLOCK) for _, block in _blocks(context, builder, signature, values)]
        for word in range(_WORDS):
            by_lane = [builder.extract_element(block, REGISTER(word)) for block in blocks]
            by_row = [[row] for row in _transposed(builder, by_lane)] if rows.item == BYTES else [by_lane]
            for location, parts in zip(_rows(context, builder, signature, values, word), by_row, strict=True):
                store(builder, rows.item, location, Memory.OWN, from_registers(builder, parts))

    return types.none(records, starts, types.intp, rows, types.intp), build


@intrinsic
def scatter(typer: Any, records: Any, starts: Any, offset: Any, rows: Any, top: Any) -> Any:
    """Copies a block of vectors, from `rows[top]` on, into the record of each lane's game, at `offset` within it.

    `starts` has the offset in `records` of each lane's record. A lane without a game has 0 there and writes nothing, so
    the record at 0 stays blank.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        by_word = []
        for word in range(_WORDS):
            locations = _rows(context, builder, signature, values, word)
            parts = [part for at in locations for part in registers(builder, load(builder, rows.item, at, Memory.OWN))]
            by_word.append(_transposed(builder, parts) if rows.item == BYTES else parts)
        for lane, (start, block) in enumerate(_blocks(context, builder, signature, values)):
            with builder.if_then(cgutils.is_true(builder, start)):
                builder.store(from_registers(builder, [words[lane] for words in by_word]), block, align=BLOCK)

    return types.none(records, starts, types.intp, rows, types.intp), build


def span_from(builder: Any, start: Any, value: Any, count: Any) -> Any:
    return with_length(builder, value, count)


@intrinsic
def spill(typer: Any, numbers: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        store(builder, value, item_location(context, builder, numbers, values[0], 0, WIDTH), numbers.memory, values[1])

    return (types.none(numbers, value), build) if numbers.item.bitwidth == value.bits else None


@intrinsic
def _pick(typer: Any, items: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        [indexes], zero, found = registers(builder, values[1]), REGISTER(0), []
        for lane in range(WIDTH):
            location = item_location(context, builder, items, values[0], permute(builder, indexes, zero, 0x4440 + lane))
            found.append(builder.trunc(load(builder, BYTE, location, items.memory), REGISTER))
        low, high = (permute(builder, found[lane], found[lane + 1], 0x0040) for lane in (0, 2))
        return from_registers(builder, [permute(builder, low, high, 0x5410)])

    return BYTES(items, index), build


@inline
def lookup(items: Any, size: int, index: Lanes) -> Lanes:
    is_inside = index < size
    return _pick(items, index & is_inside) & is_inside


@intrinsic
def add_to(typer: Any, numbers: Any, index: Any, amount: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        llvm_type = ir.IntType(numbers.item.bitwidth)
        pointer = pointer_to(builder, item_location(context, builder, numbers, *values[:2]), numbers.memory, llvm_type)
        before = builder.atomic_rmw("add", pointer, builder.trunc(values[2], llvm_type), "monotonic")
        return builder.zext(before, cgutils.intp_t)

    return types.int64(numbers, types.intp, types.intp), build
