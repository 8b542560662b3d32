"""Files, locks, streams, quotas and settings of the machine that are not the usual ones."""

import errno
import fcntl
import os
import stat
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import matplotlib
import pytest
from helpers import COMMAND, SHORT, write

import simsorry
from simsorry import InputError
from simsorry.core import cores
from simsorry.files import write_whole
from simsorry.runs.locks import claimed

FEW = "run --players 2 --pawns 1 --games 20"


def test_writing_follows_a_link_and_keeps_the_mode():
    Path(write("private.csv", "old")).chmod(0o600)
    Path("link.csv").symlink_to("private.csv")
    write_whole(Path("link.csv"), "new")
    assert Path("link.csv").is_symlink()
    assert (Path("private.csv").read_text(), stat.S_IMODE(os.stat("private.csv").st_mode)) == ("new", 0o600)


def test_writing_feeds_a_pipe(cli):
    cli(FEW, "--out", "run")
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    assert cli("export run --out pipe").status == 0
    reader.join(30)
    assert (received, Path("pipe").is_fifo()) == ([cli("export run").out], True)


def test_writing_to_stdout_by_name_adds_to_what_is_there(cli):
    cli(FEW, "--out", "run")
    with open(write("log", "before\n"), "a") as log:
        subprocess.run([*COMMAND, "export", "run", "--out", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text() == "before\n" + cli("export run").out


def test_a_new_file_and_every_folder_on_its_way_are_synced(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.fstat(handle).st_ino))
    write_whole(Path("a/b/file"), "text")
    assert set(synced) == {os.stat(name).st_ino for name in (".", "a", "a/b", "a/b/file")}
    assert synced[-1] == os.stat("a/b").st_ino


@pytest.mark.parametrize("failure", [None, errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_lock_holds_with_or_without_flock_and_leaves_nothing(failure, monkeypatch):
    locked, flock = [], fcntl.flock

    def failing(handle, operation):
        locked.append(stat.S_ISREG(os.fstat(handle).st_mode))
        if failure:
            raise OSError(failure, os.strerror(failure))
        flock(handle, operation)

    monkeypatch.setattr(fcntl, "flock", failing)
    for _ in range(2):
        with claimed(Path("run")), pytest.raises(InputError, match="another command"), claimed(Path("run")):
            pass
    assert not list(Path("run").iterdir())
    assert set(locked) == {True}  # NFS shares the locks of files between hosts, and not those of folders.


def test_nothing_needs_fcntl():
    code = "import sys; sys.modules['fcntl'] = None; from simsorry.cli import main; main()"
    for command in ("--version", FEW):
        result = subprocess.run([sys.executable, "-c", code, *command.split()], capture_output=True, text=True)
        assert (result.returncode, bool(result.stdout)) == (0, True), result.stderr


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/jobs/mine", {"jobs/cpu.max": "400000 100000", "jobs/mine/cpu.max": "max 100000"}, 4),
        ("4:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("4:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_container_has_the_cores_of_its_quota(membership, files, expected, monkeypatch):
    for name, text in files.items():
        write_whole(Path("groups", name), text + "\n")
    monkeypatch.setattr(cores, "_GROUPS", Path("groups"))
    monkeypatch.setattr(cores, "_MEMBERSHIP", Path(write("membership", membership + "\n")))
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    assert cores.usable_cores() == expected


@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_stop_nothing(closing):
    result = subprocess.run(["sh", "-c", f'"$@" {FEW} --out run {closing}', "-", *COMMAND], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert simsorry.open_run("run").to_dict()["complete"]


@pytest.mark.parametrize("command", ["--version", "--help", "rules", "rules --json"])
def test_a_reader_that_has_gone_gets_no_traceback(command):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, *command.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.parametrize("command", [FEW, "run --rules express --games 5"])
def test_numba_switched_off_is_refused_in_one_line(command):
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    result = subprocess.run([*COMMAND, *command.split()], env=env, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n"), "NUMBA_DISABLE_JIT" in result.stderr) == (2, 1, True)


@pytest.mark.parametrize("command", [f"{FEW} --plot a.png", "board --plot a.svg", "report --rules express --games 24"])
def test_tex_in_the_users_settings_is_not_used(command, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with matplotlib.rc_context({"text.usetex": True}):
        assert cli(command).status == 0
        assert matplotlib.rcParams["text.usetex"]


def test_letters_that_no_font_has_get_one_notice(cli, monkeypatch):
    monkeypatch.setattr("simsorry.render.canvas._WIDER_FONTS", ())
    simsorry.simulate(write("\u6226\u7565.toml", "[weights]\nbumps = 1"), settings=SHORT, games=20, out="run")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        outcome = cli("plot run")
    assert (outcome.status, outcome.err.count("\n"), "font" in outcome.err) == (0, 1, True)
