"""What it is worth to a player with weights that a move builds one of its stacks, or breaks one up."""

from simsorry.kinds.board.engine.pawn_worth import cost_of_risk
from simsorry.kinds.board.rules.progress import is_out, on_track, progress_at, square_of
from simsorry.kinds.board.rules.route import count_at
from simsorry.kinds.board.rules.stacks import is_shared
from simsorry.kinds.board.rules.standing import distance_gained
from simsorry.kinds.board.rules.tile import BLOCKS, Option, Tile
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, plus, where
from simsorry.simd.masks import between, one_more


@inline
def _held_up_at(t: Tile, square: Lanes) -> Lanes:
    """Counts the opposing pawns on the track that one card could take to this square or past it."""
    rules, count = t.rules, as_bytes(0)
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        ahead = progress_at(rules, others, square)
        for pawn in range(others.first_pawn, others.first_pawn + rules.pawns):
            is_close = between(ahead - t.pawns[pawn], 1, t.threats.size - 1) & (ahead > t.pawns[pawn])
            count = one_more(count, is_close & on_track(rules, t.pawns[pawn]))
    return count


@routine
def _worth_of_a_stack(t: Tile, progress: Lanes) -> Lanes:
    """Gives what two own pawns on one square of the track are worth, beyond what they would be if each stood alone."""
    rules, mover = t.rules, t.seats[t.seat]
    weights, square = mover.weights.stacks, square_of(rules, mover, progress)
    worth = distance_gained(t, progress) * weights.stack_progress + weights.stack
    if weights.blocking and rules.stacks >= BLOCKS:
        worth = plus(worth, as_scores(_held_up_at(t, square)) * weights.blocking)
    if rules.stacks:  # Nobody can land on such a stack, so neither pawn runs the risk that its worth allows for.
        spared = 0 - cost_of_risk(t, mover, progress)
        worth = plus(worth, plus(spared, spared))
    return where(on_track(rules, progress) & ~is_shared(t, square), worth, 0)


@routine
def change_of_stacks(t: Tile, option: Option) -> Lanes:
    rules, mover, change = t.rules, t.seats[t.seat], as_scores(0)
    start, end = t.pawns[option.pawn_a], option.a.to
    builds = option.legal & is_out(rules, end) & (count_at(t, mover, t.pawns, end) == 1)
    breaks = option.legal & is_out(rules, start) & (count_at(t, mover, t.pawns, start) == 2)
    if anywhere(builds):
        change = where(builds, _worth_of_a_stack(t, end), 0)
    if anywhere(breaks):
        change = plus(change, where(breaks, 0 - _worth_of_a_stack(t, start), 0))
    return change
