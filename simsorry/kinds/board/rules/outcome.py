"""What the chosen move does to the pawns and to the turn."""

from simsorry.core.records import UNFINISHED, WON
from simsorry.kinds.board.rules.bumping import is_in_reach, reach_of, sent_to_start
from simsorry.kinds.board.rules.finishing import name_the_winner, take_place
from simsorry.kinds.board.rules.guards import exposed
from simsorry.kinds.board.rules.pile import discard, draw
from simsorry.kinds.board.rules.records import (
    GIVE_ICE,
    MAY_GO_AGAIN,
    MUST_GO_AGAIN,
    PASS,
    STOP,
    TURN_ENDS,
    Landing,
    Move,
)
from simsorry.kinds.board.rules.route import count_home, has_won, is_home, on_track
from simsorry.kinds.board.rules.steps import begins_a_go, finish_step, goes_again_after_step, reach_next_step
from simsorry.kinds.board.rules.tile import Seat, Tile, step_of
from simsorry.simd.jit import inline, routine
from simsorry.simd.lanes import Lanes, as_bytes, where
from simsorry.simd.layout import Rows
from simsorry.simd.masks import between, everywhere, one_more, only_where, top_where, word_one_more, zero_where


@inline
def moves_a_pawn(move: Move) -> Lanes:
    return move.action < GIVE_ICE


@inline
def _reach_among(t: Tile, landing: Landing, seat: Seat) -> Lanes:
    """Gives how many squares beyond its landing square the pawn of `landing` bumps this seat's pawns as it slides."""
    return reach_of(t, landing.length, between(landing.pawn, seat.first_pawn, seat.first_pawn + t.rules.pawns - 1))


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
        return only_where(moves_a_pawn(move), again)
    again = as_bytes(t.cards[t.card].again)
    return again if rules.again_when_stuck else only_where(moves_a_pawn(move), again)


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
    used = top_where(moves_a_pawn(move), t.pawns[rules.tries_row])
    tries = (move.action == PASS) & (move.again == TURN_ENDS) & (used < rules.tries - 1)
    tries &= ~on_track(rules, t.pawns[t.seats[t.seat].first_pawn])
    if rules.tries_closed_up:
        tries &= _is_closed_up(t, t.seats[t.seat])
    move.again = where(tries, MUST_GO_AGAIN, move.again)
    after[rules.tries_row] = zero_where(move.again == TURN_ENDS, one_more(used, tries))


@inline
def play_move(t: Tile, after: Rows) -> None:
    """Writes the position as `t.move` leaves it, and notes whether it wins and who goes next."""
    rules, move = t.rules, t.move
    a_pawn, a_to, a_first = move.a.pawn, move.a.to, move.a.first
    for number in range(rules.players):
        seat = t.seats[number]
        first, end = seat.first_pawn, seat.first_pawn + rules.pawns
        reach = _reach_among(t, move.a, seat)
        until_mover = a_pawn - first  # Counting it down is cheaper than spreading each pawn's number over a row.
        for pawn in range(first, end):
            bumped = is_in_reach(exposed(t, pawn), a_first, reach)
            after[pawn] = where(until_mover == 0, a_to, sent_to_start(bumped, t.pawns[pawn]))
            until_mover -= 1
        if t.pairs:
            b, reach = move.b, _reach_among(t, move.b, seat)
            for pawn in range(first, end):
                bumped = is_in_reach(exposed(t, pawn), b.first, reach) & (a_pawn != pawn)
                after[pawn] = where(b.pawn == pawn, b.to, sent_to_start(bumped, after[pawn]))
    move.wins = has_won(t, after)
    move.again = zero_where(move.wins, _goes_again(t)) if rules.places else _goes_again(t)
    if rules.tries > 1:
        _try_again(t, after)
    if rules.has_steps:
        finish_step(t, after)
    if rules.places:
        take_place(t, after)
    else:
        t.is_last, move.next = move.wins, where(move.again == TURN_ENDS, t.seats[t.seat].next, t.seat)


@inline
def end_go(t: Tile) -> None:
    """Finishes a move: it passes the turn unless the player goes again, notes if the game is over, and draws a card.

    With hands, the card that was played is discarded first.
    """
    rules, game, move = t.rules, t.game, t.move
    ends = (move.again == TURN_ENDS) & ~t.is_last
    out_of_turns = ends & (game.turns == rules.max_turns)
    ends &= ~out_of_turns
    game.turns = word_one_more(game.turns, ends)
    game.seat = where(ends, move.next, t.seat)
    game.status = only_where(t.is_last, WON) | only_where(out_of_turns, UNFINISHED)
    game.may_stop = move.again == MAY_GO_AGAIN
    if rules.places:
        name_the_winner(t)
    if rules.hand:
        discard(t, move.card)
    if rules.has_steps:
        reach_next_step(t, begins_a_go(t))
    else:
        draw(t, move.action != STOP if rules.hand else everywhere())
