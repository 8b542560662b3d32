"""Writing files so that a crash never leaves half of one, and keeping two commands off one folder."""

import fcntl
import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from simsorry.errors import InputError

SCRATCH_PREFIX = ".simsorry-writing-"


def user_path(path: str | Path) -> Path:
    """With `~` expanded. `Path.expanduser` would raise for a name such as `~draft`."""
    return Path(os.path.expanduser(path))


def cache_folder() -> Path:
    if chosen := os.environ.get("SIMSORRY_CACHE"):
        return Path(chosen)
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return user_path(root) / "simsorry"


def fingerprint(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{folder} cannot be a folder, since a file is in the way; choose another") from None
    except (PermissionError, FileNotFoundError):
        raise InputError(f"the folder {folder} cannot be made; choose a place that you may write to") from None


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. Until then it lies in `scratch`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    make_folder(path.parent)
    draft = (scratch or path.parent) / f"{SCRATCH_PREFIX}{uuid.uuid4().hex}"
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | str, scratch: Path | None = None) -> None:
    with replacing(path, scratch) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Holds the folder for this command. The system drops the lock with the process, so none goes stale."""
    make_folder(folder)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another command is writing to {folder}; wait for it, or choose another --out") from None
        yield
    finally:
        os.close(handle)


def sweep_drafts(folder: Path) -> None:
    """Removes what a killed command left half written. Call it only on a claimed folder."""
    for draft in folder.glob(f"{SCRATCH_PREFIX}*"):
        draft.unlink()
