"""The command line, which is a thin layer over the public calls.

Each command has a module of its name, with a function of that name and an `EXAMPLE` for its help. The function's
docstring is the command's help, and its first line is what `simsorry --help` lists.
"""

import ctypes
import errno
import gc
import os
import shlex
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from simsorry import __version__
from simsorry.cli import options, terminal
from simsorry.context import notices
from simsorry.errors import InputError, WorkLost
from simsorry.inputs import printable

_COMMANDS_BY_HEADING = {
    "Play many games": ["run", "compare", "sweep"],
    "Study the rules": ["ask", "count", "design", "report"],
    "Take a game to the table": ["kit", "playtests"],
    "Look at saved games": ["summary", "plot", "export", "replay"],
    "Get advice, or play yourself": ["moves", "advise", "evaluate", "play", "serve"],
    "Make a strategy": ["tune", "train", "solve"],
    "Look things up": ["rules", "strategies", "board"],
}
COMMANDS = [name for names in _COMMANDS_BY_HEADING.values() for name in names]
_RESUMABLE = ("run", "compare", "sweep", "design", "report", "tune", "train", "play")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # These are glibc's numbers for `mallopt`.
_OUTSIDE_OUR_CONTROL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
# This is the base class of every error that the parser raises. typer 0.27 has no public name for it.
_ParserError: Any = next(base for base in typer.BadParameter.__mro__ if base.__base__ is Exception)


class _GroupedHelp(TyperGroup):
    """The top-level command, whose help lists the commands under headings instead of in one list."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in _COMMANDS_BY_HEADING.items():
            rows = [(name.ljust(width), self.commands[name].get_short_help_str(limit=120)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"simsorry {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Simulate the board game Sorry! to compare strategies and to see what a change of the rules does.

    `simsorry COMMAND --help` explains a command and its options.
    """


def build() -> typer.Typer:
    """Builds the typer application with all of its commands."""
    app = typer.Typer(
        cls=_GroupedHelp,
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


@cache
def _command() -> Any:
    return typer.main.get_command(build())


def _fail(message: str, status: int) -> int:
    """Prints an error on one line, and gives back the exit status."""
    terminal.tell("simsorry: " + " ".join(printable(message).split()))
    return status


def _interrupted(arguments: list[str]) -> int:
    """Tells the user how to resume an interrupted command if it can be resumed, and gives the exit status."""
    if arguments[0] in _RESUMABLE and "--no-save" not in arguments:
        terminal.tell("\nInterrupted. Finished work is kept. To resume:")
        terminal.tell(shlex.join(["simsorry", *arguments]))
    else:
        terminal.tell("\nInterrupted.")
    return 130


def _tell_of_repeats(app: Any, arguments: list[str]) -> None:
    """Warns if an option that takes one value is given twice, since the parser silently keeps only the last."""
    typed = [argument.partition("=")[0] for argument in arguments]
    for option in app.commands[typed[0]].params if typed and typed[0] in COMMANDS else ():
        takes_one = option.param_type_name == "option" and not (option.multiple or option.is_flag)
        if takes_one and sum(map(typed.count, option.opts)) > 1:
            notices.warning(f"{option.opts[0]} is given more than once; only the last is used.")


def status_of(arguments: list[str]) -> int:
    """Runs one command and gives its exit status. An error that the user can mend is printed as one line."""
    try:
        with terminal.attached():
            app = _command()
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
        cause = str(error.strerror or error)
        if error.filename:
            cause += f": {error.filename}"
        if error.errno in _OUTSIDE_OUR_CONTROL:
            return _fail(f"{cause}; finished work is kept, so make room and repeat the command", 1)
        return _fail(f"{cause}; check the path and its permissions", 2)


def _fill_closed_streams() -> None:
    """Opens the null device for each closed standard stream, so that no file opened later takes its descriptor."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _fit_libraries_to_threads() -> None:
    """Sets up BLAS, Arrow and the memory allocator for a process that plays games on every core."""
    # The engine's own threads use every core; a pool of BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow and glibc each keep freed memory apart for every thread, which doubles the peak on a large machine.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux" and "MALLOC_ARENA_MAX" not in os.environ:
        with suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_ARENA_MAX, 1)
            # A search frees megabytes over and over. Handing them back to the system stalls every thread.
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def main() -> NoReturn:
    """Runs the command in `sys.argv`, and ends the process with its exit status."""
    _fill_closed_streams()
    _fit_libraries_to_threads()
    status = status_of(sys.argv[1:])
    if status == 0:
        gc.freeze()  # This saves the tenth of a second that collecting garbage would take at exit.
        sys.exit(0)
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # A normal exit would wait for threads that may still be compiling or running a plug-in.
