"""Random rules and positions for Hypothesis."""

import reference
from hypothesis import assume
from hypothesis import strategies as st

from simsorry.core.seats import COLOURS
from simsorry.errors import InputError
from simsorry.kinds.board.settings.board import RIDERS
from simsorry.kinds.board.settings.cards import ACTIONS, MOVING_ACTIONS, TOKENS
from simsorry.kinds.board.settings.effects import CONDITIONS, DEEDS, PAWNS, WHO
from simsorry.kinds.board.settings.house_rules import SETTINGS
from simsorry.rules.loading import load_rules

# These are drawn apart, since most of their combinations with other settings are refused.
_APART = "teams stacks share_safe start_bumps again_after_bump again_after_home streak_penalty two_dice undersides"
HOUSE_RULES = [name for name in SETTINGS if "range" not in SETTINGS[name].metadata and name not in _APART.split()]


@st.composite
def boards(draw, least_sides):
    sides = draw(st.sampled_from([max(least_sides, 4), 7, *range(least_sides, 7)]))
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
    if card["forward"]:
        card["or_forward"] = draw(st.sampled_from([0, 0, 5, 11]))
    if card["start"]:
        card["start_steps"] = draw(st.sampled_from([1, 2, 3]))
    card |= {token: draw(st.booleans()) for token in TOKENS}
    return card | {"again": draw(st.sampled_from(["no", "no", "must", "may" if hand else "no"]))}


@st.composite
def effects(draw, carrier, track):
    does = draw(st.sampled_from([deed for deed in DEEDS if (deed, carrier) != ("again", "turn")]))
    counts = {"forward": st.sampled_from([1, 2, 3, 6, 30]), "back": st.sampled_from([1, 4, 10, 30])}
    effect = {does: draw(counts.get(does, st.integers(1, track - 1) if does == "warp" else st.just(True)))}
    if does not in ("again", "spin"):
        effect["who"] = draw(st.sampled_from(["me", *WHO]))
    if does in ("forward", "back", "warp", "to_start"):
        effect["pawn"] = draw(st.sampled_from(PAWNS if (carrier, effect["who"]) == ("square", "me") else PAWNS[:2]))
    return effect | {"if": draw(st.sampled_from(["always", "always", *CONDITIONS]))}


def add_effects(draw, changes):
    length = changes["board"].get("side_length", 15)

    def some(carrier, least=0):
        return draw(st.lists(effects(carrier, length * changes["board"].get("sides", 4)), min_size=least, max_size=4))

    for name in sorted(draw(st.sets(st.sampled_from([*changes["cards"], "11", "sorry", "x"]), min_size=1))):
        changes["cards"][name] = changes["cards"].get(name, {"copies": 4}) | {"effects": some("card", 1)}
    changes["board"]["squares"] = [
        {"at": at, "riders": draw(st.sampled_from(["all", *RIDERS])), "effects": some("square")}
        for at in draw(st.lists(st.integers(0, length - 1), unique=True, max_size=8))
    ]
    changes["each_turn"] = some("turn") if draw(st.booleans()) else []


@st.composite
def extra_rolls(draw):
    limit = draw(st.sampled_from([0, 1, 2, 2, 3]))
    changes = {"streak_limit": limit, "streak_penalty": bool(limit) and draw(st.booleans())}
    return changes | {name: draw(st.booleans()) for name in ("again_after_bump", "again_after_home")}


@st.composite
def two_dice(draw):
    counts = sorted(
        draw(st.sets(st.integers(1, 6), min_size=2) | st.sets(st.sampled_from([1, 2, 3, 5, 12, 30]), min_size=2))
    )
    faces = {str(n): {"copies": draw(st.integers(1, 3)), "forward": n, "start": draw(st.booleans())} for n in counts}
    faces[str(counts[-1])]["start"] = True
    changes = {name: draw(st.sampled_from([0, 1, 3, 10, 20])) for name in ("bump_bonus", "home_bonus")}
    return changes | {
        "two_dice": True,
        "undersides": max(counts) <= 6 and draw(st.booleans()),
        "again_after_bump": False,
        "again_after_home": False,
        "cards": {face: {"copies": 0} for face in "123456"} | {n: face | {"again": "no"} for n, face in faces.items()},
    }


@st.composite
def one_card(draw):
    """Changes to Ludo for a go of one card, with whatever else goes together with stacks."""
    changes = {name: draw(st.booleans()) for name in ("clear_entry", "must_bump", "must_move", "again_when_stuck")}
    return changes | {
        "tries": draw(st.integers(1, 3)),
        "start_move": draw(st.sampled_from(["enter", "enter", "count"])),
        "reshuffle": draw(st.sampled_from(["empty", "always"])),
        "cards": {
            "1": {"start": draw(st.booleans()), "or_forward": draw(st.sampled_from([0, 11, 30]))},
            "6": {"start_steps": draw(st.integers(1, 3)), "copies": draw(st.integers(1, 6))},
        },
    }


@st.composite
def stacking_rules(draw, most_pawns=8):
    players = draw(st.sampled_from([2, 2, 3, 4, 4, 6]))
    pawns, board = draw(st.integers(2, min(most_pawns, 32 // players))), draw(boards(players)) | {"slides": []}
    board["safe"] = draw(st.lists(st.sampled_from([board["entry"], *range(board["side_length"])]), max_size=3))
    changes = {name: draw(st.booleans()) for name in ("must_start", "start_on_entry", "places")}
    changes |= draw(st.sampled_from([{}, {"share_safe": True}, {"start_bumps": True}])) | draw(extra_rolls())
    changes |= draw(two_dice() | one_card())
    changes |= {"stacks": draw(st.sampled_from(SETTINGS["stacks"].metadata["choices"][::-1])), "board": board}
    if board["safety"] >= pawns and draw(st.sampled_from([False, False, True])):
        board |= {"home_row": True, "jump_in_row": draw(st.booleans())}
    else:
        changes["overshoot"] = draw(st.sampled_from(["blocked", "home"]))
    try:
        return load_rules("ludo", players=players, pawns=pawns, **changes)
    except InputError:
        assume(False)


@st.composite
def board_rules(draw, most_pawns=8, with_effects=False):
    players, hand = draw(st.sampled_from([2, 3, 4, 4, 4, 5, 6])), draw(st.sampled_from([0, 0, 0, 0, 1, 3, 8]))
    changes = {
        "pawns": draw(st.integers(1, min(most_pawns, 32 // players))),
        "hand": hand,
        "teams": players == 4 and not with_effects and draw(st.booleans()),
    }
    for name in HOUSE_RULES:
        choices = SETTINGS[name].metadata.get("choices")
        changes[name] = draw(st.sampled_from(choices) if choices else st.booleans())
    changes["land_on_own"] = draw(st.sampled_from(["blocked", "bump"]))
    changes["bonus_stacks"] &= changes["scoring"]
    changes["points_per_home_pawn"] = draw(st.integers(0, 3)) * changes["scoring"]
    changes["tokens"] = not (hand or changes["teams"] or with_effects) and draw(st.sampled_from([True, True, False]))
    changes["places"] &= not (changes["teams"] or changes["scoring"] or with_effects)
    if not (changes["places"] or changes["scoring"]):
        changes["time_limit"] = draw(st.sampled_from([0, 0, 0, 1, 7]))
    if not (changes["teams"] or changes["places"]):
        changes["pawns_to_win"] = draw(st.integers(0, changes["pawns"]))
    board = draw(boards(players)) if players > 4 or draw(st.booleans()) else {}
    offsets = st.lists(st.integers(0, board.get("side_length", 15) - 1), max_size=5)
    changes["board"] = board | {"safe": draw(offsets), "fire": draw(offsets)}
    sides = min(6, board.get("sides", 4))
    for name in ("clear_entry", "must_start", "must_bump"):
        changes[name] &= not changes["teams"] and draw(st.booleans())
    changes["tries"] = 1 if hand or changes["teams"] else draw(st.integers(1, 3))
    if board.get("safety", 5) >= changes["pawns"] and draw(st.sampled_from([True, False, False])):
        changes["board"]["home_row"], changes["tokens"], changes["overshoot"] = True, False, "blocked"
        changes["board"]["jump_in_row"] = draw(st.booleans())
    changes["tries_closed_up"] &= changes["tries"] > 1 and changes["board"].get("home_row", False)
    seats = sorted(draw(st.permutations(range(sides)))[:players])
    first = draw(st.integers(0, players - 1))
    changes["seats"] = [COLOURS[seat] for seat in seats[first:] + seats[:first]]
    changes["cards"] = {
        name: draw(cards(hand)) for name in sorted(draw(st.sets(st.sampled_from("abcd" if with_effects else "abcde"))))
    }
    changes["cards"] |= {"1": {"ice": True}, "2": {"fire": True}, "7": {"fire": draw(st.booleans())}}
    if not (hand or changes["tokens"]) and draw(st.booleans()):
        changes |= draw(extra_rolls())
    if with_effects:
        add_effects(draw, changes)
    if draw(st.booleans()):
        pawns = draw(st.lists(st.sampled_from(["H", "H", "S", 0, 4, 5]), min_size=1, max_size=changes["pawns"]))
        changes["opening"] = {changes["seats"][-1]: pawns}
    try:
        return load_rules("classic", **changes)
    except InputError:
        assume(changes.pop("opening", None))
    try:
        return load_rules("classic", **changes)
    except InputError:
        assume(False)


def has_room(rules, at, own, taken):
    """`own` has the colour's pawns so far, and `taken` the squares of the track on which any pawn stands."""
    if at == "H" or (rules.share_safe and reference.is_safe(rules, at)):
        return True
    if at in own:
        can_stack = rules.stacking and not reference.is_home(rules, at)
        return can_stack and (own.count(at) < 2 or rules.stacks != "blockade")
    return at not in taken


def crowded_position(rules, random):
    """Pawns bunch round one spot and round the turn-offs, where the awkward rules are."""
    board, taken, position = rules.board, set(), reference.Position()
    centre = random.randrange(board.track)
    for colour in rules.seats:
        turn_off, entry = (
            COLOURS.index(colour) * board.side_length + offset for offset in (board.turn_off, board.entry)
        )
        pawns = []
        for _ in range(rules.pawns):
            near = [(spot + random.randint(-6, 6)) % board.track for spot in (centre, centre, centre, turn_off)]
            safe = [f"z{random.randint(1, board.safety)}"] if board.safety else []
            pawn = random.choice(
                ["S", "S", safe[0] if board.home_row else "H", random.randrange(board.track), entry, *near, *safe]
            )
            if rules.stacking and pawns and random.random() < 0.4:
                pawn = random.choice(pawns)
            if not has_room(rules, pawn, pawns, taken):
                pawn = "S"
            taken |= {pawn} if isinstance(pawn, int) else set()
            pawns.append(pawn)
        position[colour] = pawns
    out = [(colour, i) for colour, pawns in position.items() for i, at in enumerate(pawns) if at not in ("S", "H")]
    if rules.tokens:
        position.ice, position.fire = (random.choice([None, *out, *out]) for _ in TOKENS)
    for mark in sorted(rules.deeds & {"shield", "skip"}):
        setattr(position, mark, frozenset(colour for colour in rules.seats if random.random() < 0.4))
    return position
