"""The journal, which lets a report, a deck search, tuning or training resume after it was stopped."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from simsorry import __version__
from simsorry.files import fingerprint
from simsorry.runs.codec import decoded, encoded, shape_of_type
from simsorry.sealing import is_intact, seal_of
from simsorry.versions import ENGINE_VERSION

JOURNAL, CHECKPOINT = "journal.jsonl", "checkpoint.npz"
_OWNER = "job"
_SEAL_DIGITS = 8

Value = TypeVar("Value")


class Journal:
    """The results that a job has finished so far, with one line of JSON for each entry.

    A job that is repeated reads them back instead of playing again. With no folder they are only kept in memory.
    """

    def __init__(self, folder: Path | None = None, job: str = "") -> None:
        self.folder, self.job = folder, job
        self.known: dict[str, Any] = {}
        if folder and (folder / JOURNAL).exists():
            for line in (folder / JOURNAL).read_bytes().splitlines():
                try:
                    key, seal, value = json.loads(line)
                except (ValueError, TypeError):
                    continue  # This line was cut short by a kill or a full disk.
                if is_intact(value, seal, _SEAL_DIGITS):
                    self.known[key] = value

    def _append(self, key: str, value: Any) -> None:
        self.known[key] = value
        if self.folder:
            with (self.folder / JOURNAL).open("a") as file:
                file.write("\n" + json.dumps([key, seal_of(value, _SEAL_DIGITS), value]))
                file.flush()
                os.fsync(file.fileno())

    @property
    def owner(self) -> str | None:
        """The hash of the job that last used the journal's folder, or None if it is not noted, as in release 1.0.0."""
        return self.known.get(_OWNER)

    def sign(self) -> None:
        """Records that this job is the one working in the folder."""
        if self.owner != self.job:
            self._append(_OWNER, self.job)

    def remember(self, entry: object, work: Callable[[], Value], kind: object) -> Value:
        """Gives the stored result of an entry, or else calls `work` and stores what it gives.

        `entry` and the job must together name all that the result depends on. `kind` is the result's type.
        """
        key = fingerprint([__version__, ENGINE_VERSION, self.job, entry, shape_of_type(kind)])[:24]
        if key not in self.known:
            self._append(key, json.loads(json.dumps(encoded(work()))))
        return cast(Value, decoded(kind, self.known[key]))
