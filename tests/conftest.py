import io
import json
import os
import shlex
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from simsorry.cli import status_of
from simsorry.strategies import fitting, tuning

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", "300")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Puts the longest test first. It compiles every kernel on one core, and at the end the other would stand idle."""
    items.sort(key=lambda item: item.name != "test_an_untested_numba_plays_the_same_games_through_its_public_calls")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_small_fits(tmp_path, monkeypatch):
    """Makes every fit tiny, and starts each test with no fit cached, whatever this machine has."""
    monkeypatch.setattr(fitting, "cache_folder", lambda: tmp_path.with_name(f"{tmp_path.name}-cache"))
    monkeypatch.setattr(fitting, "BUDGET", 5_000_000)
    monkeypatch.setattr(tuning, "BRIEF_GENERATIONS", 1)
    monkeypatch.setattr(tuning, "BRIEF_PAIRS", 2)


@pytest.fixture
def with_shared_fits(with_small_fits, tmp_path_factory, monkeypatch):
    """Lets tests that are not about fitting reuse each other's fits, since no answer depends on what is cached."""
    monkeypatch.setattr(fitting, "cache_folder", lambda: tmp_path_factory.getbasetemp() / "shared-fits")


@pytest.fixture
def without_pictures(monkeypatch):
    """Leaves out a report's pictures, which take half the time of a small one."""
    monkeypatch.setattr("simsorry.render.report.save", lambda figure, path: None)
    monkeypatch.setattr("simsorry.render.report.rendered", lambda figure, file_format: b"")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def server():
    from serving import serving

    with serving() as client:
        yield client


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process, and gives its status, stdout and stderr."""

    def run(command, *more, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        capsys.readouterr()
        status = status_of([*shlex.split(command), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)
