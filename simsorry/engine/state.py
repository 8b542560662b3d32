"""The records that kernels work on.

A batch keeps one record for each game: `Game`, the pile, the pawns, then what hands and detail need. A
`Tile` holds WIDTH of those games as rows, one byte of each game in a row. The games of a tile share
the seat to move and the card, so seat, card and rules are plain numbers and only positions are lanes.

A pawn is its *progress* (see rules/board.py). Its *place* is the same for every colour: the track
square, or a code of its own for each square of each Safety Zone.
"""

from dataclasses import fields
from typing import Any

from simsorry.engine.lanes import WIDTH, Lanes
from simsorry.engine.layout import (
    BYTE,
    NUMBER,
    ROW,
    SCORE_ROW,
    SHORT,
    WORD,
    WORD_ROW,
    Struct,
    fixed,
    number,
    one,
    outside,
    row,
    several,
)
from simsorry.engine.rows import BLOCK
from simsorry.rules import cards, settings

MAX_SEATS = 4
MAX_PAWNS = 32
KINDS = cards.MAX_KINDS
TABLE = 160  # Room for a value for every progress.

PILE_AT, PAWNS_AT = BLOCK, 2 * BLOCK  # In a record, after the Game.
DEAL, DRAWS, TURN, PACKED = range(4)  # The words of a Game. Draws are the counter of the random numbers.

NO_LANDING, SAFETY_PLACES, NOWHERE = 126, 128, 255  # Places. No pawn is ever on the first.
NOBODY = NO_CARD = 255
PLAYING, WON, UNFINISHED, PAUSED = range(4)  # The seat that moved last is added to PAUSED.
FORWARD, STAY, ENTER, BACK, SPLIT, SORRY, PUSH, SWAP, PASS, STOP = range(10)
TURN_ENDS, MUST_GO_AGAIN, MAY_GO_AGAIN = range(3)
COUNTED_START = settings.setting_code("start_move", "count")
OVERSHOOT_HOME = settings.setting_code("overshoot", "home")
OVERSHOOT_BOUNCE = settings.setting_code("overshoot", "bounce")
BUMP_OWN = settings.setting_code("land_on_own", "bump")
ALWAYS = settings.setting_code("reshuffle", "always")

_RULE_NUMBERS = (
    "track",
    "home",
    "entry",  # as progress
    "laps",  # whole laps that the highest count can make
    "kinds",
    "team_size",
    "opponents",  # seats that are not on the mover's side
    "all_pawns",
    "fussy",  # an own pawn can block elsewhere than on the landing square
)
# The kernels come in two builds. One takes these values for granted, which makes it a tenth faster.
_RARE = "hand teams overshoot jump_own land_on_own leave_safety back_past_entry slide_bumps_own may_pass_turn_off"
USUAL = {name: settings.setting_code(name, settings.SETTINGS[name].default) for name in _RARE.split()}
USUAL |= {"team_size": 1, "fussy": 0}
_CARD_NUMBERS = [field.name for field in fields(cards.Card)[1:]]

# Every setting and every action of a card, by its own name.
RuleNumbers: Any = type(
    "RuleNumbers", (Struct,), {name: fixed(USUAL.get(name)) for name in (*settings.SETTINGS, *_RULE_NUMBERS)}
)
CardNumbers: Any = type("CardNumbers", (Struct,), {name: fixed() for name in _CARD_NUMBERS})


class Game(Struct):
    """The first block of a record: three words, and a fourth that holds the four bytes."""

    words: Any = several(WORD_ROW, 4)
    seat: Lanes = row()  # who moves; once WON, who ended the game
    card: Lanes = row()  # the kind drawn last
    status: Lanes = row()
    may_stop: Lanes = row()  # a mask


class Leg(Struct):
    """One pawn's journey, before it is known who else is in the way."""

    fits: Lanes = row()  # a mask: the pawn may go and the route allows it
    free: Lanes = row()  # a mask: it fits, and no own pawn obstructs it as the position stands
    blocked_at: Lanes = row()  # the progress on which an own pawn forbids the landing
    rest: Lanes = row()  # progress after any slide
    first: Lanes = row()  # the place landed on
    length: Lanes = row()  # of the slide, or 0
    path: Any = several(ROW, 4)  # two open ranges of progress that are passed; only without jump_own


class Landing(Struct):
    """What one pawn of a move does. It bumps every third pawn from `first` to `first + length`."""

    pawn: Lanes = row()
    to: Lanes = row()  # progress when the whole move is over
    first: Lanes = row()
    length: Lanes = row()


class Option(Struct):
    """One thing that the mover could do, in the lanes where it is `legal`."""

    legal: Lanes = row()
    score: Lanes = one(SCORE_ROW)
    a: Landing = one(Landing)  # played first
    b: Landing = one(Landing)  # only in a split or a swap
    pawn_a: int = number()
    pawn_b: int = number()
    action: int = number()
    card: int = number()


class Move(Struct):
    """The option that each lane takes. It is one block, and Python reads it under the same names."""

    action: Lanes = row()
    card: Lanes = row()
    again: Lanes = row()
    wins: Lanes = row()  # a mask
    score: Any = several(ROW, 2)
    spare: Any = several(ROW, 2)
    a: Landing = one(Landing)
    b: Landing = one(Landing)


class Curve(Struct):
    """A signed 16-bit value for each index, as two tables of bytes. It is zero from `size` on."""

    low: Any = several(BYTE, TABLE)
    high: Any = several(BYTE, TABLE)
    size: int = fixed()


class Worth(Struct):
    """What a pawn is worth to the mover, against one in Start, in fixed point."""

    square: Curve = one(Curve)  # by progress
    next_in_start: Curve = one(Curve)  # by how many of its colour are there already
    next_at_home: Curve = one(Curve)
    step: int = fixed()
    bumped: int = fixed()


class Weights(Struct):
    own: Worth = one(Worth)
    other: Worth = one(Worth)
    card: Any = several(NUMBER, KINDS)
    leader_bumped: int = fixed()
    danger: int = fixed()
    danger_step: int = fixed()
    plain: int = fixed()  # only `step` counts


class Seat(Struct):
    slides: Any = several(BYTE, TABLE)  # the length of the slide that it rides, by progress
    weights: Weights = one(Weights)
    team: Any = several(NUMBER, 2)  # the seats whose pawns it moves
    opponents: Any = several(NUMBER, 3)
    side: int = fixed()
    next: int = fixed()
    first_pawn: int = fixed()
    turn_off: int = fixed()  # as a square
    safety_shift: int = fixed()  # from progress to place
    out: int = number()  # once sorted: how many of its rows hold a pawn that is out, in any lane
    score: int = fixed()  # the kernel that scores its options, or 0
    asks: int = fixed()  # Python chooses for it
    stream: int = fixed()  # of its choices; seats share stream 0


class Threats(Struct):
    """The share of the deck, in 256ths, that lands an opponent on a pawn."""

    by_gap: Any = several(BYTE, 64)  # by the steps ahead of the opponent, plus `behind`
    behind: int = fixed()
    size: int = fixed()
    entering: int = fixed()
    sorry: int = fixed()


class Queues(Struct):
    """Games wait by seat, card and pawns out, each queue a stack of the offsets of their records."""

    slots: Any = outside(WORD)
    tops: Any = outside(WORD)
    keys: Any = several(SHORT, WIDTH)  # the queue that each lane joins next
    capacity: int = fixed()
    per_seat: int = fixed()
    per_card: int = fixed()
    admitted: int = number()
    live: int = number()
    window: int = fixed()  # how many games are in play at once
    seat: int = number()  # where the sweep over the queues stands
    idle: int = number()  # seats in a row that had no full tile


class Offers(Struct):
    """What the stepping driver hands out, and the answer."""

    rows: Any = outside(BYTE)  # for each option a Move and the pawns after it
    best: Any = outside(BYTE)  # for each option, whether Python would play it
    asked: Any = outside(WORD)  # for each waiting game, its record
    first_row: Any = outside(WORD)
    tiles: Any = outside(WORD)  # for each waiting tile, its card and its number of games
    starts: Any = several(WORD, WIDTH)
    cursors: Any = several(WORD, WIDTH)  # the next row of each lane
    marks: Any = several(BYTE, WIDTH)
    tile_count: int = number()
    game_count: int = number()
    row_count: int = number()
    row_limit: int = fixed()
    row_size: int = fixed()
    always: int = fixed()  # hand out forced moves too


class Watch(Struct):
    """What detail and the log of moves keep."""

    block: Any = several(ROW, BLOCK)
    before: Any = several(ROW, MAX_PAWNS)
    had_choice: Lanes = row()
    gains: Any = several(SCORE_ROW, MAX_SEATS)
    amounts: Any = several(BYTE, WIDTH)
    landings: Any = several(NUMBER, 256)  # by place
    starts: Any = several(WORD, WIDTH)
    counters: Any = outside(WORD)  # the records again, as words
    log: Any = outside(BYTE)
    logged_games: Any = outside(WORD)  # the record of each entry of the log
    final_stretch: int = fixed()  # the progress from which the highest card is lost to overshooting
    logged: int = number()
    log_limit: int = fixed()
    look: int = fixed()  # kernels: one sees the options, and one the move that was made
    note: int = fixed()


class Tile(Struct):
    rules: Any = one(RuleNumbers)
    cards: Any = several(CardNumbers, KINDS)
    seats: Any = several(Seat, MAX_SEATS)
    owner: Any = several(BYTE, MAX_PAWNS)  # the seat of each pawn
    threats: Threats = one(Threats)

    starts: Any = several(WORD, WIDTH)  # the offset of each lane's record; spare lanes repeat the first
    lane_number: Lanes = row()
    game: Game = one(Game)
    pile: Any = several(ROW, KINDS)  # running totals: cards of this kind and the kinds before it
    pawns: Any = several(ROW, MAX_PAWNS)  # straight after the pile, as in a record: they move as one
    place: Any = several(ROW, MAX_PAWNS)
    stock: Any = several(ROW, KINDS)  # running totals of the cards that are in no hand
    hand: Any = several(ROW, KINDS)  # the mover's copies of each kind
    card_luck: Lanes = one(WORD_ROW)
    choice_luck: Lanes = one(WORD_ROW)

    options: Any = outside(Option)
    legs: Any = outside(Leg)
    movers: Any = several(BYTE, MAX_PAWNS)
    must_move: Lanes = row()
    move: Move = one(Move)
    after: Any = several(ROW, MAX_PAWNS)
    worth: Any = several(SCORE_ROW, MAX_PAWNS)
    if_bumped: Any = several(SCORE_ROW, MAX_PAWNS)
    if_home: Any = several(SCORE_ROW, MAX_SEATS)
    attacker: Any = several(ROW, MAX_PAWNS)
    waiting: Any = several(ROW, MAX_SEATS)  # masks: the opponent has a pawn in Start

    queues: Queues = one(Queues)
    offers: Offers = one(Offers)
    watch: Watch = one(Watch)
    records: Any = outside(BYTE)
    games: int = fixed()
    record_size: int = fixed()
    stock_at: int = fixed()  # in a record; the hands follow it
    detail_at: int = fixed()
    key: Any = several(NUMBER, 2)
    pause_at: int = fixed()  # a number of draws, or 0

    seat: int = number()
    card: int = number()
    lanes_used: int = number()
    option_count: int = number()
    pairs: int = number()  # some option moves two pawns
    generate: int = fixed()  # kernels, to `call`
    offer: int = fixed()
    recall: int = fixed()
