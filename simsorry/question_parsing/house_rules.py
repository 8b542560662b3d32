"""The reading of a clause that asks for a house rule, such as that a pawn may not jump its own colour."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simsorry.kinds.board import BoardRules
from simsorry.question_parsing.amounts import Changes
from simsorry.question_parsing.frames import fits, the_only

_WHO = "(ALL_OF_US|a player|anyone|a? pawn)"
_ANY_SLIDE = "(any|each|all) slide (even MY own colour)?"
_CANNOT_MOVE = "(stuck|(can|could) not (move|use|play))"


@dataclass(frozen=True)
class _Deed:
    """An action that a house rule can allow, ban, force or make optional, with the value of `setting` for each case.

    `frame` is the word pattern by which a question names the action.
    """

    setting: str
    frame: str
    may: Any = None
    may_not: Any = None
    must: Any = None
    need_not: Any = None


_DEEDS = (
    _Deed("jump_own", "JUMP OWN", may=True, may_not=False),
    _Deed("board.jump_in_row", "JUMP (OWN|(other|more) pawn|a? pawn) MY? row|jump MY? row", may=True, may_not=False),
    _Deed("land_on_own", "(bump OWN|land OWN and bump)", may="bump"),
    _Deed("leave_safety", "(BACK move? (out|from) MY? safety|leave MY? safety back?)", may=True, may_not=False),
    _Deed("back_past_entry", "BACK past MY? own? (start|entry)", may=True, may_not=False),
    _Deed(
        "may_pass_turn_off",
        "((go|move) past|pass) MY? own? safety (and (more lap|go lap again|go round_again))?",
        may=True,
        may_not=False,
    ),
    _Deed("slide_riders", "(slide (at all)?|(use|ride) any? slide)", may_not="none"),
    _Deed("slide_riders", f"((use|ride|slide) {_ANY_SLIDE}|slide (any|each) colour)", may="all"),
    _Deed("slide_riders", "(slide OWN_COLOUR|(use|ride) OWN_COLOUR slide) also?", may="all", may_not="others"),
    _Deed("overshoot", "overshoot home?", may="home", may_not="blocked"),
    _Deed(
        "overshoot",
        "(DRAW|get|have) a? exact GET_HOME|GET_HOME (by|with)? a? exact|land exact home",
        must="blocked",
        need_not="home",
    ),
    _Deed("swap_optional", "swap (with? a#11)? (when ALL_OF_US can not (go|move) forward)?", need_not=True),
    _Deed("swap_optional", "swap (with? a#11)? when ALL_OF_US can not (go|move) forward", must=False),
    _Deed("must_move", "pick? pass ((a|MY) TURN)? anytime?", may=False, may_not=True),
    _Deed("must_move", "move IF_POSSIBLE?", must=True, need_not=False),
    _Deed("must_bump", "bump OTHER? IF_POSSIBLE?", must=True, need_not=False),
    _Deed("must_start", "LEAVE_START IF_POSSIBLE?", must=True, need_not=False),
    _Deed("clear_entry", "clear MY? entry", must=True, need_not=False),
    _Deed("start_move", "LEAVE_START with? any forward? card (not only a#1 or (a#2|2))?", may="count"),
)

# Each of these holds a setting, a value, and the frame of a whole clause that asks for that value.
_RULES: tuple[tuple[str, Any, str], ...] = (
    ("teams", True, "(we|you)? (play? (in_teams|teams)|(have|play with) teams|play with partner)"),
    ("again_after_bump", True, "a? bump give (ALL_OF_US|you)? a? more (roll|go|turn)"),
    ("stacks", "guarded", "((we|GAME)? have? not|(we|you)? (remove|play? without)) any? (blockade|block)"),
    ("places", True, "(we|you)? places"),
    ("land_on_own", "bump", "land OWN (bump|bumped|(send|sent) back? start)"),
    (
        "slide_riders",
        "none",
        "((we|board|GAME)? have? not|(we|you|GAME)? play? without|we not (have|use)) any? slide (at all)?",
    ),
    ("slide_riders", "none", "(we|you)? only? (remove|ignore) all? slide|slide remove"),
    ("slide_riders", "owner", f"{_WHO} (CAN only|only CAN?) (slide OWN_COLOUR|(use|ride) OWN_COLOUR slide)"),
    ("slide_bumps_own", False, "a? slide (not (bump|hit) OWN|spare OWN|only (bump|bumped) opponent pawn?)"),
    ("swapped_pawn_slides", False, "a? swapped pawn (not|(can|could) not) slide"),
    (
        "overshoot",
        "home",
        "(ALL_OF_US? not need|not|(we|you)? (remove|play? without)) a? exact (rule|need)? GET_HOME?"
        "|home (not need|need not) a? exact",
    ),
    ("overshoot", "blocked", "ALL_OF_US need a? exact GET_HOME?|home need a? exact"),
    ("overshoot", "bounce", f"{_WHO} bounce back? (from? home|when ALL_OF_US overshoot home?)"),
    ("swap_optional", False, "a? swap must"),
    ("again_when_stuck", False, f"ALL_OF_US not GO_AGAIN (after|with)? a#2 when? ALL_OF_US {_CANNOT_MOVE}"),
    ("start_move", "count", "any forward? card (CAN|let you)? LEAVE_START"),
    (
        "start_on_entry",
        True,
        "ALL_OF_US (begin|start) with (1|a) pawn already? (OUT|MY? entry)|1 pawn each? (begin|start) (OUT|MY? entry)",
    ),
    ("start_on_entry", False, "all pawn (begin|start) start"),
    ("reshuffle", "always", "(we|you) shuffle (deck|each card back)? after each (card|draw)"),
)


def _ways_to_rule(deed: _Deed) -> Iterator[tuple[Any, str]]:
    does = f"({deed.frame})"
    yield deed.may, f"{_WHO} always? CAN (also|always)? {does}|{does} allowed anytime?|let {does}"
    yield (
        deed.may_not,
        (
            f"{_WHO} ((can|could|must) not|not allowed|not can) {does}|{does} (not allowed|banned)"
            f"|(we? banned|not) {does}"
        ),
    )
    yield deed.must, f"{_WHO} always? must always? {does}|{does} must"
    yield deed.need_not, f"{_WHO} not must {does}|{does} (optional|not must)"


def _with_a_number(clause: str) -> Iterator[Changes]:
    frames = {
        "pawns_to_win": "(ALL_OF_US only? (need|must get) only?|only) n=(N) pawn home win"
        "|first player? (get|with|have)? m=(N) pawn home win",
        "max_turns": "(we|you) (stop|end) GAME after n=(N) turn|GAME (stop|end) after m=(N) turn",
    }
    for key, frame in frames.items():
        if (found := fits(frame, clause)) and (number := int(found["n"] or found["m"])):
            yield {key: number}
    closed_up = "ALL_OF_US only? (get|have) n=(N) try but? only? when MY? pawn MY? row closed_up"
    if found := fits(closed_up, clause):
        yield {"tries": int(found["n"]), "tries_closed_up": True}
    if fits("first pawn home win", clause):
        yield {"pawns_to_win": 1}


def _on_the_board(clause: str, rules: BoardRules) -> Iterator[Changes]:
    if found := fits("(each|all)? where=(corner|entry) (safe|a? safesquare)", clause):
        yield {"board.safe": sorted({*rules.board.safe, rules.board.entry if found["where"] == "entry" else 0})}
    if rules.board.safe and fits("((we have)? not|(we|you)? (remove|play? without)) any? safesquare", clause):
        yield {"board.safe": []}
    if rules.stacking and not rules.two_dice and fits("(we|you)? (play? with|use|have|roll) 2 die", clause):
        yield {"two_dice": True} | {f"cards.{card.name}.again": "no" for card in rules.deck if card.again != "no"}
    found = fits("((we have)? not|(we|you)? (remove|play? without)) token=(ice|fire)", clause)
    if found and (token := found["token"]) in rules.tokens_in_play:
        yield {f"cards.{card.name}.{token}": False for card in rules.deck if getattr(card, token)}


def house_rule_meant(clause: str, rules: BoardRules) -> Changes | None:
    meanings = [{setting: value} for setting, value, frame in _RULES if fits(frame, clause)]
    for deed in _DEEDS:
        meanings += [
            {deed.setting: value} for value, frame in _ways_to_rule(deed) if value is not None and fits(frame, clause)
        ]
    return the_only([*meanings, *_with_a_number(clause), *_on_the_board(clause, rules)])
