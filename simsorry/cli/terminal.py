"""What a command prints. Progress and notices go to stderr, and only the result goes to stdout."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from typing import IO, Any

from simsorry.context import Advance, Context, Watcher, inside
from simsorry.inputs import printable

_results: list[IO[str]] = []  # The real stdout is the last of these while `stdout_kept_clean` redirects it.


def tell(text: str) -> None:
    """Prints a message on stderr. If stderr cannot be written, the message is dropped and the command goes on."""
    with suppress(OSError):
        print(text, file=sys.stderr)


def _new_bars() -> Any:
    from rich import progress as bars
    from rich.console import Console
    from rich.text import Text

    class Counted(bars.ProgressColumn):
        def render(self, task: Any) -> Text:
            return Text(
                f"{task.completed:,.0f} {task.fields['unit']}"
                + (f", {task.speed:,.0f}/s" if task.speed and task.speed >= 1 else "")
            )

    columns = ("{task.description}", bars.BarColumn(), Counted(), bars.TimeRemainingColumn())
    return bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


class _Terminal(Watcher):
    """The watcher of a command, which prints each notice once and shows a progress bar for the outermost task."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()
        self._shows_a_bar = False

    def notice(self, level: int, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            tell(printable(text))

    @contextmanager
    def task(self, label: str, total: int | None, unit: str) -> Iterator[Advance]:
        if self._shows_a_bar or not sys.stderr.isatty():
            yield lambda done: None
            return
        with _new_bars() as bars:
            task = bars.add_task(label, total=total, unit=unit)
            self._shows_a_bar = True
            try:
                yield lambda done: bars.advance(task, done)
            finally:
                self._shows_a_bar = False


def attached() -> AbstractContextManager[None]:
    """Gives a context manager inside which calls show their notices and progress on the terminal."""
    return inside(Context(_Terminal()))


@contextmanager
def stdout_kept_clean() -> Iterator[None]:
    """Redirects stdout to stderr, so that what a plug-in prints cannot get mixed into the command's result."""
    _results.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _results.pop().flush()


def stdout() -> IO[str]:
    """Gives the real stdout, for printing the result from inside `stdout_kept_clean`."""
    return _results[-1]


def show(page: Any, data: Any, as_json: bool) -> None:
    """Prints a result: its `data` if JSON was asked for, and otherwise its `page` of text."""
    if as_json:
        show_json(data)
    else:
        show_page(page)


def show_json(data: Any) -> None:
    """Prints data as JSON, with null for NaN and Infinity, which JSON does not allow."""
    finite = json.loads(json.dumps(data), parse_constant=lambda name: None)
    json.dump(finite, stdout(), indent=1)
    print(file=stdout())


def show_page(page: Any) -> None:
    from rich.console import Console

    from simsorry.wording.blocks import print_page

    if isinstance(file := stdout(), io.TextIOWrapper):
        # What goes to a file or a pipe is UTF-8 in any locale, so that a printed rules file reads back.
        file.reconfigure(encoding=file.encoding if file.isatty() else "utf-8", errors="replace")
    print_page(page, Console(file=stdout(), highlight=False))
