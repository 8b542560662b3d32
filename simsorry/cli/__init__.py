"""The command line: a thin layer over the public calls, with one small file for each command."""

import ctypes
import errno
import gc
import os
import shlex
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from simsorry import __version__
from simsorry.cli import options, terminal
from simsorry.context import notices
from simsorry.errors import InputError, WorkLost
from simsorry.inputs import printable

COMMANDS = [
    "run",
    "compare",
    "sweep",
    "ask",
    "count",
    "design",
    "report",
    "summary",
    "plot",
    "export",
    "replay",
    "moves",
    "advise",
    "evaluate",
    "play",
    "tune",
    "train",
    "solve",
    "rules",
    "strategies",
    "board",
]
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_OUTSIDE_OUR_CONTROL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
# The base of all that the parser raises. typer 0.27 has no public name for it.
_ParserError: Any = next(base for base in typer.BadParameter.__mro__ if base.__base__ is Exception)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"simsorry {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate the board game Sorry!: millions of seeded games, exact rules and honest error bars."""


def build() -> typer.Typer:
    app = typer.Typer(
        rich_markup_mode=None,  # Plain help is three times as quick to appear.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Example: simsorry run greedy random --games 1M",
    )
    app.callback()(_root)
    for name in COMMANDS:
        module = import_module(f"simsorry.cli.{name}")
        app.command(name, epilog=f"\b\nExample:\n  {module.EXAMPLE}")(options.with_groups(getattr(module, name)))
    return app


def _fail(message: str, status: int) -> int:
    terminal.tell("simsorry: " + " ".join(printable(message).split()))
    return status


def _interrupted(arguments: list[str]) -> int:
    resumable = (
        arguments[0] in ("run", "compare", "sweep", "design", "report", "tune", "train", "play")
        and "--no-save" not in arguments
    )
    terminal.tell(f"\nInterrupted.{' Finished work is kept. To resume:' * resumable}")
    if resumable:
        terminal.tell(shlex.join(["simsorry", *arguments]))
    return 130


def _tell_of_repeats(app: Any, arguments: list[str]) -> None:
    """Of an option that takes one value, the parser keeps the last without a word."""
    typed = [argument.partition("=")[0] for argument in arguments]
    for option in app.commands[typed[0]].params if typed and typed[0] in COMMANDS else ():
        takes_one = option.param_type_name == "option" and not (option.multiple or option.is_flag)
        if takes_one and sum(map(typed.count, option.opts)) > 1:
            notices.warning(f"{option.opts[0]} is given more than once; only the last is used.")


def status_of(arguments: list[str]) -> int:
    """Runs one command. Whatever the user can mend comes out as one line."""
    try:
        with terminal.attached():
            app = typer.main.get_command(build())
            _tell_of_repeats(app, arguments)
            status = app(arguments or ["--help"], prog_name="simsorry", standalone_mode=False)
        sys.stdout.flush()
        return _interrupted(arguments) if status == 130 else int(status or 0)
    except (KeyboardInterrupt, typer.Abort):
        return _interrupted(arguments or [""])
    except InputError as error:
        return _fail(str(error), 2)
    except _ParserError as error:
        command = f"{arguments[0]} " if arguments[0] in COMMANDS else ""
        return _fail(f"{error.format_message()} See `simsorry {command}--help`.", 2)
    except WorkLost as error:
        return _fail(str(error), 1)
    except BrokenPipeError:
        return 1
    except OSError as error:
        cause = f"{error.strerror or error}{f': {error.filename}' * bool(error.filename)}"
        if error.errno in _OUTSIDE_OUR_CONTROL:
            return _fail(f"{cause}; finished work is kept, so make room and repeat the command", 1)
        return _fail(f"{cause}; check the path and its permissions", 2)


def _fill_closed_streams() -> None:
    """What is printed to a closed stream goes nowhere, and no file that is opened later takes its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _fit_libraries_to_threads() -> None:
    # The engine's own threads use every core; a pool of BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow and glibc each keep freed memory apart for every thread, which doubles the peak on a large machine.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux" and "MALLOC_ARENA_MAX" not in os.environ:
        with suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_ARENA_MAX, 1)
            # A search frees megabytes at each step. Handing them back to the system stalls every thread.
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def main() -> NoReturn:
    _fill_closed_streams()
    _fit_libraries_to_threads()
    status = status_of(sys.argv[1:])
    if status == 0:
        gc.freeze()  # Spares a tenth of a second of collecting what is about to vanish.
        sys.exit(0)
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # A thread may be deep in a compile or a plug-in, and nothing it does is wanted.
