"""Ctrl-C at a chosen line of the package, so that a test of it comes out the same every time."""

import itertools
import sys


def _traced(at_each_line, call, *arguments):
    def trace(frame, event, value):
        if not frame.f_globals.get("__name__", "").startswith("simsorry."):
            return None
        if event == "line":
            at_each_line()
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call(*arguments)
    finally:
        sys.settrace(before)


def lines_run_by(call, *arguments):
    lines = itertools.count()
    _traced(lines.__next__, call, *arguments)
    return next(lines)


def interrupted(line, call, *arguments):
    """Makes the call, and interrupts it after so many lines. It gives False if the call ended before that."""
    lines = itertools.count()

    def interrupt():
        if next(lines) == line:
            raise KeyboardInterrupt

    try:
        _traced(interrupt, call, *arguments)
    except KeyboardInterrupt:
        return True
    return False
