"""Workers on a Dask cluster. They need simsorry installed, and nothing else from the user's machine."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

import cloudpickle
import dask
import distributed

from simsorry import inputs
from simsorry.engine import ENGINE_VERSION
from simsorry.errors import InputError, WorkLost, notices
from simsorry.runs.workers import Job, Workers

CONNECT_SECONDS = 10
MAX_LOCAL_WORKERS = 256


def _version_probe() -> Callable[[], Any]:
    def engine_version() -> Any:  # Nested, so that it travels as code to a worker that lacks simsorry.
        try:
            import simsorry.engine
        except ImportError:
            return "none: simsorry is not installed"
        return simsorry.engine.ENGINE_VERSION

    return engine_version


def _refusal(worker: Any, theirs: Any, ours: int) -> InputError:
    return InputError(f"worker {worker} has engine version {theirs}, not {ours}; install the same simsorry there")


def _unpack(version: int, parcel: bytes) -> Any:
    return cloudpickle.loads(parcel) if version == ENGINE_VERSION else None


def _run(version: int, unpacked: Any, item: Any) -> Any:
    """Checks again for every task, since a worker can join at any time."""
    if version != ENGINE_VERSION or unpacked is None:
        raise _refusal(distributed.get_worker().name, ENGINE_VERSION, version)
    job, shared = unpacked
    return job(shared, item)


class ClusterWorkers(Workers):
    local = False

    def __init__(self, client: Any) -> None:
        self.client, self.counted_at = client, 0.0
        self._recount()
        if not client.nthreads():
            notices.info("The cluster has no workers yet; waiting for one.")
        names = {address: info["name"] for address, info in client.scheduler_info(-1)["workers"].items()}
        for address, version in client.run(_version_probe(), on_error="ignore").items():
            if version != ENGINE_VERSION:
                raise _refusal(names.get(address, address), version, ENGINE_VERSION)

    def _recount(self) -> None:
        if time.monotonic() > self.counted_at + 5:
            self.count, self.counted_at = max(1, sum(self.client.nthreads().values())), time.monotonic()

    @contextmanager
    def _submitting(self, job: Job, shared: Any) -> Iterator[Callable[[Any], Any]]:
        # A task rather than scattered data, so that the scheduler can send it again when a worker is lost.
        parcel = cloudpickle.dumps((job, shared))
        unpacked = self.client.submit(_unpack, ENGINE_VERSION, parcel, key=f"simsorry-plan-{uuid.uuid4().hex}")

        def submit(item: Any) -> Any:
            self._recount()
            return self.client.submit(_run, ENGINE_VERSION, unpacked, item, key=f"simsorry-{uuid.uuid4().hex}")

        try:
            yield submit
        except (CancelledError, OSError, distributed.KilledWorker) as error:
            raise _lost(error) from None
        except Exception as error:
            if self.client.status == "running":
                raise
            raise _lost(error) from None


def _lost(error: BaseException) -> WorkLost:
    return WorkLost(f"lost the cluster ({type(error).__name__}); finished work is kept, so repeat the command")


def _connect(address: str, threads: int | None, stack: ExitStack) -> Any:
    kind, _, count = address.strip().lower().partition(":")
    if kind == "local":
        # With no dashboard Dask still serves its health page, which must stay on loopback too.
        cluster = distributed.LocalCluster(
            n_workers=inputs.whole(count, "the N of local:N", 1, MAX_LOCAL_WORKERS),
            threads_per_worker=threads or 1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        )
        return stack.enter_context(distributed.Client(stack.enter_context(cluster), set_as_default=False))
    if threads:
        raise InputError("a scheduler's workers choose their own threads; drop --threads")
    try:
        return stack.enter_context(distributed.Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address}; check the address, such as tcp://host:8786"
        ) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks when a connection drops, even after the failure has reached us. One line says it all."""

    def nothing(record: logging.LogRecord) -> bool:
        return False

    handlers = [
        handler for name in ("distributed", "distributed.client") for handler in logging.getLogger(name).handlers
    ]
    for handler in handlers:
        handler.addFilter(nothing)
    yield
    for handler in handlers:
        handler.removeFilter(nothing)


@contextmanager
def cluster_workers(address: str | None, client: Any, threads: int | None) -> Iterator[Workers]:
    with ExitStack() as stack:
        if address is not None:
            stack.enter_context(_quiet())
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}))
            client = _connect(address, threads, stack)
        yield ClusterWorkers(client)
