"""Seals: the checksums that are kept with stored data, so that damage is noticed before the data is used.

A seal guards against accidents, such as a full disk or an edit by hand, and not against forgery. There is one form of
seal for each sort of file. Saved runs, games and journals hold these forms, so a change would make them look damaged.
"""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from simsorry.files import fingerprint, write_whole

BLANK_SEAL = "crc32 ........"  # This text keeps room inside a file for the seal that `fill_in_seal` puts there.
_DIGEST_BYTES = hashlib.sha256().digest_size


def seal_of(data: Any, digits: int = 16) -> str:
    """Gives the seal of JSON data, as hexadecimal digits that the caller stores beside the data."""
    return fingerprint(data)[:digits]


def is_intact(data: Any, seal: object, digits: int = 16) -> bool:
    """Says whether JSON data that was read back still has the seal that `seal_of` gave it."""
    return seal == seal_of(data, digits)


def digest_of(key: Any, content: bytes = b"") -> bytes:
    """Gives one SHA-256 hash of some bytes and of the key that they are stored under."""
    return hashlib.sha256(repr(key).encode() + content).digest()


def write_sealed(path: Path, key: Any, content: bytes) -> None:
    """Writes bytes to a file, behind a seal that covers both the bytes and the key."""
    write_whole(path, digest_of(key, content) + content)


def read_sealed(path: Path, key: Any) -> bytes | None:
    """Gives the bytes that `write_sealed` wrote, or None if the file is missing, damaged or made for another key."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    seal, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return content if seal == digest_of(key, content) else None


def _crc_of(content: bytes) -> str:
    return f"crc32 {zlib.crc32(content):08x}"


def _with_last_replaced(content: bytes, old: str, new: str) -> bytes:
    at = content.rindex(old.encode())
    return b"".join([memoryview(content)[:at], new.encode(), memoryview(content)[at + len(old) :]])


def fill_in_seal(content: bytes) -> bytes:
    """Replaces the last `BLANK_SEAL` in a file's bytes by the checksum that they have with the blank still in them.

    No byte moves, so the file stays valid in its own format, such as Parquet.
    """
    return _with_last_replaced(content, BLANK_SEAL, _crc_of(content))


def filled_seal_holds(content: bytes, seal: str) -> bool:
    """Says whether a file's bytes are still as `fill_in_seal` gave them. `seal` is the text that it filled in."""
    return content.rfind(seal.encode()) >= 0 and _crc_of(_with_last_replaced(content, seal, BLANK_SEAL)) == seal


def read_zip(path: Path) -> dict[str, bytes]:
    """Gives every member of a zip file by name, and raises an error if one fails the checksum that the format keeps."""
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _line_for(path: Path) -> str:
    return f"{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()}"


def _listed_seals(seal_list: Path) -> list[str]:
    return seal_list.read_text(errors="replace").splitlines() if seal_list.is_file() else []


def seal_files(seal_list: Path, files: Iterable[Path]) -> None:
    """Seals files that another library wrote, by listing their checksums in the separate file `seal_list`."""
    if (lines := sorted(map(_line_for, files))) != _listed_seals(seal_list):
        write_whole(seal_list, "\n".join(lines))


def unsealed_files(seal_list: Path, files: Iterable[Path]) -> list[Path]:
    """Gives those of the files that `seal_files` has not listed, or that have changed since it did."""
    seals = _listed_seals(seal_list)
    return [path for path in files if _line_for(path) not in seals]
