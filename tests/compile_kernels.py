"""Compiles the kernels that the tests use, so that the test workers do not each compile the same ones.

It takes a few seconds once they are cached. With `checked`, it compiles only those that the checked tests use.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import simsorry
from simsorry.core.cores import usable_cores
from simsorry.kinds.board.gpu.building import code_for
from simsorry.kinds.board.rules.tile import BUILDS
from simsorry.simd.jit import USES_PRIVATE_NUMBA

BUILD_EDITIONS = ("fire-and-ice", "points", "classic")  # One for each build of the board engine, the slowest first.


def compile_the_engine(edition):
    """It plays with each way of choosing and of watching that the engine has."""
    rules = simsorry.Rules.load(edition, players=2)
    run = simsorry.simulate(["greedy", "sloppy:random"], rules=rules, games=1, detail=edition != "express", threads=1)
    simsorry.replay(run, 0)
    simsorry.simulate(lambda options: options.random, rules=rules, games=1, threads=1)


def compile_the_engine_and_its_drivers(edition):
    compile_the_engine(edition)
    rules = simsorry.Rules.load(edition, players=2)
    simsorry.simulate(rules=rules, games=1, threads=1).trace().read_all()
    simsorry.Env(rules, 1)
    if edition != "express":
        simsorry.simulate(["champion", "lookahead:greedy"], rules=rules, games=1, threads=1)


def main(is_checked):
    compiler = compile_the_engine if is_checked else compile_the_engine_and_its_drivers
    with ProcessPoolExecutor(min(usable_cores(), 4), get_context("spawn")) as pool:
        jobs = [pool.submit(compiler, edition) for edition in (*BUILD_EDITIONS, "express")]
        if USES_PRIVATE_NUMBA and not is_checked:
            jobs += [pool.submit(code_for, "host", build) for build in BUILDS]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(sys.argv[1:] == ["checked"])
