"""Vectors, records and compiling for numba: a toolkit that knows nothing of any game."""
