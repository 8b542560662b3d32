"""The benchmarks take too long to run here, so this only makes sure that they still fit the package."""

import subprocess
import sys

from helpers import ROOT


def test_every_section_can_be_imported():
    shown = subprocess.check_output([sys.executable, "-m", "benchmarks", "--help"], cwd=ROOT, text=True)
    assert "calibration" in shown
