"""Reads what people write: files in any usual encoding, and values as they are typed.

A function that takes `what` refuses a bad value with an `InputError`, whose message calls the value by that name.
"""

import codecs
import math
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from simsorry.errors import InputError, quoted, unknown, unknown_key
from simsorry.files import user_path

MAX_FILE_BYTES = 1_000_000
MAX_GAMES = 4_000_000_000
FILE_FORMAT = 1
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TYPOGRAPHY = str.maketrans({"\u201c": '"', "\u201d": '"', "\u2018": "'", "\u2019": "'", "\u2212": "-", "\xa0": " "})


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with user_path(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror}); check the path") from None
    if len(content) > limit:
        raise InputError(f"the file is over the limit of {limit // 1_000_000} MB; shorten it")
    return content


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Reads a text file in UTF-8, UTF-16 or Windows-1252, and gives it with plain line ends."""
    content = read_bytes(path, limit)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("this is not a text file; save it as UTF-8 text")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    fenced = re.fullmatch(r"\s*```\w*\n(.*)\n```\s*", text, re.DOTALL)  # Text from a web page may keep its code fence.
    return unicodedata.normalize("NFC", fenced[1] if fenced else text)


def word_of(value: object) -> str:
    """Gives the value as a trimmed word in lower case, with full-width letters made plain, for comparing."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def printable(text: str) -> str:
    """Replaces control characters by spaces. Zero-width joiners stay, since emoji and some scripts need them."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def key_of(name: object) -> str:
    """Gives a key in its plain form: in lower case, with underscores for the spaces or hyphens between its words."""
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", word_of(name))


class Key(str):
    """A key in its plain form that remembers how it was typed, so that a card can keep its inventor's spelling."""

    typed: str


def as_typed(key: object) -> str:
    return key.typed if isinstance(key, Key) else " ".join(printable(unicodedata.normalize("NFKC", str(key))).split())


def plain_key(name: object) -> Key:
    key = Key(key_of(name))
    key.typed = as_typed(name)
    return key


def plain_keys(data: Any) -> Any:
    """Copies nested data with every key in its plain form, and refuses two keys that come to the same."""
    if isinstance(data, list | tuple):
        return [plain_keys(item) for item in data]
    if not isinstance(data, Mapping):
        return data
    plain: dict[str, Any] = {}
    for name, value in data.items():
        if key_of(name) in plain:
            raise InputError(f"{quoted(name)} is given twice; keep one")
        plain[plain_key(name)] = plain_keys(value)
    return plain


def plain_typography(text: str) -> str:
    return text.translate(_TYPOGRAPHY)


def _forgiven(text: str) -> str:
    """Undoes what word processors and spreadsheets do to TOML: curly quotes, and TRUE or FALSE in capitals."""
    text = plain_typography(text)
    return re.sub(r"(?i)(=\s*)(true|false)\b", lambda found: found[1] + found[2].lower(), text)


def parse_toml(text: str) -> dict[str, Any]:
    try:
        try:
            return plain_keys(tomllib.loads(text))
        except tomllib.TOMLDecodeError:
            return plain_keys(tomllib.loads(_forgiven(text)))
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f'not valid TOML: {error}; write key = value, with words in "quotes"') from None


def read_toml(path: Path) -> dict[str, Any]:
    if not (text := read_text(path)).strip():
        raise InputError("the file is empty; save it again")
    data = parse_toml(text)
    version = whole(data.pop("format", FILE_FORMAT), "format", 1, 10**9)
    if version > FILE_FORMAT:
        raise InputError(f"format {version} is newer than this simsorry reads; upgrade simsorry")
    return data


def only_keys(data: object, what: str, known: Iterable[str]) -> dict[str, Any]:
    """Gives `data` back if it is a dictionary whose keys are all `known`, and refuses it otherwise."""
    if not isinstance(data, dict):
        raise InputError(f"expected a table of {what}s, not {quoted(data)}; write them as key = value")
    allowed = list(known)
    for key in data:
        if key not in allowed:
            raise unknown_key(what, key, allowed)
    return data


def typed(text: str) -> Any:
    """Reads the right-hand side of KEY=VALUE as a flag, a whole number or a TOML value, or else leaves it as text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[+-]?\d{1,18}", text):
        return int(text)
    if text.startswith(("[", "{", '"', "'")):
        try:
            return parse_toml(f"value = {text}")["value"]
        except InputError:
            pass
    return text


def assignment(text: str, example: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip() or not value.strip():
        raise InputError(f"{quoted(text)} is not KEY=VALUE; write it like {example}")
    return plain_key(key), value.strip()


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, bool):
        return None
    try:
        number = Decimal(str(value).strip().replace("\u2212", "-"))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 40 else None


def whole(value: object, what: str, low: int, high: int) -> int:
    exact = _decimal(value)
    if exact is None or exact != exact.to_integral_value() or not low <= exact <= high:
        raise InputError(f"{what} is {quoted(value)}; give a whole number from {low:,} to {high:,}")
    return int(exact)


def number(value: object, what: str, limit: float = 1e9) -> float:
    exact = _decimal(value)
    if exact is None or abs(exact) > limit:
        raise InputError(f"{what} is {quoted(value)}; give a number within {limit:,.0f} of zero")
    return float(exact)


def flag(value: object, what: str) -> bool:
    answer = _WORDS.get(word_of(value))
    if answer is None:
        raise InputError(f"{what} is {quoted(value)}; give true or false")
    return answer


def is_nothing(value: object) -> bool:
    """Says whether the value is one of the ways to write an empty list or section, such as "none" or "[]"."""
    return value is None or value in ([], (), {}) or word_of(value) in ("", "none", "false", "[]")


def choice(value: object, what: str, choices: Iterable[str]) -> str:
    allowed = list(choices)
    word = word_of(value)
    if word not in allowed:
        raise unknown(what, value, allowed)
    return word


def words(value: object, what: str) -> list[str]:
    """Gives the items of a list as texts. The list may also be typed, with commas or spaces between its items."""
    if isinstance(value, str | int) and not isinstance(value, bool):
        return [word for word in re.split(r"[\s,]+", str(value).strip("[] ")) if word]
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} is {quoted(value)}; give a list")
    return [str(item).strip() for item in value]


def line_of_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f'{what} is {quoted(value)}; give text in "quotes"')
    return " ".join(printable(value).split())


def game_count(value: object, what: str = "games", limit: int = MAX_GAMES) -> int:
    """Reads a number of games, which may be written as 250000, 250_000, 250,000, 250k, 2.5M or 1e6."""
    text = str(value).strip().lower()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    scale = {"k": 10**3, "m": 10**6, "b": 10**9}.get(text[-1:], 1)
    exact = _decimal(text[:-1] if scale > 1 else text)
    if exact is None or exact * scale != (exact * scale).to_integral_value() or not 1 <= exact * scale <= limit:
        raise InputError(f"{what} is {quoted(value)}; give a whole number from 1 to {limit:,}, such as 5000 or 20k")
    return int(exact * scale)


def share(value: object, what: str) -> float:
    """Reads a share of less than a half, which may be written as 0.5% or as 0.005."""
    text = str(value).strip()
    exact = _decimal(text.removesuffix("%"))
    result = math.nan if exact is None else float(exact / (100 if text.endswith("%") else 1))
    if not 1e-5 <= result < 0.5:
        raise InputError(f"{what} is {quoted(value)}; give a share from 0.001% to under 50%, such as 0.5%")
    return result
