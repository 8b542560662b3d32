"""The target, the processor and the sources that compiled code depends on, and the folder in which it is cached."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding
import numba

from simsorry.context import notices
from simsorry.errors import InputError, quoted
from simsorry.files import cache_folder
from simsorry.versions import GPU_MODULES, KERNEL_MODULES

# TARGET is what this process compiles for, "cpu" or "gpu". The width of a tile is fixed at import, so the board's
# `gpu/building.py` starts a process of its own for the GPU's code, and sets this variable there.
TARGET_VARIABLE = "_SIMSORRY_TARGET"
TARGET = os.environ.get(TARGET_VARIABLE, "cpu")
GPU_LANES = 4  # A thread of a GPU works on one register of four bytes at a time.

# Checked mode tests every index, lanes and records included, and raises IndexError.
# Through `public_numba`, a kernel that is called by its address can only print the error.
CHECKED = os.environ.get("SIMSORRY_CHECKED") == "1"
OPTIONS: dict[str, Any] = {"error_model": "numpy", "boundscheck": CHECKED}
_UNUSED_SECONDS = 30 * 24 * 3600
_NUMBA_SWITCHES = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


def sources(modules: Mapping[str, str]) -> list[Path]:
    package = Path(__file__).parents[1]
    patterns = [f"{folder}/{name}.py" for folder, names in modules.items() for name in names.split()]
    return [path for pattern in patterns for path in sorted(package.glob(pattern))]


@cache
def source_hash(for_gpu: bool = False) -> str:
    """Gives a hash of all that compiled kernels depend on: their source, the versions of the tools, and their switches.

    numba's own cache would miss an edit to a function that a kernel calls.
    """
    tools = [sys.implementation.cache_tag, numba.__version__, llvmlite.__version__]
    switches = [CHECKED, *(getattr(numba.config, name, None) for name in _NUMBA_SWITCHES)]
    digest = hashlib.sha256(repr([tools, switches]).encode())
    for path in sources(KERNEL_MODULES | GPU_MODULES if for_gpu else KERNEL_MODULES):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def kernel_folder(for_gpu: bool = False) -> Path:
    """Gives the folder of the cached kernels, and touches it so that `remove_unused_kernels` sees it as in use."""
    folder = cache_folder() / f"kernels-{source_hash(for_gpu)}-{'gpu' if for_gpu else lanes()}"
    with suppress(OSError):  # It may not exist yet, or be read-only.
        os.utime(folder)
    return folder


def remove_unused_kernels() -> None:
    """Removes the folders of kernels that have not been used for 30 days.

    Each release and each edit of a kernel leaves a folder behind, but another install may still use a recent one.
    """
    for folder in cache_folder().glob("kernels-" + "[0-9a-f]" * 16 + "-*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)


@cache
def processor_features() -> str:
    """Gives the features of the processor that numba compiles for, as LLVM lists them, such as "+avx2,-avx512f"."""
    if numba.config.CPU_FEATURES is not None:
        return str(numba.config.CPU_FEATURES)
    try:
        features = llvmlite.binding.get_host_cpu_features().flatten()
    except RuntimeError:
        return ""
    return str(features if numba.config.ENABLE_AVX else features.replace("+avx", "-avx"))


@cache
def lanes() -> int:
    """Gives the number of games that one vector holds. On a processor it is 32 or 64, and SIMSORRY_LANES can set it.

    The default is 64 only if the processor has AVX-512 VBMI, since older AVX-512 slows a processor down.
    """
    if TARGET == "gpu":
        return GPU_LANES
    wanted = os.environ.get("SIMSORRY_LANES", "").strip()
    if wanted not in ("", "32", "64"):
        raise InputError(f"SIMSORRY_LANES is {quoted(wanted)}; set it to 32 or 64, or unset it")
    return int(wanted or (64 if "+avx512vbmi" in processor_features() else 32))


def byte_picker() -> tuple[str, int, int] | None:
    """Describes the processor's instruction that picks bytes by index from a lookup of 16, or gives None without one.

    It gives the instruction's name in LLVM, how many indexes it takes at once, and the lowest index that picks 0.
    """
    if llvmlite.binding.get_process_triple().startswith(("aarch64", "arm64")):
        return "llvm.aarch64.neon.tbl1.v16i8", 16, 16
    if lanes() == 64 and "+avx512bw" in processor_features():
        return "llvm.x86.avx512.pshuf.b.512", 64, 128
    return ("llvm.x86.avx2.pshuf.b", 32, 128) if "+avx2" in processor_features() else None


@cache
def _say_once(message: str) -> None:
    notices.info(message)


def begin_compiling() -> None:
    """Tells the user that compiling has begun. Since that is slow and rare, this is also when the cache is tidied."""
    remove_unused_kernels()
    _say_once("Compiling the engine for this machine. It takes under a minute and is kept for next time.")


def tell_of_no_cache() -> None:
    _say_once(f"Cannot keep the compiled engine in {cache_folder()}; set SIMSORRY_CACHE to a writable folder.")
