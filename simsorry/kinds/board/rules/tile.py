"""The tile: WIDTH games as rows, one byte of each game in a row, with the rules and the scratch that kernels need.

The games of a tile share the seat to move and the card, so seat, card and rules are plain numbers and only
positions are lanes.
"""

from dataclasses import fields
from typing import Any

from simsorry.core.records import MAX_SEATS
from simsorry.core.settings import setting_code
from simsorry.core.weights import TOKEN_FEATURES
from simsorry.kinds.board.rules.records import CARD_STEP, Header, Landing, Move, RowBytes, RowWords
from simsorry.kinds.board.settings import cards, house_rules
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.house_rules import MAX_PAWNS
from simsorry.simd.jit import inline
from simsorry.simd.lanes import WIDTH, Lanes
from simsorry.simd.layout import (
    BYTE,
    NUMBER,
    ROW,
    SCORE_ROW,
    SHORT,
    WORD,
    WORD_ROW,
    Rows,
    Span,
    Struct,
    fixed,
    fixed_array,
    number,
    one,
    outside,
    row,
    scratch,
    several,
)
from simsorry.simd.rows import BLOCK

POSITION_ROWS = MAX_PAWNS + BLOCK  # The pawns, and the rest of `records.position_type`.
CARD_ACTIONS = 160  # Room for a value for every progress.

COUNTED_START = setting_code(house_rules.SETTINGS["start_move"], "count")
OVERSHOOT_HOME = setting_code(house_rules.SETTINGS["overshoot"], "home")
OVERSHOOT_BOUNCE = setting_code(house_rules.SETTINGS["overshoot"], "bounce")
BUMP_OWN = setting_code(house_rules.SETTINGS["land_on_own"], "bump")
ALWAYS = setting_code(house_rules.SETTINGS["reshuffle"], "always")

_RULE_NUMBERS = (
    "track",
    "home",
    "home_row",
    "entry",  # as progress
    "laps",  # whole laps that the highest count can make
    "kinds",
    "team_size",
    "opponents",  # seats that are not on the mover's side
    "all_pawns",
    "blocks_on_the_way",  # an own pawn can block elsewhere than on the landing square
    "blocks_passing",  # an own pawn can block by standing on a square that is passed
    "passable",  # if so, the highest progress at which it does not
    "safe_squares",  # there are some
    "guards",  # a pawn can be guarded, by them or by the ice
    "spare_pawns",  # that need not be Home to win
    "position_rows",
    "ice_row",  # among those
    "fire_row",
    "step_row",
    "tries_row",
    "places_row",
    "priorities",  # there are some
    "sorry_action",
)
# Where it can, a build of the kernels takes these values for granted, which makes it a tenth faster.
_RARE = "hand teams overshoot land_on_own leave_safety back_past_entry slide_bumps_own may_pass_turn_off"
USUAL = {name: setting_code(house_rules.SETTINGS[name], house_rules.SETTINGS[name].default) for name in _RARE.split()}
_ABSENT = "blocks_on_the_way blocks_passing tokens places safe_squares guards spare_pawns home_row priorities"
USUAL |= {"team_size": 1, "tries": 1} | dict.fromkeys(_ABSENT.split(), 0)
BUILDS = (tuple(USUAL), tuple(name for name in USUAL if name != "hand"), ())  # What each takes for granted.
_CARD_NUMBERS = (
    *(field.name for field in fields(cards.Card)[1:]),
    "actions",  # a bit for each entry of `actions.CARD_ACTIONS` that the card has
    "reaches_opponents",
    "burdens",  # a bit for each costly action that it has
)

# Every setting and every action of a card, by its own name.
RuleNumbers: Any = type(
    "RuleNumbers", (Struct,), {name: fixed(USUAL.get(name)) for name in (*house_rules.SETTINGS, *_RULE_NUMBERS)}
)
CardNumbers: Any = type("CardNumbers", (Struct,), {name: fixed() for name in _CARD_NUMBERS})


class Leg(Struct):
    """One pawn's journey, before it is known who else is in the way."""

    fits: Lanes = row()  # a mask: the pawn may go and the route allows it
    free: Lanes = row()  # a mask: it fits, and no own pawn obstructs it as the position stands
    blocked_at: Lanes = row()  # the progress on which an own pawn forbids the landing
    rest: Lanes = row()  # progress after any slide
    first: Lanes = row()  # the place landed on
    length: Lanes = row()  # of the slide, or 0
    path: Rows = several(ROW, 4)  # two open ranges of progress that are passed; only with blocks_passing
    index: int = number()  # in a split, among its pawn's legs


class Option(Struct):
    """One thing that the mover could do, in the lanes where it is `legal`."""

    legal: Lanes = row()
    preferred: Lanes = row()  # by the priority at hand
    score: Lanes = one(SCORE_ROW)
    a: Landing = one(Landing)  # played first
    b: Landing = one(Landing)  # only in a split or a swap
    pawn_a: int = number()
    pawn_b: int = number()
    action: int = number()
    card: int = number()
    parts: int = number()  # only of a split


class Curve(Struct):
    """A signed 16-bit value for each index, as two tables of bytes. It is zero from `size` on."""

    low: Span[int] = fixed_array(BYTE, CARD_ACTIONS)
    high: Span[int] = fixed_array(BYTE, CARD_ACTIONS)
    size: int = fixed()


class Worth(Struct):
    """What a pawn is worth to the mover, against one in Start, in fixed point."""

    square: Curve = one(Curve)  # by progress
    next_in_start: Curve = one(Curve)  # by how many of its colour are there already
    next_at_home: Curve = one(Curve)
    step: int = fixed()
    bumped: int = fixed()


TokenWorth: Any = type("TokenWorth", (Struct,), {name: fixed() for name in TOKEN_FEATURES})


class Weights(Struct):
    own: Worth = one(Worth)
    other: Worth = one(Worth)
    card: Span[int] = fixed_array(NUMBER, MAX_CARD_TYPES)
    leader_bumped: int = fixed()
    danger: int = fixed()
    danger_step: int = fixed()
    tokens: TokenWorth = one(TokenWorth)
    plain: int = fixed()  # only `step` counts


class Seat(Struct):
    slides: Span[int] = fixed_array(BYTE, CARD_ACTIONS)  # the length of the slide that it rides, by progress
    jumps: Span[int] = fixed_array(
        BYTE, CARD_ACTIONS
    )  # the steps to the next fire square, by progress; 0 if none is in reach
    weights: Weights = one(Weights)
    team: Span[int] = fixed_array(NUMBER, 2)  # the seats whose pawns it moves
    opponents: Span[int] = fixed_array(NUMBER, MAX_SEATS - 1)
    side: int = fixed()
    next: int = fixed()
    first_pawn: int = fixed()
    turn_off: int = fixed()  # as a square
    safety_shift: int = fixed()  # from progress to place
    out: int = number()  # once sorted: how many of its rows hold a pawn that is out, in any lane
    score: int = fixed()  # the kernel that scores its options, or 0
    asks: int = fixed()  # Python chooses for it
    slips: int = fixed()  # as `Player.slips`
    stream: int = fixed()  # of its choices; seats share stream 0


class Guards(Struct):
    """Who is guarded as the position stands. A place is NOWHERE in the lanes where it does not apply."""

    is_safe: Span[int] = fixed_array(BYTE, CARD_ACTIONS)  # a mask for each place
    exposed: Rows = several(ROW, MAX_PAWNS)  # the place of each pawn that is not guarded
    sheltered: Rows = several(ROW, MAX_PAWNS)  # the place of each pawn on a safe square
    iced: Lanes = row()  # the place of the pawn with the ice


class CardLookups(Struct):
    """By kind of card, for the steps of a turn, whose lanes do not share one."""

    ice: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)  # masks
    fire: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)
    again: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)


class Threats(Struct):
    """The share of the deck, in 256ths, that lands an opponent on a pawn."""

    by_gap: Span[int] = fixed_array(BYTE, 64)  # by the steps ahead of the opponent, plus `behind`
    behind: int = fixed()
    size: int = fixed()
    entering: int = fixed()
    sorry: int = fixed()


class Scoring(Struct):
    """Scratch for scoring options by weights."""

    worth: Rows = several(SCORE_ROW, MAX_PAWNS)  # of each pawn as it stands
    if_bumped: Rows = several(SCORE_ROW, MAX_PAWNS)
    if_home: Rows = several(SCORE_ROW, MAX_SEATS)
    steps: Rows = several(ROW, MAX_PAWNS)  # that each pawn has gained
    attacker: Rows = several(ROW, MAX_PAWNS)  # the progress that an opposing pawn counts from
    waiting: Rows = several(ROW, MAX_SEATS)  # masks: the opponent has a pawn in Start
    companion: Lanes = one(SCORE_ROW)  # what it is worth that the fire goes Home
    targets: Span[int] = several(BYTE, MAX_PAWNS)  # the pawns that are out in any lane


class Queues(Struct):
    """Games wait by seat, card and pawns out, each queue a stack of the offsets of their records.

    Each token step waits as one more kind of card.
    """

    slots: Span[int] = outside(WORD)
    tops: Span[int] = outside(WORD)
    keys: Span[int] = several(SHORT, WIDTH)  # the queue that each lane joins next
    capacity: int = fixed()
    cards: int = fixed()
    per_seat: int = fixed()
    per_card: int = fixed()
    admitted: int = number()
    live: int = number()
    sorted_from: int = fixed()  # with fewer games in play, they do not queue by pawns out
    window: int = fixed()  # how many games are in play at once
    seat: int = number()  # where the sweep over the queues stands
    idle: int = number()  # seats in a row that had no full tile


class Offers(Struct):
    """What the stepping driver hands out, and the answer."""

    rows: Span[int] = outside(BYTE)  # for each option a Move and the pawns after it
    best: Span[int] = outside(BYTE)  # for each option, whether Python would play it
    asked: Span[int] = outside(WORD)  # for each waiting game, its record
    first_row: Span[int] = outside(WORD)
    tiles: Span[int] = outside(WORD)  # for each waiting tile, its card and its number of games
    after: Rows = several(ROW, POSITION_ROWS)  # the position after the option at hand
    starts: Span[int] = several(WORD, WIDTH)
    cursors: Span[int] = several(WORD, WIDTH)  # the next row of each lane
    marks: Span[int] = several(BYTE, WIDTH)
    tile_count: int = number()
    game_count: int = number()
    row_count: int = number()
    row_limit: int = fixed()
    row_size: int = fixed()
    always: int = fixed()  # hand out forced moves too
    parks: int = fixed()  # a game that is handed out leaves the batch, and comes back with its answer
    answers: Span[int] = outside(WORD)  # then for each game: 1 plus its first row in `best`, or 0
    spare_record: int = fixed()  # where the lanes of parked games are stored


class Watch(Struct):
    """What detail and the log of moves keep."""

    block: Rows = several(ROW, 2 * BLOCK)
    before: Rows = several(ROW, POSITION_ROWS)
    had_choice: Lanes = row()
    gains: Rows = several(SCORE_ROW, MAX_SEATS)
    hit: Rows = several(ROW, MAX_SEATS)  # each seat's pawns that the move lands on
    swept: Rows = several(ROW, MAX_SEATS)  # and that its slides take
    amounts: Span[int] = several(BYTE, WIDTH)
    landings: Span[int] = outside(NUMBER)  # by place
    first_landing: Span[int] = several(WORD, WIDTH)  # where each lane's batch has its counts; on a processor, 0
    starts: Span[int] = several(WORD, WIDTH)
    counters: Span[int] = outside(WORD)  # the records again, as words
    log: Span[int] = outside(BYTE)
    logged_games: Span[int] = outside(WORD)  # the record of each entry of the log
    carried_at: int = fixed()  # in the detail, in words
    given_at: int = fixed()
    taken_at: int = fixed()
    final_stretch: int = fixed()  # the progress from which the highest card is lost to overshooting
    logged: int = number()
    log_limit: int = fixed()
    before_move: int = fixed()  # kernels, or 0
    after_move: int = fixed()


class Table(Struct):
    """The row of the table of moves that is being made."""

    words: RowWords = one(RowWords)
    bytes: RowBytes = one(RowBytes)
    asks_for_bumps: int = fixed()
    start_distance: int = fixed()
    row_size: int = fixed()


class Tile(Struct):
    rules: Any = one(RuleNumbers)
    cards: Any = several(CardNumbers, MAX_CARD_TYPES)
    seats: Span[Seat] = several(Seat, MAX_SEATS)
    owner: Span[int] = fixed_array(BYTE, MAX_PAWNS)  # the seat of each pawn
    threats: Threats = one(Threats)
    guards: Guards = one(Guards)
    by_card: CardLookups = one(CardLookups)

    starts: Span[int] = several(WORD, WIDTH)  # the offset of each lane's record; spare lanes repeat the first
    parked: Lanes = row()  # a mask: these lanes' games have been handed out, and leave the batch
    game: Header = one(Header)
    pile: Rows = several(ROW, MAX_CARD_TYPES)  # running totals: cards of this kind and the kinds before it
    pawns: Rows = several(ROW, POSITION_ROWS)  # straight after the pile, as in a record: they move as one
    place: Rows = several(ROW, MAX_PAWNS)
    stock: Rows = several(ROW, MAX_CARD_TYPES)  # running totals of the cards that are in no hand
    hand: Rows = several(ROW, MAX_CARD_TYPES)  # the mover's copies of each kind
    card_luck: Lanes = one(WORD_ROW)
    choice_luck: Lanes = one(WORD_ROW)

    options: Span[Option] = scratch(Option)
    legs: Span[Leg] = scratch(Leg)
    splitters: Span[int] = several(BYTE, MAX_PAWNS)  # the pawns that can take a part of a split
    still_open: Span[int] = several(BYTE, 256)  # the options that some lane may yet take
    must_move: Lanes = row()
    move: Move = one(Move)
    is_last: Lanes = row()  # a mask: that move ends the game

    scoring: Scoring = one(Scoring)
    queues: Queues = one(Queues)
    offers: Offers = one(Offers)
    watch: Watch = one(Watch)
    table: Table = one(Table)
    records: Span[int] = outside(BYTE)
    games: int = fixed()
    record_size: int = fixed()
    stock_at: int = fixed()  # in a record; the hands follow it
    detail_at: int = fixed()
    key: Span[int] = fixed_array(NUMBER, 2)
    pause_at: int = fixed()  # a number of draws, or 0

    seat: int = number()
    card: int = number()  # see `step_of`
    lanes_used: int = number()
    option_count: int = number()
    pairs: int = number()  # some option moves two pawns
    generate: int = fixed()  # kernels, to `call`
    offer: int = fixed()
    recall: int = fixed()


@inline
def step_of(t: Tile) -> int:
    """The step of the turn that the tile's games are at. Token steps queue as kinds of card beyond the deck's."""
    return max(t.card + 1 - t.rules.kinds, CARD_STEP) if t.rules.tokens else CARD_STEP
