"""The pile and the hands. A pile has no order: a draw picks one of its cards at random.

The pile and the stock are running totals, so a card of one kind counts in its own row and in every later one.
"""

from simsorry.core.luck import below, threefry
from simsorry.kinds.board.rules.records import STEP_SHIFT
from simsorry.kinds.board.rules.tile import ALWAYS, Tile, step_of
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_words, where
from simsorry.simd.masks import one_less, one_more, top_where, word_one_more


@routine
def find_luck(t: Tile) -> None:
    """The two random numbers of this go: one for the next card, and one for a choice."""
    game, stream = t.game, t.seats[t.seat].stream
    t.card_luck, t.choice_luck = threefry(t.key[0], t.key[1], game.deal, game.draws)
    if stream or step_of(t) or (t.rules.hand and anywhere(game.may_stop)):
        # A stop or a token step draws no card, so that choice needs a counter of its own.
        counter = game.draws | (as_words(game.may_stop) << 31) | (step_of(t) << STEP_SHIFT)
        t.choice_luck = threefry(t.key[0], t.key[1] ^ stream, game.deal, counter)[1]


@inline
def draw(t: Tile, wanted: Lanes) -> None:
    """Draws `t.game.card` in the lanes that want one, and puts it into the hand if there are hands."""
    rules, pile, stock, game = t.rules, t.pile, t.stock, t.game
    last = rules.kinds - 1
    shuffle = wanted if rules.reshuffle == ALWAYS else wanted & (pile[last] == 0)
    # A lane that wants no card reaches past the end of any pile.
    depth = top_where(~wanted, below(t.card_luck, where(shuffle, stock[last], pile[last])))
    card = as_bytes(rules.kinds)
    for kind in range(rules.kinds):
        total = where(shuffle, stock[kind], pile[kind])
        holds_it = depth < total
        pile[kind] = one_less(total, holds_it)
        card = one_less(card, holds_it)
    game.card = where(wanted, card, game.card)
    game.draws = word_one_more(game.draws, wanted)
    if rules.hand:
        for kind in range(rules.kinds):
            t.hand[kind] = one_more(t.hand[kind], card == kind)
            stock[kind] = one_less(stock[kind], card <= kind)


@inline
def discard(t: Tile, card: Lanes) -> None:
    for kind in range(t.rules.kinds):
        t.hand[kind] = one_less(t.hand[kind], card == kind)
        t.stock[kind] = one_more(t.stock[kind], card <= kind)


@inline
def hand_size(t: Tile) -> Lanes:
    size = as_bytes(0)
    for kind in range(t.rules.kinds):
        size += t.hand[kind]
    return size
