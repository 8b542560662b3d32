"""What the chosen move does to the pawns and to the turn."""

from simsorry.core.records import NO_CARD, NOBODY, UNFINISHED, WON
from simsorry.kinds.board.rules.bumping import is_in_reach, land_among, reach_among, sent_to_start
from simsorry.kinds.board.rules.dice import roll
from simsorry.kinds.board.rules.effects import apply_effects
from simsorry.kinds.board.rules.extra_rolls import count_the_streak, grant_extra_goes, note_before_the_move
from simsorry.kinds.board.rules.finishing import name_the_winner, take_place
from simsorry.kinds.board.rules.guards import exposed
from simsorry.kinds.board.rules.pile import discard, draw
from simsorry.kinds.board.rules.progress import is_home, on_track
from simsorry.kinds.board.rules.records import (
    MAY_GO_AGAIN,
    MUST_GO_AGAIN,
    PASS,
    TURN_ENDS,
    is_played,
)
from simsorry.kinds.board.rules.route import count_home, has_won
from simsorry.kinds.board.rules.standing import winner_on_time
from simsorry.kinds.board.rules.steps import finish_step, goes_again_after_step, reach_next_step
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.kinds.board.rules.turn_start import end_shield_and_skip
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import everywhere, nowhere, one_more, only_where, top_where, word_one_more, zero_where


@inline
def moves_a_pawn(t: Tile) -> Lanes:
    """Says whether `t.move` moves a pawn, by itself or by its effects. What `each_turn` moves does not count."""
    if not t.rules.has_effects:
        return is_played(t.move.action)
    return nowhere() if step_of(t) else ((t.move.a.pawn != NOBODY) & is_played(t.move.action)) | t.aftermath.moved


@inline
def _goes_again(t: Tile) -> Lanes:
    """Gives, for each game, what follows the move: MUST_GO_AGAIN, MAY_GO_AGAIN or TURN_ENDS.

    With hands, a discard ends the turn whatever the card.
    """
    rules, move = t.rules, t.move
    if step_of(t):
        return goes_again_after_step(t)
    if rules.hand:
        again = as_bytes(TURN_ENDS)
        for card in range(rules.card_count):
            again |= only_where(move.card == card, t.cards[card].again)
        return only_where(is_played(move.action), again)
    again = as_bytes(t.cards[t.card].again)
    return again if rules.again_when_stuck else only_where(is_played(move.action), again)


@inline
def _is_closed_up(t: Tile, seat: Seat) -> Lanes:
    """Says whether the seat's pawns in its finishing row (`board.home_row`) fill the row's last squares with no gap."""
    in_row, closed_up = count_home(t, seat, t.pawns), everywhere()
    for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
        closed_up &= ~is_home(t.rules, t.pawns[pawn]) | (t.pawns[pawn] + in_row >= t.rules.home)
    return closed_up


@routine
def _try_again(t: Tile, after: Rows) -> None:
    """Lets a player draw again who passed with no pawn on the track, up to the setting `tries` in one turn.

    It writes the count of tries into the position `after`. The pawns are sorted, so if any is on the track, the first
    is.
    """
    rules, move = t.rules, t.move
    used = top_where(moves_a_pawn(t), t.pawns[rules.tries_row])
    tries = (move.action == PASS) & (move.again == TURN_ENDS) & (used < rules.tries - 1)
    tries &= ~on_track(rules, t.pawns[t.seats[t.seat].first_pawn])
    if rules.tries_closed_up:
        tries &= _is_closed_up(t, t.seats[t.seat])
    move.again = where(tries, MUST_GO_AGAIN, move.again)
    after[rules.tries_row] = zero_where(move.again == TURN_ENDS, one_more(used, tries))


@inline
def _move_pawns(t: Tile, after: Rows) -> None:
    """Writes where the pawns stand after `t.move` itself, with its bumps and without its effects."""
    a, b = t.move.a, t.move.b
    for number in range(t.rules.players):
        seat = t.seats[number]
        land_among(t, a, seat, after)
        if t.pairs:
            reach = reach_among(t, b, seat)
            for pawn in range(seat.first_pawn, seat.first_pawn + t.rules.pawns):
                bumped = is_in_reach(exposed(t, pawn), b.first, reach) & (a.pawn != pawn)
                after[pawn] = where(b.pawn == pawn, b.to, sent_to_start(bumped, after[pawn]))


@routine
def move_with_effects(t: Tile) -> None:
    """Works out the position after `t.move` into `t.effects.before`, and after its effects into `t.effects.after`."""
    _move_pawns(t, t.effects.before)
    for row in range(t.rules.all_pawns, t.rules.position_rows):
        t.effects.before[row] = t.pawns[row]
    if step_of(t):
        end_shield_and_skip(t, t.effects.before)
    apply_effects(t)


@routine
def _name_the_winner_at_once(t: Tile, after: Rows) -> None:
    """Notes who has won after `t.move`, under rules where that can be another player than the mover."""
    winner = t.aftermath.winner if t.rules.has_effects else where(t.move.wins, t.seat, NOBODY)
    if t.rules.time_limit:
        winner = where(winner == NOBODY, winner_on_time(t, after), winner)
    t.aftermath.winner, t.is_last = winner, winner != NOBODY


@inline
def play_move(t: Tile, after: Rows) -> None:
    """Writes the position as `t.move` and its effects leave it, and notes whether it wins and who goes next."""
    rules, move = t.rules, t.move
    has_extra_goes = rules.has_extra_goes and not step_of(t)
    if has_extra_goes:
        note_before_the_move(t)
    if rules.has_effects:
        move_with_effects(t)
        for row in range(rules.position_rows):
            after[row] = t.effects.after[row]
        move.wins, move.again = t.aftermath.winner == t.seat, where(t.effects.again, MUST_GO_AGAIN, _goes_again(t))
    else:
        _move_pawns(t, after)
        move.wins = has_won(t, t.seats[t.seat], after)
        move.again = zero_where(move.wins, _goes_again(t)) if rules.places else _goes_again(t)
    if has_extra_goes and rules.has_effects:
        grant_extra_goes(t, t.effects.before, after)
    elif has_extra_goes:
        grant_extra_goes(t, after, after)
    if rules.tries > 1:
        _try_again(t, after)
    if has_extra_goes and rules.streak_limit:
        count_the_streak(t, after)
    if rules.has_steps:
        finish_step(t, after)
    if rules.places:
        take_place(t, after)
    else:
        t.is_last, move.next = move.wins, where(move.again == TURN_ENDS, t.seats[t.seat].next, t.seat)
    if rules.has_aftermath:
        _name_the_winner_at_once(t, after)


@inline
def end_go(t: Tile) -> None:
    """Finishes a move: it passes the turn unless the player goes again, notes if the game is over, and draws a card.

    With hands, the card that was played is discarded first.
    """
    rules, game, move = t.rules, t.game, t.move
    ends = (move.again == TURN_ENDS) & ~t.is_last
    is_cut_off = ends & (game.turns == rules.max_turns)
    if rules.has_effects:  # Effects that draw again could make one turn go on for ever.
        is_cut_off |= (game.draws >= rules.most_draws) & ~t.is_last
    ends &= ~is_cut_off
    game.turns = word_one_more(game.turns, ends)
    game.seat = where(ends, move.next, t.seat)
    game.status = only_where(t.is_last, WON) | only_where(is_cut_off, UNFINISHED)
    game.may_stop = move.again == MAY_GO_AGAIN
    if rules.places:
        name_the_winner(t)
    if rules.has_aftermath:
        game.seat = where(t.is_last, t.aftermath.winner, game.seat)
    if rules.hand:
        discard(t, move.card)
    needs_card = move.card != NO_CARD if rules.hand else everywhere()
    if rules.has_steps:
        reach_next_step(t, needs_card)
    elif rules.two_dice:
        roll(t, needs_card)
    else:
        draw(t, needs_card)
