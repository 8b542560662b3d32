"""Compiling the GPU's kernels in a process of their own, and keeping the result in the cache."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from simsorry.context import notices
from simsorry.core.players import check_stop
from simsorry.errors import InputError
from simsorry.kinds.board.gpu.hardware import GpuFailed
from simsorry.kinds.board.gpu.window import KERNELS, Window
from simsorry.kinds.board.rules.tile import BUILDS
from simsorry.simd.kernel_files import KernelFiles
from simsorry.simd.layout import StructType
from simsorry.simd.toolchain import TARGET_VARIABLE, kernel_folder, tell_of_no_cache

Made = TypeVar("Made")

_POLL_SECONDS = 0.05


def cached(name: str, key: Any, make: Callable[[], Made]) -> Made:
    """Gives what the cache holds for this key, or else calls `make` and saves its result.

    A cache that is damaged or cannot be written is no error. It only costs the time of calling `make` again.
    """
    files = KernelFiles(partial(kernel_folder, for_gpu=True), name, pickle.dumps)
    found: Made | None = files.load(key)
    if found is None:
        found = make()
        try:
            files.save(key, found)
        except (OSError, InputError):
            tell_of_no_cache()
    return found


def _compiled_apart(target: str, build: tuple[str, ...]) -> bytes:
    notices.info("Compiling the engine for the GPU. It takes about a minute and is kept for next time.")
    command = [sys.executable, "-P", "-m", __name__, target, str(BUILDS.index(build))]
    env = os.environ | {TARGET_VARIABLE: "gpu", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as process:
        try:
            while process.returncode is None:
                check_stop()
                with suppress(subprocess.TimeoutExpired):
                    code, complaints = process.communicate(timeout=_POLL_SECONDS)
        finally:
            process.kill()
    if process.returncode:
        last_words = complaints.decode(errors="replace").strip().rpartition("\n")[2]
        raise GpuFailed(f"its code could not be compiled: {last_words or f'status {process.returncode}'}")
    return code


def code_for(target: str, build: tuple[str, ...]) -> bytes:
    """Gives the compiled kernels: PTX for a GPU, or an object file for the stand-in.

    `build` names the numbers of the rules whose usual values are compiled in as constants.
    """
    return cached("code", (target, build, os.uname().machine), lambda: _compiled_apart(target, build))


def _write_code(target: str, build_number: str) -> None:
    from simsorry.kinds.board.gpu import kernels
    from simsorry.simd.gpu.linking import linked, lowered

    window = StructType(Window.__name__, BUILDS[int(build_number)])
    modules = cached(
        "bitcode", window.usual, lambda: {name: lowered(getattr(kernels, name), window) for name in KERNELS}
    )
    sys.stdout.buffer.write(linked(target, modules))


if __name__ == "__main__":
    _write_code(*sys.argv[1:])
