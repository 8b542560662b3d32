"""The cache of compiled kernels on disk. Damaged machine code could crash the process, so every file is sealed."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simsorry.sealing import digest_of, read_sealed, write_sealed


class KernelFiles:
    """The cached builds of one kernel, with a file for each key, such as the argument types and the processor.

    The files are named by their keys and share no index, so any number of processes may write at once.
    """

    def __init__(self, folder: Callable[[], Path], kernel: str, dumps: Callable[[Any], bytes]) -> None:
        self.folder, self.kernel, self.dumps = folder, kernel, dumps

    def _path(self, key: Any) -> Path:
        return self.folder() / f"{self.kernel}-{digest_of(key).hex()[:24]}.kernel"

    def load(self, key: Any) -> Any:
        """Gives the build that was saved under this key, or None if its file is missing, damaged or another key's."""
        content = read_sealed(self._path(key), key)
        return None if content is None else pickle.loads(content)

    def save(self, key: Any, compiled: Any) -> None:
        write_sealed(self._path(key), key, self.dumps(compiled))
