"""What compiled code depends on, and so where it is kept."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding
import numba

from simsorry.errors import notices
from simsorry.files import cache_folder
from simsorry.versions import COMPILED_PACKAGES

# Checked mode tests every index, lanes and records included, and raises IndexError.
# Through `public_numba`, a kernel that is called by its address can only print the error.
CHECKED = os.environ.get("SIMSORRY_CHECKED") == "1"
OPTIONS: dict[str, Any] = {"error_model": "numpy", "boundscheck": CHECKED}
_NUMBA_SWITCHES = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


@cache
def source_hash() -> str:
    """Covers all code that can end up in a kernel: numba alone would miss an edit to a callee."""
    tools = [sys.implementation.cache_tag, numba.__version__, llvmlite.__version__]
    switches = [CHECKED, *(getattr(numba.config, name, None) for name in _NUMBA_SWITCHES)]
    digest = hashlib.sha256(repr([tools, switches]).encode())
    for package in COMPILED_PACKAGES:
        for path in sorted((Path(__file__).parents[1] / package).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def kernel_folder() -> Path:
    return cache_folder() / f"kernels-{source_hash()}"


@cache
def processor_features() -> str:
    """Of the processor that numba compiles for, as LLVM lists them."""
    if numba.config.CPU_FEATURES is not None:
        return str(numba.config.CPU_FEATURES)
    try:
        features = llvmlite.binding.get_host_cpu_features().flatten()
    except RuntimeError:
        return ""
    return str(features if numba.config.ENABLE_AVX else features.replace("+avx", "-avx"))


@cache
def _say_once(message: str) -> None:
    notices.info(message)


def tell_of_compiling() -> None:
    _say_once("Compiling the engine for this machine. It takes under a minute and is kept for next time.")


def tell_of_no_cache() -> None:
    _say_once(f"Cannot keep the compiled engine in {cache_folder()}; set SIMSORRY_CACHE to a writable folder.")
