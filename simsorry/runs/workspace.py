"""The folder in which a long job keeps its journal and its product, such as a report or a file of weights.

A job never destroys the product of another job.
"""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from simsorry.context import notices
from simsorry.errors import InputError
from simsorry.files import FILE_SUFFIXES, fingerprint, replacing, sweep_drafts, user_path, write_whole
from simsorry.runs.journal import CHECKPOINT, JOURNAL, Journal
from simsorry.runs.locks import LOCK, claimed
from simsorry.runs.store import default_name


def _keep_beside(path: Path, content: bytes) -> None:
    """Saves `content`, the old bytes of `path`, beside it as `NAME.earlier-N`, and warns the user of the copy.

    No new copy is made if one with that content is there already.
    """
    for number in itertools.count(1):
        copy = path.with_name(f"{path.stem}.earlier-{number}{path.suffix}")
        if not copy.exists():
            with replacing(copy, like=path) as file:
                file.write(content)
        if copy.is_file() and copy.read_bytes() == content:
            notices.warning(f"{path} held another result, which is kept as {copy}.")
            return


def write_product(path: Path, content: bytes | str) -> None:
    """Writes a job's product. A different file at that path is kept as a copy, since it may be hard to make again."""
    content = content.encode() if isinstance(content, str) else content
    if path.is_file() and (earlier := path.read_bytes()) and earlier != content:
        _keep_beside(path, earlier)
    write_whole(path, content)


def _check_suffix(target: Path, suffixes: Sequence[str]) -> None:
    suffix = target.suffix.lower()
    if suffix in suffixes and target.is_dir():
        raise InputError(f"{target} is a folder; name a file, or a folder without that suffix")
    if suffix in FILE_SUFFIXES.difference(suffixes) and not target.is_dir():
        raise InputError(f"this cannot be written as {suffix}; end --out in {' or '.join(suffixes)}, or name a folder")


@contextmanager
def workspace(
    out: str | Path | None, words: Sequence[str], job: Any, product: str, suffixes: Sequence[str], shared: bool = False
) -> Iterator[tuple[Path, Journal]]:
    """Locks a folder for a long job, and gives the path of the file that the job is to write, and its journal.

    `job` holds all that decides that file's content. `out` is either a folder, in which the file is named `product`, or
    a file with one of the `suffixes`, in which case the journal lies in a hidden folder beside it until the job is
    done. Without `out`, a folder under runs/ is named from `words`.

    A folder that holds another job's file is refused, unless it is `shared`, in which case that file is kept as a copy.
    """
    target = user_path(out) if out else Path("runs") / default_name(words, job)
    _check_suffix(target, suffixes)
    is_file = target.suffix.lower() in suffixes
    folder = target.with_name(f".{target.name}.work") if is_file else target
    with claimed(folder):
        held = {entry.name for entry in folder.iterdir() if not entry.name.startswith(".")}
        if held and JOURNAL not in held:
            raise InputError(
                f"{folder} holds something else; choose a new or empty folder, or name a {suffixes[0]} file"
            )
        journal = Journal(folder, fingerprint([words[0], job])[:24])
        if not is_file and journal.owner not in (None, journal.job) and held - {JOURNAL, CHECKPOINT}:
            if not shared:
                raise InputError(
                    f"{folder} holds the result of another job, or of a plug-in that has changed; choose another --out"
                )
            if product in held:
                _keep_beside(folder / product, (folder / product).read_bytes())
        sweep_drafts(folder)
        if not held:
            write_whole(folder / JOURNAL, "")
        journal.sign()
        yield target if is_file else folder / product, journal
        for entry in folder.iterdir() if is_file else ():
            if entry.name != LOCK:
                entry.unlink()
    if is_file:
        with suppress(OSError):  # Another command has just taken it.
            folder.rmdir()
