"""Where each pawn is drawn, and how large, when several may stand in Start, in Home or on one square."""

import cmath
import math

from simsorry.kinds.board.pictures.layout import layout_of
from simsorry.kinds.board.position import Position
from simsorry.kinds.board.settings.ruleset import BoardRules

_PAWN_RADIUS = 0.36
_ROOM_ON_A_SQUARE = 0.53  # The pawns of a stack fit in a circle of this radius, and so fill their square's corners.
LABELLED_FROM = 0.7  # An area of this radius has room for its name above its pawns.


def _in_a_ring(room: float, number: int, count: int) -> tuple[complex, float]:
    """Gives the offset and the radius of one of `count` pawns that stand in a ring within a circle of radius `room`."""
    angle = math.pi / count
    radius = min(_PAWN_RADIUS, room * math.sin(angle) / (1 + math.sin(angle)))
    ring = min(room - radius, 1.6 * radius / math.sin(angle))
    return -1j * cmath.exp(1j * angle * (2 * number + 1)) * ring, 0.95 * radius


def place_of(rules: BoardRules, position: Position, seat: int, pawn: int) -> tuple[complex, float]:
    """Gives where a pawn is drawn, and its radius.

    Start and Home have a ring of places, which fills from the last pawn, so the others stay put when one comes or goes.
    """
    layout, own = layout_of(rules.board, rules.pawns), list(position.pawns[seat])
    routes = [layout.route(colour) for colour in rules.colours]
    place = routes[seat][own[pawn]]
    if (area := layout.radius_at(own[pawn])) and rules.pawns > 1:
        below_the_name = 0.14 * (area >= LABELLED_FROM)
        offset, radius = _in_a_ring(area - 1.6 * below_the_name - 0.03, own[pawn + 1 :].count(own[pawn]), rules.pawns)
        return place + below_the_name * 1j + offset, radius
    company = [
        (other, number)
        for other, pawns in enumerate(position.pawns)
        for number, progress in enumerate(pawns)
        if routes[other][progress] == place
    ]
    if len(company) == 1:
        return place, _PAWN_RADIUS
    offset, radius = _in_a_ring(_ROOM_ON_A_SQUARE, company.index((seat, pawn)), len(company))
    return place + offset * (cmath.exp(0.25j * math.pi) if len(company) == 2 else 1), radius
