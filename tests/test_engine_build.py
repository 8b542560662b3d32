"""The signature, the playthroughs, and how the engine is compiled and cached."""

import hashlib
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SHORT, matches_record

import simsorry
from simsorry.board import generator
from simsorry.drivers import loop, scoring
from simsorry.games.playing import play_games
from simsorry.playing.luck import key_for
from simsorry.rules.layers import EDITIONS
from simsorry.simd.kernel_files import KernelFiles
from simsorry.strategies.catalogue import load_strategy
from simsorry.strategies.solver import solution_path, solved
from simsorry.versions import COMPILED_PACKAGES, GPU_PACKAGES

# No optimisation may change this. If a change of rules must, raise ENGINE_VERSION with it.
SIGNATURE = "f3d02aba8e6cc0f6"
FIRST_EDITIONS = ("classic", "retro", "modern", "partnership", "points", "rivals", "express")
TESTS_AND_SOURCE = os.pathsep.join([str(ROOT / "tests"), str(ROOT)])


def signature(some=range(8)):
    """With `some` of the rules only, a process has less to compile."""
    digest = hashlib.sha256()
    weights = simsorry.strategies.weighted.Weighted("", "", {"progress": 1, "safe": 9, "risk": -1, "in_start": [0, 5]})
    fussy = {"jump_own": False, "overshoot": "bounce", "may_pass_turn_off": True, "slide_bumps_own": False, "pawns": 5}
    every = [*map(simsorry.Rules.load, FIRST_EDITIONS), simsorry.Rules.load("classic", max_turns=400, **fussy)]
    for rules in map(every.__getitem__, some):
        specs = ["greedy", "random", "greedy" if rules.dice else weights, "random"][: rules.players]
        players = [load_strategy(spec, rules).player(rules) for spec in specs]
        rows = play_games(rules, players, np.arange(500), key_for(1, "play")).columns
        for name in ("winner", "turns", "cards", "distance"):
            digest.update(rows[name].astype("<i8").tobytes())
    return digest.hexdigest()[:16]


def test_signature():
    assert signature() == SIGNATURE


def python(code, **env):
    result = subprocess.run([sys.executable, "-c", code], env=os.environ | env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def test_a_generic_processor_plays_the_same_games(tmp_path):
    code = "import test_engine_build as t; print(t.signature([3, 6, 7])); "
    code += "print('pshuf.b' in t.generator.generate.inspect_llvm().popitem()[1])"
    result = python(code, NUMBA_CPU_NAME="generic", PYTHONPATH=TESTS_AND_SOURCE, SIMSORRY_CACHE=str(tmp_path))
    assert result.stdout.split() == [signature([3, 6, 7]), "False"]


@pytest.mark.parametrize("edition", EDITIONS)
def test_playthrough(edition):
    rules = simsorry.Rules.load(edition)
    run = simsorry.simulate((["greedy", "random"] * 2)[: rules.players], rules=rules, games=1, seed=3)
    game = simsorry.replay(run, 0).to_dict()
    steps = [
        f"{s['turn']} {s['colour']} {','.join(s['hand'])} {s['card']}: {s['text']} = {s['position']}"
        for s in game["steps"]
    ]
    matches_record(f"playthroughs/{edition}.txt", "\n".join([game["start"], *steps, f"{game['winner_colour']} wins\n"]))


def test_decks_boards_and_numbers_compile_nothing():
    simsorry.simulate(games=10, save=False)
    kernels = (loop.advance, generator.generate, scoring.score_by_weights)
    before = [len(kernel.overloads) for kernel in kernels]
    changes = {"pawns": 8, "players": 3, "deck": "6=4,30=2", "board.side_length": 30, "max_turns": 99}
    assert simsorry.simulate("cautious", settings=changes, games=10, save=False).to_dict()["turns"]["value"] == 99
    assert [len(kernel.overloads) for kernel in kernels] == before


# Express has the kernels that compile soonest.
PLAY = """
import logging, simsorry
logging.basicConfig(level=logging.INFO)
print(simsorry.simulate("random", rules="express", games=500, save=False).to_dict()["turns"]["value"])
"""


def with_a_hole(content):
    return content[:2048] + bytes(4096) + content[6144:]


def test_builds_and_processors_that_compile_at_once_never_share_a_file(tmp_path):
    keys = [(build, (cpu,)) for build in ("Tile", "UsualTile") for cpu in ("znver3", "skylake")]
    writers = [KernelFiles(lambda: tmp_path, "advance", pickle.dumps) for _ in keys]
    assert [writer.load(key) for writer, key in zip(writers, keys, strict=True)] == [None] * 4
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda writer, key: writer.save(key, key), writers, keys))
    assert [writers[0].load(key) for key in keys] == keys
    first, second, third, _ = tmp_path.iterdir()
    first.write_bytes(second.read_bytes()), third.write_bytes(third.read_bytes()[:-1])
    assert [writers[0].load(key) == key for key in keys if writers[0].load(key)] == [True, True]


def test_a_damaged_solution_is_made_again(tmp_path, monkeypatch):
    rules, other = (simsorry.Rules.load("classic", reshuffle="always", deck=deck, **SHORT) for deck in ("6=1", "6=9"))
    monkeypatch.setattr("simsorry.strategies.solver.cache_folder", lambda: tmp_path)
    table, _ = solved(rules).table, solved(other)
    whole = solution_path(rules).read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in (6, 8, 90, 400, len(whole) - 66)]
    for content in (b"", whole[:200], with_a_hole(whole), solution_path(other).read_bytes(), *flipped):
        solution_path(rules).write_bytes(content)
        assert np.array_equal(solved(rules).table, table)


def test_the_cache_is_never_stale_and_never_needed(tmp_path):
    copy = tmp_path / "installed"
    shutil.copytree(ROOT / "simsorry", copy / "simsorry", ignore=shutil.ignore_patterns("__pycache__"))
    env = {"PYTHONPATH": str(copy), "SIMSORRY_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    cold, warm = python(PLAY, **env), python(PLAY, **env)
    assert "Compiling" in cold.stderr
    assert (warm.stdout, warm.stderr) == (cold.stdout, "")
    assert not [*copy.rglob("*.nb?"), *copy.rglob("*.kernel")]

    for kept in (tmp_path / "cache").glob("*/*"):
        kept.write_bytes(with_a_hole(kept.read_bytes()))
    mended, warm = python(PLAY, **env), python(PLAY, **env)
    assert "Compiling" in mended.stderr
    assert (mended.stdout, warm.stdout, warm.stderr) == (cold.stdout, cold.stdout, "")

    callee = copy / "simsorry/playing/luck.py"
    callee.write_text(callee.read_text().replace("0x1BD11BDA", "0x1BD11BDB"))
    edited = python(PLAY, **env)
    assert edited.stdout != cold.stdout

    Path("a file").touch()
    nowhere = python(PLAY, **env | {"SIMSORRY_CACHE": str(tmp_path / "a file/cache")})
    assert nowhere.stdout == edited.stdout
    assert "SIMSORRY_CACHE" in nowhere.stderr


def test_checked_mode_catches_a_small_buffer_and_nothing_counts_references(tmp_path):
    code = """
import simsorry
from simsorry.board import generator
from simsorry.drivers import batch, loop, scoring
simsorry.simulate(games=50, save=False)
print(any("NRT_" in code for kernel in (loop.advance, generator.generate, scoring.score_by_weights)
          for code in kernel.inspect_llvm().values()), len(loop.advance.inspect_llvm().popitem()[1]) > 50_000)
batch.most_options = lambda rules: 2
try:
    simsorry.simulate(games=50, save=False)
except IndexError as error:
    print(error)
"""
    result = python(code, SIMSORRY_CHECKED="1", SIMSORRY_CACHE=str(tmp_path))
    assert result.stdout.splitlines() == ["False True", "span(Option) index out of range"]


def test_an_untested_numba_plays_the_same_games_through_its_public_calls(tmp_path):
    code = """
import logging, sys, numba
numba.__version__ = "9.0.0"
logging.basicConfig(level=logging.INFO)
import test_engine_build as t
print(t.signature([0, 6]), "simsorry.simd.private_numba" in sys.modules)
"""
    env = {"PYTHONPATH": TESTS_AND_SOURCE, "SIMSORRY_CACHE": str(tmp_path / "cache")}
    assert python(code, **env).stdout.split() == [signature([0, 6]), "False"]
    assert python(code, **env).stderr == ""
    for kept in (tmp_path / "cache").rglob("*.nbc"):
        kept.write_bytes(with_a_hole(kept.read_bytes()))
    assert python(code.replace("[0, 6]", "[6]"), **env).stderr


def test_the_cache_is_keyed_on_every_package_that_compiles():
    sources = [path for path in (ROOT / "simsorry").rglob("*.py") if "simd.jit import" in path.read_text()]
    compiling = {path.parent.relative_to(ROOT / "simsorry").as_posix() for path in sources}
    assert {"board", "learning", "simd/cpu", "gpu"} < compiling <= {*COMPILED_PACKAGES, *GPU_PACKAGES}
