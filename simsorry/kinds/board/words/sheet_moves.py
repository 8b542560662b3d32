"""The passages of a rule sheet on how pawns move, and on slides, special squares, tokens, effects and teams."""

from collections.abc import Iterator

from simsorry.core.phrases import listed
from simsorry.core.rulings import Passage
from simsorry.core.seats import COLOURS
from simsorry.kinds.board.pictures.in_text import lettered_squares, slide_squares
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.kinds.board.settings.squares import square_text
from simsorry.kinds.board.words.cards import shelters, vocabulary_of
from simsorry.kinds.board.words.effects import special_square_text
from simsorry.kinds.board.words.fixed_rules import deck_has
from simsorry.kinds.board.words.sheet_dice import stacks
from simsorry.kinds.board.words.sheet_parts import names_with, passage, said, zone_of

_MOVING, _SQUARES, _FINE = "Moving", "Special squares", "Fine points"
_RIDERS = {"others": "for the other colours", "owner": "for its own colour", "all": "for all"}


def _leaving_start(rules: BoardRules) -> Passage:
    starters = [rules.spelled(card.name) for card in rules.deck if card.start]
    which = f"Only a {listed(starters, 'or')} starts a pawn, and its count is then not moved as well"
    is_plain = starters and rules.start_move == "enter" and not deck_has(rules, "start_steps")
    third = square_text(rules.board, 0, min(rules.board.entry_progress + 2, rules.board.farthest))
    bumps = "" if rules.board.entry in rules.board.safe else ", which bumps a pawn of another colour"
    landing = f"Starting ends in a landing like any other{bumps}"
    own = "So a pawn cannot start while one of its own colour stands where it would land"
    return passage(
        _MOVING,
        "Leaving Start",
        said(rules, "start_move"),
        which if is_plain else "",
        "Two dice that add up to such a count do so too, if neither has been used" * rules.two_dice,
        f"For example, three steps take a red pawn from Start to {third}" * (rules.start_move == "count"),
        said(rules, "start_bumps") if rules.start_bumps else landing,
        own if rules.land_on_own == "blocked" else "",
        f"A pawn is out when it is on the track or in its {zone_of(rules)}" if rules.board.safety else "",
        "Any number of a player's pawns may be out at once",
        other_words=f"out need entry block occupied {names_with(rules, 'start')}",
    )


def _landing_on_own(rules: BoardRules) -> Passage:
    return passage(
        _MOVING,
        "Landing on your own colour",
        said(rules, "land_on_own"),
        "Two pawns never share a square" + ("" if rules.board.home_row else ", except in Start and Home"),
        other_words="same square double self bump",
    )


def _going_round(rules: BoardRules) -> Iterator[Passage]:
    board, zone = rules.board, zone_of(rules)
    yield _leaving_start(rules)
    yield passage(
        _MOVING,
        "Going forward",
        "Pawns go clockwise, and every square counts as a step, whether it is empty or not",
        said(rules, "may_pass_turn_off"),
        f"It does so by stepping from its turn-off to {'z1' if board.safety else 'Home'}",
        other_words="direction way lap past round_again occupied count",
    )
    yield passage(
        _MOVING,
        "Jumping",
        said(rules, "passing") * (rules.stacks in ("block", "blockade") or not rules.jump_own),
        said(rules, "jump_own"),
        said(rules, "board.jump_in_row"),
        "A pawn that is jumped over stays where it is, and its square counts as a step",
        other_words="pass past block blockade",
    )
    yield stacks(rules, _MOVING) if rules.stacking else _landing_on_own(rules)
    yield passage(
        _MOVING,
        "Bumping",
        said(rules, "bumping"),
        "A pawn that is bumped must start again",
        other_words="bump opponent safe land start on_another",
    )
    if board.safety:
        exact = said(rules, "overshoot") if board.home_row else ""
        yield passage(
            _MOVING,
            f"The {zone}",
            said(rules, "safety_zone"),
            exact,
            other_words="safe reach home bumped" + " exact overshoot" * board.home_row,
        )
    if not board.home_row:
        yield passage(
            _MOVING,
            "Reaching Home",
            said(rules, "overshoot"),
            "A pawn in Home never moves again, and nothing can reach it",
            other_words="exact overshoot bounce last big high leave move for_good comeback",
        )
    if deck_has(rules, "back") or deck_has(rules, "push"):
        yield passage(
            _MOVING,
            "Going backward",
            f"A pawn that goes backward on the track stays on the track, and never backs into the {zone} or Start",
            said(rules, "back_past_entry"),
            said(rules, "leave_safety") if board.safety else "",
            "One step back from z1 is the turn-off" * bool(rules.leave_safety and board.safety and not board.home_row),
            "A pawn in Start or Home does not go backward",
            "A player who can go backward, and has no other move, must do so" * rules.must_move,
            "A pawn that lands backward bumps and slides as usual" if rules.has_slides else "",
            other_words=f"short cut shortcut asap leavestart {names_with(rules, 'back')}",
        )


def _special_moves(rules: BoardRules) -> Iterator[Passage]:
    noun = rules.noun
    if deck_has(rules, "split"):
        begins = "may begin in Start" if rules.start_move == "count" else "cannot start a pawn"
        yield passage(
            _MOVING,
            "Splitting",
            f"A {noun} that splits moves exactly two different pawns forward, each at least one step, and never more",
            "The whole count must be used, so both parts must be possible, even if one takes a pawn Home",
            "Play one part to its end, with any bump or slide, and then the other, in either order",
            f"A part {begins}, and a pawn that the first part bumps cannot play the second",
            other_words=f"between rest leftover remaining {names_with(rules, 'split')}",
        )
    if deck_has(rules, "swap"):
        yield passage(
            _MOVING,
            "Swapping",
            "One of your pawns changes places with an opponent's, never with one of your own",
            f"Both must be on the track, so neither may be in {shelters(rules)}",
            "A swap bumps neither of them",
            said(rules, "swap_optional"),
            said(rules, "swapped_pawn_slides") if rules.has_slides else "",
            other_words=f"must refuse {names_with(rules, 'swap')}",
        )
    if deck_has(rules, "sorry"):
        others = [card for card in rules.deck if card.sorry and (card.forward or card.back)]
        yield passage(
            _MOVING,
            "Playing Sorry!",
            "Take one of your pawns from Start, and put it on the square of an opponent's pawn on the track",
            "You choose which, and that pawn is bumped",
            "This needs a pawn in your Start and an opponent's on the track; a pawn that is already out cannot do it",
            "Without both, only the card's other move is left" if others else "Without both, the card gives no move",
            f"It cannot reach a pawn in {shelters(rules)}" + ("" if rules.teams else ", nor one of your own"),
            other_words="nobody empty use target",
        )
    if deck_has(rules, "push"):
        yield passage(
            _MOVING,
            "Pushing",
            "A pawn that is pushed goes back as if its owner had moved it, and so bumps and slides as usual",
            "It may not land on a pawn of its own colour" * (rules.land_on_own == "blocked"),
        )


def _slides(rules: BoardRules) -> Iterator[Passage]:
    slides = slide_squares(rules)
    if not slides:
        return
    by_side = {side: [f"{own[0]} to {own[-1]}" for own, at in slides if at == side] for _, side in slides}
    where = "; ".join(f"{listed(own)} on {_side(side)}" for side, own in by_side.items())
    own_riders = listed(
        f"the one from {slide.first} is {_RIDERS[slide.riders]}"
        for slide in rules.board.slides
        if slide.riders != "none"
    )
    is_mixed = said(rules, "slide_riders").startswith("each slide")
    yield passage(
        _SQUARES,
        "Slides",
        f"The slides run from {where}",
        "A slide has the colour of its side",
        f"On red's side {own_riders}, and so on for each side" if is_mixed else said(rules, "slide_riders"),
        "It must ride, and goes to the slide's last square, whichever way it came there",
        "A pawn that passes over the first square, or lands further along, does not slide",
        f"A slide stays on the track, and never takes a pawn into the {zone_of(rules)}",
        other_words="optional must colour middle triangle back",
    )
    yield passage(
        _SQUARES,
        "Bumping on a slide",
        said(rules, "slide_bumps_own"),
        "That includes the slide's first and last squares",
        other_words="own way sit middle self end",
    )


def _side(side: int) -> str:
    return f"{COLOURS[side]}'s side" if side < len(COLOURS) else f"side {side + 1}"


def _squares(rules: BoardRules) -> Iterator[Passage]:
    yield from _slides(rules)
    if rules.board.safe:
        yield passage(_SQUARES, "Safe squares", said(rules, "safe_squares"), other_words="safesquare")
    for letter, square in lettered_squares(rules).items():
        yield passage(
            _SQUARES, f"Square {letter}", special_square_text(rules, square), other_words=f"land special {square.at}"
        )


def _tokens(rules: BoardRules) -> Iterator[Passage]:
    section, has = "Tokens", rules.tokens_in_play
    if "ice" in has:
        stays = "The pawn stays iced until the ice is moved again, and a player with no other move passes"
        slides = "A slide goes over an iced pawn, but may not end on it" * rules.has_slides
        words = "iced unfreeze melt remove howlong"
        yield passage(section, "The ice", said(rules, "ice"), slides, stays, other_words=words)
    if "fire" in has:
        squares = listed(map(str, rules.board.squares_at(rules.board.fire)))
        yield passage(
            section,
            "The fire",
            said(rules, "fire"),
            f"The fire squares are {squares}" if squares else "",
            "The jump is a choice, and is an ordinary forward move, which bumps" if squares else "",
            other_words="companion corner",
        )
    if has:
        yield passage(
            section,
            "Both tokens" if len(has) > 1 else "The token",
            f"Move the token first, even if the {rules.noun} then gives no move",
            "A token stays on its pawn, even through a swap",
            "One pawn may have both the fire and the ice, and is then iced" if len(has) > 1 else "",
            other_words="fire ice same atonce",
        )


def _effects(rules: BoardRules) -> Iterator[Passage]:
    if not rules.has_effects:
        return
    section, noun, effects = "Effects", rules.noun, [each for one in rules.inventions for each in one.effects]
    has_cards, has_squares = any(card.effects for card in rules.deck), bool(lettered_squares(rules))
    yield passage(
        section,
        "Effects",
        "An effect leaves no choice, and if it cannot be done, nothing happens",
        f"A {noun}'s own move comes first, then the effect of a square, and then that of the {noun}" * has_squares,
        f"A {noun} with an effect is played for that alone if it has no move that must be made" * has_cards,
        f"A square works only for a pawn of the player whose {noun} left it there, after any slide" * has_squares,
        "A pawn that an effect moves sets off no square" * has_squares,
    )
    if rules.deeds & {"forward", "back", "warp", "to_start", "start"}:
        yield passage(
            section,
            "Pawns that an effect moves",
            "Such a pawn moves as if its owner had moved it, so it bumps, slides and is blocked as usual",
            "Of a player's pawns that can make the move, the foremost is nearest Home, and the rearmost farthest",
            "An effect moves a pawn forward only if it is out of Start" * ("forward" in rules.deeds),
            "An effect moves a pawn back only if it is on the track" * ("back" in rules.deeds),
            "A warp takes a pawn along the track, past any turn-off" * ("warp" in rules.deeds),
        )
    if any(each.condition != "always" or each.who in ("leader", "last") for each in effects):
        yield passage(
            section,
            "Who is ahead",
            "Add up the steps that each of a player's pawns needs to reach Home, and whoever has fewer is ahead",
            "A pawn in Start counts as two steps more than one on its entry",
            "Of opponents who are level, take the one whose turn comes first",
            other_words="leader trailing last",
        )
    if "shield" in rules.deeds:
        yield passage(
            section,
            "Shields",
            said(rules, "shield"),
            "A slide goes over them, but may not end on one" * rules.has_slides,
        )
    if "spin" in rules.deeds:
        yield passage(
            section,
            "Spinning",
            "All pawns on the track go at once, and stay on the track, so none of them lands, bumps or slides",
            f"Pawns in {shelters(rules)} stay where they are",
            other_words="spin turn rotate board",
        )
    if rules.deeds & {"again", "skip"}:
        yield passage(section, "Extra and lost turns", "Two extra goes at once count as one, and so do two lost turns")


def _teams(rules: BoardRules) -> Iterator[Passage]:
    if not rules.teams:
        return
    yield passage(
        "Teams",
        "Partners",
        said(rules, "teams"),
        f"So {' and '.join(rules.seats[::2])} are partners, and each pawn follows its own colour's route",
        f"A {rules.noun} may start or move a pawn of either colour"
        + ", or be split between them" * deck_has(rules, "split"),
        "A player whose own pawns are all Home keeps playing, until the team has all of its pawns Home",
        other_words="teams team win sit all home keep finished",
    )
    yield passage(
        "Teams",
        "Bumping a partner",
        "Landing on a partner's pawn bumps it" + ", and so does sliding through it" * rules.has_slides,
        "That move must be made if there is no other" * rules.must_move,
        "A player may swap only with an opponent, and not with a partner" * deck_has(rules, "swap"),
        "Sorry! must be played on a partner if no opponent is on the track, and only then" * deck_has(rules, "sorry"),
        other_words="teams team",
    )


def _fine_points(rules: BoardRules) -> Iterator[Passage]:
    board, words = rules.board, vocabulary_of(rules)
    if board.entry_progress == 2 and not board.is_a_cross:
        onward = "a pawn on it has passed its turn-off, and must go round the board"
        yield passage(
            _FINE,
            "The diamond",
            f"The square between a colour's turn-off and its entry is a diamond on older boards, such as "
            f"{board.square(0, 1)} for red",
            f"It is an ordinary square for the other colours, but for its own colour {onward}",
            "Going backward over it is allowed" * (deck_has(rules, "back") and rules.back_past_entry),
        )
    yield passage(
        _FINE,
        "No move",
        f"A move that cannot be made in full is not made at all, and a {words.card} with no move is lost",
        "A pass is a turn, and costs nothing more",
        other_words="stuck move waste lose turn",
    )


def passages_on_moving(rules: BoardRules) -> Iterator[Passage]:
    for part in (_going_round, _special_moves, _squares, _tokens, _effects, _teams, _fine_points):
        yield from part(rules)
