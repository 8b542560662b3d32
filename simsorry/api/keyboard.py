"""How `play` asks a person for a line, at a terminal, in a pipe or in a notebook."""

import inspect
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from rich.console import Console

from simsorry.errors import InputError
from simsorry.inputs import printable

_LONGEST_LINE = 10_000


@dataclass(frozen=True)
class Keyboard:
    console: Console

    def ask(self, prompt: str) -> str | None:
        """Gives the line that was typed, or None if the input is closed."""
        # A notebook has nothing on its standard input, and replaces `input` with a box of its own.
        return self._from_the_stream(prompt) if inspect.isbuiltin(input) else self._from_the_box(prompt)

    def _from_the_box(self, prompt: str) -> str | None:
        try:
            return input(prompt)[:_LONGEST_LINE]
        except (EOFError, NotImplementedError):  # The second comes from a notebook that is run with nobody at it.
            return None

    def _from_the_stream(self, prompt: str) -> str | None:
        self.console.print(prompt, end="", markup=False, soft_wrap=True)
        self.console.file.flush()
        try:
            line = sys.stdin.readline(_LONGEST_LINE)
        except UnicodeDecodeError:
            raise InputError("that was not text in this terminal's encoding; type it again") from None
        if not (line and sys.stdin.isatty()):
            self.console.print(printable(line).strip(), markup=False)
        return line or None


@contextmanager
def keyboard(colour: bool) -> Iterator[Keyboard]:
    """Gives a `Keyboard`. Inside the block, what the terminal cannot encode or decode is replaced by a mark."""
    with ExitStack() as undo:
        if isinstance(sys.stdin, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # It cannot be changed once the program has read from it.
                sys.stdin.reconfigure(errors="replace")
        if isinstance(sys.stdout, io.TextIOWrapper):
            undo.callback(sys.stdout.reconfigure, errors=sys.stdout.errors)
            sys.stdout.reconfigure(errors="replace")
        # In a notebook, rich would otherwise show every line as an output of its own, far apart from the next.
        yield Keyboard(Console(highlight=False, color_system="auto" if colour else None, force_jupyter=False))
