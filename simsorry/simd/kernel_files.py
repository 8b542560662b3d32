"""Compiled kernels on disk. Machine code is run unchecked, so a file is used only if it is provably whole."""

import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simsorry.files import write_whole

_SEAL_BYTES = hashlib.sha256().digest_size


def _seal(key: Any, content: bytes) -> bytes:
    return hashlib.sha256(repr(key).encode() + content).digest()


class KernelFiles:
    """One file for each key, named by it. With no index to share, any number of processes may write at once."""

    def __init__(self, folder: Callable[[], Path], kernel: str, dumps: Callable[[Any], bytes]) -> None:
        self.folder, self.kernel, self.dumps = folder, kernel, dumps

    def _path(self, key: Any) -> Path:
        return self.folder() / f"{self.kernel}-{_seal(key, b'').hex()[:24]}.kernel"

    def load(self, key: Any) -> Any:
        """None if the file is missing, damaged or another key's."""
        try:
            kept = self._path(key).read_bytes()
        except OSError:
            return None
        seal, content = kept[:_SEAL_BYTES], kept[_SEAL_BYTES:]
        return pickle.loads(content) if seal == _seal(key, content) else None

    def save(self, key: Any, compiled: Any) -> None:
        content = self.dumps(compiled)
        write_whole(self._path(key), _seal(key, content) + content)
