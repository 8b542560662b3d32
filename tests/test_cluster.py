"""A real scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest
from helpers import SHORT, games_in, parts_in, started, wait_for, write

import simsorry

DASK = [sys.executable, "-m", "distributed.cli.dask_{}"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RUN = ["run", "greedy", "random", "--pawns", "1", "--games", "4M"]
SWEEP = ["sweep", "mine.py", "mine.toml", "--vary", "cards.sorry.copies=0..11", "--pawns", "1", "--games", "50k"]


class Cluster:
    """Its processes work in a folder of their own, so they cannot see the user's files."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self.spawn("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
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
    yield lambda: made.append(Cluster(tmp_path_factory.mktemp("cluster"))) or made[-1]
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
        lambda **where: simsorry.tune(rules=rules, games=2400, out="t.toml", **where).summary(),
        lambda **where: simsorry.train(rules=rules, games=1000, out="t.npz", **where).summary(),
    ]
    with distributed.Client(new_cluster().address) as client:
        for call in calls:
            assert call(client=client).equals(call())


def test_a_worker_with_another_engine_is_refused_by_name(cli, new_cluster):
    cluster = new_cluster()
    write(cluster.folder / "older.py", "import simsorry.engine\nsimsorry.engine.ENGINE_VERSION = 0\n")
    cluster.add_worker("--name", "old-box", "--preload", "older.py")
    cluster.wait_for_workers(3)
    outcome = cli("run --cluster", cluster.address)
    assert outcome.status == 2
    assert "worker old-box has engine version 0" in outcome.err


def test_local_workers_listen_on_loopback_only():
    import psutil

    process = started(*RUN, "--cluster", "local:2", "--out", "run")
    wait_for(lambda: parts_in("run"))
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    listening = {link.laddr.ip for member in family for link in member.net_connections() if link.status == "LISTEN"}
    _, err = process.communicate(timeout=180)
    assert (listening, process.returncode, err) == ({"127.0.0.1"}, 0, "")


def test_an_address_with_no_scheduler_is_refused(cli, monkeypatch):
    monkeypatch.setattr("simsorry.runs.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = cli(f"run --cluster tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert outcome.status == 2
    assert "no Dask scheduler answers" in outcome.err
    assert not Path("runs").exists()
