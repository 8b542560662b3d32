"""Converts NumPy arrays to Arrow arrays and back, through their raw buffers.

Arrow's own converters import pandas, which a short run would spend most of its time on.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa


def _bits(flags: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def numbers(values: np.ndarray, valid: np.ndarray | None = None) -> pa.Array:
    """Gives an Arrow array of numbers or booleans, with a null wherever `valid` is false."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    mask = None if valid is None else _bits(valid)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [mask, data])


def words(names: Sequence[str], codes: np.ndarray) -> pa.Array:
    """Gives an Arrow dictionary array that holds `names[code]` for each code, or a null if there is no such name."""
    encoded, codes = [name.encode() for name in names], codes.astype(np.int8 if len(names) < 128 else np.int16)
    ends = pa.py_buffer(np.cumsum([0, *map(len, encoded)], dtype=np.int32))
    known = pa.Array.from_buffers(pa.string(), len(names), [None, ends, pa.py_buffer(b"".join(encoded))])
    return pa.DictionaryArray.from_arrays(numbers(codes, (codes >= 0) & (codes < len(names))), known, safe=False)


def lists(rows: np.ndarray) -> pa.Array:
    """Gives an Arrow array that holds each row of a two-dimensional array as a list."""
    ends = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    return pa.ListArray.from_arrays(numbers(ends), numbers(rows.reshape(-1)))


def whole_numbers(column: pa.ChunkedArray) -> np.ndarray:
    """Gives an Arrow column of integers as a NumPy array, with -1 for each null."""
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    valid, data = array.buffers()
    values = np.frombuffer(data or b"", f"i{array.type.bit_width // 8}", len(array))
    if not array.null_count:
        return values
    return np.where(np.unpackbits(np.frombuffer(valid, np.uint8), count=len(array), bitorder="little"), values, -1)
