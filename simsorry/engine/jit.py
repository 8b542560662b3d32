"""How engine code is compiled and cached. Every use of numba's private parts is in this file."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core import caching, cgutils, codegen, compiler, registry, serialize, types
from numba.extending import intrinsic, lower_builtin, type_callable

from simsorry.engine.kernel_files import KernelFiles
from simsorry.errors import InputError, notices
from simsorry.files import cache_folder

# Checked mode tests every index, lanes and records included, and raises IndexError.
CHECKED = os.environ.get("SIMSORRY_CHECKED") == "1"
_OPTIONS = {"_nrt": False, "error_model": "numpy", "boundscheck": CHECKED, "no_cfunc_wrapper": True}
_NUMBA_SWITCHES = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
_compiling = threading.RLock()

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def source_hash() -> str:
    """Covers all code that can end up in a kernel: numba alone would miss an edit to a callee."""
    package = Path(__file__).parent.parent
    tools = [sys.implementation.cache_tag, numba.__version__, llvmlite.__version__]
    switches = [CHECKED, *(getattr(numba.config, name, None) for name in _NUMBA_SWITCHES)]
    digest = hashlib.sha256(repr([tools, switches]).encode())
    for folder in ("engine", "rules", "strategies"):
        for path in sorted((package / folder).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _kernel_folder() -> Path:
    return cache_folder() / f"kernels-{source_hash()}"


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._py_file = file

    def get_cache_path(self) -> str:
        return str(_kernel_folder())

    def get_source_stamp(self) -> str:
        return source_hash()

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


@cache
def _say_once(message: str) -> None:
    notices.info(message)


class _Cache(caching.FunctionCache):
    """A cache that is damaged or cannot be written costs a compile, never the run."""

    _impl_class = _CacheImpl

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = KernelFiles(_kernel_folder, f"{function.__module__}.{function.__name__}", serialize.dumps)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """The argument types and the processor. The folder's name covers the rest."""
        return str(signature), codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # The public method first imports all of numba's NumPy support, which compiled kernels do not need.
            found = self._load_overload(signature, context)
        except Exception:
            found = None
        if found is None:
            _say_once("Compiling the engine for this machine. It takes under a minute and is kept for next time.")
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except (OSError, InputError):
            _say_once(f"Cannot keep the compiled engine in {cache_folder()}; set SIMSORRY_CACHE to a writable folder.")


class _Library(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        """Loops over pawns run two to four times, and lose by being unrolled. `optsize` stops that."""
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("optsize")
        super().add_ir_module(module)


class _Fragment(_Library):
    """Code that only ever runs linked into a kernel, so it need not be optimised or assembled alone."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelCompiler(compiler.Compiler):
    library_class = _Library

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        library = self.library_class(target.codegen(), "simsorry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)


class _FragmentCompiler(_KernelCompiler):
    library_class = _Fragment

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        result = result._replace(entry_point=object())  # Callers find the code under this key.
        result.target_context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _FragmentDispatcher(registry.CPUDispatcher):
    def __call__(self, *args: Any) -> Any:
        """From Python it is the plain function, which serves arithmetic that NumPy shares."""
        return self.py_func(*args)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Without this, each constant argument would compile a copy of its own."""
        return super().get_call_template([types.unliteral(kind) for kind in args], keywords)


def _fragment(function: Function, forceinline: bool) -> Function:
    options = {"nopython": True, "no_cpython_wrapper": True, "no_rewrites": True, "forceinline": forceinline}
    return _FragmentDispatcher(function, targetoptions=options | _OPTIONS, pipeline_class=_FragmentCompiler)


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
    """A short function, compiled into each kernel that calls it."""
    return _fragment(function, forceinline=True)


def routine(function: Function) -> Function:
    """A longer one, which is kept out of line."""
    return _fragment(function, forceinline=False)


def _refuse_to_interpret(*arguments: Any) -> Any:
    raise InputError("NUMBA_DISABLE_JIT is set, and the engine runs only compiled; unset it")


def _cached(function: Function, pipeline: type) -> Function:
    if numba.config.DISABLE_JIT:
        return cast(Function, _refuse_to_interpret)
    dispatcher = numba.njit(function, nogil=True, pipeline_class=pipeline, **_OPTIONS)
    dispatcher._cache = _Cache(function)
    return dispatcher


def kernel(function: Function) -> Function:
    """Compiled on its own and cached. It allocates nothing, counts no references and frees the GIL."""
    return _cached(function, _KernelCompiler)


def array_kernel(function: Function) -> Function:
    """A kernel with long loops over plain arrays, which LLVM may unroll and vectorise."""
    return _cached(function, compiler.Compiler)


def address_of(function: Any, argument: Any) -> int:
    """Lets one kernel `call` another that is compiled apart, and only if the run needs it."""
    if function is _refuse_to_interpret:
        function()
    signature = (numba.typeof(argument),)
    with _compiling:
        if signature not in function.overloads:
            function.compile(types.none(*signature))
        result = function.overloads[signature]
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@intrinsic
def call(typer: Any, address: Any, argument: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        callee = builder.inttoptr(values[0], convention.get_function_type(types.none, [argument]).as_pointer())
        slot = cgutils.alloca_once(builder, cgutils.voidptr_t)
        error = cgutils.alloca_once(builder, callee.function_type.args[1].pointee)
        status = convention._get_return_status(
            builder, builder.call(callee, [slot, error, values[1]]), builder.load(error)
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, argument), build
