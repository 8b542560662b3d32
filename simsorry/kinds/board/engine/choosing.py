"""Chooses among a tile's options: it takes the one with the highest score, and breaks ties at random."""

from simsorry.core.luck import below, word_below
from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.options import forget
from simsorry.kinds.board.rules.records import PASS, Landing
from simsorry.kinds.board.rules.tile import Option, Tile
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import EVERY, Lanes, anywhere, as_bytes, as_scores, as_words, larger, where
from simsorry.simd.masks import everywhere, nowhere, one_less, one_more


@inline
def has_choice(t: Tile) -> Lanes:
    some = several = nowhere()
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
def take(t: Tile, option: Option, mask: Lanes) -> None:
    """Makes the option the move of the lanes in the mask."""
    move = t.move
    move.action = where(mask, option.action, move.action)
    move.card = where(mask, option.card, move.card)
    _take_landing(move.a, mask, option.pawn_a, option.a)
    if option.pawn_b != NOBODY:
        _take_landing(move.b, mask, option.pawn_b, option.b)


@inline
def take_one_at_random(t: Tile) -> None:
    """Takes one of the options that are still legal, each with the same chance."""
    forget(t.move.b)
    if t.option_count == 1:
        take(t, t.options[0], everywhere())
    elif t.option_count <= EVERY:
        count, left = as_bytes(0), 0
        for i in range(t.option_count):
            count, t.still_open[left] = one_more(count, t.options[i].legal), i
            left += anywhere(t.options[i].legal)
        skip = below(t.choice_luck, count)
        for i in range(left):
            option = t.options[t.still_open[i]]
            take(t, option, option.legal & (skip == 0))
            skip = one_less(skip, option.legal)
    else:  # This branch makes the same choice, for counts that a byte cannot hold.
        many = as_words(0)
        for i in range(t.option_count):
            many += as_words(t.options[i].legal & 1)
        many = word_below(t.choice_luck, many)
        for i in range(t.option_count):
            option = t.options[i]
            take(t, option, option.legal & (many == 0))
            many -= as_words(option.legal & 1)


@inline
def keep_highest(t: Tile) -> None:
    best = as_scores(-32768)
    for i in range(t.option_count):
        option = t.options[i]
        option.score = where(option.legal, option.score, -32768)
        best = larger(best, option.score)
    for i in range(t.option_count):
        option = t.options[i]
        option.legal &= option.score == best


@kernel
def score_alike(t: Tile) -> None:
    for i in range(t.option_count):
        t.options[i].score = as_scores(0)


@routine
def let_slip(t: Tile) -> None:
    """Makes the player choose at random in some games of the tile, at the player's rate of such "slips".

    In those games every move gets the same score, and a pass gets a lower one. The random bits that decide a slip are
    used for nothing else.
    """
    slips = (((t.choice_luck & 255) << 8) | (t.card_luck & 255)) < t.seats[t.seat].slips
    for i in range(t.option_count):
        option = t.options[i]
        option.score = where(slips, as_scores(-1 if option.action == PASS else 0), option.score)
