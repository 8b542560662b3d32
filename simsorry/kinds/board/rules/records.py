"""The records of board games and of their options. Each is declared once, for the kernels and for NumPy.

A pawn is its *progress* (see settings/board.py). Its *place* is the same for every colour: the track square, or a
code of its own for each square of each Safety Zone.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from simsorry.core.records import NO_CARD, NOBODY, WON, taken
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.lanes import Lanes
from simsorry.simd.layout import WORD_ROW, Rows, Struct, in_transit, one, pair_of_rows, row
from simsorry.simd.rows import BLOCK

NO_LANDING, SAFETY_SQUARES, NOWHERE = 126, 128, 255  # Places. No pawn is ever on the first; Start is the last.
ZONES = 4
TURN_ENDS, MUST_GO_AGAIN, MAY_GO_AGAIN = range(3)
# The steps of a turn. Without tokens there is only the first.
STEPS = ("card", "jump", "ice", "fire", "companion")
CARD_STEP, JUMP_STEP, ICE_STEP, FIRE_STEP, COMPANION_STEP = range(len(STEPS))
STEP_SHIFT = 28  # A step draws no card, so its luck comes from the number of draws with the step in these bits.
# The action of a move is its place in `actions.CARD_ACTIONS`, or one of these. From GIVE_ICE on they move no pawn.
JUMP, COMPANION = 62, 63
GIVE_ICE, GIVE_FIRE, STAY, PASS, STOP = range(251, 256)
STAYING = 64  # Added to an action whose pawn goes past its turn-off.


class Header(Struct):
    """The first block of a game's record. The pile and the position follow, then what hands and detail need."""

    deal: Lanes = one(WORD_ROW)
    draws: Lanes = one(WORD_ROW)  # the counter of the random numbers
    turns: Lanes = one(WORD_ROW)
    packed: Lanes = in_transit(WORD_ROW)  # the four rows below, as one word
    seat: Lanes = row()  # who moves; once WON, who ended the game
    card: Lanes = row()  # the kind drawn last
    status: Lanes = row()
    may_stop: Lanes = row()  # a mask


class Landing(Struct):
    """What one pawn of a move does. It bumps every third pawn from `first` to `first + length`."""

    pawn: Lanes = row()
    to: Lanes = row()  # progress when the whole move is over
    first: Lanes = row()
    length: Lanes = row()


class Move(Struct):
    """The first block of an option's record. The position after it follows."""

    action: Lanes = row()
    card: Lanes = row()
    again: Lanes = row()
    wins: Lanes = row()  # a mask; with places, of finishing
    score: Rows = pair_of_rows()
    next: Lanes = row()  # the seat that moves next, if anyone does
    parts: Lanes = row()  # of a split that is offered: see `moves.parts_of`
    a: Landing = one(Landing)  # played first
    b: Landing = one(Landing)  # only in a split or a swap


class RowWords(Struct):
    """The first block of a row of the table of moves. The second follows, and then any pawns."""

    turn: Lanes = one(WORD_ROW)
    options: Lanes = one(WORD_ROW)
    could: Lanes = one(WORD_ROW)  # a bit for each kind of option
    distances: Lanes = one(WORD_ROW)  # the mover's side's in the low half, the best other side's in the high


class RowBytes(Struct):
    """Each is the column of that name."""

    seat: Lanes = row()
    card: Lanes = row()
    action: Lanes = row()
    started: Lanes = row()
    slid: Lanes = row()
    bumped: Lanes = row()
    bumped_own: Lanes = row()
    reached_home: Lanes = row()
    in_start: Lanes = row()
    on_track: Lanes = row()
    in_safety: Lanes = row()
    at_home: Lanes = row()
    rank: Lanes = row()
    has_ice: Lanes = row()
    has_fire: Lanes = row()
    unused: Lanes = row()


COUNTERS = ("stuck_turns", "start_waits", "exact_waits", "choices", "slides", "lead_changes")
CAUSES = ("landing", "slide", "sorry")


def _in_blocks(record: np.dtype, padding: str) -> list[Any]:
    return [*record.descr, (padding, "u1", (-record.itemsize % BLOCK,))]


@lru_cache(8)
def detail_type(players: int) -> np.dtype:
    """What --detail keeps. The tile holds the blocks before `carried`, in which each counter has its low byte."""
    in_tile: list[Any] = [
        ("counts", "u1", (len(COUNTERS),)),
        ("leader", "u1"),  # the side that last led alone, from 1
        ("moved", "u1"),  # a mask: a pawn has moved in this turn
        ("deficits", "<i2", (players,)),
    ]
    words: list[Any] = [
        ("carried", "<u4", (len(COUNTERS),)),
        ("given", "<u4", (len(CAUSES), players)),
        ("taken", "<u4", (len(CAUSES), players)),
    ]
    return np.dtype([*_in_blocks(np.dtype(in_tile), "spare"), *_in_blocks(np.dtype(words), "unused")])


PILE_AT = Header.record().itemsize
PAWNS_AT = PILE_AT + MAX_CARD_TYPES


def offset_of(record: np.dtype, name: str) -> int:
    assert record.fields
    return record.fields[name][1]


def safety_square(seat: int, step: int) -> int:
    """A byte has room for ZONES seats. In the tile the fifth and sixth share the places of the first two."""
    return SAFETY_SQUARES + 32 * seat + step


def counted_squares(rules: BoardRules) -> int:
    """How many places --detail counts the landings on. In that count every seat has a Safety Zone of its own."""
    return safety_square(max(rules.players, ZONES), 0)


@lru_cache(64)
def position_type(rules: BoardRules) -> np.dtype:
    """The pawns, and what else a move can change. A rule that needs more adds it here, and it travels with them.

    A token is the number of its pawn, or NOBODY. `places` has each seat's, or 0 while it plays. `tries` counts
    those of the turn so far, and is 255 once a pawn has moved in it.
    """
    fields: list[Any] = [("pawns", "u1", (rules.players, rules.pawns))]
    fields += [("ice", "u1"), ("fire", "u1"), ("step", "u1")] * rules.tokens
    fields += [("tries", "u1")] * (rules.tries > 1)
    fields += [("places", "u1", (rules.players,))] * rules.places
    return np.dtype(fields)


@lru_cache(64)
def record_type(rules: BoardRules, detail: bool = False) -> np.dtype:
    blocks: list[Any] = [
        *Header.record().descr,
        ("pile", "u1", (MAX_CARD_TYPES,)),
        *_in_blocks(position_type(rules), "unused"),
    ]
    if rules.hand:
        blocks += [("stock", "u1", (MAX_CARD_TYPES,)), ("hands", "u1", (rules.players, MAX_CARD_TYPES))]
    if detail:
        blocks.append(("detail", detail_type(rules.players).descr))
    return np.dtype(blocks)


@lru_cache(64)
def option_type(rules: BoardRules) -> np.dtype:
    return np.dtype([*Move.record().descr, *_in_blocks(position_type(rules), "unused")])


@lru_cache(64)
def padded_position_type(rules: BoardRules) -> np.dtype:
    return np.dtype(_in_blocks(position_type(rules), "unused"))


def deck_copies(rules: BoardRules) -> np.ndarray:
    counts = np.zeros(MAX_CARD_TYPES, np.int64)
    counts[: len(rules.deck)] = [card.copies for card in rules.deck]
    return counts


def running_totals(rules: BoardRules, counts: np.ndarray) -> np.ndarray:
    """The form in which records keep the pile. Rows beyond the deck's kinds are never read."""
    return np.cumsum(counts, axis=-1) * (np.arange(MAX_CARD_TYPES) < len(rules.deck))


def pile_counts(rules: BoardRules, totals: np.ndarray) -> np.ndarray:
    return np.diff(totals.astype(np.int64), axis=-1, prepend=0) * (np.arange(MAX_CARD_TYPES) < len(rules.deck))


def new_games(
    rules: BoardRules, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False
) -> np.ndarray:
    opening = np.zeros(1, record_type(rules, detail))
    opening["turns"], opening["card"], opening["pile"] = 1, NO_CARD, running_totals(rules, deck_copies(rules))
    if rules.hand:
        opening["stock"] = opening["pile"]
    opening["pawns"] = rules.first_pawns
    if rules.tokens:
        opening["ice"], opening["fire"], opening["step"] = NOBODY, NOBODY, JUMP_STEP
    games = taken(opening, np.zeros(len(deals), np.intp))
    games["deal"], games["seat"] = deals, first_seat
    return games


def unseen_cards(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Copies of each kind that the mover cannot see: the pile and the other hands, taken together."""
    unseen = pile_counts(rules, games["pile"])
    if rules.hand:
        unseen += games["hands"].sum(axis=1, dtype=np.int64) - own_hands(games)
    return unseen


def own_hands(games: np.ndarray) -> np.ndarray:
    return games["hands"][np.arange(len(games)), games["seat"]]


def games_after(rules: BoardRules, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    """For each option, its game as the mover knows it after the move. A batch deals the unseen cards anew."""
    after = taken(games, owners)
    if rules.hand:
        hide_other_hands(rules, after)
        spent = np.flatnonzero(options["action"] != STOP)
        after["hands"][spent, after["seat"][spent], options["card"][spent]] -= 1
        after["stock"] = running_totals(rules, deck_copies(rules) - own_hands(after))
    copy_position(rules, after, options)
    needs_a_card = np.isin(after["step"], (JUMP_STEP, ICE_STEP)) if rules.tokens else True
    after["card"], after["turns"] = np.where(needs_a_card, NO_CARD, after["card"]), 1
    is_over = (after["places"] != 0).all(axis=1) if rules.places else options["wins"] != 0
    winner = (after["places"] == 1).argmax(axis=1) if rules.places else after["seat"]
    after["seat"], after["status"] = np.where(is_over, winner, options["next"]), is_over * WON
    after["may_stop"] = (options["again"] == MAY_GO_AGAIN) * 255
    return after


def hide_other_hands(rules: BoardRules, games: np.ndarray) -> None:
    """Puts them back into the pile, from which a batch deals them anew."""
    hand = own_hands(games)
    games["pile"] = running_totals(rules, unseen_cards(rules, games))
    games["hands"] = 0
    games["hands"][np.arange(len(games)), games["seat"]] = hand
    games["stock"] = running_totals(rules, deck_copies(rules) - hand)


def show_hand(rules: BoardRules, games: np.ndarray, seat: int, hand: np.ndarray) -> None:
    """Gives a hidden hand these cards from the pile, as far as it has them."""
    pile = pile_counts(rules, games["pile"])
    games["hands"][:, seat] = np.minimum(hand, pile)
    games["pile"] = running_totals(rules, pile - games["hands"][:, seat])
    games["stock"] = running_totals(rules, deck_copies(rules) - games["hands"].sum(axis=1, dtype=np.int64))


def copy_position(rules: BoardRules, target: np.ndarray, source: np.ndarray) -> None:
    for name in position_type(rules).names or ():
        target[name] = source[name]


def before_the_draw(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """The step that a game has reached tells what card it has just drawn."""
    if rules.tokens:
        games = taken(games, np.arange(len(games)))
        games["step"][games["card"] != NO_CARD] = ICE_STEP
    return games


def step_name(rules: BoardRules, game: np.void) -> str:
    return STEPS[game["step"] if rules.tokens else CARD_STEP]


def steps_of(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    return games["step"] if rules.tokens else np.full(games.shape, CARD_STEP, np.uint8)


def decision_numbers(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """They rise through a game. Between two draws come the ice or a stop, the fire, the card, a companion, a jump."""
    order = np.array([2, 4, 0, 1, 3])[steps_of(rules, games)] * (games["may_stop"] == 0)
    return np.asarray(games["draws"].astype(np.int64) * len(STEPS) + order)


def luck_marks(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """What sets the luck of a choice that draws no card apart, as `pile.find_luck` has it."""
    return (games["may_stop"].astype(np.int64) & 1) << 31 | steps_of(rules, games).astype(np.int64) << STEP_SHIFT
