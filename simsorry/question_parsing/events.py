"""The reading of a question about how often something happens, as conditions for the command `count`.

A condition sees one row of the table of moves. So every word pattern (frame) here is about one move of one player, or
about how a game ends. Each reading also says what its share is of: all games, or the moves that meet the condition
`given`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from simsorry.core.ruleset import Ruleset
from simsorry.kinds.board import BoardRules
from simsorry.question_parsing.endings import ENDINGS
from simsorry.question_parsing.facts import (
    CHANCES,
    DEEDS,
    EFFECTS,
    NOUNS,
    OF_A_CARD,
    SHARE,
    STATES,
    Event,
    Parts,
    any_of,
    card_is,
    compared,
    condition_of,
)
from simsorry.question_parsing.frames import cards_in, fits, has, numbers_in, the_only

_A_GAME = "((a|each|1) average? game)"
_WHO = "who=(i|you|we|people|someone|anyone|player|a player|COLOUR)"
_ACT = f"act=({any_of(DEEDS, EFFECTS, CHANCES)})"
_EFFECT = f"effect=({any_of(EFFECTS)})"
_CARD = "card=(ANY_OF_CARDS)"
_ON_A_TURN = "(MY (first|second|NTH) TURN|MY turn N|first round)"
_EARLY = "(within? MY? first N (turn|round)|within? N (turn|round)|MY? first (TURN|try|round))"
_STATE = f"state=({any_of(STATES)}|all MY? N? pawn still? (start|out? on_track))"
_ME = "seat = 0"
# The Sorry! card also takes a pawn out of Start, which the columns `started` and `could_start` do not count.
_WITH_SORRY = {"started": "(started or action = 'sorry')", "could_start": "(could_start or could_sorry)"}
_PERSONS = {"i": "i", "me": "i", "my": "i", "you": "you", "your": "you", "we": "we", "they": "they", "their": "they"}


def _event(where: list[str | None], given: list[str | None] | None = None, by: str | None = None) -> Event | None:
    """Makes an `Event` for the command `count`, by joining the conditions in `where`, and those in `given`, with "and".

    Empty conditions are left out. A condition of None stands for words that were not understood, and makes the result
    None.
    """
    if None in where or None in (given or []):
        return None
    return Event(" and ".join(filter(None, where)), " and ".join(filter(None, given or [])) or None, by)


def _mover(parts: Parts, is_one_player: str = "i") -> str:
    """Gives the condition for `count` that selects the player whom a question names, or "" if any player will do.

    `parts["who"]` holds the question's words for that player. A colour selects that colour, and words that match the
    pattern `is_one_player` select the first seat.
    """
    who = parts.get("who", "")
    if fits("COLOUR", who):
        return f"colour = '{who}'"
    return _ME if fits(is_one_player, who) else ""


def _act(text: str, rules: BoardRules, cards: str = "") -> str | None:
    """Gives the condition for `count` that means the action in `text`, such as "bump", or None if there is none.

    `cards` holds the words of the question that name cards, if any.
    """
    condition = condition_of(text, DEEDS, EFFECTS, CHANCES)
    may_be_sorry = any(card.sorry and (not cards or card.name in cards_in(cards)) for card in rules.deck)
    if may_be_sorry and condition in _WITH_SORRY:
        return _WITH_SORRY[condition]
    if rules.hand and condition == "action = 'pass' and options = 1":  # With a hand, each discard is an option.
        return "action = 'pass' and not could_swap" if rules.must_move else None
    return condition


def _card(parts: Parts, rules: BoardRules) -> str:
    return card_is(parts["card"], rules) if parts.get("card") else ""


def _state(text: str, rules: BoardRules) -> str | None:
    if has(text, "all"):
        if numbers_in(text) not in ([], [rules.pawns]):
            return None
        return f"{'in_start' if has(text, 'start') else 'on_track'} = {rules.pawns}"
    # Trouble's box calls Start "Home", so in a game with a Home row these words are ambiguous.
    if has(text, "safety|home") and rules.board.home_row:
        return None
    # A row shows the pawns before its move, so no row has enough of them Home to win.
    if has(text, "home") and numbers_in(text)[0] + has(text, "over") >= rules.pawns_needed:
        return None
    return condition_of(text, STATES)


def _turn(text: str) -> str:
    [number] = numbers_in(text) or [2 if has(text, "second") else 1]
    return f"own_turn = {number}" if fits(_ON_A_TURN, text) or not numbers_in(text) else f"own_turn <= {number}"


def _first_move_starts(rules: BoardRules) -> bool:
    """Says whether a player's first move must be one that takes a pawn out of Start."""
    has_other_moves = rules.teams or rules.tokens or any(card.push for card in rules.deck)
    return not (rules.start_on_entry or rules.seated_openings or has_other_moves)


def _move(parts: Parts, rules: BoardRules) -> Event | None:
    """Makes the event to count for a question on how often a player makes some move, from its captured words, `parts`.

    If a card is named, the share is of the moves with that card.
    """
    act = _act(parts["act"], rules, parts.get("card", ""))
    mover, card = _mover(parts), _card(parts, rules)
    return _event([act], [mover, card]) if card else _event([mover, act])


def _in_a_game(parts: Parts, rules: BoardRules) -> Event | None:
    act = _act(parts["act"], rules, parts["card"]) if parts.get("act") else ""
    return _event([_mover(parts, "i|you|a player"), act, _card(parts, rules)])


def _card_does(parts: Parts, rules: BoardRules) -> Event | None:
    text = parts.get("passive") or parts["act"]
    act = condition_of(text, OF_A_CARD) if parts.get("passive") else _act(text, rules, parts["card"])
    if has(parts["all"], "my|me"):
        return None
    return _event([act, _card(parts, rules)]) if parts.get("game") else _event([act], [_card(parts, rules)])


def _back_by_a_number(parts: Parts, rules: BoardRules) -> Event | None:
    if [card.back for card in rules.deck if card.name in cards_in(parts["card"])] != [int(parts["distance"])]:
        return None
    return _event(
        [_act("must back" if has(parts["all"], "must") else "back", rules)], [_mover(parts), _card(parts, rules)]
    )


def _is_drawn(parts: Parts, rules: BoardRules) -> Event | None:
    """Makes the event to count for a question on how often a card is drawn, from its captured words, `parts`.

    The share is of all draws, since nearly every game sees every card. Rules with ice and fire tokens give None.
    """
    return None if rules.tokens else _event([_card(parts, rules)], [_mover(parts) or "true"])


def _early(parts: Parts, rules: BoardRules) -> Event | None:
    """Makes the event to count for a question about a given turn of a player, or about that player's first few turns.

    `parts` holds the words captured from the question. The result is None if they cannot be counted exactly.
    """
    deed, time = parts.get("act", ""), _turn(parts["time"])
    act = _act(deed, rules) if deed else _card(parts, rules)
    is_a_span = "<=" in time
    if fits("we|people|player", parts.get("who", "")) or (has(parts["time"], "try") and rules.tries > 1):
        return None
    if not fits("LEAVE_START", deed):
        # "Bump in five turns" may be about any five, and "pass in my first three" may mean in each of them.
        if fits("within? N (turn|round)", parts["time"]) or (is_a_span and has(deed, "pass|lose_a_turn|stuck|not")):
            return None
    elif is_a_span or time == "own_turn = 1":
        act = "action <> 'pass'" if _first_move_starts(rules) else act
    elif has(deed, "first"):
        return None
    return _event([_mover(parts, "(i|you|a player)?"), time, act])


def _still_in_start(parts: Parts, rules: BoardRules) -> Event | None:
    if not _first_move_starts(rules) or has(parts.get("who", ""), "we|people|^player"):
        return None
    return _event([_mover(parts, "i|you|a player"), f"own_turn > {parts['turns']}", "moves_made = 0"])


def _standing(parts: Parts, rules: BoardRules) -> Event | None:
    state, mover = _state(parts["state"], rules), _mover(parts)
    if has(parts["all"], "my"):
        mover = mover if parts.get("who") else _ME
    if parts.get("time"):
        return _event([state], [mover, _turn(parts["time"])])
    # Every game begins with the pawns in Start, so only a share of the moves says anything about that.
    if has(parts["state"], "start") or mover:
        return _event([state], [mover or "true"])
    return _event([mover, state])


def _chain(parts: Parts, rules: BoardRules) -> Event | None:
    """Makes the event to count for a question such as how often a slide also bumps, or is made with a certain card.

    `parts` holds the words captured from the question. The share is of the moves of the first sort, here the slides.
    """
    first = condition_of(parts["first"], NOUNS) or _act(parts["first"], rules)
    then = _card(parts, rules) if parts.get("is") else _act(parts["effect"], rules)
    if first in (then, "action = 'pass'") and not parts.get("is"):
        return None
    return _event([then], [_mover(parts), first, "" if parts.get("is") else _card(parts, rules)])


def _fate(parts: Parts, rules: BoardRules) -> Event | None:
    fate = "mover_wins" if parts["fate"] == "win" else "not mover_wins"
    if parts.get("rank"):
        return _event(
            [fate], [_turn(parts["time"]), "rank = 1" if parts["rank"] == "ahead" else f"rank = {rules.side_count}"]
        )
    return _event([fate], [_act(parts["effect"], rules)])


def _says(where: str, given: str | None, parts: Parts, rules: BoardRules) -> Event | None:
    """Makes an event to count from `where` and `given`, templates of conditions such as "{effect} and {noun}".

    Each placeholder is filled with the condition that is meant by the words captured under that name in `parts`.
    """
    said: dict[str, str | None] = {
        name: condition_of(parts[name], NOUNS) for name in ("noun", "other") if name in parts
    }
    said |= {name: _act(parts[name], rules) for name in ("act", "effect") if name in parts}
    if None in said.values() or len(set(said.values())) < len(said):
        return None
    said["card"] = _card(parts, rules)
    mover = _mover(parts)
    if given:
        return _event([where.format(**said)], [mover, given.format(**said)])
    return _event([mover, where.format(**said)])


def _turns_passed(parts: Parts, rules: BoardRules) -> Event | None:
    """Makes the event to count for a question on what share of turns are passed without a move.

    It looks only at the first move of each turn, so it gives None for rules with tokens or with several tries a turn.
    """
    return None if rules.tokens or rules.tries > 1 else _event(["action = 'pass'"], ["go = 0"])


def _by_card(parts: Parts, rules: BoardRules) -> Event | None:
    return _event([condition_of(parts.get("passive", ""), OF_A_CARD) or _act(parts["act"], rules)], by="card")


def _token_step(parts: Parts, rules: BoardRules) -> Event | None:
    return _event([_mover(parts), f"action = '{parts['step']}'"]) if rules.tokens else None


def _ahead(parts: Parts, rules: BoardRules) -> Event | None:
    comparison = compared(parts["lead"], ">=")
    return _event([_mover(parts), comparison and f"lead {comparison}"])


def _options(parts: Parts, rules: BoardRules) -> Event | None:
    return _event([_act(f"have {parts['options']}", rules)])


def _with_a_state(parts: Parts, rules: BoardRules) -> Event | None:
    return _event([_mover(parts), _act(parts["act"], rules), _state(parts["state"], rules)])


_NOUN = f"({any_of(NOUNS)})"
_PASSIVE = f"(passive=({any_of(OF_A_CARD)})|(get? use|let you)? {_ACT})"
_TIMES = "(howmany time|OFTEN)"
_SAME = "(i|you|we|they)"


_MOVES: Sequence[tuple[str, Callable[[Parts, BoardRules], Event | None]]] = (
    (f"OFTEN {_WHO}? ever? {_ACT} (with? {_CARD})?", _move),
    (f"have who=(someone|anyone) ever {_ACT} often", _move),
    (f"often {_WHO} (DRAW|get) {_CARD} (and|but) act=(can not (move|use|play))", _move),
    (f"OFTEN {_WHO} use {_CARD} {_ACT}", _move),
    (f"OFTEN {_WHO} {_ACT} when {_SAME} (DRAW|get) {_CARD}", _move),
    (f"when {_WHO} (DRAW|get) {_CARD} OFTEN {_SAME} {_ACT}", _move),
    (f"when {_WHO} (DRAW|get) {_CARD} OFTEN split even? allowed", partial(_says, "could_split", "{card}")),
    (f"what my odds {_ACT} time=({_EARLY})", _early),
    (f"OFTEN {_WHO} must? BACK distance=(N) with card=(CARD)", _back_by_a_number),
    ("OFTEN card=(CARD) (get? play as?|must? go) back distance=(N)", _back_by_a_number),
    (f"(OFTEN|{SHARE}) {_CARD} {_PASSIVE}", _card_does),
    (f"{_TIMES} game=({_A_GAME}) {_CARD} {_PASSIVE}", _card_does),
    (f"({_TIMES}|howmany) {_CARD} {_PASSIVE} game=({_A_GAME})", _card_does),
    (f"({_TIMES} {_A_GAME}|{SHARE} game) {_WHO} {_ACT} (with? {_CARD})?", _in_a_game),
    (f"{_TIMES} {_WHO}? {_ACT} (with? {_CARD})? {_A_GAME}", _in_a_game),
    (f"{_TIMES} {_A_GAME} {_WHO} (DRAW|get) {_CARD}", _in_a_game),
    (f"{_TIMES} {_WHO}? (DRAW|get) {_CARD} {_A_GAME}", _in_a_game),
    (f"howmany {_CARD} get? (drawn|roll) {_A_GAME}", _in_a_game),
    (f"OFTEN {_WHO}? (DRAW|get) {_CARD}", _is_drawn),
    (f"OFTEN {_CARD} get? (drawn|roll)", _is_drawn),
    (f"OFTEN {_WHO}? {_ACT} time=({_EARLY}|{_ON_A_TURN})", _early),
    (f"OFTEN {_WHO}? (DRAW|get) {_CARD} time=({_EARLY}|{_ON_A_TURN})", _early),
    (f"OFTEN {_WHO} (still? stuck|still) start after MY? first? turns=(N) turn", _still_in_start),
    (f"OFTEN {_WHO}? take over turns=(N) turn LEAVE_START", _still_in_start),
    (f"OFTEN {_WHO} (have|sit with) {_STATE} atonce? time=({_ON_A_TURN})?", _standing),
    ("OFTEN state=(all my pawn start)", _standing),
    (f"OFTEN {_WHO} act=(pass) with {_STATE}", _with_a_state),
    (f"OFTEN {_WHO} get? lead=((over|atleast) N square) ahead", _ahead),
    ("OFTEN options=((over|atleast|only)? (N|a) choice)", _options),
    ("OFTEN 1 move effect=(get N pawn home)", lambda parts, rules: _event([_act(f"{parts['effect']} atonce", rules)])),
    (f"OFTEN a? first=(slide|swap|split) {_CARD}? {_EFFECT}", _chain),
    (f"OFTEN a first=(split) card=(N) {_EFFECT}", _chain),
    (f"{SHARE} first=(slide|swap|split) {_EFFECT}", _chain),
    (f"when {_WHO} first=(slide|swap|split) OFTEN {_SAME} {_EFFECT}", _chain),
    (f"OFTEN {_WHO} {_EFFECT} when {_SAME} first=(slide|swap|split)", _chain),
    (f"{SHARE} first=({_NOUN}) is=({_CARD})", _chain),
    (f"{SHARE} noun=(bump) other=(slide)", partial(_says, "{other}", "{noun}")),
    (f"{SHARE} turn pass", _turns_passed),
    (f"{SHARE} move noun=({_NOUN})", partial(_says, "{noun}", "true")),
    (f"OFTEN {_WHO} {_EFFECT} with a noun=(slide|swap|split)", partial(_says, "{effect} and {noun}", None)),
    (f"OFTEN {_WHO} noun=(split) {_CARD} {_EFFECT}", partial(_says, "{noun} and {effect}", "{card}")),
    (f"howmany noun=({_NOUN}) happen? {_A_GAME}", partial(_says, "{noun}", None)),
    (f"OFTEN a? noun=({_NOUN}) happen", partial(_says, "{noun}", None)),
    ("OFTEN (someone|a? pawn) get? (bumped|sent back start)", partial(_says, "bumped > 0", None)),
    (
        f"when {_WHO} (can|could) bump OTHER? OFTEN {_SAME} (pick not|not) bump?",
        partial(_says, "bumped = 0", "could_bump"),
    ),
    (f"OFTEN (i fate=(win|lose) (when i|after)) {_EFFECT}", _fate),
    (f"OFTEN (you fate=(win|lose) (when you|after)) {_EFFECT}", _fate),
    (f"when (i|you) rank=(ahead|trailing) time=({_ON_A_TURN}) OFTEN (i|you) fate=(win|lose)", _fate),
    (f"OFTEN (i|you) fate=(win|lose) when (i|you) rank=(ahead|trailing) time=({_ON_A_TURN})", _fate),
    (f"which card {_PASSIVE} most", _by_card),
    (f"breakdown? OFTEN (you|player|people|someone) {_ACT} bycard", _by_card),
    (f"OFTEN {_WHO} step=(jump)", _token_step),
    ("OFTEN fire pawn take a step=(companion) home", _token_step),
)


def _is_about_a_draw(text: str) -> bool:
    return has(text, "DRAW|drawn|get CARD")


def _has_one_mover(parts: Parts) -> bool:
    """Says whether all the pronouns in a question, whose captured words are `parts`, refer to the same player.

    A question about two players cannot be counted, since a row of the table of moves names only the one who moves.
    """
    persons = {_PERSONS[term] for term in parts["all"].split() if term in _PERSONS}
    if who := parts.get("who"):
        persons.add(_PERSONS.get(who, "they"))
    return len(persons) <= 1


def _leaves_the_share_open(parts: Parts, event: Event) -> bool:
    """Says whether the question asks for odds without saying if they are those of a move, a turn or a game."""
    if not has(parts["all"], "odds"):
        return False
    return has(parts["all"], "each") or not (
        event.given or event.by or "own_turn" in event.where or has(parts["all"], "game")
    )


def _readings(text: str, rules: Ruleset) -> Iterator[Event | None]:
    for frame, read in ENDINGS:
        if (parts := fits(frame, text)) and _has_one_mover(parts):
            yield read(parts, rules)
    # With a hand or two dice, the table of moves has the card that is played and not the one that is drawn.
    if not isinstance(rules, BoardRules) or ((rules.hand or rules.two_dice) and _is_about_a_draw(text)):
        return
    for frame, read_move in _MOVES:
        parts = fits(frame, text)
        if parts and _has_one_mover(parts) and (event := read_move(parts, rules)):
            yield None if _leaves_the_share_open(parts, event) else event


def event_meant(text: str, rules: Ruleset) -> Event | None:
    if any(fits("COLOUR", term) and term not in rules.seats for term in text.split()):
        return None
    # The frames expect "how often I can swap", so "how often can I swap" is put into that order.
    if found := fits(f"often modal=((can|could) not?|must) {_WHO} rest=(TERM+)", text):
        text = f"often {found['who']} {found['modal']} {found['rest']}"
    return the_only(_readings(text, rules))
