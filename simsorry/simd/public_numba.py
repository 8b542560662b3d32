"""Compiles kernels with numba's public interface alone.

This is the fallback for `private_numba`. It plays the same games, but takes longer to start.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, register_jitable

from simsorry.errors import InputError
from simsorry.files import make_folder
from simsorry.sealing import seal_files, unsealed_files
from simsorry.simd.toolchain import OPTIONS, begin_compiling, kernel_folder, tell_of_no_cache

_SEALS = "seals.txt"
_NUMBA_FILES = "*.nb?"
_compiling = threading.RLock()


@contextmanager
def _sealed(folder: Path) -> Iterator[None]:
    """Locks numba's cache folder, deletes damaged files before the block, and seals the new ones after it.

    numba itself neither locks nor checks its cache.
    """
    import filelock

    with filelock.FileLock(folder / "lock"):
        found = list(folder.rglob(_NUMBA_FILES))
        broken = unsealed_files(folder / _SEALS, found)
        for path in broken:
            path.unlink()
        if broken or not found:
            begin_compiling()
        yield
        seal_files(folder / _SEALS, folder.rglob(_NUMBA_FILES))


def _built(build: Callable[[bool], Any]) -> Any:
    """Calls `build(True)` to compile with the cache, or `build(False)` to compile without it if it is unusable."""
    folder, usual = kernel_folder() / "public", numba.config.CACHE_DIR
    try:
        make_folder(folder)
        with _sealed(folder):
            numba.config.CACHE_DIR = str(folder)
            return build(True)
    except (OSError, InputError):
        tell_of_no_cache()
        return build(False)
    finally:
        numba.config.CACHE_DIR = usual


class _Kernel:
    """A function that is compiled when it is first called, and again for each new combination of argument types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.__name__ = function, function.__name__
        self.overloads: dict[Any, Any] = {}

    def _for(self, key: Any, build: Callable[[bool], Any]) -> Any:
        if key not in self.overloads:
            with _compiling:
                self.overloads[key] = self.overloads.get(key) or _built(build)
        return self.overloads[key]

    def __call__(self, *arguments: Any) -> Any:
        signature = tuple(map(numba.typeof, arguments))

        def build(cache: bool) -> Any:
            return numba.njit([signature], nogil=True, cache=cache, **OPTIONS)(self.function)

        return self._for(signature, build)(*arguments)

    def address(self, argument_type: Any) -> int:
        def build(cache: bool) -> Any:
            return numba.cfunc(types.void(argument_type), cache=cache, **OPTIONS)(self.function)

        return int(self._for(argument_type, build).address)


def fragment(function: Callable[..., Any], forceinline: bool, **more: Any) -> Any:
    return register_jitable(forceinline=forceinline, **OPTIONS | more)(function)


def compiled(function: Callable[..., Any]) -> Any:
    return _Kernel(function)


def address_of(function: Any, argument: Any) -> int:
    return int(function.address(numba.typeof(argument)))


@intrinsic
def call(typer: Any, address: Any, argument: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = ir.FunctionType(cgutils.voidptr_t, [values[1].type])
        builder.call(builder.inttoptr(values[0], callee.as_pointer()), [values[1]])
        return context.get_dummy_value()

    return types.none(types.int64, argument), build
