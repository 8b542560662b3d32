"""Reading and writing a struct's fields on a GPU.

A struct is two addresses, one for each half that `image.py` describes. A span is the same with a length.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, models, register_model

from simsorry.simd.gpu.image import Halves, offset_in, size_of
from simsorry.simd.gpu.lanes import REGISTER, from_registers, registers
from simsorry.simd.lanes import as_lanes
from simsorry.simd.layout import NUMBER, Memory, SpanType, StructType, check_index
from simsorry.simd.vectors import LanesType

GLOBAL, LOCAL = 1, 5  # These are NVIDIA's numbers for the GPU's memory and for a thread's own.
_BYTE = ir.IntType(8)
_OWN, _IMAGE, _LENGTH = range(3)
PLACE = ir.LiteralStructType([_BYTE.as_pointer(LOCAL), _BYTE.as_pointer(GLOBAL), cgutils.intp_t])


@register_model(StructType)
@register_model(SpanType)
class _PlaceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, PLACE)


def _moved(builder: Any, place: Any, step: Halves, times: Any = None) -> Any:
    """Every offset is below 2 GB, so it is computed in one register."""
    for half, size in enumerate(step):
        if size:
            offset = REGISTER(size) if times is None else builder.mul(times, REGISTER(size), flags=["nsw", "nuw"])
            pointer = builder.gep(builder.extract_value(place, half), [offset], inbounds=True)
            place = builder.insert_value(place, pointer, half)
    return place


def with_length(builder: Any, place: Any, length: Any) -> Any:
    return builder.insert_value(place, length, _LENGTH)


def pointer_to(builder: Any, place: Any, memory: Memory, kind: Any) -> Any:
    half, space = (_OWN, LOCAL) if memory is Memory.OWN else (_IMAGE, GLOBAL)
    return builder.bitcast(builder.extract_value(place, half), kind.as_pointer(space))


def _tagged(builder: Any, access: Any, memory: Memory, name: str) -> Any:
    """Tells LLVM that accesses under different names never overlap, so that it may keep numbers in registers."""
    metadata = builder.module.add_metadata
    if memory is Memory.FIXED:
        access.set_metadata("invariant.load", metadata([]))
    elif memory is Memory.OWN:
        tag = metadata([name, metadata(["simsorry"]), cgutils.intp_t(0)])
        access.set_metadata("tbaa", metadata([tag, tag, cgutils.intp_t(0)]))
    return access


def _stored_as(item: Any, memory: Memory) -> Any:
    """Only the low half of a number in an image is read. The key of the luck is unsigned, but it only meets words."""
    return REGISTER if item == NUMBER and memory is not Memory.SHARED else ir.IntType(item.bitwidth)


def _register_pointers(builder: Any, item: LanesType, place: Any) -> list[Any]:
    first = pointer_to(builder, place, Memory.OWN, REGISTER)
    return [builder.gep(first, [REGISTER(at)], inbounds=True) for at in range(item.bits // 8)]


def load(builder: Any, item: Any, place: Any, memory: Memory, name: str = "items") -> Any:
    if isinstance(item, StructType):
        return place
    if isinstance(item, LanesType):
        pointers = _register_pointers(builder, item, place)
        return from_registers(builder, [_tagged(builder, builder.load(at), memory, name) for at in pointers])
    value = _tagged(builder, builder.load(pointer_to(builder, place, memory, _stored_as(item, memory))), memory, name)
    return (builder.sext if item.signed else builder.zext)(value, cgutils.intp_t)


def store(builder: Any, item: Any, place: Any, memory: Memory, value: Any, name: str = "items") -> None:
    assert memory is not Memory.FIXED, "no kernel may write a fixed field"
    if isinstance(item, LanesType):
        parts = registers(builder, as_lanes(builder, value, item))
        for part, pointer in zip(parts, _register_pointers(builder, item, place), strict=True):
            _tagged(builder, builder.store(part, pointer), memory, name)
        return
    kind = _stored_as(item, memory)
    value = (builder.trunc if value.type.width > kind.width else builder.zext)(value, kind)
    _tagged(builder, builder.store(value, pointer_to(builder, place, memory, kind)), memory, name)


def _name_of(kind: StructType, name: str) -> str:
    """Rows and arrays are also reached through spans that cover several fields, so only a number has its own name."""
    return f"{kind.struct}.{name}" if kind.field(name).item == NUMBER else "items"


def _bound_span(builder: Any, struct: Any, binding: Any, memory: Memory) -> Any:
    """A binding is an address and a length. That of `scratch` counts from where the struct's own half begins."""
    length = load(builder, NUMBER, _moved(builder, binding, Halves(0, 8)), Memory.FIXED)
    if memory is Memory.OWN:
        offset = builder.trunc(load(builder, NUMBER, binding, Memory.FIXED), REGISTER)
        return with_length(builder, _moved(builder, struct, Halves(1, 0), offset), length)
    address = builder.load(pointer_to(builder, binding, Memory.FIXED, PLACE.elements[_IMAGE]))
    _tagged(builder, address, Memory.FIXED, "")
    return with_length(builder, builder.insert_value(struct, address, _IMAGE), length)


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, kind: StructType, struct: Any, name: str) -> Any:
    field, place = kind.field(name), _moved(builder, struct, offset_in(kind.struct, name))
    if field.outside:
        return _bound_span(builder, struct, place, field.memory)
    if name in kind.usual and field.usual is not None:
        return cgutils.intp_t(field.usual)
    if field.count:
        return with_length(builder, place, cgutils.intp_t(field.count))
    return load(builder, field.item, place, field.memory, _name_of(kind, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind = signature.args[0]
    field, place = kind.field(name), _moved(builder, values[0], offset_in(kind.struct, name))
    store(builder, field.item, place, field.memory, values[1], _name_of(kind, name))


def item_place(context: Any, builder: Any, kind: SpanType, span: Any, index: Any, reach: int = 1) -> Any:
    """The place of `reach` items from `index` on. All indexing in kernels comes through here."""
    index = cgutils.intp_t(index) if isinstance(index, int) else builder.zext(index, cgutils.intp_t)
    check_index(context, builder, kind, builder.extract_value(span, _LENGTH), index, reach)
    size = size_of(kind.item, kind.memory)
    if kind.memory is Memory.SHARED:
        size = Halves(0, size.image)  # An array of structs holds only images, which take turns with the same own half.
    return _moved(builder, span, size, builder.trunc(index, REGISTER))


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    return load(builder, kind.item, item_place(context, builder, kind, *values), kind.memory)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    store(builder, kind.item, item_place(context, builder, kind, *values[:2]), kind.memory, values[2])
    return context.get_dummy_value()
