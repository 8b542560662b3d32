"""A real scheduler and two worker processes, on loopback."""

import json
import logging
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest
from helpers import (
    COMMAND,
    ROOT,
    SHORT,
    about_the_games,
    games_in,
    needs_private_numba,
    parts_in,
    started,
    wait_for,
    write,
)

import simsorry

pytestmark = pytest.mark.slow

DASK = [sys.executable, "-m", "distributed.cli.dask_{}"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RUN = ["run", "greedy", "random", "--pawns", "1", "--games", "4M"]
FEW = "run --players 2 --pawns 1 --games 500 --no-save --json"
SWEEP = ["sweep", "mine.py", "mine.toml", "--vary", "cards.sorry.copies=0..11", "--pawns", "1", "--games", "50k"]


class Cluster:
    """Its processes work in a folder of their own, so they cannot see the user's files."""

    def __init__(self, folder, *arguments):
        self.folder, self.processes = folder, []
        self.scheduler = self.spawn("scheduler", "--port", "0", "--scheduler-file", "scheduler.json", *arguments)
        wait_for(lambda: (folder / "scheduler.json").exists() and (folder / "scheduler.json").read_text().endswith("}"))
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]
        self.workers = [self.add_worker(), self.add_worker()]
        self.wait_for_workers(2)

    def spawn(self, role, *arguments):
        command = [*DASK[:2], DASK[2].format(role), *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self, *arguments):
        return self.spawn("worker", self.address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0", *arguments)

    def wait_for_workers(self, count):
        with distributed.Client(self.address) as client:
            client.wait_for_workers(count, timeout=60)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def new_cluster(tmp_path_factory):
    made = []
    yield lambda *arguments: made.append(Cluster(tmp_path_factory.mktemp("cluster"), *arguments)) or made[-1]
    for cluster in made:
        cluster.close()


@pytest.mark.parametrize("command", [RUN, SWEEP], ids=["run", "sweep"])
def test_the_same_rows_when_a_worker_and_then_the_scheduler_die(command, cli, new_cluster):
    write("mine.py", "def score(options):\n    return options.random\n"), write("mine.toml", "[weights]\nbumps = 1")
    assert cli("", *command, "--out", "local").status == 0
    cluster = new_cluster()

    process = started(*command, "--cluster", cluster.address, "--out", "lost-worker")
    wait_for(lambda: len(parts_in("lost-worker")) >= 2)
    cluster.workers[0].kill()
    assert len(parts_in("lost-worker")) < len(parts_in("local"))
    cluster.add_worker()
    _, err = process.communicate(timeout=180)
    assert process.returncode == 0, err
    assert games_in("lost-worker").equals(games_in("local"))

    process = started(*command, "--cluster", cluster.address, "--out", "lost-scheduler")
    wait_for(lambda: len(parts_in("lost-scheduler")) >= 2)
    cluster.scheduler.kill()
    _, err = process.communicate(timeout=120)
    assert process.returncode == 1, err
    assert "simsorry: lost the cluster" in err
    assert "distributed.client" not in err
    assert cli("", *command, "--cluster", new_cluster().address, "--out", "lost-scheduler").status == 0
    assert games_in("lost-scheduler").equals(games_in("local"))


def test_other_calls_give_the_same_through_a_client(new_cluster):
    rules = simsorry.Rules.load("classic", **SHORT)
    calls = [
        lambda **where: simsorry.compare(
            [lambda options: options.random, "greedy"], rules=rules, games=500, save=False, **where
        ).summary(),
        lambda **where: simsorry.ask("card-worth", rules=rules, games=500, **where).summary(),
        lambda **where: simsorry.advise("red:5 yellow:20", card=10, games=500, **where).summary(),
        lambda **where: simsorry.count("slid", by="card", rules=rules, games=900, **where).summary(),
        lambda **where: simsorry.tune(rules=rules, games=2400, out="t.toml", **where).summary(),
        lambda **where: simsorry.train(rules=rules, games=1000, out="t.npz", **where).summary(),
    ]
    with distributed.Client(new_cluster().address) as client:
        for call in calls:
            assert call(client=client).equals(call())


def test_workers_play_a_box_and_a_game_whose_file_they_cannot_see(cli, new_cluster):
    shutil.copy(ROOT / "examples" / "pig.py", "pig.py")
    cluster = new_cluster()
    for name, rules in (("box", "shakin"), ("own", "pig.py")):
        command = f"run greedy random --rules {rules} --games 70k"
        assert cli(command, "--out", f"{name}-here").status == 0
        assert cli(command, "--out", f"{name}-there", "--cluster", cluster.address).status == 0
        assert games_in(f"{name}-there").equals(games_in(f"{name}-here"))


@needs_private_numba
def test_a_worker_that_has_a_gpu_uses_it_beside_those_that_have_none(cli, new_cluster, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    cluster, command = new_cluster(), "sweep --players 2 --vary pawns=1,2 --games 300k --json"
    status, _, err = cli(command, "--device", "gpu", "--cluster", cluster.address)
    assert (status, err.count("\n"), "no worker" in err) == (2, 1, True)
    with monkeypatch.context() as with_a_gpu:
        with_a_gpu.setenv("SIMSORRY_GPU", "host")
        cluster.add_worker()
    cluster.wait_for_workers(3)
    mixed = cli(command, "--device", "gpu", "--cluster", cluster.address, "--out", "mixed").json
    assert mixed["device"] == "gpu stand-in on the host"
    assert about_the_games(mixed) == about_the_games(cli(command, "--out", "local").json)
    assert games_in("mixed").equals(games_in("local"))


# The scheduler asks a port that a worker has left, and that now accepts and never answers.
DEAF_PORT = """
import socket
import distributed.scheduler

def dask_setup(scheduler):
    deaf, gather, asked = socket.create_server(("127.0.0.1", 0)), distributed.scheduler.gather_from_workers, []

    async def misdirected(who_has, **more):
        asked.append(who_has)
        if len(asked) in (1, 3, 4):
            who_has = dict.fromkeys(who_has, [f"tcp://127.0.0.1:{deaf.getsockname()[1]}"])
        return await gather(who_has, **more)

    distributed.scheduler.gather_from_workers = misdirected
"""


def test_a_result_that_is_fetched_from_a_dead_worker_is_asked_for_again(cli, new_cluster):
    cluster = new_cluster("--preload", Path(write("deaf.py", DEAF_PORT)).absolute())
    out, err = started(*FEW.split(), "--cluster", cluster.address).communicate(timeout=120)
    assert err == ""
    assert without_speed(out) == without_speed(cli(FEW).out)


def test_a_worker_with_another_build_is_refused_by_name(cli, new_cluster):
    cluster = new_cluster()
    builds = {
        "has engine version 0": "import simsorry.versions; simsorry.versions.ENGINE_VERSION = 0",
        "has simsorry 0.9": "import simsorry; simsorry.__version__ = '0.9'",
        "has Python cpython-39": "import sys; sys.dont_write_bytecode, sys.implementation.cache_tag = 1, 'cpython-39'",
        "cannot import simsorry": "import sys; sys.modules['simsorry'] = None",
    }
    for number, (cause, code) in enumerate(builds.items()):
        worker = cluster.add_worker("--name", f"box{number}", "--preload", write(cluster.folder / "odd.py", code))
        cluster.wait_for_workers(3)
        outcome = cli("run --cluster", cluster.address)
        assert (outcome.status, f"worker box{number} {cause}" in outcome.err) == (2, True), outcome.err
        worker.kill(), worker.wait()
        with distributed.Client(cluster.address) as client:
            wait_for(lambda: len(client.nthreads()) == 2)


def test_local_workers_listen_on_loopback_only():
    import psutil

    process = started(*RUN, "--cluster", "local:2", "--out", "run")
    wait_for(lambda: parts_in("run"))
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    listening = {link.laddr.ip for member in family for link in member.net_connections() if link.status == "LISTEN"}
    _, err = process.communicate(timeout=180)
    assert (listening, process.returncode, err) == ({"127.0.0.1"}, 0, "")


def test_an_address_with_no_scheduler_is_refused(cli, monkeypatch):
    monkeypatch.setattr("simsorry.runs.connecting.CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = cli(f"run --cluster tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert outcome.status == 2
    assert "no Dask scheduler answers" in outcome.err
    assert not Path("runs").exists()
    assert not any(handler.filters for handler in logging.getLogger("distributed").handlers)


def without_speed(output):
    return json.loads(output) | {"games_per_second": None}


def test_local_workers_need_no_guard_in_a_script():
    script = "import simsorry\nprint(simsorry.simulate(games=50, save=False, cluster='local:1').to_dict()['games'])"
    result = subprocess.run([sys.executable, write("script.py", script)], capture_output=True, text=True, timeout=180)
    assert (result.stdout, result.stderr) == ("50\n", "")


def tls_settings(**files):
    return {f"DASK_DISTRIBUTED__COMM__TLS__{name}": path for name, path in files.items()}


ENCRYPTED = {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
CERTIFIED = tls_settings(CA_FILE="me.pem", CLIENT__CERT="me.pem", CLIENT__KEY="me.key")


def command_with(env, cluster):
    arguments = [*COMMAND, *FEW.split(), "--cluster", cluster]
    return subprocess.run(arguments, env=os.environ | env, capture_output=True, text=True, timeout=180)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize("required", [{}, ENCRYPTED])
def test_local_workers_start_with_the_variables_for_tls_set(required, cli):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=me -keyout me.key -out me.pem"
    subprocess.run(make.split(), check=True, capture_output=True)
    result = command_with(CERTIFIED | required, "local:1")
    assert (result.returncode, result.stderr) == (0, "")
    assert without_speed(result.stdout) == without_speed(cli(FEW).out)


@pytest.mark.parametrize(
    ("env", "scheme", "cause"),
    [
        (CERTIFIED, "tls", "file me.pem cannot be read"),
        (CERTIFIED | ENCRYPTED, "local", "file me.pem cannot be read"),
        ({}, "tls", "TLS needs a certificate"),
        (tls_settings(CA_FILE="junk", CLIENT__CERT="junk"), "tls", "certificate cannot be used"),
        (CERTIFIED | ENCRYPTED, "tcp", "require encryption"),
    ],
)
def test_a_fault_of_tls_is_named(env, scheme, cause):
    write("junk", "not a certificate")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = command_with(
            env, "local:1" if scheme == "local" else f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        )
    assert (result.returncode, result.stderr.count("\n"), cause in result.stderr) == (2, 1, True), result.stderr
