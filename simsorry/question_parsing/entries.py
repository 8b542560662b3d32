"""The word patterns (frames) by which a typed question is matched to a ready-made question in the catalogue of `ask`.

Questions about changes of rules are read elsewhere.
"""

from simsorry.question_parsing.frames import meaning_among

_IN_ORDER = (
    "((go|move|play|start) (first|second|last)|first|(first|second|start) player|player? who (start|(go|move) first))"
)
_GAINS = "(still? (have|get|give (you|me)?)? (a|any)? much? (edge|headstart)|matter much?|help (you|me)? win?)"
_SIZES = "(N* (or|and|versus|to)? N player|N player (or|and|versus) N player)"
_QUICKER = "(faster|shorter|longer)"
_LUCK = "((only|all|most)? (all|only)? based? luck)"
_SKILL = "((a game)? (any|much|all|most|only)? based? skill based?)"
_OF_THE_GAME = "(GAME|win GAME?)"
_FIRST_START = "(leavestart|get (a|(my|your) first|first) pawn (OUT|leavestart))"
_CHILD = "((a|my|your)? child)"


def _advice(habit: str) -> list[str]:
    return [
        f"should (i|you|a player) always? {habit}",
        f"always? (a? should|best|better|good|help) always? {habit}",
        f"always? {habit} (a? should|help|good)",
    ]


_FRAMES = {
    "handicap": [
        f"(what|which|howmuch) a? (fair|good|best)? (handicap|headstart) (should|need)? (i|we|you)? "
        f"((give|for) {_CHILD}|{_CHILD} (need|get|have))",
        "(what|which) a? (fair|good) (handicap|headstart)",
        f"how (can|should)? (i|we|you) make GAME? (fair|even) for {_CHILD}",
    ],
    "token-worth": [
        "(what|howmuch) (@fire_and_ice|ice and fire|ice|fire) token? each? worth",
        "which? (better|worth more)? (ice or fire|fire or ice) (better|worth more)?",
        "(ice|fire) (better|worth more) than (ice|fire)",
    ],
    "neighbour": ["matter who (sit|play|go)? neighbour"],
    "first": [
        f"howmuch? {_IN_ORDER} {_GAINS}",
        f"howmuch? (a|any)? much? edge (for|from)? {_IN_ORDER}",
        f"howmuch? (a|any)? much? ({_IN_ORDER}|order) edge",
        f"(better|best|good|bad|worse|help|matter) {_IN_ORDER} (or go? (first|second|last))?",
        f"{_IN_ORDER} (better|best|good|bad|worse|fair|win_more)",
        "(i|you) win_more when (i|you) go (first|second|last)",
        "howmuch? order matter",
        "relative always? insists (start|go first) help them win?",
    ],
    "seats": [
        "GAME a? fair game?",
        "(which|what) (seat|colour) (best|worst|better|win most|have (a|any)? edge)",
        "(which|what) (best|worst) (seat|colour)",
        "(1|any) seat better than other",
        "where should (i|you) sit",
        "matter (where (i|you|we) sit|which (seat|colour) (i|you) (have|pick|take|play)?)",
    ],
    "pawns": [
        "3 pawn? (versus|or) 4 pawn GAME? howlong",
        "howlong GAME (take|last)? with 3 pawn each? ((versus|or|instead) 4 pawn?)?",
        f"howmuch {_QUICKER} a 3 pawn game than a 4 pawn (game|1)",
        f"(GAME? much? {_QUICKER}|howmuch {_QUICKER} GAME?) with 3 pawn each? ((instead|than) with? 4 pawn?)?",
    ],
    "players": [
        f"what? average? (howlong GAME|GAME howlong) (take|last)? ((with|for) {_SIZES})?",
        f"howmany (turn|minute) (GAME (take|last)?|take win) ((with|for) {_SIZES})?",
        "howlong take (win|play GAME?|end GAME)",
        f"GAME? much? {_QUICKER} with ((less|more) (people|player)|{_SIZES})",
    ],
    "leave-start": [
        f"(howlong|howmany TURN) take? (until|you|me)? (i|you)? can? {_FIRST_START}",
        f"what? average wait {_FIRST_START}",
        f"howlong (i|you) (stuck|wait) start|howlong (i|you) must? wait (until (i|you))? {_FIRST_START}",
    ],
    "who-is-better": [
        "(howmany game|howlong a series) (YOU|relative and i)? (need|must|take)? play? (until YOU)? know "
        "who (better|best) player?",
    ],
    "luck": [
        "sorry a game (luck or skill|skill or luck)|how (luck|skill) GAME",
        f"howmuch? {_OF_THE_GAME}? a? ({_LUCK}|{_SKILL}) ((or|versus) GAME? ({_LUCK}|{_SKILL}))? GAME?",
        "howmuch (luck|skill) (GAME (take|need)|matter) GAME?",
        f"{_OF_THE_GAME}? more (luck (or|than) skill|skill (or|than) luck)",
        "(luck more matter than skill|skill more matter than luck|(luck|skill) matter)",
        "any skill GAME? (at all|or only luck)",
        f"relative says {_SKILL} relative says {_LUCK} who_is_right",
        "OFTEN (better|best) player win",
    ],
    "counting": [*_advice("counting"), f"counting (work|{_GAINS})", "relative counting have play help them"],
    "card-worth": [
        "(which|what) ((best|worst) (card|roll)|(card|roll) (best|worst) 1?) (DRAW|get|deck|GAME)?",
        "(what|howmuch) each (card|roll) worth",
        "rank card (by worth)?",
        "CARD (better|worse|worth more) than CARD",
        "which better CARD or CARD",
        "(howmuch|what) CARD worth|how (good|worth) CARD|CARD a (good|bad) card",
    ],
    "keep-in-start": _advice(
        "(keep|leave|hold) (a|1) pawn back? start (for|incase YOU (get|draw)) (a#sorry|#sorry|sorry)"
    ),
    "wait-for-four": _advice("wait by_entry (hoping? for|incase YOU (get|draw)) a#4"),
    "always-start": _advice("LEAVE_START (IF_POSSIBLE|asap)?"),
    "hit-leader": _advice("(attack|bump|hit) leader IF_POSSIBLE?"),
    "safety-block": ["often MY own pawn block (me|you|each_other)? (safety|row)"],
    "comeback": [
        "OFTEN YOU? comeback (from? trailing)?|can YOU still? comeback from? trailing",
        "(when? YOU trailing (YOU still? have hope|(can|OFTEN) YOU still? win))",
        "can (YOU still? win from? trailing|player trailing still? win)",
        "OFTEN (trailing player|(who|player) trailing) (at halftime)? (comeback|win)",
    ],
    "assumptions": ["how sensitive result assumption", "assumption matter"],
}


def entry_meant(text: str) -> str | None:
    """Gives the name of the ready-made question in the catalogue of `ask` that `text` matches, or None.

    The names `seats` and `assumptions` each stand for several questions, of which the caller picks one by the number of
    players or by the edition.
    """
    return meaning_among(_FRAMES, text)
