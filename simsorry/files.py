"""Where files go, and writing them so that a crash never leaves half of one."""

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
# Whoever ends a name like this wants that kind of file, and not a folder or another kind.
FILE_SUFFIXES = frozenset(
    f".{kind}"
    for kinds in (
        "csv tsv json jsonl parquet feather arrow xls xlsx ods db sqlite duckdb toml yaml yml xml npz npy pkl pt onnx",
        "txt md htm html pdf doc docx odt rtf tex ppt pptx ipynb py png svg jpg jpeg gif zip gz",
    )
    for kind in kinds.split()
)


def user_path(path: str | Path) -> Path:
    """With `~` expanded. `Path.expanduser` would raise for a name such as `~draft`."""
    return Path(os.path.expanduser(path))


def cache_folder() -> Path:
    if chosen := os.environ.get("SIMSORRY_CACHE"):
        return user_path(chosen)
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return user_path(root) / "simsorry"


def fingerprint(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _sync_folder(folder: Path) -> None:
    """Makes its entries survive a power cut. Windows and some file systems cannot, and need not."""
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
    """A pipe, a device or an open descriptor, which a rename would destroy rather than feed."""
    is_descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", os.path.abspath(path))
    return bool(is_descriptor) or (path.exists() and not path.is_file())


def _inherit(draft: Path, old: os.stat_result) -> None:
    """Only root may give a file away, and some file systems have no modes."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def replacing(path: Path, scratch: Path | None = None, like: Path | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. Until then it lies in `scratch`.

    A link is followed, and the file that is replaced, or else `like`, hands on its owner and mode.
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
    with replacing(path, scratch) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def sweep_drafts(folder: Path) -> None:
    """Removes what a killed command left half written. Call it only on a claimed folder."""
    for draft in folder.glob(f"{SCRATCH_PREFIX}*"):
        draft.unlink()
