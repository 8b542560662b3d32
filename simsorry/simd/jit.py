"""The decorators that compile code, through numba's private parts where possible and otherwise its public ones."""

import os
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.extending import lower_builtin, type_callable

from simsorry.errors import InputError
from simsorry.simd.toolchain import TARGET

# The tests have passed with the private parts of these releases of numba. Any other is used through `public_numba`.
TESTED_NUMBA = ("0.68",)

Function = TypeVar("Function", bound=Callable[..., Any])


def _chosen_way() -> Any:
    is_tested = ".".join(numba.__version__.split(".")[:2]) in TESTED_NUMBA
    if is_tested and os.environ.get("SIMSORRY_PUBLIC_NUMBA") != "1":
        with suppress(ImportError, AttributeError, TypeError):
            return import_module("simsorry.simd.private_numba")
    return import_module("simsorry.simd.public_numba")


_way = _chosen_way()
_addresses: dict[tuple[Any, Any], int] = {}
USES_PRIVATE_NUMBA = _way.__name__.endswith("private_numba")
call = _way.call  # In a kernel, `call(address, argument)` runs the kernel that `address_of` gave.


def wide(value: Any) -> int:
    """Converts an integer to int64 in a kernel, so that arithmetic on it neither wraps nor turns to floating point."""
    return int(value)


@type_callable(wide)
def _type_wide(context: Any) -> Any:
    return lambda value: types.int64


@lower_builtin(wide, types.Any)
def _lower_wide(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], types.int64)


def inline(function: Function) -> Function:
    """Marks a short function to be compiled into each kernel that calls it. From Python it runs as plain Python."""
    return cast(Function, _way.fragment(function, forceinline=True))


def routine(function: Function) -> Function:
    """Marks a longer function that kernels call without inlining it. On a GPU it is inlined, as calls are slow."""
    return cast(Function, _way.fragment(function, forceinline=TARGET == "gpu"))


def checked(function: Function) -> Function:
    """Marks a function that may raise errors in a kernel. It does so for a bad index or a division by zero too."""
    options = {"boundscheck": True, "error_model": "python", "no_rewrites": False}
    return cast(Function, _way.fragment(function, forceinline=True, **options))


def _refuse_to_interpret(*arguments: object) -> Any:
    raise InputError("NUMBA_DISABLE_JIT is set, and the engine runs only compiled; unset it")


def kernel(function: Function) -> Function:
    """Marks a function that is compiled on its own and cached on disk. It may allocate nothing, and frees the GIL.

    For a GPU it is inlined instead, and `gpu/linking.py` makes the entry points.
    """
    if TARGET == "gpu":
        return inline(function)
    return cast(Function, _refuse_to_interpret if numba.config.DISABLE_JIT else _way.compiled(function))


def by_address(function: Function, address_in: Callable[[Any], int]) -> Function:
    """Gives a short function that runs the kernel `function` through the address that `address_in` finds in a struct.

    Its callers then compile no more slowly for a kernel that few runs need. A GPU cannot call by address, so there it
    is the kernel itself.
    """

    def calling(struct: Any) -> None:
        call(address_in(struct), struct)

    calling.__name__ = calling.__qualname__ = f"calling_{function.__name__}"  # Compiled code is linked by its name.
    return function if TARGET == "gpu" else cast(Function, inline(calling))


def address_of(function: Callable[..., None], argument: object) -> int:
    """Compiles a kernel for this argument, and gives the address by which another kernel can `call` it.

    A kernel that is reached in this way is compiled only if a run needs it.
    """
    if function is _refuse_to_interpret:
        function()
    key = function, numba.typeof(argument)
    if key not in _addresses:  # A search asks for an address thousands of times, and LLVM is slow to find it.
        _addresses[key] = int(_way.address_of(function, argument))
    return _addresses[key]
