"""Progress and notices go to stderr; the result alone goes to stdout."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from typing import IO, Any

from simsorry.context import Advance, Context, Watcher, inside
from simsorry.inputs import printable

_results: list[IO[str]] = []


def tell(text: str) -> None:
    """A message that nobody can receive is no reason to stop."""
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
    """Shows each notice once, and a bar for the outermost task."""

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
            self._shows_a_bar, task = True, bars.add_task(label, total=total, unit=unit)
            try:
                yield lambda done: bars.advance(task, done)
            finally:
                self._shows_a_bar = False


def attached() -> AbstractContextManager[None]:
    """Inside this block, calls show their notices and progress on the terminal."""
    return inside(Context(_Terminal()))


@contextmanager
def stdout_kept_clean() -> Iterator[None]:
    """Whatever a plug-in prints goes to stderr."""
    _results.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _results.pop().flush()


def stdout() -> IO[str]:
    return _results[-1]


def show(page: Any, data: Any, as_json: bool) -> None:
    if as_json:
        show_json(data)
    else:
        show_page(page)


def show_json(data: Any) -> None:
    """Python would write NaN and Infinity, which are not JSON, so they become null."""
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
