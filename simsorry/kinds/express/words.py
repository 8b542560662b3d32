"""Express in text: its moves, its positions and its rules."""

from collections.abc import Mapping, Sequence

from simsorry import inputs
from simsorry.core.phrases import sentence
from simsorry.core.position_text import Typed
from simsorry.core.rulings import Passage, Ruling
from simsorry.errors import InputError
from simsorry.kinds.express.rules import HOME_COLOUR, POOL, SLIDE_FACE, SORRY_FACE, parts_of
from simsorry.kinds.express.ruleset import FACES, PAWN_COLOURS, PAWNS_OF_A_COLOUR, ExpressRules

Holdings = Sequence[Sequence[int]]  # This is a position: for each seat, the holdings that rules.py describes.

_WHAT_FACES_DO = {
    "wild": "takes any pawn from the pool or from another player's waiting pawns",
    "sorry": "takes a pawn from another player's Home",
    "slide": "sets any one player's Home to another colour",
}


def die_in_words(rules: ExpressRules, move: int) -> tuple[str, str]:
    face, source, colour = parts_of(move)
    pawn = PAWN_COLOURS[colour]
    if source == POOL:
        return f"{FACES[face]}: {pawn} from pool", f"takes a {pawn} pawn from the pool"
    owner = rules.seats[source]
    if face == SLIDE_FACE:
        return f"slide: {owner}->{pawn}", f"sets {owner}'s Home to {pawn}"
    taken_from = f"{owner}'s Home" if face == SORRY_FACE else owner
    return f"{FACES[face]}: {pawn} from {owner}", f"takes a {pawn} pawn from {taken_from}"


def read_holdings(rules: ExpressRules, typed: Mapping[str, Typed]) -> Holdings:
    holdings = []
    for home, pawns in (typed[seat] for seat in rules.seats):
        held = [inputs.choice(word, "pawn colour", PAWN_COLOURS) for word in pawns if word != "-"]
        home_colour = PAWN_COLOURS.index(inputs.choice(home, "colour", PAWN_COLOURS))
        holdings.append([*map(held.count, PAWN_COLOURS), home_colour])
    for colour, name in enumerate(PAWN_COLOURS):
        if sum(own[colour] for own in holdings) > PAWNS_OF_A_COLOUR:
            raise InputError(f"the position has more than {PAWNS_OF_A_COLOUR} {name} pawns; remove some")
    return holdings


def holdings_text(rules: ExpressRules, holdings: Holdings) -> str:
    texts = []
    for colour, own in sorted(zip(rules.colours, holdings, strict=False)):
        home = "" if own[HOME_COLOUR] == colour else f"/{PAWN_COLOURS[own[HOME_COLOUR]]}"
        pawns = ",".join(name for name, count in zip(PAWN_COLOURS, own, strict=False) for _ in range(count))
        texts.append(f"{PAWN_COLOURS[colour]}{home}:{pawns or '-'}")
    return " ".join(texts)


def homes_text(rules: ExpressRules, holdings: Holdings) -> str:
    """Draws a position as text, with a line for each player: the pawns in its Home and those that wait beside it."""
    lines = []
    for name, (*held, home) in zip(rules.seats, holdings, strict=False):
        pawns = [f"[{colour[0].upper()}]" * count for colour, count in zip(PAWN_COLOURS, held, strict=True)]
        at_home = pawns.pop(home)
        lines.append(f"{name:7}Home ({PAWN_COLOURS[home]}): {at_home or '-':13} waiting: {''.join(pawns) or '-'}")
    return "\n".join(lines)


def fixed_rulings(rules: ExpressRules) -> list[Ruling]:
    dice = "; ".join(f"die {number} has {', '.join(faces)}" for number, faces in enumerate(rules.dice, 1))
    winning = "the first player with four pawns of the colour that its Home is set to wins"
    return [
        Ruling("pawns", "How many pawns are there?", "all players share a pool of 16 pawns, four of each colour"),
        Ruling("deck", "What is on the dice?", f"a turn rolls all of the dice: {dice}"),
        Ruling("winning", "How is the game won?", f"{winning}. That is checked after every die"),
        *(
            Ruling(f"cards.{face}", f"What does the face {face} do?", f"whoever rolls {face} {does}")
            for face, does in _WHAT_FACES_DO.items()
        ),
    ]


def rule_sheet(rules: ExpressRules) -> list[Passage]:
    says = {each.topic: sentence(each.in_force) for each in fixed_rulings(rules)}
    homes = "Each player has a Home, which can be set to any of the four colours."
    set_up = "Up to four play, in turn and clockwise. Each sets their Home to a colour of their own, and has no pawn."
    waiting = "Your pawns of the colour that your Home is set to are in Home. Your other pawns wait beside it."
    turn = (
        "Roll the dice. Then use them one at a time, in any order that you like. You must go on for as long as an "
        "unused die can be played."
    )
    colour = (
        "Whoever rolls a colour takes a pawn of that colour from the pool or, if the pool has none, from another "
        "player's waiting pawns."
    )
    after_a_slide = "That player's pawns then move between Home and waiting to match. Two Homes may have one colour."
    faces = {face for die in rules.dice for face in die}
    return [
        Passage("What you need", "Pawns", f"{says['pawns']} {homes}"),
        Passage("What you need", "The dice", says["deck"]),
        Passage("Setting up", "To begin", set_up, "player people howmany"),
        Passage("A turn", "On your turn", f"{turn} {waiting}"),
        Passage("The faces", "A colour", colour),
        *(
            Passage("The faces", face.title(), says[f"cards.{face}"] + (f" {after_a_slide}" if face == "slide" else ""))
            for face in _WHAT_FACES_DO
            if face in faces
        ),
        Passage("Winning", "Winning", says["winning"], "end"),
    ]
