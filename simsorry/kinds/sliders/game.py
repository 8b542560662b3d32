"""Sorry! Sliders: slide pawns at a target, and move your markers Home by what they score.

The slide is a model, which docs/boxes.md describes. Half the target's side is 1, and its middle is the origin. The
arithmetic uses only sums, products, quotients and square roots, which every processor rounds alike.
"""

import math
from typing import Any

from simsorry.own_game import ask, each_seat, random_below, won_by

COLOURS = ("red", "blue", "yellow", "green")
PAWNS = MARKERS = 4
MOST_RINGS, MOST_HITS = 9, 24
SCALE = 10_000  # The state keeps a place in whole numbers, of which so many make half the target's side.
LAUNCH = 3.0  # A pawn is let go this far from the middle.
# A colour's lane leads onto the target in this direction.
HEADING_X, HEADING_Y = (0.0, 1.0, 0.0, -1.0), (1.0, 0.0, -1.0, 0.0)
ACROSS, ALONG = (-0.5, -0.25, 0.0, 0.25, 0.5), (-0.5, -0.25, 0.0, 0.25, 0.5, 0.75)
AIMS = len(ACROSS) * len(ALONG)
AIMING, SLIDING, RESTING, SCORING = range(4)

SETTINGS = {
    "rings": [0.135, 0.29, 0.5, 0.71, 1.09],  # These are their outer edges. The last is worth 1, and each other 1 more.
    "steps": 6,
    "lane": 0.53,
    "radius": 0.12,
    "restitution": 0.8,
    "scatter": {"red": 0.3, "blue": 0.3, "yellow": 0.3, "green": 0.3},
}
STATE = {
    "gone": each_seat([0] * MARKERS),  # The markers have come so many steps. The leading one is first.
    "slid": each_seat(0),
    "in_play": each_seat([0] * PAWNS),
    "x": each_seat([0] * PAWNS),
    "y": each_seat([0] * PAWNS),
    # A pawn that has been set moving would go so far again if it met nothing.
    "to_go_x": each_seat([0] * PAWNS),
    "to_go_y": each_seat([0] * PAWNS),
    "to_give": each_seat([0] * (MOST_RINGS + 1)),  # A seat has each value so many times.
    "tiebreak": each_seat(0),
    "step": AIMING,
    "aim": 0,
    "hits": 0,
    "cornered": each_seat(0),  # The last slide left so many of this seat's pawns in a corner.
}
OBSERVED = ["gone", "slid", "in_play", "x", "y", "to_give", "tiebreak"]
COUNTED = ["tiebreak"]
SIDES = ("far left", "left", "centre", "right", "far right")
DEPTHS = ("very short", "short", "level", "long", "very long", "through")
MOVES = [*(f"{side} {depth}" for depth in DEPTHS for side in SIDES), "slide", "tiebreak"]
MOVES += [f"{value} to marker {at + 1}" for value in range(1, MOST_RINGS + 1) for at in range(MARKERS)]
SLIDE, TIE_BREAK, GIVE = range(AIMS, AIMS + 3)


def check(rules: Any) -> str | None:
    if max(rules.colours) >= len(COLOURS):
        return f"the target has only four lanes; seat up to four of {', '.join(COLOURS)}"
    if len(rules.rings) > MOST_RINGS or rules.rings != sorted(set(rules.rings)) or rules.rings[0] <= 0:
        return f"rings are the outer edges of up to {MOST_RINGS} rings; give them above 0, from the middle outwards"
    limits = {"steps": (1, 30), "lane": (0.05, 1), "radius": (0.01, 0.3), "restitution": (0, 1)}
    for name, (low, high) in limits.items():
        if not low <= getattr(rules, name) <= high:
            return f"{name} is {getattr(rules, name)}; give a number from {low} to {high}"
    if not 0.01 <= min(rules.scatter) <= max(rules.scatter) <= 2:
        return "a scatter is outside 0.01 to 2; give each colour one within that"
    return None


def on_the_target(colour: int, across: float, along: float) -> tuple[float, float]:
    """Turns a place as it is seen from a colour's lane into one on the target."""
    x, y = HEADING_X[colour], HEADING_Y[colour]
    return along * x + across * y, along * y - across * x


def aimed_at(colour: int, aim: int) -> tuple[float, float]:
    return on_the_target(colour, ACROSS[aim % len(ACROSS)], ALONG[aim // len(ACROSS)])


def first_hit(state: Any, rules: Any, x: float, y: float, way_x: float, way_y: float) -> tuple[int, float]:
    """Gives the first pawn in play that a disc would touch on this way, or -1, and the share of the way before it."""
    hit, share, length = -1, 1.0, way_x * way_x + way_y * way_y
    for seat in range(rules.players):
        for pawn in range(state.slid[seat]):
            gap_x, gap_y = state.x[seat, pawn] / SCALE - x, state.y[seat, pawn] / SCALE - y
            ahead = gap_x * way_x + gap_y * way_y
            room = ahead * ahead - length * (gap_x * gap_x + gap_y * gap_y - 4 * rules.radius * rules.radius)
            if state.in_play[seat, pawn] and ahead > 0 and room > 0:
                touch = max((ahead - math.sqrt(room)) / length, 0.0)
                if touch < share:
                    hit, share = seat * PAWNS + pawn, touch
    return hit, share


def first_in_line(state: Any, rules: Any, seat: int, aim: int) -> int:
    x, y = on_the_target(rules.colours[seat], 0.0, -LAUNCH)
    to_x, to_y = aimed_at(rules.colours[seat], aim)
    return first_hit(state, rules, x, y, to_x - x, to_y - y)[0]


def whole(length: float) -> int:
    return int(length * SCALE)


def set_moving(state: Any, seat: int, pawn: int, speed_x: float, speed_y: float) -> None:
    """Friction is constant, so a pawn goes as far as the square of its speed."""
    speed = math.sqrt(speed_x * speed_x + speed_y * speed_y)
    state.to_go_x[seat, pawn], state.to_go_y[seat, pawn] = whole(speed_x * speed), whole(speed_y * speed)


def move_on(state: Any, rules: Any, seat: int, pawn: int) -> None:
    """Moves a pawn to its rest or to the next pawn that it meets, which is taken to be at rest."""
    x, y = state.x[seat, pawn] / SCALE, state.y[seat, pawn] / SCALE
    way_x, way_y = state.to_go_x[seat, pawn] / SCALE, state.to_go_y[seat, pawn] / SCALE
    hit, share = first_hit(state, rules, x, y, way_x, way_y)
    x, y = x + share * way_x, y + share * way_y
    state.x[seat, pawn], state.y[seat, pawn] = whole(x), whole(y)
    state.to_go_x[seat, pawn] = state.to_go_y[seat, pawn] = 0
    if hit < 0 or state.hits == MOST_HITS:
        return
    state.hits += 1
    other, its_pawn = hit // PAWNS, hit % PAWNS
    gap_x, gap_y = state.x[other, its_pawn] / SCALE - x, state.y[other, its_pawn] / SCALE - y
    to_speed = math.sqrt((1 - share) / math.sqrt(way_x * way_x + way_y * way_y))
    speed_x, speed_y = way_x * to_speed, way_y * to_speed
    passed = (1 + rules.restitution) / 2 * (speed_x * gap_x + speed_y * gap_y) / (gap_x * gap_x + gap_y * gap_y + 1e-12)
    set_moving(state, seat, pawn, speed_x - passed * gap_x, speed_y - passed * gap_y)
    set_moving(state, other, its_pawn, passed * gap_x, passed * gap_y)


def from_the_middle(state: Any, seat: int, pawn: int) -> float:
    x, y = state.x[seat, pawn] / SCALE, state.y[seat, pawn] / SCALE
    return math.sqrt(x * x + y * y)


def lane_at(state: Any, rules: Any, seat: int, pawn: int) -> int:
    """Gives the seat in whose lane a pawn lies, or -1. Only a colour that plays has a lane."""
    x, y = state.x[seat, pawn] / SCALE, state.y[seat, pawn] / SCALE
    for owner in range(rules.players):
        heading_x, heading_y = HEADING_X[rules.colours[owner]], HEADING_Y[rules.colours[owner]]
        if x * heading_x + y * heading_y < -1 and abs(x * heading_y - y * heading_x) <= rules.lane:
            return owner
    return -1


def sort_markers(state: Any, seat: int) -> None:
    for end in range(MARKERS - 1, 0, -1):
        for at in range(end):
            if state.gone[seat, at] < state.gone[seat, at + 1]:
                state.gone[seat, at], state.gone[seat, at + 1] = state.gone[seat, at + 1], state.gone[seat, at]


def come_to_rest(state: Any, rules: Any, seat: int, pawn: int) -> None:
    """Puts a pawn out of play if it lies in an opponent's lane or in a corner. The rim keeps any other in."""
    lane = lane_at(state, rules, seat, pawn)
    if lane >= 0:
        state.in_play[seat, pawn] = lane == seat
        return
    state.x[seat, pawn] = min(max(state.x[seat, pawn], -SCALE), SCALE)
    state.y[seat, pawn] = min(max(state.y[seat, pawn], -SCALE), SCALE)
    if from_the_middle(state, seat, pawn) > rules.rings[-1]:
        state.in_play[seat, pawn] = False
        state.cornered[seat] += 1
        for at in range(MARKERS):
            if state.gone[seat, at] < rules.steps:
                state.gone[seat, at] = 0
                break
        sort_markers(state, seat)


def normal(luck: Any) -> float:
    """The sum of twelve uniform numbers is close to normal, and needs no function that processors round differently."""
    total = 0
    for _ in range(4):
        bits = random_below(luck, 1 << 30)
        total += (bits & 1023) + (bits >> 10 & 1023) + (bits >> 20)
    return (total - 6 * 1023) / 1024


def chance(state: Any, rules: Any, seat: int, luck: Any) -> None:
    if state.step != SLIDING:
        return
    colour, pawn = rules.colours[seat], state.slid[seat]
    across = ACROSS[state.aim % len(ACROSS)] + normal(luck) * rules.scatter[colour] / 2
    along = ALONG[state.aim // len(ACROSS)] + normal(luck) * rules.scatter[colour]
    x, y = on_the_target(colour, 0.0, -LAUNCH)
    way_x, way_y = on_the_target(colour, across, max(along + LAUNCH, 0.0))
    state.x[seat, pawn], state.y[seat, pawn], state.in_play[seat, pawn] = whole(x), whole(y), True
    state.to_go_x[seat, pawn], state.to_go_y[seat, pawn] = whole(way_x), whole(way_y)
    state.slid[seat] += 1
    state.step, state.hits, is_moving = RESTING, 0, True
    while is_moving:
        is_moving = False
        for each in range(rules.players):
            for at in range(state.slid[each]):
                if state.to_go_x[each, at] or state.to_go_y[each, at]:
                    move_on(state, rules, each, at)
                    is_moving = True
    for each in range(rules.players):
        state.cornered[each] = 0
        for at in range(state.slid[each]):
            if state.in_play[each, at]:
                come_to_rest(state, rules, each, at)


def value_at(rules: Any, from_middle: float) -> int:
    """A pawn is worth the highest ring that it touches."""
    value = 0
    for edge in rules.rings:
        value += from_middle - rules.radius < edge
    return value


def is_on_the_target(state: Any, seat: int, pawn: int) -> bool:
    return bool(state.in_play[seat, pawn] and max(abs(state.x[seat, pawn]), abs(state.y[seat, pawn])) <= SCALE)


def worth_of(state: Any, rules: Any, seat: int, pawn: int) -> int:
    return value_at(rules, from_the_middle(state, seat, pawn)) if is_on_the_target(state, seat, pawn) else 0


def fits(state: Any, rules: Any, seat: int, value: int, marker: int) -> bool:
    """Of markers that stand together, only the first is offered."""
    is_first = marker == 0 or state.gone[seat, marker] != state.gone[seat, marker - 1]
    return bool(state.to_give[seat, value] and is_first and state.gone[seat, marker] + value <= rules.steps)


def can_give(state: Any, rules: Any, seat: int) -> bool:
    for value in range(1, rules.steps - state.gone[seat, MARKERS - 1] + 1):
        if value <= MOST_RINGS and state.to_give[seat, value]:
            return True
    return False


def is_a_tie_break(state: Any) -> bool:
    return bool(state.tiebreak.sum())


def legal(state: Any, rules: Any, seat: int, moves: Any) -> None:
    if state.step == RESTING:
        moves[TIE_BREAK if is_a_tie_break(state) else SLIDE] = True
    elif state.step == SCORING:
        for value in range(1, MOST_RINGS + 1):
            for marker in range(MARKERS):
                moves[GIVE + MARKERS * (value - 1) + marker] = fits(state, rules, seat, value, marker)
    else:  # Nobody aims through a pawn of their own, unless every aim would.
        count = 0
        for aim in range(AIMS):
            moves[aim] = first_in_line(state, rules, seat, aim) // PAWNS != seat
            count += moves[aim]
        for aim in range(0 if count else AIMS):
            moves[aim] = True


def clear_the_target(state: Any, rules: Any) -> None:
    state.step = AIMING
    for seat in range(rules.players):
        state.slid[seat] = 0
        for pawn in range(PAWNS):
            state.in_play[seat, pawn] = state.x[seat, pawn] = state.y[seat, pawn] = 0
        for value in range(MOST_RINGS + 1):
            state.to_give[seat, value] = 0


def next_to_slide(state: Any, rules: Any, seat: int) -> int:
    """Gives the seat that slides next in this round or tie-break, or -1 if all have."""
    for offset in range(1, rules.players + 1):
        other = int((seat + offset) % rules.players)
        if state.slid[other] < (state.tiebreak[other] if is_a_tie_break(state) else PAWNS):
            return other
    return -1


def break_the_tie(state: Any, rules: Any) -> int:
    winner, nearest = -1, math.inf
    for seat in range(rules.players):
        if is_on_the_target(state, seat, 0) and from_the_middle(state, seat, 0) < nearest:
            winner, nearest = seat, from_the_middle(state, seat, 0)
    if winner >= 0:
        return won_by(winner)
    clear_the_target(state, rules)
    return next_to_slide(state, rules, rules.players - 1)


def go_on_scoring(state: Any, rules: Any) -> int:
    """Asks the first seat that has a value to give, or else ends the round."""
    finished = winner = 0
    for seat in range(rules.players):
        if can_give(state, rules, seat):
            return ask(seat)
    for seat in range(rules.players):
        if state.gone[seat, MARKERS - 1] == rules.steps:
            finished, winner = finished + 1, seat
    if finished == 1:
        return won_by(winner)
    clear_the_target(state, rules)
    for seat in range(rules.players):
        state.tiebreak[seat] = state.gone[seat, MARKERS - 1] == rules.steps
    return next_to_slide(state, rules, rules.players - 1)


def play(state: Any, rules: Any, seat: int, move: int) -> int:
    if move < AIMS:
        state.aim, state.step = move, SLIDING
        return seat
    if move >= GIVE:
        value = (move - GIVE) // MARKERS + 1
        state.gone[seat, (move - GIVE) % MARKERS] += value
        state.to_give[seat, value] -= 1
        sort_markers(state, seat)
        return go_on_scoring(state, rules)
    following = next_to_slide(state, rules, seat)
    state.step = AIMING if following >= 0 else SCORING
    if following >= 0:
        return following
    if move == TIE_BREAK:
        return break_the_tie(state, rules)
    for each in range(rules.players):
        for pawn in range(PAWNS):
            state.to_give[each, worth_of(state, rules, each, pawn)] += 1
    return go_on_scoring(state, rules)


def distance(state: Any, rules: Any, seat: int) -> int:
    return int(MARKERS * rules.steps - state.gone[seat].sum())


def use_of(state: Any, rules: Any, seat: int, value: int) -> float:
    """Says roughly what a value would be worth to a seat. One that takes a marker Home is worth most."""
    best = 0.0
    for marker in range(MARKERS if value else 0):
        left = rules.steps - state.gone[seat, marker] - value
        if left >= 0:
            best = max(best, value + 3.0 if left == 0 else value - 1.0 if left == 1 else value)
    return best


def score(state: Any, rules: Any, seat: int, move: int) -> float:
    """It aims at clear space in a ring that its markers can use, or at a good pawn of an opponent."""
    if move >= GIVE:
        value = (move - GIVE) // MARKERS + 1
        left = rules.steps - state.gone[seat, (move - GIVE) % MARKERS] - value
        is_finished_next = 0 < left <= MOST_RINGS and state.to_give[seat, left] > (left == value)
        return (20 if left == 0 else 15 if is_finished_next else -3 if left == 1 else 0) + value + 0.1 * left
    x, y = aimed_at(rules.colours[seat], move)
    from_middle, hit = math.sqrt(x * x + y * y), first_in_line(state, rules, seat, move)
    if is_a_tie_break(state):
        return -from_middle - 0.3 * (hit >= 0)
    spread, worth = rules.scatter[rules.colours[seat]], 0.0
    for miss in (-0.5, 0.25, 1.0):  # A slide that misses ends further out more often than further in.
        worth += use_of(state, rules, seat, value_at(rules, abs(from_middle + miss * spread))) / 3
    if hit >= 0:
        other, pawn = hit // PAWNS, hit % PAWNS
        worth = 0.6 * worth + 0.3 * use_of(state, rules, other, worth_of(state, rules, other, pawn)) / (
            rules.players - 1
        )
    return worth - 0.1 * from_middle


def words(state: Any, rules: Any, seat: int, move: int) -> str:
    if move < AIMS:
        across, along = ACROSS[move % len(ACROSS)], ALONG[move // len(ACROSS)]
        sideways = f"{abs(across)} {'left' if across < 0 else 'right'}" if across else ""
        depth = f"{abs(along)} {'short' if along < 0 else 'long'}" if along else ""
        hit = first_in_line(state, rules, seat, move)
        target = f", through {COLOURS[rules.colours[hit // PAWNS]]}'s pawn" if hit >= 0 else ""
        return f"aims {' and '.join(filter(None, [sideways, depth])) or 'at the middle'}{target}"
    if move >= GIVE:
        value, gone = (move - GIVE) // MARKERS + 1, state.gone[seat, (move - GIVE) % MARKERS]
        return f"a marker goes from {gone} to {'Home' if gone + value == rules.steps else gone + value}"
    pawn, names = state.slid[seat] - 1, [COLOURS[colour] for colour in rules.colours[: rules.players]]
    rest = (
        f"rests on a {worth_of(state, rules, seat, pawn)}"
        if is_on_the_target(state, seat, pawn)
        else "misses the target"
    )
    corners = [f"; {name} has a pawn in a corner" for name, count in zip(names, state.cornered, strict=False) if count]
    return f"the pawn {'hits another, and ' if state.hits else ''}{rest}{''.join(corners)}"


def picture(state: Any, rules: Any) -> str:
    lines = []
    for seat, colour in enumerate(rules.colours[: rules.players]):
        markers = " ".join("H" if gone == rules.steps else str(gone) for gone in state.gone[seat])
        pawns = [
            f"{worth_of(state, rules, seat, pawn)} at ({x / SCALE:.2f}, {y / SCALE:.2f})"
            for pawn, (x, y) in enumerate(zip(state.x[seat], state.y[seat], strict=True))
            if state.in_play[seat, pawn]
        ]
        lines.append(
            f"{COLOURS[colour]:7}markers {markers} of {rules.steps}{', pawns ' if pawns else ''}{', '.join(pawns)}"
        )
    return "\n".join(lines)
