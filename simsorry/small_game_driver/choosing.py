"""How the compiled players of a small game choose a move."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from simsorry.core.players import ALL_SLIPS
from simsorry.core.records import MAX_SEATS
from simsorry.simd.jit import inline, wide
from simsorry.small_game_driver.records import AT_RANDOM, BY_ITS_SCORE, GREEDILY

if TYPE_CHECKING:
    from simsorry.small_game_driver.game_code import GameCode

_SCORE_OF_A_WIN = 1 << 40


@inline
def greedy_score(own_distance: Any, all_distances: Any, players: int) -> Any:
    """Gives the score of a move for the strategy `greedy`, from the distances that are still to go after it.

    `all_distances` is the sum over all seats. A win, at a distance of 0, scores highest. Otherwise a step nearer for
    the mover is worth as much as a step back for every opponent.
    """
    return (own_distance == 0) * _SCORE_OF_A_WIN + (own_distance != 0) * (all_distances - players * own_distance)


def choosing_in(code: "GameCode") -> Callable[..., int]:
    """Makes the function that chooses for any seat, with this game's rules compiled into it."""
    play, distance, hide, its_score = code.play, code.distance, code.hide, code.score
    hides = code.hides

    @inline
    def score_of(trial: Any, settings: Any, players: int, mover: int, move: int) -> int:
        """Plays the move on `trial`, which is a copy of the state, and gives its score for the greedy player."""
        play(trial, settings, mover, move)
        everyones = distance(trial, settings, 0) + distance(trial, settings, 1)
        for seat in range(2, MAX_SEATS):  # A loop of a fixed length is unrolled, so that each seat is a constant.
            if seat >= players:
                break
            everyones += distance(trial, settings, seat)
        return greedy_score(distance(trial, settings, mover), everyones, players)

    @inline
    def choose(work: Any, game: Any, settings: Any, count: int, best: Any, luck: int) -> int:
        """Gives the index of the move to play among the first `count` of `work.moves`.

        `best` flags the moves that a player in Python chose. `luck` breaks ties and makes slips.
        """
        mover, top, ties = wide(game.seat), -_SCORE_OF_A_WIN, 0
        if count == 1:
            return 0
        if luck % ALL_SLIPS < work.slips[mover]:
            return int(luck // ALL_SLIPS * count // ALL_SLIPS)
        chooser, answer, players = work.chooser[mover], wide(game.answer), settings.players
        if chooser == AT_RANDOM and answer < 0:
            return int(luck * count >> 32)
        if chooser == BY_ITS_SCORE and hides:
            work.seen = game.state
            hide(work.seen, settings, mover)
        for at in range(count):
            if chooser == BY_ITS_SCORE:
                work.trial = work.seen if hides else game.state
                score = its_score(work.trial, settings, mover, work.moves[at])
            elif chooser == GREEDILY:
                move, work.trial = work.moves[at], game.state
                score = score_of(work.trial, settings, players, mover, move)
            else:
                score = wide(best[answer + at])
            # The list of ties is kept without a branch, since the processor could not predict one here.
            ties *= score <= top
            top = max(top, score)
            work.ties[ties] = at
            ties += score == top
        return wide(work.ties[luck * ties >> 32])

    return choose
