import os
import subprocess
import sys
import time
from pathlib import Path

import pandas
import pytest

from simsorry.simd.jit import USES_PRIVATE_NUMBA

COMMAND = [sys.executable, "-m", "simsorry"]
ROOT = Path(__file__).parents[1]
EXAMPLE = str(ROOT / "strategies/example.py")
EFFECTS = ROOT / "examples/effects.toml"
# These changes to that file add the effects that it lacks, and let the start of a turn have a row of its own.
EVERY_EFFECT = {
    "cards.3.effects": [{"shield": True}],
    "cards.8.effects": [{"who": "next", "skip": True}, {"if": "leading", "pawn": "rear", "to_start": True}],
    "cards.12.effects": [{"spin": True}],
}
SHORT = {"players": 2, "pawns": 1}

needs_private_numba = pytest.mark.skipif(not USES_PRIVATE_NUMBA, reason="it needs the numba that simd/jit.py lists")


def games_in(folder):
    return pandas.read_parquet(Path(folder) / "games").sort_values("game", ignore_index=True)


def about_the_games(data):
    """A result's JSON without what tells only where it was played and kept, and how fast."""
    if isinstance(data, dict):
        return {key: about_the_games(data[key]) for key in data.keys() - {"out", "device", "games_per_second"}}
    return list(map(about_the_games, data)) if isinstance(data, list) else data


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def started(*arguments, **options):
    """Ctrl-C reaches it even when the tests run in the background, where a shell has them ignore it."""
    main = "import signal; signal.signal(2, signal.default_int_handler); from simsorry.cli import main; main()"
    command = [sys.executable, "-c", main, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def parts_in(folder):
    return sorted(Path(folder).glob("games/*"))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def matches_record(name, text):
    """Holds text to a committed file. `RECORD=1 pytest` rewrites the file, so that a change shows as a diff."""
    path = ROOT / "tests" / name
    if os.environ.get("RECORD"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    assert text == path.read_text()
