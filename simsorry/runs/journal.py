"""Durable progress for long jobs that are not runs: reports, deck searches, tuning and training."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simsorry import __version__
from simsorry.engine import ENGINE_VERSION
from simsorry.errors import InputError
from simsorry.files import fingerprint, sweep_drafts, user_path, write_whole
from simsorry.runs.locks import claimed

JOURNAL = "journal.jsonl"


class Journal:
    """Results of finished steps, one JSON line each. A repeated job reads them back instead of playing."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.known: dict[str, Any] = {}
        if folder and (folder / JOURNAL).exists():
            for line in (folder / JOURNAL).read_bytes().splitlines():
                try:
                    key, check, value = json.loads(line)
                except (ValueError, TypeError):
                    continue  # A line that a kill or a full disk cut short.
                if check == fingerprint(value)[:8]:
                    self.known[key] = value

    def remember(self, step: Any, work: Callable[[], Any]) -> Any:
        """`step` must name all that the result depends on. The result comes back as JSON would give it."""
        key = fingerprint([__version__, ENGINE_VERSION, step])[:24]
        if key not in self.known:
            value = self.known[key] = json.loads(json.dumps(work()))
            if self.folder:
                with (self.folder / JOURNAL).open("a") as file:
                    file.write("\n" + json.dumps([key, fingerprint(value)[:8], value]))
                    file.flush()
                    os.fsync(file.fileno())
        return self.known[key]


@contextmanager
def workspace(
    out: str | Path | None, default: str, product: str, suffixes: tuple[str, ...]
) -> Iterator[tuple[Path, Journal]]:
    """Where a job's product goes, and its journal.

    `out` is a folder for both, or the product's own file. Then the journal lies in a hidden folder
    beside it until the job is done.
    """
    target = user_path(out) if out else Path("runs") / default
    is_file = target.suffix.lower() in suffixes
    folder = target.with_name(f".{target.name}.work") if is_file else target
    if is_file and target.is_dir():
        raise InputError(f"{target} is a folder; name a file, or a folder without that suffix")
    with claimed(folder):
        sweep_drafts(folder)
        if not (folder / JOURNAL).exists():
            if any(not entry.name.startswith(".") for entry in folder.iterdir()):
                raise InputError(
                    f"{folder} holds something else; choose a new or empty folder, or name a {suffixes[0]} file"
                )
            write_whole(folder / JOURNAL, "")
        yield target if is_file else folder / product, Journal(folder)
        if is_file:
            shutil.rmtree(folder)
