"""The things that a question can say about one row of the table of moves, each with its condition for `count`."""

from collections.abc import Callable
from dataclasses import dataclass

from simsorry.core.ruleset import Ruleset
from simsorry.question_parsing.frames import cards_in, fits, numbers_in, the_only

SHARE = "(what? share all?)"
_SIGNS = {"over": ">", "past": ">", "under": "<", "atleast": ">=", "ormore": ">=", "atmost": "<=", "orless": "<="}
_SIGNS |= {"within": "<=", "exact": "=", "only": "="}
_SOME = "((over|under|atleast|atmost|exact|only)? N (ormore|orless)?)"
_VICTIM = "(OTHER|a pawn)"
_TO_START = "(back start?|start)"


@dataclass(frozen=True)
class Event:
    """Something whose frequency a question asks for, in the form of the arguments of the command `count`.

    `where` is the condition to count, `given` limits the moves that the share is of, and `by` groups the result.
    """

    where: str
    given: str | None = None
    by: str | None = None


Parts = dict[str, str]  # This holds the terms that a frame captured, by the name of each capture.
# Each frame is paired with the function that makes an event from its captures.
EventFrames = tuple[tuple[str, Callable[[Parts, Ruleset], Event | None]], ...]


@dataclass(frozen=True)
class Fact:
    """A word pattern (frame) that a question may contain, and the condition for the command `count` that it means.

    In the condition, `{compared}` stands for a comparison with the number in the question, such as `>= 2`.
    """

    frame: str
    condition: str
    usual_sign: str = "="


# These facts say what a player does with a card. At most one of them describes a move.
DEEDS = (
    Fact("must split", "action = 'split' and not could_forward"),
    Fact("must BACK", "action = 'back' and not could_forward"),
    Fact("must pass (MY TURN)?|(can|could) not move|get? stuck", "action = 'pass' and options = 1"),
    Fact("pass ((a|MY) TURN)?|lose_a_turn|(can|could) not (use|play)|not can (use|play)", "action = 'pass'"),
    Fact("split", "action = 'split'"),
    Fact("swap (with OTHER)?", "action = 'swap'"),
    Fact("push OTHER?", "action = 'push'"),
    Fact("BACK", "action = 'back'"),
    Fact("(go|move) forward", "action = 'forward'"),
    Fact("LEAVE_START", "started"),
)
# These facts say what a move brings about.
EFFECTS = (
    Fact(f"bump ({_VICTIM} (back start?)?)?|hit {_VICTIM}|(send|sent) {_VICTIM} {_TO_START}", "bumped > 0"),
    Fact(f"(bump|hit|remove) OWN {_TO_START}?|(send|sent) OWN {_TO_START}", "bumped_own > 0"),
    Fact(f"(bump|bumped|hit) {_SOME} (opponent pawn?|pawn) atonce", "bumped {compared}", ">="),
    Fact("get? slide|(ride|take|use|land|hit|put you) a slide", "slid"),
    Fact("(get|put|move) a pawn home|reach home", "reached_home > 0"),
    Fact(f"(get|put) {_SOME} pawn home atonce", "reached_home {compared}"),
)
# These facts say what a player could have done.
CHANCES = (
    Fact("(can|could) split", "could_split"),
    Fact("(can|could) swap", "could_swap"),
    Fact("(can|could) slide", "could_slide"),
    Fact(f"(can|could) bump {_VICTIM}?", "could_bump"),
    Fact("(can|could) LEAVE_START", "could_start"),
    Fact("(have|get) a choice move?", "options > 1"),
    Fact("have not choice|only have 1 (choice|move)", "options = 1"),
    Fact(f"(have|get) {_SOME} (choice (pick from)?|move pick from)", "options {compared}"),
)
# These facts say where a player's pawns stand before a move.
STATES = (
    Fact(f"{_SOME} MY? pawn still? start", "in_start {compared}"),
    Fact(f"{_SOME} MY? pawn out? on_track", "on_track {compared}"),
    Fact(f"{_SOME} MY? pawn safety", "in_safety {compared}"),
    Fact(f"{_SOME} MY? pawn at? home", "at_home {compared}"),
)
# These facts name a move with a noun, as in "how many swaps".
NOUNS = (
    Fact("pass", "action = 'pass'"),
    Fact("split", "action = 'split'"),
    Fact("swap", "action = 'swap'"),
    Fact("push", "action = 'push'"),
    Fact("bump", "bumped > 0"),
    Fact("slide", "slid"),
)
# These facts follow a card that is the subject of the question, as in "how often is a 7 split".
OF_A_CARD = (
    Fact("must split|split must", "action = 'split' and not could_forward"),
    Fact("get? (waste|passed)|can not (use|play)", "action = 'pass'"),
    Fact("get? (swapped|use for a swap)", "action = 'swap'"),
    Fact("get? split", "action = 'split'"),
    Fact("get? (play|use) as? back", "action = 'back'"),
    Fact("get? (play|use) as? forward", "action = 'forward'"),
)


def any_of(*groups: tuple[Fact, ...]) -> str:
    return "(" + "|".join(fact.frame for group in groups for fact in group) + ")"


def compared(text: str, usual: str) -> str | None:
    signs, numbers = [_SIGNS[term] for term in text.split() if term in _SIGNS], numbers_in(text)
    return f"{signs[0] if signs else usual} {numbers[0]}" if len(signs) < 2 and len(numbers) == 1 else None


def condition_of(text: str, *groups: tuple[Fact, ...]) -> str | None:
    conditions: list[str | None] = []
    for fact in (fact for group in groups for fact in group if fits(fact.frame, text)):
        if "{compared}" not in fact.condition:
            conditions.append(fact.condition)
        elif comparison := compared(text, fact.usual_sign):
            conditions.append(fact.condition.format(compared=comparison))
    return the_only(conditions)


def card_is(text: str, rules: Ruleset) -> str:
    """Gives a condition for `count`, such as `card = '7'`, that selects moves made with any card named in `text`.

    In a game with dice the number is written without quotes.
    """
    names = [name if name.isdecimal() and rules.noun == "roll" else f"'{name}'" for name in cards_in(text)]
    return f"card = {names[0]}" if len(names) == 1 else f"card in ({', '.join(names)})"
