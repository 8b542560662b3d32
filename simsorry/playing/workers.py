"""Where work runs. A job is a pure function of shared data and one item, and results come back in order."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from simsorry import inputs
from simsorry.playing.cores import usable_cores
from simsorry.playing.players import stopping_on

MAX_THREADS = 1024
Job = Callable[[Any, Any], Any]


class Workers:
    """Threads on this machine. Kernels free the GIL, so they use all the cores."""

    local = True

    def __init__(self, threads: int) -> None:
        self.count = threads

    @contextmanager
    def _submitting(self, job: Job, shared: Any) -> Iterator[Callable[[Any], Any]]:
        stop, pool = threading.Event(), ThreadPoolExecutor(self.count, "simsorry")

        def run(item: Any) -> Any:
            with stopping_on(stop):
                return job(shared, item)

        try:
            yield lambda item: pool.submit(run, item)
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _spare(self) -> int:
        """Items beyond one for each worker, so that none waits for a slow neighbour. Each holds a result in memory."""
        return 2 + self.count // 3 if self.local else self.count

    def map(self, job: Job, shared: Any, items: Iterable[Any]) -> Generator[Any]:
        """Keeps a bounded number of items in flight. Closing the generator stops them."""
        with self._submitting(job, shared) as submit:
            flying: deque[Any] = deque()
            for item in items:
                flying.append(submit(item))
                while len(flying) > self.count + self._spare():
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()


def threads_for(threads: int | None = None) -> Workers:
    return Workers(usable_cores() if threads is None else inputs.whole(threads, "threads", 1, MAX_THREADS))
