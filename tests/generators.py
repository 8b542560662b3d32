"""Random rules and positions for Hypothesis."""

from hypothesis import assume
from hypothesis import strategies as st

from simsorry.errors import InputError
from simsorry.rules.board import COLOURS, RIDERS
from simsorry.rules.cards import ACTIONS, MOVING_ACTIONS
from simsorry.rules.ruleset import Rules
from simsorry.rules.settings import SETTINGS

HOUSE_RULES = [
    name for name in SETTINGS if name not in ("players", "pawns", "hand", "teams", "max_turns", "points_per_home_pawn")
]


@st.composite
def boards(draw, least_sides):
    sides = draw(st.sampled_from([4, 4, 5, *range(least_sides, 5)]))
    length = draw(st.sampled_from([3, 5, 8, 15, 120 // sides]))
    entry = draw(st.integers(0, length - 1))
    ends = sorted(draw(st.sets(st.integers(0, length - 1), max_size=6)))
    slides = [
        {"first": first, "last": last, "riders": draw(st.sampled_from(RIDERS))}
        for first, last in zip(ends[::2], ends[1::2], strict=False)
        if first != entry
    ]
    board = {"sides": sides, "side_length": length, "entry": entry, "slides": slides}
    return board | {
        "turn_off": draw(st.integers(0, length - 1)),
        "safety": draw(st.sampled_from([0, 1, 3, 5, 30])),
    }


@st.composite
def cards(draw, hand):
    counts = st.sampled_from([0, 1, 2, 3, 4, 7, 12, 30])
    card = {"copies": draw(st.integers(1, 30))}
    card |= {action: draw(st.booleans() if ACTIONS[action] is False else counts) for action in MOVING_ACTIONS}
    card["split"] = card["forward"] > 1 and draw(st.booleans())
    return card | {"again": draw(st.sampled_from(["no", "no", "must", "may" if hand else "no"]))}


@st.composite
def board_rules(draw, most_pawns=8):
    players, hand = draw(st.integers(2, 4)), draw(st.sampled_from([0, 0, 1, 3, 8]))
    changes = {
        "pawns": draw(st.integers(1, most_pawns)),
        "hand": hand,
        "teams": players == 4 and draw(st.booleans()),
    }
    for name in HOUSE_RULES:
        choices = SETTINGS[name].metadata.get("choices")
        changes[name] = draw(st.sampled_from(choices) if choices else st.booleans())
    changes["bonus_stacks"] &= changes["scoring"]
    changes["points_per_home_pawn"] = draw(st.integers(0, 3)) * changes["scoring"]
    sides = 4
    if draw(st.booleans()):
        changes["board"] = draw(boards(players))
        sides = min(4, changes["board"]["sides"])
    seats = sorted(draw(st.permutations(range(sides)))[:players])
    first = draw(st.integers(0, players - 1))
    changes["seats"] = [COLOURS[seat] for seat in seats[first:] + seats[:first]]
    changes["cards"] = {name: draw(cards(hand)) for name in draw(st.sets(st.sampled_from("abcde")))}
    try:
        return Rules.load("classic", **changes)
    except InputError:
        assume(False)


def crowded_position(rules, random):
    """Pawns bunch round one spot and round the turn-offs, where the awkward rules are."""
    board, taken, position = rules.board, set(), {}
    centre = random.randrange(board.track)
    for colour in rules.seats:
        turn_off = COLOURS.index(colour) * board.side_length + board.turn_off
        pawns = []
        for _ in range(rules.pawns):
            near = [(spot + random.randint(-6, 6)) % board.track for spot in (centre, centre, centre, turn_off)]
            safe = [f"z{random.randint(1, board.safety)}"] if board.safety else []
            pawn = random.choice(["S", "S", "H", random.randrange(board.track), *near, *safe])
            if pawn in taken or (pawn in pawns and pawn != "H"):
                pawn = "S"
            taken |= {pawn} if isinstance(pawn, int) else set()
            pawns.append(pawn)
        position[colour] = pawns
    return position
