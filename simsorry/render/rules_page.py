"""The rules that a report tested: how they differ from their edition, the deck, and the board."""

from simsorry.core.game_kind import Ability
from simsorry.core.setting_text import settings_text
from simsorry.games.kinds import kind_of
from simsorry.kinds.board.pictures.in_text import marked_squares
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.kinds.board.words.cards import what_card_does
from simsorry.kinds.board.words.rulings import setting_in_words
from simsorry.render.blocks import Line, Page, Table
from simsorry.render.numbers import listed
from simsorry.rules.differences import edition_of
from simsorry.rules.ruleset import Rules

_RIDERS = {"others": "for the other colours", "owner": "for its own colour", "all": "for all", "none": "for nobody"}


def _board_text(rules: Rules) -> str:
    board, zone = rules.board, "a row for Home" if rules.board.home_row else "a Safety Zone"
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
    sentences += [f"The {kind} squares are {listed(map(str, each))}." for kind, each in marked_squares(rules).items()]
    return " ".join(sentences)


def _card_text(rules: Rules, name: str) -> str:
    card = next((card for card in rules._deck if card.name == name), None)
    return f"{card.copies} that {what_card_does(rules, card)}" if card else "none"


def _dice(rules: Rules) -> list[str]:
    return [", ".join(faces) for faces in rules.to_dict().get("dice", ())]


def _differences(rules: Rules, edition: Rules) -> list[list[str]]:
    both = (rules, edition)
    rows = [
        [
            settings_text({name: getattr(rules, name)}),
            *(setting_in_words(name, getattr(each, name), rules) for each in both),
        ]
        for name in SETTINGS
        if getattr(rules, name) != getattr(edition, name)
    ]
    cards = [{card.name: card for card in each._deck} for each in both]
    rows += [
        [f"{rules.noun} {name}", *(_card_text(each, name) for each in both)]
        for name in dict.fromkeys([*cards[0], *cards[1]])
        if cards[0].get(name) != cards[1].get(name)
    ]
    rows += [[f"opening.{colour}", f"{colour} begins with pawns at {pawns}", "none"] for colour, pawns in rules.opening]
    rows += [["the board", *map(_board_text, both)]] * (rules.board != edition.board)
    return rows + [["the dice", *("; ".join(_dice(each)) for each in both)]] * (_dice(rules) != _dice(edition))


def rules_page(rules: Rules) -> Page:
    edition, has_board = edition_of(rules), kind_of(rules).has(Ability.BOARD)
    table = f"{rules.players} players sit at {listed(rules.seats)}"
    table += "." if not has_board else f", with {rules.pawns} pawn{'s' * (rules.pawns > 1)} each."
    if differences := _differences(rules, edition):
        page: Page = [
            Line(f"They differ from {edition.name} as follows. {table}"),
            Table(["what", "here", f"in {edition.name}"], differences, 3),
        ]
    else:
        page = [Line(f"The edition {edition.name}, unchanged. {edition.about} {table}")]
    if not has_board:
        return [*page, Table(["die", "faces"], [[str(at), die] for at, die in enumerate(_dice(rules), 1)], 2)]
    deck = [[card.name, str(card.copies), what_card_does(rules, card)] for card in rules._deck]
    total = sum(card.copies for card in rules._deck)
    size = f"The die has {total} faces." if rules.noun == "roll" else f"The deck has {total} {rules.noun}s."
    return [
        *page,
        Line(f"The board has {_board_text(rules)} {size}"),
        Table([rules.noun, "copies", "it can"], deck, 3),
    ]
