"""What the rest of this package needs from a GPU. `cuda.py` gives it from a real one, and `stand_in.py` from none."""

from typing import Any, Protocol

import numpy as np

GOES_IN_A_LAUNCH = 64  # Python looks at the window once a launch. On a GPU that should be every few milliseconds.


class GpuFailed(Exception):
    """The GPU cannot go on. The message says why, in a few words that follow "The GPU failed: "."""


def failure_of(error: Exception) -> GpuFailed:
    """Whatever goes wrong on the way to a GPU, the CPU can still play the games."""
    return error if isinstance(error, GpuFailed) else GpuFailed(f"it met {error!r}")


class NoGpu(Exception):
    """This machine has no GPU that can be used. The message is one line: the cause, then the fix."""


class Hardware(Protocol):
    """Memory is named by its address on the GPU. Every method may raise GpuFailed."""

    name: str
    target: str  # What its code is compiled for.
    identity: tuple[Any, ...]  # It tells this GPU and this version of its driver from any other.
    warp_bits: int  # A warp has 2 to this power threads.

    def allocate(self, size: int) -> int:
        """Gives that many bytes, all zero. They last until `close`."""

    def upload(self, address: int, array: np.ndarray) -> None:
        """The bytes have arrived when it returns. It does not wait for a launch that is being played."""

    def download(self, array: np.ndarray, address: int) -> None: ...

    def assemble(self, code: bytes, own_bytes: int) -> bytes:
        """Turns compiled code into machine code in which each thread has so much memory of its own.

        CUDA calls that memory local.
        """

    def load(self, machine_code: bytes, own_bytes: int) -> Any:
        """Gives a program for `start_launch`."""

    def start_launch(self, program: Any, window: int, tasks: int) -> None:
        """Starts `admit`, and then GOES_IN_A_LAUNCH goes. `tasks` guesses how many warps each go can keep busy."""

    def finish_launch(self) -> None: ...

    def close(self) -> None: ...
