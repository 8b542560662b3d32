"""Which device a call asks for, which one it got, and how its jobs share the processor while a GPU plays."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from simsorry.context import notices

DEVICES = ("auto", "cpu", "gpu")
# A core plays this many games in about two seconds, which is roughly what it takes to start a GPU.
GAMES_WORTH_A_GPU = 300_000


@dataclass
class Device:
    """One call's choice between the CPU and a GPU. It can be pickled, so that a cluster's workers choose alike."""

    wanted: str = "cpu"
    games_for_each_core: float = 0  # This counts the call's games that a GPU could play, divided among the cores.
    gpu_name: str = ""  # This is empty until a GPU has played some of the call's games.
    failure: str = ""  # This says why the GPU was given up, if it was.

    @property
    def wants_gpu(self) -> bool:
        is_worth_it = self.wanted == "auto" and self.games_for_each_core >= GAMES_WORTH_A_GPU
        return not self.failure and (self.wanted == "gpu" or is_worth_it)

    @property
    def name(self) -> str:
        """Names the device that played the games, as the key `device` of the JSON shows it."""
        return f"gpu {self.gpu_name}" if self.gpu_name and not self.failure else "cpu"

    def give_up_gpu(self, failure: str) -> None:
        with _giving_up:
            if not self.failure:
                self.failure = failure
                notices.warning(f"The GPU failed: {failure}. The CPU plays the rest, and no game is lost.")


_giving_up = threading.Lock()
_job = threading.local()


@contextmanager
def playing_on(device: Device, cores: threading.Semaphore | None = None) -> Iterator[None]:
    """Sends the games that this thread plays inside the `with` block to `device`.

    `cores` is a semaphore that counts the free processor cores. The thread holds one of them during the block.
    """
    _job.device, _job.cores = device, cores or threading.Semaphore()
    try:
        with _job.cores:
            yield
    finally:
        del _job.device, _job.cores


def current_device() -> Device:
    """Gives the device that `playing_on` set for this thread. Outside such a block it is the CPU."""
    return _job.device if hasattr(_job, "device") else Device()


@contextmanager
def lending_the_core() -> Iterator[None]:
    """Lets another job use this job's core for the length of the block, in which this one only waits for the GPU."""
    _job.cores.release()
    try:
        yield
    finally:
        _job.cores.acquire()
