"""Questions about how often something happens, as conditions for `count`.

The terms are read from left to right as *facts* about one move. Two facts that could belong to different moves or
different players are not understood, since a condition on one row would answer another question.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from simsorry.language.frames import Misses, cards_in, has, whole, without
from simsorry.language.terms import Terms
from simsorry.rules.ruleset import Rules

MOOD = "often|manygames|howmany .*pergame|which card .*most|breakdown"

Role = Literal["card", "deed", "effect", "state", "time", "who", "fate", "ending"]
_SOFT = "still|what|often|manygames|pergame|howmany|player|says|breakdown|and|but|card|draw|how|time|atonce|sorry"
_SIGNS = {
    "over": ">",
    "past": ">",
    "jump": ">",
    "under": "<",
    "until": "<",
    "atleast": ">=",
    "atmost": "<=",
    "within": "<=",
}
_PLACES = {"start": "in_start", "out": "on_track", "safety": "in_safety", "home": "at_home"}
_HOW_MANY = r"(?:(?P<sign>over|atleast|under|atmost|exact|only) )?"
_ACTS = ("pass", "waste", "split", "swap", "push", "bump", "slide")
_BUMP = "(?:bump|bumped|remove)"


@dataclass(frozen=True)
class Fact:
    role: Role
    sql: str


@dataclass(frozen=True)
class Event:
    where: str
    given: str | None = None
    by: str | None = None


Reader = Callable[[re.Match[str], Rules], Fact | None]


def _says(role: Role, sql: str) -> Reader:
    return lambda found, rules: Fact(role, sql.format(**found.groupdict()))


def _compared(role: Role, column: str, usual: str = "=") -> Reader:
    def read(found: re.Match[str], rules: Rules) -> Fact:
        sign = "=" if found["sign"] in ("exact", "only") else _SIGNS.get(found["sign"], usual)
        return Fact(role, f"{column} {sign} {found['n']}")

    return read


def _length(found: re.Match[str], rules: Rules) -> Fact:
    column = "minutes" if found["unit"] == "minutes" else "game_turns"
    if found["to"]:
        return Fact("ending", f"{column} >= {found['n']} and {column} <= {found['to']}")
    return Fact("ending", f"{column} {_SIGNS[found['sign'] or 'within']} {found['n']}")


def _cards(found: re.Match[str], rules: Rules) -> Fact | None:
    names = [f"'{name}'" for name in cards_in(found[0])]
    return Fact("card", f"card = {names[0]}" if len(names) == 1 else f"card in ({', '.join(names)})")


def _pawns_there(found: re.Match[str], rules: Rules) -> Fact | None:
    """The table has the pawns before a move, so never all of them Home."""
    sign, count, place = _SIGNS.get(found["sign"], "="), int(found["n"] or rules.pawns), found["place"]
    is_the_end = place == "home" and count >= (rules.pawns_to_win or rules.pawns) and sign in ("=", ">=")
    if place == "safety" and rules.board.home_row:
        return None
    return None if is_the_end else Fact("state", f"{_PLACES[place]} {sign} {count}")


def _winner(found: re.Match[str], rules: Rules) -> Fact | None:
    seats = {"first": 0, "second": 1, "last": rules.players - 1} | {name: at for at, name in enumerate(rules.seats)}
    if (seat := seats.get(found["who"])) is None:
        return None
    return Fact("ending", f"winner % 2 = {seat % 2}" if rules.teams else f"winner = {seat}")


def _stuck(found: re.Match[str], rules: Rules) -> Fact | None:
    if not rules.hand:
        return Fact("deed", "action = 'pass' and options = 1")
    return Fact("deed", "action = 'pass' and not could_swap") if rules.must_move else None


# At each place the first that matches is taken.
_FACTS: list[tuple[str, Reader]] = [
    (r"(?:nobody win|not win$|unfinished)", _says("ending", "winner is null")),
    (r"(?:who )?(?:go )?(?P<who>first|second|last|red|blue|yellow|green) (?:player )?win", _winner),
    (
        r"(?:(?:take|last|go|drag|end|within) )*"
        r"(?:(?P<sign>over|past|jump|under|until|atleast|atmost|within) |between |(?<=end ))"
        r"(?P<n>\d+)(?P<unit>minutes|turns)(?: (?P<to>\d+)(?P=unit))?(?: long| end)?",
        _length,
    ),
    (r"(?:my |their )?(?:1 )?CARD(?: or CARD)*", _cards),
    (
        r"(?:fire )?(?:take )?(?P<action>jump|companion)(?:(?<=n) home)?$",
        lambda found, rules: Fact("deed", f"action = '{found['action']}'") if rules.tokens else None,
    ),
    ("must split|split must", _says("deed", "action = 'split' and not could_forward")),
    (r"must (?:go |move )?back(?: 1| 1squares)?|back must", _says("deed", "action = 'back' and not could_forward")),
    (f"must {_BUMP} (?:own|my pawn)(?: pawn)?", _says("effect", "bumped_own > 0 and options = 1")),
    (r"must pass(?: my)?(?: turn)?|stuck(?! start)(?: turn)?|turn stuck", _stuck),
    (r"must move|move must|not choice|only (?:1choices|1 move|1 choice)", _says("deed", "options = 1")),
    (rf"{_HOW_MANY}(?P<n>\d+)(?:choices| move pick)", _compared("state", "options")),
    ("choice(?: move)?", _says("state", "options > 1")),
    (
        r"can (?P<action>split|swap|slide|push)|split can",
        lambda found, rules: Fact("state", f"could_{found['action'] or 'split'}"),
    ),
    (r"can bump(?: other)?(?: pawn)?", _says("state", "could_bump")),
    (r"can leavestart", _says("state", "could_start")),
    (
        r"(?:pick not|not|pass)(?: bump)?$|pick not bump",
        lambda found, rules: Fact("effect", "bumped = 0") if has(found.string, "can bump") else None,
    ),
    (r"(?:turn )?(?:waste|pass)(?: my| their)?(?: turn| go)?", _says("deed", "action = 'pass'")),
    (r"(?P<action>split|swap|push)(?: other)?(?: pawn)?", _says("deed", "action = '{action}'")),
    (r"(?:go |move )?(?P<action>back|forward)(?: 1(?= a?#10)| 1$| move)?", _says("deed", "action = '{action}'")),
    (rf"{_BUMP} (?:own|my(?= pawn))(?: pawn)?|own pawn bumped", _says("effect", "bumped_own > 0")),
    (rf"{_BUMP} {_HOW_MANY}(?P<n>\d+)(?:pawns| other(?: pawn)?)?(?: atonce)?", _compared("effect", "bumped", ">=")),
    (
        r"(?:(?:other )?pawn |other )?bumped|(?:bump|remove(?= other))(?: other)?(?: pawn)?",
        _says("effect", "bumped > 0"),
    ),
    (r"(?:(?:put |land |take |ride |pawn )*)(?:slide|aslide)", _says("effect", "slid")),
    (
        r"(?:1 move |put )(?P<n>\d+)pawns home|(?P<m>\d+)pawns home atonce",
        lambda found, rules: Fact("effect", f"reached_home = {found['n'] or found['m']}"),
    ),
    (r"(?:put |take )?(?:my )?pawn (?:reach )?home|reach home", _says("effect", "reached_home > 0")),
    (
        r"(?:put )?(?:my |first )*(?:pawn )?leavestart"
        r"(?:(?: my)?(?: first)? pawn| my first$)?"
        r"|(?:put )?(?:my |first )*pawn out|start(?= first)",
        _says("deed", "started"),
    ),
    (
        r"(?:seat |stuck )?(?:all (?:my |their )?(?:(?P<n2>\d+)pawns|pawn)|"
        + _HOW_MANY
        + r"(?P<n>\d+)pawns) (?:still |stuck |back )*"
        r"(?P<place>start|out|safety|home)(?: out)?",
        _pawns_there,
    ),
    (rf"{_HOW_MANY}(?P<n>\d+)squares ahead", _compared("state", "lead", ">=")),
    (r"(?:who )?(?:ahead|leader)", _says("who", "rank = 1")),
    (r"(?:who )?trailing", lambda found, rules: Fact("who", f"rank = {rules._sides}")),
    (r"(?P<colour>red|blue|yellow|green)", _says("who", "colour = '{colour}'")),
    (r"(?:within )?(?:my |their )?first (?:turn|go|round|try)", _says("time", "own_turn = 1")),
    (r"(?:within )?(?:my |their )?first (?P<n>\d+)(?:turns|rounds)", _says("time", "own_turn <= {n}")),
    (
        r"(?:my|their) (?P<n>\d+)th (?:turn|go)|(?:my|their) turn (?P<m>\d+)",
        lambda found, rules: Fact("time", f"own_turn = {found['n'] or found['m']}"),
    ),
    ("win", _says("fate", "mover_wins")),
    ("lose", _says("fate", "not mover_wins")),
]
_WITHIN = r"(?<!when )(?:within )?(?P<n>\d+)(?:turns|rounds)"
_STILL_IN_START = (
    r"(?:stuck |still )+start (?:when|over) (?:my |their )?(?:first )?(\d+)(?:turns|rounds)"
    r"|(?:take|wait|must) over (\d+)(?:turns|rounds) (?:until )?leavestart"
)


def _facts(text: str, rules: Rules, misses: Misses) -> Iterator[Fact | str | None]:
    """With `when` and `often` between them. None is a term that fits nothing."""
    at, leaves = 0, has(text, "leavestart|pawn out")
    readers = [(_WITHIN, _says("time", "own_turn <= {n}"))] * leaves + _FACTS
    while at < len(text):
        matches = ((found, read) for pattern, read in readers if (found := whole(pattern).match(text, at)))
        end, fact = next(((found.end(), fact) for found, read in matches if (fact := read(found, rules))), (0, None))
        term = text[at:].split()[0]
        if fact or term in ("when", "often"):
            yield fact or term
        elif not has(term, _SOFT):
            misses.note([term])
            yield None
        at = (end or at + len(term)) + 1


def _is_about_one_move(facts: list[Fact], terms: Terms, text: str) -> bool:
    roles = [fact.role for fact in facts]
    acts = [at for at, role in enumerate(roles) if role in ("deed", "effect")]
    if "ending" in roles:
        return len(facts) == 1 and "everyone" not in terms.quiet
    if (
        any(roles.count(role) > 1 for role in ("card", "deed", "time", "who", "fate", "state"))
        or "everyone" in terms.quiet
    ):
        return False
    if "who" in roles and acts and roles.index("who") > acts[0]:  # "bump the leader": the table names no victim.
        return False
    if has(text, "bumped") and ("who" in roles or "fate" in roles or "time" in roles or terms.quiet & {"i", "you"}):
        return False
    if "effect" in roles and any("action = 'pass'" in fact.sql for fact in facts):
        return False
    if has(text, "and") and len(acts) > 1:
        return False
    if roles == ["card"] or sorted(roles) == ["card", "time"]:
        return has(text, "draw")
    return bool(acts) or "state" in roles or ("fate" in roles and "time" in roles and len(roles) > 2)


def _says_more_than_a_row_can(terms: Terms, text: str, rules: Rules) -> bool:
    """Wordings whose facts would each be read, but as another question."""
    named = [card for card in rules._deck if card.name in cards_in(text)]
    is_first_person = bool(terms.quiet & {"i", "you"}) and "someone" not in terms.quiet
    return (
        has(text, r"\d+ time|howmany (?:other |own )?pawn")  # Repeats, and a number of pawns rather than of moves.
        or has(text, rf"{_BUMP} {_HOW_MANY}\d+\w*.* pergame")  # A total over the game.
        or (has(text, f"{_BUMP} my pawn") and not is_first_person)  # The table names no victim.
        or (has(text, "(?:back|forward) 1(?:squares)?") and not (has(text, "back") and {c.back for c in named} == {1}))
        or ("get" in terms.quiet and has(text, r"(?<!1 move )\d+pawns (?:home|safety)(?! atonce)"))
        or (terms.typed.get("out") == "out" and has(text, r"all (?:my |their )?\d*pawns? out(?! atonce)"))  # Or Home?
        or ("for" in terms.quiet and has(text, r"(?:pass|waste|stuck) (?:my |their )?first \d+(?:turns|rounds)"))
        or has(text, "player (?:first|second|last) win")  # It may be the rank or the seat.
    )


def _joined(facts: list[Fact]) -> str:
    return " and ".join(fact.sql for fact in facts)


def _split(read: list[Fact | str], has_a_subject: bool) -> tuple[list[Fact], list[Fact]]:
    """What is counted, and among what: a clause with `when`, the card, and a move that is the question's subject."""
    where, given = list[Fact](), list[Fact]()
    target = where
    for item in read:
        if isinstance(item, str):
            target = given if item == "when" else where
        else:
            target.append(item)
    roles = [fact.role for fact in where]
    acts = [fact for fact in where if fact.role in ("deed", "effect")]

    def is_given(fact: Fact) -> bool:
        if fact.role == "time":  # On that turn, rather than within so many.
            return " = " in fact.sql and not acts and "card" not in roles
        if fact.role == "who":
            return "fate" in roles or "rank" in fact.sql
        is_the_subject = len(acts) > 1 and fact is acts[0] and not has_a_subject
        return is_the_subject or (fact.role == "card" and "time" not in roles)

    moved = [fact for fact in where if is_given(fact)] if len(where) > 1 else []
    return [fact for fact in where if fact not in moved], sorted(given + moved, key=lambda fact: fact.role != "time")


def _leaving_start(rules: Rules) -> str:
    """For the first time, which Sorry! can do too. Where all pawns begin in Start, no other move can come first."""
    is_plain = not (rules.start_on_entry or rules.teams or any(card.push for card in rules._deck))
    return "action <> 'pass'" if is_plain else "(started or action = 'sorry')"


def event_meant(terms: Terms, text: str, rules: Rules, misses: Misses) -> Event | None:
    is_one_player = bool(terms.quiet & {"i", "you"}) or has(text, "my")
    if "can" in terms.typed:  # "how often can't you use a 7"
        text = whole(r"(?<=often )not (a#\w+)$").sub(r"waste \1", text)
    if _says_more_than_a_row_can(terms, text, rules):
        return None
    if waiting := whole(_STILL_IN_START).fullmatch(without(text, _SOFT.replace("still|", ""))):
        return Event(f"{'seat = 0 and ' * is_one_player}own_turn > {waiting[1] or waiting[2]} and moves_made = 0")
    by = "card" if has(text, "bycard|which card") else None
    read = list(_facts(without(text, "bycard|which card|most$|^most") if by else text, rules, misses))
    facts = [item for item in read if isinstance(item, Fact)]
    if None in read or not _is_about_one_move(facts, terms, text):
        return None
    has_a_subject = bool(terms.quiet & {"i", "you", "we", "someone"}) or has(text, "player")
    where, given = _split([item for item in read if item], has_a_subject)
    if terms.typed.get("when") == "after" and all(
        {"deed", "effect"} & {fact.role for fact in each} for each in (where, given)
    ):
        return None  # Two moves, or two things in an order.
    if terms.share_of in _ACTS and facts[0].role in ("deed", "effect"):
        where, given = facts[1:], facts[:1]
    if terms.share_of in ("turn", "move") and not given and facts[0].role != "ending":
        return Event(_joined(where), "true", by)
    if {"fate", "state"} <= {fact.role for fact in where}:  # It may mean at the end of the game, or at any time.
        return None
    times = [fact for fact in where if fact.role == "time"]
    if not where or ("by" in terms.quiet and any(" = " in fact.sql for fact in facts if fact.role == "time")):
        return None
    if times and not given:
        where = [
            *times,
            *(
                Fact("deed", _leaving_start(rules)) if fact.sql == "started" else fact
                for fact in where
                if fact not in times
            ),
        ]
    is_mine = is_one_player if times else "i" in terms.quiet and facts[0].role != "ending"
    if is_mine and not given and not by and not any(fact.role == "who" for fact in facts):
        where.insert(0, Fact("who", "seat = 0"))
    return Event(_joined(where), _joined(given) or None, by)
