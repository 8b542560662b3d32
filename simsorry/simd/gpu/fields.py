"""Reading and writing a struct's fields on a GPU.

A struct there has two halves: the fields that each thread writes, and the read-only image that all threads share. So a
struct or a span (a field of several items) is held as a *location*: an address for each half, and a length, which only
a span uses.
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
LOCATION = ir.LiteralStructType([_BYTE.as_pointer(LOCAL), _BYTE.as_pointer(GLOBAL), cgutils.intp_t])


@register_model(StructType)
@register_model(SpanType)
class _LocationModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, LOCATION)


def _moved(builder: Any, location: Any, stride: Halves, times: Any = None) -> Any:
    """Gives a location, which is a pair of addresses, with each advanced by its number of bytes in `stride`.

    The stride is multiplied by `times` if that is given. Every offset is below 2 GB, so it fits one register.
    """
    for half, size in enumerate(stride):
        if size:
            offset = REGISTER(size) if times is None else builder.mul(times, REGISTER(size), flags=["nsw", "nuw"])
            pointer = builder.gep(builder.extract_value(location, half), [offset], inbounds=True)
            location = builder.insert_value(location, pointer, half)
    return location


def with_length(builder: Any, location: Any, length: Any) -> Any:
    return builder.insert_value(location, length, _LENGTH)


def pointer_to(builder: Any, location: Any, memory: Memory, llvm_type: Any) -> Any:
    half, space = (_OWN, LOCAL) if memory is Memory.OWN else (_IMAGE, GLOBAL)
    return builder.bitcast(builder.extract_value(location, half), llvm_type.as_pointer(space))


def _tagged(builder: Any, access: Any, memory: Memory, name: str) -> Any:
    """Adds metadata to a load or store, so that LLVM may keep numbers in registers, and gives the instruction back.

    A load from read-only memory is marked as invariant. An access to a thread's own memory is tagged with `name`, and
    accesses under different names never overlap.
    """
    metadata = builder.module.add_metadata
    if memory is Memory.FIXED:
        access.set_metadata("invariant.load", metadata([]))
    elif memory is Memory.OWN:
        tag = metadata([name, metadata(["simsorry"]), cgutils.intp_t(0)])
        access.set_metadata("tbaa", metadata([tag, tag, cgutils.intp_t(0)]))
    return access


def _stored_as(item: Any, memory: Memory) -> Any:
    """Gives the LLVM type with which a number is read and written. Outside shared arrays, an int64 uses only 32 bits.

    Such a value is sign-extended when it is read. The key of the random numbers may then look negative, but only its
    low 32 bits are used.
    """
    return REGISTER if item == NUMBER and memory is not Memory.SHARED else ir.IntType(item.bitwidth)


def _register_pointers(builder: Any, item: LanesType, location: Any) -> list[Any]:
    first = pointer_to(builder, location, Memory.OWN, REGISTER)
    return [builder.gep(first, [REGISTER(at)], inbounds=True) for at in range(item.bits // 8)]


def load(builder: Any, item: Any, location: Any, memory: Memory, name: str = "items") -> Any:
    if isinstance(item, StructType):
        return location
    if isinstance(item, LanesType):
        pointers = _register_pointers(builder, item, location)
        return from_registers(builder, [_tagged(builder, builder.load(at), memory, name) for at in pointers])
    pointer = pointer_to(builder, location, memory, _stored_as(item, memory))
    value = _tagged(builder, builder.load(pointer), memory, name)
    return (builder.sext if item.signed else builder.zext)(value, cgutils.intp_t)


def store(builder: Any, item: Any, location: Any, memory: Memory, value: Any, name: str = "items") -> None:
    assert memory is not Memory.FIXED, "no kernel may write a fixed field"
    if isinstance(item, LanesType):
        parts = registers(builder, as_lanes(builder, value, item))
        for part, pointer in zip(parts, _register_pointers(builder, item, location), strict=True):
            _tagged(builder, builder.store(part, pointer), memory, name)
        return
    llvm_type = _stored_as(item, memory)
    value = (builder.trunc if value.type.width > llvm_type.width else builder.zext)(value, llvm_type)
    _tagged(builder, builder.store(value, pointer_to(builder, location, memory, llvm_type)), memory, name)


def _name_of(struct_type: StructType, name: str) -> str:
    """Gives the name under which LLVM's alias analysis knows the loads and stores of a struct's field.

    Only a number has a name of its own. Rows and arrays all share one, since they are also reached through spans that
    cover several fields.
    """
    return f"{struct_type.struct}.{name}" if struct_type.field(name).item == NUMBER else "items"


def _bound_span(builder: Any, struct: Any, binding: Any, memory: Memory) -> Any:
    """Gives the location and length of the array that a field declared with `outside` or `scratch` points to.

    `binding` is the location of that field, which holds an address and a length. For `scratch` the address is an offset
    from the start of the struct in the thread's own memory.
    """
    length = load(builder, NUMBER, _moved(builder, binding, Halves(0, 8)), Memory.FIXED)
    if memory is Memory.OWN:
        offset = builder.trunc(load(builder, NUMBER, binding, Memory.FIXED), REGISTER)
        return with_length(builder, _moved(builder, struct, Halves(1, 0), offset), length)
    address = builder.load(pointer_to(builder, binding, Memory.FIXED, LOCATION.elements[_IMAGE]))
    _tagged(builder, address, Memory.FIXED, "")
    return with_length(builder, builder.insert_value(struct, address, _IMAGE), length)


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct_type: StructType, struct: Any, name: str) -> Any:
    field, location = struct_type.field(name), _moved(builder, struct, offset_in(struct_type.struct, name))
    if field.outside:
        return _bound_span(builder, struct, location, field.memory)
    if name in struct_type.usual and field.usual is not None:
        return cgutils.intp_t(field.usual)
    if field.count:
        return with_length(builder, location, cgutils.intp_t(field.count))
    return load(builder, field.item, location, field.memory, _name_of(struct_type, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    struct_type = signature.args[0]
    field, location = struct_type.field(name), _moved(builder, values[0], offset_in(struct_type.struct, name))
    store(builder, field.item, location, field.memory, values[1], _name_of(struct_type, name))


def item_location(context: Any, builder: Any, span_type: SpanType, span: Any, index: Any, reach: int = 1) -> Any:
    """Emits code for the location (the addresses) of item `index` of a span, which is a field of several items.

    If bounds checks are on, the code first tests that the span has `reach` items from there on. All indexing in kernels
    comes through here.
    """
    index = cgutils.intp_t(index) if isinstance(index, int) else builder.zext(index, cgutils.intp_t)
    check_index(context, builder, span_type, builder.extract_value(span, _LENGTH), index, reach)
    size = size_of(span_type.item, span_type.memory)
    if span_type.memory is Memory.SHARED:
        size = Halves(0, size.image)  # A shared array holds only images. All of its structs use the same own half.
    return _moved(builder, span, size, builder.trunc(index, REGISTER))


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span_type = signature.args[0]
    return load(builder, span_type.item, item_location(context, builder, span_type, *values), span_type.memory)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span_type = signature.args[0]
    store(builder, span_type.item, item_location(context, builder, span_type, *values[:2]), span_type.memory, values[2])
    return context.get_dummy_value()
