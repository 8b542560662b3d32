"""The lock that keeps two commands from writing to one folder, even from two machines that share it."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from simsorry.errors import InputError
from simsorry.files import make_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK = ".simsorry-lock"
_NO_LOCKS_HERE = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.EINVAL)


def _is_bare(path: Path) -> bool:
    """Says whether a lock file is empty, as it is when the operating system holds the lock.

    Where the system has no locks, the existence of the file is the lock, and the file names its owner.
    """
    try:
        return not path.stat().st_size
    except OSError:
        return False


def _remove_if_bare(path: Path) -> None:
    if _is_bare(path):
        with suppress(OSError):
            path.unlink()


def _acquired(path: Path) -> "BaseFileLock":
    import filelock  # Only a command that writes waits for this import.

    # Whoever may write to the folder must be able to open a file that a killed command left.
    lock: BaseFileLock = filelock.FileLock(path, mode=path.parent.stat().st_mode & 0o666, fallback_to_soft=False)
    try:
        try:
            lock.acquire(timeout=0.2)
        except OSError as error:
            if error.errno not in _NO_LOCKS_HERE:
                raise
            _remove_if_bare(path)
            lock = filelock.SoftFileLock(path)
            lock.acquire(timeout=0.2)
    except filelock.Timeout:
        stale = "" if _is_bare(path) else f"; if it has died, delete {path}"
        raise InputError(
            f"another command is writing to {path.parent}; wait for it, or choose another --out{stale}"
        ) from None
    return lock


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder and locks it for this command. The system ends the lock with the process, even after a kill."""
    make_folder(folder)
    path, lock = folder / LOCK, None
    try:
        lock = _acquired(path)
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise
        if os.access(folder, os.W_OK):  # A folder that cannot be written to may still be reported on.
            raise InputError(f"{path} is another user's; delete it if no command is at work there") from None
    try:
        yield
    finally:
        if lock:
            # The file is removed before the lock is released. A command that then locks the removed file notices, and
            # starts over.
            _remove_if_bare(path)
            lock.release()
