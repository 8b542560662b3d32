"""Which effects a move sets off, in what order, and on whom. `deeds.py` has what each of them does.

The rules that are cited here are under "Effects" in docs/rules.md.
"""

from simsorry.core.records import NOBODY
from simsorry.kinds.board.rules.deeds import do_deed
from simsorry.kinds.board.rules.records import (
    BEGIN_TURN,
    FIRST_SQUARE_SOURCE,
    OWN_SOURCE,
    SECOND_SQUARE_SOURCE,
    is_played,
)
from simsorry.kinds.board.rules.route import find_squares, has_won
from simsorry.kinds.board.rules.standing import lone_ends
from simsorry.kinds.board.rules.tile import Option, Tile, step_of
from simsorry.kinds.board.settings.effects import CONDITIONS, MAX_EFFECTS, WHO
from simsorry.kinds.board.settings.inventions import EACH_TURN, FIRST_SQUARE
from simsorry.simd.jit import by_address, inline, kernel, routine
from simsorry.simd.lanes import Lanes, anywhere, as_bytes, where
from simsorry.simd.masks import between, everywhere, nowhere, one_more, only_where
from simsorry.simd.rows import lookup

ALWAYS, IF_LEADING, IF_LAST = range(len(CONDITIONS))
ME, NEXT, OPPONENTS, EVERYONE, LEADER, LAST = range(len(WHO))


@inline
def effects_of(t: Tile, invention: int) -> range:
    """Gives the indices, in the arrays of `t.effects`, of the effects of one card, square or start of a turn."""
    return range(invention * MAX_EFFECTS, invention * MAX_EFFECTS + t.effects.lengths[invention])


@inline
def meets_condition(t: Tile, effect: int, mover: Lanes) -> Lanes:
    """Says whether an effect's `if` holds for the seat `mover` as the pawns now stand."""
    if t.effects.condition[effect] == ALWAYS:
        return everywhere()
    leader, last = lone_ends(t, t.pawns)
    return mover == (leader if t.effects.condition[effect] == IF_LEADING else last)


@routine
def _opponent_at_an_end(t: Tile, who: int) -> Lanes:
    """Gives the opponent who is the LEADER or the LAST. Of equals it is the first in turn order."""
    lone_ends(t, t.pawns)
    opponents = t.seats[t.seat].opponents
    chosen, best = as_bytes(opponents[0]), t.gains[opponents[0]]
    for opponent in range(1, t.rules.opponents):
        gain = t.gains[opponents[opponent]]
        is_further = gain > best if who == LEADER else gain < best
        chosen, best = where(is_further, opponents[opponent], chosen), where(is_further, gain, best)
    return chosen


@inline
def _turn_order_of(t: Tile, who: int) -> range:
    """Gives the players whom `who` may mean, each as a number of seats after the mover."""
    first = 0 if who in (ME, EVERYONE) else 1
    return range(first, first + 1 if who in (ME, NEXT) else t.rules.players)


@inline
def _keep_for_telling(t: Tile, source: int, effect: int, seat: int) -> None:
    deed, landing = t.deeds[t.effects.deed_count], t.effects.landing
    deed.source, deed.effect, deed.seat = source, effect, seat
    deed.landing.pawn, deed.landing.to = landing.pawn, landing.to
    deed.landing.first, deed.landing.length = landing.first, landing.length
    for pawn in range(t.rules.all_pawns):
        deed.pawns[pawn] = t.pawns[pawn]
    t.effects.deed_count += 1


@inline
def _run_list(t: Tile, source: int, invention: int, wanted: Lanes, moved: Lanes) -> None:
    """Runs an invention's effects in order, each on one player at a time (rule 2), until anyone has won (rule 7)."""
    aftermath = t.aftermath
    for effect in effects_of(t, invention):
        holds, who, acted = wanted & meets_condition(t, effect, as_bytes(t.seat)), t.effects.who[effect], nowhere()
        chosen = _opponent_at_an_end(t, who) if who in (LEADER, LAST) else as_bytes(NOBODY)
        for later in _turn_order_of(t, who):
            seat = t.seats[t.seat].opponents[later - 1] if later else t.seat
            is_hit = holds & (aftermath.winner == NOBODY)
            if who in (LEADER, LAST):
                is_hit &= chosen == seat
            if anywhere(is_hit):
                did = do_deed(t, effect, seat, is_hit, moved)
                acted |= did
                if t.effects.keeps_deeds and anywhere(did):
                    _keep_for_telling(t, source, effect, seat)
        aftermath.acted[source] = one_more(aftermath.acted[source], acted)


@inline
def _special_square_at(t: Tile, progress: Lanes) -> Lanes:
    """Gives the invention that is on the square at this progress and works for the mover, or else 0."""
    return lookup(t.seats[t.seat].special_squares, t.rules.track + 1, progress)


@inline
def _is_the_movers(t: Tile, pawn: Lanes) -> Lanes:
    first = t.seats[t.seat].first_pawn
    return between(pawn, first, first + t.rules.pawns - 1)


@inline
def _square_set_off(t: Tile, source: int) -> tuple[Lanes, Lanes]:
    """Gives the special square that one of the card's two pawns sets off now, or 0, and the number of that pawn.

    Of two pawns on special squares, the one nearer Home goes first, and the other only if it is still there (rule 3).
    """
    a, b = t.move.a, t.move.b
    under_a = only_where(_is_the_movers(t, a.pawn), _special_square_at(t, a.to))
    under_b = only_where(_is_the_movers(t, b.pawn), _special_square_at(t, b.to))
    b_is_first = only_where(under_b != 0, b.to) > only_where(under_a != 0, a.to)
    if source == FIRST_SQUARE_SOURCE:
        return where(b_is_first, under_b, under_a), where(b_is_first, b.pawn, a.pawn)
    second, rested_at, is_there = where(b_is_first, a.pawn, b.pawn), where(b_is_first, a.to, b.to), nowhere()
    for pawn in range(t.seats[t.seat].first_pawn, t.seats[t.seat].first_pawn + t.rules.pawns):
        is_there |= (second == pawn) & (t.pawns[pawn] == rested_at)
    return only_where(is_there, where(b_is_first, under_a, under_b)), second


@inline
def _own_invention(t: Tile) -> Lanes:
    """Gives the invention of the move's own card, or of the start of the turn. A pass or a lost turn has NOBODY."""
    if step_of(t):
        return where(t.move.action == BEGIN_TURN, EACH_TURN, NOBODY)
    return where(is_played(t.move.action), t.move.card, NOBODY)


@inline
def _clear_aftermath(t: Tile) -> None:
    aftermath = t.aftermath
    aftermath.winner = where(has_won(t, t.seats[t.seat], t.pawns), t.seat, NOBODY)
    t.effects.again = aftermath.moved = aftermath.started = aftermath.slides = as_bytes(0)
    for source in range(OWN_SOURCE + 1):
        aftermath.fired[source], aftermath.acted[source] = as_bytes(NOBODY), as_bytes(0)
    for seat in range(t.rules.players):
        aftermath.bumped[seat] = as_bytes(0)


@inline
def _run_every_list(t: Tile) -> None:
    """Runs the effects of the squares, and then those of the card (rule 2)."""
    effects, aftermath = t.effects, t.aftermath
    for source in range(OWN_SOURCE + 1):
        if source == OWN_SOURCE:
            set_off, moved = _own_invention(t), as_bytes(NOBODY)
        elif step_of(t) or (source == SECOND_SQUARE_SOURCE and not t.pairs):
            continue
        else:
            set_off, moved = _square_set_off(t, source)
        for at in range(effects.invention_count):
            invention = effects.inventions[at]
            if (invention < FIRST_SQUARE) == (source == OWN_SOURCE):
                wanted = (set_off == invention) & (aftermath.winner == NOBODY)
                if anywhere(wanted):
                    aftermath.fired[source] = where(wanted, invention, aftermath.fired[source])
                    _run_list(t, source, invention, wanted, moved)


@kernel
def work_out_effects(t: Tile) -> None:
    """Takes `t.effects.before`, the position after `t.move` itself, and writes `t.effects.after` and `t.aftermath`.

    The rules of moving all look at `t.pawns`, so that holds the changing position meanwhile, and is then put back.
    """
    effects = t.effects
    for row in range(t.rules.position_rows):
        effects.after[row], t.pawns[row] = t.pawns[row], effects.before[row]
    for seat in range(t.rules.players):
        t.seats[seat].out = t.rules.pawns  # The pawns are no longer sorted, so any of them may be out.
    _clear_aftermath(t)
    _run_every_list(t)
    for row in range(t.rules.position_rows):
        effects.after[row], t.pawns[row] = t.pawns[row], effects.after[row]
    find_squares(t, t.seat)


@inline
def _address_of_the_kernel(t: Tile) -> int:
    return t.effects.kernel


apply_effects = by_address(work_out_effects, _address_of_the_kernel)


@inline
def sets_off_effects(t: Tile, option: Option) -> Lanes:
    """Says whether any effect might follow an option of a card. It is a quick test that spares working them out."""
    if not is_played(option.action):
        return nowhere()
    if t.effects.lengths[option.card]:
        return everywhere()
    special = _special_square_at(t, option.a.to)
    return (special if option.pawn_b == NOBODY else special | _special_square_at(t, option.b.to)) != 0
