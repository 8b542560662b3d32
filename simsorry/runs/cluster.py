"""Workers on a Dask cluster. They need simsorry installed, and nothing else from the user's machine.

Dask can lose track of a worker that dies just as it is asked for data: the asker redials the dead port for
30 seconds, and for ever if something that is not Dask has taken it. So workers never ask each other for
anything, and a result that is ready but does not arrive is asked for again.
"""

import pkgutil
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

import cloudpickle
import distributed

from simsorry import __version__
from simsorry.context import notices
from simsorry.core.devices import Device, playing_on
from simsorry.core.workers import Job, Workers
from simsorry.errors import InputError, WorkLost
from simsorry.kinds.board import why_no_gpu
from simsorry.versions import ENGINE_VERSION

PATIENCE_SECONDS = 2
_PROBE_SECONDS = 5
# A parcel is a job pickled with its shared data. One of up to this many bytes is sent with every task. A larger one is
# left with the scheduler, for each worker to fetch.
_LARGEST_PARCEL = 200_000
# A worker must have the same versions of these as the client; each value says where to read the version. Code that was
# pickled by one Python can crash another.
_BUILD = {
    "Python": "sys:implementation.cache_tag",
    "simsorry": "simsorry:__version__",
    "engine version": "simsorry.versions:ENGINE_VERSION",
}
_OURS = dict(zip(_BUILD, (sys.implementation.cache_tag, __version__, ENGINE_VERSION), strict=True))


def _refusal(worker: Any, what: str, theirs: Any, ours: Any) -> InputError:
    if isinstance(theirs, Exception):
        return InputError(f"worker {worker} cannot import simsorry; install simsorry {__version__} there")
    fix = "Python" if what == "Python" else "simsorry"
    return InputError(f"worker {worker} has {what} {theirs}, not {ours}; install the same {fix} there")


@lru_cache(2)
def _unpacked(parcel: bytes | str) -> Any:
    """Gives the function to run, its shared data and the device to play on, from a compressed pickle of the three.

    `parcel` is that pickle, or the name under which the Dask scheduler keeps it.
    """
    content = distributed.get_client().get_metadata(parcel) if isinstance(parcel, str) else parcel
    return cloudpickle.loads(zlib.decompress(content))


def _run(build: dict[str, Any], parcel: bytes | str, item: Any) -> tuple[Any, Device]:
    """Runs the function pickled in `parcel` on one item at a worker, and gives the result and the device.

    It first checks that the worker has the versions in `build`, which are the client's, since a worker can join after
    the client has checked the others.
    """
    for what, wanted in build.items():
        if (found := pkgutil.resolve_name(_BUILD[what])) != wanted:
            raise _refusal(distributed.get_worker().name, what, found, wanted)
    job, shared, device = _unpacked(parcel)
    with playing_on(device):
        return job(shared, item), device


class _Task:
    """One item of a job that was sent to the cluster. It is sent again if its result gets stuck on the way back."""

    def __init__(self, send: Callable[..., Any], look_around: Callable[[], None], device: Device) -> None:
        self.send, self.look_around = lambda: send(key=f"simsorry-{uuid.uuid4().hex}"), look_around
        self.future, self.device = self.send(), device

    def result(self) -> Any:
        result, workers_device = self._answer()
        self.device.gpu_name = self.device.gpu_name or workers_device.gpu_name
        if workers_device.failure:
            self.device.give_up_gpu(workers_device.failure)
        return result

    def _answer(self) -> Any:
        """Waits for the result, and sends the task again if the result is ready but does not arrive.

        A job is a pure function, so doing it twice is safe. The wait doubles each time, so a slow link still delivers.
        """
        patience, overdue = PATIENCE_SECONDS, 0
        while True:
            with suppress(TimeoutError):
                # Waiting and fetching are timed apart: a fetch that is cut off as it begins spoils the client.
                if self.future.exception(timeout=patience):
                    break
                return self.future.result(timeout=patience)
            self.look_around()
            if any(self.future.client.who_has([self.future]).values()):
                overdue += 1
                if overdue % 2 == 0:  # Asking again did not help, so it is played again.
                    self.future, patience = self.send(), 2 * patience
        return self.future.result()  # This raises the job's own error.


class ClusterWorkers(Workers):
    local = False

    def __init__(self, client: Any, device: Device, check_alive: Callable[[], None] = lambda: None) -> None:
        self.client, self.check_alive, self.counted_at = client, check_alive, -float("inf")
        self.device = device
        self._look_around()
        with suppress(TimeoutError):  # A worker that is dying or busy is checked later, by its tasks.
            self._check_builds()
        if device.wanted == "gpu":
            self._check_for_a_gpu()

    def _check_for_a_gpu(self) -> None:
        """Refuses the cluster unless at least one worker has a GPU. The others play on their CPUs."""
        answers = self.client.run(why_no_gpu, on_error="return")
        if answers and all(answers.values()):
            raise InputError(f"no worker of the cluster can play on a GPU: {next(iter(answers.values()))}")

    def _check_builds(self) -> None:
        """Refuses the cluster if a worker has another version of Python or of simsorry than this process.

        The workers are asked through a function of the standard library, so that no pickled code of ours is sent.
        """
        names = self.client.sync(self.client.scheduler.identity)["workers"]
        for what, location in _BUILD.items():
            answers = self.client.run(
                pkgutil.resolve_name, location, on_error="return", callback_timeout=_PROBE_SECONDS
            )
            for address, theirs in answers.items():
                if theirs != _OURS[what] and not isinstance(theirs, OSError):
                    raise _refusal(names.get(address, {}).get("name", address), what, theirs, _OURS[what])

    def _look_around(self) -> None:
        """Checks that the cluster is alive and counts its threads, at most once in five seconds."""
        if time.monotonic() > self.counted_at + 5:
            self.check_alive()
            threads = sum(self.client.nthreads().values())
            self.count, self.counted_at = max(1, threads), time.monotonic()
            if not threads:
                notices.info("The cluster has no workers; waiting for one.")

    @contextmanager
    def _parcel(self, job: Job, shared: Any) -> Iterator[bytes | str]:
        content, name = zlib.compress(cloudpickle.dumps((job, shared, self.device)), 1), f"simsorry-{uuid.uuid4().hex}"
        if len(content) <= _LARGEST_PARCEL:
            yield content
            return
        self.client.set_metadata(name, content)
        try:
            yield name
        finally:
            if self.client.status == "running":
                self.client.set_metadata(name, None)

    @contextmanager
    def _submitting(self, job: Job, shared: Any) -> Iterator[Callable[[Any], Any]]:
        def submit(parcel: bytes | str, item: Any) -> _Task:
            self._look_around()
            return _Task(partial(self.client.submit, _run, _OURS, parcel, item), self._look_around, self.device)

        try:
            with self._parcel(job, shared) as parcel:
                yield partial(submit, parcel)
        except (CancelledError, OSError, distributed.KilledWorker) as error:
            raise _lost(error) from None
        except Exception as error:
            if self.client.status == "running":
                raise
            raise _lost(error) from None


def _lost(error: BaseException) -> WorkLost:
    return WorkLost(f"lost the cluster ({type(error).__name__}); finished work is kept, so repeat the command")
