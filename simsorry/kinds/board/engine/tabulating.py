"""The rows of the table of moves, noted inside the tile as each move is chosen and played."""

from collections.abc import Callable, Container
from functools import partial
from typing import Any

import numpy as np

from simsorry.core.game_kind import Words
from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.transposing import store_block, store_position
from simsorry.kinds.board.rules.actions import CODES, NAMES, action_name
from simsorry.kinds.board.rules.bumping import was_bumped
from simsorry.kinds.board.rules.guards import has_shield, is_iced
from simsorry.kinds.board.rules.priorities import bumps_an_opponent, starts_a_pawn
from simsorry.kinds.board.rules.progress import in_start, is_home, on_track
from simsorry.kinds.board.rules.records import (
    COMPANION,
    EFFECT,
    FIRST_SQUARE_SOURCE,
    GIVE_ICE,
    STAYING,
    Aftermath,
    RowBytes,
    RowWords,
    is_played,
    position_type,
)
from simsorry.kinds.board.rules.tile import Option, Seat, Tile
from simsorry.kinds.board.rules.tokens import has_fire
from simsorry.kinds.board.settings.inventions import FIRST_SQUARE
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import WIDTH, Lanes, as_bytes, as_scores, as_words, smaller, where, word_of
from simsorry.simd.masks import nowhere, one_more, only_where, word_one_more
from simsorry.simd.rows import BLOCK, rows_from, scatter, words_from

# These name the bits of `could`. Each group of them is in the order of the actions' codes.
_BITS = ("ice", "fire", "stay", "pass", "stop", "effect", "jump", "companion", "bump", "slide", *CODES)
_EFFECTS, _BUMPS, _SLIDES, _ACTS, _STARTS = map(_BITS.index, ("effect", "bump", "slide", "forward", "start"))
_SORRY = CODES["sorry"]
_FARTHEST = 32767


@inline
def _count_bumped(t: Tile, seat: Seat) -> Lanes:
    count = as_bytes(0)
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        count = one_more(count, was_bumped(t, pawn))
    return count


@inline
def _could(t: Tile, bit: int, mask: Lanes) -> None:
    t.table.words.could |= as_words(mask & 1) << bit


@inline
def _note_option(t: Tile, option: Option) -> None:
    legal = option.legal
    t.table.words.options = word_one_more(t.table.words.options, legal)
    if not is_played(option.action):
        if option.action >= GIVE_ICE:
            _could(t, option.action - GIVE_ICE, legal)
        return
    slides = option.a.length != 0
    if option.pawn_b != NOBODY:
        slides |= option.b.length != 0
    is_of_the_card = option.action % STAYING < EFFECT
    _could(t, _ACTS + option.action % STAYING if is_of_the_card else _EFFECTS + option.action - EFFECT, legal)
    _could(t, _SLIDES, legal & slides)
    _could(t, _STARTS, legal & starts_a_pawn(t, option))
    if t.table.asks_for_bumps:
        _could(t, _BUMPS, legal & bumps_an_opponent(t, option))


@routine
def _distance_to_go(t: Tile, seat: Seat) -> Lanes:
    rules, distance = t.rules, as_scores(0)
    for member in range(rules.team_size):
        first = t.seats[seat.team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            distance += as_scores(where(in_start(t.pawns[pawn]), t.table.start_distance, rules.home - t.pawns[pawn]))
    return distance


@inline
def _note_standing(t: Tile) -> None:
    rules, mover, row = t.rules, t.seats[t.seat], t.table.bytes
    own, nearest, row.rank = _distance_to_go(t, mover), as_scores(_FARTHEST), as_bytes(1)
    for opponent in range(1 if rules.teams else rules.opponents):
        theirs = _distance_to_go(t, t.seats[mover.opponents[opponent]])
        nearest, row.rank = smaller(nearest, theirs), one_more(row.rank, theirs < own)
    t.table.words.distances, row.has_shield = word_of(own, nearest), only_where(has_shield(t, mover), 1)
    row.in_start = row.on_track = row.in_safety = row.at_home = row.has_ice = row.has_fire = as_bytes(0)
    for pawn in range(mover.first_pawn, mover.first_pawn + rules.pawns):
        progress = t.pawns[pawn]
        row.in_start = one_more(row.in_start, in_start(progress))
        row.on_track = one_more(row.on_track, on_track(rules, progress))
        row.in_safety = one_more(row.in_safety, (progress > rules.track) & ~is_home(rules, progress))
        row.at_home = one_more(row.at_home, is_home(rules, progress))
        row.has_ice, row.has_fire = one_more(row.has_ice, is_iced(t, pawn)), one_more(row.has_fire, has_fire(t, pawn))


@kernel
def note_choice(t: Tile) -> None:
    """Notes, before the choice, the position and what could be done in it."""
    words = t.table.words
    for pawn in range(t.rules.all_pawns):
        t.watch.before[pawn] = t.pawns[pawn]
    words.turn, words.options, words.could = t.game.turns, as_words(0), as_words(0)
    for i in range(t.option_count):
        _note_option(t, t.options[i])
    _note_standing(t)


@inline
def _note_what_it_did(t: Tile) -> None:
    rules, move, row, before = t.rules, t.move, t.table.bytes, t.watch.before
    row.seat, row.card, row.action = as_bytes(t.seat), move.card, move.action
    row.slid = only_where((move.a.length | move.b.length) != 0, 1)
    row.bumped = row.bumped_own = row.reached_home = as_bytes(0)
    for number in range(rules.players):
        bumped = _count_bumped(t, t.seats[number])
        if rules.has_effects:
            bumped += t.aftermath.bumped[number]
        if t.seats[number].side == t.seats[t.seat].side:
            row.bumped_own += bumped
        else:
            row.bumped += bumped
    started = nowhere()
    for pawn in range(rules.all_pawns):
        started |= in_start(before[pawn]) & ((move.a.pawn == pawn) | (move.b.pawn == pawn))
        row.reached_home = one_more(row.reached_home, is_home(rules, t.pawns[pawn]) & ~is_home(rules, before[pawn]))
    row.started = only_where(started & (move.action != _SORRY) & (move.action != COMPANION), 1)
    if rules.has_effects:
        row.started |= only_where(t.aftermath.started, 1)
        row.slid |= only_where(t.aftermath.slides != 0, 1)


@kernel
def note_row(t: Tile) -> None:
    """Notes, after the move, what it did, and appends the finished row to the log."""
    watch, starts, size = t.watch, t.watch.starts, t.table.row_size
    _note_what_it_did(t)
    for lane in range(WIDTH):
        starts[lane] = (watch.logged + lane) * size
        watch.logged_games[watch.logged + lane] = t.starts[lane]
    scatter(watch.log, starts, 0, words_from(t.table.words, 4), 0)
    store_block(watch.log, starts, BLOCK, rows_from(t.table.bytes, BLOCK), 0)
    pawns_at = 3 * BLOCK if t.rules.has_effects else 2 * BLOCK
    if t.rules.has_effects:
        store_block(watch.log, starts, 2 * BLOCK, rows_from(t.aftermath, BLOCK), 0)
    if size > pawns_at:
        store_position(t, watch.log, starts, pawns_at, watch.before)
        store_position(t, watch.log, starts, (pawns_at + size) // 2, t.pawns)
    watch.logged += t.lanes_used


def row_type(rules: BoardRules, wanted: Container[str]) -> np.dtype:
    room = -(-position_type(rules).itemsize // BLOCK) * BLOCK
    fields: list[Any] = [*RowWords.record().descr, *RowBytes.record().descr]
    if rules.has_effects:
        fields.append(("aftermath", Aftermath.record()))
    if "pawns" in wanted or "pawns_after" in wanted:
        fields += [("pawns", "u1", (room,)), ("pawns_after", "u1", (room,))]
    return np.dtype(fields)


def _field(name: str, rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    return rows[name]


def _could_column(bit: int, rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    return rows["could"] & (1 << bit) != 0


def _distance_of_each(name: str, rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    """Gives each pawn's distance to Home, from the field `name` of these rows of the table of moves.

    Each colour's pawns are sorted with the leader first, so that a row does not depend on how its position arose.
    """
    pawns = rows[name][:, : rules.players * rules.pawns].reshape(len(rows), rules.players, rules.pawns)
    return np.array(rules.board.distances(), np.int16)[np.sort(pawns, axis=2)[:, :, ::-1].reshape(len(rows), -1)]


def _distance(rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    return rows["distances"].astype(np.int16)


def _moved(rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    by_itself = is_played(rows["action"]) & (rows["action"] != EFFECT)
    return np.asarray(by_itself | (rows["aftermath"]["moved"] != 0) if rules.has_effects else by_itself)


def _effects(rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    return rows["aftermath"]["acted"].sum(axis=1) if rules.has_effects else np.zeros(len(rows), np.int8)


def _special_square(rules: BoardRules, rows: np.ndarray) -> np.ndarray:
    offsets = np.full(NOBODY + 1, -1, np.int8)
    offsets[FIRST_SQUARE : FIRST_SQUARE + len(rules.board.squares)] = [square.at for square in rules.board.squares]
    fired = rows["aftermath"]["fired"][:, FIRST_SQUARE_SOURCE] if rules.has_effects else np.full(len(rows), NOBODY)
    return np.asarray(offsets[fired])


_ACTION_NUMBERS = np.array([NAMES.index(action_name(code) or "pass") for code in range(256)], np.int8)
_PLAIN = "options started slid bumped bumped_own reached_home in_start on_track in_safety at_home rank has_ice has_fire"

BOARD_COLUMNS: dict[str, Callable[[BoardRules, np.ndarray], np.ndarray | Words]] = {
    **{name: partial(_field, name) for name in (*_PLAIN.split(), "has_shield")},
    "moved": _moved,
    "effects": _effects,
    "special_square": _special_square,
    **{f"could_{name}": partial(_could_column, bit) for bit, name in enumerate(_BITS)},
    **{name: partial(_distance_of_each, name) for name in ("pawns", "pawns_after")},
    "card": lambda rules, rows: Words((*rules.card_names, ""), np.minimum(rows["card"], len(rules.card_names))),
    "action": lambda rules, rows: Words(NAMES, _ACTION_NUMBERS[rows["action"]]),
    "to_go": lambda rules, rows: (rules.pawns_to_win or rules.pawns) - rows["at_home"].astype(np.int16),
    "distance": _distance,
    "lead": lambda rules, rows: (rows["distances"] >> 16).astype(np.int16) - _distance(rules, rows),
}
