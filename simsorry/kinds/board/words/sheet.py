"""The rule sheet of a board game: passages from which people can learn it, in the order in which they need them.

Whatever a look-up can answer is said in that look-up's words, so the two never disagree. This module has the parts up
to a turn and its cards, and `sheet_moves.py` has those on moving.
"""

import re
from collections.abc import Iterator

from simsorry.core.phrases import capitalised, listed, sentence
from simsorry.core.rulings import Passage
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.settings.board import START
from simsorry.kinds.board.settings.cards import ACTIONS, Card
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_in_words, square_text
from simsorry.kinds.board.words.cards import vocabulary_of, what_card_does
from simsorry.kinds.board.words.fixed_rules import deck_has
from simsorry.kinds.board.words.sheet_dice import going_again, playing_two_dice
from simsorry.kinds.board.words.sheet_moves import passages_on_moving
from simsorry.kinds.board.words.sheet_parts import passage, said, zone_of

_NEEDED, _SET_UP, _TURN = "What you need", "Setting up", "A turn"


def is_an_ordinary_die(rules: BoardRules) -> bool:
    return rules.noun == "roll" and [(card.name, card.copies) for card in rules.deck] == [(n, 1) for n in "123456"]


def _board(rules: BoardRules) -> Passage:
    board, colours = rules.board, range(min(rules.board.sides, len(COLOURS)))
    zone, first = zone_of(rules), "the tip of red's arm" if board.is_a_cross else "red's corner"

    def squares(progress: int) -> str:
        return listed(f"{board.square(colour, progress)} for {COLOURS[colour]}" for colour in colours)

    lane = f"The squares of a {zone} are numbered from z1 to z{board.safety}" if board.safety > 1 else ""
    return passage(
        _NEEDED,
        "The board",
        f"The track has {board.sides} sides of {board.side_length} squares, which are numbered clockwise from 0, at "
        f"{first}, to {board.track - 1}",
        f"A colour's pawns come out of Start onto its entry, which is {squares(board.entry_progress)}",
        f"They go round, and leave the track for their own {zone} at its turn-off, which is {squares(0)}",
        lane and lane + ("" if board.home_row else ", and Home is one step after the last"),
    )


def _what_is_needed(rules: BoardRules) -> Iterator[Passage]:
    yield _board(rules)
    yield passage(_NEEDED, "Pawns", said(rules, "pawns") + " of one colour", other_words="howmany pawns_each")
    if is_an_ordinary_die(rules):
        subject, dice = ("The dice", "two ordinary dice") if rules.two_dice else ("The die", "one ordinary die")
        yield passage(_NEEDED, subject, f"You need {dice}")
    else:
        subject = "The deck" if rules.noun == "card" else f"The {rules.noun}s"
        yield passage(_NEEDED, subject, said(rules, "deck"), other_words="missing")
    markers = [f"the {token}" for token in rules.tokens_in_play]
    markers += [text for deed, text in (("shield", "shields"), ("skip", "lost turns")) if deed in rules.deeds]
    if markers:
        yield passage(_NEEDED, "Markers", f"Coins or counters can stand for {listed(markers)}")


def _who_plays(rules: BoardRules) -> Passage:
    sizes = rules.at_each_size()
    seats = "; ".join(f"{each.players} play as {listed(each.seats)}" for each in sizes)
    first = {each.seats[0] for each in sizes}
    begins = first.pop() if len(first) == 1 else "the colour that is named first"
    return passage(
        _SET_UP,
        "Players",
        f"Each player takes a colour: {seats}",
        f"{begins} goes first, and play goes clockwise",
        other_words="howmany table_size first order begin sit",
    )


def _first_places(rules: BoardRules) -> Passage:
    own = []
    for name, colour, pawns in zip(rules.seats, rules.colours, rules.first_pawns, strict=True):
        if name in rules.seated_openings:
            places = listed(square_in_words(square_text(rules.board, colour, at)) for at in pawns if at != START)
            own.append(
                f"{name} instead begins with one pawn on {'each of ' if ' ' in places else ''}{places or 'none'}"
            )
    usual = said(rules, "start_on_entry") + (", and the others in Start" if rules.start_on_entry else "")
    tokens = "The tokens begin off the board" if rules.tokens_in_play else ""
    return passage(_SET_UP, "To begin", usual, *own, tokens, other_words="setup set start")


def _setting_up(rules: BoardRules) -> Iterator[Passage]:
    yield _who_plays(rules)
    yield _first_places(rules)
    if rules.noun == "card":
        deal = f", and deal {rules.hand} to each player" if rules.hand else ""
        yield passage(
            _SET_UP,
            "Shuffling",
            f"Shuffle the cards into a pile, face down{deal}",
            said(rules, "reshuffle"),
            other_words="deck empty runout",
        )
    elif rules.reshuffle == "empty":
        yield passage(_SET_UP, "Shuffling", said(rules, "reshuffle"))


def _turn(rules: BoardRules) -> Iterator[Passage]:
    words = vocabulary_of(rules)
    if rules.each_turn:
        yield passage(_TURN, "As a turn begins", said(rules, "each_turn"))
    if rules.hand:
        yield passage(
            _TURN,
            "Your hand",
            said(rules, "hand") + " at once",
            f"Choose any {words.card} in your hand, and make one of the moves that it offers",
            f"To pass, discard one {words.card} and take another, which ends your turn",
            "You may pass only if no card in your hand gives a move that must be made" if rules.must_move else "",
            other_words="deal howmany stuck nothing discard keep show",
        )
    elif rules.two_dice:
        yield from playing_two_dice(rules, _TURN)
    else:
        take = "Draw the top card" if rules.noun == "card" else capitalised(f"{words.draw} once")
        yield passage(
            _TURN,
            "On your turn",
            f"{take}, and make one of the moves that the {words.card} offers",
            f"A {words.card} is played at once, and cannot be kept for later",
            f"Unless it says otherwise, a {words.card} moves one pawn by its whole count, which cannot be shared",
            other_words="split keep less part later",
        )
    yield passage(
        _TURN,
        "Moving is a must" if rules.must_move else "Passing",
        said(rules, "must_move"),
        f"That holds for every {words.card}{', Sorry! too' if deck_has(rules, 'sorry') else ''}" * rules.must_move,
        f"If a {words.card} offers two moves and only one can be made, that one must be" * rules.must_move,
        said(rules, "swap_optional"),
        other_words="must refuse optional pass stuck lose bad sorry",
    )
    priorities = [said(rules, name) for name in ("clear_entry", "must_start", "must_bump")]
    is_ordered = sum((rules.clear_entry, rules.must_start, rules.must_bump)) > 1
    yield passage(
        _TURN,
        "Which move to make",
        *priorities,
        "Where these musts clash, the one that is named first comes first" if is_ordered else "",
        "Otherwise the player chooses freely which pawn to move",
        other_words="pick optional must" + " leavestart out new" * rules.must_start,
    )
    yield from going_again(rules, _TURN)
    if rules.tries > 1 or rules.noun != "card":
        closed_up = said(rules, "tries_closed_up") if rules.tries_closed_up else ""
        yield passage(
            _TURN, "Tries", said(rules, "tries"), closed_up, other_words="time roll nothing out leavestart start"
        )


def _name_and_text(rules: BoardRules, card: Card) -> tuple[str, str]:
    name = "Sorry!" if card.name == "sorry" else capitalised(rules.spelled(card.name))
    return name, sentence(what_card_does(rules, card).removeprefix("be played for this effect: "))


def card_faces(rules: BoardRules) -> list[tuple[str, str, int]]:
    """Gives the name, the text and the copies of each card to be printed. An ordinary die needs no cards."""
    faces = [(*_name_and_text(rules, card), card.copies) for card in ([] if is_an_ordinary_die(rules) else rules.deck)]
    return [(name, in_own_terms(rules, text), copies) for name, text, copies in faces]


def _cards(rules: BoardRules) -> Iterator[Passage]:
    for card in rules.deck:
        actions = [action for action, usual in ACTIONS.items() if getattr(card, action) != usual]
        yield Passage(f"The {rules.noun}s", *_name_and_text(rules, card), " ".join(["mean", *actions]))


def _winning(rules: BoardRules) -> Iterator[Passage]:
    steps = "A player's steps left are those that all of their pawns need to reach Home"
    yield passage("Winning", "Winning", said(rules, "winning"), other_words="end over places")
    if rules.time_limit:
        yield passage("Winning", "The time limit", said(rules, "time_limit"), steps)
    if rules.scoring:
        own = said(rules, "points_per_home_pawn")
        yield passage(
            "Winning", "Points", said(rules, "scoring"), said(rules, "bonus_stacks"), own, other_words="bonus score"
        )


def in_own_terms(rules: BoardRules, text: str) -> str:
    """Calls pawns what these rules call them, such as pegs. The names of cards stay as they are."""
    names = sorted((re.escape(rules.spelled(name)) for name in rules.card_names if "pawn" in name), key=len)

    def replaced(found: re.Match[str]) -> str:
        return found[0] if not found["word"] else capitalised(rules.piece) if found[0][0] == "P" else rules.piece

    return re.sub("|".join([*reversed(names), r"(?P<word>\b[Pp]awn(?=s?\b))"]), replaced, text)


def rule_sheet(rules: BoardRules) -> list[Passage]:
    moving = list(passages_on_moving(rules))
    fine_points = [each for each in moving if each.section == "Fine points"]
    passages = [
        *_what_is_needed(rules),
        *_setting_up(rules),
        *_turn(rules),
        *_cards(rules),
        *(each for each in moving if each not in fine_points),
        *_winning(rules),
        *fine_points,
    ]
    return [
        each._replace(subject=in_own_terms(rules, each.subject), text=in_own_terms(rules, each.text))
        for each in passages
    ]
