"""The pile and the hands. A pile has no order: a draw picks one of its cards at random.

The pile and the stock are running totals, so a card counts in its own row and in every later one. The stock is all the
cards that are in no hand, which a shuffle makes the new pile.
"""

from simsorry.core.luck import below, threefry
from simsorry.kinds.board.rules.records import ROLL_STEP_SHIFT, STEP_SHIFT, STEPS_PLAYED
from simsorry.kinds.board.rules.tile import ALWAYS, Tile, step_of
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_words, where
from simsorry.simd.masks import one_less, one_more, top_where, word_one_more


@routine
def find_luck(t: Tile) -> None:
    """Works out the two random numbers of this go: one for the next card, and one for a choice."""
    game, stream = t.game, t.seats[t.seat].stream
    t.card_luck, t.choice_luck = threefry(t.key[0], t.key[1], game.deal, game.draws)
    if t.rules.two_dice:
        counter = game.draws | (as_words(t.pawns[t.rules.roll_row + STEPS_PLAYED]) << ROLL_STEP_SHIFT)
        t.choice_luck = threefry(t.key[0], t.key[1] ^ stream, game.deal, counter)[1]
    elif stream or step_of(t) or (t.rules.hand and anywhere(game.may_stop)):
        # A stop or a step draws no card, so that choice needs a counter of its own.
        counter = game.draws | (as_words(game.may_stop) << 31) | (step_of(t) << STEP_SHIFT)
        t.choice_luck = threefry(t.key[0], t.key[1] ^ stream, game.deal, counter)[1]


@inline
def draw(t: Tile, wanted: Lanes) -> None:
    """Draws `t.game.card` in the lanes that want one, and puts it into the hand if there are hands."""
    rules, pile, stock, game = t.rules, t.pile, t.stock, t.game
    last = rules.card_count - 1
    shuffle = wanted if rules.reshuffle == ALWAYS else wanted & (pile[last] == 0)
    # A lane that wants no card reaches past the end of any pile.
    depth = top_where(~wanted, below(t.card_luck, where(shuffle, stock[last], pile[last])))
    card = as_bytes(rules.card_count)
    for number in range(rules.card_count):
        total = where(shuffle, stock[number], pile[number])
        holds_it = depth < total
        pile[number] = one_less(total, holds_it)
        card = one_less(card, holds_it)
    game.card = where(wanted, card, game.card)
    game.draws = word_one_more(game.draws, wanted)
    if rules.hand:
        for number in range(rules.card_count):
            t.hand[number] = one_more(t.hand[number], card == number)
            stock[number] = one_less(stock[number], card <= number)


@inline
def discard(t: Tile, card: Lanes) -> None:
    for number in range(t.rules.card_count):
        t.hand[number] = one_less(t.hand[number], card == number)
        t.stock[number] = one_more(t.stock[number], card <= number)


@inline
def hand_size(t: Tile) -> Lanes:
    size = as_bytes(0)
    for number in range(t.rules.card_count):
        size += t.hand[number]
    return size
