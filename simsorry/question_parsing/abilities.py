"""The reading of a clause that changes what a card can do, such as "8s can be split"."""

from simsorry.kinds.board import MOVING_ACTIONS, BoardRules, Card
from simsorry.question_parsing.amounts import Changes
from simsorry.question_parsing.frames import cards_in, fits, has

_CARDS = "cards=(ALL_OF_CARDS|N)"
_LETS = "(also? (can|could) also?|also? let (you|us) also?)"
_DOES_NOT = "((can|could) not|not (let|make|give) you|not allowed)"
_OBJECT = "(you|a pawn)?"
_ACTIONS = {
    "split": "(split (between 2 pawn)?)",
    "swap": "((swap|use swap) (with OTHER)?)",
    "start": "(LEAVE_START|start)",
    "again": "GO_AGAIN",
}


def _named(terms: str, rules: BoardRules) -> list[Card]:
    """Gives the cards named in `terms`, a piece of a question, or an empty list if the deck lacks any of them."""
    deck, names = {card.name: card for card in rules.deck}, cards_in(terms)
    return [deck[name] for name in names] if deck.keys() >= set(names) else []


def _has_other_moves(card: Card, way: str) -> bool:
    return any(getattr(card, action) for action in MOVING_ACTIONS if action != way)


def _distance_meant(clause: str, rules: BoardRules) -> Changes | None:
    """Gives the changes of settings for a clause such as "3s move back 2", or None if it is not clearly such a clause.

    With "also" the card gains the move, and otherwise the move replaces the card's own in that direction.
    """
    found = fits(
        f"cards=(CARD|N) modal=({_LETS}|also)? (go|move|moved) {_OBJECT} way=(back|forward)? count=(N) square? "
        "way_after=(back|forward)? ending=(also|instead (old=(N) square?)?)?",
        clause,
    )
    if not found or not (cards := _named(found["cards"], rules)) or (found["way"] and found["way_after"]):
        return None
    card, count = cards[0], int(found["count"])
    way = found["way"] or found["way_after"] or "forward"
    key, now = f"cards.{card.name}.{way}", getattr(card, way)
    if has(clause, "also"):
        if not count or has(clause, "instead") or (now and (way == "back" or card.or_forward)):
            return None
        return {f"cards.{card.name}.or_forward" if now else key: count}
    if found["old"]:
        is_plain = int(found["old"]) == now
    elif found["ending"]:  # With no number after "instead", the card must have only one move that it could replace.
        is_plain = not _has_other_moves(card, way)
    else:  # Neither "the 10 could go back 2" nor "the 10 went back 10" says whether the card keeps its other moves.
        is_plain = not found["modal"] and count not in (card.forward, card.back)
    return {key: count} if now and count and is_plain else None


def _ability_frames(action: str, does: str) -> list[tuple[str, bool]]:
    # "Swap a 5" may mean trading the card, so a swap needs the word "with".
    link = {"split": "with?", "swap": "with", "start": "with?", "again": "(with|after)?"}[action]
    with_cards = f"{does} {link} cards=(ALL_OF_CARDS)"
    frames = [
        (f"{_CARDS} {_LETS} {does} also?", True),
        (f"{_CARDS} ({_DOES_NOT}|not) {does}", False),
        (f"ALL_OF_US also? CAN also? {with_cards} (between 2 pawn)? also?", True),
        # "What if you can't split a 7" may be about a position, so only "couldn't" and the like make it a rule.
        (f"(ALL_OF_US (could not|not allowed)|banned) {with_cards}", False),
    ]
    if action == "split":
        frames.append((f"{_CARDS} also? splittable also?", True))
    if action == "again":
        frames += [(f"{_CARDS} also? (make you)? {does} also?", True), (f"ALL_OF_US not {with_cards}", False)]
    return frames


def ability_meant(clause: str, rules: BoardRules) -> Changes | None:
    for action, does in _ACTIONS.items():
        for frame, is_on in _ability_frames(action, does):
            if found := fits(frame, clause):
                return _switched(action, is_on, _named(found["cards"], rules), clause, rules)
        if action in ("split", "swap") and fits(f"(ALL_OF_US (could not|not allowed)|banned|not) {action}", clause):
            return _switched(action, False, [card for card in rules.deck if getattr(card, action)], clause, rules)
    if found := fits(f"{_CARDS} {_DOES_NOT} BACK", clause):
        cards = _named(found["cards"], rules)
        if all(card.back and _has_other_moves(card, "back") for card in cards):
            return {f"cards.{card.name}.back": 0 for card in cards} or None
    return _distance_meant(clause, rules)


def _switched(action: str, is_on: bool, cards: list[Card], clause: str, rules: BoardRules) -> Changes | None:
    if action == "start" and rules.start_move == "count":  # Under that setting every forward card starts a pawn.
        return None
    if action != "split" and has(clause, "between"):
        return None
    value = {True: "must", False: "no"}[is_on] if action == "again" else is_on
    return {f"cards.{card.name}.{action}": value for card in cards} or None
