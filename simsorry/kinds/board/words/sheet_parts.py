"""The helpers from which the passages of a rule sheet are put together."""

from simsorry.core.phrases import sentence
from simsorry.core.rulings import Passage
from simsorry.kinds.board.settings.cards import ACTIONS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.fixed_rules import FIXED_RULES
from simsorry.kinds.board.words.rulings import lack_for, setting_in_words, value_in_force


def said(rules: BoardRules, topic: str) -> str:
    """Gives the clause with which a look-up states a setting or a fixed rule, or "" if it does not arise."""
    if topic in FIXED_RULES:
        return FIXED_RULES[topic][1](rules)
    return "" if lack_for(rules, topic) else setting_in_words(topic, value_in_force(rules, topic), rules)


def names_with(rules: BoardRules, action: str) -> str:
    """Gives the names of the cards that have an action, by which a question may lead to a passage on that action."""
    return " ".join(card.name for card in rules.deck if getattr(card, action) != ACTIONS[action])


def zone_of(rules: BoardRules) -> str:
    return vocabulary_of(rules).safety_zone if rules.board.safety else "Home"


def passage(section: str, subject: str, *clauses: str, other_words: str = "") -> Passage:
    """Makes a passage with a sentence for each of the clauses that is not empty."""
    return Passage(section, subject, " ".join(map(sentence, filter(None, clauses))), other_words)
