"""The interface to a GPU. `cuda.py` implements it for a real one, and `stand_in.py` on the processor."""

from typing import Any, Protocol

import numpy as np

GOES_IN_A_LAUNCH = 64  # Python moves batches in and out between launches, so one should take a few milliseconds.


class GpuFailed(Exception):
    """The error of a GPU that cannot go on. Its message gives the reason, in words that follow "The GPU failed: "."""


def failure_of(error: Exception) -> GpuFailed:
    """Turns any error into a GpuFailed, since the CPU can still play the games whatever went wrong with the GPU."""
    return error if isinstance(error, GpuFailed) else GpuFailed(f"it met {error!r}")


class NoGpu(Exception):
    """The error of a machine that has no GPU that can be used. Its message is one line: the cause, then the fix."""


class Hardware(Protocol):
    """The methods that this package needs of a GPU. They name memory by its address, and may raise GpuFailed."""

    name: str
    target: str  # Its code is compiled for this target, such as "sm_90".
    identity: tuple[Any, ...]  # It tells this GPU and this version of its driver from any other.
    warp_bits: int  # A warp has 2 to this power threads.

    def allocate(self, size: int) -> int:
        """Gives the address of `size` new bytes, all zero, which last until `close`."""

    def upload(self, address: int, array: np.ndarray) -> None:
        """Copies an array to the GPU, and returns when it has arrived. It does not wait for a launch in progress."""

    def download(self, array: np.ndarray, address: int) -> None: ...

    def assemble(self, code: bytes, own_bytes: int) -> bytes:
        """Turns compiled code into machine code in which each thread has `own_bytes` of its own ("local") memory."""

    def load(self, machine_code: bytes, own_bytes: int) -> Any:
        """Loads machine code onto the GPU, and gives the program to pass to `start_launch`."""

    def start_launch(self, program: Any, window: int, tasks: int) -> None:
        """Starts a launch, which admits the new games and then plays GOES_IN_A_LAUNCH goes of every game.

        `tasks` is a guess at how many warps each go can keep busy.
        """

    def finish_launch(self) -> None: ...

    def close(self) -> None: ...
