"""What a card can do, in plain words."""

from simsorry.core.vocabulary import Vocabulary, vocabulary_for
from simsorry.kinds.board.settings.cards import ACTIONS, MODIFIERS, Card
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.effects import effects_text

_ACTIONS = {
    "start": "start a pawn",
    "forward": "move a pawn forward {forward}",
    "or_forward": "move a pawn forward {or_forward}",
    "back": "move a pawn back {back}",
    "split": "share its whole count between exactly two pawns, both going forward",
    "swap": "swap a pawn with an opponent's, if both are on the track and neither in {shelters}",
    "sorry": "take a pawn from Start onto an opponent's pawn on the track, never one in {shelters}",
    "push": "push an opponent's pawn on the track back {push}",
}
_TOKENS = {"ice": "ice an opponent's pawn, and then ", "fire": "give an own pawn the fire or not, and then "}
_AGAIN = {"no": "", "must": "; then the player goes again", "may": "; then the player may go again"}


def vocabulary_of(rules: BoardRules) -> Vocabulary:
    again_cards = [rules.spelled(card.name) for card in rules.deck if card.again != "no"]
    zone = "Home row" if rules.board.home_row else "Home column" if rules.board.is_a_cross else "Safety Zone"
    return vocabulary_for(rules.noun, zone, again_cards)


def shelters(rules: BoardRules) -> str:
    """Names the parts of the board in which no opponent can reach a pawn."""
    return "Start or the Home row" if rules.board.home_row else f"Start, a {vocabulary_of(rules).safety_zone} or Home"


def _action_in_words(rules: BoardRules, card: Card, name: str) -> str:
    words = _ACTIONS.get(name, name).format(**vars(card), shelters=shelters(rules))
    if name in ("forward", "or_forward", "split") and rules.start_move == "count":
        return f"{words} (also from Start)"
    if name == "start" and card.start_steps > 1:
        return f"{words} with {card.start_steps} steps, of which the entry is the first"
    return words


def what_card_does(rules: BoardRules, card: Card) -> str:
    names = dict.fromkeys([*_ACTIONS, *(name for name in ACTIONS if name not in MODIFIERS)])
    does = [
        _action_in_words(rules, card, name)
        for name in names
        if getattr(card, name) and not (name == "start" and rules.start_move == "count")
    ]
    tokens = [words for token, words in _TOKENS.items() if rules.tokens and getattr(card, token)]
    if card.effects and does:
        effects = effects_text(rules, card.effects)
        return f"{', or '.join(does)}; after that, or instead if there is no such move, {effects}{_AGAIN[card.again]}"
    if card.effects:
        return f"be played for this effect: {effects_text(rules, card.effects)}{_AGAIN[card.again]}"
    return "".join(tokens) + (", or ".join(does) or "do nothing") + _AGAIN[card.again]
