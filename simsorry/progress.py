"""How long jobs tell whoever is watching how far they are. Nobody is, unless the command line sets a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]


@contextmanager
def _unwatched(label: str, total: int | None, unit: str) -> Iterator[Advance]:
    yield lambda done: None


display: Callable[[str, int | None, str], AbstractContextManager[Advance]] = _unwatched


def task(label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    return display(label, total, unit)
