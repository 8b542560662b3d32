"""Reading and writing a struct's fields on a processor. A struct is its address, and a span has a length as well."""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

from simsorry.simd.lanes import as_lanes
from simsorry.simd.layout import SpanType, StructType, check_index, ctype_of
from simsorry.simd.vectors import LanesType, vector

_POINTER = cgutils.voidptr_t


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, struct_type: Any) -> None:
        super().__init__(manager, struct_type, _POINTER)


@register_model(SpanType)
class _SpanModel(models.PrimitiveModel):
    def __init__(self, manager: Any, span_type: Any) -> None:
        super().__init__(manager, span_type, ir.LiteralStructType([_POINTER, cgutils.intp_t]))


@unbox(StructType)
def _unbox(struct_type: Any, value: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(value, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer)


def _stored_as(item: Any) -> Any:
    return vector(item.bits) if isinstance(item, LanesType) else ir.IntType(item.bitwidth)


def _load(builder: Any, item: Any, pointer: Any) -> Any:
    if isinstance(item, StructType):
        return pointer
    value = builder.load(builder.bitcast(pointer, _stored_as(item).as_pointer()), align=1)
    return value if isinstance(item, LanesType) else builder.zext(value, cgutils.intp_t)


def _load_fixed(builder: Any, pointer: Any, llvm_type: Any) -> Any:
    value = builder.load(builder.bitcast(pointer, llvm_type.as_pointer()))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _store(builder: Any, item: Any, pointer: Any, value: Any) -> None:
    if isinstance(item, LanesType):
        value = as_lanes(builder, value, item)
    else:
        value = (builder.trunc if value.type.width > item.bitwidth else builder.zext)(value, _stored_as(item))
    builder.store(value, builder.bitcast(pointer, _stored_as(item).as_pointer()), align=1)


def shifted(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [cgutils.intp_t(offset) if isinstance(offset, int) else offset])


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct_type: Any, struct: Any, name: str) -> Any:
    field = struct_type.field(name)
    pointer = shifted(builder, struct, field.offset)
    if field.outside:
        return _load_fixed(builder, pointer, context.get_value_type(SpanType(field.item)))
    if name in struct_type.usual and field.usual is not None:
        return cgutils.intp_t(field.usual)
    if field.fixed and not field.count:
        return _load_fixed(builder, pointer, cgutils.intp_t)
    if field.count:
        return cgutils.make_anonymous_struct(builder, [pointer, cgutils.intp_t(field.count)])
    return _load(builder, field.item, pointer)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    field = signature.args[0].field(name)
    assert not field.fixed, f"{name} is fixed"
    _store(builder, field.item, shifted(builder, values[0], field.offset), values[1])


def item_pointer(context: Any, builder: Any, span_type: SpanType, span: Any, index: Any, reach: int = 1) -> Any:
    """Emits code for the address of item `index` of a span, which is a struct's field of several items.

    If bounds checks are on, the code first tests that the span has `reach` items from there on. All indexing in kernels
    comes through here.
    """
    check_index(context, builder, span_type, builder.extract_value(span, 1), index, reach)
    offset = builder.mul(index, index.type(ctypes.sizeof(ctype_of(span_type.item))))
    return shifted(builder, builder.extract_value(span, 0), offset)


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span_type = signature.args[0]
    return _load(builder, span_type.item, item_pointer(context, builder, span_type, *values))


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span_type = signature.args[0]
    _store(builder, span_type.item, item_pointer(context, builder, span_type, *values[:2]), values[2])
    return context.get_dummy_value()
