"""Sorry! Card Revenge: play out your hand to earn a pawn.

The pile has no order here. It is a count of each card, and a draw takes one of them at random. A card that has yet to
be drawn is *owed*, until `chance` deals it.
"""

from typing import Any

from simsorry.own_game import ask, each_seat, random_below, won_by

COLOURS, WILDS = ("red", "blue", "yellow", "green"), ("sorry", "slide", "plain")
HIGHEST = 15
# A number card is known by four times one less than its number, plus its colour. The wild cards follow.
SORRY, SLIDE, PLAIN, CARDS = range(4 * HIGHEST, 4 * HIGHEST + 4)
NAMES = (*(f"{colour} {number}" for number in range(1, HIGHEST + 1) for colour in COLOURS), *WILDS)
# A turn goes through these steps. PRESSED follows PRESSING as soon as `chance` has said how many cards to draw.
UNDEALT, FIRST_CARD, IN_A_RUN, CHOOSING_A_COLOUR, CHOOSING_A_VICTIM, PRESSING, PRESSED = range(7)

SETTINGS = {
    "numbers": 12,
    "copies": 1,
    "wilds": {"sorry": 4, "slide": 4, "plain": 4},
    "hand": 5,
    "reverse_on": 10,
    "pawns_to_win": 4,
    "presses": [20, 20, 20, 15, 10, 6, 4, 2, 2, 1],
}
STATE = {
    "cards": each_seat([0] * CARDS),
    "count": each_seat(0),  # A seat holds so many cards, with those that it is owed.
    "owed": each_seat(0),
    "pawns": each_seat(0),
    "pile": [0] * CARDS,
    "in_pile": 0,
    "discards": [0] * CARDS,
    "top": 0,
    "way": 1,  # It is -1 while the order of play is reversed.
    "step": UNDEALT,
    "turn_of": 0,
    "pressed": 0,  # The talking pawn has asked for so many cards.
}
OBSERVED = ["cards", "count", "pawns", "discards", "top", "way", "step"]
# A card is played by the move of its own number. A victim is named by seats clockwise from the mover.
MOVES = [*NAMES, *(f"shed {name}" for name in NAMES), *(f"shed all {colour}" for colour in COLOURS)]
MOVES += ["victim 1", "victim 2", "victim 3", "stop", "press", "draw"]
SHED, SHED_ALL, VICTIM = CARDS, 2 * CARDS, 2 * CARDS + 4
STOP, PRESS, DRAW = range(VICTIM + 3, VICTIM + 6)


def check(rules: Any) -> str | None:
    if max(rules.colours) >= len(COLOURS):
        return f"Card Revenge is for up to four; seat players at {', '.join(COLOURS)}"
    limits = {
        "numbers": (1, HIGHEST),
        "copies": (1, 9),
        "hand": (1, 20),
        "reverse_on": (0, HIGHEST),
        "pawns_to_win": (1, 20),
    }
    for name, (low, high) in limits.items():
        if not low <= getattr(rules, name) <= high:
            return f"{name} is {getattr(rules, name)}; give a whole number from {low} to {high}"
    if min(*rules.wilds, *rules.presses) < 0 or not sum(rules.presses) or max(*rules.wilds, *rules.presses) > 9999:
        return "wilds and presses are counts from 0 to 9,999, and some press must be possible; change them"
    if (deck := 4 * rules.numbers * rules.copies + sum(rules.wilds)) <= rules.players * rules.hand:
        return f"{deck} cards are too few to deal {rules.players} hands and turn one up; add cards, or lower hand"
    return None


def number_of(card: int) -> int:
    return card // 4 + 1 if card < SORRY else 0


def picked_from(counts: Any, total: int, luck: Any) -> int:
    depth, at = random_below(luck, total), 0
    while depth >= counts[at]:
        depth -= counts[at]
        at += 1
    return at


def drawn(state: Any, luck: Any) -> int:
    """Takes a card from the pile, which is first made again if it is empty. It gives -1 if there is still none."""
    for card in range(0 if state.in_pile else CARDS):
        state.in_pile += state.discards[card]
        state.pile[card], state.discards[card] = state.discards[card], 0
    if not state.in_pile:
        return -1
    card = picked_from(state.pile, state.in_pile, luck)
    state.pile[card] -= 1
    state.in_pile -= 1
    return card


def owe(state: Any, seat: int, cards: int) -> None:
    state.owed[seat] += cards
    state.count[seat] += cards


def deal_what_is_owed(state: Any, seat: int, luck: Any) -> None:
    for _ in range(state.owed[seat]):
        card = drawn(state, luck)
        if card < 0:
            state.count[seat] -= 1
        else:
            state.cards[seat, card] += 1
    state.owed[seat] = 0


def set_up(state: Any, rules: Any, luck: Any) -> None:
    for card in range(CARDS):
        state.pile[card] = rules.wilds[card - SORRY] if card >= SORRY else rules.copies * (card < 4 * rules.numbers)
        state.in_pile += state.pile[card]
    state.top, state.step = drawn(state, luck), FIRST_CARD
    for seat in range(rules.players):
        owe(state, seat, rules.hand)


def chance(state: Any, rules: Any, seat: int, luck: Any) -> None:
    if state.step == UNDEALT:
        set_up(state, rules, luck)
    for each in range(rules.players):
        deal_what_is_owed(state, each, luck)
    if state.step == FIRST_CARD:
        state.turn_of = seat
    elif state.step == PRESSING:
        state.pressed, state.step = picked_from(rules.presses, rules.presses.sum(), luck), PRESSED


def hide(state: Any, rules: Any, seat: int) -> None:
    """Puts the other hands back into the pile, and leaves those seats owed as many cards."""
    for other in range(rules.players):
        if other != seat:
            state.in_pile += state.count[other] - state.owed[other]
            state.owed[other] = state.count[other]
            for card in range(CARDS):
                state.pile[card] += state.cards[other, card]
                state.cards[other, card] = 0


def begins_a_run(top: int, card: int) -> bool:
    return card < SORRY and (top >= SORRY or number_of(card) == number_of(top) + 1)


def holds_number(state: Any, seat: int, number: int) -> bool:
    held = 0
    for card in range(4 * number - 4, min(4 * number, SORRY)):
        held += state.cards[seat, card]
    return held > 0


def of_a_colour(state: Any, seat: int, colour: int) -> int:
    held = 0
    for card in range(colour, SORRY, 4):
        held += state.cards[seat, card]
    return held


def allow_cards(state: Any, seat: int, moves: Any) -> int:
    """Allows each card that the seat can play on the top card, and gives how many those are."""
    top, is_first, count = state.top, state.step == FIRST_CARD, 0
    for card in range(CARDS):
        fits = begins_a_run(top, card) | (is_first & ((card >= SORRY) | (card % 4 == top % 4)))
        moves[card] = fits & (state.cards[seat, card] > 0)
        count += moves[card]
    return count


def legal(state: Any, rules: Any, seat: int, moves: Any) -> None:
    if state.step == FIRST_CARD:
        moves[PRESS] = allow_cards(state, seat, moves) == 0
    elif state.step == IN_A_RUN:
        allow_cards(state, seat, moves)
        moves[STOP] = True
    elif state.step == CHOOSING_A_COLOUR:
        for colour in range(4):
            moves[SHED_ALL + colour] = of_a_colour(state, seat, colour) > 0
    elif state.step == CHOOSING_A_VICTIM:
        for offset in range(1, rules.players):
            moves[VICTIM + offset - 1] = True
    elif state.pressed:
        moves[DRAW] = True
    else:
        for card in range(CARDS):
            moves[SHED + card] = state.cards[seat, card] > 0


def shed(state: Any, seat: int, card: int, copies: int) -> None:
    state.cards[seat, card] -= copies
    state.count[seat] -= copies
    state.discards[card] += copies


def goes_out(state: Any, rules: Any, seat: int) -> bool:
    """Gives a seat whose hand is empty its pawn and new cards, and says whether it was."""
    if state.count[seat]:
        return False
    state.pawns[seat] += 1
    owe(state, seat, rules.hand * (state.pawns[seat] < rules.pawns_to_win))
    return True


def end_turn(state: Any, rules: Any, seat: int) -> int:
    state.step = FIRST_CARD
    if state.pawns[seat] >= rules.pawns_to_win:
        return won_by(seat)
    return int((state.turn_of + state.way) % rules.players)


def end_play(state: Any, rules: Any, seat: int) -> int:
    if 0 < rules.reverse_on == number_of(state.top):
        state.way = -state.way
    return end_turn(state, rules, seat)


def play_card(state: Any, rules: Any, seat: int, card: int) -> int:
    is_a_run = begins_a_run(state.top, card)
    shed(state, seat, card, 1)
    state.discards[card] -= 1  # It lies on top, and the card that it covers joins the discards.
    state.discards[state.top] += 1
    state.top, is_out = card, goes_out(state, rules, seat)
    if card == SORRY and state.pawns[seat] < rules.pawns_to_win:
        state.step = CHOOSING_A_VICTIM
    elif card == SLIDE and not is_out and state.cards[seat, :SORRY].sum():
        state.step = CHOOSING_A_COLOUR
    elif is_a_run and not is_out and holds_number(state, seat, number_of(card) + 1):
        state.step = IN_A_RUN
    else:
        return end_play(state, rules, seat)
    return seat


def victim_of(rules: Any, seat: int, move: int) -> int:
    return int((seat + move - VICTIM + 1) % rules.players)


def play(state: Any, rules: Any, seat: int, move: int) -> int:
    if move < SHED:
        return play_card(state, rules, seat, move)
    if move == STOP:
        return end_play(state, rules, seat)
    if move == PRESS or VICTIM <= move < STOP:
        state.step = PRESSING
        return seat if move == PRESS else ask(victim_of(rules, seat, move))
    if move == DRAW:
        owe(state, seat, state.pressed)
    elif move < SHED_ALL:
        shed(state, seat, move - SHED, 1)
    else:
        for card in range(move - SHED_ALL, SORRY, 4):
            shed(state, seat, card, state.cards[seat, card])
    goes_out(state, rules, seat)
    return end_turn(state, rules, seat)


def distance(state: Any, rules: Any, seat: int) -> int:
    held = state.count[seat] if state.step else rules.hand
    return int((rules.hand + 1) * (rules.pawns_to_win - state.pawns[seat]) + held)


def run_from(state: Any, seat: int, card: int) -> int:
    length = 1
    while holds_number(state, seat, number_of(card) + length):
        length += 1
    return length


def score(state: Any, rules: Any, seat: int, move: int) -> float:
    """It sheds as many cards as it can in each turn, keeps its wild cards for last, and troubles the leader."""
    if move < SORRY:
        return run_from(state, seat, move) if begins_a_run(state.top, move) else 1
    if move == SLIDE:
        most = 0
        for colour in range(4):
            most = max(most, of_a_colour(state, seat, colour))
        return most + 1 if most + 2 >= state.count[seat] else most - 1.5
    if move < SHED:
        return 0.5 if move == SORRY else 0.2
    if move < SHED_ALL:  # A card that is in no run is the hardest to play.
        number = number_of(move - SHED)
        has_one_below = number > 1 and holds_number(state, seat, number - 1)
        return -9 if not number else -(has_one_below + holds_number(state, seat, number + 1))
    if move < VICTIM:
        return of_a_colour(state, seat, move - SHED_ALL)
    return -distance(state, rules, victim_of(rules, seat, move)) if move < STOP else 0


def words(state: Any, rules: Any, seat: int, move: int) -> str:
    if move < SHED:
        return f"{NAMES[move]} on {NAMES[state.top]}{'; earns a pawn' if state.count[seat] == 1 else ''}"
    if move < SHED_ALL:
        return f"the pawn says 0, so it sheds {NAMES[move - SHED]}{'; earns a pawn' if state.count[seat] == 1 else ''}"
    if move < VICTIM:
        held = of_a_colour(state, seat, move - SHED_ALL)
        return f"sheds {held} {COLOURS[move - SHED_ALL]}{'; earns a pawn' if state.count[seat] == held else ''}"
    if move < STOP:
        return f"{COLOURS[rules.colours[victim_of(rules, seat, move)]]} must press the pawn"
    return ("ends the run", "has no play, and presses the pawn", f"the pawn says {state.pressed}")[move - STOP]


def picture(state: Any, rules: Any) -> str:
    if state.step == UNDEALT:
        return "The cards have not been dealt."
    lines = [f"top card {NAMES[state.top]}, {'clockwise' if state.way > 0 else 'anticlockwise'}"]
    for seat, colour in enumerate(rules.colours[: rules.players]):
        hand = [NAMES[card] for card in range(CARDS) for _ in range(state.cards[seat, card])]
        hand += [f"{state.owed[seat]} unseen"] if state.owed[seat] else []
        lines.append(
            f"{COLOURS[colour]:7}{state.pawns[seat]} of {rules.pawns_to_win} pawns, holds {', '.join(hand) or 'none'}"
        )
    return "\n".join(lines)
