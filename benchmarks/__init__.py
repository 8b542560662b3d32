"""Measurements against targets. Run `python -m benchmarks --help` from the top of a checkout."""
