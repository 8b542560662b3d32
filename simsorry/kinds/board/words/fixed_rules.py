"""Plain words for the rules that are not a single setting, such as bumping. Each mentions only what the game has."""

from collections.abc import Callable
from functools import partial

from simsorry.core.phrases import counted
from simsorry.kinds.board.settings.cards import ACTIONS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import shelters, vocabulary_of, what_card_does
from simsorry.kinds.board.words.effects import each_turn_text, special_square_text, working_squares

_ICE = (
    "moves the ice to an opposing pawn on the track that does not have it, or off the board if there is none. An iced "
    "pawn does not move at all, and cannot be landed on, swapped or bumped. It may be passed"
)
_FIRE = (
    "may give the fire to an own pawn that is out. As each turn of its owner begins, that pawn may jump to the next "
    "fire square, though not past its turn-off. When it reaches Home, it takes a companion: another own pawn that is "
    "not iced goes Home too, from Start as well. The fire leaves the board when its pawn is bumped or Home"
)


def deck_has(rules: BoardRules, action: str) -> bool:
    return any(getattr(card, action) != ACTIONS[action] for card in rules.deck)


def _deck(rules: BoardRules) -> str:
    if rules.noun != "card":
        faces = ", ".join(rules.spelled(card.name) for card in rules.deck for _ in range(card.copies))
        if rules.two_dice:
            return f"there are two dice, each with the faces {faces}"
        return f"the die has the faces {faces}" if rules.noun == "roll" else f"each {rules.noun} is one of {faces}"
    copies = ", ".join(f"{card.copies} of card {rules.spelled(card.name)}" for card in rules.deck)
    return f"the deck has {sum(card.copies for card in rules.deck)} cards: {copies}"


def _winning(rules: BoardRules) -> str:
    needed = rules.pawns_to_win if rules.pawns_to_win < rules.pawns else 0
    pawns = {0: "every pawn", 1: "1 pawn"}.get(needed, f"{needed} pawns")
    places = "the others play on for places" if rules.places else "there is no second place"
    then = (
        "Home is the row, in which a pawn may still move forward"
        if rules.board.home_row
        else "A pawn in Home never moves again"
    )
    if rules.time_limit:
        then += f". Once everyone has had {counted(rules.time_limit, 'turns')}, whoever is alone in the lead wins"
    return f"the first {'team' if rules.teams else 'player'} with {pawns} Home wins, and {places}. {then}"


def _safety_zone(rules: BoardRules) -> str:
    if rules.board.home_row:
        return (
            f"Home is a row of {rules.board.safety} squares, each for one pawn of its own colour. A pawn there is "
            "never bumped, and moves only forward, never past the last square"
        )
    squares = "one square" if rules.board.safety == 1 else f"{rules.board.safety} squares"
    attacks = "bump" if rules.stacking else "bump, swap or play Sorry! on"
    return (
        f"a {vocabulary_of(rules).safety_zone} has {squares}. Only its own colour may enter, and only forward; "
        f"no opponent can {attacks} a pawn in it"
    )


def _passing(rules: BoardRules) -> str:
    if rules.stacks in ("block", "blockade"):
        shelter = ", unless they are on a safe square" * rules.share_safe
        return f"a pawn may jump over an opponent's that stands alone, but not over two that share a square{shelter}"
    return "a pawn may always jump over an opponent's"


def _bumping(rules: BoardRules) -> str:
    how = f"by any {rules.noun}"
    if deck_has(rules, "back") or deck_has(rules, "push"):
        how += " and in either direction"
    if rules.has_slides:
        how += ", or slides through it"
    sentences = [
        f"a pawn on the track, its entry included, goes back to Start when another colour lands on it, {how}",
        f"No opponent can reach a pawn in {shelters(rules)}",
    ]
    ways = {
        "on a safe square": rules.board.safe,
        "in a stack": rules.stacks != "open",
        "with the ice": rules.tokens,
        "under a shield": "shield" in rules.deeds,
    }
    guards = [words for words, holds in ways.items() if holds]
    if guards:
        sentences.append(f"A pawn {' or '.join(guards)} is guarded against all of that")
    if rules.stacking and rules.stacks == "open":
        sentences.append("A landing on a stack bumps all of its pawns")
    if rules.start_bumps:
        sentences.append("But a pawn that leaves Start bumps a lone pawn on its entry, even if that square is safe")
    return ". ".join(sentences)


def _safe_squares(rules: BoardRules) -> str:
    attacks = {"swap": "swap with it", "push": "push it", "sorry": "play Sorry! on it"}
    barred = ["land on a pawn there", *(words for action, words in attacks.items() if deck_has(rules, action))]
    does = f"nobody can {' or '.join(barred)}, though others may pass it and its owner moves it as usual"
    if rules.share_safe:
        does = "pawns of any colours may stand there together, none of them is bumped, and a stack there stops nobody"
    elif rules.stacking:
        does = "no other colour can land on a pawn there, though its own colour can"
        does += ". But a pawn that leaves Start bumps a lone pawn on its entry" * rules.start_bumps
    if rules.has_slides:
        does += ". A slide goes over it, but may not end on it"
    if not (squares := rules.board.squares_at(rules.board.safe)):
        return f"no square of the track is safe. Where board.safe makes one so, {does}"
    return f"squares {', '.join(map(str, squares))} are safe: {does}"


def _opening(rules: BoardRules) -> str:
    given = [
        f"{colour} begins with pawns at {pawns} and the rest in Start"
        for colour, pawns in rules.seated_openings.items()
    ]
    home = f"z{rules.board.safety}" if rules.board.home_row else "H"
    example = f"opening.red={home},4 would begin one red pawn Home and one on 4"
    return "; ".join(given) or f"no colour has a head start. {example}"


def _cards_with(key: str, otherwise: str, rules: BoardRules) -> str:
    """Says what each card with the action `key` can do. If no card has it, the template `otherwise` is filled in."""
    cards = [card for card in rules.deck if getattr(card, key) != ACTIONS[key]]
    starter = next((card.name for card in reversed(rules.deck) if card.start), "2")
    said = [f"{rules.noun} {rules.spelled(card.name)} can {what_card_does(rules, card)}" for card in cards]
    return "; ".join(said) or otherwise.format(card=rules.noun, starter=starter)


def _token_rule(token: str, does: str, rules: BoardRules) -> str:
    cards = " or ".join(rules.spelled(card.name) for card in rules.deck if getattr(card, token))
    if not (rules.tokens and cards):
        return f"there is no {token}; the edition fire-and-ice has it"
    return f"whoever draws {rules.noun} {cards} first {does}"


def _special_squares(rules: BoardRules) -> str:
    clauses = [special_square_text(rules, square) for square in working_squares(rules)]
    return ". Also, ".join(clauses) or "no square has effects; board.squares would give one some"


def _each_turn(rules: BoardRules) -> str:
    return each_turn_text(rules) if rules.each_turn else "nothing happens as a turn begins; each_turn would change that"


def _shield(rules: BoardRules) -> str:
    if "shield" not in rules.deeds:
        return "nothing gives a shield; an effect such as cards.3.effects.1.shield=true would"
    return (
        "a shield guards all of its player's pawns on the track until that player's next turn begins. Nobody can land "
        "on them, swap with them, bump them or send them back, though their owner moves them as usual"
    )


# Each topic has the template of its question, and the function that words its rule.
Topics = dict[str, tuple[str, Callable[[BoardRules], str]]]
FIXED_RULES: Topics = {
    "deck": ("Which {cards} are there?", _deck),
    "passing": ("May a pawn jump over an opponent's?", _passing),
    "bumping": ("When is a pawn bumped?", _bumping),
    "safety_zone": ("How does the {safety_zone} work?", _safety_zone),
    "winning": ("How is the game won?", _winning),
    "safe_squares": ("What does a safe square do?", _safe_squares),
    "special_squares": ("What do the special squares do?", _special_squares),
    "each_turn": ("What happens as a turn begins?", _each_turn),
    "shield": ("What does a shield do?", _shield),
    "opening": ("Does anyone have a head start?", _opening),
    "or_forward": (
        "Does a {card} have a second count?",
        partial(
            _cards_with,
            "or_forward",
            "no {card} has a second forward count; cards.1.or_forward=11 would give the 1 one",
        ),
    ),
    "start_steps": (
        "How far does a start go?",
        partial(
            _cards_with,
            "start_steps",
            "a start goes to the entry; cards.{starter}.start_steps=2 would take the {starter} one step on",
        ),
    ),
    "ice": ("What does the ice do?", partial(_token_rule, "ice", _ICE)),
    "fire": ("What does the fire do?", partial(_token_rule, "fire", _FIRE)),
}
