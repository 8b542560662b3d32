"""The compiled loop that plays any small game, and the functions that a game's rules may call."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simsorry import own_game
from simsorry.core.luck import threefry
from simsorry.core.players import ALL_SLIPS
from simsorry.core.records import MAX_SEATS, NOBODY, PLAYING, UNFINISHED, WON
from simsorry.errors import InputError
from simsorry.simd.jit import checked, inline, kernel, wide
from simsorry.small_game_driver.records import (
    ASKING,
    AT_RANDOM,
    BY_ITS_SCORE,
    GREEDILY,
    TO_LIST,
    TO_LOG,
    Records,
    records_for,
)

_MOVES_IN_A_CALL = 200_000  # The kernel then returns, so that Ctrl-C never waits long.
_SCORE_OF_A_WIN = 1 << 40
MOST_MOVES_IN_A_TURN = 100_000
ASKED = own_game._ASKED
NO_MOVE, NO_SUCH_SEAT, ENDLESS_TURN, BAD_COUNT = range(4)  # These are the ways to break the driver's contract.


class Fault(Exception):
    """Raised by compiled code when a game breaks the driver's contract. Its argument says how."""


@checked
def refuse(fault: int) -> None:
    """Compiled code that allocates nothing can raise only constants, so each has a line of its own."""
    if fault == NO_MOVE:
        raise Fault(NO_MOVE)
    if fault == NO_SUCH_SEAT:
        raise Fault(NO_SUCH_SEAT)
    if fault == ENDLESS_TURN:
        raise Fault(ENDLESS_TURN)
    raise Fault(BAD_COUNT)


won_by, ask = inline(own_game.won_by), inline(own_game.ask)


@inline
def _two_words(work: Any, game: Any, number: int, stream: int) -> tuple[int, int]:
    """Gives two random 32-bit words for draw `number` of the game's current turn. Each `stream` gives other words.

    The generator's counter is the turn and the number, so a deal rolls the same in a turn whatever was played before.
    The counter has room for eight numbers a turn. Each further eight use a key of their own.
    """
    counter = wide(game.turns) * 8 + (number & 7)
    return threefry(work.key[0] ^ number >> 3, work.key[1] ^ stream, wide(game.deal), counter)


@inline
def roll_die(luck: Any, sides: int) -> int:
    """Gives a number from 0 to `sides - 1`, each as likely as the others. It is a game's only source of chance."""
    work, game = luck
    if not 0 < sides <= 2_000_000_000:
        refuse(BAD_COUNT)
    game.dice_rolled += 1
    return _two_words(work, game, wide(game.dice_rolled) - 1, 0)[0] * wide(sides) >> 32


@inline
def greedy_score(own_distance: Any, all_distances: Any, players: int) -> Any:
    """Gives the score of a move for the strategy `greedy`, from the distances that are still to go after it.

    `all_distances` is the sum over all seats. A win, at a distance of 0, scores highest. Otherwise a step nearer for
    the mover is worth as much as a step back for every opponent.
    """
    return (own_distance == 0) * _SCORE_OF_A_WIN + (own_distance != 0) * (all_distances - players * own_distance)


@inline
def _pass_the_turn(game: Any, settings: Any, seat: int) -> None:
    if game.turns == settings.max_turns:
        game.status = UNFINISHED
    else:
        game.seat, game.turns, game.go, game.dice_rolled, game.has_rolled = seat, game.turns + 1, 0, 0, 0


@inline
def _after_a_move(game: Any, settings: Any, following: int) -> None:
    owner = wide(game.asked_by) - 1 if game.asked_by else wide(game.seat)
    game.draws, game.go, game.has_rolled, game.answer, game.asked_by = game.draws + 1, game.go + 1, 0, -1, 0
    if following < 0:
        game.seat, game.status = won_by(following), WON
    elif following < ASKED and following != owner:
        _pass_the_turn(game, settings, following)
    elif game.go > MOST_MOVES_IN_A_TURN:
        refuse(ENDLESS_TURN)
    else:
        game.seat, game.asked_by = following % ASKED, (owner + 1) * (following >= ASKED)


@inline
def hide_nothing(state: Any, settings: Any, seat: int) -> None:
    pass


@inline
def score_alike(state: Any, settings: Any, seat: int, move: int) -> int:
    return 0


def _as_it_is(error: Exception, in_python: Callable[[], None]) -> Exception:
    return error


@dataclass(frozen=True)
class GameCode:
    """The rules of a small game, as functions that are marked with `simd.jit.inline`.

    Each is given the game's record of `state`, and a record of the `settings` that the rules have.
    A move is a whole number. Its lowest byte is the index of its card in `Ruleset.card_names`.
    """

    state: np.dtype
    most_moves: int  # `legal` never writes more than this many.
    # `roll(state, settings, seat, go, luck)` is called once before each choice, and calls `roll_die` if it needs to.
    # `go` counts the moves that the seat has made in this turn.
    roll: Callable[[Any, Any, int, int, Any], None]
    # `legal(state, settings, seat, moves)` writes the legal moves and gives their number. With none, the turn passes.
    legal: Callable[[Any, Any, int, Any], int]
    # `play(state, settings, seat, move)` makes the move, and gives the seat that moves next, `ask` or `won_by`.
    # It has no luck, so that a player may try every move without seeing the future.
    play: Callable[[Any, Any, int, int], int]
    # `distance(state, settings, seat)` says how far a seat is from winning. It is 0 for the winner alone.
    distance: Callable[[Any, Any, int], int]
    # `hide(state, settings, seat)` removes what a seat cannot see, and `score(state, settings, seat, move)` is the
    # game's own player, which gives a whole number.
    hide: Callable[[Any, Any, int], None] = hide_nothing
    score: Callable[[Any, Any, int, int], int] = score_alike
    source: str = ""  # This tells the rules from all others. By default it is the source of the module of `play`.
    # This words an error of the compiled rules. It is also given a function that makes the same call in plain Python.
    explain: Callable[[Exception, Callable[[], None]], Exception] = _as_it_is

    @cached_property
    def records(self) -> Records:
        return records_for(self.state, self.most_moves)

    def _compiled(self, function: Callable[..., None], again: Callable[..., Any] = lambda *given: given) -> Any:
        """Makes `function` a cached kernel whose errors are explained. `again` gives the arguments for a second try.

        Compiled code is cached under the function's name, so the name must change whenever the rules' source does.
        """
        source = self.source or inspect.getsource(inspect.getmodule(inspect.unwrap(self.play)) or self.play)
        function.__name__ = function.__qualname__ = (
            f"{function.__name__}_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
        )
        compiled = kernel(function)

        def call(*arguments: Any) -> None:
            try:
                compiled(*arguments)
            except InputError:
                raise
            except Exception as error:
                raise self.explain(error, lambda: function(*map(_with_attributes, again(*arguments)))) from None

        return call

    @cached_property
    def measure(self) -> Callable[..., None]:
        distance = self.distance

        def measure(states: Any, all_settings: Any, distances: Any) -> None:
            for row in range(len(states)):
                for seat in range(all_settings[0].players):
                    distances[row, seat] = distance(states[row], all_settings[0], seat)

        return self._compiled(measure)

    @cached_property
    def hide_each(self) -> Callable[..., None]:
        hide = self.hide

        def hide_each(states: Any, all_settings: Any, viewers: Any) -> None:
            for row in range(len(states)):
                hide(states[row], all_settings[0], viewers[row])

        return self._compiled(hide_each)

    @cached_property
    def score_each(self) -> Callable[..., None]:
        hide, score = self.hide, self.score

        def score_each(states: Any, all_settings: Any, movers: Any, moves: Any, scores: Any) -> None:
            for row in range(len(states)):
                hide(states[row], all_settings[0], movers[row])
                scores[row] = score(states[row], all_settings[0], movers[row], moves[row])

        return self._compiled(score_each)

    @cached_property
    def advance(self) -> Callable[..., None]:
        return self._compiled(_loop_for(self), _only_the_game_at_hand)


def _with_attributes(argument: Any) -> Any:
    """Lets plain Python read the fields of records as compiled code does."""
    if isinstance(argument, tuple):
        return tuple(map(_with_attributes, argument))
    return argument.view(np.recarray) if argument.dtype.names else argument


def _only_the_game_at_hand(works: Any, settings: Any, games: Any, *others: Any) -> tuple[Any, ...]:
    """Gives arguments with which the loop plays just the game that failed, from where its last call took it up."""
    works, game = works.copy(), works["before"] if works["before"]["turns"][0] else games[:1]
    works["next_game"] = works["rows"] = works["asked"] = works["logged"] = 0
    return works, settings, game.copy(), *others


def _loop_for(code: GameCode) -> Callable[..., None]:
    """Makes the loop that plays a batch of one small game, from the functions that are that game's rules.

    The functions are compiled into the loop, which is why it is made anew for each game.
    """
    roll, legal, play, distance, hide, its_score = (
        code.roll,
        code.legal,
        code.play,
        code.distance,
        code.hide,
        code.score,
    )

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
    def choose(work: Any, game: Any, settings: Any, count: int, best: Any) -> int:
        """Gives the index of the move to play among the first `count` of `work.moves`.

        `best` flags the moves that a player in Python chose. Ties are broken by the game's own luck.
        """
        mover, top, ties = wide(game.seat), -_SCORE_OF_A_WIN, 0
        if count == 1:
            return 0
        luck = _two_words(work, game, wide(game.go), work.stream[mover])[1]
        if luck % ALL_SLIPS < work.slips[mover]:
            return int(luck // ALL_SLIPS * count // ALL_SLIPS)
        chooser, answer, players = work.chooser[mover], wide(game.answer), settings.players
        if chooser == AT_RANDOM and answer < 0:
            return int(luck * count >> 32)
        if chooser == BY_ITS_SCORE:
            work.seen = game.state
            hide(work.seen, settings, mover)
        for at in range(count):
            if chooser == BY_ITS_SCORE:
                work.trial = work.seen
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

    @inline
    def write_option(game: Any, settings: Any, move: int, option: Any) -> None:
        option.state, option.move, option.card = game.state, move, move & 0xFF
        following = play(option.state, settings, wide(game.seat), move)
        option.winner = won_by(following) if following < 0 else NOBODY
        option.next = won_by(following) if following < 0 else following % ASKED
        option.is_asked = following >= ASKED

    @inline
    def log_move(work: Any, game: Any, settings: Any, count: int, move: int, log: Any) -> None:
        games, options, notes = log
        games[work.logged] = game
        write_option(game, settings, move, options[work.logged])
        note = notes[work.logged]
        note.game, note.options, note.could = work.next_game, count, 0
        for at in range(count):
            note.could |= 1 << (work.moves[at] & 31)
        work.logged += 1

    def advance(works: Any, all_settings: Any, games: Any, best: Any, questions: Any, log: Any) -> None:
        """Plays each game, from index `work.next_game` on, until it ends or a player in Python must choose.

        The waiting choices are written to `questions`, and `best` flags the options that Python chose when it was last
        asked. It returns early if a buffer is full, or after a fixed number of moves.
        """
        work, settings, budget = works[0], all_settings[0], _MOVES_IN_A_CALL
        asked, firsts, options = questions
        while work.next_game < len(games):
            game = games[work.next_game]
            if game.status == PLAYING:
                work.before = game
            while game.status == PLAYING:
                budget, seat = budget - 1, wide(game.seat)
                if budget < 0 or work.rows + len(work.moves) > len(options) or work.logged == len(log[0]):
                    return
                if not game.has_rolled:
                    roll(game.state, settings, seat, wide(game.go), (work, game))
                    game.has_rolled = 1
                count = legal(game.state, settings, seat, work.moves)
                if work.mode == TO_LIST or (work.chooser[seat] == ASKING and count > 1 and game.answer < 0):
                    asked[work.asked], firsts[work.asked] = work.next_game, work.rows
                    for at in range(count):
                        write_option(game, settings, work.moves[at], options[work.rows + at])
                    work.asked, work.rows = work.asked + 1, work.rows + count
                    break
                if not count:
                    _pass_the_turn(game, settings, 0 if seat + 1 == settings.players else seat + 1)
                    continue
                move = work.moves[choose(work, game, settings, count, best)]
                if work.mode == TO_LOG:
                    log_move(work, game, settings, count, move, log)
                _after_a_move(game, settings, play(game.state, settings, seat, move))
            work.next_game += 1

    return advance
