"""An NVIDIA GPU, reached through its driver alone. Of the GPUs in CUDA_VISIBLE_DEVICES, the first is used."""

import ctypes
import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from cuda.bindings import driver

from simsorry.kinds.board.gpu.hardware import GOES_IN_A_LAUNCH, GpuFailed, NoGpu
from simsorry.kinds.board.gpu.window import KERNELS
from simsorry.simd.gpu.targets import THREADS_IN_A_BLOCK, with_own_bytes

_OLDEST_DRIVER = 12_000  # CUDA 12 is the first to read the version of PTX that `simd/gpu/targets.py` names.
_OLDEST_GPU = 7  # This is the major number of its compute capability.
_MOST_BLOCKS = 8192  # If there is work for more blocks than this, each warp takes several tasks in turn.
_COPY_STREAM = 0  # Plain copies go through the driver's default stream.


def _checked(returned: tuple[Any, ...]) -> Any:
    """Takes what a call of the driver returned, and raises GpuFailed or gives its value, or its values as a list."""
    status, *values = returned
    if status == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY:
        raise GpuFailed("it ran out of memory")
    if status != driver.CUresult.CUDA_SUCCESS:
        raise GpuFailed(f"its driver gave {status.name}")
    return values[0] if len(values) == 1 else values


@dataclass
class _Program:
    kernels: dict[str, Any]
    graphs: dict[int, Any] = field(default_factory=dict)  # It has a launch's graph for each number of blocks.


class Cuda:
    warp_bits = 5

    def __init__(self) -> None:
        """Finds the GPU and checks that it is new enough. No memory is taken until another method is called."""
        try:
            _checked(driver.cuInit(0))
            version, self._device = _checked(driver.cuDriverGetVersion()), _checked(driver.cuDeviceGet(0))
            self.name = _checked(driver.cuDeviceGetName(256, self._device)).partition(b"\0")[0].decode()
            capability = self._attribute("COMPUTE_CAPABILITY_MAJOR"), self._attribute("COMPUTE_CAPABILITY_MINOR")
            serial = _checked(driver.cuDeviceGetUuid(self._device)).bytes
        except RuntimeError:  # The bindings raise it when they cannot find the driver's library, or a function in it.
            raise NoGpu("NVIDIA's driver is missing or too old; install a current one, or use --device cpu") from None
        except GpuFailed as error:
            raise NoGpu(f"no NVIDIA GPU answers, since {error}; check nvidia-smi, or use --device cpu") from None
        if version < _OLDEST_DRIVER:
            raise NoGpu("NVIDIA's driver is older than CUDA 12; update it, or use --device cpu")
        if capability[0] < _OLDEST_GPU:
            raise NoGpu(f"the {self.name} is older than compute capability {_OLDEST_GPU}.0; use --device cpu")
        self.target = "sm_90" if capability >= (9, 0) else "sm_70"
        self.identity = self.name, serial, version
        self._context: Any = None
        self._stream: Any = None
        self._thread = threading.local()
        self._using_context = threading.RLock()  # The feeder must not close it while another thread loads a program.
        self._addresses: list[int] = []

    def _attribute(self, name: str) -> int:
        attribute = getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(_checked(driver.cuDeviceGetAttribute(attribute, self._device)))

    def _enter(self) -> None:
        """Makes the GPU's context current in this thread, which the driver requires before any other call."""
        if hasattr(self._thread, "has_entered"):
            return
        with self._using_context:
            if self._context is None:
                self._context = _checked(driver.cuDevicePrimaryCtxRetain(self._device))
            _checked(driver.cuCtxSetCurrent(self._context))
            if self._stream is None:  # Copies do not wait for a non-blocking stream, so they overlap with play.
                self._stream = _checked(driver.cuStreamCreate(driver.CUstream_flags.CU_STREAM_NON_BLOCKING))
        self._thread.has_entered = True

    def allocate(self, size: int) -> int:
        self._enter()
        self._addresses.append(int(_checked(driver.cuMemAlloc(size))))
        _checked(driver.cuMemsetD8(self._addresses[-1], 0, size))
        _checked(driver.cuStreamSynchronize(_COPY_STREAM))
        return self._addresses[-1]

    def upload(self, address: int, array: np.ndarray) -> None:
        self._enter()
        _checked(driver.cuMemcpyHtoD(address, array.ctypes.data, array.nbytes))
        _checked(driver.cuStreamSynchronize(_COPY_STREAM))  # The copy returns while its last bytes are on their way.

    def download(self, array: np.ndarray, address: int) -> None:
        self._enter()
        _checked(driver.cuMemcpyDtoH(array.ctypes.data, address, array.nbytes))

    def assemble(self, code: bytes, own_bytes: int) -> bytes:
        ptx = np.frombuffer(with_own_bytes(code, own_bytes) + b"\0", np.uint8)
        with self._using_context:
            self._enter()
            linker = _checked(driver.cuLinkCreate(0, [], []))
            form = driver.CUjitInputType.CU_JIT_INPUT_PTX
            try:
                _checked(driver.cuLinkAddData(linker, form, ptx.ctypes.data, ptx.nbytes, b"simsorry", 0, [], []))
                address, size = _checked(driver.cuLinkComplete(linker))
                return ctypes.string_at(address, size)
            finally:
                driver.cuLinkDestroy(linker)

    def load(self, machine_code: bytes, own_bytes: int) -> _Program:
        image = np.frombuffer(machine_code, np.uint8)
        with self._using_context:
            self._enter()
            module = _checked(driver.cuModuleLoadData(image.ctypes.data))
            return _Program({name: _checked(driver.cuModuleGetFunction(module, name.encode())) for name in KERNELS})

    def _graph_of_a_launch(self, program: _Program, window: int, blocks: int) -> Any:
        """Records a launch's kernels as a CUDA graph, so that the GPU never waits for Python between two of them."""
        first, *each_go = KERNELS
        arguments = (window,), (ctypes.c_void_p,)
        mode = driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
        _checked(driver.cuStreamBeginCapture(self._stream, mode))
        for name in (first, *each_go * GOES_IN_A_LAUNCH):
            shape = blocks, 1, 1, THREADS_IN_A_BLOCK, 1, 1
            _checked(driver.cuLaunchKernel(program.kernels[name], *shape, 0, self._stream, arguments, 0))
        graph = _checked(driver.cuStreamEndCapture(self._stream))
        runnable = _checked(driver.cuGraphInstantiate(graph, 0))
        _checked(driver.cuGraphDestroy(graph))
        return runnable

    def start_launch(self, program: _Program, window: int, tasks: int) -> None:
        self._enter()
        needed = (tasks << self.warp_bits) // THREADS_IN_A_BLOCK
        blocks = min(1 << needed.bit_length(), _MOST_BLOCKS)  # Powers of two keep the graphs few.
        if blocks not in program.graphs:
            program.graphs[blocks] = self._graph_of_a_launch(program, window, blocks)
        _checked(driver.cuGraphLaunch(program.graphs[blocks], self._stream))

    def finish_launch(self) -> None:
        _checked(driver.cuStreamSynchronize(self._stream))

    def close(self) -> None:
        """Frees the GPU's memory and context. No call is checked, since after a fault the driver refuses most."""
        with self._using_context:
            if self._context is not None:
                driver.cuCtxSetCurrent(self._context)
                for address in self._addresses:
                    driver.cuMemFree(address)
                driver.cuDevicePrimaryCtxRelease(self._device)
