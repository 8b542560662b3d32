"""Questions about what a change of rules would do. Each clause must be one change, and all of it."""

import re
from collections.abc import Callable
from typing import Any

from simsorry.language.frames import Frame, Misses, cards_in, has, whole, without
from simsorry.rules.ruleset import Rules

Changes = dict[str, Any]

# What asks for the effect of something.
MOOD = "whatif|effect|matter|happens|quicker|howlong|how|(?:more|less|reward) (?:skill|luck|edge)|skill matter more"
_AROUND = "what|howmuch|says|pergame|rule|edition|player|deck|sorry|take$|last$|^when"
_NEW_CARD_COPIES = 4
_CARDS = r"CARD(?: (?:and |or )?CARD)*"
_INSTEAD = r"(?: instead(?: \d+(?:pawns|squares|cards)?| CARD)?)?"
_MAY = r"(?P<no>not )?(?:can )?"


def _copies(rules: Rules, card: str) -> int:
    return next((each.copies for each in rules.cards if each.name == card), 0)


def _recount(text: str, rules: Rules, new: Callable[[int], float]) -> Changes | None:
    counts = {f"cards.{card}.copies": new(_copies(rules, card)) for card in cards_in(text)}
    is_whole = all(count >= 0 and count == int(count) for count in counts.values())
    return {key: int(count) for key, count in counts.items()} if is_whole else None


def _deck_change(clause: str, rules: Rules) -> Changes | None:
    text = without(clause, "card|only")

    def says(pattern: str) -> re.Match[str] | None:
        return whole(pattern).fullmatch(text)

    def number() -> int:
        return int(next(term for term in text.split() if term.isdecimal()))

    if says(r"remove a#\w+|take a#\w+ out|a#\w+ (?:remove|less)|less a#\w+"):
        return _recount(text, rules, lambda now: now - 1)
    if says(rf"(?:remove|not) (?:all )?{_CARDS}(?: all)?|take (?:all )?{_CARDS} (?:all )?out|(?:all )?{_CARDS} remove"):
        return _recount(text, rules, lambda now: 0)
    if says(r"remove \d+ CARD|take \d+ CARD out|\d+ less CARD|\d+ CARD (?:less|remove)"):
        return _recount(text, rules, lambda now: now - number())
    if says(r"add \d+ (?:more )?CARD|\d+ more CARD(?: add)?|\d+ CARD (?:add|more)"):
        return _recount(text, rules, lambda now: now + number())
    if says(rf"double (?:howmany |all )?{_CARDS}|{_CARDS} double"):
        return _recount(text, rules, lambda now: 2 * now or -1)
    if says(rf"halve (?:howmany )?{_CARDS}|{_CARDS} halve"):
        return _recount(text, rules, lambda now: now / 2 or -1)
    if says(rf"\d+ CARD{_INSTEAD}|(?:set )+(?:howmany )?CARD (?:set )?\d+") and len(cards_in(text)) == 1:
        return _recount(text, rules, lambda now: number())
    if says(rf"(?:add )?{_CARDS}(?: add)?"):  # How many is plain only for kinds that the deck lacks.
        is_one = has(text, r"add a#\w+|a#\w+ add")  # It may mean one card, or one kind.
        return _recount(text, rules, lambda now: -1 if now or is_one else _NEW_CARD_COPIES)
    if says("(?:not|remove) (?:fifth|more) #1|(?:fifth|more) #1(?: remove)?") and _copies(rules, "1") == 5:
        return {"cards.1.copies": 4}
    return None


def _card_change(clause: str, rules: Rules) -> Changes | None:
    """What a card can do."""
    text = without(clause, "card|pawn|my|move|go|draw|other|between 2pawns|take|put")
    cards, does = cards_in(text), without(text, _CARDS)
    if steps := whole(rf"(?:can )?(?P<way>back|forward) (?P<count>\d+)(?:squares)?{_INSTEAD}").fullmatch(does):
        has_it = all(any(card.name == name and getattr(card, steps["way"]) for card in rules._deck) for name in cards)
        return {f"cards.{cards[0]}.{steps['way']}": int(steps["count"])} if len(cards) == 1 and has_it else None
    found = whole(rf"(?:{_MAY}|(?P<gone>remove ))(?P<action>split|swap|leavestart|out|start|again|back)").fullmatch(
        does
    )
    if not found or (found["action"] == "back" and not found["no"]):
        return None
    action, is_on = (
        {"leavestart": "start", "out": "start"}.get(found["action"], found["action"]),
        not (found["no"] or found["gone"]),
    )
    if not cards and not is_on and action in ("split", "swap"):
        cards = [card.name for card in rules._deck if getattr(card, action)]
    if not all(_copies(rules, card) for card in cards) or (action == "start" and rules.start_move == "count"):
        return None
    value = {"again": ("no", "must"), "back": (0, 0)}.get(action, (False, True))[is_on]
    return {f"cards.{card}.{action}": value for card in cards} or None


def _guard_or_ending(clause: str, rules: Rules) -> Changes | None:
    if squares := whole("(?:each )?(corner|entry)(?: square)? (?:safe|safesquare)").fullmatch(clause):
        return {"board.safe": sorted({*rules.board.safe, rules.board.entry if squares[1] == "entry" else 0})}
    if re.fullmatch("first (?:1pawns|pawn) home win", clause):
        return {"pawns_to_win": 1}
    found = whole("(?:not|remove) (ice|fire)|(ice|fire) remove").fullmatch(clause)
    if not found or (token := found[1] or found[2]) not in rules._tokens:
        return None
    return {f"cards.{card.name}.{token}": False for card in rules._deck if getattr(card, token)}


_SIZES = {
    "pawns_to_win": r"(?:first |only |must )*(\d+)pawns home win|win (?:when |only |must )*(\d+)pawns home",
    "tries": r"(\d+) try(?: leavestart)?",
    "board.safety": rf"(?:set )?safety (?:only |set )*(\d+)(?:squares)?(?: long)?{_INSTEAD}"
    r"|(\d+)squares (?:long )?safety",
    "board.side_length": rf"(?:each )?(?:board )?side (?:board )?(?:only )?(\d+)squares(?: long)?{_INSTEAD}"
    r"|(?:board )?(\d+)squares (?:each )?side",
    "max_turns": r"(?:stop|end) (?:when )?(\d+)turns|(\d+)turns stop|turn stop (\d+)",
}

_OWN = "own|my pawn"
# A meaning is the setting, its value, and its value if the clause is negated. A dash is no reading.
_FRAMES = (
    Frame("again_when_stuck true false", "a?#2 & stuck|waste & again", "draw card still"),
    Frame("again_when_stuck false true", "a?#2 & stuck|waste & end (?:my )?turn", "draw card"),
    Frame("swapped_pawn_slides true false", "swap pawn|other|victim & swap|victim & slide|aslide", "a?#11 ride land"),
    Frame("slide_bumps_own true false", f"slide|aslide & bump|bumped & {_OWN}", "colour"),
    Frame("slide_bumps_own false true", f"slide|aslide & spare|safe & {_OWN}", "colour"),
    Frame("slide_bumps_own false -", "slide|aslide & only bump other|bump only other"),
    Frame("slide_riders owner -", "slide|aslide & only & own|my colour", "colour ride work"),
    Frame("slide_riders all -", "slide|aslide & all|each|any", "colour ride own work"),
    Frame("slide_riders all others", "slide|aslide & own|my colour", "colour ride"),
    Frame("slide_riders - none", "slide", "all board"),
    Frame("land_on_own bump blocked", f"land & {_OWN} & bump|bumped", "colour"),
    Frame("land_on_own bump -", f"can bump & {_OWN}"),
    Frame("jump_own true false", f"jump|pass|past & {_OWN}", "colour"),
    Frame("leave_safety true false", "back|a?#4 & safety & out|leave", "a?#4 a?#10 or"),
    Frame("leave_safety true false", "safety & leave|back", "back"),
    Frame("back_past_entry true false", "back & past|pass & start|entry", "own a?#4"),
    Frame("may_pass_turn_off true false", "past|pass & safety", "own lap more again keep board and"),
    Frame("may_pass_turn_off true -", "can & lap & more|again|instead", "board safety reach"),
    Frame("overshoot bounce blocked", "bounce & home|overshoot", "back card draw"),
    Frame("overshoot home -", "optional & exact", "home land reach draw card"),
    Frame("overshoot blocked home", "exact", "must home land reach draw card"),
    Frame("overshoot home blocked", "can & overshoot", "home card reach draw still"),
    Frame("swap_optional false -", "must & swap", "a?#11 when_stuck other"),
    Frame("swap_optional true -", "optional & swap", "a?#11"),
    Frame("must_move false -", "optional move|move optional|pass optional", "asap always"),
    Frame("must_move false true", "can & pass", "always turn pick"),
    Frame("must_move true -", "must move", "asap always"),
    Frame("start_move count -", "leavestart|start|pawn out & any|each & card", "forward put"),
    Frame("start_move count -", "leavestart|start|pawn out & optional & a?#1 or a?#2", "draw"),
    Frame(
        "start_on_entry true false",
        "begin|start|already & (?<!each )(?:1pawns|pawn) (?:already |begin |start )?(?:out|entry)",
        "each",
    ),
    Frame("must_bump true -", "must bump", "asap always other"),
    Frame("must_start true -", "must (?:leavestart|put pawn out)", "asap always"),
    Frame("places true false", "places"),
    Frame("reshuffle always -", "shuffle & each (?:card|draw|turn|go|move)|always", "card back draw discard"),
    Frame("reshuffle always -", "card & put|go & back & each|straight|always", "draw"),
)
_IN_ANY_CLAUSE = "can my their pawn go move when"
_NOT_ONLY = "(?:not|instead) (?:only )?a?#1 or a?#2"  # "any card, not just a 1 or a 2"


def _setting_change(clause: str, quiet: frozenset[str], misses: Misses) -> Changes | None:
    clause = without(clause, _NOT_ONLY) + " any" * ("any" in quiet)
    negations = len(whole("not|remove").findall(clause))
    for frame in _FRAMES:
        setting, *values = frame.meaning.split()
        if "into" in quiet and setting == "leave_safety":  # Backing in is another rule.
            continue
        if (
            negations < 2
            and values[negations] != "-"
            and frame.fits(clause, f"{_IN_ANY_CLAUSE} not remove any", misses)
        ):
            return {setting: {"true": True, "false": False}.get(values[negations], values[negations])}
    return None


def _size_change(clause: str) -> Changes | None:
    for key, pattern in _SIZES.items():
        if found := whole(pattern).fullmatch(clause):
            return {key: int(next(filter(None, found.groups())))}
    return None


def _clauses(text: str) -> list[str]:
    """An `and` between two cards joins a list, and one before going round again joins one thought."""
    return [
        part.strip()
        for part in re.split(
            r"(?<!\S)(?:and|but)(?! a?#\w+(?: and| or| card| add|$)| lap| go lap| more lap)(?!\S)", text
        )
    ]


def changes_meant(text: str, quiet: frozenset[str], rules: Rules, misses: Misses) -> Changes | None:
    """Of a text from which the table has been taken. It is empty if nothing more is said."""
    changes: Changes = {}
    for clause in _clauses(without(without(text, MOOD), _AROUND)):
        clause = without(clause, "^when|when$")
        if not without(clause, "only|each|pick|instead(?: \\d+(?:pawns|players)?)?|can|card|set|my"):
            continue
        found = (
            ("everyone" not in quiet and _deck_change(clause, rules))  # The deck has no copies for each player.
            or _size_change(clause)
            or _guard_or_ending(clause, rules)
            or _setting_change(clause, quiet, misses)
            or _card_change(clause, rules)
        )
        if not found or found.keys() & changes.keys():
            return None
        changes |= found
    return changes
