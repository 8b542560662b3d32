"""Each call reports to its own watcher, also from its worker threads, and can be cancelled through it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

import simsorry
from simsorry.context import Context, Watcher, inside, notices
from simsorry.core.players import Stopped


class Recorder(Watcher):
    def __init__(self):
        super().__init__()
        self.said, self.done = set(), []

    def notice(self, level, text):
        self.said.add(text)

    def task(self, label, total, unit):
        return nullcontext(self.done.append)


def test_calls_that_run_side_by_side_have_their_own_notices_and_progress(caplog):
    def watched(games):
        def plugin(options):
            if not options.trial:  # So this is one of the call's worker threads.
                notices.warning(f"playing {games}")
            return options.random

        with inside(Context(recorder := Recorder())):
            simsorry.simulate(plugin, games=games, save=False, threads=2)
        return {text for text in recorder.said if text.startswith("playing")}, sum(recorder.done)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(watched, (30, 50))) == [({"playing 30"}, 30), ({"playing 50"}, 50)]
    assert "playing" not in caplog.text


def test_a_call_stops_when_its_watcher_cancels_it():
    recorder = Recorder()

    def plugin(options):
        if not options.trial:
            recorder.cancelled.set()
        return options.random

    with inside(Context(recorder)), pytest.raises(Stopped):
        simsorry.simulate(plugin, games="100M", save=False)
    assert simsorry.simulate(games=10, save=False).to_dict()["games"] == 10
