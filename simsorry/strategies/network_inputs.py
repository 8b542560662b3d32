"""The inputs of a network. A position is given to it as a short list of the inputs that are on.

There are inputs for each pawn's progress, for each colour's number of pawns in Start and in Home, and for each pair of
pawns within a card's reach of each other. A network may also see the tokens and the step of the go. With hands it sees
the cards that a player has kept, each on its own and paired with each of that player's pawns.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.records import NOBODY, field_of
from simsorry.kinds.board import JUMP_STEP, STEPS_WITH_TOKENS, BoardRules
from simsorry.simd.jit import inline, kernel, wide
from simsorry.strategies.valued import views

HIDDEN, TURN_PASSES, GOES_AGAIN = range(3)  # These are the values in the first column of `Seen.hands`.
_BEHIND, _GAPS, _STAGES, _COUNTS, _COPIES = 4, 17, 4, 9, 4
_FAR = 0xFFFF
_NOTHING = np.empty((0, 0), np.uint8)
unsigned: Any = np.uint64  # An index of this type needs no test for a negative value.


class Sight(NamedTuple):
    """What a neural network is told besides the pawns: which cards of a hand, and whether the ice and fire tokens."""

    cards: tuple[str, ...] = ()  # These are the names of the cards that it recognises in a hand.
    tokens: bool = False


def full_sight(rules: BoardRules) -> Sight:
    return Sight(rules.card_names if rules.hand else (), rules.tokens)


class Shape(NamedTuple):
    """The layout of a neural network's inputs: the sizes of the game, and the index at which each group begins.

    If the seats are unevenly spaced, each sees the board differently and has its own set of inputs. The indexes count
    from the start of such a set. The index of a group that the network does not have is 0.
    """

    players: int
    track: int
    home: int
    goal: int
    views: int
    counts_at: int
    pairs_at: int
    tokens_at: int
    hands_at: int
    bias_at: int


def shape_of(rules: BoardRules, sight: Sight) -> Shape:
    players, board = rules.players, rules.board
    counts_at = players * (board.home + 1)
    pairs_at = counts_at + players * 2 * _COUNTS
    tokens_at = pairs_at + players**2 * _GAPS * _STAGES
    hands_at = tokens_at + (2 * counts_at + len(STEPS_WITH_TOKENS) + 1 if sight.tokens else 0)
    bias_at = hands_at + (GOES_AGAIN + 1 + len(sight.cards) * (_COPIES + board.home) if sight.cards else 0)
    beside = tokens_at if sight.tokens else 0, hands_at if sight.cards else 0
    return Shape(players, board.track, board.home, board.goal, views(rules), counts_at, pairs_at, *beside, bias_at)


class Seen(NamedTuple):
    """The facts about some positions from which a neural network's inputs are made, with a row for each position."""

    pawns: np.ndarray
    seats: np.ndarray  # Each is seen from the seat that moves next or, with hands, from the one that has just moved.
    tokens: np.ndarray  # A row holds the pawn with the ice, the pawn with the fire, and the step of the go.
    hands: np.ndarray  # A row says whether the turn passes, and then the copies held of each card in `Sight.cards`.

    def only(self, rows: np.ndarray) -> "Seen":
        return Seen(*(part.take(rows, axis=0) if len(part) else part for part in self))


def _tokens(rules: BoardRules, sight: Sight, positions: np.ndarray) -> np.ndarray:
    if not sight.tokens:
        return _NOTHING
    if not rules.tokens:
        return np.tile(np.array([NOBODY, NOBODY, JUMP_STEP], np.uint8), (len(positions), 1))
    return np.column_stack([positions[name] for name in ("ice", "fire", "step")])


def seen_without_hands(rules: BoardRules, sight: Sight, positions: np.ndarray, to_move: np.ndarray) -> Seen:
    seats, hands = to_move, _NOTHING
    if sight.cards:
        seats = (to_move + (rules.players - 1)) % rules.players
        hands = np.zeros((len(positions), 1 + len(sight.cards)), np.uint8)
    return Seen(field_of(positions, "pawns"), seats.astype(np.uint8), _tokens(rules, sight, positions), hands)


def seen_after(rules: BoardRules, sight: Sight, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> Seen:
    """Gives what a network is told about the position after each legal move in `options`.

    `owners` holds the index in `games` of each move's game. `sight` says which cards and tokens the network takes in.
    The only hand that it is shown is that of the player who moves.
    """
    if not (sight.cards and rules.hand):
        return seen_without_hands(rules, sight, options, options["next"])
    seats, hands = games["seat"][owners], np.zeros((len(options), 1 + len(sight.cards)), np.uint8)
    hands[:, 0] = np.where(options["next"] == seats, GOES_AGAIN, TURN_PASSES)
    columns = np.array([sight.cards.index(name) + 1 if name in sight.cards else 0 for name in rules.card_names])
    _note_kept(np.ascontiguousarray(games["hands"]), owners, seats, options["card"].copy(), columns, hands)
    return Seen(field_of(options, "pawns"), seats, _tokens(rules, sight, options), hands)


@kernel
def _note_kept(held: Any, owners: Any, seats: Any, played: Any, columns: Any, hands: Any) -> None:
    for row in range(len(hands)):
        for card in range(len(columns)):
            if columns[card]:
                hands[row, columns[card]] = held[owners[row], seats[row], card] - (played[row] == card)


@lru_cache(64)
def board_of(rules: BoardRules, sight: Sight) -> tuple[Shape, np.ndarray, np.ndarray, np.ndarray]:
    """Gives the layout of a network's inputs, and three lookup arrays that `list_inputs` needs for this board.

    `sight` says which cards and tokens the network takes in. The first array maps `seat * 256 + progress` to a square,
    and the second maps a progress to its quarter of the track. The third maps the gap between two pawns to the offset
    of their input, or to `_FAR` if they are out of reach.
    """
    track, progress = rules.board.track, np.arange(256)
    squares = np.concatenate([(progress + rules.board.square(colour, 0)) % track for colour in rules.colours])
    gaps = (progress + _BEHIND) % track
    stages = (progress - 1) * _STAGES // track
    return shape_of(rules, sight), squares, stages, np.where(gaps < _GAPS, gaps * _STAGES, _FAR)


def most_inputs(rules: BoardRules) -> int:
    count = rules.players * rules.pawns
    within_reach = count if rules.stacking else min(count, _GAPS + 1)  # Otherwise each gap has at most one pawn.
    return count * within_reach + 2 * rules.players + 2 + 7 + rules.hand * (1 + rules.pawns)


@inline
def _list_tokens(shape: Shape, seen: Seen, row: int, first: int, active: Any, at: int) -> int:
    """Writes the indexes of the network's inputs for the ice and fire tokens in position `row` into `active`.

    It writes from `at`, and gives the index after the last. `first` is the index of the first input for tokens. No
    token is ever in Start, so the input for Start is used to mean that some pawn of that colour has the token.
    """
    pawns, ice, fire = seen.pawns.shape[2], wide(seen.tokens[row, 0]), wide(seen.tokens[row, 1])
    for token in range(2):
        pawn = fire if token else ice
        if pawn != NOBODY:
            rank = (pawn // pawns + shape.players - wide(seen.seats[row])) % shape.players
            active[at] = first + token * shape.counts_at + rank * (shape.home + 1)
            active[at + 1] = active[at] + seen.pawns[row, pawn // pawns, pawn % pawns]
            at += 2
    active[at] = first + 2 * shape.counts_at + seen.tokens[row, 2]
    active[at + 1] = first + 2 * shape.counts_at + len(STEPS_WITH_TOKENS)
    return at + 1 + ((ice == fire) & (ice != NOBODY))


@inline
def _list_cards(shape: Shape, seen: Seen, row: int, first: int, active: Any, at: int) -> int:
    active[at] = first + seen.hands[row, 0]
    at, first = at + 1, first + GOES_AGAIN + 1
    for column in range(1, seen.hands.shape[1]):
        copies = wide(seen.hands[row, column])
        if copies > 0:
            active[at] = first + min(copies, _COPIES) - 1
            at += 1
            for pawn in range(seen.pawns.shape[2]):
                progress = wide(seen.pawns[row, seen.seats[row], pawn])
                active[at] = first + _COPIES + progress
                at += progress < shape.home
        first += _COPIES + shape.home
    return at


@inline
def list_inputs(board: Any, seen: Seen, row: int, active: Any, at: int, spots: Any) -> int:
    """Writes the indexes of the network's inputs that are on in position `row` of `seen` into `active`.

    It writes from `at`, and gives the index after the last. `board` comes from `board_of`, and `spots` is scratch
    space. To avoid branches, an input that is off is written too, and the next one overwrites it.
    """
    (shape, squares, stages, gaps), pawns, seat = board, seen.pawns, wide(seen.seats[unsigned(row)])
    base, on_track = (shape.bias_at + 1) * (seat if shape.views > 1 else 0), 0
    active[unsigned(at)] = base + shape.bias_at
    at += 1
    for rank in range(shape.players):
        in_start = at_home = 0
        for pawn in range(pawns.shape[2]):
            progress = wide(pawns[unsigned(row), unsigned(seat), pawn])
            in_start += progress == 0
            at_home += progress >= shape.goal
            active[unsigned(at)] = base + rank * (shape.home + 1) + progress
            at += unsigned(progress - 1) < unsigned(shape.home - 1)
            spots[unsigned(on_track)] = rank << 16 | progress << 8 | squares[unsigned(seat << 8 | progress)]
            on_track += unsigned(progress - 1) < unsigned(shape.track)
        active[unsigned(at)] = base + shape.counts_at + rank * 2 * _COUNTS + in_start
        active[unsigned(at + 1)] = base + shape.counts_at + (rank * 2 + 1) * _COUNTS + at_home
        at, seat = at + 2, 0 if seat + 1 == shape.players else seat + 1
    for other in range(on_track):
        square = (spots[other] & 255) + shape.track
        first = base + shape.pairs_at + (spots[other] >> 16) * _GAPS * _STAGES + stages[spots[other] >> 8 & 255]
        for one in range(on_track):
            gap = gaps[unsigned(square - (spots[one] & 255))]
            active[unsigned(at)] = first + (spots[one] >> 16) * (shape.players * _GAPS * _STAGES) + gap
            at += (gap != _FAR) & (one != other)
    if shape.tokens_at:
        at = _list_tokens(shape, seen, row, base + shape.tokens_at, active, at)
    if shape.hands_at:
        at = _list_cards(shape, seen, row, base + shape.hands_at, active, at)
    return at


@kernel
def _list_each(board: Any, seen: Seen, active: Any, ends: Any, spots: Any) -> None:
    for row in range(len(seen.pawns)):
        ends[row + 1] = list_inputs(board, seen, row, active, ends[row], spots)


def active_inputs(rules: BoardRules, sight: Sight, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
    """Gives `(active, ends)`, which list the indexes of the network's inputs that are on in each position of `seen`.

    Those of position `i` are `active[ends[i]:ends[i + 1]]`. `sight` says which cards and tokens the network takes in.
    """
    count = len(seen.pawns)
    active, ends = np.empty(count * most_inputs(rules), np.uint16), np.zeros(count + 1, np.int64)
    _list_each(board_of(rules, sight), seen, active, ends, np.empty(rules.players * rules.pawns + 1, np.int64))
    return active, ends
