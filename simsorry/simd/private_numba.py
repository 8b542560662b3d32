"""Compiling through parts of numba that are not public. It is used only with the releases that `jit.py` lists.

It replaces numba's cache with one that loads sooner, and compiles the functions that kernels call as *fragments*,
which get no machine code of their own.
"""

import threading
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, cgutils, codegen, compiler, compiler_lock, registry, serialize, types
from numba.extending import intrinsic

from simsorry.errors import InputError
from simsorry.simd.kernel_files import KernelFiles
from simsorry.simd.toolchain import OPTIONS, TARGET, begin_compiling, kernel_folder, source_hash, tell_of_no_cache

_OPTIONS = OPTIONS | {"_nrt": False, "no_cfunc_wrapper": True}
_compiling = threading.RLock()


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._py_file = file

    def get_cache_path(self) -> str:
        return str(kernel_folder())

    def get_source_stamp(self) -> str:
        return source_hash()

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """numba's cache, changed so that a file that is damaged or cannot be written causes a compile and not an error."""

    _impl_class = _CacheImpl

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = KernelFiles(kernel_folder, f"{function.__module__}.{function.__name__}", serialize.dumps)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Keys a kernel by its argument types and the processor. The name of the cache's folder covers all else."""
        return str(signature), codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # The public method first imports all of numba's NumPy support, which compiled kernels do not need.
            found = self._load_overload(signature, context)
        except Exception:
            found = None
        if found is None:
            begin_compiling()
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except (OSError, InputError):
            tell_of_no_cache()


def _keep_loops_rolled(module: ir.Module) -> None:
    """Stops LLVM from unrolling loops of unknown length by eight, which slows ours: most run only four times."""
    hint = module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    loop = ir.MDValue(module, [], str(len(module.metadata)))
    loop.operands = (loop, hint)  # LLVM requires a loop's metadata to have itself as its first operand.
    for function in module.functions:
        for block in function.blocks:
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", loop)


class _Fragment(codegen.JITCodeLibrary):
    """The code of a function that only runs linked into a kernel, and so is not optimised or assembled by itself."""

    def add_ir_module(self, module: ir.Module) -> None:
        _keep_loops_rolled(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Skips numba's optimisation when compiling for a GPU, since it would tune the code to this processor."""
        if TARGET == "gpu":
            module.data_layout = self._codegen._data_layout
        else:
            super()._optimize_functions(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _FragmentCompiler(compiler.Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        library = _Fragment(target.codegen(), "simsorry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        result = result._replace(entry_point=object())  # Callers find the code under this key.
        result.target_context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _FragmentDispatcher(registry.CPUDispatcher):
    def __call__(self, *args: Any) -> Any:
        """Runs the plain Python function, so that the same arithmetic can also be used on NumPy's arrays."""
        return self.py_func(*args)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Treats constant arguments as ordinary values, or each constant would compile its own copy of the function."""
        return super().get_call_template([types.unliteral(arg) for arg in args], keywords)


def fragment(function: Callable[..., Any], forceinline: bool, **more: Any) -> Any:
    options = {"nopython": True, "no_cpython_wrapper": True, "no_rewrites": True, "forceinline": forceinline}
    return _FragmentDispatcher(function, targetoptions=options | _OPTIONS | more, pipeline_class=_FragmentCompiler)


def compiled(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    dispatcher._cache = _Cache(function)
    return dispatcher


def whole_module(function: Any, signature: tuple[Any, ...]) -> tuple[Any, str]:
    """Compiles a function, and gives it with all that it calls as one unoptimised LLVM module, and its name there."""
    function.compile(signature)
    result = function.overloads[signature]
    with compiler_lock.global_compiler_lock:
        result.library.finalize()
    return result.library._final_module, result.fndesc.llvm_func_name


def address_of(function: Any, argument: Any) -> int:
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
