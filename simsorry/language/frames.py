"""A *frame* is one thing that a question can mean: the terms that it needs, and the others that it can account for."""

import re
from dataclasses import dataclass, field
from functools import cache

from simsorry.language.terms import CARD


@cache
def whole(pattern: str) -> re.Pattern[str]:
    """Matches whole terms only. CARD stands for any card."""
    return re.compile(rf"(?<!\S)(?:{pattern.replace('CARD', CARD)})(?!\S)")


def has(text: str, pattern: str) -> bool:
    return bool(whole(pattern).search(text))


def without(text: str, pattern: str) -> str:
    return " ".join(whole(pattern).sub(" ", text).split())


def cards_in(text: str) -> list[str]:
    return list(dict.fromkeys(term.lstrip("a").lstrip("#") for term in whole("CARD").findall(text)))


@dataclass
class Misses:
    """Of all the readings that were tried, the terms that the nearest one had left over."""

    fewest: list[str] = field(default_factory=list)

    def note(self, left: list[str]) -> None:
        if left and (not self.fewest or len(left) < len(self.fewest)):
            self.fewest = left


@dataclass(frozen=True)
class Frame:
    meaning: str
    needs: str  # Patterns with " & " between them, which must all be found.
    allows: str = ""  # Terms with spaces between them. An underscore joins several that must come together.

    def fits(self, text: str, also: str, misses: Misses) -> bool:
        needs = self.needs.split(" & ")
        if not all(has(text, pattern) for pattern in needs):
            return False
        allowed = sorted(f"{self.allows} {also}".split(), key=lambda pattern: "_" not in pattern)
        spans = [found.span() for each in (*needs, *allowed) for found in whole(each.replace("_", " ")).finditer(text)]
        left = [term[0] for term in re.finditer(r"\S+", text) if not any(a <= term.start() < b for a, b in spans)]
        misses.note(left)
        return not left
