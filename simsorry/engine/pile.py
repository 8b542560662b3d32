"""The pile and the hands. A pile has no order: a draw picks one of its cards at random."""

from simsorry.engine.jit import inline, routine
from simsorry.engine.lanes import Lanes, anywhere, as_bytes, as_words, where
from simsorry.engine.luck import below, threefry
from simsorry.engine.rows import score_of, word_of
from simsorry.engine.state import ALWAYS, DEAL, DRAWS, Tile


@inline
def count_up(t: Tile, word: int, mask: Lanes) -> None:
    pair = score_of(mask, mask)
    t.game.words[word] -= word_of(pair, pair)


@routine
def roll(t: Tile) -> None:
    words, stream = t.game.words, t.seats[t.seat].stream
    t.card_luck, t.choice_luck = threefry(t.key[0], t.key[1], words[DEAL], words[DRAWS])
    if stream or (t.rules.hand and anywhere(t.game.may_stop)):
        # A stop draws no card, so that choice needs a counter of its own.
        counter = words[DRAWS] | (as_words(t.game.may_stop) << 31)
        t.choice_luck = threefry(t.key[0], t.key[1] ^ stream, words[DEAL], counter)[1]


@inline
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
    count_up(t, DRAWS, wanted)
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
