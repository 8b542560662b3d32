"""Writes a run's parts on other threads, so that playing does not wait for the disk."""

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
        os.fsync(file.fileno())  # Syncing is slow, so it is done before waiting for the earlier part.
        if earlier:
            earlier.result()


class PartWriter:
    """Writes several parts at once, but gives them their final names in order, so that a crash never leaves a gap."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._pool = scratch, ThreadPoolExecutor(_THREADS, "simsorry-writing")
        self._unwritten: deque[Future[None]] = deque()

    def write(self, path: Path, content: bytes) -> None:
        """Begins to write a part. It may raise the error of an earlier part, and no part after a failed one is kept."""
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
