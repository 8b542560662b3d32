"""The colours at which players sit, and the reading of a list of seats."""

from simsorry import inputs
from simsorry.errors import InputError

COLOURS = ("red", "blue", "yellow", "green", "orange", "purple")  # Play goes round in this order, clockwise.
# Pictures draw each colour in a shade that colour-blind readers can tell from the others.
SEAT_COLOURS = {
    "red": "#D55E00",
    "blue": "#0072B2",
    "yellow": "#E6B800",
    "green": "#009E73",
    "orange": "#FFB27A",
    "purple": "#7B3294",
}


def usual_seats(players: int, sides: int = 4) -> tuple[str, ...]:
    """Gives the colours that play when none are named. Two players sit opposite each other, if there is room."""
    return ("red", "yellow") if players == 2 and sides > 2 else COLOURS[:players]


def read_seats(given: object) -> tuple[str, ...]:
    """Reads a list of colours, which may begin with any of them but must then go clockwise."""
    seats = tuple(inputs.choice(name, "colour", COLOURS) for name in inputs.words(given, "seats"))
    offsets = [(COLOURS.index(seat) - COLOURS.index(seats[0])) % len(COLOURS) for seat in seats]
    if offsets != sorted(set(offsets)):
        raise InputError(f"seats {','.join(seats)} repeat or are not clockwise; follow {', '.join(COLOURS)}")
    return seats
