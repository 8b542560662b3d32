"""The pile and the hands. A pile has no order: a draw picks one of its cards at random."""

from typing import Any

from simsorry.engine.jit import inline, routine
from simsorry.engine.lanes import Lanes, anywhere, as_bytes, as_words, where
from simsorry.engine.luck import below, threefry
from simsorry.engine.rows import word_of
from simsorry.engine.state import ALWAYS, Tile


@inline
def count_up(rows: Any, mask: Lanes) -> None:
    """Adds one to a number of four rows."""
    for digit in range(4):
        rows[digit] -= mask
        mask &= rows[digit] == 0


@inline
def equals(rows: Any, number: int) -> Lanes:
    return (rows[0] == number) & (rows[1] == number >> 8) & (rows[2] == number >> 16)


@routine
def _luck(t: Tile, stream: int, flag: Lanes) -> tuple[Lanes, Lanes]:
    return threefry(t.key[0], t.key[1] ^ stream, word_of(t.game.deal), word_of(t.game.draws) | flag)


@routine
def roll(t: Tile) -> None:
    t.card_luck, t.choice_luck = _luck(t, 0, as_words(0))
    stream = t.seats[t.seat].stream
    if stream or anywhere(t.game.may_stop):  # A stop draws no card, so that choice needs a counter of its own.
        t.choice_luck = _luck(t, stream, as_words(t.game.may_stop) << 31)[1]


@routine
def draw(t: Tile, wanted: Lanes) -> None:
    """Draws `t.game.card` in the lanes that want one, and puts it into the hand if there are hands."""
    rules, pile, stock = t.rules, t.pile, t.stock
    last = rules.kinds - 1
    shuffle = wanted if rules.reshuffle == ALWAYS else wanted & (pile[last] == 0)
    position = below(t.card_luck, where(shuffle, stock[last], pile[last])) | ~wanted
    card = as_bytes(rules.kinds)
    for kind in range(rules.kinds):
        total = where(shuffle, stock[kind], pile[kind])
        beyond = position < total
        pile[kind] = total + beyond
        card += beyond
    t.game.card = where(wanted, card, t.game.card)
    count_up(t.game.draws, wanted)
    if rules.hand:
        for kind in range(rules.kinds):
            t.hand[kind] -= card == kind
            stock[kind] += card <= kind


@inline
def discard(t: Tile, card: Lanes) -> None:
    for kind in range(t.rules.kinds):
        t.hand[kind] += card == kind
        t.stock[kind] -= card <= kind


@inline
def hand_size(t: Tile) -> Lanes:
    size = as_bytes(0)
    for kind in range(t.rules.kinds):
        size += t.hand[kind]
    return size
