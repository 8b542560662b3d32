"""The two errors that reach a user as one line: bad input, and work that was lost."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_OTHER_NAMES = {"exact": "overshoot", "bounce": "overshoot"}  # What people call a thing, where no spelling comes near.


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line: the cause, then the fix."""


def quoted(value: object) -> str:
    """A user's value as it may stand in a one-line message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, name: object, known: Iterable[str], otherwise: str = "") -> InputError:
    """`otherwise` is the fix where no known name is near, in place of the list of them."""
    choices = list(known)
    word = str(name)[:100].lower()
    close = [meant for start, meant in _OTHER_NAMES.items() if word.startswith(start) and meant in choices]
    close += [meant for meant in choices if meant in (f"board.{word}", f"game_{word}")]
    close += difflib.get_close_matches(word, choices, n=1)
    fix = f"did you mean '{close[0]}'?" if close else otherwise or f"choose from {', '.join(choices)}"
    return InputError(f"unknown {what} {quoted(name)}; {fix}")


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Names the file or cell that an error inside the block came from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


class WorkLost(RuntimeError):
    """Something outside the program failed. The message is one line, and says how to go on."""
