"""Helpers that find files, and that write them so that a crash never leaves half of one."""

import hashlib
import json
import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from simsorry.errors import InputError

SCRATCH_PREFIX = ".simsorry-writing-"
# A user who gives a name with one of these suffixes wants a file in that format, and not a folder or another format.
FILE_SUFFIXES = frozenset(
    f".{suffix}"
    for suffixes in (
        "csv tsv json jsonl parquet feather arrow xls xlsx ods db sqlite duckdb toml yaml yml xml npz npy pkl pt onnx",
        "txt md htm html pdf doc docx odt rtf tex ppt pptx ipynb py png svg jpg jpeg gif zip gz",
    )
    for suffix in suffixes.split()
)


def user_path(path: str | Path) -> Path:
    """Gives the path with `~` expanded. Unlike `Path.expanduser`, it accepts a name such as `~draft`."""
    return Path(os.path.expanduser(path))


def cache_folder() -> Path:
    """Gives the folder that keeps what can be made again: compiled kernels, fitted weights and solutions."""
    if chosen := os.environ.get("SIMSORRY_CACHE"):
        return user_path(chosen)
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return user_path(root) / "simsorry"


def fingerprint(data: Any) -> str:
    """Gives a SHA-256 hash of JSON data, in hexadecimal. The order of the keys in a mapping makes no difference."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _sync_folder(folder: Path) -> None:
    """Makes a folder's list of files survive a power cut, on the systems that allow a folder to be synced."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def make_folder(folder: Path) -> None:
    try:
        new = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{folder} cannot be a folder, since a file is in the way; choose another") from None
    except (PermissionError, FileNotFoundError):
        raise InputError(f"the folder {folder} cannot be made; choose a place that you may write to") from None
    for each in new:
        _sync_folder(each.parent)


def _is_stream(path: Path) -> bool:
    """Says whether the path is a pipe, a device or an open descriptor. Renaming a file onto one would destroy it."""
    is_descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", os.path.abspath(path))
    return bool(is_descriptor) or (path.exists() and not path.is_file())


def _inherit(draft: Path, old: os.stat_result) -> None:
    """Gives a new file the owner and mode of the old one, as far as the user and the file system are able to."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def replacing(path: Path, scratch: Path | None = None, like: Path | None = None) -> Iterator[IO[bytes]]:
    """Opens a temporary file, and renames it to `path` once the block has written all of it.

    The temporary file lies in the folder `scratch`, or else beside `path`. If `path` is a link, its target is replaced.
    The new file gets the owner and mode of the file that it replaces, or of the file `like` if there is none.
    """
    path = user_path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if _is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    if path.is_symlink():
        path = Path(os.path.realpath(path))
    make_folder(path.parent)
    if not scratch or scratch.stat().st_dev != path.parent.stat().st_dev:  # A rename cannot cross disks.
        scratch = path.parent
    model = path if path.exists() else like
    draft, old = scratch / f"{SCRATCH_PREFIX}{uuid.uuid4().hex}", model.stat() if model else None
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            _inherit(draft, old)
        draft.replace(path)
        _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | str, scratch: Path | None = None) -> None:
    """Writes a file so that readers find either the old content or all of the new, even after a crash."""
    with replacing(path, scratch) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def sweep_drafts(folder: Path) -> None:
    """Removes the temporary files that a killed command left in a folder. The caller must hold the folder's lock."""
    for draft in folder.glob(f"{SCRATCH_PREFIX}*"):
        draft.unlink()
