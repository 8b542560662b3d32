"""Writing a run's parts on other threads, so that playing never waits for the disk."""

import os
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from simsorry.files import replacing

_THREADS = 4
_MOST_UNWRITTEN = 2 * _THREADS


def _write(path: Path, content: bytes, scratch: Path, earlier: Future[None] | None) -> None:
    with replacing(path, scratch) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # This is the slow step, so it comes before the wait.
        if earlier:
            earlier.result()


class PartWriter:
    """Parts get their names in the order in which they are given, so a crash never leaves a gap between two."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._pool = scratch, ThreadPoolExecutor(_THREADS, "simsorry-writing")
        self._unwritten: deque[Future[None]] = deque()

    def write(self, path: Path, content: bytes) -> None:
        """It may raise the error of an earlier part. No part is kept that comes after one that failed."""
        while self._unwritten and (self._unwritten[0].done() or len(self._unwritten) >= _MOST_UNWRITTEN):
            self._unwritten[0].result()
            self._unwritten.popleft()
        earlier = self._unwritten[-1] if self._unwritten else None
        self._unwritten.append(self._pool.submit(_write, path, content, self._scratch, earlier))

    def finish(self) -> None:
        """Waits until every part is on disk, and raises the error if one is not."""
        self._pool.shutdown()
        if self._unwritten:
            self._unwritten[-1].result()
