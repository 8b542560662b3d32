"""The board and the deck in words, and how they differ from those of another set of rules, for a report."""

from dataclasses import replace

from simsorry.core.phrases import listed, sentence
from simsorry.core.rulings import Equipment
from simsorry.core.setting_text import settings_text
from simsorry.kinds.board.pictures.in_text import marked_squares
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import vocabulary_of, what_card_does
from simsorry.kinds.board.words.effects import each_turn_text, special_square_text, working_squares
from simsorry.kinds.board.words.rulings import setting_in_words
from simsorry.kinds.board.words.sheet import in_own_terms

_RIDERS = {"others": "for the other colours", "owner": "for its own colour", "all": "for all", "none": "for nobody"}


def _board_in_words(rules: BoardRules) -> str:
    board, zone = rules.board, "a row for Home" if rules.board.home_row else f"a {vocabulary_of(rules).safety_zone}"
    slides = listed(
        f"from square {slide.first} to {slide.last} "
        + _RIDERS[slide.riders if rules.slide_riders == "board" else rules.slide_riders]
        for slide in board.slides
    )
    sentences = [
        f"{board.sides} sides of {board.side_length} squares. A pawn enters on square {board.entry} of its side and "
        f"turns off at {board.turn_off}, into {zone} of {board.safety}."
    ]
    if not board.jump_in_row:
        sentences.append("No pawn may pass one that is in the row.")
    if slides:
        sentences.append(f"Each side has a slide {slides}.")
    sentences += [f"The {mark} squares are {listed(map(str, each))}." for mark, each in marked_squares(rules).items()]
    sentences += [sentence(special_square_text(rules, square)) for square in working_squares(rules)]
    return " ".join(sentences)


def _card_in_words(rules: BoardRules, name: str) -> str:
    card = next((card for card in rules.deck if card.name == name), None)
    return f"{card.copies} that {what_card_does(rules, card)}" if card else "none"


def differences(rules: BoardRules, other: BoardRules) -> list[list[str]]:
    """Gives a row for each rule that differs from `other`: its name, and how it is played in `rules` and in `other`."""
    both = (rules, other)
    rows = [
        [
            settings_text({name: getattr(rules, name)}),
            *(setting_in_words(name, getattr(each, name), rules) for each in both),
        ]
        for name in SETTINGS
        if getattr(rules, name) != getattr(other, name)
    ]
    cards = [{card.name: card for card in each.deck} for each in both]
    rows += [
        [f"{rules.noun} {rules.spelled(name)}", *(_card_in_words(each, name) for each in both)]
        for name in dict.fromkeys([*cards[0], *cards[1]])
        if cards[0].get(name) != cards[1].get(name)
    ]
    rows += [[f"opening.{colour}", f"{colour} begins with pawns at {pawns}", "none"] for colour, pawns in rules.opening]
    if rules.each_turn != other.each_turn:
        rows.append(["each_turn", *(each_turn_text(each) if each.each_turn else "none" for each in both)])
    if rules.board != other.board:
        rows.append(["the board", *map(_board_in_words, both)])
    return rows


def changes_in_sentences(rules: BoardRules, other: BoardRules) -> list[str]:
    """Tells somebody who knows the `other` rules what is different in these, apart from who plays."""
    names = [name for name in SETTINGS if getattr(rules, name) != getattr(other, name) and name != "players"]
    clauses = [setting_in_words(name, getattr(rules, name), rules) for name in names]
    theirs = {card.name: card for card in other.deck}
    for card in rules.deck:
        old, name = theirs.pop(card.name, None), f"{rules.noun} {rules.spelled(card.name)}"
        if not old or replace(old, copies=card.copies) != card:
            clauses.append(
                f"{name}{'' if old else f', of which there are {card.copies},'} can {what_card_does(rules, card)}"
            )
        elif old.copies != card.copies:
            clauses.append(f"there are {card.copies} of {name}")
    clauses += [f"there is no {rules.noun} {other.spelled(name)}" for name in theirs]
    if rules.each_turn and rules.each_turn != other.each_turn:
        clauses.append(each_turn_text(rules))
    clauses += [special_square_text(rules, each) for each in working_squares(rules) if each not in other.board.squares]
    if replace(rules.board, squares=other.board.squares) != other.board:
        clauses.append(f"the board is as drawn, with {rules.board.sides} sides of {rules.board.side_length} squares")
    clauses += [f"{colour} begins with pawns at {pawns}" for colour, pawns in rules.seated_openings.items()]
    return [in_own_terms(rules, sentence(clause)) for clause in clauses]


def equipment(rules: BoardRules) -> Equipment:
    total = sum(card.copies for card in rules.deck)
    size = f"The die has {total} faces." if rules.noun == "roll" else f"The deck has {total} {rules.noun}s."
    if rules.two_dice:
        size = f"A {rules.noun} is two dice, each with {total} faces."
    deck = [[rules.spelled(card.name), str(card.copies), what_card_does(rules, card)] for card in rules.deck]
    return Equipment(f"The board has {_board_in_words(rules)} {size}", [rules.noun, "copies", "it can"], deck)
