"""Two ways to watch games: counters of how they felt (`--detail`), and a log of every move."""

import numpy as np

from simsorry.core.records import MAX_SEATS, Columns, winners
from simsorry.kinds.board.engine.choosing import has_choice
from simsorry.kinds.board.engine.transposing import load_block, store_block, store_option, store_position, used_lanes
from simsorry.kinds.board.rules.actions import CODES
from simsorry.kinds.board.rules.bumping import was_bumped
from simsorry.kinds.board.rules.guards import is_iced
from simsorry.kinds.board.rules.outcome import moves_a_pawn
from simsorry.kinds.board.rules.progress import in_start, is_home, is_out
from simsorry.kinds.board.rules.records import (
    CAUSES,
    COUNTERS,
    FORFEIT,
    LOSE_TURN,
    NO_LANDING,
    PAWNS_AT,
    SAFETY_SQUARES,
    TURN_ENDS,
    ZONES,
    causes_under,
    detail_type,
    offset_of,
)
from simsorry.kinds.board.rules.standing import side_gain
from simsorry.kinds.board.rules.tile import Tile
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.jit import inline, kernel, routine
from simsorry.simd.lanes import (
    WIDTH,
    Lanes,
    anywhere,
    as_bytes,
    as_scores,
    lane_bits,
    larger,
    lowest_lane,
    minus,
    other_lanes,
    score_of,
    where,
)
from simsorry.simd.masks import nowhere, one_more, only_where
from simsorry.simd.rows import BLOCK, add_to, bytes_from, spill

# These are the indices of the detail's rows in the tile.
STUCK, START_WAITS, EXACT_WAITS, CHOICES, SLIDES, LEAD_CHANGES = range(len(COUNTERS))
LEADER, MOVED, DEFICITS = (offset_of(detail_type(MAX_SEATS, 0), name) for name in ("leader", "moved", "deficits"))
BY_LANDING, BY_SLIDE, BY_SORRY, BY_EFFECT = range(len(CAUSES))
SORRY = CODES["sorry"]


@kernel
def note_position(t: Tile) -> None:
    """Saves each game's position, and whether the player has a choice, before the move overwrites them."""
    for row in range(t.rules.position_rows):
        t.watch.before[row] = t.pawns[row]
    t.watch.had_choice = has_choice(t)


@routine
def _carry(t: Tile, counter: int, carries: Lanes) -> None:
    """Adds 256 to a counter of `--detail` in the record of each game that the mask `carries` selects.

    The tile holds only the low byte of a counter, so this is called for the games in which that byte has wrapped round.
    """
    bits = lane_bits(carries) & used_lanes(t)
    while bits:
        t.watch.counters[((t.starts[lowest_lane(bits)] + t.detail_at) >> 2) + t.watch.carried_at + counter] += 256
        bits = other_lanes(bits)


@inline
def _count(t: Tile, counter: int, mask: Lanes) -> None:
    t.watch.block[counter] = one_more(t.watch.block[counter], mask)
    carries = mask & (t.watch.block[counter] == 0)
    if anywhere(carries):
        _carry(t, counter, carries)


@inline
def _count_waits(t: Tile) -> None:
    rules, move, block = t.rules, t.move, t.watch.block
    moved, ends = block[MOVED] | moves_a_pawn(t), move.again == TURN_ENDS
    block[MOVED] = moved & ~ends
    stuck = ends & ~moved
    out = waiting = far = nowhere()
    for member in range(rules.team_size):
        first = t.seats[t.seats[t.seat].team[member]].first_pawn
        for pawn in range(first, first + rules.pawns):
            on_its_way = is_out(rules, t.pawns[pawn]) & ~is_home(rules, t.pawns[pawn])
            out |= on_its_way
            waiting |= in_start(t.pawns[pawn])
            far |= on_its_way & ((t.pawns[pawn] < t.watch.final_stretch) | is_iced(t, pawn))
    _count(t, STUCK, stuck)
    if rules.has_skips:  # A player who loses a turn is not waiting for a card.
        stuck &= move.action != LOSE_TURN
    _count(t, START_WAITS, stuck & waiting & ~out)
    _count(t, EXACT_WAITS, stuck & out & ~far & ~waiting)


@inline
def _count_bumps(t: Tile) -> None:
    """Adds the bumps of the move just played to the counters of `--detail`, by seat and by cause.

    A pawn on the landing square counts as bumped by the landing or by a Sorry!, and any other as bumped by a slide.
    """
    move, watch, players, anyone = t.move, t.watch, t.rules.players, nowhere()
    for number in range(players):
        first, hit, swept = t.seats[number].first_pawn, as_bytes(0), as_bytes(0)
        for pawn in range(first, first + t.rules.pawns):
            bumped, landed_on = was_bumped(t, pawn), t.square[pawn] == move.a.first
            if t.rules.streak_limit:  # A penalty is no bump.
                bumped &= move.action != FORFEIT
            if t.pairs:  # One of the two pawns that move may itself be bumped, from where it came to rest.
                is_a, is_b = move.a.pawn == pawn, move.b.pawn == pawn
                landed_on = (landed_on | (t.square[pawn] == move.b.first)) & ~is_b
                landed_on = where(is_a, move.a.first + move.a.length == move.b.first, landed_on)
            hit = one_more(hit, bumped & landed_on)
            swept = one_more(swept, bumped & ~landed_on)
        watch.hit[number], watch.swept[number] = hit, swept
        anyone |= hit | swept
    spill(watch.amounts, where(move.action == SORRY, as_bytes(BY_SORRY), BY_LANDING))
    hits, sweeps = bytes_from(watch.hit, players * WIDTH), bytes_from(watch.swept, players * WIDTH)
    bits = lane_bits(anyone != 0) & used_lanes(t)
    while bits:  # All seats and causes share one loop, since the end of each loop would be mispredicted.
        lane = lowest_lane(bits)
        words = (t.starts[lane] + t.detail_at) >> 2
        landing, slide, all_hit, all_swept = words + watch.amounts[lane] * players, words + BY_SLIDE * players, 0, 0
        for number in range(players):
            watch.counters[landing + watch.taken_at + number] += hits[number * WIDTH + lane]
            watch.counters[slide + watch.taken_at + number] += sweeps[number * WIDTH + lane]
            all_hit, all_swept = all_hit + hits[number * WIDTH + lane], all_swept + sweeps[number * WIDTH + lane]
        watch.counters[landing + watch.given_at + t.seat] += all_hit
        watch.counters[slide + watch.given_at + t.seat] += all_swept
        bits = other_lanes(bits)


@routine
def _count_what_effects_did(t: Tile) -> None:
    """Adds the slides and the bumps of the move's effects to the counters. The mover counts as giving those bumps."""
    aftermath, watch, players, slides = t.aftermath, t.watch, t.rules.players, t.aftermath.slides
    while anywhere(slides != 0):
        _count(t, SLIDES, slides != 0)
        slides = minus(slides, 1)
    for number in range(players):
        spill(watch.amounts, aftermath.bumped[number])
        bits = lane_bits(aftermath.bumped[number] != 0) & used_lanes(t)
        while bits:
            lane = lowest_lane(bits)
            words = ((t.starts[lane] + t.detail_at) >> 2) + BY_EFFECT * players
            watch.counters[words + watch.taken_at + number] += watch.amounts[lane]
            watch.counters[words + watch.given_at + t.seat] += watch.amounts[lane]
            bits = other_lanes(bits)


@inline
def _follow_the_lead(t: Tile) -> None:
    block, gains, sides = t.watch.block, t.gains, 2 if t.rules.teams else t.rules.players
    best = as_scores(-32768)
    for side in range(sides):
        gains[side] = side_gain(t, t.seats[side], t.pawns)
        best = larger(best, gains[side])
    leaders = leader = as_bytes(0)
    for side in range(sides):
        leads = gains[side] == best
        leaders = one_more(leaders, leads)
        leader |= only_where(leads, side + 1)
        low = DEFICITS + 2 * side
        worst = larger(score_of(block[low], block[low + 1]), best - gains[side])
        block[low], block[low + 1] = as_bytes(worst), as_bytes(worst >> 8)
    alone = leaders == 1
    _count(t, LEAD_CHANGES, alone & (block[LEADER] != 0) & (block[LEADER] != leader))
    block[LEADER] = where(alone, leader, block[LEADER])


@inline
def _count_landings(t: Tile, first: Lanes) -> None:
    spill(t.watch.amounts, first)
    beyond = SAFETY_SQUARES if t.seat >= ZONES else 0  # Its Safety Zone has squares of its own in the count.
    bits = lane_bits(first != NO_LANDING) & used_lanes(t)
    while bits:
        lane = lowest_lane(bits)
        square = t.watch.amounts[lane]
        add_to(t.watch.landings, t.watch.first_landing[lane] + square + (square & beyond), 1)
        bits = other_lanes(bits)


@kernel
def note_detail(t: Tile) -> None:
    move = t.move
    for top in range(0, 4 * t.watch.carried_at, BLOCK):
        load_block(t, t.detail_at + top, t.watch.block, top)
    _count_waits(t)
    _count(t, CHOICES, t.watch.had_choice)
    _count(t, SLIDES, move.a.length != 0)
    _count_landings(t, move.a.first)
    if t.pairs:
        _count(t, SLIDES, move.b.length != 0)
        _count_landings(t, move.b.first)
    _count_bumps(t)
    if t.rules.has_effects:
        _count_what_effects_did(t)
    _follow_the_lead(t)
    for top in range(0, 4 * t.watch.carried_at, BLOCK):
        store_block(t.records, t.starts, t.detail_at + top, t.watch.block, top)


@kernel
def note_in_log(t: Tile) -> None:
    """Appends to the log each game's record as it was, its move, and the position after that move."""
    watch, starts = t.watch, t.watch.starts
    size = t.record_size + t.option_size
    for lane in range(WIDTH):
        starts[lane] = (watch.logged + lane) * size
    for lane in range(t.lanes_used):
        watch.logged_games[watch.logged + lane] = t.starts[lane]
        log, records, source, target = watch.log, t.records, t.starts[lane], starts[lane]
        for byte in range(t.record_size):
            log[target + byte] = records[source + byte]
    store_position(t, watch.log, starts, PAWNS_AT, watch.before)
    store_option(t, watch.log, starts, t.record_size, t.pawns)
    watch.logged += t.lanes_used


def detail_columns(rules: BoardRules, games: np.ndarray) -> Columns:
    detail, winner = games["detail"], winners(games)
    counts = detail["carried"].astype(np.int32) + detail["counts"]
    columns = {name: counts[:, at] for at, name in enumerate(COUNTERS)}
    deficits = detail["deficits"][np.arange(len(games)), winner % rules.side_count]
    columns["winner_deficit"] = np.where(winner >= 0, deficits, np.int16(-1))
    for way in ("given", "taken"):
        for at, cause in enumerate(causes_under(rules)):
            columns[f"bumps_{way}_{cause}"] = detail[way][:, at].astype(np.int32)
    return columns
