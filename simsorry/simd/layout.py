"""Named records that Python fills and kernels read through one pointer.

numba passes a tuple of arrays word by word and counts references to each. A `Struct` is one address:
its fields sit at fixed offsets, whole numbers read as int64, and rows read as lanes.
"""

import ctypes
import functools
import operator
import zlib
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    unbox,
)

from simsorry.simd.lanes import BYTES, SCORES, WIDTH, WORDS, Lanes, LanesType, as_lanes, vector
from simsorry.simd.toolchain import CHECKED

_POINTER = cgutils.voidptr_t
_SCALARS = {
    types.uint8: ctypes.c_uint8,
    types.uint16: ctypes.c_uint16,
    types.uint32: ctypes.c_uint32,
    types.int64: ctypes.c_int64,
}
_STRUCTS: dict[str, Any] = {}


Item = TypeVar("Item")


class Span(Protocol[Item]):
    """A field of several items, as a kernel sees it."""

    def __getitem__(self, index: int) -> Item: ...

    def __setitem__(self, index: int, item: Item) -> None: ...


Rows = Span[Lanes]


class StructType(types.Type):
    """Known by name alone, so that a cached kernel finds it again. See `fixed` for `usual`."""

    def __init__(self, struct: str, usual: tuple[str, ...] = ()) -> None:
        self.struct, self.usual = struct, usual
        super().__init__(f"{struct}_{zlib.crc32(repr(usual).encode()):x}" if usual else struct)


class SpanType(types.Type):
    """A run of items: an address and a length."""

    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"span({item})")


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _POINTER)


@register_model(SpanType)
class _SpanModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([_POINTER, cgutils.intp_t]))


def _ctype(item: Any) -> Any:
    if isinstance(item, LanesType):
        return {8: ctypes.c_uint8, 16: ctypes.c_int16, 32: ctypes.c_uint32}[item.bits] * WIDTH
    return _STRUCTS[item.struct].memory if isinstance(item, StructType) else _SCALARS[item]


class _Field:
    """One item, a fixed `count` of them, or with `outside` a span of an array that is bound later."""

    offset: int
    usual: int | None = None
    is_stored: bool = True

    def __init__(self, item: Any, count: int = 0, outside: bool = False, fixed: bool = False) -> None:
        self.fixed = fixed or outside
        self.item, self.count, self.outside = getattr(item, "numba_type", item), count, outside
        self.ctype = ctypes.c_int64 * 2 if outside else _ctype(self.item) * count if count else _ctype(self.item)


def one(item: Any) -> Any:
    return _Field(item)


def several(item: Any, count: int) -> Any:
    return _Field(item, count)


def outside(item: Any) -> Any:
    return _Field(item, outside=True)


def number() -> Any:
    return one(types.int64)


def fixed(usual: int | None = None) -> Any:
    """A number that no kernel writes, so that the compiler may keep it in a register.

    Behind a `Handle` that names it as `usual`, a number is the constant given here.
    """
    field = _Field(types.int64, fixed=True)
    field.usual = usual
    return field


def row() -> Any:
    return one(BYTES)


def pair_of_rows() -> Any:
    """The low and the high bytes of a signed 16-bit number."""
    return several(BYTES, 2)


def in_transit(item: Any) -> Any:
    """A row that only carries other rows to and from a record, and so is no field of it."""
    field = _Field(item)
    field.is_stored = False
    return field


BYTE, SHORT, WORD, NUMBER = types.uint8, types.uint16, types.uint32, types.int64
ROW, SCORE_ROW, WORD_ROW = BYTES, SCORES, WORDS


def aligned(size: int) -> np.ndarray:
    """Zeroed bytes that begin on a cache line."""
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size]


def _lane_of(field: _Field) -> Any:
    if isinstance(field.item, StructType):
        return _STRUCTS[field.item.struct].record()
    return {(BYTES, 0): "u1", (BYTES, 2): "<i2", (WORDS, 0): "<u4"}[field.item, field.count]


class Struct:
    """Subclasses declare fields. `create` gives ctypes memory with the same field names."""

    fields: ClassVar[dict[str, _Field]]
    memory: ClassVar[Any]
    numba_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        declared = [(name, field) for name, field in vars(cls).items() if isinstance(field, _Field)]
        # Rows come first and every size is padded, so that no row straddles a cache line.
        cls.fields = dict(sorted(declared, key=lambda named: ctypes.sizeof(named[1].ctype) % WIDTH > 0))
        members = [(name, field.ctype) for name, field in cls.fields.items()]
        size = ctypes.sizeof(type("Bare", (ctypes.Structure,), {"_fields_": members}))
        cls.numba_type = StructType(cls.__name__)
        members.append(("padding", ctypes.c_uint8 * (-size % WIDTH)))
        cls.memory = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})
        for name, field in cls.fields.items():
            field.offset = getattr(cls.memory, name).offset
        _STRUCTS[cls.__name__] = cls

    @classmethod
    def nbytes(cls) -> int:
        return ctypes.sizeof(cls.memory)

    @classmethod
    def record(cls) -> np.dtype:
        """Of a struct of rows: one lane of it as NumPy sees it in a record, under the same names."""
        return np.dtype([(name, _lane_of(field)) for name, field in cls.fields.items() if field.is_stored])

    @classmethod
    def create(cls) -> Any:
        made = cls.memory.from_buffer(aligned(cls.nbytes()))
        made.arrays = {}
        return made


class Handle:
    """A struct as an argument of a kernel."""

    def __init__(self, struct: Any, usual: tuple[str, ...] = ()) -> None:
        self.address = ctypes.addressof(struct)
        self._numba_type_ = _struct_type(type(struct).__name__, usual)


_struct_type = functools.cache(StructType)


def bind(struct: Any, name: str, array: np.ndarray) -> None:
    """Points an `outside` field at a contiguous array, and keeps the array alive."""
    item = _STRUCTS[type(struct).__name__].fields[name].item
    getattr(struct, name)[:] = array.ctypes.data, array.nbytes // ctypes.sizeof(_ctype(item))
    struct.arrays[name] = array


def as_array(field: Any) -> np.ndarray:
    return np.ctypeslib.as_array(field)


@unbox(StructType)
def _unbox(kind: Any, value: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(value, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer)


def _read_as(item: Any) -> Any:
    return types.int64 if item in _SCALARS else item


def _stored_as(item: Any) -> Any:
    return vector(item.bits) if isinstance(item, LanesType) else ir.IntType(item.bitwidth)


def _load(builder: Any, item: Any, pointer: Any) -> Any:
    if isinstance(item, StructType):
        return pointer
    value = builder.load(builder.bitcast(pointer, _stored_as(item).as_pointer()), align=1)
    return value if isinstance(item, LanesType) else builder.zext(value, cgutils.intp_t)


def _load_fixed(builder: Any, pointer: Any, kind: Any) -> Any:
    value = builder.load(builder.bitcast(pointer, kind.as_pointer()))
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


@infer_getattr
class _Fields(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        field = _STRUCTS[kind.struct].fields.get(name)
        if field and kind.usual and isinstance(field.item, StructType) and not (field.count or field.outside):
            return StructType(field.item.struct, kind.usual)
        return field and (SpanType(field.item) if field.count or field.outside else _read_as(field.item))


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, kind: Any, struct: Any, name: str) -> Any:
    field = _STRUCTS[kind.struct].fields[name]
    pointer = shifted(builder, struct, field.offset)
    if field.outside:
        return _load_fixed(builder, pointer, context.get_value_type(SpanType(field.item)))
    if name in kind.usual and field.usual is not None:
        return cgutils.intp_t(field.usual)
    if field.fixed:
        return _load_fixed(builder, pointer, cgutils.intp_t)
    if field.count:
        return cgutils.make_anonymous_struct(builder, [pointer, cgutils.intp_t(field.count)])
    return _load(builder, field.item, pointer)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    field = _STRUCTS[signature.args[0].struct].fields[name]
    assert not field.fixed, f"{name} is fixed"
    _store(builder, field.item, shifted(builder, values[0], field.offset), values[1])


def item_pointer(context: Any, builder: Any, kind: SpanType, span: Any, index: Any, reach: int = 1) -> Any:
    """The address of `reach` items from `index` on. All indexing in kernels comes through here."""
    if CHECKED:
        room = builder.sub(builder.extract_value(span, 1), index.type(reach))
        beyond = builder.or_(builder.icmp_signed(">", index, room), cgutils.is_neg_int(builder, index))
        with cgutils.if_unlikely(builder, beyond):
            context.call_conv.return_user_exc(builder, IndexError, (f"{kind} index out of range",))
    offset = builder.mul(index, index.type(ctypes.sizeof(_ctype(kind.item))))
    return shifted(builder, builder.extract_value(span, 0), offset)


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda span, index: _read_as(span.item) if isinstance(span, SpanType) else None


@type_callable(operator.setitem)
def _type_setitem(context: Any) -> Any:
    return lambda span, index, value: types.none if isinstance(span, SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    return _load(builder, kind.item, item_pointer(context, builder, kind, *values))


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    _store(builder, kind.item, item_pointer(context, builder, kind, *values[:2]), values[2])
    return context.get_dummy_value()
