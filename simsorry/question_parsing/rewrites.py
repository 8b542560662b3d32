"""The rewrites that bring the different ways of typing one thing to a single spelling.

There are three stages. Within a stage the text is read once from left to right, and the longest match at each point is
rewritten. No rewrite sees what another of its stage has written, so their order in a list means nothing.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Rewrite:
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    example: str
    result: str  # This is what the example becomes after the whole stage, which a test checks.

    def of(self, found: re.Match[str]) -> str:
        return self.replacement(found) if callable(self.replacement) else found.expand(self.replacement)


def rewritten(text: str, stage: Sequence[Rewrite]) -> str:
    matches = [(found, each) for each in stage for found in re.finditer(each.pattern, text)]
    pieces, at = [], 0
    for found, rewrite in sorted(matches, key=lambda match: (match[0].start(), -match[0].end())):
        if found.start() >= at:
            pieces += [text[at : found.start()], rewrite.of(found)]
            at = found.end()
    return " ".join("".join([*pieces, text[at:]]).split())


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: at for at, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * at for at, word in enumerate(_TENS.split())}
_ORDINALS = {"third": 3, "fourth": 4, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "twentieth": 20}
_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_DIGIT}))?|{'|'.join(_SMALL.split())})\b"


def _value(words: str | None) -> int:
    return sum(_VALUES[word] for word in re.findall(r"\w+", words or ""))


def _hundreds(found: re.Match[str]) -> str:
    return str(100 * (_value(found[1]) or 1) + _value(found[2]))


def _minutes(found: re.Match[str]) -> str:
    """Rewrites a matched duration in hours, such as "an hour and a half", as "90 minutes".

    If the minutes are not a whole number they are written as a fraction, so that the question is not understood.
    """
    hours = Fraction(1 if found["hours"] in ("a", "an") else found["hours"])
    if found["half"] or found["and_a_half"]:
        hours += Fraction(1, 2)
    return f"{60 * hours + int(found['minutes'] or 0)} minutes"


# The first stage works on the text as it was typed, in lower case.
SPELLINGS = (
    Rewrite(r"\b(can'?t|cannot)\b", "can not", "i cant", "i can not"),
    Rewrite(r"\bwon'?t\b", "will not", "it won't", "it will not"),
    Rewrite(
        r"\b(do|does|did|is|are|was|were|could|would|should|must|have|has|had|need)n'?t\b",
        r"\1 not",
        "we didn't",
        "we did not",
    ),
    Rewrite(r"\b(what|that|there|who|how|where|it)'?s\b", r"\1 is", "whats best", "what is best"),
    Rewrite(r"\blet's\b", "lets", "let's say", "lets say"),
    Rewrite(r"'(re|m)\b", " be", "you're", "you be"),
    Rewrite(r"'ve\b", " have", "we've", "we have"),
    Rewrite(r"(?<!\d)'s\b|'", "", "my son's 7's", "my son 7s"),
    Rewrite(r"(?<=\d),(?=\d{3}\b)", "", "1,000 turns", "1000 turns"),
    Rewrite(r"%", " percent ", "what % of", "what percent of"),
    Rewrite(r"(?<=\d)\+(?!\d)", " or more", "3+ pawns", "3 or more pawns"),
    Rewrite(rf"\b{_BELOW_100}", lambda found: str(_value(found[0])), "twenty-one turns", "21 turns"),
    Rewrite(
        rf"\b(?:a|({_DIGIT})) hundred(?: (?:and )?({_BELOW_100}))?", _hundreds, "two hundred and ten turns", "210 turns"
    ),
    Rewrite(
        rf"\b({'|'.join(_SMALL.split()[1:13])})(?:s|(?<=x)es)\b",
        lambda found: f"{_value(found[1])}s",
        "two sixes",
        "2 6s",
    ),
    Rewrite(rf"\b({'|'.join(_ORDINALS)})\b", lambda found: f"{_ORDINALS[found[1]]}th", "my tenth go", "my 10th go"),
    Rewrite(r"\b(?!1st|2nd)(\d+)(?:st|nd|rd)\b", r"\1th", "my 3rd go", "my 3th go"),
    Rewrite(r"\bno[ -]one\b(?! cards?\b)", "nobody", "no one wins", "nobody wins"),
)

# The second stage works on the result of the first, in which numbers are digits.
QUANTITIES = (
    Rewrite(
        r"(?<![\w./-])(?P<hours>\d{1,3}(?:\.\d{1,2})?|an?(?= ))(?P<half> and a half)?[ -]?(?:hours?|hrs?)\b"
        r"(?:(?P<and_a_half> and a half)|(?: and|,)? (?P<minutes>\d{1,2}) ?(?:minutes?|mins?)\b)?",
        _minutes,
        "1 hour 30 minutes or 2 and a half hours",
        "90 minutes or 150 minutes",
    ),
    Rewrite(
        r"\bbetween (\d{1,3})(?= and (?:[\d.]+|an?)(?: and a half)?[ -]?(?:hours?|hrs?)\b)(?! and a half)",
        lambda found: f"between {60 * int(found[1])} minutes",
        "between 1 and 2 hours",
        "between 60 minutes and 120 minutes",
    ),
    Rewrite(r"\b(?:a )?half (?:an )?hour\b", "30 minutes", "half an hour", "30 minutes"),
    Rewrite(r"\b(?:a )?quarter of an hour\b", "15 minutes", "a quarter of an hour", "15 minutes"),
    Rewrite(r"\b(\d+) (?:in|of|out of) (\d+)\b", r"\1/\2", "remove 1 in 4 cards", "remove 1/4 cards"),
    Rewrite(r"(?<=\d) ?mins?\b", " minutes", "20min", "20 minutes"),
    Rewrite(r"\b(\d)p\b(?: game\b)?", r"\1 player game", "edge 2p", "edge 2 player game"),
    Rewrite(r"\b(\d)[ -](?:handed|way|person|people)\b", r"\1 player", "a 3-handed game", "a 3 player game"),
    Rewrite(
        r"(?:^there (?:is|are) (?:only |just )?|, (?:just |only )?(?:the )?)(\d) (?:of us|players?|people)"
        r"(?: tonight)?(?=[,.;?]|$)",
        r" with \1 players",
        "no slides, just the 2 of us",
        "no slides with 2 players",
    ),
    Rewrite(r"\b(?:head[ -]to[ -]head|1[ -]on[ -]1|1v1)\b", "with 2 players", "luck 1v1", "luck with 2 players"),
    Rewrite(r"\b\d\d?[ -]years?[ -]old\b", "child", "a 6-year-old", "a child"),
    Rewrite(r", (?=no )", " and ", "3 pawns, no slides", "3 pawns and no slides"),
    Rewrite(
        r"\b(bump|bumps|hit|hits|capture|captures|with|my|your|their|the) rivals\b"
        r"(?! (?:edition|version|results|game))",
        r"\1 opponents",
        "i bump rivals",
        "i bump opponents",
    ),
)

_NO_UNIT = r"(?! (?:player|pawn|square|turn|minute|round|choice|try|sorry|#\w+|\d+s?|card hand|more|less|ormore)\b)"
_CARD_OR_NOT = rf"\b{_NO_UNIT}(?: card\b)?"

# The third stage works on terms. `#7` means the 7s in general, and `a#7` means a single 7.
JOINS = (
    Rewrite(rf"\ba (\d+){_CARD_OR_NOT}", r"a#\1", "a 7 card or a 2 player game", "a#7 or a 2 player game"),
    Rewrite(rf"\bthe (\d+){_CARD_OR_NOT}", r"#\1", "the 7 card", "#7"),
    Rewrite(r"\b(\d+)s\b(?: card\b)?", r"#\1", "2 7s", "2 #7"),
    Rewrite(r"\b(\d+|not|more|less|fifth) (\d+) card\b(?! hand)", r"\1 #\2", "not 4 card", "not #4"),
    Rewrite(rf"\b(1|fifth) (\d+)\b{_NO_UNIT}(?! card)", r"\1 #\2", "remove 1 7", "remove 1 #7"),
    Rewrite(r"\ba back 4\b(?! square)", "a#4", "for a back 4", "for a#4"),
    Rewrite(r"\ba sorry\b(?! game| deck| board)(?: card\b)?", "a#sorry", "a sorry card", "a#sorry"),
    Rewrite(r"\bsorry card\b", "#sorry", "1 sorry card", "1 #sorry"),
    # "My pawn" is an own pawn only if I am the one who moves.
    *(
        Rewrite(
            rf"\b{who}( can| could| must)?( not)? (jump|land|bump|hit) (?:1 )?{whose}(?: other)? pawn\b",
            rf"{who}\1\2 \3 {whose} own pawn",
            f"can {who} jump {whose} other pawn",
            f"can {who} jump {whose} own pawn",
        )
        for who, whose in (("i", "my"), ("you", "your"))
    ),
    Rewrite(r"\bto(?: the)?( my| your| their)? safety\b", r"into\1 safety", "back to the safety", "back into safety"),
    Rewrite(r"\bthe\b", "", "the slide", "slide"),
    Rewrite(r"\bto\b(?! \d)", "", "to decrease hand to 3", "decrease hand to 3"),
)
