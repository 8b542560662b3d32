"""Structs with named fields, which Python fills and kernels read through one pointer.

numba passes a tuple of arrays word by word and counts references to each. A `Struct` is one address:
its fields sit at fixed offsets, whole numbers read as int64, and rows read as lanes.

Each field says whether kernels write it. A GPU gives each thread its own copy of the fields that they write, and
keeps one copy of the others. The code that reads and writes fields is in `cpu/fields.py` and `gpu/fields.py`.
"""

import ctypes
import enum
import functools
import operator
import zlib
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import infer_getattr, type_callable

from simsorry.simd.lanes import Lanes
from simsorry.simd.toolchain import CHECKED, TARGET
from simsorry.simd.vectors import BYTES, SCORES, WIDTH, WORDS, LanesType

_SCALARS = {
    types.uint8: ctypes.c_uint8,
    types.uint16: ctypes.c_uint16,
    types.uint32: ctypes.c_uint32,
    types.int64: ctypes.c_int64,
}
STRUCTS: dict[str, Any] = {}


Item = TypeVar("Item")


class Span(Protocol[Item]):
    """A field of several items, which a kernel reads and writes by index."""

    def __getitem__(self, index: int) -> Item: ...

    def __setitem__(self, index: int, item: Item) -> None: ...


Rows = Span[Lanes]


class Memory(enum.Enum):
    """The part of a GPU's memory in which a field's items lie."""

    OWN = "in the thread's own memory"
    FIXED = "in the struct's image, which no kernel writes"
    SHARED = "in an array that all threads read and write"


class StructType(types.Type):
    """numba's type for a struct. It is identified by its name alone, so that a cached kernel finds it again.

    `usual` names the read-only fields, declared with `fixed`, that the kernel is compiled to treat as constants.
    """

    def __init__(self, struct: str, usual: tuple[str, ...] = ()) -> None:
        self.struct, self.usual = struct, usual
        super().__init__(f"{struct}_{zlib.crc32(repr(usual).encode()):x}" if usual else struct)

    def field(self, name: str) -> "Field":
        return STRUCTS[self.struct].fields[name]


class SpanType(types.Type):
    """numba's type for a span. On a GPU it also records which memory the items lie in; a processor has just one."""

    def __init__(self, item: Any, memory: Memory = Memory.OWN) -> None:
        self.item, self.memory = item, memory if TARGET == "gpu" else Memory.OWN
        super().__init__(f"span({item})" if self.memory is Memory.OWN else f"span({item}, {memory.name})")


def ctype_of(item: Any) -> Any:
    if isinstance(item, LanesType):
        return {8: ctypes.c_uint8, 16: ctypes.c_int16, 32: ctypes.c_uint32}[item.bits] * WIDTH
    return STRUCTS[item.struct].memory if isinstance(item, StructType) else _SCALARS[item]


class Field:
    """A field of a struct. It holds one item or `count` items, or with `outside` it points to an array."""

    offset: int
    usual: int | None = None
    is_stored: bool = True
    is_a_pair: bool = False

    def __init__(self, item: Any, count: int = 0, memory: Memory = Memory.OWN, outside: bool = False) -> None:
        self.item, self.count, self.memory, self.outside = getattr(item, "numba_type", item), count, memory, outside
        self.fixed = outside or memory is Memory.FIXED  # The items of an array may change, but not its address.
        self.ctype = ctypes.c_int64 * 2 if outside else ctype_of(self.item) * count if count else ctype_of(self.item)


def one(item: Any) -> Any:
    return Field(item)


def several(item: Any, count: int) -> Any:
    return Field(item, count)


def fixed_array(item: Any, count: int) -> Any:
    """Declares a field of `count` numbers that Python writes and kernels only read."""
    return Field(item, count, Memory.FIXED)


def outside(item: Any) -> Any:
    """Declares a field that points to an array outside the struct, which all threads of a GPU share."""
    return Field(item, memory=Memory.SHARED, outside=True)


def scratch(item: Any) -> Any:
    """Declares working room whose size depends on the rules. On a GPU each thread has its own."""
    return Field(item, outside=True)


def number() -> Any:
    return one(types.int64)


def fixed(usual: int | None = None) -> Any:
    """Declares a field for a number that no kernel writes, so that the compiler may keep it in a register.

    `usual` is the field's most common value. If the struct is passed in a `Handle` that names this field, the kernel is
    compiled with that value as a constant.
    """
    field = Field(types.int64, memory=Memory.FIXED)
    field.usual = usual
    return field


def row() -> Any:
    return one(BYTES)


def pair_of_rows() -> Any:
    """Declares two rows, which hold the low and the high bytes of a signed 16-bit number."""
    field = Field(BYTES, 2)
    field.is_a_pair = True
    return field


def in_transit(item: Any) -> Any:
    """Declares a vector field that is only a buffer for copying other fields to and from a game's record.

    The record itself has no such field.
    """
    field = Field(item)
    field.is_stored = False
    return field


BYTE, SHORT, WORD, NUMBER = types.uint8, types.uint16, types.uint32, types.int64
ROW, SCORE_ROW, WORD_ROW = BYTES, SCORES, WORDS


def aligned(size: int) -> np.ndarray:
    """Gives an array of zero bytes that begins on a cache line."""
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size]


def _lane_of(field: Field) -> Any:
    if isinstance(field.item, StructType):
        return STRUCTS[field.item.struct].record()
    if field.is_a_pair:
        return "<i2"
    return np.dtype(({BYTES: "u1", WORDS: "<u4"}[field.item], (field.count,) if field.count else ()))


class Struct:
    """The base of structs, whose subclasses declare the fields. `create` makes one in ctypes, with the same names."""

    declared: ClassVar[dict[str, Field]]  # It keeps the order of declaration, which is the same on every target.
    fields: ClassVar[dict[str, Field]]
    memory: ClassVar[Any]
    numba_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        cls.declared = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        # Rows come first and every size is padded, so that no row straddles a cache line.
        cls.fields = dict(sorted(cls.declared.items(), key=lambda named: ctypes.sizeof(named[1].ctype) % WIDTH > 0))
        members = [(name, field.ctype) for name, field in cls.fields.items()]
        size = ctypes.sizeof(type("Bare", (ctypes.Structure,), {"_fields_": members}))
        cls.numba_type = StructType(cls.__name__)
        members.append(("padding", ctypes.c_uint8 * (-size % WIDTH)))
        cls.memory = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})
        for name, field in cls.fields.items():
            field.offset = getattr(cls.memory, name).offset
        STRUCTS[cls.__name__] = cls

    @classmethod
    def nbytes(cls) -> int:
        return ctypes.sizeof(cls.memory)

    @classmethod
    def record(cls) -> np.dtype:
        """Gives the NumPy dtype of one game's record, for a struct whose fields are vectors with a lane for each game.

        The record has the same field names as the struct, except for those declared with `in_transit`.
        """
        return np.dtype([(name, _lane_of(field)) for name, field in cls.fields.items() if field.is_stored])

    @classmethod
    def create(cls) -> Any:
        made = cls.memory.from_buffer(aligned(cls.nbytes()))
        made.arrays = {}
        return made


class Handle:
    """A struct's address and numba type, which is the form in which the struct is passed to a kernel.

    `usual` names fields that were declared with `fixed(value)`. The kernel is compiled with those values as constants.
    """

    def __init__(self, struct: Any, usual: tuple[str, ...] = ()) -> None:
        self.address = ctypes.addressof(struct)
        self._numba_type_ = _struct_type(type(struct).__name__, usual)


_struct_type = functools.cache(StructType)


def bind(struct: Any, name: str, array: np.ndarray) -> None:
    """Points an `outside` field at a contiguous array, and keeps the array alive."""
    item = STRUCTS[type(struct).__name__].fields[name].item
    getattr(struct, name)[:] = array.ctypes.data, array.nbytes // ctypes.sizeof(ctype_of(item))
    struct.arrays[name] = array


def as_array(field: Any) -> np.ndarray:
    return np.ctypeslib.as_array(field)


def _read_as(item: Any) -> Any:
    return types.int64 if item in _SCALARS else item


@infer_getattr
class _Fields(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct_type: Any, name: str) -> Any:
        if not (field := STRUCTS[struct_type.struct].fields.get(name)):
            return None
        item = field.item
        if isinstance(item, StructType) and not field.count and not (field.outside and field.memory is Memory.OWN):
            # Only such a struct can hold numbers that are compiled as constants, so only it needs their names.
            item = StructType(item.struct, struct_type.usual)
        return SpanType(item, field.memory) if field.count or field.outside else _read_as(item)


def check_index(context: Any, builder: Any, span_type: SpanType, length: Any, index: Any, reach: int) -> None:
    """Emits code that raises IndexError unless a span of this length has `reach` items from `index` on.

    It emits nothing unless bounds checks are on (`CHECKED`).
    """
    if CHECKED:
        room = builder.sub(length, index.type(reach))
        beyond = builder.or_(builder.icmp_signed(">", index, room), cgutils.is_neg_int(builder, index))
        with cgutils.if_unlikely(builder, beyond):
            context.call_conv.return_user_exc(builder, IndexError, (f"{span_type} index out of range",))


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda span, index: _read_as(span.item) if isinstance(span, SpanType) else None


@type_callable(operator.setitem)
def _type_setitem(context: Any) -> Any:
    return lambda span, index, value: types.none if isinstance(span, SpanType) else None
