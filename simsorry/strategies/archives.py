"""Reads and writes `.npz` files of arrays that can be made again, such as solutions and training checkpoints."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from simsorry.files import write_whole
from simsorry.sealing import read_zip


def read_archive(path: Path) -> dict[str, np.ndarray]:
    """Gives the arrays of an `.npz` file by name, or an empty dict if the file is missing or any of it is damaged."""
    try:
        # NumPy's own reader stops where a header says to, and so can miss the checksum.
        members = {name.removesuffix(".npy"): content for name, content in read_zip(path).items()}
        return {name: np.load(io.BytesIO(content), allow_pickle=False) for name, content in members.items()}
    except Exception:  # Damage makes zipfile, zlib and NumPy raise a dozen types of error.
        return {}


def write_archive(path: Path, arrays: Mapping[str, Any]) -> None:
    file = io.BytesIO()
    np.savez(file, **arrays)
    write_whole(path, file.getvalue())
