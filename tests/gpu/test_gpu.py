"""The GPU's code. Most tests run twice: through the stand-in, and on a real GPU if this machine has one."""

import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from generators import board_rules
from helpers import (
    EFFECTS,
    EVERY_EFFECT,
    EXAMPLE,
    about_the_games,
    contents,
    games_in,
    needs_private_numba,
    parts_in,
    started,
    wait_for,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from signatures import SIGNATURES, signature
from whole_games import BOARD_EDITIONS, check_games

import simsorry
from simsorry.core import devices
from simsorry.core.devices import Device, playing_on
from simsorry.core.players import Player, Stopped, stopping_on
from simsorry.core.records import raw
from simsorry.core.weights import greedy_weights
from simsorry.games.whole_games import play_games, start_games
from simsorry.kinds.board.engine.batch import BoardBatch
from simsorry.kinds.board.gpu import batch, building, engine, finding, room, trial
from simsorry.kinds.board.gpu.hardware import GpuFailed
from simsorry.kinds.board.gpu.movers import fits_a_thread, own_memory
from simsorry.kinds.board.gpu.stand_in import StandIn
from simsorry.kinds.board.rules.tile import BUILDS
from simsorry.kinds.registry import kind_of
from simsorry.rules.loading import load_rules
from simsorry.simd.gpu.targets import with_own_bytes

pytestmark = needs_private_numba

STAND_IN = "gpu stand-in on the host"
SMALL = "--players 2 --pawns 1"


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    """Each test opens its GPU afresh."""
    monkeypatch.setenv("SIMSORRY_GPU", "host")
    monkeypatch.setattr(batch, "_engine", None)
    yield
    if batch._engine and not batch._engine.feeder.failure:
        batch._engine.feeder.wait_until_idle(60)
        batch._engine.hardware.close()


@pytest.fixture(params=["stand-in", "real"])
def gpu(request, monkeypatch):
    if request.param == "real":
        monkeypatch.delenv("SIMSORRY_GPU")
        if reason := finding.why_no_gpu():
            pytest.skip(reason)


@pytest.fixture
def untried(monkeypatch):
    """The cache then remembers no trial, and keeps none."""
    monkeypatch.setattr(engine, "cached", lambda name, key, make: make())


@contextmanager
def on_the_gpu():
    """It fails if the processor had to take over, which would hide any fault."""
    device = Device("gpu")
    with playing_on(device):
        yield
    assert (device.failure, device.name[:4]) == ("", "gpu ")


def check_records(rules, games=None):
    """Every byte of every record, for each way of choosing, with detail and without."""
    for players, opening in trial.trial_batches(rules):
        with on_the_gpu():
            ended = kind_of(rules).start(players, opening[:games].copy, (2**32 - 1, 5))()
        twin = BoardBatch(rules, players, opening[:games].copy(), (2**32 - 1, 5))
        assert np.array_equal(raw(ended.games), raw(twin.play()))
        assert twin.landings() is None or np.array_equal(ended.landings, twin.landings())


@pytest.mark.slow
@pytest.mark.parametrize("name", SIGNATURES)
def test_the_signature(gpu, name):
    with on_the_gpu():
        assert signature(name) == SIGNATURES[name]


@pytest.mark.slow
@pytest.mark.parametrize("edition", BOARD_EDITIONS)
def test_an_edition_ends_as_the_reference_and_the_processor_have_it(gpu, edition):
    with on_the_gpu():
        check_games(load_rules(edition), range(2))
    check_records(load_rules(edition), 200)


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 3)
@given(rules=board_rules(most_pawns=4) | board_rules(most_pawns=4, with_effects=True), deal=st.integers(0, 2**31))
def test_random_rules_end_as_the_reference_and_the_processor_have_it(gpu, monkeypatch, rules, deal):
    assume(fits_a_thread(rules))
    monkeypatch.setattr(trial, "GAMES", 60)
    with on_the_gpu():
        check_games(load_rules(rules, max_turns=40), [deal])
    check_records(load_rules(rules, max_turns=400))


@pytest.mark.parametrize("more", [{"time_limit": 30}, {"hand": 2}])
def test_effects_end_as_on_the_processor(gpu, more, monkeypatch):
    monkeypatch.setattr(trial, "GAMES", 200)
    check_records(load_rules(EFFECTS, **EVERY_EFFECT, pawns=2, max_turns=200, **more))


def test_a_warp_of_32_threads_shares_its_games_out(monkeypatch):
    monkeypatch.setattr(StandIn, "warp_bits", 5)
    monkeypatch.setattr(trial, "GAMES", 1400)
    monkeypatch.setattr("simsorry.kinds.board.gpu.feeder._TASKS_WORTH_SORTING", 1)
    check_records(load_rules("trouble", players=2, pawns=2, max_turns=60))


@pytest.mark.parametrize(
    ("limit", "value"), [("MOST_BATCHES", 3), ("MOST_MOVERS", 4), ("MOST_GAMES", 700), ("RECORD_BYTES", 70_000)]
)
def test_batches_of_many_kinds_take_turns_in_a_small_room(limit, value, monkeypatch):
    monkeypatch.setattr(room, limit, value)
    monkeypatch.setattr("simsorry.kinds.board.gpu.feeder.MOST_BATCHES", room.MOST_BATCHES)
    monkeypatch.setattr(engine, "LARGEST_ORDER", 256)
    jobs = [
        (rules, [Player(greedy_weights(rules)), Player()][::way], np.arange(size), (size, 1), size % 2 == 1)
        for size, way in ((700, 1), (1, -1), (301, 1), (64, -1))
        for rules in (load_rules("classic", players=2, pawns=2), load_rules("trouble", players=2))
    ]
    with on_the_gpu():
        found = [rows() for rows in [start_games(*job) for job in jobs]]
    for job, played in zip(jobs, found, strict=True):
        expected = play_games(*job)
        assert all(np.array_equal(played.columns[name], column) for name, column in expected.columns.items())
        assert np.array_equal(played.landings, expected.landings)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "build"), [*(("sm_90", build) for build in BUILDS), ("sm_70", BUILDS[0])])
def test_the_ptx_is_whole_and_a_thread_has_only_the_memory_that_the_rules_need(target, build):
    size = own_memory(load_rules("classic")).size
    ptx = with_own_bytes(building.code_for(target, build), size).decode()
    assert re.findall(r"\.entry (\w+)", ptx) == ["admit", "plan", "arrange", "play"]
    assert not re.search(r"\.extern|\.func|\bcall\b", ptx), "a GPU has no library to call"
    assert set(re.findall(r"\.local .*\[(\d+)\]", ptx)) == {str(size)}
    if ptxas := shutil.which("ptxas"):
        Path("code.ptx").write_text(ptx)
        subprocess.run([ptxas, "-arch", target.replace("70", "75"), "code.ptx"], check=True)


def test_every_edition_fits_a_gpu_of_8_gb(monkeypatch):
    """The driver reserves a thread's memory for all that it can hold: 73,728 on an RTX 3070 Ti, which has 8 GB."""
    sizes = []
    monkeypatch.setattr(StandIn, "allocate", lambda self, size: sizes.append(size) or 0)
    monkeypatch.setattr(StandIn, "upload", lambda *arguments: None)
    room.Room(StandIn())
    assert sum(sizes) + 73_728 * max(own_memory(load_rules(edition)).size for edition in BOARD_EDITIONS) < 5e9


@pytest.mark.parametrize(
    "command",
    [
        "run greedy casual --games 3000 --detail",
        "run expert random --rules points --players 2 --pawns 2 --to-score 200 --games 200",
        "run --position 'red:S,14 yellow:40,z2' --turn yellow --games 500",
        "compare greedy random cautious greedy --pawns 2 --games 1500",
        "sweep expert --vary hand=0,2 --vary pawns=1,2 --players 2 --games 400 --detail",
    ],
)
def test_a_run_writes_the_same_files_on_both_devices(gpu, command, cli):
    ours, theirs = (cli(f"{command} --device {device} --out {device} --json").json for device in ("gpu", "cpu"))
    assert (ours.pop("device")[:4], theirs.pop("device")) == ("gpu ", "cpu")
    assert list(contents("gpu").values()) and sorted(contents("gpu").values()) == sorted(contents("cpu").values())
    assert about_the_games(ours) == about_the_games(theirs)


def test_a_run_begun_on_one_device_extends_on_the_other(gpu, cli, monkeypatch):
    monkeypatch.setattr("simsorry.runs.plan.PART_GAMES", 4096)
    for device, games in (("cpu", 5000), ("gpu", 13_000), ("cpu", 17_000)):
        assert cli(f"run {SMALL} --out mixed --json --games {games} --device {device}").json["device"][:3] == device
    assert cli(f"run {SMALL} --out plain --games 17000 --device cpu").status == 0
    assert games_in("mixed").equals(games_in("plain"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        f"tune {SMALL} --games 2400 --out DEVICE/tuned.toml",
        f"ask --change cards.sorry.copies=0 {SMALL} --games 300",
        f"report {SMALL} --games 96 --no-panel --out DEVICE/report.md",
        f"design {SMALL} --goal turns<=40 --generations 1 --games 200 --no-panel --out DEVICE/best.toml",
        "advise 'red:S,14 yellow:40,z2' --card 10 --games 400",
    ],
)
def test_a_study_gives_the_same_answer_on_both_devices(gpu, command, cli, without_pictures):
    ours, theirs = (
        cli(f"{command.replace('DEVICE', device)} --device {device} --json").out.replace(f"{device}/", "")
        for device in ("gpu", "cpu")
    )
    assert re.sub(r'"device": "gpu [^"]+"', '"device": "cpu"', ours) == theirs != ours


def test_the_candidates_of_a_fit_share_the_gpu(monkeypatch):
    at_once, move_in = [], room.Room.move_in
    monkeypatch.setattr(
        room.Room, "move_in", lambda self, *batch: at_once.append(len(self._bookings)) or move_in(self, *batch)
    )
    simsorry.tune(rules=load_rules("classic", players=2, pawns=1), games=9600, threads=1, device="gpu")
    assert max(at_once) > 2, "one candidate has only two batches"


def test_auto_takes_a_gpu_only_for_a_large_job_that_can_run_on_it(cli, monkeypatch):
    monkeypatch.setattr(devices, "GAMES_WORTH_A_GPU", 1000)
    commands = ["--games 999", "--games 1000", "--games 1000 --threads 2", f"{EXAMPLE} --games 1000"]
    found = [cli(f"run {SMALL} --no-save --threads 1 --json {command}").json["device"] for command in commands]
    assert found == ["cpu", STAND_IN, "cpu", "cpu"]
    monkeypatch.delenv("SIMSORRY_GPU")
    assert cli(f"run {SMALL} --no-save --threads 1 --json --games 1000").json["device"] == "cpu"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("run champion greedy --device gpu", "champion --device"),
        (f"compare greedy {EXAMPLE} --device gpu", "example --device"),
        ("run --rules express --device gpu", "Express --device"),
        ("run --rules partnership --pawns 8 --set cards.7.forward=30 --device gpu", "options --device"),
        ("ask card-worth --strategy lookahead:greedy --device gpu", "lookahead --device"),
        ("report --rules classic --rules express --device gpu", "Express --device"),
        ("tune --against champion --device gpu", "champion --device"),
        ("advise 'red:S,14 yellow:40,z2' --card 10 --strategy lookahead:greedy --device gpu", "lookahead --device"),
        ("train --device gpu", "only CPU"),
        ("count 'bumped > 0' --device gpu", "only CPU"),
        ("run --device quantum", "auto cpu gpu"),
    ],
)
def test_work_that_cannot_run_on_a_gpu_is_refused(command, words, cli):
    status, out, err = cli(command)
    assert (status, out, err.count("\n"), list(Path().iterdir())) == (2, "", 1, [])
    assert [word for word in words.split() if word not in err] == []


def test_a_machine_without_the_extra_or_with_a_mistyped_variable_is_told_so(cli, monkeypatch):
    monkeypatch.setenv("SIMSORRY_GPU", "yes")
    assert cli("run --device gpu")[::2] == (2, "simsorry: SIMSORRY_GPU is 'yes'; set it to host, or unset it\n")
    monkeypatch.delenv("SIMSORRY_GPU")
    monkeypatch.setitem(sys.modules, "simsorry.kinds.board.gpu.cuda", None)
    status, _, err = cli("run --device gpu")
    assert (status, err.count("\n"), '".[gpu]"' in err) == (2, 1, True)


def failing_after(calls, method, error):
    def fails(*arguments):
        nonlocal calls
        calls -= 1
        if calls < 0:
            raise error
        return method(*arguments)

    return fails


def with_one_wrong_byte(self, array, address, download=StandIn.download):
    download(self, array, address)
    if array.dtype.names:
        array["turns"][-1] += 1


@pytest.mark.parametrize(
    ("method", "fault", "words"),
    [
        ("allocate", lambda: failing_after(3, StandIn.allocate, GpuFailed("it ran out of memory")), "out of memory"),
        ("start_launch", lambda: failing_after(30, StandIn.start_launch, GpuFailed("it caught fire")), "caught fire"),
        ("download", lambda: failing_after(40, StandIn.download, ValueError("odd")), "odd"),
        ("load", lambda: failing_after(0, StandIn.load, RuntimeError("no such function")), "no such function"),
        ("download", lambda: with_one_wrong_byte, "differ"),
    ],
)
def test_when_the_gpu_fails_one_line_says_so_and_the_cpu_finishes(method, fault, words, cli, monkeypatch, untried):
    monkeypatch.setattr("simsorry.runs.plan.PART_GAMES", 4096)
    monkeypatch.setattr("simsorry.core.workers._JOBS_WAITING_FOR_A_GPU", 1)
    command = f"run {SMALL} --games 60k --threads 1 --json"
    assert cli(f"{command} --out cpu --device cpu").status == 0
    assert building.code_for("host", BUILDS[0])
    with monkeypatch.context() as broken:
        broken.setattr(StandIn, method, fault())
        outcome = cli(f"{command} --out gpu --device gpu")
    assert (outcome.json["device"], outcome.err.count("\n"), words in outcome.err) == ("cpu", 1, True)
    assert games_in("gpu").equals(games_in("cpu"))
    assert cli(f"run {SMALL} --games 99 --device gpu --json").json["device"] == STAND_IN, "the next call tries again"


def test_a_gpu_is_tried_once_for_each_driver(monkeypatch, tmp_path):
    code, tried, batches = building.code_for("host", BUILDS[0]), [], trial.trial_batches
    monkeypatch.setattr(building, "kernel_folder", lambda for_gpu: tmp_path)
    monkeypatch.setattr(engine, "code_for", lambda *arguments: code)
    monkeypatch.setattr(trial, "trial_batches", lambda rules: tried.append(StandIn.identity) or batches(rules))
    for driver in ("old", "old", "new"):
        monkeypatch.setattr(StandIn, "identity", (driver,))
        engine.Engine(StandIn()).prepare(load_rules("classic", players=2, pawns=1))
    assert tried == [("old",), ("new",)]


def test_threads_that_were_stopped_while_they_waited_start_no_compiler(monkeypatch):
    monkeypatch.setattr(engine.Engine, "prepare", lambda *arguments: pytest.fail("it began to prepare"))
    stop = threading.Event()
    stop.set()
    with stopping_on(stop), playing_on(Device("gpu")), pytest.raises(Stopped):
        start_games(load_rules("classic"), [Player()] * 4, np.arange(9), (0, 0))


@pytest.mark.slow
def test_ctrl_c_ends_a_run_on_the_gpu_and_keeps_its_parts(gpu):
    process = started("run", *SMALL.split(), "--games", "1000M", "--device", "gpu", "--out", "run")
    wait_for(lambda: parts_in("run") or process.poll() is not None, 600)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err, "failed" in err) == (130, False, False)
    assert simsorry.open_run("run").to_dict()["games"] == 65_536 * len(parts_in("run"))
