"""The move generator.

Options come in an order that depends on the position alone: by card, then by action, then by
pawn, with each colour's pawns sorted.
"""

from collections.abc import Callable
from functools import reduce
from itertools import groupby
from typing import cast

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.actions import CARD_ACTIONS, CODES, Action
from simsorry.kinds.board.rules.counts import add_options_of_roll
from simsorry.kinds.board.rules.extra_rolls import add_forfeits
from simsorry.kinds.board.rules.options import add_no_move
from simsorry.kinds.board.rules.priorities import apply_priorities
from simsorry.kinds.board.rules.progress import is_out
from simsorry.kinds.board.rules.records import EFFECT, ICE_STEP, PASS, STOP
from simsorry.kinds.board.rules.route import find_squares
from simsorry.kinds.board.rules.steps import add_options_of_step
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.kinds.board.rules.tokens import follow, progress_of
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, larger, smaller
from simsorry.simd.masks import everywhere, nowhere

# A compiled function cannot loop over a list of functions, so the loop over the actions is unrolled here, once.
Adder = Callable[[Tile, Seat, int, Lanes], None]


def _named(name: str, adder: Adder) -> Adder:
    adder.__name__ = adder.__qualname__ = name
    return inline(adder)


@inline
def _nothing(t: Tile, seat: Seat, card: int, held: Lanes) -> None:
    pass


def _then(before: Adder, action: Action) -> Adder:
    add, code = action.add, CODES[action.name]

    def adder(t: Tile, seat: Seat, card: int, held: Lanes) -> None:
        before(t, seat, card, held)
        if t.cards[card].actions & (1 << code):
            add(t, seat, code, card, held)

    return _named(f"up_to_{action.name}", adder)


def _then_each_colour(before: Adder, actions: list[Action]) -> Adder:
    add = reduce(_then, actions, cast(Adder, _nothing))

    def adder(t: Tile, seat: Seat, card: int, held: Lanes) -> None:
        before(t, seat, card, held)
        for member in range(t.rules.team_size):
            add(t, t.seats[seat.team[member]], card, held)

    return _named(f"each_colour_up_to_{actions[-1].name}", adder)


def _every_action() -> Adder:
    adder: Adder = _nothing
    for each_colour, group in groupby(CARD_ACTIONS, lambda action: action.for_each_colour):
        actions = list(group)
        adder = _then_each_colour(adder, actions) if each_colour else reduce(_then, actions, adder)
    return adder


_add_card = _every_action()


@inline
def _add_options_of_card(t: Tile, seat: Seat, card: int, held: Lanes) -> None:
    """Lists a card's moves. One with effects and no compulsory move may be played for those (rule 4 of Effects)."""
    has_effects, by_other_cards = t.rules.has_effects and t.cards[card].has_effects, t.must_move
    if has_effects:
        t.must_move = nowhere()
    _add_card(t, seat, card, held)
    if has_effects:
        add_no_move(t, held & ~t.must_move, EFFECT, card)
        t.must_move = by_other_cards | held


@inline
def _sort_pawns(t: Tile, seat: Seat) -> None:
    """Sorts a seat's pawns by rising progress, but with those in Start last, and notes how many may be out.

    It compares each progress less 1, so that Start wraps round to 255.
    """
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


@kernel
def generate(t: Tile) -> None:
    """Fills `t.options` with the options of the tile's games. Every lane gets at least one."""
    rules, mover, step = t.rules, t.seats[t.seat], step_of(t)
    reaches_opponents = step == ICE_STEP if step else bool(rules.hand or t.cards[t.card].reaches_opponents)
    for number in range(rules.players):
        seat = t.seats[number]
        if reaches_opponents or seat.side == mover.side:
            if rules.tokens:
                _sort_with_tokens(t, seat)
            else:
                _sort_pawns(t, seat)
    find_squares(t, t.seat)
    t.option_count, t.pairs, t.must_move = 0, 0, nowhere()
    if step:
        add_options_of_step(t, mover)
        return
    first, end = (0, rules.card_count) if rules.hand else (t.card, t.card + 1)
    plays = ~add_forfeits(t, mover) if rules.streak_limit else everywhere()
    for card in range(first, end):
        held = t.hand[card] != 0 if rules.hand else plays
        if rules.two_dice:
            add_options_of_roll(t, mover, held)
        elif anywhere(held):
            _add_options_of_card(t, mover, card, held)
    may_pass = plays & ~t.must_move if rules.must_move else plays  # This is rule 11 of docs/rules.md.
    for card in range(first, end):
        add_no_move(t, may_pass & (t.hand[card] != 0) if rules.hand else may_pass, PASS, card)
    if rules.hand:
        add_no_move(t, t.game.may_stop, STOP, NOBODY)
    if rules.priorities:
        apply_priorities(t, mover)
