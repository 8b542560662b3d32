"""A slow, plain second copy of the rules, to hold the engine to.

It shares nothing with the engine but the `Rules` record. A pawn is "S", "H", a track square, or "z1"...,
and it moves one step at a time. A position maps each colour to a list of pawns.
"""

import dataclasses
from itertools import permutations

COLOURS = ["red", "blue", "yellow", "green", "orange", "purple"]


class Position(dict):
    """A token is a colour and the number of one of its pawns."""

    ice = fire = None
    started = False  # The move that led here took a pawn out of Start, other than by Sorry!.
    shield = skip = frozenset()  # These are the colours that have a shield, and those that lose their next turn.
    moved = ()  # The card moved these pawns.
    earns = False  # The card's own move earned another go.
    again, winner, effect_moves = False, None, 0  # This is what effects have done.
    bumps = slides = 0  # These are counted since the position was parsed.


def parse(text):
    position = Position()
    for colour, pawns in (group.split(":") for group in text.split()):
        if colour in ("shield", "skip"):
            setattr(position, colour, frozenset(pawns.split(",")))
            continue
        position[colour] = []
        for i, pawn in enumerate(pawns.split(",")):
            position.ice = (colour, i) if "i" in pawn else position.ice
            position.fire = (colour, i) if "f" in pawn else position.fire
            pawn = pawn.rstrip("fi")
            position[colour].append(int(pawn) if pawn.isdigit() else pawn)
    return position


def show(position):
    """The fire of a pawn in Start or Home has left the board."""

    def order(pawn):
        if isinstance(pawn, int):
            return (1, pawn)
        return {"S": (0, 0), "H": (3, 0)}.get(pawn) or (2, int(pawn[1:]))

    def texts(colour):
        for i, pawn in sorted(enumerate(position[colour]), key=lambda pair: order(pair[1])):
            burns = position.fire == (colour, i) and pawn not in ("S", "H")
            yield f"{pawn}{'f' * burns}{'i' * (position.ice == (colour, i))}"

    groups = {colour: texts(colour) for colour in COLOURS if colour in position}
    groups |= {mark: sorted(has, key=COLOURS.index) for mark in ("shield", "skip") if (has := getattr(position, mark))}
    return " ".join(f"{name}:{','.join(words)}" for name, words in groups.items())


def is_home(rules, at):
    return at == "H" or (rules.board.home_row and str(at).startswith("z"))


def at_home(rules, position, colour):
    return sum(is_home(rules, at) for at in position[colour])


def is_guarded(rules, position, colour, pawn):
    at = position[colour][pawn]
    if position.ice == (colour, pawn):
        return True
    return isinstance(at, int) and (at % rules.board.side_length in rules.board.safe or colour in position.shield)


def own_square(rules, colour, offset):
    return COLOURS.index(colour) * rules.board.side_length + offset


def team_of(rules, colour):
    at = rules.seats.index(colour)
    return [colour, rules.seats[(at + 2) % 4]] if rules.teams else [colour]


def step_forward(rules, colour, at, stay):
    board = rules.board
    if at == "S":
        return own_square(rules, colour, board.entry)
    if isinstance(at, int) and (stay or at != own_square(rules, colour, board.turn_off)):
        return (at + 1) % board.track
    depth = 1 if isinstance(at, int) else int(at[1:]) + 1
    return "H" if depth > board.safety else f"z{depth}"


def step_back(rules, colour, at):
    if isinstance(at, int):
        return (at - 1) % rules.board.track
    depth = rules.board.safety if at == "H" else int(at[1:]) - 1
    return f"z{depth}" if depth else own_square(rules, colour, rules.board.turn_off)


def forward_paths(rules, colour, at, count):
    """Each way to count forward, as the list of squares stepped on."""
    path = [at]
    while len(path) <= count and path[-1] != "H":
        path.append(step_forward(rules, colour, path[-1], stay=False))
    paths = [path[1:]] if len(path) > count or rules.overshoot == "home" else []
    if rules.board.home_row and path[-1] == "H":
        paths = []
    if len(path) <= count and rules.overshoot == "bounce":
        while len(path) <= count:
            path.append(step_back(rules, colour, path[-1]))
        paths = [path[1:]]
    if rules.may_pass_turn_off and (at == "S" or isinstance(at, int)):
        path = [at]
        for _ in range(count):
            path.append(step_forward(rules, colour, path[-1], stay=True))
        if own_square(rules, colour, rules.board.turn_off) in path[:-1]:
            paths.append(path[1:])
    return paths


def back_paths(rules, colour, at, count):
    if at in ("S", "H") or not (isinstance(at, int) or (rules.leave_safety and not rules.board.home_row)):
        return []
    path = [at]
    for _ in range(count):
        path.append(step_back(rules, colour, path[-1]))
    if not rules.back_past_entry and own_square(rules, colour, rules.board.entry) in path[:-1]:
        return []
    return [path[1:]]


def is_for(riders, colour, side):
    is_owner = side == COLOURS.index(colour)
    return riders == "all" or (riders == "owner" and is_owner) or (riders == "others" and not is_owner)


def slide_from(rules, colour, square):
    """The squares of the slide that begins here and that this colour rides."""
    if isinstance(square, int):
        side, offset = divmod(square, rules.board.side_length)
        for slide in rules.board.slides:
            riders = slide.riders if rules.slide_riders == "board" else rules.slide_riders
            if slide.first == offset and is_for(riders, colour, side):
                return list(range(square, square + slide.last - slide.first + 1))
    return []


def slide(rules, position, colour, pawn):
    """Slides the pawn in place. False if that is illegal."""
    squares = slide_from(rules, colour, position[colour][pawn])
    for other, pawns in position.items():
        for i, at in enumerate(pawns):
            if at in squares and (other, i) != (colour, pawn):
                if (other != colour or rules.slide_bumps_own) and not is_guarded(rules, position, other, i):
                    pawns[i] = "S"
                    position.bumps += 1
                elif at == squares[-1]:
                    return False
    if squares:
        position[colour][pawn] = squares[-1]
        position.slides += 1
    return True


def copied(position, **marks):
    copy = Position({colour: list(pawns) for colour, pawns in position.items()})
    vars(copy).update(vars(position) | marks)
    return copy


def is_safe(rules, at):
    return isinstance(at, int) and at % rules.board.side_length in rules.board.safe


def is_a_stack(rules, position, colour, at):
    """A stack on a square that all may share stops nobody, and so does not count."""
    return at not in ("S", "H") and position[colour].count(at) > 1 and not (rules.share_safe and is_safe(rules, at))


def is_a_blockade(rules, position, colour, at):
    return rules.stacks == "blockade" and is_a_stack(rules, position, colour, at)


def get_past_stacks(rules, position, colour, path, is_from_start):
    """Bumps in place whatever the path lands on. False if a pawn cannot go that way."""
    to, others = path[-1], [other for other in position if other != colour]
    if any(is_a_blockade(rules, position, colour, at) for at in path) or (
        to != "H" and is_home(rules, to) and to in position[colour]
    ):
        return False
    blocks = rules.stacks in ("block", "blockade")
    if blocks and any(
        isinstance(at, int) and is_a_stack(rules, position, other, at) for at in path for other in others
    ):
        return False
    for other in others if isinstance(to, int) and not (rules.share_safe and is_safe(rules, to)) else ():
        count, is_on_entry = position[other].count(to), to == own_square(rules, colour, rules.board.entry)
        gives_way = rules.start_bumps and is_from_start and is_on_entry and count == 1
        if (count and is_safe(rules, to) and not gives_way) or (count > 1 and rules.stacks != "open"):
            return False
        position[other] = ["S" if at == to else at for at in position[other]]
        position.bumps += count
    return True


def travel(rules, position, colour, pawn, path):
    """The position after the pawn has stepped along the path, or None."""
    if position.ice == (colour, pawn):
        return None
    position, is_from_start = copied(position), position[colour][pawn] == "S"
    position[colour][pawn] = None
    if not rules.jump_own and any(at != "H" and at in position[colour] for at in path[:-1]):
        return None
    if not rules.board.jump_in_row and any(is_home(rules, at) and at in position[colour] for at in path[:-1]):
        return None
    to, has_stacks = path[-1], rules.land_on_own == "stack"
    if has_stacks and not get_past_stacks(rules, position, colour, path, is_from_start):
        return None
    for other, pawns in () if has_stacks else position.items():
        if to != "H" and to in pawns and (other == colour or isinstance(to, int)):
            if (other == colour and (rules.land_on_own == "blocked" or is_home(rules, to))) or is_guarded(
                rules, position, other, pawns.index(to)
            ):
                return None
            pawns[pawns.index(to)] = "S"
            position.bumps += 1
    position[colour][pawn] = to
    position.moved += ((colour, pawn),)
    return position if slide(rules, position, colour, pawn) else None


def splits(rules, position, movers, count):
    found = {}
    for (c1, p1), (c2, p2) in permutations(movers, 2):
        at1, at2 = position[c1][p1], position[c2][p2]
        for steps in range(1, count):
            for path1 in forward_paths(rules, c1, at1, steps):
                middle = travel(rules, position, c1, p1, path1)
                if middle and middle[c2][p2] == at2:
                    for path2 in forward_paths(rules, c2, at2, count - steps):
                        if end := travel(rules, middle, c2, p2, path2):
                            end.started = "S" in (at1, at2)
                            parts = [(c1, at1, steps, path1), (c2, at2, count - steps, path2)]
                            found[str(sorted(map(str, parts))), show(end)] = end
    return list(found.values())


def swaps(rules, position, own, targets):
    for c1, p1 in own:
        for c2, p2 in targets:
            after = copied(position, moved=((c1, p1), (c2, p2)))
            after[c1][p1], after[c2][p2] = position[c2][p2], position[c1][p1]
            if slide(rules, after, c1, p1) and (not rules.swapped_pawn_slides or slide(rules, after, c2, p2)):
                yield after


def card_moves(rules, position, colour, card):
    """The positions after the card's compulsory moves, and after its swaps."""
    team = team_of(rules, colour)
    pawns = [(c, i) for c in position for i in range(rules.pawns)]
    on_track = [(c, i) for c, i in pawns if isinstance(position[c][i], int)]
    opposing = [(c, i) for c, i in on_track if c not in team]
    targets = [(c, i) for c, i in opposing if not is_guarded(rules, position, c, i)]
    out = [(c, i) for c, i in pawns if c in team and position[c][i] not in ("S", "H")]
    out = list({(c, position[c][i]): (c, i) for c, i in out}.values())  # The pawns of a stack are alike.
    in_start = [(c, i) for c, i in pawns if c in team and position[c][i] == "S"]
    starters = [(c, position[c].index("S")) for c in team if "S" in position[c]]
    counted = rules.start_move == "count"
    trips = []
    for count in filter(None, (card.forward, card.or_forward)):
        for c, i in out + (starters if counted else []):
            trips += [(c, i, path) for path in forward_paths(rules, c, position[c][i], count)]
    if card.start and not counted:
        trips += [(c, i, path) for c, i in starters for path in forward_paths(rules, c, "S", card.start_steps)]
    for movers, count in ((out, card.back), (targets, card.push)):
        trips += [(c, i, path) for c, i in movers if count for path in back_paths(rules, c, position[c][i], count)]
    moves = [
        copied(after, started=position[c][i] == "S")
        for c, i, path in trips
        if (after := travel(rules, position, c, i, path))
    ]
    if card.sorry:
        trips = [(c, i, [position[v][j]]) for c, i in starters for v, j in opposing or on_track if v != c]
        moves += [after for trip in trips if (after := travel(rules, position, *trip))]
    if card.split:
        moves += splits(rules, position, out + (in_start if counted else []), card.forward)
    own = [(c, i) for c, i in on_track if c in team and position.ice != (c, i)]
    return moves, list(swaps(rules, position, own, targets)) if card.swap else []


def outcomes(rules, position, colour, hand, may_stop=False):
    """Each option as (card, whether it is played, position after its effects). The card of a stop is None."""
    found, compulsory = [], False
    kinds = [card for card in rules.cards if card.name in hand]
    for card in kinds:
        moves, swapped = card_moves(rules, position, colour, card)
        if card.effects and not (moves or (swapped and not rules.swap_optional)):
            moves = [position]
        compulsory |= rules.must_move and bool(moves or (swapped and not rules.swap_optional))
        found += [(card, True, after) for after in moves + swapped]
    if not compulsory:
        found += [(card, False, position) for card in kinds]
    found += [(None, False, position)] * may_stop
    for keeps in priorities(rules, position, colour):
        found = [option for option in found if keeps(option[2])] or found
    return [
        (card and card.name, played, after_effects(rules, after, colour, card) if played else after)
        for card, played, moved in found
        for after in [copied(moved, earns=earns_another_go(rules, position, moved, colour))]
    ]


def earns_another_go(rules, before, after, colour):
    team = team_of(rules, colour)
    bumped = sum(after[c].count("S") - before[c].count("S") for c in before if c not in team)
    arrived = sum(at_home(rules, after, c) - at_home(rules, before, c) for c in team)
    return (rules.again_after_bump and bumped > 0) or (rules.again_after_home and arrived > 0)


def after_a_forfeit(rules, position, colour):
    after = copied(position)
    out = [i for i, at in enumerate(position[colour]) if at != "S" and not is_home(rules, at)]
    if rules.streak_penalty and out:
        after[colour][min(out, key=lambda i: steps_to_home(rules, colour, position[colour][i]))] = "S"
    return after


def options(*question):
    return [(name, played, show(after)) for name, played, after in outcomes(*question)]


def in_turn_order(rules, colour):
    at = rules.seats.index(colour)
    return rules.seats[at:] + rules.seats[:at]


def players_hit(rules, position, mover, effect):
    everyone = in_turn_order(rules, mover)
    left = {colour: distance(rules, position, colour) for colour in everyone}
    own, others = left[mover], [left[colour] for colour in everyone[1:]]
    if not {"always": True, "leading": own < min(others), "last": own > max(others)}[effect.condition]:
        return []
    return {
        "me": [mover],
        "next": [everyone[1]],
        "opponents": everyone[1:],
        "everyone": everyone,
        "leader": [min(everyone[1:], key=left.get)],
        "last": [max(everyone[1:], key=left.get)],
    }[effect.who]


def pawn_after_effect(rules, position, mover, effect, colour, pawn):
    """The position after this pawn has taken the effect, or None if it cannot."""
    at = position[colour][pawn]
    if effect.does == "start":
        paths = [[own_square(rules, colour, rules.board.entry)]] if at == "S" else []
    elif effect.does == "forward":
        turning_off = dataclasses.replace(rules, may_pass_turn_off=False)
        paths = [] if at in ("S", "H") else forward_paths(turning_off, colour, at, effect.count)
    elif not isinstance(at, int) or (colour != mover and is_guarded(rules, position, colour, pawn)):
        paths = []
    elif effect.does == "to_start":
        after = copied(position, bumps=position.bumps + 1)
        after[colour][pawn] = "S"
        return after
    elif effect.does == "back":
        paths = back_paths(rules, colour, at, effect.count)
    else:
        paths = [[(at + effect.count) % rules.board.track]]
    return travel(rules, position, colour, pawn, paths[0]) if paths else None


def after_effect_on(rules, position, mover, effect, colour, moved):
    if effect.does in ("shield", "skip"):
        return copied(position, **{effect.does: getattr(position, effect.does) | {colour}})
    if effect.does == "again":
        return copied(position, again=True)
    if effect.does == "spin":
        after = copied(position)
        for pawns in after.values():
            for i in (i for i, at in enumerate(pawns) if isinstance(at, int)):
                pawns[i] = (pawns[i] + rules.board.side_length) % rules.board.track
                after.effect_moves += 1
        return after
    front_first = sorted(range(rules.pawns), key=lambda i: steps_to_home(rules, colour, position[colour][i]))
    for pawn in {"front": front_first, "rear": front_first[::-1], "moved": [moved]}[effect.pawn]:
        if after := pawn_after_effect(rules, position, mover, effect, colour, pawn):
            winner = colour if has_won(rules, after, colour) and effect.does == "forward" else None
            return copied(after, effect_moves=position.effect_moves + 1, winner=winner)
    return position


def after_list(rules, position, mover, effects, moved=None):
    for effect in effects:
        for colour in players_hit(rules, position, mover, effect):
            if not position.winner:
                position = after_effect_on(rules, position, mover, effect, colour, moved)
    return position


def after_effects(rules, position, mover, card):
    """`position` is the one after the card's own move."""
    position = copied(position, winner=mover if has_won(rules, position, mover) else None)
    resting = {pawn: position[mover][pawn] for colour, pawn in position.moved if colour == mover}
    for pawn, at in sorted(resting.items(), key=lambda item: steps_to_home(rules, mover, item[1])):
        for square in rules.board.squares if isinstance(at, int) and position[mover][pawn] == at else ():
            side, offset = divmod(at, rules.board.side_length)
            if offset == square.at and is_for(square.riders, mover, side):
                position = after_list(rules, position, mover, square.effects, pawn)
    return after_list(rules, position, mover, card.effects)


def turn_start(rules, position, colour):
    """Whether the turn is lost, and the position with which it goes on."""
    after = copied(position, shield=position.shield - {colour}, skip=position.skip - {colour})
    return (True, after) if colour in position.skip else (False, after_list(rules, after, colour, rules.each_turn))


def winner_on_time(rules, position, turns):
    """The seat whose side wins by the time limit after so many turns, or None."""
    if not rules.time_limit or turns < rules.time_limit * rules.players or turns % rules.players:
        return None
    sides = rules.seats[: 2 if rules.teams else rules.players]
    left = [sum(distance(rules, position, member) for member in team_of(rules, colour)) for colour in sides]
    return left.index(min(left)) if left.count(min(left)) == 1 else None


def priorities(rules, position, colour):
    entry = own_square(rules, colour, rules.board.entry)
    if rules.clear_entry and {entry, "S"} <= set(position[colour]):
        yield lambda after: entry not in after[colour]
    if rules.must_start:
        yield lambda after: after.started
    if rules.must_bump:
        yield lambda after: any(after[c].count("S") > position[c].count("S") for c in position if c != colour)


def may_try_again(rules, position, colour, passes):
    """After a pass that would end a turn in which no pawn has moved. `passes` counts this one too."""
    in_row = {at for at in position[colour] if is_home(rules, at)}
    if rules.tries_closed_up and in_row != {f"z{rules.board.safety - gap}" for gap in range(len(in_row))}:
        return False
    return passes < rules.tries and not any(isinstance(at, int) for at in position[colour])


def jumps(rules, position, colour):
    if not position.fire or position.fire[0] != colour:
        return []
    path = [position[colour][position.fire[1]]]
    while isinstance(path[-1], int):
        path.append(step_forward(rules, colour, path[-1], stay=False))
        if isinstance(path[-1], int) and path[-1] % rules.board.side_length in rules.board.fire:
            return [after] if (after := travel(rules, position, *position.fire, path[1:])) else []
    return []


def step_outcomes(rules, position, colour, step):
    """The options of a token step, as `outcomes` gives those of a card."""
    own, stay = [((colour, i), at) for i, at in enumerate(position[colour])], [(False, position)]
    if step == "jump":
        found = [(True, after) for after in jumps(rules, position, colour)] + stay
    elif step == "ice":
        others = [(c, i) for c in position for i, at in enumerate(position[c]) if c != colour and isinstance(at, int)]
        found = [(False, copied(position, ice=pawn)) for pawn in [p for p in others if p != position.ice] or [None]]
    elif step == "fire":
        out = [pawn for pawn, at in own if at not in ("S", "H") and pawn != position.fire]
        found = [(False, copied(position, fire=pawn)) for pawn in out] + stay
    else:
        able = {at: pawn for pawn, at in own if at != "H" and pawn != position.ice}
        found = [(True, travel(rules, position, *pawn, ["H"])) for pawn in able.values()] or stay
    return [(None, moved, after) for moved, after in found]


def step_options(*question):
    return [(name, moved, show(after)) for name, moved, after in step_outcomes(*question)]


def first_steps(rules, position, colour):
    """Before the turn's first card. A player who could only stay is not asked."""
    fire = position.fire
    return ["jump"] * bool(
        fire and fire[0] == colour and fire != position.ice and isinstance(position[colour][fire[1]], int)
    )


def steps_of_a_card(rules, name):
    card = next(card for card in rules.cards if card.name == name)
    return [token for token in ("ice", "fire") if rules.tokens and getattr(card, token)] + ["card"]


def may_take_companion(rules, position, colour, name, text):
    """Whether the fire went Home, for each of the card's moves that leads to this text."""
    card = next(card for card in rules.cards if card.name == name)
    afters = [after for found in card_moves(rules, position, colour, card) for after in found] + [position]
    return {bool(a.fire) and a[a.fire[0]][a.fire[1]] == "H" for a in afters if show(a) == text}


def opening(rules):
    given, position = dict(rules.opening), Position()
    for colour in rules.seats:
        own = [own_square(rules, colour, rules.board.entry)] * rules.start_on_entry
        own = parse(f"{colour}:{given[colour]}")[colour] if colour in given else own
        position[colour] = own + ["S"] * (rules.pawns - len(own))
    return position


def has_won(rules, position, colour):
    if rules.pawns_to_win:
        return at_home(rules, position, colour) >= rules.pawns_to_win
    return all(is_home(rules, pawn) for member in team_of(rules, colour) for pawn in position[member])


def goes_again(rules, card_name, moved):
    again = next((card.again for card in rules.cards if card.name == card_name), "no")
    return again if moved or (rules.again_when_stuck and not rules.hand) else "no"


def steps_to_home(rules, colour, at):
    steps = at == "S"
    while at != "H":
        at, steps = step_forward(rules, colour, at, stay=False), steps + 1
    return steps


def distance(rules, position, colour):
    return sum(steps_to_home(rules, colour, at) for at in position[colour])


def greedy_cost(rules, position, colour):
    if position.winner not in (None, colour):
        return 1e9
    team = team_of(rules, colour)
    own = sum(distance(rules, position, member) for member in team)
    others = sum(distance(rules, position, other) for other in position if other not in team)
    return -1e9 if has_won(rules, position, colour) else (1 if rules.teams else rules.players - 1) * own - others


def scores(rules, home, winner):
    """Each seat's points, from each seat's pawns in Home."""
    if winner is None:
        return [0] * rules.players
    teams = [[rules.seats.index(member) for member in team_of(rules, colour)] for colour in rules.seats]
    if not rules.scoring:
        return [int(winner in team) for team in teams]
    losers = [home[seat] for seat in range(rules.players) if seat not in teams[winner]]
    bonuses = [bonus for most, bonus in ((0, 100), (1, 50), (2, 25)) if max(losers) <= most]
    prize = sum(5 * (rules.pawns - count) for count in losers) + sum(bonuses if rules.bonus_stacks else bonuses[:1])
    return [prize * (winner in team) + rules.points_per_home_pawn * sum(home[s] for s in team) for team in teams]


def match_result(rules, rounds, length=None, target=None):
    """From (winner, scores) of each round: who moves first in each, and who has won after the last."""
    totals, first, firsts, champion = [0] * (2 if rules.teams else rules.players), 0, [], None
    for number, (winner, points) in enumerate(rounds, 1):
        assert champion is None, "the match went on after it was won"
        firsts.append(first)
        first = first if winner is None else winner
        totals = [total + gain for total, gain in zip(totals, points, strict=False)]
        if (number >= length if length else max(totals) >= target) and totals.count(max(totals)) == 1:
            champion = totals.index(max(totals))
    return firsts, champion


def parse_express(text):
    """Each player's (Home colour, pawns)."""
    position = {}
    for group in text.split():
        head, pawns = group.split(":")
        position[head.split("/")[0]] = (head.split("/")[-1], [] if pawns == "-" else pawns.split(","))
    return position


def show_express(position):
    return " ".join(
        f"{player}{'' if home == player else '/' + home}:{','.join(sorted(pawns, key=COLOURS.index)) or '-'}"
        for player, (home, pawns) in sorted(position.items(), key=lambda item: COLOURS.index(item[0]))
    )


def express_options(position, roller, faces):
    """Each option as (face, position text)."""
    pool = [c for c in COLOURS[:4] if sum(pawns.count(c) for _, pawns in position.values()) < 4]
    others = {player: held for player, held in position.items() if player != roller}
    waiting = {(player, c) for player, (home, pawns) in others.items() for c in pawns if c != home}
    found = []
    for face in set(faces):
        if face == "slide":
            for player, (home, pawns) in position.items():
                found += [(face, show_express(position | {player: (c, pawns)})) for c in COLOURS[:4] if c != home]
            continue
        if face == "sorry":
            takes = [(player, home) for player, (home, pawns) in others.items() if home in pawns]
        elif face == "wild":
            takes = [(None, c) for c in pool] + list(waiting)
        else:
            takes = [(None, face)] if face in pool else [(player, c) for player, c in waiting if c == face]
        for source, colour in takes:
            after = {player: (home, list(pawns)) for player, (home, pawns) in position.items()}
            after[roller][1].append(colour)
            if source:
                after[source][1].remove(colour)
            found.append((face, show_express(after)))
    return found


def express_missing(position):
    return {player: 4 - pawns.count(home) for player, (home, pawns) in position.items()}
