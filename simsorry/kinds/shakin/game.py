"""Shakin' Sorry!: roll your dice, and be the first with four of them Home."""

from typing import Any

from simsorry.own_game import each_seat, random_below, won_by

COLOURS = ("red", "blue", "yellow", "green")
NEEDED = 4
SORRY_FACE, SLIDE_FACE = 0, 1

# Each of the two dice is given by how many of its faces show each thing.
SETTINGS = {
    "faces": {"red": 1, "blue": 1, "yellow": 1, "green": 1, "blank": 2},
    "action_die": {"sorry": 1, "slide": 1, "blank": 4},
}
STATE = {
    "start": each_seat(NEEDED),
    "home": each_seat(0),
    "action": 0,  # The action die shows this face.
    "rolled": 0,  # The mover has just rolled so many dice.
    "shown": each_seat(0),  # So many of them showed this seat's colour.
}
OBSERVED = ["start", "home", "action"]
MOVES = ["blank", "slide", "sorry 1", "sorry 2", "sorry 3"]  # A Sorry! names its victim by seats from the mover.
BLANK, SLIDE, SORRY = 0, 1, 2


def check(rules: Any) -> str | None:
    if max(rules.colours) >= len(COLOURS):
        return f"Shakin' has dice of only four colours; seat up to four of {', '.join(COLOURS)}"
    if (
        min(*rules.faces, *rules.action_die) < 0
        or not sum(rules.action_die)
        or max(*rules.faces, *rules.action_die) > 99
    ):
        return "a die needs at least one face, and from 0 to 99 of each sort; change faces or action_die"
    if not any(rules.faces[colour] for colour in rules.colours[: rules.players]):
        return "no die can go Home, since no face shows a colour that plays; give one of them a face"
    return None


def face_of(die: Any, luck: Any) -> int:
    depth, face = random_below(luck, die.sum()), 0
    while depth >= die[face]:
        depth -= die[face]
        face += 1
    return face


def chance(state: Any, rules: Any, seat: int, luck: Any) -> None:
    state.action, state.rolled = face_of(rules.action_die, luck), state.start[seat]
    for other in range(rules.players):
        state.shown[other] = 0
    for _ in range(state.rolled):
        face = face_of(rules.faces, luck)
        for other in range(rules.players):
            state.shown[other] += rules.colours[other] == face
    for other in range(rules.players):
        state.start[seat] -= state.shown[other]
        if other == seat:
            state.home[seat] += state.shown[other]
        else:
            state.start[other] += state.shown[other]


def legal(state: Any, rules: Any, seat: int, moves: Any) -> None:
    moves[SLIDE] = state.action == SLIDE_FACE and state.home[seat] > 0
    moves[BLANK] = not moves[SLIDE]
    for offset in range(1, rules.players if state.action == SORRY_FACE else 0):
        if state.home[(seat + offset) % rules.players] > 0:
            moves[SORRY + offset - 1], moves[BLANK] = True, False


def victim_of(rules: Any, seat: int, move: int) -> int:
    return int((seat + move - SORRY + 1) % rules.players)


def play(state: Any, rules: Any, seat: int, move: int) -> int:
    following = int((seat + 1) % rules.players)
    if move == SLIDE:
        state.home[seat] -= 1
        state.start[following] += 1
    elif move >= SORRY:
        state.home[victim_of(rules, seat, move)] -= 1
        state.start[seat] += 1
    return won_by(seat) if state.home[seat] >= NEEDED else following


def distance(state: Any, rules: Any, seat: int) -> int:
    return int(NEEDED - state.home[seat])


def score(state: Any, rules: Any, seat: int, move: int) -> float:
    """The only choice is whom to rob. That should be whoever has most Home, and then most dice still to roll."""
    victim = victim_of(rules, seat, move)
    return float(4 * state.home[victim] + state.start[victim] - 0.1 * move)


def words(state: Any, rules: Any, seat: int, move: int) -> str:
    names = [COLOURS[colour] for colour in rules.colours[: rules.players]]
    went = [f"{count} to {'Home' if at == seat else names[at]}" for at, count in enumerate(state.shown) if count]
    dice = {0: "has no dice to roll", 1: "rolls 1 die"}.get(state.rolled, f"rolls {state.rolled} dice")
    roll = ", ".join([dice, *went])
    if move >= SORRY:
        return f"{roll}; takes a die from {names[victim_of(rules, seat, move)]}'s Home"
    return f"{roll}; a die slides from Home to {names[(seat + 1) % rules.players]}" if move == SLIDE else roll


def picture(state: Any, rules: Any) -> str:
    seats = enumerate(rules.colours[: rules.players])
    return "\n".join(f"{COLOURS[colour]:7}{state.start[at]} in Start, {state.home[at]} Home" for at, colour in seats)
