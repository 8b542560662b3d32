"""Small pieces of English that sentences at every level of the program are built from."""

from collections.abc import Iterable


def counted(count: int, things: str = "games") -> str:
    """Gives a count with its noun, such as "1 game" or "2,000 games". `things` is the plural."""
    if count != 1:
        return f"{count:,} {things}"
    return "1 match" if things == "matches" else f"1 {things.removesuffix('s')}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    """Joins the items into an English list, such as "red, blue and green"."""
    words = list(items)
    return f" {joint} ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def ordinal(number: int) -> str:
    return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def capitalised(text: str) -> str:
    """Gives the text with a capital first letter. Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def sentence(clause: str) -> str:
    return f"{capitalised(clause)}."
