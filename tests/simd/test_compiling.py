"""How the engine is compiled and cached."""

import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SHORT, needs_private_numba, write
from kernel_sources import files_that_reach_a_kernel
from signatures import SIGNATURES

import simsorry
from simsorry.kinds.board.engine import loop, scoring
from simsorry.kinds.board.rules import generator
from simsorry.rules.loading import load_rules
from simsorry.simd import toolchain
from simsorry.simd.kernel_files import KernelFiles
from simsorry.strategies.solver import solution_path, solved
from simsorry.versions import KERNEL_MODULES

TESTS_AND_SOURCE = os.pathsep.join([str(ROOT / "tests"), str(ROOT)])
PRINT_SIGNATURES = "import signatures; print(*map(signatures.signature, signatures.SIGNATURES))"


def python(code, **env):
    result = subprocess.run([sys.executable, "-c", code], env=os.environ | env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


@pytest.mark.slow
@needs_private_numba
def test_a_generic_processor_plays_the_same_games(tmp_path):
    code = f"{PRINT_SIGNATURES}; from simsorry.kinds.board.rules.generator import generate; "
    code += "print('pshuf.b' in generate.inspect_llvm().popitem()[1])"
    result = python(code, NUMBA_CPU_NAME="generic", PYTHONPATH=TESTS_AND_SOURCE, SIMSORRY_CACHE=str(tmp_path))
    assert result.stdout.split() == [*SIGNATURES.values(), "False"]


def test_decks_boards_and_numbers_compile_nothing():
    simsorry.simulate(games=10, save=False)
    kernels = (loop.advance, generator.generate, scoring.score_by_weights)
    before = [len(kernel.overloads) for kernel in kernels]
    changes = {"pawns": 8, "players": 3, "deck": "6=4,30=2", "board.side_length": 30, "max_turns": 99}
    assert simsorry.simulate("cautious", settings=changes, games=10, save=False).to_dict()["turns"]["value"] == 99
    assert [len(kernel.overloads) for kernel in kernels] == before


# Each script prints a number that rests on the constants of `luck.py`, which is not the file of its kernel.
TINY_KERNEL = """
from simsorry.core.luck import threefry
from simsorry.simd.jit import kernel

@kernel
def tiny(number):
    return threefry(1, 2, number, 0)[0]

print(tiny(7))
"""
WHOLE_ENGINE = f"""
import simsorry
print(simsorry.simulate("random", settings={SHORT}, games=500, save=False).to_dict()["turns"]["value"])
"""
PLAY = "import logging; logging.basicConfig(level=logging.INFO); import script"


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
    rules, other = (load_rules("classic", reshuffle="always", deck=deck, **SHORT) for deck in ("6=1", "6=9"))
    monkeypatch.setattr("simsorry.strategies.solver.cache_folder", lambda: tmp_path)
    chances, _ = solved(rules).chances, solved(other)
    whole = solution_path(rules).read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in (6, 8, 90, 400, len(whole) - 66)]
    for content in (b"", whole[:200], with_a_hole(whole), solution_path(other).read_bytes(), *flipped):
        solution_path(rules).write_bytes(content)
        assert np.array_equal(solved(rules).chances, chances)


@needs_private_numba
@pytest.mark.parametrize(
    "script", [TINY_KERNEL, pytest.param(WHOLE_ENGINE, marks=pytest.mark.slow)], ids=["tiny", "engine"]
)
def test_the_cache_is_never_stale_and_never_needed(script, tmp_path):
    write("script.py", script)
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

    with (copy / "simsorry/kinds/board/words/rulings.py").open("a") as file:
        file.write("# No kernel can see this file.\n")
    assert python(PLAY, **env).stderr == ""

    callee = copy / "simsorry/core/luck.py"
    callee.write_text(callee.read_text().replace("0x1BD11BDA", "0x1BD11BDB"))
    edited = python(PLAY, **env)
    assert edited.stdout != cold.stdout

    Path("a file").touch()
    nowhere = python(PLAY, **env | {"SIMSORRY_CACHE": str(tmp_path / "a file/cache")})
    assert nowhere.stdout == edited.stdout
    assert "SIMSORRY_CACHE" in nowhere.stderr


@pytest.mark.slow
@needs_private_numba
def test_checked_mode_catches_a_small_buffer_and_nothing_counts_references(tmp_path):
    code = """
import simsorry
from simsorry.kinds.board.rules import generator
from simsorry.kinds.board.engine import batch
from simsorry.kinds.board.engine import loop
from simsorry.kinds.board.engine import scoring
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


@pytest.mark.slow
def test_an_untested_numba_plays_the_same_games_through_its_public_calls(tmp_path):
    start = "import logging, sys, numba; numba.__version__ = '9.0.0'; logging.basicConfig(level=logging.INFO); "
    code = f"{start}{PRINT_SIGNATURES}; print('simsorry.simd.private_numba' in sys.modules)"
    env = {"PYTHONPATH": TESTS_AND_SOURCE, "SIMSORRY_CACHE": str(tmp_path / "cache")}
    assert python(code, **env).stdout.split() == [*SIGNATURES.values(), "False"]
    assert python(code, **env).stderr == ""
    for kept in (tmp_path / "cache").rglob("*.nbc"):
        kept.write_bytes(with_a_hole(kept.read_bytes()))
    assert "Compiling" in python(f"{start}import simsorry; simsorry.simulate(rules='express', games=9)", **env).stderr


def test_the_cache_is_keyed_on_just_the_files_that_reach_a_kernel():
    assert set(toolchain.sources(KERNEL_MODULES)) == files_that_reach_a_kernel()


def test_compiling_removes_only_the_kernels_that_have_long_been_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMSORRY_CACHE", str(tmp_path))
    days = {"kernels-0123456789abcdef-32": 31, "kernels-0123456789abcdef-gpu": 29, "kernels-of-mine": 99, "fitted": 99}
    for name, age in (days | {toolchain.kernel_folder().name: 99}).items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - age * 86_400,) * 2)
    in_use = toolchain.kernel_folder().name
    toolchain.begin_compiling()
    assert {path.name for path in tmp_path.iterdir()} == {in_use, *list(days)[1:]}
