"""The tile: WIDTH games as rows, one byte of each game in a row, with the rules and the scratch that kernels need.

The games of a tile share the seat to move and the card, so seat, card and rules are plain numbers and only
positions are lanes.
"""

from typing import Any

from simsorry.core.records import MAX_SEATS
from simsorry.core.settings import setting_code
from simsorry.core.weights import EFFECT_FEATURES, STACK_FEATURES, TOKEN_FEATURES
from simsorry.kinds.board.rules.records import CARD_STEP, Aftermath, Header, Landing, Move, RowBytes, RowWords
from simsorry.kinds.board.settings import cards, house_rules
from simsorry.kinds.board.settings.cards import MAX_CARD_TYPES
from simsorry.kinds.board.settings.effects import MAX_COUNT, MAX_EFFECTS
from simsorry.kinds.board.settings.house_rules import MAX_PAWNS
from simsorry.kinds.board.settings.inventions import MAX_INVENTIONS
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

POSITION_ROWS = MAX_PAWNS + BLOCK  # This leaves room for the pawns and the rest of `records.position_type`.
LOOKUP_SIZE = 160  # A lookup of this size has room for a value for every progress.
SUMS = 2 * MAX_COUNT + 1  # A lookup of this size has room for a value for every sum of two dice.

COUNTED_START = setting_code(house_rules.SETTINGS["start_move"], "count")
OVERSHOOT_HOME = setting_code(house_rules.SETTINGS["overshoot"], "home")
OVERSHOOT_BOUNCE = setting_code(house_rules.SETTINGS["overshoot"], "bounce")
BLOCKED_BY_OWN = setting_code(house_rules.SETTINGS["land_on_own"], "blocked")
BLOCKS = setting_code(house_rules.SETTINGS["stacks"], "block")
BLOCKADE = setting_code(house_rules.SETTINGS["stacks"], "blockade")
ALWAYS = setting_code(house_rules.SETTINGS["reshuffle"], "always")

# The tile has these numbers beside the settings. They follow from the rules, and engine/setup.py works them out.
_RULE_NUMBERS = (
    "track",
    "home",
    "home_row",
    "entry",  # This is the progress of a pawn on its entry.
    "laps",  # The highest count can make this many whole laps.
    "card_count",  # The deck has this many different cards.
    "team_size",
    "opponents",  # This many seats are not on the mover's side.
    "all_pawns",
    "blocks_on_the_way",  # It is set if an own pawn can block elsewhere than on the landing square.
    "blocks_passing",  # It is set if an own pawn can block by standing on a square that is passed.
    "passable",  # Even then, one at this progress or lower does not.
    "safe_squares",  # It is set if the board has any.
    "shelters",  # It is set if a pawn can be sheltered, by a safe square or by a shield.
    "guards",  # It is set if a pawn can be guarded, which is sheltered or iced.
    "stacking",  # It is set if pawns of one colour may share a square.
    "rewards",  # It is set if a bump or a pawn that reaches Home earns another go or a bonus.
    "has_extra_goes",  # It is set if any rule of extra_rolls.py applies.
    "spare_pawns",  # This many pawns need not be Home for a win.
    "has_steps",
    "card_queues",  # A seat's games queue under this many cards, or patterns of hands. Other steps come after them.
    "has_effects",
    "has_shields",
    "has_skips",
    "has_aftermath",
    "round_factor",  # See `standing._ends_a_round`.
    "most_draws",  # With effects, a game that has drawn this many cards is unfinished.
    "side_length",
    "position_rows",  # A position takes this many rows. The numbers that end in _row say which of them holds what.
    "shields_row",
    "skips_row",
    "ice_row",
    "fire_row",
    "step_row",
    "tries_row",
    "places_row",
    "streak_row",
    "roll_row",
    "priorities",  # It is set if any rule of priorities.py applies.
    "sorry_action",
)
# Where it can, a build of the kernels takes these values for granted, which makes it a tenth faster.
_RARE = "hand teams overshoot land_on_own leave_safety back_past_entry slide_bumps_own may_pass_turn_off"
USUAL = {name: setting_code(house_rules.SETTINGS[name], house_rules.SETTINGS[name].default) for name in _RARE.split()}
_ABSENT = (
    "blocks_on_the_way blocks_passing tokens has_steps places safe_squares shelters guards spare_pawns home_row "
    "priorities has_effects has_shields has_skips has_aftermath time_limit stacking has_extra_goes streak_limit "
    "two_dice"
)
USUAL |= {"team_size": 1, "tries": 1} | dict.fromkeys(_ABSENT.split(), 0)
# There are three builds of the kernels. Each is named by the numbers that it takes for granted.
BUILDS = (tuple(USUAL), tuple(name for name in USUAL if name != "hand"), ())
_CARD_NUMBERS = (
    *cards.ACTIONS,
    "has_effects",
    "actions",  # It has a bit for each entry of `actions.CARD_ACTIONS` that the card has.
    "reaches_opponents",
    "burdens",  # It has a bit for each action of the card that is slow to list: a split, a swap, a Sorry! or push.
)

# These structs have a field for every setting and for every action of a card, under its own name.
RuleNumbers: Any = type(
    "RuleNumbers", (Struct,), {name: fixed(USUAL.get(name)) for name in (*house_rules.SETTINGS, *_RULE_NUMBERS)}
)
CardNumbers: Any = type("CardNumbers", (Struct,), {name: fixed() for name in _CARD_NUMBERS})


class Leg(Struct):
    """One pawn's journey, before it is known who else is in the way."""

    fits: Lanes = row()  # This mask is set where the pawn may go and the route allows it.
    free: Lanes = row()  # This mask is set where it fits and no own pawn obstructs it, as the position stands.
    blocked_at: Lanes = row()  # An own pawn at this progress forbids the landing.
    rest: Lanes = row()  # This is the pawn's progress after any slide.
    first: Lanes = row()  # This is the square that it lands on.
    length: Lanes = row()  # It then slides this far, which may be 0.
    path: Rows = several(ROW, 4)  # With `blocks_passing`, these are two open ranges of progress that it passes.
    index: int = number()  # In a split, this is its index among its pawn's legs.


class Option(Struct):
    """One thing that the mover could do, in the lanes where it is `legal`."""

    legal: Lanes = row()
    marked: Lanes = row()  # This mask is scratch. It may mark where a priority prefers the option, for example.
    score: Lanes = one(SCORE_ROW)
    a: Landing = one(Landing)  # This pawn moves first.
    b: Landing = one(Landing)  # Only a split or a swap moves a second pawn.
    pawn_a: int = number()
    pawn_b: int = number()
    action: int = number()
    card: int = number()
    parts: int = number()  # For a split, this says how its count is shared.


class Curve(Struct):
    """A signed 16-bit value for each index, as two lookups of bytes. It is zero from `size` on."""

    low: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)
    high: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)
    size: int = fixed()


class Worth(Struct):
    """The weights that give what a pawn is worth to the player who is choosing, compared with a pawn in Start.

    They are fixed-point numbers.
    """

    square: Curve = one(Curve)  # This is indexed by the pawn's progress.
    next_in_start: Curve = one(Curve)  # This and the next are indexed by how many of its colour are there already.
    next_at_home: Curve = one(Curve)
    step: int = fixed()  # Each square that it has gained is worth this.
    bumped: int = fixed()


TokenWorth: Any = type("TokenWorth", (Struct,), {name: fixed() for name in TOKEN_FEATURES})
StackWorth: Any = type("StackWorth", (Struct,), {name: fixed() for name in STACK_FEATURES})
EffectWorth: Any = type("EffectWorth", (Struct,), {name: fixed() for name in EFFECT_FEATURES})


class Weights(Struct):
    """What a seat's strategy values. It is `core.weights.FixedWeights` in the form that kernels read."""

    own: Worth = one(Worth)
    other: Worth = one(Worth)
    card: Span[int] = fixed_array(NUMBER, MAX_CARD_TYPES)
    leader_bumped: int = fixed()
    danger: int = fixed()
    danger_step: int = fixed()
    tokens: TokenWorth = one(TokenWorth)
    effects: EffectWorth = one(EffectWorth)
    stacks: StackWorth = one(StackWorth)
    plain: int = fixed()  # It is set if only distance counts, so that distance_scoring.py will do.


class Seat(Struct):
    """What the kernels know of one seat: its route, its side and how it chooses."""

    slides: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)  # By progress, it rides a slide of this length.
    jumps: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)  # By progress, the next fire square is this far, or 0 for none.
    # By progress, this has the number of the invention on a square that works for the seat, or 0.
    special_squares: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)
    weights: Weights = one(Weights)
    team: Span[int] = fixed_array(NUMBER, 2)  # It may move the pawns of these seats.
    opponents: Span[int] = fixed_array(NUMBER, MAX_SEATS - 1)
    side: int = fixed()
    bit: int = fixed()  # This stands for the seat in a position's rows of shields and of skips.
    next: int = fixed()
    first_pawn: int = fixed()
    turn_off: int = fixed()  # This is a square, not a progress.
    safety_shift: int = fixed()  # Adding this turns a progress in its Safety Zone into a square.
    out: int = number()  # Once its pawns are sorted, this many of them are out in some lane.
    score: int = fixed()  # This is the address of the kernel that scores its options, or 0.
    asks: int = fixed()  # It is set if Python chooses for this seat.
    slips: int = fixed()  # This and `stream` are those of its `Player`.
    stream: int = fixed()


class Guards(Struct):
    """Which pawns are now protected from bumps by a safe square, a shield or the ice, kept as their squares.

    A square is NOWHERE in the lanes where it does not apply.
    """

    is_safe: Span[int] = fixed_array(BYTE, LOOKUP_SIZE)  # This has a mask for each square.
    exposed: Rows = several(ROW, MAX_PAWNS)  # This has the square of each pawn that is not guarded.
    sheltered: Rows = several(ROW, MAX_PAWNS)  # This has the square of each pawn on a safe square or with a shield.
    iced: Lanes = row()  # This is the square of the pawn with the ice.


class Barriers(Struct):
    """Under rules with stacks, what stands in the mover's way. Each row has a progress of the mover's, or NOWHERE."""

    closed: Rows = several(ROW, MAX_PAWNS)  # The mover may not land here.
    walls: Rows = several(ROW, MAX_PAWNS)  # It may neither land here nor pass.
    entry_gives_way: Lanes = row()  # This mask is set where a pawn that leaves Start may bump the one on its entry.
    closed_count: int = number()
    wall_count: int = number()


class ExtraGoes(Struct):
    """Scratch for extra_rolls.py, which notes these before a move and looks at them after it."""

    opponents_in_start: Lanes = row()
    at_home: Lanes = row()  # The mover's side has so many pawns Home.
    blockade_left: Lanes = row()  # The move takes a pawn out of a blockade at this progress, or else it is 0.
    lengthens: Lanes = row()  # This mask is set where the card adds to a streak.
    ends_a_card: Lanes = row()  # This mask is clear where a roll of two dice still has counts to play.


class CountLookups(Struct):
    """What the card that shows each count is, under rules with two dice."""

    card: Span[int] = fixed_array(BYTE, 64)  # This is its number plus 1, or 0 if no card shows that count.
    starts: Span[int] = fixed_array(BYTE, 64)  # This is a mask.


class CardLookups(Struct):
    """What each card does, by its number. The lanes of a tile at another step than the card's hold different cards."""

    ice: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)  # This and `fire` are masks.
    fire: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)
    again: Span[int] = fixed_array(BYTE, MAX_CARD_TYPES)


_EFFECT_ROOM = MAX_INVENTIONS * MAX_EFFECTS


class Effects(Struct):
    """The effects of the rules, and scratch for working them out.

    The first five arrays hold the fields of `settings.effects.Effect`, with room for MAX_EFFECTS of each invention.
    """

    does: Span[int] = fixed_array(BYTE, _EFFECT_ROOM)
    count: Span[int] = fixed_array(BYTE, _EFFECT_ROOM)
    who: Span[int] = fixed_array(BYTE, _EFFECT_ROOM)
    pawn: Span[int] = fixed_array(BYTE, _EFFECT_ROOM)
    condition: Span[int] = fixed_array(BYTE, _EFFECT_ROOM)
    lengths: Span[int] = fixed_array(BYTE, MAX_INVENTIONS)  # Each invention has this many effects.
    inventions: Span[int] = fixed_array(BYTE, MAX_INVENTIONS)  # This lists the inventions that the rules have.
    before: Rows = several(ROW, POSITION_ROWS)  # This is the position after the move itself.
    after: Rows = several(ROW, POSITION_ROWS)  # This is the position after its effects too.
    landing: Landing = one(Landing)  # This is the journey that the latest effect gave a pawn.
    again: Lanes = row()  # This mask is set where an effect makes the mover draw again.
    invention_count: int = fixed()
    kernel: int = fixed()  # This and the next are the addresses of kernels, to `call`.
    scoring_kernel: int = fixed()
    keeps_deeds: int = fixed()  # If it is set, each deed is added to `Tile.deeds`, so that it can be told in words.
    deed_count: int = number()


class Deed(Struct):
    """What one effect did to one player."""

    landing: Landing = one(Landing)  # It counts only if the effect is one that moves a single pawn.
    pawns: Rows = several(ROW, MAX_PAWNS)  # This is where the pawns stood afterwards.
    source: int = number()
    effect: int = number()  # This is its index in the arrays of `Effects`.
    seat: int = number()


class Threats(Struct):
    """The chances, in 256ths, that one card lets an opponent land on a pawn.

    There is one for each gap between the two pawns, one for entering from Start, and one for a Sorry!.
    """

    by_gap: Span[int] = fixed_array(BYTE, 64)  # It is indexed by the pawn's lead over the opponent, plus `behind`.
    behind: int = fixed()
    size: int = fixed()
    entering: int = fixed()
    sorry: int = fixed()


class Scoring(Struct):
    """Scratch for scoring options by weights."""

    worth: Rows = several(SCORE_ROW, MAX_PAWNS)  # This is what each pawn is worth as it stands.
    if_bumped: Rows = several(SCORE_ROW, MAX_PAWNS)
    if_home: Rows = several(SCORE_ROW, MAX_SEATS)
    gained: Rows = several(ROW, MAX_PAWNS)  # This is the distance that each pawn has gained.
    attacker: Rows = several(ROW, MAX_PAWNS)  # Each opposing pawn would count a card from this progress.
    waiting: Rows = several(ROW, MAX_SEATS)  # Each mask is set where that opponent has a pawn in Start.
    companion: Lanes = one(SCORE_ROW)  # Bringing the fire Home is worth this, for its companion.
    targets: Span[int] = several(BYTE, MAX_PAWNS)  # This lists the pawns that are out in some lane.


class Queues(Struct):
    """Games wait in queues by seat, card and pawns out. Each queue is a stack of the offsets of their records.

    Each step other than the card's has queues of its own, as if it were one more card.
    """

    slots: Span[int] = outside(WORD)
    tops: Span[int] = outside(WORD)
    keys: Span[int] = several(SHORT, WIDTH)  # Each lane's game joins this queue next.
    capacity: int = fixed()
    cards: int = fixed()
    per_seat: int = fixed()
    per_card: int = fixed()
    admitted: int = number()
    live: int = number()
    sorted_from: int = fixed()  # With fewer games than this in play, they do not queue by pawns out.
    window: int = fixed()  # This many games are in play at once.
    seat: int = number()  # The loop has come to this seat's queues.
    idle: int = number()  # This many seats in a row have had no queue that fills a tile.


class Offers(Struct):
    """The options that are handed to Python, and its answers."""

    rows: Span[int] = outside(BYTE)  # Each option is a `Move` here, followed by the position after it.
    best: Span[int] = outside(BYTE)  # This marks each option that Python would play.
    asked: Span[int] = outside(WORD)  # This has the offset of each waiting game's record.
    first_row: Span[int] = outside(WORD)
    tiles: Span[int] = outside(WORD)  # This has each waiting tile's card and its number of games.
    after: Rows = several(ROW, POSITION_ROWS)  # This is the position after the option that is being written.
    starts: Span[int] = several(WORD, WIDTH)
    cursors: Span[int] = several(WORD, WIDTH)  # Each lane's next option goes in this row.
    marks: Span[int] = several(BYTE, WIDTH)
    tile_count: int = number()
    game_count: int = number()
    row_count: int = number()
    row_limit: int = fixed()
    row_size: int = fixed()
    always: int = fixed()  # If it is set, forced moves are handed out too.
    parks: int = fixed()  # If it is set, a game that is handed out leaves the batch until it has its answer.
    answers: Span[int] = outside(WORD)  # Each game then has 1 plus its first row in `best` here, or 0.
    spare_record: int = fixed()  # The lanes of parked games are stored at this offset, out of the way.


class Watch(Struct):
    """Scratch and addresses for the kernels that watch games: `--detail`, the log of moves and the table of moves."""

    block: Rows = several(ROW, 2 * BLOCK)
    before: Rows = several(ROW, POSITION_ROWS)
    had_choice: Lanes = row()
    hit: Rows = several(ROW, MAX_SEATS)  # The move lands on this many of each seat's pawns.
    swept: Rows = several(ROW, MAX_SEATS)  # Its slides take this many more.
    amounts: Span[int] = several(BYTE, WIDTH)
    landings: Span[int] = outside(NUMBER)  # This counts the landings on each square.
    first_landing: Span[int] = several(WORD, WIDTH)  # On a GPU, each lane's batch has its counts from here on.
    starts: Span[int] = several(WORD, WIDTH)
    counters: Span[int] = outside(WORD)  # These are the games' records again, seen as words.
    log: Span[int] = outside(BYTE)
    logged_games: Span[int] = outside(WORD)  # This has the offset of the game of each entry of the log.
    carried_at: int = fixed()  # This and the next two are offsets within a game's detail, in words.
    given_at: int = fixed()
    taken_at: int = fixed()
    final_stretch: int = fixed()  # From this progress on, the highest card overshoots Home.
    logged: int = number()
    log_limit: int = fixed()
    before_move: int = fixed()  # This and the next are the addresses of kernels, or 0.
    after_move: int = fixed()


class Table(Struct):
    """The row of the table of moves that is being made."""

    words: RowWords = one(RowWords)
    bytes: RowBytes = one(RowBytes)
    asks_for_bumps: int = fixed()
    start_distance: int = fixed()
    row_size: int = fixed()


class Tile(Struct):
    """Everything that a kernel works on. Kernels call it `t`."""

    rules: Any = one(RuleNumbers)
    cards: Any = several(CardNumbers, MAX_CARD_TYPES)
    seats: Span[Seat] = several(Seat, MAX_SEATS)
    owner: Span[int] = fixed_array(BYTE, MAX_PAWNS)  # This has the seat of each pawn.
    threats: Threats = one(Threats)
    guards: Guards = one(Guards)
    barriers: Barriers = one(Barriers)
    extras: ExtraGoes = one(ExtraGoes)
    by_card: CardLookups = one(CardLookups)
    by_count: CountLookups = one(CountLookups)
    effects: Effects = one(Effects)

    starts: Span[int] = several(WORD, WIDTH)  # Each lane's record is at this offset. Spare lanes repeat the first.
    parked: Lanes = row()  # This mask is set where a game has been handed out, and leaves the batch.
    game: Header = one(Header)
    pile: Rows = several(ROW, MAX_CARD_TYPES)  # Each row counts a card and those before it. See pile.py.
    pawns: Rows = several(ROW, POSITION_ROWS)  # They follow the pile as in a record, so both load as one.
    square: Rows = several(ROW, MAX_PAWNS)
    stock: Rows = several(ROW, MAX_CARD_TYPES)  # These are running totals of the cards that are in no hand.
    hand: Rows = several(ROW, MAX_CARD_TYPES)  # This has the mover's copies of each card.
    card_luck: Lanes = one(WORD_ROW)
    choice_luck: Lanes = one(WORD_ROW)

    options: Span[Option] = scratch(Option)
    legs: Span[Leg] = scratch(Leg)
    deeds: Span[Deed] = scratch(Deed)
    splitters: Span[int] = several(BYTE, MAX_PAWNS)  # This lists the pawns that can take a part of a split.
    still_open: Span[int] = several(BYTE, 256)  # This lists the options that some lane may yet take.
    must_move: Lanes = row()
    move: Move = one(Move)
    aftermath: Aftermath = one(Aftermath)
    gains: Rows = several(SCORE_ROW, MAX_SEATS)  # This is scratch for the distance that each side has gained.
    is_last: Lanes = row()  # This mask is set where `move` ends the game.

    scoring: Scoring = one(Scoring)
    queues: Queues = one(Queues)
    offers: Offers = one(Offers)
    watch: Watch = one(Watch)
    table: Table = one(Table)
    records: Span[int] = outside(BYTE)
    games: int = fixed()
    record_size: int = fixed()
    option_size: int = fixed()
    stock_at: int = fixed()  # A record has its stock at this offset, and then the hands.
    detail_at: int = fixed()
    key: Span[int] = fixed_array(NUMBER, 2)
    pause_at: int = fixed()  # Unless it is 0, a game pauses once it has made this many draws.

    seat: int = number()
    card: int = number()  # This is the number of the card, or beyond the deck a step. See `step_of`.
    lanes_used: int = number()
    option_count: int = number()
    pairs: int = number()  # It is set if some option moves two pawns.
    generate: int = fixed()  # This and the next two are the addresses of kernels, to `call`.
    offer: int = fixed()
    recall: int = fixed()


@inline
def step_of(t: Tile) -> int:
    """Gives the step that the tile's games are at: CARD_STEP, the start of a turn, or a step of Fire and Ice.

    The step is read from `t.card`, since each step but the card's is queued as a card beyond the deck's last.
    """
    return max(t.card + 1 - t.rules.card_queues, CARD_STEP) if t.rules.has_steps else CARD_STEP
