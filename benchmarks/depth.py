"""How near the short fit of `report --quick` comes to the depth of a full fit, on variants with hands or new cards."""

import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import simsorry
from benchmarks.tools import Row, at_most, new_folder
from simsorry import Rules
from simsorry.core.workers import Workers, threads_for
from simsorry.experiments.lab import Lab
from simsorry.rules.loading import load_rules
from simsorry.strategies import fitting
from simsorry.strategies.catalogue import load_strategy
from simsorry.studies.metrics import Cast
from simsorry.studies.study import Study

VARIANTS = sorted(Path(__file__).with_name("variants").glob("*.toml"))
FULL_GAMES = 120_000  # As many as a report plays for depth.
MOST_APART = 0.04


def _quick_depth(variant: Path) -> float:
    report = simsorry.report(rules=variant, quick=True, out=new_folder() / "report.md").to_dict()
    [figures] = next(each for each in report["sections"] if each["title"] == "Luck and skill")["figures"].values()
    return float(next(figure for figure in figures if figure["label"] == "depth")["estimate"]["value"])


def _full_depth(rules: Rules) -> float:
    depth = Study(Lab(threads_for()), rules, FULL_GAMES, Cast()).depth()
    assert depth
    return depth.skill.value


def _seconds_of_a_short_fit(rules: Rules) -> float:
    """Processor seconds on one thread, with no fit cached."""
    with patch.object(fitting, "cache_folder", new_folder):
        began = time.process_time()
        load_strategy("fitted", rules, fitting.Fitter(Workers(1), "short"))
        return time.process_time() - began


def short_fits() -> Iterator[Row]:
    for variant in VARIANTS:
        rules = load_rules(variant)
        quick, full = _quick_depth(variant), _full_depth(rules)
        more = (
            f" ({quick:.3f} against {full:.3f}); the short fit takes {_seconds_of_a_short_fit(rules):.1f} s of a core"
        )
        yield at_most(f"`{variant.stem}`: `--quick` against a full fit", abs(quick - full), MOST_APART, "{:.3f}", more)
