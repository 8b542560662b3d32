"""From what was typed to *terms*: one spelling for each meaning, with numbers joined to what they count."""

import itertools
import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from simsorry import inputs

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = dict(zip(f"{_UNITS} seventeen eighteen nineteen twenty".split(), map(str, itertools.count()), strict=False))
_NUMBERS |= {"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90", "hundred": "100"}
_NUMBERS |= {f"{word}{'es' if word == 'six' else 's'}": f"{_NUMBERS[word]}s" for word in _UNITS.split()[1:]}
_ORDINALS = {"third": "3", "fourth": "4", "sixth": "6", "seventh": "7", "eighth": "8", "tenth": "10", "twentieth": "20"}
_NUMBERS |= {word: f"{number}th" for word, number in _ORDINALS.items()}

# Applied in order to the lower-case text.
_SPELLING = [
    (r"\b(can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|could|would|should|must|have|has|had|need)n'?t\b", r"\1 not"),
    (r"\b(what|that|there|who|how|where|it)'s\b|\b(what|that|there|who|how)s\b", r"\1\2 is"),
    (r"(\d)'s\b", r"\1s"),
    (r"\blet's\b", "lets"),
    (r"'re\b", " are"),
    (r"'m\b", " am"),
    (r"'(ve|ll|d|s)\b|'", ""),
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d)\s*%", " %"),
    (r"(\d)\+", r"\1 or more"),
    (r"\b([234])p\b", r"\1 player"),
    (r"\b(\d+)(min|mins|hr|hrs)\b", r"\1 \2"),
    (r"\b(\d+)(?:st|nd|rd)\b(?<!\b1st)(?<!\b2nd)", r"\1th"),
    (r"\b(\d+|two|three|four)[ -](handed|way|person|man)\b", r"\1 player"),
    (r"\b(\d+|two|three|four) (people|persons|kids|friends|of us)\b", r"\1 player"),
    (r"\b(head[ -]to[ -]head|one[ -]on[ -]one|1v1|1 on 1)\b", "2 player"),
    (r"\b(best|worst|which|good|bad|last|first|other|better) one\b", r"\1"),
    (r"\bone of (?=(my|your|their|our) (own|pawns|pieces|men)\b)", "a "),
    (r"\b(an?|one) hour and a half\b|\b1\.5 hours\b", "90 minutes"),
    (r"\bhalf (an )?hour\b", "30 minutes"),
    (r"\b(a )?quarter of an hour\b", "15 minutes"),
    (r"\ban hour\b", "60 minutes"),
    (r"\ba hundred\b", "100"),
    (r"\b(twenty|thirty|forty|fifty)[ -]five\b", lambda found: str(int(_NUMBERS[found[1]]) + 5)),
]

_SHARE_OF = re.compile(r"\b(?:fraction|percent|percentage|proportion|share) of (?:all |the |my )*(\w+)")
CARD = r"a?#\w+"
_NOT_WHERE_THEY_ARE = r"(?! (?:out|home|start|safety|entry|already|still|begin|stuck|leave))"
# Applied in order to the terms. They decide what each number is, and leave a number that fits none to be refused.
_JOINS = [
    (rf"(?:with|everyone|each) ((?:only )?\d+ pawn)\b{_NOT_WHERE_THEY_ARE}(?: each| everyone)?", r"\1 each"),
    (r"(\d+ pawn) (?:game|everyone|edition)\b", r"\1 each"),
    (r"(\d+) card everyone\b|everyone (\d+) card\b", r"\1\2 card each"),
    (r"\b(bump|swap|push|attack|jump) (\d+) player\b(?! game| edition)", r"\1 \2victims"),
    (r"\b(often|when) (?:all )?(\d+) player (?=\S)(?!game|edition|what|how|often)", r"\1 \2doers "),
    (r"(howmany .*) a (\d+ player) game$", r"\1 \2 pergame"),
    (r"\b(?:with|game|everyone)\b", ""),
    (r"(\d+) 100\b", lambda found: str(100 * int(found[1]))),
    (r"(?:the )?(?:sorry )?(@\w+)(?: (?:edition|rule|sorry))*", r"\1"),
    (r"(\d+) hour\b", lambda found: f"{60 * int(found[1])} minute"),
    (r"between (\d+) and (\d+) (minute|turn)\b", r"between \1\3s \2\3s"),
    (r"(\d+) ormore (minute|turn|square|choice|(?:other |own )?pawn|other)\b", r"atleast \1 \2"),
    (r"(\d+) (minute|turn|square|choice|pawn) ormore", r"atleast \1 \2"),
    (r"(\d+) (minute|turn) orless", r"atmost \1 \2"),
    (r"(?:2 3 (?:or |and )?4|2 4) player\b", "sizes"),
    (r"(\d+) (?:versus|or|than|instead) (\d+) (pawn|player)\b", r"\1\3s than \2\3s"),
    (r"(\d+) (player) (versus|or|than|instead)(?: a| the)? (\d+)(?: \2)?(?: 1)?(?![\w#])", r"\1\2s \3 \4\2s"),
    (r"(\d+) pawn(?: each)? (versus|or|than)(?: a| the)? (\d+)(?: pawn)?(?: each| 1)?(?![\w#])", r"\1pawns \2 \3pawns"),
    (r"(?<![\w#])(\d+) (player|pawn|minute|turn|square|choice|round)\b", r"\1\2s"),
    (r"\b(first|within) (\d+) (?:go|try)\b", r"\1 \2turns"),
    (r"(?:hold |a )*hand (?:set )*(\d+)(?: card)?(?![\w#])|(?:hold |a )*(\d+) card (?:my |a |each )?hand", r"\1\2hand"),
    (r"hold (?:only )?(\d+)(?: card)?(?![\w#])|(?<![\w#])(\d+) card (?:each|pick)\b", r"\1\2hand"),
    (r"\b(?:a|1) sorry1|\ba sorry\b", lambda found: "a#sorry" if found[0][0] == "a" else "1 #sorry"),
    (r"sorry1", "#sorry"),
    (r"(?<![\w#])(\d+)s(?: card)?\b", r"#\1"),
    (r"\ba (back )?(\d+)(?: card)?(?![\w#])", r"\1a#\2"),
    (
        r"\b(the|not|fifth|more|draw(?! \d+ card)|my|split|waste) (back )?(\d+)(?: card)?"
        r"(?![\w#])(?! a?#| sorry| more| less| \d)",
        r"\1 \2#\3",
    ),
    (r"(?<![\w#])(\d+) (\d+) card\b", r"\1 #\2"),
    (r"\b(remove|add|double|all) (\d+) card\b", r"\1 \2cards"),
    (r"(?<![\w#])(\d+) card\b", r"\1cards"),
    (r"\bcard (\d+)(?![\w#])", r"#\1"),
    (r"\bwhatif (\d+) (?=can |not )", r"whatif a#\1 "),
    (rf"({CARD}) (or|and) (?:the )?(\d+)(?![\w#])(?! a?#| sorry)", r"\1 \2 #\3"),
    (r"\ba slide\b", "aslide"),
    (r"\b(?:a|the)\b(?!#)", ""),
    (r"\b(not|\d+|more|less|remove|double|draw|waste) sorry\b", r"\1 #sorry"),
    (r"\bcan not\b|\bnot can\b|\bmust not\b", "not"),
    (r"\bnot must\b", "optional"),
    (r"\bself\b", "own pawn"),
    (r"\b(?:my|their) own\b", "own"),
    (r"\bleavestart (?:my |their )?start\b", "leavestart"),
    (r"\b(out|same)( \1\b)+", r"\1"),
    (r"\btrailing (?:last )?place\b", "trailing"),
    (r"\bwhen (?:not (?:go|move)|stuck) (?:11 |11squares )?forward(?: 11| 11squares)?", "when stuck"),
    (r"\b(whatif (?:(?!when )\S+ )*)stuck (back|forward|past)\b", r"\1not go \2"),
    (r"\bpick not move\b", "pass"),
    (r"\bwhen can$|\bwhen can(?= should| must)", "asap"),
    (r"\b(can|must|often|should|whatif|effect)( \1\b)+", r"\1"),
    (r"\b(bump(?:ed)?(?: (?:\d+|\d*pawns?|own|other|my))*) (?:back )?(?:my )?start\b", r"\1"),
    (r"\b(bump(?:ed)?(?: (?:\d+|\d*pawns?|own|other|my))*) (?:back|out)\b(?! a?#)", r"\1"),
]


@dataclass(frozen=True)
class Terms:
    text: str  # The terms, with a space between each two.
    quiet: frozenset[str]
    typed: dict[str, str]  # For a term, the words that first gave it.
    unknown: tuple[str, ...]
    share_of: str = ""  # The term that follows words such as "what fraction of".

    def as_typed(self, term: str) -> str:
        return self.typed.get(term) or re.sub(r"(?<=\d)(?=[a-z]{3})", " ", re.sub(r"^a?#|^a(?=slide)", "", term))


def _inflected(word: str) -> list[str]:
    if not word.endswith("*"):
        return [word]
    stem = word[:-1]
    short = stem.removesuffix("e")
    doubled = [stem + stem[-1] + ending for ending in ("ed", "ing")]
    return [stem, f"{stem}s", f"{stem}es", f"{short}ed", f"{short}ing", *doubled]


@cache
def _phrases() -> tuple[dict[tuple[str, ...], str], frozenset[str]]:
    """The term of each phrase, and the quiet terms. A phrase that is spelt out beats an inflection."""
    data = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
    listed = [(term, phrase) for table in data.values() for term, text in table.items() for phrase in text.split(",")]
    phrases = {}
    for term, phrase in sorted(listed, key=lambda pair: "*" not in pair[1]):
        slots = [
            [form for word in slot.strip("()").split("/") for form in _inflected(word)] + [""] * slot.startswith("(")
            for slot in phrase.split()
        ]
        for words in itertools.product(*slots):
            phrases[tuple(_NUMBERS.get(word, word) for word in words if word)] = term
    return phrases, frozenset(data["quiet"])


def _words(question: str) -> list[str]:
    text = inputs.plain_typography(inputs.word_of(question))
    for pattern, replacement in _SPELLING:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    # A sign, a decimal point or a symbol stays in its word, which is then unknown: "-1" must not pass for 1.
    words = re.findall(
        r"(?:(?<![\w-])-(?=\d))?\d+(?:[./:]\d+)+|(?<![\w-])-\d+|\w+|[^\s\w.,;:!?\"()\-\u2013\u2014/]", text
    )
    return [_NUMBERS.get(word, word) for word in words]


@lru_cache(256)
def terms_of(question: str) -> Terms:
    (phrases, quiet_terms), words = _phrases(), _words(question)
    found, quiet, typed, unknown, at = list[str](), set(), dict[str, str](), list[str](), 0
    while at < len(words):
        end = next((end for end in range(min(at + 8, len(words)), at, -1) if tuple(words[at:end]) in phrases), 0)
        if not end:
            is_number = re.fullmatch(r"[0-9]{1,7}(s|th)?", words[at])
            (found if is_number else unknown).append(words[at])
        elif (term := phrases[tuple(words[at:end])]) in quiet_terms:
            quiet.add(term)
        else:
            found.append(term)
            typed.setdefault(term, " ".join(words[at:end]))
        at = end or at + 1
    text = " ".join(found)
    for pattern, replacement in _JOINS:
        text = " ".join(re.sub(pattern, replacement, text).split())  # type: ignore[call-overload]
    of = _SHARE_OF.search(" ".join(words))
    share_of = phrases.get((of[1],), "") if of else ""
    return Terms(text, frozenset(quiet | ({"everyone"} & {*found})), typed, tuple(dict.fromkeys(unknown)), share_of)
