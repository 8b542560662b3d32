"""Runs jobs on this machine's threads. A job is a pure function of shared data and one item."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from simsorry import inputs
from simsorry.context import current_context, inside
from simsorry.core.cores import usable_cores
from simsorry.core.devices import Device, playing_on
from simsorry.core.players import check_stop, stopping_on

MAX_THREADS = 1024
# A GPU needs about a million games in play, and a part's games are in play for a third of its time on average.
_JOBS_WAITING_FOR_A_GPU = 48
Job = Callable[[Any, Any], Any]


class Workers:
    """A pool of threads on this machine. Compiled kernels free the GIL, so the threads can use all the cores."""

    local = True

    def __init__(self, threads: int, device: Device | None = None) -> None:
        self.count, self.device = threads, device or Device()

    @property
    def jobs_at_once(self) -> int:
        """Gives how many jobs run at a time. With a GPU there are more than cores, since most only wait for it."""
        return self.count + _JOBS_WAITING_FOR_A_GPU if self.local and self.device.wants_gpu else self.count

    @contextmanager
    def _submitting(self, job: Job, shared: Any) -> Iterator[Callable[[Any], Any]]:
        stop, pool = threading.Event(), ThreadPoolExecutor(self.jobs_at_once, "simsorry")
        cores, context = threading.Semaphore(self.count), current_context()

        def run(item: Any) -> Any:
            with inside(context), stopping_on(stop), playing_on(self.device, cores):
                check_stop()
                return job(shared, item)

        try:
            yield lambda item: pool.submit(run, item)
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _spare(self) -> int:
        """Gives how many items may queue beyond the running ones, so that no worker waits for a slow neighbour.

        The number is kept small because each of them may hold a result in memory.
        """
        return 2 + self.count // 3 if self.local else self.count

    def map(self, job: Job, shared: Any, items: Iterable[Any]) -> Generator[Any]:
        """Yields `job(shared, item)` for each item in order, with only a few under way.

        Closing the generator stops them.
        """
        with self._submitting(job, shared) as submit:
            flying: deque[Any] = deque()
            for item in items:
                flying.append(submit(item))
                while len(flying) > self.jobs_at_once + self._spare():
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()


def threads_for(threads: int | None = None, device: Device | None = None) -> Workers:
    return Workers(usable_cores() if threads is None else inputs.whole(threads, "threads", 1, MAX_THREADS), device)
