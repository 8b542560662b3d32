"""The records of board games and of their options. Each is declared once, for the kernels and for NumPy.

A record keeps a pawn as its *progress* (see settings/board.py). Bumps compare *squares*, which are the same for every
colour: the number of a square of the track, or a code of its own for each square of each Safety Zone.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from simsorry.core.position_text import MARKS
from simsorry.core.records import MAX_SEATS, NO_CARD, NOBODY, WON, taken
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.jit import inline
from simsorry.simd.lanes import Lanes
from simsorry.simd.layout import ROW, WORD_ROW, Rows, Struct, in_transit, one, pair_of_rows, row, several
from simsorry.simd.rows import BLOCK

NO_LANDING = 126  # No pawn is ever on this square, so a move that lands on it bumps nobody.
SAFETY_SQUARES = 128  # The codes of the Safety Zones' squares begin here.
NOWHERE = 255  # This is the square of a pawn that nothing can reach, such as one in Start.
ZONES = 4  # A byte has room for the squares of this many Safety Zones.
TURN_ENDS, MUST_GO_AGAIN, MAY_GO_AGAIN = range(3)
# These are the steps of a go, which steps.py describes. Most rules have only the first.
STEPS_WITH_TOKENS = ("card", "jump", "ice", "fire", "companion")
STEPS = (*STEPS_WITH_TOKENS, "turn_start")
CARD_STEP, JUMP_STEP, ICE_STEP, FIRE_STEP, COMPANION_STEP, TURN_START_STEP = range(len(STEPS))
STEP_SHIFT = 28  # A step draws no card, so its luck comes from the number of draws with the step in these bits.
# The action of a move is its index in `actions.CARD_ACTIONS`, or one of these. See `is_played`.
BUMP_BONUS, HOME_BONUS, EFFECT, JUMP, COMPANION = range(59, 64)
FORFEIT, BEGIN_TURN, LOSE_TURN, GIVE_ICE, GIVE_FIRE, STAY, PASS, STOP = range(248, 256)
STAYING = 64  # This is added to an action whose pawn goes past its turn-off.
# The effects of a move come from these sources, in this order. Its own are those of its card, or of the turn's start.
FIRST_SQUARE_SOURCE, SECOND_SQUARE_SOURCE, OWN_SOURCE = range(3)
# With two dice a position holds its roll in these bytes. The first three names each have one for slot 0 and one for
# slot 1, which dice.py explains.
COUNTS = 0  # These are the dice, the lower first, or with four counts a double and its underside.
LEFT = 2  # Each count is still to be played so many times.
BONUSES = 4  # So many bonuses for a bump, and for reaching Home, are waiting.
BARRED = 6  # No pawn may go from the first of these two progresses to the second.
AT_ONCE = 8  # This mask is set where the bonus for a bump must be played before the dice that are left.
DOUBLE = 9  # It is 0, PLAIN_DOUBLE or FOUR_COUNTS.
STEPS_PLAYED = 10
ROLL_ROWS = 11
PLAIN_DOUBLE, FOUR_COUNTS = 1, 2
ROLL_STEP_SHIFT = 24  # The luck of a choice within a roll comes from the draws, with STEPS_PLAYED in these bits.
_MOST_STEPS_IN_A_ROLL = 64  # Each die, each bump and each pawn that comes Home gives one, and each may have a pass.


@inline
def is_played(action: Lanes) -> Lanes:
    """Says whether an action moves a pawn or plays a card for its effects, unlike a pass or the placing of a token."""
    return action < FORFEIT


class Header(Struct):
    """The first block of a game's record: its deal, its counts of draws and turns, who moves, the card and the status.

    The pile and the position follow it, and then any hands and any counters of `--detail`.
    """

    deal: Lanes = one(WORD_ROW)
    draws: Lanes = one(WORD_ROW)  # It counts the cards drawn, and is the counter of the random numbers.
    turns: Lanes = one(WORD_ROW)
    packed: Lanes = in_transit(WORD_ROW)  # The four rows below travel together in this word.
    seat: Lanes = row()  # This seat is to move, or has ended the game once its status is WON.
    card: Lanes = row()  # This is the number of the card that was drawn last.
    status: Lanes = row()
    may_stop: Lanes = row()  # This mask is set where the mover may end the turn without playing.


class Landing(Struct):
    """What one pawn of a move does. It lands on the square `first`, and then slides `length` squares further."""

    pawn: Lanes = row()
    to: Lanes = row()  # This is its progress when the whole move is over.
    first: Lanes = row()
    length: Lanes = row()


class Move(Struct):
    """The first block of an option's record. The position after it follows."""

    action: Lanes = row()
    card: Lanes = row()
    again: Lanes = row()
    wins: Lanes = row()  # This mask is set where the move wins, or with places where it finishes.
    score: Rows = pair_of_rows()
    next: Lanes = row()  # This seat moves next, unless the game is over.
    parts: Lanes = row()  # For a split, this says how its count is shared. See `moves.parts_of`.
    a: Landing = one(Landing)  # This pawn moves first.
    b: Landing = one(Landing)  # Only a split or a swap moves a second pawn.


class Aftermath(Struct):
    """What followed from a move by its effects or by the time limit. It comes after the position in an option's record.

    Without effects only `winner` is used. With them, the record ends with the position before the effects.
    """

    winner: Lanes = row()  # This seat has won, or else it is NOBODY.
    fired: Rows = several(ROW, 3)  # For each source, this is the number of the invention that was set off, or NOBODY.
    acted: Rows = several(ROW, 3)  # So many of that invention's effects did something.
    moved: Lanes = row()  # This mask is set where an effect moved a pawn.
    started: Lanes = row()  # This mask is set where an effect started one of the mover's pawns.
    slides: Lanes = row()
    bumped: Rows = several(ROW, MAX_SEATS)  # The effects sent so many of each seat's pawns to Start.


assert Aftermath.record().itemsize == BLOCK, "it is stored as one block"


class RowWords(Struct):
    """The first block of a row of the table of moves. `RowBytes` follows.

    Then comes the `Aftermath` under rules with effects, and last the pawns if they are wanted.
    """

    turn: Lanes = one(WORD_ROW)
    options: Lanes = one(WORD_ROW)
    could: Lanes = one(WORD_ROW)  # It has a bit for each action that some option had.
    distances: Lanes = one(WORD_ROW)  # The low half is the mover's side's, the high half the best other's.


class RowBytes(Struct):
    """The second block of a row of the table of moves. Each field is the column of the same name."""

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
    has_shield: Lanes = row()


COUNTERS = ("stuck_turns", "start_waits", "exact_waits", "choices", "slides", "lead_changes")
CAUSES = ("landing", "slide", "sorry", "effect")


def causes_under(rules: BoardRules) -> tuple[str, ...]:
    """Gives the causes by which `--detail` counts the bumps under these rules."""
    return CAUSES if rules.has_effects else CAUSES[:-1]


def _in_blocks(record: np.dtype, padding: str) -> list[Any]:
    return [*record.descr, (padding, "u1", (-record.itemsize % BLOCK,))]


@lru_cache(8)
def detail_type(players: int, causes: int) -> np.dtype:
    """Gives the NumPy type of the counters that `--detail` adds to a game's record.

    A tile loads only the fields before `carried`, which have the low byte of each counter.
    """
    in_tile: list[Any] = [
        ("counts", "u1", (len(COUNTERS),)),
        ("leader", "u1"),  # This side, counted from 1, was the last to lead alone.
        ("moved", "u1"),  # This mask is set once a pawn has moved in this turn.
        ("deficits", "<i2", (players,)),
    ]
    words: list[Any] = [
        ("carried", "<u4", (len(COUNTERS),)),
        ("given", "<u4", (causes, players)),
        ("taken", "<u4", (causes, players)),
    ]
    return np.dtype([*_in_blocks(np.dtype(in_tile), "spare"), *_in_blocks(np.dtype(words), "unused")])


PILE_AT = Header.record().itemsize
PAWNS_AT = PILE_AT + MAX_CARD_TYPES


def offset_of(record: np.dtype, name: str) -> int:
    assert record.fields
    return record.fields[name][1]


def safety_square(seat: int, depth: int) -> int:
    """Gives the square number that stands for the place `depth` squares into this seat's Safety Zone.

    A byte has room for only four zones, so in a tile the fifth and sixth seats share the numbers of the first two.
    """
    return SAFETY_SQUARES + 32 * seat + depth


def counted_squares(rules: BoardRules) -> int:
    """Gives the length of the array in which `--detail` counts the landings on each square.

    In that array every seat's Safety Zone has square numbers of its own.
    """
    return safety_square(max(rules.players, ZONES), 0)


@lru_cache(64)
def position_type(rules: BoardRules) -> np.dtype:
    """Gives the record of the pawns and of all else that a move can change. A rule that needs more adds it here.

    A token is the number of its pawn, or NOBODY. `places` has each seat's place, or 0 while it plays. `tries`
    counts the tries of the turn so far, and is 255 once a pawn has moved in it. `shields` and `skips` have a bit for
    each seat that has a shield, or will lose its next turn. `streak` counts the cards in a row that have drawn again in
    this turn.
    """
    fields: list[Any] = [("pawns", "u1", (rules.players, rules.pawns))]
    if rules.tokens:
        fields += [("ice", "u1"), ("fire", "u1")]
    fields += [(f"{deed}s", "u1") for deed in MARKS if deed in rules.deeds]
    if rules.has_steps:
        fields.append(("step", "u1"))
    if rules.tries > 1:
        fields.append(("tries", "u1"))
    if rules.places:
        fields.append(("places", "u1", (rules.players,)))
    if rules.streak_limit:
        fields.append(("streak", "u1"))
    if rules.two_dice:
        fields.append(("roll", "u1", (ROLL_ROWS,)))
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
        blocks.append(("detail", detail_type(rules.players, len(causes_under(rules))).descr))
    return np.dtype(blocks)


@lru_cache(64)
def option_type(rules: BoardRules) -> np.dtype:
    blocks: list[Any] = [*Move.record().descr, *_in_blocks(position_type(rules), "unused")]
    if rules.has_aftermath:
        blocks.append(("aftermath", Aftermath.record()))
    if rules.has_effects:
        blocks.append(("before_effects", padded_position_type(rules)))
    return np.dtype(blocks)


@lru_cache(64)
def padded_position_type(rules: BoardRules) -> np.dtype:
    return np.dtype(_in_blocks(position_type(rules), "unused"))


def deck_copies(rules: BoardRules) -> np.ndarray:
    counts = np.zeros(MAX_CARD_TYPES, np.int64)
    counts[: len(rules.deck)] = [card.copies for card in rules.deck]
    return counts


def running_totals(rules: BoardRules, counts: np.ndarray) -> np.ndarray:
    """Turns counts of cards into the running totals in which records keep a pile. Entries beyond the deck are 0."""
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
        opening["ice"], opening["fire"] = NOBODY, NOBODY
    if rules.has_steps:
        opening["step"] = JUMP_STEP if rules.tokens else TURN_START_STEP
    games = taken(opening, np.zeros(len(deals), np.intp))
    games["deal"], games["seat"] = deals, first_seat
    return games


def unseen_cards(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Gives the copies of each card that the mover cannot see: the pile and the other hands, taken together."""
    unseen = pile_counts(rules, games["pile"])
    if rules.hand:
        unseen += games["hands"].sum(axis=1, dtype=np.int64) - own_hands(games)
    return unseen


def own_hands(games: np.ndarray) -> np.ndarray:
    return games["hands"][np.arange(len(games)), games["seat"]]


def games_after(rules: BoardRules, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    """Gives, for each option, the record of its game after that move, as the player who made it knows the game.

    `owners` has the index in `games` of each option's game. The other hands go back into the pile, and a batch that
    plays these records deals them anew. The count of turns begins again, unless there is a time limit.
    """
    after = taken(games, owners)
    if rules.hand:
        hide_other_hands(rules, after)
        spent = np.flatnonzero(options["card"] != NO_CARD)
        after["hands"][spent, after["seat"][spent], options["card"][spent]] -= 1
        after["stock"] = running_totals(rules, deck_copies(rules) - own_hands(after))
    copy_position(rules, after, options)
    needs_a_card = np.isin(after["step"], (JUMP_STEP, ICE_STEP)) if rules.tokens else True
    after["card"] = np.where(needs_a_card, NO_CARD, after["card"])
    if rules.places:
        is_over, winner = (after["places"] != 0).all(axis=1), (after["places"] == 1).argmax(axis=1)
    elif rules.has_aftermath:
        is_over, winner = options["aftermath"]["winner"] != NOBODY, options["aftermath"]["winner"]
    else:
        is_over, winner = options["wins"] != 0, after["seat"]
    after["turns"] = after["turns"] + ((options["again"] == TURN_ENDS) & ~is_over) if rules.time_limit else 1
    after["seat"], after["status"] = np.where(is_over, winner, options["next"]), is_over * WON
    after["may_stop"] = (options["again"] == MAY_GO_AGAIN) * 255
    return after


def loses_at_once(rules: BoardRules, options: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """Says for each option whether another side wins by it, through an effect or the time limit."""
    if not rules.has_aftermath:
        return np.zeros(len(options), np.bool_)
    winner = options["aftermath"]["winner"]
    return np.asarray((winner != NOBODY) & (winner % rules.side_count != movers % rules.side_count))


def seats_marked(rules: BoardRules, positions: np.ndarray, mark: str) -> np.ndarray:
    """Says for each game or option, and for each seat, whether the seat has the mark "shield" or the mark "skip"."""
    bits = positions[f"{mark}s"] if mark in rules.deeds else np.zeros(len(positions), np.uint8)
    return np.asarray(bits[:, None] >> np.arange(rules.players) & 1 == 1)


def before_effects(options: Any) -> Any:
    """Gives the position that the move itself leads to, before any effects, for one option or for an array of them."""
    return options["before_effects"] if "before_effects" in options.dtype.names else options


def hide_other_hands(rules: BoardRules, games: np.ndarray) -> None:
    """Puts every hand but the mover's back into the pile, from which a batch deals them anew."""
    hand = own_hands(games)
    games["pile"] = running_totals(rules, unseen_cards(rules, games))
    games["hands"] = 0
    games["hands"][np.arange(len(games)), games["seat"]] = hand
    games["stock"] = running_totals(rules, deck_copies(rules) - hand)


def show_hand(rules: BoardRules, games: np.ndarray, seat: int, hand: np.ndarray) -> None:
    """Fills the empty hand of `seat` in each game from the pile. `hand` has the wanted number of copies of each card.

    The hand gets no more copies of a card than the pile has.
    """
    pile = pile_counts(rules, games["pile"])
    games["hands"][:, seat] = np.minimum(hand, pile)
    games["pile"] = running_totals(rules, pile - games["hands"][:, seat])
    games["stock"] = running_totals(rules, deck_copies(rules) - games["hands"].sum(axis=1, dtype=np.int64))


def copy_position(rules: BoardRules, target: np.ndarray, source: np.ndarray) -> None:
    for name in position_type(rules).names or ():
        target[name] = source[name]


def before_the_draw(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Gives the games with their step set back to where it was before the last draw, so that it hides the card.

    With Fire and Ice, the step that a game has reached shows whether its card moves a token. Under other rules the
    games are given back unchanged.
    """
    if rules.tokens:
        games = taken(games, np.arange(len(games)))
        games["step"][games["card"] != NO_CARD] = ICE_STEP
    return games


def step_name(rules: BoardRules, game: np.void) -> str:
    return STEPS[game["step"] if rules.has_steps else CARD_STEP]


def steps_of(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    return games["step"] if rules.has_steps else np.full(games.shape, CARD_STEP, np.uint8)


def decision_numbers(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Gives each game's choice a number that rises through the game.

    Between two draws the order is the ice or a stop, the fire, the card, a companion and a jump. The start of a turn
    is never a choice.
    """
    if rules.two_dice:
        return np.asarray(games["draws"].astype(np.int64) * _MOST_STEPS_IN_A_ROLL + games["roll"][:, STEPS_PLAYED])
    order = np.array([2, 4, 0, 1, 3, 0])[steps_of(rules, games)] * (games["may_stop"] == 0)
    return np.asarray(games["draws"].astype(np.int64) * len(STEPS_WITH_TOKENS) + order)


def luck_marks(rules: BoardRules, games: np.ndarray) -> np.ndarray:
    """Gives, for each game, the bits that mark its random counter when its choice is a stop or a later step.

    Such a choice draws no card, so `pile.find_luck` adds these bits to the count of draws to get fresh random numbers.
    """
    if rules.two_dice:
        return np.asarray(games["roll"][:, STEPS_PLAYED].astype(np.int64) << ROLL_STEP_SHIFT)
    return (games["may_stop"].astype(np.int64) & 1) << 31 | steps_of(rules, games).astype(np.int64) << STEP_SHIFT
