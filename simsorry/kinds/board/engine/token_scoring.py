"""What the tokens are worth to a player with weights: where to put each, and how the fire changes its pawn's worth."""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.engine.race import leaders_gain
from simsorry.kinds.board.rules.guards import is_iced
from simsorry.kinds.board.rules.records import GIVE_ICE
from simsorry.kinds.board.rules.route import count_home
from simsorry.kinds.board.rules.standing import distance_gained, side_gain
from simsorry.kinds.board.rules.tile import Tile
from simsorry.kinds.board.rules.tokens import has_fire, progress_of
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, as_scores, smaller, where


@inline
def _if(mask: Lanes, weight: int) -> Lanes:
    return where(mask, as_scores(weight), 0)


@inline
def _fire_at(t: Tile, progress: Lanes) -> Lanes:
    worth = t.seats[t.seat].weights.tokens
    return distance_gained(t, progress) * worth.fire_progress + worth.fire


@inline
def fire_worth(t: Tile, pawn: int, to: Lanes) -> Lanes:
    """Gives what the fire token adds to the worth of the player's own `pawn` if it moves to the progress `to`.

    It is 0 in the games where that pawn does not have the fire.
    """
    return where(has_fire(t, pawn), _fire_at(t, to) + where(to == t.rules.home, t.scoring.companion, 0), 0)


@routine
def weigh_the_fire(t: Tile) -> None:
    """Adds the worth of the fire to what each pawn is worth as it stands, and to what bumping it is worth."""
    rules, mover, scoring = t.rules, t.seats[t.seat], t.scoring
    home = distance_gained(t, as_bytes(rules.home))
    hindmost = home
    for pawn in range(rules.all_pawns):
        if t.owner[pawn] == t.seat:
            worth = where(has_fire(t, pawn), _fire_at(t, t.pawns[pawn]), 0)
            scoring.worth[pawn] += worth
            scoring.if_bumped[pawn] -= worth
            hindmost = smaller(
                hindmost, where(has_fire(t, pawn) | is_iced(t, pawn), home, distance_gained(t, t.pawns[pawn]))
            )
        else:
            scoring.if_bumped[pawn] += _if(has_fire(t, pawn), mover.weights.tokens.fire_bumps)
    scoring.companion = (home - hindmost) * mover.weights.tokens.companion_progress


@inline
def _ice_on(t: Tile, pawn: int, lead: Lanes) -> Lanes:
    rules, seat, worth = t.rules, t.seats[t.owner[pawn]], t.seats[t.seat].weights.tokens
    score = distance_gained(t, t.pawns[pawn]) * worth.ice_progress + _if(has_fire(t, pawn), worth.ice_fire)
    score += _if(count_home(t, seat, t.pawns) == rules.pawns - rules.spare_pawns - 1, worth.ice_last_pawn)
    return score + _if(side_gain(t, seat, t.pawns) == lead, worth.ice_leader)


@routine
def score_token_targets(t: Tile) -> None:
    mover, lead = t.seats[t.seat], leaders_gain(t)
    held_at = progress_of(t, mover, t.pawns, t.pawns[t.rules.fire_row])
    for i in range(t.option_count):
        option = t.options[i]
        if option.pawn_a == NOBODY:
            option.score = as_scores(0)
        elif option.action == GIVE_ICE:
            option.score = _ice_on(t, option.pawn_a, lead)
        else:
            option.score = _fire_at(t, t.pawns[option.pawn_a]) - where(held_at != 0, _fire_at(t, held_at), 0)
