"""The decorators by which code is compiled, and the choice between the two ways of doing it."""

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

# The releases of numba whose private parts the tests have passed with. Any other gets the public way.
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
    """In a kernel, a stored integer as int64, so that arithmetic neither wraps nor turns to floating point."""
    return int(value)


@type_callable(wide)
def _type_wide(context: Any) -> Any:
    return lambda value: types.int64


@lower_builtin(wide, types.Any)
def _lower_wide(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], types.int64)


def inline(function: Function) -> Function:
    """A short function, compiled into each kernel that calls it. From Python it is the plain function."""
    return cast(Function, _way.fragment(function, forceinline=True))


def routine(function: Function) -> Function:
    """A longer one, which is kept out of line. On a GPU it is not, since a call would move registers to memory."""
    return cast(Function, _way.fragment(function, forceinline=TARGET == "gpu"))


def _refuse_to_interpret(*arguments: object) -> Any:
    raise InputError("NUMBA_DISABLE_JIT is set, and the engine runs only compiled; unset it")


def kernel(function: Function) -> Function:
    """Compiled on its own and cached. It allocates nothing and frees the GIL. On a GPU, all kernels become one."""
    if TARGET == "gpu":
        return inline(function)
    return cast(Function, _refuse_to_interpret if numba.config.DISABLE_JIT else _way.compiled(function))


def address_of(function: Callable[..., None], argument: object) -> int:
    """Lets one kernel `call` another that is compiled apart, and only if the run needs it."""
    if function is _refuse_to_interpret:
        function()
    key = function, numba.typeof(argument)
    if key not in _addresses:  # A search asks thousands of times, and LLVM answers slowly.
        _addresses[key] = int(_way.address_of(function, argument))
    return _addresses[key]
