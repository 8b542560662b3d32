"""Files of arrays that can be made again, such as solutions and checkpoints. A damaged one counts as none."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from simsorry.files import write_whole
from simsorry.sealing import read_zip


def read_archive(path: Path) -> dict[str, np.ndarray]:
    """Empty unless every array passes its checksum."""
    try:
        # NumPy's own reader stops where a header says to, and so can miss the checksum.
        members = {name.removesuffix(".npy"): content for name, content in read_zip(path).items()}
        return {name: np.load(io.BytesIO(content), allow_pickle=False) for name, content in members.items()}
    except Exception:  # Damage comes out of zipfile, zlib and NumPy as a dozen kinds of error.
        return {}


def write_archive(path: Path, arrays: Mapping[str, Any]) -> None:
    file = io.BytesIO()
    np.savez(file, **arrays)
    write_whole(path, file.getvalue())
