"""Starts the workers that a command asks for, which are either threads or a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from simsorry.core.devices import Device
from simsorry.core.workers import Workers, threads_for
from simsorry.errors import InputError


@contextmanager
def workers_for(
    threads: int | None = None, cluster: str | None = None, client: Any = None, device: Device | None = None
) -> Iterator[Workers]:
    local = threads_for(threads, device)
    if cluster is None and client is None:
        yield local
        return
    if cluster is not None and client is not None:
        raise InputError("both a cluster and a client are given; keep one")
    try:
        from simsorry.runs.connecting import cluster_workers
    except ImportError:
        raise InputError('a cluster needs Dask; install it with: pip install "distributed>=2025.1"') from None
    with cluster_workers(cluster, client, None if threads is None else local.count, local.device) as workers:
        yield workers
