"""The passages of a rule sheet on stacks, extra goes and two dice."""

from collections.abc import Iterator

from simsorry.core.phrases import listed
from simsorry.core.rulings import Passage
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.words.cards import vocabulary_of
from simsorry.kinds.board.words.fixed_rules import deck_has
from simsorry.kinds.board.words.sheet_parts import names_with, passage, said


def playing_two_dice(rules: BoardRules, section: str) -> Iterator[Passage]:
    yield passage(
        section,
        "On your turn",
        "Roll both dice, and play their counts one at a time, in either order, with the same pawn or with two",
        "Each count is a move of its own, so a pawn lands after the first, and a count cannot be shared",
        "Go on for as long as a count can be played; any that cannot is lost",
        "You need not choose an order that lets you play both",
        other_words="split sum add combine total both dice order",
    )
    if rules.undersides:
        at_once = "If one of the four bumps a pawn, its bonus is played at once or lost" * bool(rules.bump_bonus)
        as_many = "Play as many of them as you can, one at a time"
        yield passage(section, "Doubles", said(rules, "undersides"), as_many, at_once, other_words="double bottom")
    if rules.bump_bonus or rules.home_bonus:
        yield passage(
            section,
            "Bonuses",
            *(said(rules, name) for name in ("bump_bonus", "home_bonus") if getattr(rules, name)),
            "Bonuses wait until no die can be played, and any die that is then left is lost",
            "They are played in any order, start no pawn, and can earn more",
            other_words="bonus extra square capture 20 10",
        )


def going_again(rules: BoardRules, section: str) -> Iterator[Passage]:
    words, earned = (
        vocabulary_of(rules),
        [name for name in ("again_after_bump", "again_after_home") if getattr(rules, name)],
    )
    if rules.two_dice or deck_has(rules, "again"):
        names = listed((rules.spelled(card.name) for card in rules.deck if card.again != "no"), "or")
        which = "double" if rules.two_dice else f"{words.card} {names}" if rules.noun == "card" else names
        limit = [said(rules, "streak_limit"), said(rules, "streak_penalty")]
        yield passage(
            section,
            "Going again",
            f"A {which} gives another go",
            "Play it first, and then go on with the same pawn or another",
            *(limit if rules.streak_limit else ["There is no limit to how many come in a row, and no penalty"]),
            said(rules, "again_when_stuck").removeprefix("with no hand, ") if not rules.hand else "",
            other_words=f"{words.draw} more turn twice stuck {names_with(rules, 'again')}",
        )
    if earned:
        yield passage(section, "Extra goes", *(said(rules, name) for name in earned), other_words="again more capture")


def stacks(rules: BoardRules, section: str) -> Passage:
    rebuilding = (
        "When a pawn has left a blockade, the other may not follow it to the same square in the same roll, Home aside"
    )
    return passage(
        section,
        "Stacks",
        said(rules, "land_on_own"),
        said(rules, "stacks"),
        "On a safe square a stack stops nobody" * rules.share_safe,
        rebuilding * (rules.two_dice and rules.stacks == "blockade"),
        other_words="same square double self block blockade together pair land own",
    )
