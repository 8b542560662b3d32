"""Connects to a Dask scheduler, or starts a scheduler and its workers on this machine."""

import logging
import os
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dask
import distributed

from simsorry import inputs
from simsorry.core.devices import Device
from simsorry.errors import InputError, WorkLost
from simsorry.runs.cluster import ClusterWorkers

CONNECT_SECONDS = 10
START_SECONDS = 120
MAX_LOCAL_WORKERS = 256
_TLS = "distributed.comm.tls"
_ROLES = ("scheduler", "worker", "client")
_ENCRYPTED = "distributed.comm.require-encryption"
_LOOPBACK = "127.0.0.1"


def _variable(setting: str) -> str:
    return "DASK_" + setting.upper().replace(".", "__").replace("-", "_")


def _check_certificates(roles: tuple[str, ...], needed: bool) -> None:
    for setting in [f"{_TLS}.ca-file", *(f"{_TLS}.{role}.{part}" for role in roles for part in ("cert", "key"))]:
        path = dask.config.get(setting, None)
        if not path and needed and not setting.endswith("key"):  # A certificate's file may hold its key.
            raise InputError(f"TLS needs a certificate and its authority; set {_variable(setting)}")
        # A value of several lines is the certificate itself.
        if path and "\n" not in str(path) and not os.access(str(path), os.R_OK):
            raise InputError(f"the TLS certificate file {path} cannot be read; check {_variable(setting)}")
    try:
        for role in roles:
            distributed.Security().get_connection_args(role)
    except (OSError, ValueError) as error:
        raise InputError(f"the TLS certificate cannot be used ({error}); check its file and its key") from None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _dial(address: str, stack: ExitStack) -> Any:
    try:
        return stack.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        if any(isinstance(cause, ssl.SSLError) for cause in _causes(error)):
            raise InputError(
                f"TLS failed with {address}; check that one authority signed its certificate and yours"
            ) from None
        also = "and that it accepts your certificate" if address.startswith("tls") else "such as tcp://host:8786"
        raise InputError(f"no Dask scheduler answers at {address}; check the address, {also}") from None


def _remote(address: str, stack: ExitStack, device: Device) -> ClusterWorkers:
    scheme, encrypted = address.rpartition("://")[0], dask.config.get(_ENCRYPTED, False)
    if encrypted and scheme not in ("tls", "wss"):
        raise InputError(f"Dask is set to require encryption, and {address} has none; write it like tls://host:8786")
    _check_certificates(("client",), needed=scheme == "tls")
    return ClusterWorkers(_dial(address, stack), device)


def _local_security() -> dict[str, Any]:
    """Gives the TLS settings for a cluster on this machine, which is encrypted if Dask is set to require that.

    A scheduler or worker that has no certificate of its own uses the client's.
    """
    files = [f"{_TLS}.ca-file", *(f"{_TLS}.{role}.{part}" for role in _ROLES for part in ("cert", "key"))]
    if not dask.config.get(_ENCRYPTED, False):
        return dict.fromkeys(files)
    _check_certificates(("client",), needed=True)
    lacking = [role for role in _ROLES if not dask.config.get(f"{_TLS}.{role}.cert", None)]
    return {setting: dask.config.get(setting, None) for setting in files} | {
        f"{_TLS}.{role}.{part}": dask.config.get(f"{_TLS}.client.{part}", None)
        for role in lacking
        for part in ("cert", "key")
    }


@contextmanager
def _worker_processes(address: str, count: int, threads: int, security: dict[str, Any]) -> Iterator[Any]:
    """Runs Dask's workers as a separate program, since processes that Python spawns would rerun the user's script."""
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address, "--host", _LOOPBACK]
    command += ["--nworkers", str(count), "--nthreads", str(threads), "--memory-limit", "0"]
    # With no dashboard Dask still serves its health page, which must stay on loopback too.
    command += ["--no-dashboard", "--dashboard-address", f"{_LOOPBACK}:0", "--death-timeout", str(START_SECONDS)]
    env = os.environ | {_variable(setting): repr(value) for setting, value in security.items()}
    env |= {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)}
    # What a plug-in prints goes to stderr, as it does from a thread.
    process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=2, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()  # Each worker ends with its parent.
        process.wait()


def _local(count: int, threads: int, stack: ExitStack, device: Device) -> ClusterWorkers:
    security, encrypted = _local_security(), bool(dask.config.get(_ENCRYPTED, False))
    stack.enter_context(dask.config.set(security))
    _check_certificates(_ROLES, needed=encrypted)
    scheduler = distributed.LocalCluster(
        n_workers=0,
        host=_LOOPBACK,
        protocol="tls://" if encrypted else "tcp://",
        security=distributed.Security(),
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )
    address = stack.enter_context(scheduler).scheduler_address
    process = stack.enter_context(_worker_processes(address, count, threads, security))
    client, deadline = _dial(address, stack), time.monotonic() + START_SECONDS

    def check_alive() -> None:
        if process.poll() is not None:
            raise WorkLost("the local workers have ended; finished work is kept, so repeat the command")

    while len(client.nthreads()) < count:
        if process.poll() is not None or time.monotonic() > deadline:
            raise WorkLost("the local workers did not start; try fewer, or drop --cluster to use threads")
        time.sleep(0.05)
    return ClusterWorkers(client, device, check_alive)


@contextmanager
def _quiet() -> Iterator[None]:
    """Silences Dask's logs, which show tracebacks for a dropped connection that simsorry reports in one line."""

    def nothing(record: logging.LogRecord) -> bool:
        return False

    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    filtered = [*(handler for logger in loggers for handler in logger.handlers), logging.getLogger("tornado.general")]
    for each in filtered:
        each.addFilter(nothing)
    try:
        yield
    finally:
        for each in filtered:
            each.removeFilter(nothing)


@contextmanager
def cluster_workers(address: str | None, client: Any, threads: int | None, device: Device) -> Iterator[ClusterWorkers]:
    """Gives the workers at `address`, which is a scheduler's or `local:N`, or else those of the caller's `client`."""
    with ExitStack() as stack:
        if address is None:
            yield ClusterWorkers(client, device)
            return
        stack.enter_context(_quiet())
        scheme, _, count = address.strip().lower().partition(":")
        if scheme == "local":
            yield _local(inputs.whole(count, "the N of local:N", 1, MAX_LOCAL_WORKERS), threads or 1, stack, device)
        elif threads:
            raise InputError("a scheduler's workers choose their own threads; drop --threads")
        else:
            yield _remote(address.strip(), stack, device)
