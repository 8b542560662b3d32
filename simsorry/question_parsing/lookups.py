"""The reading of a question about what the rules allow.

The answer states the rule, so "can I" and "can't I" are the same question.
"""

from simsorry.kinds.board import BoardRules
from simsorry.question_parsing.frames import cards_in, fits, has, meaning_among, spans

_WHO = "(YOU|A_PAWN)"
_MAY = f"((CAN {_WHO}?|{_WHO} not? CAN|banned) not? (still|ever|also)?)"
_MUST = f"((must {_WHO}?|{_WHO} not? (must|need)) always?)"
_ANYHOW = f"({_MAY}|{_MUST}|{_WHO} still?)"
_HAPPENS = "(happens when|whatif)"
_SLIDE = "((a|any|each|all)? (MY? own? colour?|COLOUR|opponent) slide OWN_COLOUR?)"
_A_BACK_CARD = "(with? (a#4|a#10|#4|#10))"
_OUT_OF_SAFETY = "((out|from) MY? safety)"
_SHELTER = "(MY? (safety|start|home|row))"
_CANNOT_MOVE = "(stuck|can not (move|go|use|play)|could not (move|go))"
_PASS = "(pass ((a|MY)? TURN)?|(refuse|pick not) move)"
_A_2 = "(a#2|#2)"
_NOTHING_OUT = "(when (YOU have (nothing|not pawn) OUT|all MY pawn still? start))"

_STACK = "(a? (OTHER|opponent|MY own?)? (blockade|block|add_up))"
_DOUBLE = "(doubles|a? double)"
_STREAK = f"(3 (#6|6|{_DOUBLE}) in_a_row?|(a#6|{_DOUBLE}) 3 time in_a_row?)"

_FRAMES = {
    "stacks": [
        f"(what {_STACK}|how {_STACK} work)",
        f"{_MAY} (JUMP|pass|(go|move|get) past|land|bump) {_STACK}",
        f"CAN {_STACK} (bumped|passed)",
    ],
    "share_safe": ["CAN ((2|different)? (colour|player)|OTHER) sharing (a|same)? safesquare"],
    "start_bumps": [f"{_MAY} bump (OTHER|a pawn) MY? entry when YOU? LEAVE_START"],
    "again_after_bump": [f"{_ANYHOW} get? (GO_AGAIN|a? more roll) (after|when|for) YOU? a? bump (OTHER|a pawn)?"],
    "again_after_home": [f"{_ANYHOW} get? (GO_AGAIN|a? more roll) (after|when|for) (YOU|A_PAWN)? GET_HOME"],
    "streak_limit": [f"({_HAPPENS} (YOU (DRAW|get))?|happens (after|with)?) {_STREAK}"],
    "streak_penalty": [f"YOU lose a pawn (after|for|when YOU (DRAW|get)) {_STREAK}"],
    "two_dice": [
        "howmany die (YOU (roll|use|need))?",
        "how 2 die work",
        f"{_MAY} split (MY? die|(a|MY)? roll) (between 2 pawn)?",
        f"{_ANYHOW} get? GO_AGAIN (after|with|for)? {_DOUBLE}",
    ],
    "undersides": [
        f"(how {_DOUBLE} work|{_HAPPENS} YOU (DRAW|get) {_DOUBLE})",
        f"{_ANYHOW} (use|get|move) underside die?",
    ],
    "bump_bonus": ["(what|howmuch) bonus for a? bump (OTHER|a pawn)?", "YOU get a bonus for a? bump (OTHER|a pawn)?"],
    "home_bonus": ["((what|howmuch) bonus|YOU get a bonus) for GET_HOME"],
    "ice": [
        "(how ice work|what ice)",
        "CAN (a? iced pawn|a? pawn with ice) (move|bumped|swapped|pushed|passed)",
        f"{_MAY} (move|bump|land|swap with?|JUMP|push) (a? iced pawn|a? pawn with ice)",
    ],
    "fire": ["(how fire work|what fire|what a? companion)"],
    "safe_squares": [
        "(what a? safesquare|any? safesquare|where safesquare|how safesquare work)",
        f"{_MAY} (land|bump|(bump|swap with) (OTHER|a pawn)|get? bumped) a? safesquare",
    ],
    "special_squares": ["what square N"],
    "places": ["(YOU|GAME)? places"],
    "must_bump": [f"{_MUST} bump OTHER? IF_POSSIBLE?", "bump (must|optional)", f"{_MAY} (refuse|pick not) bump OTHER?"],
    "must_start": [
        f"{_MUST} LEAVE_START ((with|when YOU (DRAW|get))? ANY_OF_CARDS)? IF_POSSIBLE?",
        "LEAVE_START (must|optional)",
    ],
    "clear_entry": [f"{_MUST} clear MY? entry", "must entry clear"],
    "tries": [
        f"howmany (try|roll) YOU (get|have) (LEAVE_START|{_NOTHING_OUT})?",
        f"(YOU get|{_MAY} have) N (try|roll) (LEAVE_START|{_NOTHING_OUT})?",
        f"{_MAY} roll N time (LEAVE_START|{_NOTHING_OUT})",
    ],
    "swapped_pawn_slides": [
        "(after (a|a#11) swap)? (opponent|swapped) pawn also? slide (when land a slide|after a swap)? also?",
        "YOU slide after a? swap",
    ],
    "slide_bumps_own": [
        "(a? slide|when YOU slide YOU) also? (bump|hit) OWN also?",
        f"{_ANYHOW} bump OWN (when YOU slide|with? a slide)",
        "when (OWN|my pawn) a? slide get? bumped also?",
    ],
    "slide_riders": [
        f"({_ANYHOW}|CAN COLOUR|COLOUR (get|CAN)?) (slide (OWN_COLOUR|(any|each|opponent|other) colour|COLOUR) slide?"
        f"|(ride|use|take|slide) {_SLIDE})",
        f"(when YOU land {_SLIDE} {_ANYHOW} slide|{_HAPPENS} YOU land {_SLIDE})",
        f"which slide {_MAY} (use|ride|take)",
        f"who CAN? (ride|use) {_SLIDE}|how slide work|any slide",
        f"slide (optional|must)|{_MUST} slide",
    ],
    "again_when_stuck": [
        f"{_ANYHOW} GO_AGAIN (with|after)? {_A_2} even? when YOU {_CANNOT_MOVE}",
        f"when? YOU? draw {_A_2} (but|and) YOU? {_CANNOT_MOVE} {_ANYHOW} GO_AGAIN",
        "a waste 2 still? GO_AGAIN",
    ],
    "swap_optional": [
        f"({_MUST}|{_MAY} refuse) swap (with OTHER)? (with? (a#11|#11))? (when YOU can not move 11? forward? 11?)?",
        "swap (optional|must)",
        f"YOU can not move 11? forward 11? {_MUST} swap (or {_MAY} {_PASS})?",
    ],
    "leave_safety": [
        f"({_MAY}|{_MUST}) (BACK {_OUT_OF_SAFETY}|leave MY? safety|BACK MY? safety) {_A_BACK_CARD}?",
        f"CAN? (a#4|a#10) (can not?)? (make (me|you)|(pull|move|take) (A_PAWN|me|you)) BACK? {_OUT_OF_SAFETY}",
    ],
    "back_past_entry": [
        f"{_MAY} BACK past MY? own? (start|entry) {_A_BACK_CARD}?",
        f"(i|my pawn)? only leavestart {_MAY} BACK ({_A_BACK_CARD}|4) asap?",
    ],
    "may_pass_turn_off": [
        f"{_MAY} ((go|move) past|pass) MY? own? safety (and (more lap|go? lap again|go round_again))?",
        f"{_MAY} (go lap again|go round_again|(go|take)? more lap)",
        f"{_MUST} (reach|(go|move|turn) into) MY? safety",
    ],
    "overshoot": [
        f"{_MUST} (DRAW|get|have)? a? exact (GET_HOME|win|end)",
        f"{_MUST} GET_HOME (by|with)? a? exact",
        f"({_MAY}|{_HAPPENS} YOU) overshoot home?",
        f"{_ANYHOW} bounce back? from? home",
        "home need a? exact",
    ],
    "passing": [f"{_MAY} JUMP OTHER", "CAN pawn JUMP each_other", "CAN OTHER JUMP (me|MY pawn)"],
    "board.jump_in_row": [f"{_MAY} (JUMP (OWN|(other|more) pawn|a? pawn) MY? (row|home)|jump MY? row)"],
    "tries_closed_up": ["(must MY? pawn MY? row|MY? pawn MY? row must) closed_up (for|get) (N|more) (try|roll)"],
    "jump_own": [f"{_MAY} JUMP OWN"],
    "land_on_own": [
        f"({_MAY}|{_HAPPENS} YOU) land OWN",
        f"(CAN|{_HAPPENS}) 2 (MY own?)? pawn (land? same|sharing (same|a|1)) square",
        f"{_MAY} have 2 (MY own?)? pawn (same|1) square",
    ],
    "must_move": [
        f"{_MUST} (move|make a move) (IF_POSSIBLE|even? when (bad for (me|you)|MY edge|YOU not like))?",
        "move (optional|must)",
        f"({_MAY} {_PASS}|pass allowed) (when YOU (not like move?|have a allowed move|can move))?",
        f"{_HAPPENS} YOU (stuck|(can|could) not move)",
    ],
    "reshuffle": [
        "when (YOU shuffle (discard|deck|card)?|(discard|deck|card) get? shuffle)",
        f"{_HAPPENS} ((card|deck) runout|YOU runout card)",
        f"{_ANYHOW} shuffle (discard|deck|card)? (after each (card|turn)|when (card|deck)? runout)",
    ],
    "start_on_entry": [
        "(1|a|all) pawn (begin|start) (OUT|start) (or they all start)?",
        "YOU (begin|start) with (1|a) pawn already? OUT",
        "where MY? pawn (begin|start)",
    ],
    "start_move": [
        f"{_MAY} (LEAVE_START|start) with? (ANY_OF_CARDS|any (card|roll))",
        f"({_MAY} use|YOU need|{_MUST} (DRAW|get|have)) ANY_OF_CARDS (LEAVE_START|start)",
        "CAN ANY_OF_CARDS LEAVE_START",
        "((what|which) (card|roll)? (YOU need|let (you|me)|CAN)|(what|which) (card|roll)|how YOU) LEAVE_START",
        "CARD move (you|me|A_PAWN) N square leavestart",
    ],
    "pawns": ["howmany pawn (YOU|everyone) (get|have|(start|begin|play) with)", "howmany pawn (apiece|each colour?)"],
    "pawns_to_win": ["howmany pawn (YOU (need|must) get?|must|need) home win"],
    "players": ["howmany (people|player)? CAN play", "CAN (N player? play|YOU play with N player)", "howmany player"],
    "hand": [
        "howmany card (YOU|everyone) (hold|(get|have) MY? hand|get? deal)",
        f"{_ANYHOW} (hold card|(hold|have|get) a hand card?)",
    ],
    "teams": [f"{_MAY} play (in_teams|teams)", "how teams work"],
    "bonus_stacks": ["bonus add_up"],
    "scoring": ["how (point work|YOU point|GAME point)"],
    "deck": [
        "howmany card (a? sorry? deck have?|game)?",
        "(what|which) card? deck|(what|which) card GAME?",
        "(what|howmany face) die have?",
    ],
    "safety_zone": [
        "(how (safety|row) work|what (safety|row)|howlong (safety|row)|howmany square (safety|row) have?)",
        f"{_MAY} (BACK into MY? (safety|home)|(reach|(go|move) into) MY? safety back) {_A_BACK_CARD}?",
        f"{_MAY} (bump (OTHER|a pawn)|get? bumped) MY? (safety|row)",
        "(YOU|A_PAWN) safe MY? (safety|row)",
        f"{_MAY} (reach|(go|move) into) (a|MY)? opponent safety",
    ],
    "winning": [
        "(how (YOU win GAME?|GAME win)|when GAME end)",
        "CAN a pawn already? home ((move|moved) back?|BACK|leave)",
        f"{_MAY} (BACK|move A_PAWN back?) (out|from) home",
    ],
    "bumping": [
        f"{_HAPPENS} (YOU land OTHER|(i|you|A_PAWN) get? bumped|OTHER land (me|MY pawn))",
        "how bump work|where a bumped pawn go",
        f"{_MAY} bump (OTHER|a pawn) (BACK|when (YOU)? BACK|with a#4|MY? (start|home))",
    ],
}

# These questions are answered by what a card can do. One that names no card means the card that splits or swaps.
_OF_A_CARD = [
    "what (rule for)? card=(CARD) mean?",
    "how card=(CARD) work",
    f"{_HAPPENS} YOU (DRAW|get) card=(A_CARD)",
    "howmany card=(CARD) (a? deck have?)?",
    f"{_MAY} split card=(CARD)? ((between|with) (N|over 2) pawn|LEAVE_START|back|and BACK)?",
    "CAN card=(CARD) (split|swap|BACK|(go|move) forward)",
    f"{_MAY} (swap with|(BACK|(go|move) forward) with?) card=(CARD)",
    f"{_MAY} (use card=(CARD))? swap with (OWN|(a pawn|OTHER) still? {_SHELTER})",
    f"{_MAY} (use|play) card=(a#sorry|#sorry) (OWN|(a pawn|OTHER) {_SHELTER})",
    f"CAN card=(a#sorry|#sorry) (bump|hit) (OWN|(a pawn|OTHER) {_SHELTER})",
    f"{_ANYHOW} get? GO_AGAIN (after|with|when YOU (DRAW|get)|after DRAW)? card=(CARD)",
    "card=(CARD) (let (you|me))? GO_AGAIN",
]


def _card_meant(text: str, rules: BoardRules) -> str | None:
    found = next(filter(None, (fits(frame, text) for frame in _OF_A_CARD)), None)
    if not found:
        return None
    named = cards_in(found["card"])
    if not named:
        action = "split" if has(text, "split") else "swap"
        named = [card.name for card in rules.deck if getattr(card, action)]
    return f"cards.{named[0]}" if len(named) == 1 else None


def _without_the_quarrel(text: str) -> str:
    """Drops words such as "my dad says" and "who is right", which make no difference to what the rule is."""
    for first, end in reversed(spans("^(relative|child) says|(who_is_right|rule|also)$", text)):
        text = text[:first] + text[end:]
    return text.strip()


def rule_meant(text: str, rules: BoardRules) -> str | None:
    text = _without_the_quarrel(text)
    topic = meaning_among(_FRAMES, text) or _card_meant(text, rules)
    # On a board without a Home row, "the home stretch" means the Safety Zone.
    if topic == "board.jump_in_row" and not rules.board.home_row:
        return "jump_own" if has(text, "row") else None
    if topic in ("stacks", "undersides") and not rules.stacking:  # There these words can only mean something else.
        return None
    if topic in ("two_dice", "streak_limit", "streak_penalty") and rules.noun == "card":  # It is about another game.
        return None
    if rules.board.home_row and has(text, "(out|from|leave) home"):  # Trouble's box calls Start "Home".
        return None
    # The Sorry! card also takes a pawn out of Start, but `must_start` does not apply to it.
    return None if topic == "must_start" and "sorry" in cards_in(text) else topic
