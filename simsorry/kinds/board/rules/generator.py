"""The move generator.

Options come in an order that depends on the position alone: by kind of card, then by action, then by
pawn, with each colour's pawns sorted.
"""

from collections.abc import Callable
from functools import reduce
from itertools import groupby
from typing import cast

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.actions import CARD_ACTIONS, CODES, Action
from simsorry.kinds.board.rules.guards import find_guards
from simsorry.kinds.board.rules.options import add_no_move
from simsorry.kinds.board.rules.priorities import apply_priorities
from simsorry.kinds.board.rules.records import ICE_STEP, PASS, STOP, ZONES
from simsorry.kinds.board.rules.route import is_out, nowhere_if, square_of
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.kinds.board.rules.tokens import add_token_step, follow, progress_of
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, larger, smaller
from simsorry.simd.masks import everywhere, nowhere

# A compiled function cannot loop over a table of functions, so the loop over the actions is unrolled here, once.
Step = Callable[[Tile, Seat, int, Lanes], None]


def _named(name: str, step: Step) -> Step:
    step.__name__ = step.__qualname__ = name
    return inline(step)


@inline
def _nothing(t: Tile, seat: Seat, kind: int, held: Lanes) -> None:
    pass


def _then(before: Step, action: Action) -> Step:
    add, code = action.add, CODES[action.name]

    def step(t: Tile, seat: Seat, kind: int, held: Lanes) -> None:
        before(t, seat, kind, held)
        if t.cards[kind].actions & (1 << code):
            add(t, seat, code, kind, held)

    return _named(f"up_to_{action.name}", step)


def _then_each_colour(before: Step, actions: list[Action]) -> Step:
    add = reduce(_then, actions, cast(Step, _nothing))

    def step(t: Tile, seat: Seat, kind: int, held: Lanes) -> None:
        before(t, seat, kind, held)
        for member in range(t.rules.team_size):
            add(t, t.seats[seat.team[member]], kind, held)

    return _named(f"each_colour_up_to_{actions[-1].name}", step)


def _every_action() -> Step:
    step: Step = _nothing
    for each_colour, group in groupby(CARD_ACTIONS, lambda action: action.for_each_colour):
        actions = list(group)
        step = _then_each_colour(step, actions) if each_colour else reduce(_then, actions, step)
    return step


_add_card = _every_action()


@inline
def _sort_pawns(t: Tile, seat: Seat) -> None:
    """Pawns that are out come first, by progress; then those in Home. Start, taken as one below zero, wraps to last."""
    first, end, pawns = seat.first_pawn, seat.first_pawn + t.rules.pawns, t.pawns
    out = 0
    for pawn in range(first, end):
        lowest = pawns[pawn] - 1
        for other in range(pawn + 1, end):
            rank = pawns[other] - 1
            pawns[other] = larger(lowest, rank) + 1
            lowest = smaller(lowest, rank)
        pawns[pawn] = lowest + 1
        out += anywhere(is_out(t.rules, lowest + 1))
    seat.out = out


@routine
def _sort_with_tokens(t: Tile, seat: Seat) -> None:
    rules = t.rules
    ice, fire = (
        progress_of(t, seat, t.pawns, t.pawns[rules.ice_row]),
        progress_of(t, seat, t.pawns, t.pawns[rules.fire_row]),
    )
    _sort_pawns(t, seat)
    follow(t, seat, rules.ice_row, ice)
    follow(t, seat, rules.fire_row, fire)


@routine
def _hide_zone(t: Tile, seat: Seat) -> None:
    """Of two seats whose Safety Zones share their places, one that is not moving. Nothing can reach its pawns there."""
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        t.place[pawn] = nowhere_if(t.pawns[pawn] > t.rules.track, t.place[pawn])


@kernel
def generate(t: Tile) -> None:
    """Fills `t.options`. Every lane gets at least one."""
    rules, mover, step = t.rules, t.seats[t.seat], step_of(t)
    reaches_opponents = step == ICE_STEP if step else bool(rules.hand or t.cards[t.card].reaches_opponents)
    for number in range(rules.players):
        seat = t.seats[number]
        if reaches_opponents or seat.side == mover.side:
            if rules.tokens:
                _sort_with_tokens(t, seat)
            else:
                _sort_pawns(t, seat)
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            t.place[pawn] = square_of(rules, seat, t.pawns[pawn])
    for number in range(ZONES, rules.players):
        _hide_zone(t, t.seats[number - ZONES if number == t.seat else number])
    if rules.guards:
        find_guards(t)
    t.option_count, t.pairs, t.must_move = 0, 0, nowhere()
    if step:
        add_token_step(t, mover)
        return
    first, end = (0, rules.kinds) if rules.hand else (t.card, t.card + 1)
    for kind in range(first, end):
        held = t.hand[kind] != 0 if rules.hand else everywhere()
        if anywhere(held):
            _add_card(t, mover, kind, held)
    may_pass = ~t.must_move if rules.must_move else everywhere()  # Rule 11.
    for kind in range(first, end):
        add_no_move(t, may_pass & (t.hand[kind] != 0) if rules.hand else may_pass, PASS, kind)
    if rules.hand:
        add_no_move(t, t.game.may_stop, STOP, NOBODY)
    if rules.priorities:
        apply_priorities(t, mover)
