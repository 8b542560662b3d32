"""A stand-in for a GPU, which runs the GPU's code on this processor, one thread after another.

`SIMSORRY_GPU=host` chooses it, so that any machine can test that code. It is far slower than the CPU's engine.
"""

import ctypes
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np

from simsorry.kinds.board.gpu.hardware import GOES_IN_A_LAUNCH, GpuFailed
from simsorry.kinds.board.gpu.window import KERNELS
from simsorry.simd.gpu.targets import HOST
from simsorry.simd.layout import aligned

_KERNEL = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int32, ctypes.c_int32
)
# With fewer warps than tasks, some tasks begin with junk in memory and others with what a task left, as on a GPU.
_MOST_WARPS = 24


class _Program(NamedTuple):
    kernels: dict[str, Any]
    own_memory: np.ndarray
    engine: Any  # It owns the kernels' machine code, and so must live as long as they do.


class StandIn:
    name, target, identity = "stand-in on the host", HOST, (HOST,)
    warp_bits = 1  # Every thread of a warp runs even if it has no game, so a small warp wastes least.

    def __init__(self) -> None:
        self._arrays: list[np.ndarray] = []

    def allocate(self, size: int) -> int:
        self._arrays.append(aligned(size))
        return self._arrays[-1].ctypes.data

    def upload(self, address: int, array: np.ndarray) -> None:
        ctypes.memmove(address, array.ctypes.data, array.nbytes)

    def download(self, array: np.ndarray, address: int) -> None:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)

    def assemble(self, code: bytes, own_bytes: int) -> bytes:
        return code

    def load(self, machine_code: bytes, own_bytes: int) -> _Program:
        machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
        engine.finalize_object()
        kernels = {name: _KERNEL(engine.get_function_address(name)) for name in KERNELS}
        return _Program(kernels, aligned(own_bytes), engine)

    def start_launch(self, program: _Program, window: int, tasks: int) -> None:
        first, *each_go = KERNELS
        own_memory, threads = program.own_memory, min(1 + tasks // 2, _MOST_WARPS) << self.warp_bits
        for number, name in enumerate((first, *each_go * GOES_IN_A_LAUNCH)):
            junk_bytes = len(own_memory) if name in ("admit", "play") else 0
            if program.kernels[name](window, own_memory.ctypes.data, junk_bytes, threads, 37 * number) > 0:
                raise GpuFailed(f"its kernel {name} met an index out of range")

    def finish_launch(self) -> None:
        """Does nothing, since `start_launch` has already played the whole launch."""

    def close(self) -> None:
        self._arrays.clear()
