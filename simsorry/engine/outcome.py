"""Choosing among the options, and what the chosen one does to the pawns and the turn."""

from typing import Any

from simsorry.engine.jit import inline
from simsorry.engine.lanes import EVERY, Lanes, as_bytes, as_words, where
from simsorry.engine.luck import below, word_below
from simsorry.engine.route import all_home, sweeps
from simsorry.engine.state import NO_LANDING, NOBODY, PASS, TURN_ENDS, Landing, Option, Seat, Tile


@inline
def has_choice(t: Tile) -> Lanes:
    some = several = as_bytes(0)
    for i in range(t.option_count):
        several |= some & t.options[i].legal
        some |= t.options[i].legal
    return several


@inline
def _take_landing(landing: Landing, mask: Lanes, pawn: int, source: Landing) -> None:
    landing.pawn = where(mask, pawn, landing.pawn)
    landing.to = where(mask, source.to, landing.to)
    landing.first = where(mask, source.first, landing.first)
    landing.length = where(mask, source.length, landing.length)


@inline
def forget_second_pawn(t: Tile) -> None:
    b = t.move.b
    b.pawn, b.to, b.first, b.length = as_bytes(NOBODY), as_bytes(0), as_bytes(NO_LANDING), as_bytes(0)


@inline
def take(t: Tile, option: Option, mask: Lanes) -> None:
    move = t.move
    move.action = where(mask, option.action, move.action)
    move.card = where(mask, option.card, move.card)
    _take_landing(move.a, mask, option.pawn_a, option.a)
    if option.pawn_b != NOBODY:
        _take_landing(move.b, mask, option.pawn_b, option.b)


@inline
def take_one_at_random(t: Tile) -> None:
    """Uniform among the options that are still legal."""
    forget_second_pawn(t)
    if t.option_count == 1:
        take(t, t.options[0], as_bytes(EVERY))
    elif t.option_count <= EVERY:
        count = as_bytes(0)
        for i in range(t.option_count):
            count -= t.options[i].legal
        skip = below(t.choice_luck, count)
        for i in range(t.option_count):
            option = t.options[i]
            take(t, option, option.legal & (skip == 0))
            skip += option.legal
    else:  # The same, for counts that a byte cannot hold.
        many = as_words(0)
        for i in range(t.option_count):
            many += as_words(t.options[i].legal & 1)
        many = word_below(t.choice_luck, many)
        for i in range(t.option_count):
            option = t.options[i]
            take(t, option, option.legal & (many == 0))
            many -= as_words(option.legal & 1)


@inline
def _length_for(t: Tile, landing: Landing, seat: Seat) -> Lanes:
    """How far the landing bumps pawns of this seat."""
    if t.rules.slide_bumps_own:
        return landing.length
    return landing.length & (landing.pawn - seat.first_pawn >= t.rules.pawns)


@inline
def play_move(t: Tile, after: Any) -> None:
    """Writes the pawns as `t.move` leaves them, and notes whether it wins and whether the turn goes on."""
    rules, move = t.rules, t.move
    a_pawn, a_to, a_first = move.a.pawn, move.a.to, move.a.first
    for number in range(rules.players):
        seat = t.seats[number]
        first, end = seat.first_pawn, seat.first_pawn + rules.pawns
        length = _length_for(t, move.a, seat)
        moved = a_pawn - first  # Counted down to zero, which is cheaper than spreading each pawn's number.
        for pawn in range(first, end):
            after[pawn] = where(moved == 0, a_to, t.pawns[pawn] & ~sweeps(a_first, length, t.place[pawn]))
            moved -= 1
        if t.pairs:
            b, length = move.b, _length_for(t, move.b, seat)
            for pawn in range(first, end):
                bumped = sweeps(b.first, length, t.place[pawn]) & (a_pawn != pawn)
                after[pawn] = where(b.pawn == pawn, b.to, after[pawn] & ~bumped)
    move.wins = all_home(t, after)
    if rules.hand:
        again = as_bytes(TURN_ENDS)
        for kind in range(rules.kinds):
            again |= (move.card == kind) & t.cards[kind].again
        move.again = again & (move.action < PASS)
    elif rules.again_when_stuck:
        move.again = as_bytes(t.cards[t.card].again)
    else:
        move.again = (move.action < PASS) & t.cards[t.card].again
