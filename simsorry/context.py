"""The context of the public call that is under way, which code at any depth can reach.

Through it a long job reports its progress, gives notices and learns that it has been cancelled. Each thread has a
context of its own, and a call hands its context to its worker threads, so calls that run side by side stay apart.
`api/call.py` adds the call's workers and fits to it.
"""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field

Advance = Callable[[int], None]  # A task calls it with the amount of work that it has just finished.


class Watcher:
    """The receiver of a public call's progress and notices, through which the call can also be cancelled.

    This base class shows no progress, and sends notices to the logger "simsorry".
    """

    def __init__(self) -> None:
        self.cancelled = threading.Event()  # Once it is set, the call's games soon stop with `core.players.Stopped`.

    def task(self, label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
        return nullcontext(lambda done: None)

    def notice(self, level: int, text: str) -> None:
        logging.getLogger("simsorry").log(level, text)


@dataclass
class Context:
    watcher: Watcher = field(default_factory=Watcher)
    # A plug-in's file is run once for each value of this, so every call sees the data that the file loads as it is now.
    plugin_reading: str = field(default_factory=lambda: uuid.uuid4().hex)


_OUTSIDE_ANY_CALL = Context()
_current = ContextVar("context", default=_OUTSIDE_ANY_CALL)


def current_context() -> Context:
    return _current.get()


@contextmanager
def inside(context: Context) -> Iterator[None]:
    token = _current.set(context)
    try:
        yield
    finally:
        _current.reset(token)


def progress(label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    """Shows the progress of a task of `total` units, such as games, for as long as the `with` block lasts."""
    return current_context().watcher.task(label, total, unit)


class _Notices:
    """Sends notices to the watcher of the current call.

    A notice is a sentence for the user that is no part of the result, and does not stop the call.
    """

    def info(self, text: str) -> None:
        current_context().watcher.notice(logging.INFO, text)

    def warning(self, text: str) -> None:
        current_context().watcher.notice(logging.WARNING, text)


notices = _Notices()
