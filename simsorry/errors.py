"""The two errors that reach a user as one line: bad input, and work that was lost."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# If a typed name begins like one of these keys, the user probably means its value, although it is spelled differently.
_OTHER_NAMES = {"exact": "overshoot", "bounce": "overshoot"}


class InputError(ValueError):
    """Raised when something that the user gave cannot be used. Its message is one line: the cause, then the fix."""


class UnknownName(InputError):
    """Raised for a name that means nothing, such as a mistyped key, as opposed to a value that cannot be used."""


def quoted(value: object) -> str:
    """Gives a user's value in quotes, and cut short if need be, so that it can stand in a one-line message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def closest_name(name: object, choices: list[str]) -> str | None:
    """Gives the choice that a user who typed `name` most likely meant, or None if no choice is near it."""
    word = str(name)[:100].lower()
    close = [meant for start, meant in _OTHER_NAMES.items() if word.startswith(start) and meant in choices]
    close += [meant for meant in choices if meant in (f"board.{word}", f"game_{word}")]
    close += difflib.get_close_matches(word, choices, n=1)
    return close[0] if close else None


def unknown(what: str, name: object, known: Iterable[str], otherwise: str = "") -> InputError:
    """Makes the error for a name that is not among the `known` ones, and suggests the nearest of them.

    If none is near, the message lists them all, or gives the advice in `otherwise`.
    """
    choices = list(known)
    close = closest_name(name, choices)
    fix = f"did you mean '{close}'?" if close is not None else otherwise or f"choose from {', '.join(choices)}"
    return UnknownName(f"unknown {what} {quoted(name)}; {fix}")


def unknown_key(what: str, name: object, known: Iterable[str]) -> InputError:
    """Makes the error for a mistyped key. It lists the valid keys, even if it can suggest one of them."""
    choices = list(known)
    error = unknown(what, name, choices)
    return UnknownName(f"{error} Choose from {', '.join(choices)}") if closest_name(name, choices) else error


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Puts `source`, such as a file's name, in front of the message of any `InputError` from inside the block."""
    try:
        yield
    except InputError as error:
        raise (UnknownName if isinstance(error, UnknownName) else InputError)(f"{source}: {error}") from None


class WorkLost(RuntimeError):
    """Raised when something outside the program has failed. Its message is one line, and says how to go on."""
