"""What one pawn is worth to a player with weights, beside its distance: its square, and its risk of being bumped."""

from simsorry.kinds.board.rules.guards import is_iced, is_sheltered
from simsorry.kinds.board.rules.progress import in_start, is_out, on_track, progress_at, square_of
from simsorry.kinds.board.rules.standing import distance_gained
from simsorry.kinds.board.rules.tile import COUNTED_START, Curve, Seat, Tile, Worth
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, as_scores, high_half, plus, score_of, where
from simsorry.simd.masks import everywhere, only_where
from simsorry.simd.rows import lookup

_OUT_OF_REACH = 190  # As a progress, it is far enough from every square to threaten none.


@routine
def read_curve(curve: Curve, index: Lanes) -> Lanes:
    if not curve.size:
        return as_scores(0)
    return score_of(lookup(curve.low, curve.size, index), lookup(curve.high, curve.size, index))


@inline
def is_own(t: Tile, seat: Seat) -> bool:
    return seat.side == t.seats[t.seat].side


@inline
def scale_of(t: Tile, seat: Seat) -> Worth:
    weights = t.seats[t.seat].weights
    return weights.own if is_own(t, seat) else weights.other


@routine
def find_attackers(t: Tile) -> None:
    """Notes the progress from which each opposing pawn could move to bump a pawn of the player who is choosing.

    Pawns that cannot move are marked as out of reach. Where a forward move may begin in Start, one pawn of each Start
    counts as standing just before its entry. It also notes which opponents have a pawn in Start.
    """
    rules = t.rules
    for opponent in range(rules.opponents):
        seat = t.seats[t.seats[t.seat].opponents[opponent]]
        unused = everywhere()
        for pawn in range(seat.first_pawn, seat.first_pawn + rules.pawns):
            progress = t.pawns[pawn]
            t.scoring.attacker[pawn] = where(is_out(rules, progress) & ~is_iced(t, pawn), progress, _OUT_OF_REACH)
            if rules.start_move == COUNTED_START:
                t.scoring.attacker[pawn] = where(unused & in_start(progress), rules.entry - 1, t.scoring.attacker[pawn])
            unused &= progress != 0
        t.scoring.waiting[opponent] = ~unused


@routine
def _danger(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """Gives the chance, in 256ths, that an opponent's next card lands on a pawn of `seat` that is at `progress`.

    The opponents' pawns are taken to be where they stand now.
    """
    rules, threats, chance = t.rules, t.threats, as_bytes(0)
    square, on_a_safe_square = square_of(rules, seat, progress), as_bytes(0)
    for opponent in range(rules.opponents):
        others = t.seats[t.seats[t.seat].opponents[opponent]]
        target = progress_at(rules, others, square)
        from_start = plus(only_where(target == rules.entry, threats.entering), threats.sorry)
        chance = plus(chance, only_where(t.scoring.waiting[opponent], from_start))
        if rules.stacking and rules.start_bumps:
            on_a_safe_square |= only_where(t.scoring.waiting[opponent], from_start)
        target += threats.behind
        for pawn in range(others.first_pawn, others.first_pawn + rules.pawns):
            chance = plus(chance, lookup(threats.by_gap, threats.size, target - t.scoring.attacker[pawn]))
    return only_where(on_track(rules, progress), where(is_sheltered(t, seat, square), on_a_safe_square, chance))


@inline
def cost_of_risk(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """Gives what the risk of being bumped at `progress` adds to the worth of a pawn on the choosing side."""
    weights = t.seats[t.seat].weights
    if not ((weights.danger or weights.danger_step) and anywhere(on_track(t.rules, progress))):
        return as_scores(0)
    stake = distance_gained(t, progress) * weights.danger_step + weights.danger
    return high_half(stake + stake, as_scores(_danger(t, seat, progress)) << 7)


@routine
def extras(t: Tile, seat: Seat, progress: Lanes) -> Lanes:
    """Gives what a pawn of `seat` at `progress` is worth, apart from the distance that it has gained.

    That is the weight of its square, less a cost for the risk of being bumped there if it is on the choosing side.
    """
    worth = read_curve(scale_of(t, seat).square, progress)
    return worth + cost_of_risk(t, seat, progress) if is_own(t, seat) else worth
