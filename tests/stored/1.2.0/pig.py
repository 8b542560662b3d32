"""Pig: roll a die to add to your pot, or hold to bank it. A 1 loses the pot, and the first to reach the goal wins."""

from simsorry.own_game import each_seat, random_below, won_by

SETTINGS = {"players": 2, "goal": 100, "hold_at": 20}
STATE = {"banked": each_seat(0), "pot": 0, "is_rolling": False, "face": 0}
MOVES = ["roll", "hold", "bust"]
ROLL, HOLD, BUST = range(3)


def chance(state, rules, seat, luck):
    state.face = 1 + random_below(luck, 6) if state.is_rolling else 0
    state.pot = 0 if state.face == 1 else state.pot + state.face
    state.is_rolling = False


def legal(state, rules, seat, moves):
    if state.face == 1:
        moves[BUST] = True
    else:
        moves[HOLD] = True
        moves[ROLL] = state.banked[seat] + state.pot < rules.goal


def play(state, rules, seat, move):
    if move == ROLL:
        state.is_rolling = True
        return seat
    state.banked[seat] += state.pot
    state.pot = 0
    if state.banked[seat] >= rules.goal:
        return won_by(seat)
    return (seat + 1) % rules.players


def distance(state, rules, seat):
    return rules.goal - state.banked[seat]


def score(state, rules, seat, move):
    return (move == ROLL) == (state.pot < rules.hold_at)


def words(state, rules, seat, move):
    return (f"rolls with {state.pot} at stake", f"banks {state.pot}", "loses the pot to a 1")[move]


def check(rules):
    if rules.goal < 1:
        return f"goal is {rules.goal}; give one of 1 or more"
    return None
