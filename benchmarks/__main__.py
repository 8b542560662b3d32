"""Prints each section as a Markdown table, and exits with 1 if a target is missed."""

import argparse
import compileall
import os
import platform
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks import (
    agents,
    calibration,
    counting,
    depth,
    faults,
    gpu,
    habits,
    page,
    release,
    scale,
    speed,
    strength,
    waiting,
)

SECTIONS = {
    "speed": speed.against_c,
    "release": release.against_release,
    "paths": release.paths,
    "threads": speed.threads,
    "strategies": speed.strategies,
    "editions": speed.editions,
    "effects": speed.effects,
    "small-games": speed.small_games,
    "count": counting.count,
    "agents": agents.agents,
    "start": waiting.start,
    "answers": waiting.answers,
    "reports": waiting.reports,
    "design": waiting.brief,
    "prototypes": waiting.prototypes,
    "page": page.page,
    "memory": scale.memory,
    "scale": scale.hundred_million,
    "cluster": scale.cluster,
    "gpu": gpu.speed,
    "gpu-rows": gpu.rows,
    "gpu-host": gpu.host_side,
    "calibration": calibration.coverage,
    "faults": faults.kills,
    "strength": strength.targets,
    "champion": strength.champion,
    "fitted": strength.fitted,
    "depth": depth.short_fits,
    "ladder": strength.ladder,
    "exact": strength.exact,
    "habits": habits.habits,
}
HEADERS = {
    "fitted": ["classic with", "`expert`", "`fitted`"],
    "ladder": ["strategy", "wins against one `greedy`", "wins among three", "two-player games a second"],
    "habits": ["when it has the choice, it", "`greedy`", "`expert`", "`champion`"],
}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return names[0].split(":")[1].strip() if names else platform.processor()


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}, or all; speed by default")
    chosen = parser.parse_args().sections or ["speed"]
    if unknown := set(chosen) - {*SECTIONS, "all"}:
        parser.error(f"unknown section {unknown.pop()}")
    print(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    compileall.compile_dir(Path(__file__).parents[1] / "simsorry", quiet=1)  # As an install does.
    missed = False
    for name in SECTIONS if "all" in chosen else chosen:
        headers = HEADERS.get(name, ["measure", "figure", "target"])
        print(f"\n## {name}\n\n| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
        for row in SECTIONS[name]():
            missed |= not row.met
            print(f"| {row.measure} | {row.figure} | {row.target}{'' if row.met else ' **missed**'} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
